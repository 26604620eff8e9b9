//! Comparing two screenshots, cell by cell.

use std::collections::BTreeSet;
use std::path::Path;

use image::RgbImage;

/// X, y, width and height.
pub(super) type Area = [i32; 4];

/// Pixels on each side of a cell.
const CELL: i32 = 8;
/// A browser smooths an edge a little differently from one drawing to the next.
const SMOOTHING: u8 = 6;

pub(super) struct Picture(RgbImage);

/// Each is a row and a column.
#[derive(Default)]
pub(super) struct Cells(BTreeSet<(i32, i32)>);

impl Picture {
    pub(super) fn read(png: &Path) -> Option<Self> {
        Some(Self(image::open(png).ok()?.into_rgb8()))
    }

    pub(super) fn height(&self) -> i32 {
        self.0.height() as i32
    }

    /// Where only one of them has pixels, they differ.
    pub(super) fn cells_unlike(&self, other: &Self) -> Cells {
        let mut cells = BTreeSet::new();
        let row_of = |picture: &'_ Self, y: u32| -> Vec<u8> {
            let length = picture.0.width() as usize * 3;
            picture
                .0
                .as_raw()
                .get(y as usize * length..(y as usize + 1) * length)
                .unwrap_or_default()
                .to_vec()
        };
        for y in 0..self.0.height().max(other.0.height()) {
            let own = row_of(self, y);
            let theirs = row_of(other, y);
            if own == theirs {
                continue;
            }
            let mut own_cells = own.chunks(CELL as usize * 3);
            let mut their_cells = theirs.chunks(CELL as usize * 3);
            for column in 0.. {
                let is_alike = match (own_cells.next(), their_cells.next()) {
                    (None, None) => break,
                    (Some(a), Some(b)) => a == b || a.iter().zip(b).all(|(a, b)| a.abs_diff(*b) <= SMOOTHING),
                    _ => false,
                };
                if !is_alike {
                    cells.insert((y as i32 / CELL, column));
                }
            }
        }
        Cells(cells)
    }
}

impl Cells {
    pub(super) fn add(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub(super) fn keep_those_in(&mut self, other: &Self) {
        self.0.retain(|cell| other.0.contains(cell));
    }

    pub(super) fn drop_those_in(&mut self, other: &Self) {
        self.0.retain(|cell| !other.0.contains(cell));
    }

    pub(super) fn drop_rows_of(&mut self, [_, top, _, height]: Area) {
        let rows = top / CELL..=(top + height) / CELL;
        let dropped: Vec<_> =
            self.0.range((*rows.start(), 0)..=(*rows.end().max(rows.start()), i32::MAX)).copied().collect();
        for cell in dropped {
            self.0.remove(&cell);
        }
    }

    pub(super) fn touch(&self, [left, top, width, height]: Area) -> bool {
        let columns = (left / CELL, (left + width.max(0)) / CELL);
        (top / CELL..=(top + height) / CELL)
            .any(|row| self.0.range((row, columns.0)..=(row, columns.1)).next().is_some())
    }

    /// One area for each band of rows that differ.
    pub(super) fn regions(&self) -> Vec<Area> {
        let mut regions: Vec<Area> = Vec::new();
        for (row, column) in &self.0 {
            let x = column * CELL;
            let y = row * CELL;
            match regions.last_mut() {
                Some([left, top, width, height]) if y <= *top + *height + CELL => {
                    let right = (*left + *width).max(x + CELL);
                    *left = (*left).min(x);
                    *width = right - *left;
                    *height = y + CELL - *top;
                }
                _ => regions.push([x, y, CELL, CELL]),
            }
        }
        regions
    }
}

#[cfg(test)]
mod tests {
    use image::Rgb;

    use super::*;

    #[test]
    fn a_changed_patch_and_an_added_strip_differ_and_smoothing_does_not() {
        let before = Picture(RgbImage::from_pixel(64, 64, Rgb([100; 3])));
        let mut after = Picture(RgbImage::from_pixel(64, 72, Rgb([103; 3])));
        after.0.put_pixel(20, 10, Rgb([0; 3]));
        let cells = before.cells_unlike(&after);
        assert_eq!(cells.regions(), [[16, 8, 8, 8], [0, 64, 64, 8]]);
        assert!(cells.touch([18, 9, 2, 2]) && !cells.touch([40, 8, 10, 10]));
    }
}
