//! We read what LibreOffice writes.

use crate::office::text;

const TABLE: &str = "| 城市 | Note | Total |\n| --- | --- | --- |\n| 上海 |  | 12 |\n|  | a\\|b |  |\n\
    | Merged |  | ~~500~~ 10^6^ |";

const BOOK: &str = r#"# Sheet: 销售

"Sales, 2024"
名称,Amount,Day,Time
"绿茶; ""best""",0.3,2024-03-05,13:30:00
007,1234.5,2024-12-31T08:15:00,36:00:00
Rice,,01/02/2024,

# Sheet: Old (hidden)

7,7
7,7
"#;

#[test]
fn docx() {
    let expected = format!(
        "# 季度报告 Report\n\nSales rose & costs fell.[^1]\n\n\
         Left\tright\non page 1 of [the site](https://example.com/a)\n\n\
         ## Lists\n\n- Tea\n    - 绿茶\n1. Boil\n2. Pour\n\n{TABLE}\n\nCafé, the end.\n\n[^1]: 未经审计\n"
    );
    assert_eq!(text("report.docx"), expected);
}

#[test]
fn doc() {
    let expected = format!(
        "# 季度报告 Report\n\nSales rose & costs fell.[^]\n\nLeft\tright\non page 1 of the site\n\n\
         ## Lists\n\n- Tea\n    - 绿茶\n- Boil\n- Pour\n\n{TABLE}\n\nCafé, the end.\n\n[^]:\t未经审计\n"
    );
    assert_eq!(text("report.doc"), expected);
}

#[test]
fn pptx() {
    assert_eq!(
        text("deck.pptx"),
        "# Slide 1\n\n## 计划 Plan\n\n- Build\n    - 测试\n\n### Notes\n\nSpeak slowly\n\n\
         # Slide 2\n\n## Costs\n\n| Item | 价格 |\n| --- | --- |\n| Tea | 3 |\n"
    );
}

#[test]
fn every_kind_of_workbook_reads_the_same() {
    for name in ["book.xlsx", "book.xls", "book.ods", "1904.xlsx", "1904.xls"] {
        assert_eq!(text(name), BOOK, "{name}");
    }
}

#[test]
fn pdf_even_if_copying_is_restricted() {
    for name in ["report.pdf", "restricted.pdf"] {
        let text = text(name);
        for expected in ["# Page 1\n", "季度报告", "rose & costs fell.", "上海", "Café, the end.", "未经审计"]
        {
            assert!(text.contains(expected), "{name} lacks {expected}:\n{text}");
        }
    }
}

#[test]
fn csv_with_any_separator_keeps_dates_as_they_were_shown() {
    let commas = text("commas.csv");
    let start = "\"Sales, 2024\"\n名称,Amount,Day,Time\n\"绿茶; \"\"best\"\"\",0.3,5.3.24,13:30\n";
    assert!(commas.starts_with(start), "{commas}");
    assert_eq!(text("semicolons.csv"), commas);
    assert_eq!(text("utf-16.tsv"), commas);
}
