//! Numbers read as their sheet shows them, from every kind of workbook.

use frontagent_documents::read;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rust_xlsxwriter::{Format, Formula, Workbook};

use crate::office;
use crate::packages::zipped;

const ACCOUNTING: &str = r#"_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)"#;

/// A number, its format, and how it reads.
const CASES: &[(f64, &str, &str)] = &[
    (501.0, "00000", "00501"),
    (0.125, "0.0%", "12.5%"),
    (0.07, "0%", "7%"),
    (-0.5, "0.00%", "-50.00%"),
    (1234567.0, "#,##0", "1,234,567"),
    (1234.5, "\"$\"#,##0.00", "$1,234.50"),
    (-1234.5, "\"$\"#,##0.00", "-$1,234.50"),
    (30.0, "[$¥-804]#,##0.00", "¥30.00"),
    (9.5, "0.00\\ \"€\"", "9.50 €"),
    (12.0, "0\"元\"", "12元"),
    (1234.5, ACCOUNTING, "$1,234.50"),
    (-1234.5, ACCOUNTING, "$(1,234.50)"),
    (0.0, ACCOUNTING, "$-"),
    (-5.0, "#,##0;(#,##0)", "(5)"),
    (3.0, "0.00", "3.00"),
    (1.005, "0.00", "1.01"),
    (2.5, "0", "3"),
    (999.999, "#,##0.00", "1,000.00"),
    (1234567.0, "#,##0,\"K\"", "1,235K"),
    (1250000.0, "0.0,,\"M\"", "1.3M"),
    (12345.0, "0.00E+00", "1.23E+04"),
    (1.5, "# ?/?", "1 1/2"),
    (123456789.0, "000\\-00\\-0000", "123-45-6789"),
    (2125551234.0, "[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", "(212) 555-1234"),
    (123456789012345.0, "0", "123456789012345"),
    (0.123456789012, "0.000000000000", "0.123456789012"),
    (1.5, "General\" kg\"", "1.5 kg"),
    (-1.5, "\"$\"General", "-$1.5"),
    // Text has no colours, and a hidden number is still the cell's value.
    (-5.0, "0.00;[Red]0.00", "-5.00"),
    (42.0, ";;;", "42"),
    (1.0 / 3.0, "General", "0.333333333333333"),
    (123456789012345.0, "General", "123456789012345"),
    (123456789012345.0, "@", "123456789012345"),
    (45356.0, "d mmmm yyyy", "2024-03-05"),
];

/// The cases start away from A1. The second sheet has numbers side by side, a formula, and a column's format.
pub fn workbook() -> Vec<u8> {
    let format = |code: &str| Format::new().set_num_format(code);
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    for (row, (number, code, _)) in (2..).zip(CASES) {
        sheet.write_with_format(row, 1, *number, &format(code)).unwrap();
    }
    let sheet = book.add_worksheet();
    sheet.set_column_format(0, &format("000")).unwrap();
    sheet.write_column(0, 0, [1, 2, 3]).unwrap();
    sheet.write_with_format(0, 1, 2, &format("0.0")).unwrap();
    sheet.write(0, 2, 3).unwrap();
    sheet.write_with_format(0, 3, Formula::new("=A1/B1").set_result("0.5"), &format("0%")).unwrap();
    book.save_to_buffer().unwrap()
}

fn one_cell(number: f64, format: &Format) -> String {
    let mut book = Workbook::new();
    book.add_worksheet().write_with_format(0, 0, number, format).unwrap();
    let text = read("a.xlsx", &book.save_to_buffer().unwrap()).unwrap();
    text.lines().last().unwrap().trim_matches('"').to_owned()
}

#[test]
fn every_kind_of_workbook_reads_as_it_is_shown() {
    let mut texts = vec![("formats.xlsx", read("formats.xlsx", &workbook()).unwrap())];
    for name in ["formats-resaved.xlsx", "formats.xls", "formats.ods"] {
        texts.push((name, office::text(name)));
    }
    let mut wrong = Vec::new();
    for (name, text) in texts {
        for (line, (_, code, expected)) in text.lines().skip(2).zip(CASES) {
            if line.trim_matches('"') != *expected {
                wrong.push(format!("{name}: {code} gave {line}, not {expected}"));
            }
        }
        assert!(text.ends_with("# Sheet: Sheet2\n\n001,2.0,3,50%\n002,,,\n003,,,\n"), "{name}:\n{text}");
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn formats_that_the_file_does_not_define_are_known() {
    for (id, expected) in [(3, "1,235"), (4, "1,234.50"), (7, "1,234.50"), (10, "123450.00%")] {
        assert_eq!(one_cell(1234.5, &Format::new().set_num_format_index(id)), expected);
    }
}

#[test]
fn a_format_that_cannot_be_applied_leaves_the_number() {
    for (number, code, expected) in [(1.5, "0".repeat(300), "1.5"), (1e30, "#,##0".to_owned(), "1e30")] {
        assert_eq!(one_cell(number, &Format::new().set_num_format(code)), expected);
    }
}

#[test]
fn an_ods_cell_takes_its_format_from_its_own_style_its_row_or_its_column() {
    let cell =
        |style| format!(r#"<table-cell {style} value-type="float" value="1.25"><p>1.3</p></table-cell>"#);
    let plain = cell("");
    let general = cell(r#"style-name="general""#);
    let content = format!(
        r#"<content><number-style name="N0"><number min-integer-digits="1"/></number-style>
        <style name="general" family="table-cell" parent-style-name="shared" data-style-name="N0"/>
        <style name="child" family="table-cell" parent-style-name="shared"/>
        <table name="a"><table-column number-columns-repeated="2"/><table-column default-cell-style-name="child"/>
        <table-row>{plain}{plain}{plain}</table-row>
        <table-row default-cell-style-name="child">{plain}{general}{general}</table-row></table></content>"#
    );
    let bytes = zipped(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("styles.xml", r#"<style name="shared" family="table-cell" data-style-name="N1"/>"#),
        ("content.xml", &content),
    ]);
    assert_eq!(read("a.ods", &bytes).unwrap(), "# Sheet: a\n\n1.25,1.25,1.3\n1.3,1.25,1.25\n");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 40, ..ProptestConfig::default() })]

    #[test]
    fn no_format_panics_or_loses_its_cell(
        cells in prop::collection::vec(
            (
                prop_oneof![any::<f64>(), -1e6..1e6, -1e15..1e15, Just(0.0)],
                r#"([0#?.,%/;@*_ "\\\[\]<=$9元-]|E\+|General|\[Red\]|\[>1\]|\?{9}|0{9}| \?/|9{9}){1,12}"#,
            ),
            100,
        ),
    ) {
        let mut book = Workbook::new();
        let sheet = book.add_worksheet();
        for (row, (number, code)) in (0..).zip(&cells) {
            sheet.write_with_format(row, 0, *number, &Format::new().set_num_format(code)).unwrap();
        }
        let text = read("a.xlsx", &book.save_to_buffer().unwrap()).unwrap();
        prop_assert_eq!(text.lines().count(), 2 + cells.len());
    }
}
