//! CSV and text as people save them.

use frontagent_documents::limits::MAX_DOCUMENT_TEXT_BYTES;
use frontagent_documents::read;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[track_caller]
fn check(input: impl AsRef<[u8]>, expected: &str) {
    assert_eq!(read("Data.CSV", input.as_ref()).unwrap(), expected);
}

#[test]
fn separators_line_ends_and_encodings() {
    let expected = "名称,n\n茶,1\n";
    for input in [
        "名称,n\n茶,1",
        "\u{FEFF}名称;n\r\n茶;1\r\n",
        "名称\tn\r茶\t1\r",
        "名称,n\t\n茶,1\t\n",
        "名称 | n\n茶 | 1\n",
        "\"名称\", \"n\"\n\"茶\", \"1\"\n",
        "sep=:\r\n名称:n\r\n茶:1\r\n",
        "\"sep=;\"\n名称;n\n茶;1\n",
        "\n名称;n;;\n;;;\n\n茶;1;;\n\n",
    ] {
        check(input, expected);
    }
    let units = || "\u{FEFF}名称\tn\r\n茶\t1\r\n".encode_utf16();
    check(units().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), expected);
    check(units().flat_map(u16::to_be_bytes).collect::<Vec<_>>(), expected);
}

#[test]
fn titles_stay_above_the_header() {
    check("Sales\n\na;b\n1;2\n", "Sales\na,b\n1,2\n");
    check(
        "Oslo, 2024\nPrice, EUR;n\n1,5;2\n2,5;3\n",
        "\"Oslo, 2024\"\n\"Price, EUR\",n\n\"1,5\",2\n\"2,5\",3\n",
    );
    check("Sales; all | 2024\na,b\n1,2\n", "Sales; all | 2024\na,b\n1,2\n");
    check("Oslo, 2024\nBy Li, Wu\na;b\nx;1,5\n", "\"Oslo, 2024\"\n\"By Li, Wu\"\na,b\nx,\"1,5\"\n");
}

#[test]
fn numbers_and_dates_stay_as_written() {
    check("1,5;1.234,50;01/02/24\n2,5;007;5. März\n", "\"1,5\",\"1.234,50\",01/02/24\n\"2,5\",007,5. März\n");
}

#[test]
fn ragged_rows_lose_nothing() {
    check("a;b;c\n1,5\n2;3,5\n4;5;6;7\n", "a,b,c\n\"1,5\",,\n2,\"3,5\",\n4,5,6,7\n");
}

#[test]
fn other_separators_inside_values_are_left_alone() {
    for same in [
        "id,tags\n1,2;3\n2,4;5\n",
        "id,tags\n1,a;b;c\n2,d;e;f\n",
        "note\none\ntwo; three\nfour\n",
        "a,b\n1,2\nend; all,\n",
    ] {
        check(same, same);
    }
}

#[test]
fn a_stray_quote_swallows_no_rows() {
    check("a,b\n\"open,1\n5\" disk,2\n", "a,b\n\"\"\"open\",1\n\"5\"\" disk\",2\n");
}

#[test]
fn other_text_is_unchanged() {
    assert_eq!(read("Makefile", "a;b\r\n\t茶".as_bytes()).unwrap(), "a;b\r\n\t茶");
}

#[test]
fn long_text_is_cut_and_says_so() {
    let wide_header = "a,".repeat(100_000) + &"\n1,2".repeat(100_000);
    for (name, input) in [("a.txt", "茶".repeat(MAX_DOCUMENT_TEXT_BYTES / 2)), ("a.csv", wide_header)] {
        let text = read(name, input.as_bytes()).unwrap();
        assert!(text.len() < MAX_DOCUMENT_TEXT_BYTES + 100 && text.ends_with("to read the rest.]\n"));
    }
}

fn saved(rows: &[Vec<String>], separator: char, line_end: &str, quote_all: bool) -> String {
    let field = |text: &String| match quote_all || text.contains([separator, '"', '\n']) {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text.clone(),
    };
    let line = |row: &Vec<String>| row.iter().map(field).collect::<Vec<_>>().join(&separator.to_string());
    rows.iter().map(|row| line(row) + line_end).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1000, ..ProptestConfig::default() })]

    #[test]
    fn any_way_of_saving_a_table_reads_the_same(
        mut rows in (2..5_usize).prop_flat_map(|width| {
            let cell = "([a茶1,;|\"]([a1 ,;|\"\t\n]{0,4}[a茶1,;|\"])?)?";
            prop::collection::vec(prop::collection::vec(cell, width), 1..6)
        }),
        separator in prop::sample::select(vec![',', ';', '\t', '|']),
        line_end in "\n|\r\n|\r|\n\n",
        title in "\u{FEFF}?(Report\n)?",
        quote_all: bool,
    ) {
        rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
        rows.insert(0, vec!["name".to_owned(); rows.first().map_or(2, Vec::len)]);
        let input = title.clone() + &saved(&rows, separator, &line_end, quote_all);
        let expected = title.replace('\u{FEFF}', "") + &saved(&rows, ',', "\n", false);
        prop_assert_eq!(read("a.csv", input.as_bytes()).unwrap(), expected);
    }

    #[test]
    fn no_letter_is_lost_from_any_text(text in "x[x茶,;|\"\t\r\n ]{0,40}") {
        let letters = |text: &str| text.matches(char::is_alphabetic).collect::<String>();
        prop_assert_eq!(letters(&read("a.csv", text.as_bytes()).unwrap()), letters(&text));
    }
}
