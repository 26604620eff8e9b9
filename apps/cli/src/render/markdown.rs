//! Markdown that arrives in pieces. Each line is set as soon as it is whole, and a table when it ends.

use comfy_table::{ContentArrangement, Table, presets};
use console::{Style, measure_text_width, style};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::{plain, width};

#[derive(Default)]
pub(crate) struct Markdown {
    unfinished: String,
    table: String,
    /// The fence that will close the open code block.
    fence: Option<String>,
}

/// A whole text.
pub(crate) fn set(text: &str) -> String {
    let mut markdown = Markdown::default();
    [markdown.push(text), markdown.finish()].concat().join("\n")
}

impl Markdown {
    /// The lines that this piece completes.
    pub(crate) fn push(&mut self, piece: &str) -> Vec<String> {
        let mut lines = Vec::new();
        for part in piece.split_inclusive('\n') {
            self.unfinished.push_str(part);
            if part.ends_with('\n') {
                let line = plain(&std::mem::take(&mut self.unfinished));
                lines.extend(self.line(line.trim_end()));
            }
        }
        lines
    }

    /// What has come and isn't set yet.
    pub(crate) fn pending(&self) -> String {
        plain(&format!("{}{}", self.table, self.unfinished))
    }

    pub(crate) fn finish(&mut self) -> Vec<String> {
        let mut lines = if self.unfinished.trim().is_empty() { Vec::new() } else { self.push("\n") };
        lines.extend(table(&std::mem::take(self).table));
        lines
    }

    fn line(&mut self, line: &str) -> Vec<String> {
        let bare = line.trim_start();
        if let Some(fence) = &self.fence {
            if !(bare.starts_with(fence) && bare.trim_start_matches(['`', '~']).is_empty()) {
                // Never wrapped, so that it can be copied.
                return vec![format!("  {}", style(line).cyan())];
            }
            self.fence = None;
            return Vec::new();
        }
        if bare.starts_with('|') {
            self.table += &format!("{bare}\n");
            return Vec::new();
        }
        let mut lines = table(&std::mem::take(&mut self.table));
        let fence = &bare[..bare.len() - bare.trim_start_matches(['`', '~']).len()];
        match fence.len() >= 3 && !bare[fence.len()..].contains('`') {
            true => self.fence = Some(fence.to_owned()),
            false => lines.extend(prose(line)),
        }
        lines
    }
}

/// One line, wrapped under its own bullet.
fn prose(line: &str) -> Vec<String> {
    let bare = line.trim_start();
    let (mut lead, mut text) = (line[..line.len() - bare.len()].to_owned(), String::new());
    let mut looks = vec![Style::new()];
    for (event, place) in Parser::new(bare).into_offset_iter() {
        let (look, source) = (looks.last().cloned().unwrap_or_default(), &bare[place.clone()]);
        match event {
            Event::Start(tag) => {
                match tag {
                    Tag::List(None) => lead += "• ",
                    Tag::List(Some(number)) => lead += &format!("{number}. "),
                    Tag::BlockQuote(_) => lead += "│ ",
                    _ => {}
                }
                let is_literal = is_no_emphasis(&tag, &bare[..place.start], source);
                text += if is_literal { marks_of(&tag.to_end(), source) } else { "" };
                looks.push(match tag {
                    _ if is_literal => look,
                    Tag::Heading { .. } | Tag::Strong => look.bold(),
                    Tag::Emphasis => look.italic(),
                    Tag::Link { .. } => look.underlined(),
                    _ => look,
                });
            }
            Event::End(tag) => {
                looks.pop();
                let opening = if tag == TagEnd::Strong { Tag::Strong } else { Tag::Emphasis };
                if is_no_emphasis(&opening, &bare[..place.start], source) {
                    text += marks_of(&tag, source);
                }
                let address =
                    source.rsplit_once("](").filter(|_| matches!(tag, TagEnd::Link | TagEnd::Image));
                text.extend(address.map(|(_, address)| format!(" ({address}")));
            }
            Event::Code(code) => text += &look.cyan().apply_to(code).to_string(),
            Event::Text(words) | Event::Html(words) | Event::InlineHtml(words) => {
                text += &look.apply_to(words).to_string();
            }
            Event::Rule => text += &"─".repeat(width() / 2),
            _ => {}
        }
    }
    // Such as a link's definition, which the parser swallows.
    let text = if text.is_empty() && !lead.contains(|c: char| !c.is_whitespace()) { bare } else { &text };
    let under = " ".repeat(measure_text_width(&lead));
    let options = textwrap::Options::new(width()).initial_indent(&lead).subsequent_indent(&under);
    textwrap::wrap(text, options).iter().map(|line| line.trim_end().to_owned()).collect()
}

/// By CommonMark, `2*3*4`, `src/**/*.ts` and `__tests__` hold emphasis. In talk about code they don't.
fn is_no_emphasis(tag: &Tag, before: &str, source: &str) -> bool {
    let is_inside_word = before.ends_with(|c: char| c.is_ascii_alphanumeric() || "/.".contains(c));
    let starts_with_sign = source.trim_start_matches('*').starts_with(['/', '.']);
    matches!(tag, Tag::Emphasis | Tag::Strong)
        && (is_inside_word || starts_with_sign || source.starts_with("__"))
}

fn marks_of<'s>(tag: &TagEnd, source: &'s str) -> &'s str {
    match tag {
        TagEnd::Strong => &source[..2],
        TagEnd::Emphasis => &source[..1],
        _ => "",
    }
}

fn table(source: &str) -> Vec<String> {
    let mut rows = Vec::<Vec<String>>::new();
    for (event, place) in Parser::new_ext(source, Options::ENABLE_TABLES).into_offset_iter() {
        match event {
            Event::Start(Tag::TableHead | Tag::TableRow) => rows.push(Vec::new()),
            Event::Start(Tag::TableCell) => {
                let lines = prose(&source[place].trim().replace("\\|", "|"));
                rows.last_mut()
                    .into_iter()
                    .for_each(|row| row.push(console::strip_ansi_codes(&lines.join(" ")).into()));
            }
            _ => {}
        }
    }
    let Some((heading, body)) = rows.split_first() else {
        return source.lines().map(str::to_owned).collect();
    };
    let mut table = Table::new();
    table.load_style(presets::UTF8_FULL_CONDENSED).set_content_arrangement(ContentArrangement::Dynamic);
    table.set_width(width() as u16).set_header(heading).add_rows(body).lines().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str) -> String {
        console::strip_ansi_codes(&set(text)).into()
    }

    #[test]
    fn what_looks_like_markup_in_talk_about_code_is_kept() {
        for text in [
            "w * h * 2",
            "2*3*4",
            "src/**/*.ts",
            "**/*.ts or **/*.js",
            "__tests__/a_b_c",
            "Use <Cart />",
            "[a]: b",
            "| a",
        ] {
            assert_eq!(shown(text), text);
        }
    }

    #[test]
    fn markup_is_set() {
        assert_eq!(shown("# A **b** *c* `d`\n\n  - [e](f)\n2. g\n> h"), "A b c d\n\n  • e (f)\n2. g\n│ h");
        assert!(shown("| size |\n| - |\n| `'sm' \\| 'lg'` |").contains("│ 'sm' | 'lg' │"));
    }
}
