//! The page, styles and lists that every written DOCX file has. Lengths are in twentieths of a point, and
//! sizes of type in half points.

use docx_rs::{
    AbstractNumbering, Docx, Level, LevelJc, LevelText, LineSpacing, LineSpacingType, NumberFormat,
    Numbering, PageMargin, ParagraphBorder, ParagraphBorderPosition, ParagraphBorders, ParagraphProperty,
    RunFonts, Shading, SpecialIndentType, Start, Style, StyleType,
};

/// A4, less an inch at each side.
pub(super) const TEXT_WIDTH: usize = 11_906 - 2 * 1_440;
pub(super) const INDENT: i32 = 420;
pub(super) const RULE_COLOR: &str = "BFC5CE";
pub(super) const SHADE: &str = "F1F3F6";

// Ids of lists. docx-rs keeps 1 for itself.
pub(super) const BULLETS: usize = 2;
pub(super) const NUMBERS: usize = 3;

pub(super) fn blank_document() -> Docx {
    let docx = Docx::new()
        .page_size(11_906, 16_838)
        .page_margin(PageMargin::new().top(1_440).right(1_440).bottom(1_440).left(1_440))
        .default_fonts(font("Calibri").east_asia("Microsoft YaHei"))
        .default_size(22)
        .add_abstract_numbering(list(BULLETS, |level| ("bullet", ["•", "◦", "▪"][level % 3].to_owned())))
        .add_abstract_numbering(list(NUMBERS, |level| ("decimal", format!("%{}.", level + 1))))
        .add_numbering(Numbering::new(BULLETS, BULLETS));
    headings().chain(text_styles()).fold(docx, Docx::add_style)
}

fn headings() -> impl Iterator<Item = Style> {
    (1..).zip([36, 30, 26, 24, 22, 22]).map(|(rank, size)| {
        let layout = spaced(if rank < 3 { 320 } else { 240 }, 120).keep_next(true).outline_lvl(rank - 1);
        let style = paragraph_style(&format!("Heading{rank}"), &format!("heading {rank}"), layout);
        style.next("BodyText").size(size).bold().color("1F3864")
    })
}

fn text_styles() -> [Style; 9] {
    let line = |side, size| {
        ParagraphBorders::with_empty().set(ParagraphBorder::new(side).size(size).space(8).color(RULE_COLOR))
    };
    let quote = spaced(120, 140).indent(Some(INDENT), None, None, None);
    let tight = || ParagraphProperty::new().line_spacing(LineSpacing::new().before(0).after(0));
    [
        paragraph_style("BodyText", "Body Text", spaced(120, 120)),
        paragraph_style("ListParagraph", "List Paragraph", spaced(0, 60)),
        paragraph_style("Quote", "Quote", quote.set_borders(line(ParagraphBorderPosition::Left, 18)))
            .color("525A66"),
        paragraph_style("Code", "Code", tight().shading(Shading::new().fill(SHADE)))
            .fonts(font("Consolas"))
            .size(19),
        paragraph_style("Rule", "Rule", spaced(0, 140).set_borders(line(ParagraphBorderPosition::Bottom, 6)))
            .size(8),
        paragraph_style("TableText", "Table Text", tight()).size(20),
        paragraph_style("TableHeading", "Table Heading", tight().keep_next(true)).size(20).bold(),
        Style::new("InlineCode", StyleType::Character).name("Inline Code").fonts(font("Consolas")).size(20),
        Style::new("Hyperlink", StyleType::Character).name("Hyperlink").color("0563C1").underline("single"),
    ]
}

fn paragraph_style(id: &str, name: &str, paragraph_property: ParagraphProperty) -> Style {
    Style { paragraph_property, ..Style::new(id, StyleType::Paragraph).name(name).based_on("Normal") }
}

fn spaced(before: u32, after: u32) -> ParagraphProperty {
    let spacing = LineSpacing::new().before(before).after(after).line(264).line_rule(LineSpacingType::Auto);
    ParagraphProperty::new().line_spacing(spacing)
}

fn font(name: &str) -> RunFonts {
    RunFonts::new().ascii(name).hi_ansi(name).cs(name)
}

/// `marker` gives a level's format and text.
fn list(id: usize, marker: fn(usize) -> (&'static str, String)) -> AbstractNumbering {
    (0..9).fold(AbstractNumbering::new(id), |list, level| {
        let (format, text) = marker(level);
        let marked = Level::new(
            level,
            Start::new(1),
            NumberFormat::new(format),
            LevelText::new(text),
            LevelJc::new("left"),
        );
        let hanging = Some(SpecialIndentType::Hanging(INDENT));
        list.add_level(marked.indent(Some(INDENT * (level as i32 + 1)), hanging, None, None))
    })
}
