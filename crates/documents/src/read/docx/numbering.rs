//! The markers of list items. A file stores how to count, and not the numbers.

use std::collections::HashMap;

use crate::Result;
use crate::read::xml::{Node, walk};

const LEVELS: usize = 9;

#[derive(Clone, Copy, Default)]
struct Level {
    format: Format,
    start: usize,
    /// As in `2.1.`
    shows_parents: bool,
    count: Option<usize>,
}

#[derive(Clone, Copy, Default)]
enum Format {
    #[default]
    Unmarked,
    Bullet,
    Number,
}

/// Lists with one definition share its count, unless they restart it.
#[derive(Default)]
struct List {
    definition: usize,
    restarts: [Option<usize>; LEVELS],
}

#[derive(Default)]
pub(super) struct Numbering {
    definitions: HashMap<usize, [Level; LEVELS]>,
    lists: HashMap<usize, List>,
}

impl Numbering {
    pub(super) fn parse(xml: &str) -> Result<Self> {
        let mut all = Self::default();
        let (mut definition, mut list, mut depth) = (None, None, 0);
        walk(xml, &[], |node| {
            let Node::Open(element, tag) = node else { return };
            let level = definition.map(|id| &mut all.definitions.entry(id).or_default()[depth]);
            match (element, level, list.map(|id| all.lists.entry(id).or_default())) {
                ("abstractNum", ..) => (definition, list) = (tag.number("abstractNumId"), None),
                ("num", ..) => (definition, list) = (None, tag.number("numId")),
                ("lvl" | "lvlOverride", ..) => depth = tag.number("ilvl").unwrap_or(0).min(LEVELS - 1),
                ("start", Some(level), _) => level.start = tag.number("val").unwrap_or(1),
                ("numFmt", Some(level), _) => {
                    level.format = match tag.get("val").as_deref() {
                        Some("none") => Format::Unmarked,
                        Some("bullet") => Format::Bullet,
                        _ => Format::Number,
                    }
                }
                ("lvlText", Some(level), _) => {
                    level.shows_parents = tag.get("val").is_some_and(|text| text.matches('%').count() > 1);
                }
                // Its levels are in a list style. That it is a list matters more than how it is marked.
                ("numStyleLink", ..) if let Some(id) = definition => {
                    all.definitions
                        .insert(id, [Level { format: Format::Bullet, ..Level::default() }; LEVELS]);
                }
                ("abstractNumId", _, Some(list)) => list.definition = tag.number("val").unwrap_or(0),
                ("startOverride", _, Some(list)) => list.restarts[depth] = tag.number("val"),
                _ => {}
            }
        })?;
        Ok(all)
    }

    /// Counts one more item. Letters and Roman numerals are given as digits.
    pub(super) fn next_marker(&mut self, list: usize, depth: usize) -> Option<String> {
        let (list, depth) = (self.lists.get_mut(&list)?, depth.min(LEVELS - 1));
        let levels = self.definitions.get_mut(&list.definition)?;
        let next = levels[depth].count.map(|count| count.saturating_add(1));
        levels[depth].count = list.restarts[depth].take().or(next).or(Some(levels[depth].start));
        levels[depth + 1..].iter_mut().for_each(|deeper| deeper.count = None);
        match levels[depth].format {
            Format::Unmarked => None,
            Format::Bullet => Some("-".to_owned()),
            Format::Number => {
                let shown = &levels[if levels[depth].shows_parents { 0 } else { depth }..=depth];
                Some(shown.iter().map(|level| format!("{}.", level.count.unwrap_or(level.start))).collect())
            }
        }
    }
}
