//! What we write opens in LibreOffice, and says what it was given.

use std::io::{Cursor, Read};

use frontagent_documents::{Content, read, write};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::office;

fn written(name: &str, content: Value) -> Result<Vec<u8>, String> {
    let content = serde_json::from_value(content).map_err(|error| error.to_string())?;
    write(name, &content).map_err(|error| error.to_string())
}

fn read_back(name: &str, content: Value) -> String {
    read(name, &written(name, content).unwrap()).unwrap()
}

pub fn part(bytes: &[u8], name: &str) -> String {
    let mut text = String::new();
    zip::ZipArchive::new(Cursor::new(bytes))
        .unwrap()
        .by_name(name)
        .unwrap()
        .read_to_string(&mut text)
        .unwrap();
    text
}

pub fn samples() -> [(&'static str, Vec<u8>); 3] {
    let markdown =
        json!({ "markdown": include_str!("sources/sample.md").replace("Rice", "Ri\u{1}\u{FFFF}ce") });
    let sheets = json!({ "sheets": [
        { "name": "销售", "rows": [
            ["名称", "Code", "Price"],
            ["=1+1", "007", "1.50"],
            ["茶\u{1} <&>", "1234567890123456", 2.5],
            [true, null, 9_007_199_254_740_993_u64],
        ] },
        { "name": "Sums", "formulas": true, "rows": [["a", "b", "sum"], ["2", 3, "=SUM(A2:B2)"]] },
    ] });
    [("ours.docx", markdown.clone()), ("ours.pptx", markdown), ("ours.xlsx", sheets)]
        .map(|(name, content)| (name, written(name, content).unwrap()))
}

#[test]
fn docx_keeps_its_text_and_structure() {
    assert_eq!(
        office::text("resaved.docx"),
        "# 季度报告 Q&A\n\nFor the <team>, March 2024\n\n## Results\n\n\
         Sales rose, costs fell and a < b held. See [the site](https://example.com/?a=1&b=2).\n\n\
         注意：数据未经审计。\n\n- Tea\n    - 绿茶\n- Rice\n1. Boil\n2. Pour\n\n## Costs\n\nSpend less.\n\n\
         | 城市 | Total |\n| --- | --- |\n| 上海 | 12 |\n| [Oslo](https://example.com/oslo) | 7 |\n\n\
         1. Count again\n\nif a {\n\nb();\n\n}\n"
    );
    let shown = office::text("ours.txt");
    for expected in ["• Rice", "2. Pour", "1. Count again", "\n    b();"] {
        assert!(shown.contains(expected), "no {expected} in:\n{shown}");
    }
}

#[test]
fn pptx_has_a_slide_for_each_heading() {
    let shown = office::text("ours.pdf").split_whitespace().collect::<String>();
    assert_eq!(
        shown,
        "#Page1季度报告Q&AForthe<team>,March2024\
         #Page2ResultsSalesrose,costsfellanda<bheld.Seethesite.注意：数据未经审计。•Tea–绿茶•Rice1.Boil2.Pour\
         #Page3CostsSpendless.|城市|Total||---|---||上海|12||Oslo|7|1.Countagainifa{b();}"
    );
}

#[test]
fn xlsx_calculates_only_where_asked() {
    assert_eq!(
        office::text("resaved.xlsx"),
        "# Sheet: 销售\n\n名称,Code,Price\n=1+1,007,1.50\n茶 <&>,1234567890123456,2.5\nTRUE,,9007199254740993\n\n\
         # Sheet: Sums\n\na,b,sum\n2,3,5\n"
    );
    let [.., (name, bytes)] = samples();
    assert!(!part(&bytes, "xl/worksheets/sheet1.xml").contains("<f>"));
    assert!(read(name, &bytes).unwrap().ends_with("2,3,=SUM(A2:B2)\n"));
}

#[test]
fn only_plain_numbers_are_stored_as_numbers() {
    let is_number = |cell: &&str| {
        let bytes = written("a.xlsx", json!({ "sheets": [{ "rows": [[cell]] }] })).unwrap();
        !part(&bytes, "xl/worksheets/sheet1.xml").contains(r#"t="s""#)
    };
    assert!(["0", "-3", "0.25", "123456789012345"].iter().all(is_number));
    assert!(!["007", "+1", "1e5", "1.", ".5", "-", "1,00", "1.2.3", "NaN", " 1"].iter().any(is_number));
}

#[test]
fn sheet_names_are_mended() {
    let long = "长".repeat(40);
    let sheets = ["Q1/Q2", "q1:q2", "", "'a'", "History", &long, &long]
        .map(|name| json!({ "name": name, "rows": [[1]] }));
    let text = read_back("a.XLSX", json!({ "sheets": sheets }));
    let names = text.lines().filter_map(|line| line.strip_prefix("# Sheet: ")).collect::<Vec<_>>();
    let (cut, second) = ("长".repeat(31), "长".repeat(27) + " (2)");
    assert_eq!(names, ["Q1_Q2", "q1_q2 (2)", "Sheet3", "a", "History (2)", &cut, &second]);
}

#[test]
fn what_does_not_fit_a_slide_goes_on_under_the_same_title() {
    let markdown =
        format!("## List\n{}\n## Table\n|h|\n|-|\n{}", "1. item\n".repeat(15), "|row|\n".repeat(15));
    let text = read_back("a.pptx", json!({ "markdown": markdown }));
    assert_eq!(
        ["## List", "## Table", "| h |", "| row |"].map(|line| text.matches(line).count()),
        [2, 2, 2, 15]
    );
    assert!(text.contains("\n15. item\n"), "{text}");
}

#[test]
fn links_go_only_to_the_web_or_mail() {
    let text = read_back("a.docx", json!({ "markdown": "[a](file:///a.txt) [b](other:b) <c@example.com>" }));
    assert_eq!(text, "a b [c@example.com](mailto:c@example.com)\n");
}

#[test]
fn wrong_content_says_what_to_change() {
    for (name, content, expected) in [
        ("a.pdf", json!({ "markdown": "a" }), "End the name in .docx"),
        ("a.docx", json!({ "markdown": " " }), "made from `markdown`"),
        ("a.xlsx", json!({ "markdown": "a" }), "made from `sheets`"),
        ("a.pptx", json!({ "markdown": "---" }), "nothing to show"),
        ("a.pptx", json!({ "markdown": "# a\n".repeat(501) }), "over 500 slides"),
        ("a.docx", json!({ "markdown": "a\n\n".repeat(30_000) }), "too long"),
        ("a.xlsx", json!({ "sheets": [{ "rows": [[{}]] }] }), "a cell must be"),
        ("a.xlsx", json!({ "sheets": [{ "rows": [[1, "a".repeat(40_000)]] }] }), "row 1, column 2"),
    ] {
        let message = written(name, content).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn the_schema_says_that_a_cell_is_a_string() {
    let schema = schemars::schema_for!(Content).to_value();
    assert_eq!(schema["$defs"]["Sheet"]["properties"]["rows"]["items"]["items"], json!({ "type": "string" }));
    assert!(!schema.to_string().contains("Of\""), "{schema}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 100, ..ProptestConfig::default() })]

    #[test]
    fn no_markdown_loses_a_word(
        markdown in "茶(茶|\n|\n\n|\n# |\n- |\n  1. |\n> |\n---\n|\n\n\\|茶\\|\n\\|-\\|\n|\n```\n|\\*\\*|<|&|&#1;|\u{b}|：){0,30}",
        name in "a\\.(docx|pptx)",
    ) {
        let text = read_back(&name, json!({ "markdown": markdown }));
        prop_assert!(text.matches('茶').count() >= markdown.matches('茶').count(), "{}", text);
        let is_forbidden = |character| matches!(character, '\u{1}' | '\u{b}' | '\u{FFFE}');
        prop_assert!(!text.contains(is_forbidden));
    }
}
