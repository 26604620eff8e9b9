//! How a page differs from the base's, in structure and in pixels. Only what repeats in every round counts, so a clock,
//! a random value or an animation doesn't.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::LazyLock;

use frontagent_mcp_kit::survey::ElementBox;
use regex::Regex;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::pixels::{Area, Cells, Picture};

/// One side of a page, in one round.
pub(super) struct Rendering {
    pub(super) boxes: Vec<ElementBox>,
    pub(super) png: PathBuf,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum What {
    Added,
    Removed,
    Reworded,
    /// In that property.
    Restyled(String),
    Resized,
    Moved,
    /// Its pixels differ, and nothing else is known to.
    Redrawn,
}

#[derive(Debug, Clone)]
pub(super) struct Difference {
    pub(super) what: What,
    pub(super) before: Option<ElementBox>,
    pub(super) after: Option<ElementBox>,
}

impl Difference {
    pub(super) fn element(&self) -> &ElementBox {
        self.after.as_ref().or(self.before.as_ref()).expect("it is on one side at least")
    }

    fn areas(&self) -> impl Iterator<Item = Area> {
        self.before.iter().chain(&self.after).map(|element| element.area)
    }

    pub(super) fn is_of_layout(&self) -> bool {
        matches!(self.what, What::Resized | What::Moved)
    }

    /// It is the same on another page if the difference is, even if a clock has moved on meanwhile.
    pub(super) fn shape(&self) -> String {
        static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new("[0-9]+").expect("valid"));
        if let (What::Reworded, Some(before), Some(after)) = (&self.what, &self.before, &self.after) {
            let pattern = NUMBER.replace_all(&after.text, "#");
            if pattern == NUMBER.replace_all(&before.text, "#") {
                return format!("{pattern} {} {} {}", after.kind, after.component, after.area[0]);
            }
        }
        self.identity()
    }

    /// It is the same in another round if the difference is. Digits are left out unless they are all that differs.
    fn identity(&self) -> String {
        let text = |element: &Option<ElementBox>| {
            element.as_ref().map(|element| element.text.clone()).unwrap_or_default()
        };
        let texts = [text(&self.before), text(&self.after)];
        let words = texts.clone().map(|text| text.replace(|letter: char| letter.is_ascii_digit(), ""));
        let detail = match &self.what {
            What::Reworded if words[0] == words[1] => format!("{texts:?}"),
            What::Restyled(property) => {
                let values: Vec<_> = self
                    .before
                    .iter()
                    .chain(&self.after)
                    .map(|element| element.style.get(property))
                    .collect();
                format!("{values:?}")
            }
            What::Resized | What::Moved => format!("{:?}", Vec::from_iter(self.areas())),
            _ => String::new(),
        };
        format!("{:?} {} {words:?} {detail}", self.what, self.element().kind)
    }
}

/// Each round is the base's rendering and the tree's. `noise` holds the shapes that did not repeat on other pages.
pub(super) fn between(rounds: &[[Rendering; 2]], noise: &HashSet<String>) -> Vec<Difference> {
    let [first_before, first_after] = &rounds[0];
    let mut differences = in_structure(&first_before.boxes, &first_after.boxes);
    // The screenshots are named by their content.
    if differences.is_empty() && rounds.iter().any(|[before, after]| before.png == after.png) {
        return differences;
    }

    let mut unsteady: Vec<Area> = Vec::new();
    for difference in differences.extract_if(.., |difference| noise.contains(&difference.shape())) {
        unsteady.extend(difference.areas());
    }
    for [before, after] in &rounds[1..] {
        let again: HashSet<_> =
            in_structure(&before.boxes, &after.boxes).iter().map(Difference::identity).collect();
        let mut on_one_side = in_structure(&first_before.boxes, &before.boxes);
        on_one_side.extend(in_structure(&first_after.boxes, &after.boxes));
        // Among many values that are drawn from a few, some change in the same way in every round.
        let by_chance: HashSet<_> = on_one_side.iter().map(Difference::identity).collect();
        let passing = differences.extract_if(.., |difference| {
            let identity = difference.identity();
            !again.contains(&identity) || by_chance.contains(&identity)
        });
        for difference in passing.chain(on_one_side) {
            if !difference.is_of_layout() || difference.what == What::Moved {
                unsteady.extend(difference.areas());
            }
        }
    }
    let Some(Pixels { cells, restless, height }) = compare_pixels(rounds, &unsteady) else {
        return differences;
    };

    // What changes no pixel, such as a new wrapper around the same text, is no difference to a user.
    differences.retain(|difference| {
        let element = difference.element();
        let is_unpictured = element.is_out_of_view || element.area[1] >= height;
        let is_spoken =
            difference.what == What::Reworded && ["image", "field"].contains(&element.kind.as_str());
        let is_masked = difference.areas().any(|area| unsteady.iter().any(|other| share_rows(area, *other)));
        let is_sure = matches!(difference.what, What::Reworded | What::Restyled(_));
        // Pictures that differ on one side alone must not overrule what is known of a text.
        let is_of_text = !element.text.is_empty() && !difference.is_of_layout();
        let is_on_restless_ground = is_of_text && difference.areas().any(|area| restless.touch(area));
        is_unpictured
            || is_spoken
            || is_masked && is_sure
            || is_on_restless_ground
            || difference.areas().any(|area| cells.touch(area))
    });
    if differences.is_empty() {
        differences.extend(cells.regions().into_iter().map(|area| redrawn(area, &first_after.boxes)));
    }
    differences
}

fn share_rows(one: Area, other: Area) -> bool {
    one[1] < other[1] + other[3] && other[1] < one[1] + one[3]
}

struct Pixels {
    /// Those that differ between the sides in every round, and on neither side between rounds.
    cells: Cells,
    /// Those that differ between rounds on one side.
    restless: Cells,
    height: i32,
}

fn compare_pixels(rounds: &[[Rendering; 2]], unsteady: &[Area]) -> Option<Pixels> {
    let read = |round: &[Rendering; 2]| Some([Picture::read(&round[0].png)?, Picture::read(&round[1].png)?]);
    let [first_before, first_after] = read(&rounds[0])?;
    let mut cells = first_before.cells_unlike(&first_after);
    let mut restless = Cells::default();
    for round in &rounds[1..] {
        let [before, after] = read(round)?;
        cells.keep_those_in(&before.cells_unlike(&after));
        restless.add(first_before.cells_unlike(&before));
        restless.add(first_after.cells_unlike(&after));
    }
    cells.drop_those_in(&restless);
    // A clock that is wider for a moment moves whatever stands beside it.
    for area in unsteady {
        cells.drop_rows_of(*area);
    }
    Some(Pixels { cells, restless, height: first_before.height().max(first_after.height()) })
}

/// It is named after the smallest element that holds the area's middle.
fn redrawn(area: Area, boxes: &[ElementBox]) -> Difference {
    let x = area[0] + area[2] / 2;
    let y = area[1] + area[3] / 2;
    let holds = |element: &&ElementBox| {
        let [left, top, width, height] = element.area;
        (left..=left + width).contains(&x) && (top..=top + height).contains(&y)
    };
    let around = boxes
        .iter()
        .filter(holds)
        .min_by_key(|element| i64::from(element.area[2]) * i64::from(element.area[3]));
    let element = ElementBox {
        area,
        ..around.cloned().unwrap_or_else(|| ElementBox { kind: "area".to_owned(), ..ElementBox::default() })
    };
    Difference { what: What::Redrawn, before: Some(element.clone()), after: Some(element) }
}

fn in_structure(before: &[ElementBox], after: &[ElementBox]) -> Vec<Difference> {
    let [old_names, new_names] = [before, after]
        .map(|boxes| Vec::from_iter(boxes.iter().map(|element| (&element.kind, &element.text))));
    let mut differences = Vec::new();
    for operation in capture_diff_slices(Algorithm::Myers, &old_names, &new_names) {
        let (tag, old, new) = operation.as_tag_tuple();
        let mut unmatched: Vec<_> = before[old].iter().collect();
        for now in &after[new] {
            let partner = if tag == DiffTag::Equal {
                Some(0)
            } else {
                unmatched.iter().position(|then| could_become(then, now))
            };
            match partner {
                Some(at) => differences.extend(of_pair(unmatched.remove(at), now)),
                None => {
                    differences.push(Difference { what: What::Added, before: None, after: Some(now.clone()) })
                }
            }
        }
        differences.extend(unmatched.into_iter().map(|then| Difference {
            what: What::Removed,
            before: Some(then.clone()),
            after: None,
        }));
    }
    differences
}

/// An element with other words and another look as well is another element.
fn could_become(then: &ElementBox, now: &ElementBox) -> bool {
    let restyled =
        then.style.iter().filter(|(property, value)| now.style.get(*property) != Some(value)).count();
    then.kind == now.kind && (then.text == now.text || restyled < 2 && then.component == now.component)
}

fn of_pair(before: &ElementBox, after: &ElementBox) -> Vec<Difference> {
    let mut found = Vec::new();
    if before.text != after.text {
        found.push(What::Reworded);
    }
    let added = after.style.keys().filter(|property| !before.style.contains_key(*property));
    for property in before.style.keys().chain(added) {
        if before.style.get(property) != after.style.get(property) {
            found.push(What::Restyled(property.clone()));
        }
    }
    if found.is_empty() && before.area[2..] != after.area[2..] {
        found.push(What::Resized);
    } else if found.is_empty() && before.area != after.area {
        found.push(What::Moved);
    }
    found
        .into_iter()
        .map(|what| Difference { what, before: Some(before.clone()), after: Some(after.clone()) })
        .collect()
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// A line of text for each. There are no pictures, so structure alone decides.
    pub(in crate::pages) fn page(name: &str, lines: &[&str]) -> Rendering {
        let line = |(row, text): (usize, &&str)| ElementBox {
            kind: "text".to_owned(),
            text: (*text).to_owned(),
            area: [0, row as i32 * 20, 100, 20],
            ..ElementBox::default()
        };
        Rendering { boxes: lines.iter().enumerate().map(line).collect(), png: name.into() }
    }

    #[test]
    fn a_clock_is_no_difference_but_new_words_beside_it_and_a_new_price_are() {
        let round = |old: &str, new: &str| {
            [
                page("a", &[&format!("It is {old}"), &format!("Visitor {old}"), "$5"]),
                page("b", &[&format!("It is {new}"), &format!("Guest {new}"), "$6"]),
            ]
        };
        let found = between(&[round("12:01", "12:02"), round("12:03", "12:04")], &HashSet::new());
        let texts: Vec<_> = found.iter().map(|difference| difference.element().text.as_str()).collect();
        assert_eq!(texts, ["Guest 12:02", "$6"]);
    }

    #[test]
    fn values_that_a_server_draws_from_a_few_are_no_difference_but_a_new_heading_is() {
        let mut state = 7_u32;
        let mut draw = |heading: &str| {
            let mut lines = vec![heading.to_owned()];
            for row in 0..40 {
                state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                lines.extend([format!("Order {row}"), ["Paid", "Open"][(state >> 31) as usize].to_owned()]);
            }
            page(&state.to_string(), &Vec::from_iter(lines.iter().map(String::as_str)))
        };
        let rounds: Vec<_> = (0..5).map(|_| [draw("Orders"), draw("Your orders")]).collect();
        let found = between(&rounds, &HashSet::new());
        assert_eq!(
            Vec::from_iter(found.iter().map(|difference| &difference.element().text)),
            ["Your orders"]
        );
    }

    #[test]
    fn new_words_and_lost_ones_count_on_a_ground_that_never_looks_the_same_twice() {
        let folder = tempfile::tempdir().unwrap();
        let on_ground = |shade: u8, lines: &[&str]| {
            let png = folder.path().join(format!("{shade}.png"));
            image::RgbImage::from_pixel(100, 40, image::Rgb([shade; 3])).save(&png).unwrap();
            Rendering { png, ..page("", lines) }
        };
        let rounds = [
            [on_ground(0, &["Welcome", "Buy"]), on_ground(50, &["Hello"])],
            [on_ground(100, &["Welcome", "Buy"]), on_ground(150, &["Hello"])],
        ];
        let found = between(&rounds, &HashSet::new());
        assert_eq!(
            Vec::from_iter(found.iter().map(|difference| &difference.element().text)),
            ["Hello", "Buy"]
        );
    }

    #[test]
    fn a_clock_that_another_page_has_shown_needs_no_second_round() {
        let elsewhere = [page("a", &["It is 9:59"]), page("b", &["It is 10:00"])];
        let noise = between(&[elsewhere], &HashSet::new()).iter().map(Difference::shape).collect();
        let here = [page("c", &["It is 10:01", "5 items"]), page("d", &["It is 10:02", "6 items"])];
        let found = between(&[here], &noise);
        assert_eq!(Vec::from_iter(found.iter().map(|difference| &difference.element().text)), ["6 items"]);
    }
}
