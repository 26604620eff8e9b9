//! Reads Markdown into blocks.

mod blocks;

use std::mem::take;
use std::rc::Rc;

pub(super) use blocks::{Block, Look, Paragraph, Role, Row, Span, Table, plain};
use frontagent_text::without_bom;
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::text::for_xml;
use crate::limits::{MAX_LINK_BYTES, MAX_MARKDOWN_BYTES, MAX_MARKDOWN_PIECES};
use crate::{DocumentError, Result};

/// The most that Word allows.
const MAX_COLUMNS: usize = 63;

pub(super) fn blocks(markdown: &str) -> Result<Vec<Block>> {
    let too_long = || {
        DocumentError::Input(format!(
            "The Markdown is too long for one file, which takes {} MiB, and {MAX_MARKDOWN_PIECES} \
             paragraphs, cells and runs of text. Split it into several",
            MAX_MARKDOWN_BYTES >> 20
        ))
    };
    if markdown.len() > MAX_MARKDOWN_BYTES {
        return Err(too_long());
    }
    let markdown = with_chinese_emphasis(&for_xml(&markdown.replace("\r\n", "\n").replace('\r', "\n")));
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let mut reader = Reader::default();
    for event in Parser::new_ext(without_bom(&markdown), options) {
        reader.visit(event);
        if reader.pieces > MAX_MARKDOWN_PIECES {
            return Err(too_long());
        }
        if reader.table.columns.len() > MAX_COLUMNS {
            return Err(DocumentError::Input(format!(
                "A table has over {MAX_COLUMNS} columns. Split it, or write .xlsx"
            )));
        }
    }
    Ok(reader.blocks)
}

/// CommonMark leaves the stars in `**注意：**内容`, since it wants a space beside punctuation. This parts them
/// with a character that counts as a letter, and that [`for_xml`] later drops.
fn with_chinese_emphasis(markdown: &str) -> String {
    let is_mark = |character: char| "，。、；：？！“”‘’（）《》【】「」…—".contains(character);
    let (mut parted, mut rest) = (String::new(), markdown);
    while let Some(start) = rest.find('*') {
        let (before, after) = (&rest[..start], rest[start..].trim_start_matches('*'));
        let gap = |needed: bool| if needed { "\u{FFFE}" } else { "" };
        parted += before;
        parted += gap(before.ends_with(is_mark) && after.starts_with(char::is_alphanumeric));
        parted += &rest[start..rest.len() - after.len()];
        parted += gap(before.ends_with(char::is_alphanumeric) && after.starts_with(is_mark));
        rest = after;
    }
    parted + rest
}

#[derive(Default)]
struct Reader {
    blocks: Vec<Block>,
    pieces: usize,
    spans: Vec<Span>,
    /// One for each open inline tag.
    looks: Vec<(Look, Option<Rc<str>>)>,
    /// The role of each open list's next item.
    lists: Vec<Role>,
    /// The role of the open item, until its first paragraph takes it.
    item: Option<Role>,
    quotes: usize,
    table: Table,
    row: Row,
}

impl Reader {
    fn visit(&mut self, event: Event) {
        match event {
            Event::Start(tag) => self.open(tag),
            Event::End(tag) => self.close(tag),
            Event::Code(text) => self.write(&text, true),
            // Whoever starts a new line in an address or a signature means it.
            Event::SoftBreak | Event::HardBreak => self.write("\n", false),
            Event::InlineHtml(tag) if matches!(&*tag, "<br>" | "<br/>" | "<br />") => self.write("\n", false),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.write(&text, false),
            Event::TaskListMarker(done) => self.write(if done { "☑ " } else { "☐ " }, false),
            Event::Rule => {
                self.end_text();
                self.push(Block::Rule);
            }
            _ => {}
        }
    }

    fn open(&mut self, tag: Tag) {
        let (look, link) = self.looks.last().cloned().unwrap_or_default();
        match &tag {
            Tag::Strong => self.looks.push((Look { bold: true, ..look }, link)),
            Tag::Emphasis => self.looks.push((Look { italic: true, ..look }, link)),
            Tag::Strikethrough => self.looks.push((Look { struck: true, ..look }, link)),
            Tag::Link { link_type: LinkType::Email, dest_url, .. } => {
                self.looks.push((look, address(&format!("mailto:{dest_url}"))));
            }
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                self.looks.push((look, link.or_else(|| address(dest_url))));
            }
            Tag::Paragraph if self.spans.is_empty() => {}
            // An item in a tight list has text with no paragraph around it.
            _ => self.end_text(),
        }
        match tag {
            Tag::BlockQuote(_) => self.quotes += 1,
            Tag::List(None) => self.lists.push(Role::Bullet),
            Tag::List(Some(first)) => {
                self.pieces += 1;
                self.lists.push(Role::Numbered { list: self.pieces, number: first as usize });
            }
            Tag::Item => {
                self.item = self.lists.last().copied();
                if let Some(Role::Numbered { number, .. }) = self.lists.last_mut() {
                    *number += 1;
                }
            }
            Tag::Table(columns) => self.table.columns = columns,
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Strong | TagEnd::Emphasis | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image => {
                self.looks.pop();
            }
            TagEnd::Heading(level) => {
                let spans = take(&mut self.spans);
                self.push_paragraph(Role::Heading(level as usize), spans);
            }
            TagEnd::CodeBlock => {
                for line in plain(&take(&mut self.spans)).lines().take(MAX_MARKDOWN_PIECES + 1) {
                    self.push_paragraph(Role::Code, vec![Span { text: line.to_owned(), ..Span::default() }]);
                }
            }
            TagEnd::BlockQuote(_) => self.quotes -= 1,
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::TableCell => {
                self.pieces += 1;
                self.row.push(take(&mut self.spans));
            }
            TagEnd::TableHead | TagEnd::TableRow => self.table.rows.push(take(&mut self.row)),
            TagEnd::Table => {
                let table = take(&mut self.table);
                self.push(Block::Table(table));
            }
            _ => self.end_text(),
        }
    }

    fn write(&mut self, text: &str, code: bool) {
        let (look, link) = self.looks.last().cloned().unwrap_or_default();
        let (text, look) = (for_xml(text), Look { code, ..look });
        self.pieces += text.matches(['\n', '\t']).count();
        match self.spans.last_mut() {
            Some(last) if last.look == look && last.link == link => last.text += &text,
            _ => {
                self.pieces += 1;
                self.spans.push(Span { text, look, link });
            }
        }
    }

    fn end_text(&mut self) {
        if let Some(last) = self.spans.last_mut() {
            last.text.truncate(last.text.trim_end_matches('\n').len());
        }
        if !self.spans.is_empty() || self.item.is_some() {
            let role = self.item.take().unwrap_or(if self.quotes > 0 { Role::Quote } else { Role::Body });
            let spans = take(&mut self.spans);
            self.push_paragraph(role, spans);
        }
    }

    fn push_paragraph(&mut self, role: Role, spans: Vec<Span>) {
        self.push(Block::Paragraph(Paragraph { role, depth: self.lists.len().min(9), spans }));
    }

    fn push(&mut self, block: Block) {
        self.pieces += 1;
        self.blocks.push(block);
    }
}

/// Only the web and mail: a click on any other kind of link may run a program.
fn address(target: &str) -> Option<Rc<str>> {
    let (scheme, _) = target.split_once(':').filter(|_| target.len() <= MAX_LINK_BYTES)?;
    let is_safe = ["http", "https", "mailto"].iter().any(|safe| scheme.eq_ignore_ascii_case(safe));
    is_safe.then(|| for_xml(target).replace(char::is_whitespace, "%20").into())
}
