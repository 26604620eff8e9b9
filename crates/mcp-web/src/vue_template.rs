//! Finding the tag of a Vue template that rendered an element. Vue names only the file.
//!
//! A tag fits if the element has all that the tag spells out. Of those that fit, the one that has most in common with
//! it wins, and the tags around both count too. With no single winner there is no line, as a wrong one would mislead.

use std::collections::BTreeMap;

use frontagent_text::single_spaced;
use html5gum::{DefaultEmitter, Token, Tokenizer};
use serde::Deserialize;

const VOID_TAGS: [&str; 9] = ["area", "br", "col", "embed", "hr", "img", "input", "source", "track"];
/// Vue or the bundler changes the values of these.
const REWRITTEN: [&str; 8] = ["style", "src", "srcset", "poster", "href", "key", "ref", "is"];

// What each kind of agreement adds to a tag's likeness. A bound attribute or a listener adds 1.
const SAME_NAME: usize = 10;
const SAME_TEXT: usize = 4;
const SAME_ADDRESS: usize = 3;
const SAME_ATTRIBUTE: usize = 2;
const PART_OF_TEXT: usize = 2;

/// What the page knows of an element.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Rendering {
    /// Its own tag, and then those around it.
    tags: Vec<RenderedTag>,
    /// Its index among its siblings of the same name, and their number.
    among_siblings: [usize; 2],
    /// The same among the component's elements that are exactly like it.
    among_identical: [usize; 2],
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RenderedTag {
    name: String,
    is_component: bool,
    /// A value that is no string is `None`.
    props: BTreeMap<String, Option<String>>,
    text: String,
}

struct WrittenTag {
    name: String,
    attributes: Vec<(String, String)>,
    /// The pieces of text that stand directly in it, around its expressions.
    texts: Vec<String>,
    has_expression: bool,
    parent: Option<usize>,
    offset: usize,
}

pub(crate) fn line_of_tag(file: &str, rendering: &Rendering) -> Option<usize> {
    let start = file.find("<template")?;
    let end = file.rfind("</template>")?.max(start);
    let tags = parse(&file[start..end]);
    let (own, outer) = rendering.tags.split_first()?;

    let mut best = Vec::new();
    let mut best_score = Vec::new();
    for tag in &tags {
        let Some(likeness) = tag.likeness(own) else { continue };
        let score = [vec![likeness], outer_likeness(&tags, tag, outer)].concat();
        if score > best_score {
            best.clear();
            best_score.clone_from(&score);
        }
        if score == best_score {
            best.push(tag);
        }
    }
    // Where each of the equals has rendered exactly once, the element's place says which it is.
    let is_repeated = |tag: &WrittenTag| tag.attributes.iter().any(|(name, _)| name == "v-for");
    let is_in_loop = |tag: &&WrittenTag| is_repeated(tag) || ancestors(&tags, tag).any(is_repeated);
    let are_siblings = best.iter().all(|tag| tag.parent == best[0].parent && !is_repeated(tag));
    let index = match (rendering.among_siblings, rendering.among_identical) {
        _ if best.len() == 1 => 0,
        ([index, count], _) if count == best.len() && are_siblings => index,
        (_, [index, count]) if count == best.len() && !best.iter().any(is_in_loop) => index,
        _ => return None,
    };
    let winner = best.get(index)?;
    Some(file[..start + winner.offset].matches('\n').count() + 1)
}

/// Returns how like each of `rendered` the next fitting tag around `tag` is. A tag that renders nothing is passed over.
fn outer_likeness(tags: &[WrittenTag], tag: &WrittenTag, rendered: &[RenderedTag]) -> Vec<usize> {
    let mut outer = ancestors(tags, tag);
    let mut scores = Vec::new();
    for rendered in rendered {
        scores.push(outer.find_map(|tag| tag.likeness(rendered)).unwrap_or_default());
    }
    scores
}

fn ancestors<'a>(tags: &'a [WrittenTag], tag: &WrittenTag) -> impl Iterator<Item = &'a WrittenTag> + use<'a> {
    std::iter::successors(tag.parent, |index| tags[*index].parent).map(|index| &tags[index])
}

fn parse(template: &str) -> Vec<WrittenTag> {
    let text_of = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let mut tags: Vec<WrittenTag> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    for Ok(token) in Tokenizer::new_with_emitter(template, DefaultEmitter::<usize>::new_with_span()) {
        match token {
            Token::StartTag(tag) => {
                let name = text_of(&tag.name);
                let parent = open.last().copied();
                if !tag.self_closing && !VOID_TAGS.contains(&name.as_str()) {
                    open.push(tags.len());
                }
                let attributes =
                    tag.attributes.iter().map(|(key, value)| (text_of(key), text_of(&value.value)));
                let attributes = attributes.collect();
                let offset = tag.span.start;
                tags.push(WrittenTag {
                    name,
                    attributes,
                    texts: Vec::new(),
                    has_expression: false,
                    parent,
                    offset,
                });
            }
            Token::EndTag(tag) => {
                let name = text_of(&tag.name);
                if let Some(depth) = open.iter().rposition(|index| tags[*index].name == name) {
                    open.truncate(depth);
                }
            }
            Token::String(text) => {
                let Some(index) = open.last() else { continue };
                tags[*index].has_expression |= text_of(&text).contains("{{");
                for piece in text_of(&text).split("{{") {
                    let words = single_spaced(piece.rsplit("}}").next().unwrap_or_default());
                    if !words.is_empty() {
                        tags[*index].texts.push(words);
                    }
                }
            }
            _ => {}
        }
    }
    tags
}

impl WrittenTag {
    /// Returns `None` if it can't have rendered that, and otherwise a number from 1.
    fn likeness(&self, rendered: &RenderedTag) -> Option<usize> {
        let has_name = plain(&self.name) == plain(&rendered.name);
        // A component may be imported under any name.
        let may_be_renamed = rendered.is_component && self.name.contains('-') || self.name == "component";
        if !has_name && !may_be_renamed {
            return None;
        }
        let mut score = if has_name { SAME_NAME } else { 1 };
        for (name, value) in &self.attributes {
            let prop = |name: &str| rendered.props.iter().find(|(own, _)| plain(own) == plain(name));
            let name = name.split('.').next().unwrap_or_default();
            if let Some(bound) = name.strip_prefix(':').or(name.strip_prefix("v-bind:")) {
                score += usize::from(prop(bound).is_some());
            } else if let Some(event) = name.strip_prefix('@').or(name.strip_prefix("v-on:")) {
                score += usize::from(prop(&format!("on{event}")).is_some());
            } else if !name.starts_with("v-") && !name.starts_with('#') && !REWRITTEN.contains(&name) {
                let shown = prop(name)?.1.as_deref().unwrap_or_default();
                let words: Vec<_> = shown.split_whitespace().collect();
                if !value.split_whitespace().all(|word| words.contains(&word)) {
                    return None;
                }
                score += SAME_ATTRIBUTE + value.split_whitespace().count();
            } else if prop(name).is_some_and(|(_, shown)| shown.as_ref() == Some(value)) {
                score += SAME_ADDRESS;
            }
        }
        let shown = single_spaced(&rendered.text);
        let is_fixed_text = !self.has_expression && !self.texts.is_empty() && !rendered.is_component;
        if is_fixed_text && !shown.ends_with('…') && self.texts.join(" ") != shown {
            return None;
        }
        for text in &self.texts {
            if *text == shown {
                score += SAME_TEXT;
            } else if shown.contains(text) {
                score += PART_OF_TEXT;
            } else if !rendered.is_component && !shown.ends_with('…') {
                return None;
            }
        }
        Some(score)
    }
}

/// `el-button` and `ElButton` are one name.
fn plain(name: &str) -> String {
    name.replace('-', "").to_lowercase()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    const FILE: &str = r#"<script setup>const tag = '<li>'</script>
<template>
  <ul class="cart">
    <li v-for="item in items" :key="item.id">{{ item.name }}</li>
  </ul>
  <ul class="saved">
    <li v-for="item in saved" :key="item.id">{{ item.name }}</li>
  </ul>
  <p><b>{{ net }}</b><br>
    <b>{{ gross }}</b></p>
  <button @click="onAdd">{{ label }}</button>
  <button>Add {{ count }} more</button>
  <el-button type="primary">Pay</el-button>
  <el-button type="primary">Cancel</el-button>
  <i v-if="a">{{ a }}</i>
  <i v-else>{{ b }}</i>
  <div><a>More</a></div>
  <div><a>More</a></div>
  <u v-if="!day">-</u>
  <u v-else>{{ day }}</u>
</template>"#;

    fn tag(name: &str, props: Value, text: &str) -> Value {
        json!({ "name": name, "isComponent": name.starts_with("El"), "props": props, "text": text })
    }

    #[test]
    fn a_tag_is_told_from_similar_ones_or_else_has_no_line() {
        let bare = |name, text| tag(name, json!({}), text);
        let list = |class| tag("ul", json!({ "class": class }), "");
        let item = || tag("li", json!({ "key": null }), "Add");
        for (tags, among_siblings, among_identical, line) in [
            (vec![item(), list("cart")], [1, 3], [0, 1], Some(4)),
            (vec![item(), list("saved")], [1, 3], [0, 1], Some(7)),
            (vec![item()], [1, 2], [1, 2], None),
            (vec![bare("b", "12"), bare("p", "")], [1, 2], [0, 1], Some(10)),
            (vec![tag("button", json!({ "onClick": null }), "Add")], [0, 2], [0, 1], Some(11)),
            (vec![bare("button", "Add 2 more")], [1, 2], [0, 1], Some(12)),
            (vec![tag("ElButton", json!({ "type": "primary" }), "Cancel")], [0, 1], [0, 1], Some(14)),
            (vec![tag("i", json!({ "key": null }), "1")], [0, 1], [0, 1], None),
            (vec![bare("a", "More"), bare("div", "")], [0, 1], [1, 2], Some(18)),
            (vec![bare("h1", "Pay")], [0, 1], [0, 1], None),
            (vec![bare("a", "More than that")], [0, 1], [0, 1], None),
            (vec![bare("u", "2027-01-04")], [0, 1], [0, 1], Some(20)),
        ] {
            let json =
                json!({ "tags": tags, "amongSiblings": among_siblings, "amongIdentical": among_identical });
            let rendering = Rendering::deserialize(&json).unwrap();
            for file in [FILE.to_owned(), format!("\u{feff}{}", FILE.replace('\n', "\r\n"))] {
                assert_eq!(line_of_tag(&file, &rendering), line, "{json}");
            }
        }
    }
}
