//! The tags of HTML, and of the component languages that look like it.

use std::collections::BTreeMap;

use html5gum::{DefaultEmitter, Token, Tokenizer};
use oxc::span::Span;

pub(super) struct Tag<'s> {
    /// As it is written.
    pub(super) name: &'s str,
    pub(super) span: Span,
    attributes: BTreeMap<String, String>,
    /// The text of a script or a style.
    pub(super) content: Span,
    /// A script or a style that never ends.
    pub(super) is_cut_off: bool,
    /// Inside `<template>` or `<svelte:head>`.
    pub(super) is_nested: bool,
    /// Inside braces, where it may be part of a string.
    pub(super) in_expression: bool,
}

impl Tag<'_> {
    pub(super) fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.get(name).map(String::as_str)
    }

    /// A script that runs in the page's own scope, and so may define any global.
    pub(super) fn is_classic_script(&self) -> bool {
        self.is("script") && self.attribute("type").is_none_or(|kind| kind.ends_with("javascript"))
    }

    pub(super) fn has_only(&self, names: &[&str]) -> bool {
        self.attributes.keys().all(|name| names.contains(&name.as_str()))
    }

    /// An attribute's value, and where it stands.
    pub(super) fn placed(&self, name: &str, source: &str) -> Option<(&str, Span)> {
        let value = self.attribute(name).filter(|value| !value.is_empty())?;
        let at = self.span.source_text(source).find(value)?;
        Some((value, Span::sized(self.span.start + at as u32, value.len() as u32)))
    }
}

/// Every start tag from `start` on.
pub(super) fn tags(source: &str, mut start: usize) -> Vec<Tag<'_>> {
    let (mut tags, mut nesting, mut braces) = (Vec::new(), 0usize, 0isize);
    let mut counted = start;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let is_container = |name: &[u8]| name == b"template" || name == b"svelte:head";
    // The tokenizer starts anew after each script or style, whose text is no markup.
    'text: loop {
        for Ok(token) in
            Tokenizer::new_with_emitter(&source[start..], DefaultEmitter::<usize>::new_with_span())
        {
            let tag = match token {
                Token::StartTag(tag) => tag,
                Token::EndTag(tag) if is_container(&tag.name) => {
                    nesting = nesting.saturating_sub(1);
                    continue;
                }
                _ => continue,
            };
            let (from, to) = (start + tag.span.start, start + tag.span.end);
            let Some(name) = source.get(from + 1..from + 1 + tag.name.len()) else { continue };
            let passed = &source[counted..from];
            braces += passed.matches('{').count() as isize - passed.matches('}').count() as isize;
            counted = from;
            let is_raw = !tag.self_closing && ["script", "style", "SCRIPT", "STYLE"].contains(&name);
            let length = if is_raw { source[to..].find(&format!("</{name}")) } else { Some(0) };
            let end = length.map_or(source.len(), |length| to + length);
            tags.push(Tag {
                name,
                span: Span::new(from as u32, to as u32),
                attributes: tag
                    .attributes
                    .iter()
                    .map(|(key, value)| (text(key), text(&value.value)))
                    .collect(),
                content: Span::new(to as u32, end as u32),
                is_cut_off: length.is_none(),
                is_nested: nesting > 0,
                in_expression: braces > 0,
            });
            nesting += usize::from(is_container(&tag.name) && !tag.self_closing);
            if is_raw {
                (start, counted) = (end, end);
                continue 'text;
            }
        }
        return tags;
    }
}
