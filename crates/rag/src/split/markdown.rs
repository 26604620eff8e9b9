//! Headings and blocks, as CommonMark reads them.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::Cut;
use crate::limits::MAX_HEADING_CHARS;

/// For each heading, its line and the headings in force from there on.
#[derive(Default)]
pub(super) struct Outline(Vec<(usize, Vec<(HeadingLevel, String)>)>);

impl Outline {
    pub(super) fn above(&self, line: usize) -> Vec<String> {
        let passed = &self.0[..self.0.partition_point(|(at, _)| *at <= line)];
        let headings = passed.last().into_iter().flat_map(|(_, headings)| headings);
        headings.map(|(_, text)| text.clone()).filter(|text| !text.is_empty()).collect()
    }

    fn add(&mut self, line: usize, level: HeadingLevel, text: &str) {
        let mut headings = self.0.last().map(|(_, headings)| headings.clone()).unwrap_or_default();
        headings.retain(|(outer, _)| *outer < level);
        headings.push((level, text.trim().chars().take(MAX_HEADING_CHARS).collect()));
        self.0.push((line, headings));
    }
}

pub(super) fn read(text: &str, lines: &[&str]) -> (Vec<Cut>, Outline) {
    let breaks: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
    let line_of = |offset: usize| breaks.partition_point(|at| *at < offset);
    let mut cuts = vec![Cut::Line; lines.len()];
    let (mut outline, mut title) = (Outline::default(), String::new());
    // Where the last heading or the front matter ended, while nothing has followed it.
    let (mut depth, mut lead_in) = (0, None);
    let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    for (event, range) in Parser::new_ext(text, options).into_offset_iter() {
        let line = line_of(range.start);
        match event {
            Event::Start(tag) => {
                let is_heading = depth == 0 && matches!(tag, Tag::Heading { .. });
                if let Some(start) = lead_in.take() {
                    cuts[start..=line].iter_mut().skip(1).for_each(|cut| *cut = Cut::Poor);
                } else if is_heading {
                    cuts[line] = Cut::Section;
                } else if (depth == 0 || tag == Tag::Item) && cuts[line] == Cut::Line {
                    cuts[line] = Cut::Block(depth);
                }
                if depth == 0 {
                    title.clear();
                }
                depth += 1;
            }
            Event::End(tag) => {
                depth -= 1;
                if let (0, TagEnd::Heading(level)) = (depth, tag) {
                    outline.add(line, level, &title);
                }
                if depth == 0 && matches!(tag, TagEnd::Heading(_) | TagEnd::MetadataBlock(_)) {
                    lead_in = Some(line);
                }
            }
            Event::Text(words) | Event::Code(words) => title.push_str(&words),
            _ => {}
        }
    }
    (cuts, outline)
}
