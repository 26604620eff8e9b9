//! DOCX from blocks.

mod styles;

use std::collections::HashMap;
use std::io::Cursor;

use docx_rs::{
    AlignmentType, BreakType, Docx, Hyperlink, HyperlinkType, IndentLevel, LevelOverride, Numbering,
    NumberingId, Run, Shading, TableBorder, TableBorderPosition, TableCell, TableCellMargins,
    TableLayoutType, TableRow, WidthType,
};
use pulldown_cmark::Alignment;
use styles::{BULLETS, INDENT, NUMBERS, RULE_COLOR, SHADE, TEXT_WIDTH};

use super::markdown::{Block, Look, Paragraph, Role, Span, Table};
use crate::{DocumentError, Result};

pub(super) fn write(blocks: &[Block]) -> Result<Vec<u8>> {
    let (mut docx, mut numberings) = (styles::blank_document(), HashMap::new());
    for block in blocks {
        docx = match block {
            Block::Paragraph(source) => add_paragraph(docx, source, &mut numberings),
            // A table has no space after it, and Word joins two that touch.
            Block::Table(source) => docx.add_table(table(source)).add_paragraph(styled("TableText", &[])),
            Block::Rule => docx.add_paragraph(styled("Rule", &[])),
        };
    }
    let mut bytes = Cursor::new(Vec::new());
    docx.pack(&mut bytes).map_err(DocumentError::unwritable)?;
    Ok(bytes.into_inner())
}

/// `numberings` has an id for each numbered list so far, since each needs its own to start again.
fn add_paragraph(mut docx: Docx, source: &Paragraph, numberings: &mut HashMap<usize, usize>) -> Docx {
    let level = source.depth.saturating_sub(1);
    let item =
        |id| styled("ListParagraph", &source.spans).numbering(NumberingId::new(id), IndentLevel::new(level));
    let indented = |style: &str| match source.depth {
        0 => styled(style, &source.spans),
        depth => styled(style, &source.spans).indent(Some(INDENT * depth as i32), None, None, None),
    };
    let paragraph = match source.role {
        Role::Body => indented("BodyText"),
        Role::Heading(rank) => indented(&format!("Heading{rank}")),
        Role::Quote => indented("Quote"),
        Role::Code => indented("Code"),
        Role::Bullet => item(BULLETS),
        Role::Numbered { list, number } => {
            let unused = NUMBERS + numberings.len();
            let id = *numberings.entry(list).or_insert(unused);
            if id == unused {
                let restart = LevelOverride::new(level).start(number);
                docx = docx.add_numbering(Numbering::new(id, NUMBERS).add_override(restart));
            }
            item(id)
        }
    };
    docx.add_paragraph(paragraph)
}

fn styled(style: &str, spans: &[Span]) -> docx_rs::Paragraph {
    let stretches = spans.chunk_by(|one, next| one.link == next.link);
    stretches.fold(docx_rs::Paragraph::new().style(style), |paragraph, stretch| {
        let runs = stretch.iter().map(run);
        match &stretch[0].link {
            Some(address) => {
                let link = Hyperlink::new(&**address, HyperlinkType::External);
                paragraph.add_hyperlink(runs.fold(link, |link, run| link.add_run(run.style("Hyperlink"))))
            }
            None => runs.fold(paragraph, docx_rs::Paragraph::add_run),
        }
    })
}

fn run(span: &Span) -> Run {
    let Look { bold, italic, struck, code } = span.look;
    let mut run = if code { Run::new().style("InlineCode") } else { Run::new() };
    for (is_set, apply) in [(bold, Run::bold as fn(Run) -> Run), (italic, Run::italic), (struck, Run::strike)]
    {
        run = if is_set { apply(run) } else { run };
    }
    span.text.split_inclusive(['\n', '\t']).fold(run, |run, piece| {
        let run = run.add_text(piece.trim_end_matches(['\n', '\t']));
        match piece.chars().next_back() {
            Some('\n') => run.add_break(BreakType::TextWrapping),
            Some('\t') => run.add_tab(),
            _ => run,
        }
    })
}

fn table(source: &Table) -> docx_rs::Table {
    use TableBorderPosition::{Bottom, InsideH, InsideV, Left, Right, Top};
    let widths = source.widths(TEXT_WIDTH);
    let rows = source.rows.iter().enumerate().map(|(index, row)| {
        let cells = row.iter().zip(&source.columns).zip(&widths);
        TableRow::new(cells.map(|((spans, align), width)| cell(spans, *align, *width, index == 0)).collect())
    });
    let table = docx_rs::Table::new(rows.collect())
        .set_grid(widths)
        .width(TEXT_WIDTH, WidthType::Dxa)
        .layout(TableLayoutType::Fixed)
        .margins(TableCellMargins::new().margin(60, 110, 60, 110));
    let sides = [Top, Left, Bottom, Right, InsideH, InsideV];
    sides
        .into_iter()
        .fold(table, |table, side| table.set_border(TableBorder::new(side).size(4).color(RULE_COLOR)))
}

fn cell(spans: &[Span], align: Alignment, width: usize, is_header: bool) -> TableCell {
    let paragraph = styled(if is_header { "TableHeading" } else { "TableText" }, spans).align(match align {
        Alignment::None | Alignment::Left => AlignmentType::Left,
        Alignment::Center => AlignmentType::Center,
        Alignment::Right => AlignmentType::Right,
    });
    let cell = TableCell::new().width(width, WidthType::Dxa).add_paragraph(paragraph);
    if is_header { cell.shading(Shading::new().fill(SHADE)) } else { cell }
}
