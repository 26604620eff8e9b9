//! Workbooks as people and other programs leave them.

use frontagent_documents::{Cell, Content, DocumentError, Sheet, read, write};
use rust_xlsxwriter::{Chart, ChartType, Format, Workbook, Worksheet, XlsxError};

use crate::office;
use crate::packages::zipped;
use crate::writing::part;

fn workbook(fill: impl FnOnce(&mut Worksheet) -> Result<&mut Worksheet, XlsxError>) -> Vec<u8> {
    let mut book = Workbook::new();
    fill(book.add_worksheet()).unwrap();
    book.save_to_buffer().unwrap()
}

fn rows(bytes: &[u8]) -> String {
    read("a.XLSM", bytes).unwrap().strip_prefix("# Sheet: Sheet1\n\n").unwrap().to_owned()
}

pub fn with_far_cell(row: u32, column: u16) -> Vec<u8> {
    workbook(|sheet| sheet.write(0, 0, "near")?.write(row, column, "far"))
}

#[test]
fn a_far_cell_costs_nothing() {
    assert_eq!(rows(&with_far_cell(1_048_575, 16_383)), "near\n,far\n");
    assert_eq!(office::text("far.ods"), "# Sheet: Sheet1\n\nnear\n,far\n");
    assert!(matches!(read("far.xls", office::file("far.xls")), Err(DocumentError::SpansTooFar)));
}

#[test]
fn a_table_may_start_anywhere_under_a_merged_title() {
    let bytes = workbook(|sheet| {
        sheet.merge_range(1, 2, 1, 4, "Sales", &Format::new())?;
        sheet.write_row(4, 2, ["a", "b", "c"])?.write_row(5, 2, [1, 2])?.write(7, 3, true)
    });
    assert_eq!(rows(&bytes), "Sales\na,b,c\n1,2,\n,TRUE,\n");
}

#[test]
fn dates_do_not_depend_on_how_they_are_shown() {
    for (value, format, expected) in [
        (45_356.0, "mm/dd/yy", "2024-03-05"),
        (45_356.0, "d mmmm yyyy", "2024-03-05"),
        (45_356.0, "yyyy\"年\"m\"月\"d\"日\"", "2024-03-05"),
        (45_356.999_999_999, "dd.mm.yyyy hh:mm", "2024-03-06"),
        (45_356.604_166_666_7, "m/d/yy h:mm AM/PM", "2024-03-05T14:30:00"),
        (0.5, "h:mm", "12:00:00"),
        (-1.25, "[h]:mm", "-30:00:00"),
        (1e12, "yyyy", "1000000000000"),
        (1.1 * 3.0, "#,##0.00 \"days\"", "3.30 days"),
        (1.1 * 3.0, "General", "3.3"),
        (1e300, "General", "1e300"),
    ] {
        let bytes =
            workbook(|sheet| sheet.write_with_format(0, 0, value, &Format::new().set_num_format(format)));
        assert_eq!(rows(&bytes).trim_end(), expected, "{format}");
    }
}

#[test]
fn a_formula_that_was_never_calculated_is_not_read_as_zero() {
    assert_eq!(rows(&workbook(|sheet| sheet.write(0, 0, 2)?.write_formula(0, 1, "=A1*2"))), "2,=A1*2\n");
}

#[test]
fn a_sheet_that_is_a_chart_is_passed_over() {
    let (mut book, mut chart) = (Workbook::new(), Chart::new(ChartType::Bar));
    book.add_worksheet().write(0, 0, 1).unwrap();
    chart.add_series().set_values("Sheet1!$A$1:$A$1");
    book.add_chartsheet().insert_chart(0, 0, &chart).unwrap();
    assert_eq!(rows(&book.save_to_buffer().unwrap()), "1\n");
}

#[test]
fn a_cell_repeated_without_end_is_cut() {
    let content = format!(
        r#"<table name="a"><table-row number-rows-repeated="4000000000">
        <table-cell number-columns-repeated="4000000000"><p>{}</p></table-cell></table-row></table>"#,
        "x".repeat(1000)
    );
    let bytes =
        zipped(&[("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), ("content.xml", &content)]);
    assert!(read("a.ods", &bytes).unwrap().ends_with("to read the rest.]\n"));
}

#[test]
fn a_spelled_number_or_a_day_is_written_as_one_and_its_lookalikes_stay_text() {
    let numbers = ["1,200", "-$1,200.50", "¥30", "12.5%", "2026-01-31"];
    for (written, read_back) in [
        ("1,200", "\"1,200\""),
        ("-$1,200.50", "\"-$1,200.50\""),
        ("¥30", "¥30"),
        ("12.5%", "12.5%"),
        ("2026-01-31", "2026-01-31"),
        ("2026-02-30", "2026-02-30"),
        ("1,5", "\"1,5\""),
        ("0,125", "\"0,125\""),
        ("1.200,50", "\"1.200,50\""),
        ("1200,300", "\"1200,300\""),
        ("$", "$"),
        ("007%", "007%"),
    ] {
        let sheet = Sheet { rows: vec![vec![Cell::Text(written.to_owned())]], ..Sheet::default() };
        let bytes = write("a.xlsx", &Content { sheets: Some(vec![sheet]), markdown: None }).unwrap();
        assert_eq!(rows(&bytes).trim_end(), read_back, "{written}");
        let is_number = !part(&bytes, "xl/worksheets/sheet1.xml").contains(r#"t="s""#);
        assert_eq!(is_number, numbers.contains(&written), "{written}");
    }
}
