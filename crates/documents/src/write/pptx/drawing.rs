//! The XML of one slide.

use std::collections::HashMap;

use pulldown_cmark::Alignment;
use quick_xml::escape::escape;

use super::archive::Links;
use super::master::{self, BODY_HEIGHT, BODY_TOP, INDENT, Layout, TEXT_WIDTH, emu, fitted, frame, shape};
use super::root;
use super::slides::{SMALL, Shape, Slide, height, row_height};
use crate::write::markdown::{Look, Paragraph, Role, Row, Span};

/// Medium Style 2, which PowerPoint and LibreOffice know by its id alone.
pub(super) const TABLE_STYLE: &str = "{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}";

pub(super) fn slide(slide: &Slide, links: &mut Links) -> String {
    let is_cover = slide.layout() == Layout::Cover;
    let mut shapes = title(slide.title, is_cover, links);
    let mut top = BODY_TOP;
    for (id, (content, needed)) in (3..).zip(&slide.shapes) {
        let is_last = id == slide.shapes.len() + 2;
        let room = if is_last { (BODY_TOP + BODY_HEIGHT).saturating_sub(top).max(40) } else { *needed };
        shapes += &match content {
            Shape::Text(lines) if is_cover => shape(
                id,
                "Subtitle",
                master::SUBTITLE,
                "",
                &format!("<a:bodyPr/>{}", paragraphs(lines, links)),
            ),
            Shape::Text(lines) => {
                // The layout has one place for text. More, under a table, is a text box that looks the same.
                let (placeholder, levels) =
                    if id == 3 { (master::BODY, String::new()) } else { ("", master::levels()) };
                let frame = if slide.shapes.len() == 1 { String::new() } else { frame(top, room) };
                let (fit, text) = (fitted("t", shrunk(*needed, room)), paragraphs(lines, links));
                shape(
                    id,
                    "Text",
                    placeholder,
                    &frame,
                    &format!("{fit}<a:lstStyle>{levels}</a:lstStyle>{text}"),
                )
            }
            Shape::Table { columns, widths, rows } => table(id, top, columns, widths, rows, links),
        };
        top += needed;
    }
    root("p:sld", "", &format!("<p:cSld>{}</p:cSld>{}", master::tree(&shapes), master::MASTER_COLORS))
}

fn title(spans: &[Span], is_cover: bool, links: &mut Links) -> String {
    if spans.is_empty() {
        return String::new();
    }
    let (placeholder, anchor, size, room) =
        if is_cover { (master::COVER_TITLE, "b", 44, 170) } else { (master::TITLE, "ctr", 32, 80) };
    let fit = fitted(anchor, shrunk(height(spans, size, TEXT_WIDTH), room));
    shape(
        2,
        "Title",
        placeholder,
        "",
        &format!("{fit}<a:p>{}</a:p>", runs(spans, Look::default(), None, links)),
    )
}

/// The percentage at which text fits. Its area falls with the square of its size.
fn shrunk(needed: usize, room: usize) -> usize {
    (10_000 * room / needed.max(1)).isqrt().clamp(25, 100)
}

fn paragraphs(sources: &[&Paragraph], links: &mut Links) -> String {
    // Paragraphs count on from each other only if they give the same start.
    let mut starts = HashMap::new();
    let mut xml = String::new();
    for Paragraph { role, depth, spans } in sources {
        let (level, plain) = (depth.saturating_sub(1), Look::default());
        // A level deeper than its item, so that it doesn't break the count.
        let unmarked = |indents: usize, spacing: &str| {
            let (left, level) = (emu(INDENT * indents), depth.min(&8));
            format!(r#"<a:pPr marL="{left}" lvl="{level}" indent="0">{spacing}<a:buNone/></a:pPr>"#)
        };
        let (properties, look) = match *role {
            Role::Bullet => (format!(r#"<a:pPr lvl="{level}"/>"#), plain),
            Role::Numbered { list, number } => {
                let start = *starts.entry(list).or_insert(number.clamp(1, 32_767));
                let marker = format!(
                    r#"<a:buFont typeface="+mn-lt"/><a:buAutoNum type="arabicPeriod" startAt="{start}"/>"#
                );
                (format!(r#"<a:pPr lvl="{level}">{marker}</a:pPr>"#), plain)
            }
            Role::Body => (unmarked(*depth, ""), plain),
            Role::Heading(_) => (unmarked(*depth, ""), Look { bold: true, ..plain }),
            Role::Quote => (unmarked(depth + 1, ""), Look { italic: true, ..plain }),
            Role::Code => (
                unmarked(*depth, r#"<a:spcBef><a:spcPts val="0"/></a:spcBef>"#),
                Look { code: true, ..plain },
            ),
        };
        xml += &format!(
            "<a:p>{properties}{}</a:p>",
            runs(spans, look, (*role == Role::Code).then_some(SMALL), links)
        );
    }
    xml
}

/// `base` adds to each span's own look.
fn runs(spans: &[Span], base: Look, size: Option<usize>, links: &mut Links) -> String {
    let (mut xml, sized) = (String::new(), size.map(|size| format!(r#" sz="{size}00""#)).unwrap_or_default());
    let when = |is_set: bool, xml: &'static str| if is_set { xml } else { "" };
    for stretch in spans.chunk_by(|one, next| one.link == next.link) {
        let link = stretch[0].link.as_ref().map(|address| links.add("hyperlink", address));
        let link = link.map(|id| format!(r#"<a:hlinkClick r:id="{id}"/>"#)).unwrap_or_default();
        for Span { text, look, .. } in stretch {
            let properties = format!(
                "<a:rPr{sized}{}{}{}>{}{link}</a:rPr>",
                when(look.bold || base.bold, r#" b="1""#),
                when(look.italic || base.italic, r#" i="1""#),
                when(look.struck, r#" strike="sngStrike""#),
                when(look.code || base.code, r#"<a:latin typeface="Consolas"/>"#),
            );
            let lines =
                text.split('\n').map(|line| format!("<a:r>{properties}<a:t>{}</a:t></a:r>", escape(line)));
            xml += &lines.collect::<Vec<_>>().join("<a:br/>");
        }
    }
    // An empty line or cell takes its height from this.
    xml + &format!("<a:endParaRPr{sized}/>")
}

fn table(
    id: usize,
    top: usize,
    columns: &[Alignment],
    widths: &[usize],
    rows: &[&Row],
    links: &mut Links,
) -> String {
    let grid = widths.iter().map(|width| format!(r#"<a:gridCol w="{}"/>"#, emu(*width))).collect::<String>();
    let mut body = String::new();
    for row in rows {
        let cells =
            row.iter().zip(columns).map(|(spans, align)| cell(spans, *align, links)).collect::<String>();
        body += &format!(r#"<a:tr h="{}">{cells}</a:tr>"#, emu(row_height(row, widths)));
    }
    let place = master::place(top, rows.iter().map(|row| row_height(row, widths)).sum());
    format!(
        r#"<p:graphicFrame>
        <p:nvGraphicFramePr><p:cNvPr id="{id}" name="Table"/><p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr>
        <p:xfrm>{place}</p:xfrm>
        <a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/table"><a:tbl>
        <a:tblPr firstRow="1" bandRow="1"><a:tableStyleId>{TABLE_STYLE}</a:tableStyleId></a:tblPr>
        <a:tblGrid>{grid}</a:tblGrid>{body}</a:tbl></a:graphicData></a:graphic></p:graphicFrame>"#
    )
}

fn cell(spans: &[Span], align: Alignment, links: &mut Links) -> String {
    let align = match align {
        Alignment::None | Alignment::Left => "l",
        Alignment::Center => "ctr",
        Alignment::Right => "r",
    };
    let text = runs(spans, Look::default(), Some(SMALL), links);
    format!(
        r#"<a:tc><a:txBody><a:bodyPr/><a:p><a:pPr algn="{align}"/>{text}</a:p></a:txBody>
        <a:tcPr anchor="ctr"/></a:tc>"#
    )
}
