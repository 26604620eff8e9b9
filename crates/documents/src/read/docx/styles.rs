//! Whether a paragraph is a heading or in a list, which it may say itself or leave to its style.

use std::collections::HashMap;

use crate::Result;
use crate::limits::MAX_STYLE_ANCESTORS;
use crate::read::xml::{Attributes, Node, walk};

#[derive(Default)]
pub(super) struct Properties {
    parent: Option<String>,
    /// From 0.
    pub(super) outline: Option<usize>,
    pub(super) list: Option<usize>,
    pub(super) depth: Option<usize>,
}

impl Properties {
    pub(super) fn set(&mut self, element: &str, tag: Attributes) {
        match element {
            "pStyle" | "basedOn" => self.parent = tag.get("val").filter(|id| id.len() < 1_000),
            "outlineLvl" => self.outline = tag.number("val"),
            "numId" => self.list = tag.number("val"),
            "ilvl" => self.depth = tag.number("val"),
            _ => {}
        }
    }
}

pub(super) struct Styles(HashMap<String, Properties>);

impl Styles {
    pub(super) fn parse(xml: &str) -> Result<Self> {
        let (mut styles, mut open) = (HashMap::new(), None);
        walk(xml, &["pPrChange"], |node| match (node, &mut open) {
            (Node::Open("style", tag), _) => open = tag.get("styleId").map(|id| (id, Properties::default())),
            (Node::Close("style"), _) => styles.extend(open.take()),
            // Ids are translated, as in `berschrift1`; the names of built-in styles never are.
            (Node::Open("name", tag), Some((_, style))) => {
                style.outline = tag.get("val").and_then(|name| outline_of(&name)).or(style.outline);
            }
            (Node::Open(element, tag), Some((_, style))) => style.set(element, tag),
            _ => {}
        })?;
        Ok(Self(styles))
    }

    pub(super) fn applied_to(&self, mut own: Properties) -> Properties {
        let parent = |of: &Properties| self.0.get(of.parent.as_ref()?);
        for style in std::iter::successors(parent(&own), |style| parent(style)).take(MAX_STYLE_ANCESTORS) {
            own.outline = own.outline.or(style.outline);
            own.list = own.list.or(style.list);
            own.depth = own.depth.or(style.depth);
        }
        own
    }
}

fn outline_of(style_name: &str) -> Option<usize> {
    match style_name.to_lowercase().as_str() {
        "title" => Some(0),
        name => name.strip_prefix("heading ")?.parse::<usize>().ok()?.checked_sub(1),
    }
}
