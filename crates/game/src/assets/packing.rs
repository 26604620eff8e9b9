//! `packed/`: the atlas, the backgrounds and the sounds, all made from the rest of the pack.

use std::cmp::Reverse;

use etagere::{AtlasAllocator, size2};
use frontagent_core::Error;
use image::RgbaImage;
use serde_json::{Map, json};

use super::picture::{placeholder, png};
use super::{Made, Source, inspect, sound};
use crate::folder::Files;
use crate::limits::MAX_PICTURE_SIDE;
use crate::outputs::ImageKind;
use crate::{Pack, Place};

/// Between sprites, so that none bleeds into the next when it is scaled.
const GAP: u32 = 4;

pub(crate) struct Packed {
    pub(crate) images: Vec<Made>,
    pub(crate) sprites: usize,
    pub(crate) sounds: usize,
}

impl Place {
    /// For a pack whose rules hold.
    pub(crate) fn pack_assets(&self, pack: &Pack) -> Result<Packed, Error> {
        let (mut files, mut images, mut sprites) = (Files::new(), Vec::new(), Vec::new());
        for (index, wanted) in pack.wanted().into_iter().enumerate() {
            let (id, found) = (wanted.image.id.clone(), self.art_of(&wanted.image.id)?);
            let source = found.as_ref().map_or(Source::Placeholder, |_| {
                pack.meta.images.get(&id).map_or(Source::Own, |origin| origin.source)
            });
            let (path, art) = found.unwrap_or_else(|| (id.clone(), placeholder(&wanted, index)));
            let unusable = |why| Error::Input(format!("{path} can't be used: {why}"));
            let picture = art.picture(&wanted.image).map_err(unusable)?;
            let mut problems = Vec::new();
            if source != Source::Placeholder {
                let is_outdated =
                    pack.meta.images.get(&id).is_some_and(|origin| origin.made_for != wanted.hash());
                problems.extend(
                    is_outdated.then(|| "it was made for an earlier description or style".to_owned()),
                );
                problems.extend(inspect::problems(&picture, &wanted));
            }
            match wanted.image.kind {
                ImageKind::Background => {
                    drop(files.insert(
                        format!("packed/backgrounds/{id}.png"),
                        png(picture.pixels).map_err(unusable)?,
                    ))
                }
                _ => sprites.push((id.clone(), picture.pixels)),
            }
            images.push(Made { id, source, problems });
        }
        let sounds = pack.outputs.manifest.as_ref().map_or(&[][..], |manifest| &manifest.sounds);
        for sound in sounds {
            let wav = sound::wav(sound)
                .map_err(|error| Error::Failed(format!("the sound `{}` can't be made: {error}", sound.id)))?;
            files.insert(format!("packed/sounds/{}.wav", sound.id), wav);
        }
        files.extend(atlas(&mut sprites).map_err(Error::Failed)?);
        self.write(&files)?;
        ["packed/backgrounds", "packed/sounds"].into_iter().for_each(|folder| self.prune(folder, &files));
        Ok(Packed { images, sprites: sprites.len(), sounds: sounds.len() })
    }
}

/// In the smallest square that takes them, with Phaser's JSON hash of its frames.
fn atlas(sprites: &mut [(String, RgbaImage)]) -> Result<Files, String> {
    sprites.sort_by_key(|(_, pixels)| Reverse(pixels.height()));
    let placed_in = |side: u32| {
        let mut shelves = AtlasAllocator::new(size2(side as i32, side as i32));
        let mut place = |pixels: &RgbaImage| {
            shelves.allocate(size2((pixels.width() + GAP) as i32, (pixels.height() + GAP) as i32))
        };
        let corners: Option<Vec<_>> =
            sprites.iter().map(|(_, pixels)| Some(place(pixels)?.rectangle.min.to_u32())).collect();
        Some((side, corners?))
    };
    let (side, corners) = (256..=MAX_PICTURE_SIDE)
        .step_by(256)
        .find_map(placed_in)
        .ok_or("the sprites don't fit in one atlas")?;
    let (mut sheet, mut frames) = (RgbaImage::new(side, side), Map::new());
    for ((id, pixels), corner) in sprites.iter().zip(corners) {
        let (x, y, width) = (corner.x + GAP / 2, corner.y + GAP / 2, pixels.width() as usize * 4);
        let lines = sheet.chunks_exact_mut(side as usize * 4).skip(y as usize);
        lines
            .zip(pixels.chunks_exact(width))
            .for_each(|(line, row)| line[x as usize * 4..][..width].copy_from_slice(row));
        frames.insert(
            id.clone(),
            json!({ "frame": { "x": x, "y": y, "w": pixels.width(), "h": pixels.height() } }),
        );
    }
    let index =
        json!({ "frames": frames, "meta": { "image": "atlas.png", "size": { "w": side, "h": side } } });
    Ok(Files::from([
        ("packed/atlas.png".to_owned(), png(sheet)?),
        ("packed/atlas.json".to_owned(), format!("{index:#}\n").into_bytes()),
    ]))
}
