//! Tables in the PDF files that LibreOffice makes keep their columns, and other text doesn't become a table.

use frontagent_documents::{Content, write};
use rust_xlsxwriter::{Format, FormatAlign, Workbook};

use crate::office;

const ROWS: [[&str; 5]; 8] = [
    ["名称", "Qty", "备注", "Debit", "第1季度"],
    ["绿茶", "12", "春季", "1200", "7"],
    ["", "3", "no name", "45", "8"],
    ["Rice", "", "散装", "", "9"],
    ["Oat milk", "150", "", "6", ""],
    ["", "", "", "77", ""],
    ["型号A1", "4", "ok", "", ""],
    ["Salt", "", "", "", "10"],
];

const LONG_NOTE: &str =
    "This note is long enough to wrap onto a second line of its cell, and then onto a third one as well";

fn markdown<const N: usize>(rows: &[[&str; N]]) -> String {
    let mut lines: Vec<_> = rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
    lines.insert(1, format!("|{}\n", " --- |".repeat(N)));
    lines.concat()
}

fn wrapped_rows() -> [[&'static str; 3]; 6] {
    [
        ["Item", "Cost", "Note"],
        ["Rice", "2", ""],
        [LONG_NOTE, "", "first"],
        ["", LONG_NOTE, "second"],
        ["Tea", "", LONG_NOTE],
        ["", "5", ""],
    ]
}

fn docx() -> Vec<u8> {
    let right_aligned = markdown(&ROWS).replace("| --- | --- | --- | --- | --- |", "|-|-:|-|-:|-:|");
    let wrapped = markdown(&wrapped_rows());
    let text = format!("Before the table.\n\n{right_aligned}\nAfter it.\n\n## Notes\n\n{wrapped}");
    write("a.docx", &Content { markdown: Some(text), sheets: None }).unwrap()
}

/// Three sheets of the same rows in different formats, then one of two pages, and one with cells that wrap.
fn xlsx() -> Vec<u8> {
    let plain = Format::new();
    let centred = Format::new().set_align(FormatAlign::Center);
    let wrapping = Format::new().set_text_wrap();
    let mut book = Workbook::new();
    for (heading, text) in [(&plain, &plain), (&centred, &plain), (&wrapping, &wrapping)] {
        let sheet = book.add_worksheet();
        sheet.set_column_range_width(0, 4, 11).unwrap();
        sheet.write_row_with_format(0, 0, ROWS[0], heading).unwrap();
        for (row, cells) in (1..).zip(&ROWS[1..]) {
            for (column, cell) in (0..).zip(cells) {
                match cell.parse::<f64>() {
                    Ok(number) => sheet.write(row, column, number).unwrap(),
                    Err(_) => sheet.write_with_format(row, column, *cell, text).unwrap(),
                };
            }
        }
    }
    let sheet = book.add_worksheet();
    sheet.write_row(0, 0, ["Day", "In", "Out"]).unwrap();
    sheet.write_row(1, 0, [1, 50]).unwrap();
    for row in 2..6 {
        sheet.write(row, 0, row).unwrap().write(row, 2, 10 * row).unwrap();
    }
    sheet.set_page_breaks(&[3]).unwrap();
    let sheet = book.add_worksheet();
    for (row, cells) in (0..).zip(wrapped_rows()) {
        sheet.set_row_height(row, if cells.contains(&LONG_NOTE) { 90 } else { 15 }).unwrap();
        for (column, cell) in (0..).zip(cells) {
            let format = if cell == LONG_NOTE { &wrapping } else { &plain };
            sheet.set_column_width(column, 16).unwrap().write_with_format(row, column, cell, format).unwrap();
        }
    }
    book.save_to_buffer().unwrap()
}

pub fn sources() -> [(&'static str, Vec<u8>); 3] {
    [
        ("table.docx", docx()),
        ("table.xlsx", xlsx()),
        ("article.fodt", include_str!("sources/article.fodt").into()),
    ]
}

fn page(name: &str, number: usize) -> String {
    let text = office::text(name);
    let page = text.split("# Page ").nth(number).unwrap();
    format!("{}\n", page.split_once("\n\n").unwrap().1.trim_end())
}

/// LibreOffice sets Chinese and Latin letters a little apart, which reads as a space.
#[track_caller]
fn check(text: &str, expected: &str) {
    assert!(
        text.replace("第 1 季度", "第1季度").replace("型号 A1", "型号A1").contains(expected),
        "no\n{expected}\nin\n{text}"
    );
}

#[test]
fn empty_cells_of_a_word_table_stay_empty() {
    check(&page("table-docx.pdf", 1), &format!("Before the table.\n\n{}\nAfter it.\n", markdown(&ROWS)));
}

#[test]
fn a_cell_that_wraps_stays_one_cell() {
    check(&page("table-docx.pdf", 1), &markdown(&wrapped_rows()));
    check(&page("table-xlsx.pdf", 6), &markdown(&wrapped_rows()));
}

#[test]
fn a_sheets_numbers_stay_under_their_headings_however_those_are_aligned() {
    for number in 1..=3 {
        check(&page("table-xlsx.pdf", number), &markdown(&ROWS));
    }
}

#[test]
fn a_column_that_is_empty_on_the_next_page_keeps_its_place() {
    check(&page("table-xlsx.pdf", 4), &markdown(&[["Day", "In", "Out"], ["1", "50", ""], ["2", "", "20"]]));
    check(&page("table-xlsx.pdf", 5), &markdown(&[["3", "", "30"], ["4", "", "40"], ["5", "", "50"]]));
}

#[test]
fn justified_text_lists_and_columns_read_in_order_as_plain_lines() {
    let mut expected = String::new();
    for paragraph in include_str!("sources/article.fodt").split("<text:p").skip(1) {
        expected += paragraph.split(['>', '<']).nth(1).unwrap();
    }
    let text = page("article.pdf", 1);
    let letters =
        |text: &str| text.replace(|character: char| character.is_whitespace() || character == '•', "");
    assert_eq!(letters(&text), letters(&expected), "{text}");
    assert!(text.contains("Harbours along the northern coast"), "{text}");
}
