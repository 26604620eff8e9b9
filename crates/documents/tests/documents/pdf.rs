//! PDF files as other makers than LibreOffice store them.

use frontagent_documents::{DocumentError, read, read_document};
use pdf_extract::{Document, Object, Stream, dictionary};

const NO_TEXT: &str = "[This page has no text. It may be a scan.]";
const SCAN: &str = "q 300 0 0 300 0 0 cm /Scan Do Q";

fn text_at(x: usize, y: usize, text: &str) -> String {
    let codes = text.encode_utf16().map(|unit| format!("{unit:04X}")).collect::<String>();
    format!("BT /F 12 Tf {x} {y} Td <{codes}> Tj ET\n")
}

fn pdf(pages: &[&str]) -> Vec<u8> {
    drawn(&pages.iter().map(|text| text_at(9, 9, text)).collect::<Vec<_>>())
}

/// Pages in a font that isn't embedded, as Java's and Python's libraries write them.
fn drawn(pages: &[String]) -> Vec<u8> {
    let mut document = Document::with_version("1.4");
    let font = dictionary! { "BaseFont" => "STSong-Light", "FontDescriptor" => dictionary! {} };
    let font = document.add_object(dictionary! {
        "Type" => "Font", "Subtype" => "Type0", "BaseFont" => "STSong-Light",
        "Encoding" => "UniGB-UCS2-H", "DescendantFonts" => vec![font.into()],
    });
    // These four grey pixels also spell a drawing command.
    let image = dictionary! {
        "Subtype" => "Image", "Width" => 2, "Height" => 2, "ColorSpace" => "DeviceGray", "BitsPerComponent" => 8,
    };
    let image = document.add_object(Stream::new(image, b"1 cm".into()));
    let page = |drawing: &String| {
        let contents = document.add_object(Stream::new(dictionary! {}, drawing.clone().into()));
        Object::from(document.add_object(dictionary! {
            "Type" => "Page", "Contents" => contents, "MediaBox" => [0, 0, 300, 300].map(Object::from).to_vec(),
            "Resources" => dictionary! { "Font" => dictionary! { "F" => font }, "XObject" => dictionary! { "Scan" => image } },
        }))
    };
    let pages = pages.iter().map(page).collect::<Vec<_>>();
    let pages = document.add_object(dictionary! { "Type" => "Pages", "Kids" => pages });
    let catalog = document.add_object(dictionary! { "Type" => "Catalog", "Pages" => pages });
    document.trailer.set("Root", catalog);
    let mut bytes = Vec::new();
    document.save_to(&mut bytes).unwrap();
    bytes
}

#[test]
fn fonts_with_unicode_codes_are_read() {
    assert_eq!(read("a.pdf", &pdf(&["发票：A 1"])).unwrap(), "# Page 1\n\n发票：A 1\n");
}

#[test]
fn radicals_and_ligatures_become_what_one_would_type() {
    let text = read("a.pdf", &pdf(&["", "第\u{2F00}\u{2EDA} \u{FB01}ne"])).unwrap();
    assert_eq!(text, format!("# Page 1\n\n{NO_TEXT}\n\n# Page 2\n\n第一页 fine\n"));
}

#[test]
fn pages_without_text_are_marked_and_listed() {
    let captioned = format!("{SCAN} {}", text_at(9, 9, "two"));
    let bytes = drawn(&[SCAN.into(), captioned, text_at(9, 9, "  "), text_at(9, 9, "four"), SCAN.into()]);
    let document = read_document("a.pdf", &bytes).unwrap();
    assert_eq!(document.pages_without_text, [1, 3, 5]);
    assert_eq!(
        document.text,
        format!(
            "# Page 1\n\n{NO_TEXT}\n\n# Page 2\n\ntwo\n\n# Page 3\n\n{NO_TEXT}\n\n# Page 4\n\nfour\n\n# Page 5\n\n{NO_TEXT}\n"
        )
    );
    assert_eq!(read("a.pdf", &bytes).unwrap(), document.text);
}

#[test]
fn other_files_list_no_pages() {
    assert!(read_document("a.pdf", &pdf(&["one"])).unwrap().pages_without_text.is_empty());
    assert!(read_document("a.csv", b"a,b").unwrap().pages_without_text.is_empty());
}

#[test]
fn a_file_of_scans_alone_has_no_text() {
    assert!(matches!(
        read_document("a.pdf", &drawn(&[SCAN.into(), SCAN.into()])),
        Err(DocumentError::NoText)
    ));
}

/// Draws each line at its own height, and each of its parts at the place before it.
fn lines(lines: &[&[(usize, &str)]]) -> String {
    let mut drawing = String::new();
    for (index, line) in lines.iter().enumerate() {
        for (x, text) in *line {
            drawing += &text_at(*x, 280 - 14 * index, text);
        }
    }
    drawing
}

fn page_text(drawing: String) -> String {
    read("a.pdf", &drawn(&[drawing])).unwrap().replace("# Page 1\n\n", "")
}

#[test]
fn a_table_keeps_its_columns_upright_or_on_its_side() {
    let table =
        lines(&[&[(0, "a"), (60, "b"), (120, "c")], &[(60, "1"), (120, "x|y")], &[(0, "2"), (120, "3")]]);
    let expected = "| a | b | c |\n| --- | --- | --- |\n|  | 1 | x\\|y |\n| 2 |  | 3 |\n";
    assert_eq!(page_text(format!("0 1 -1 0 300 0 cm {table}")), expected);
    assert_eq!(page_text(table), expected);
}

#[test]
fn words_that_are_placed_one_by_one_are_not_a_table() {
    let justified = lines(&[
        &[(0, "one"), (56, "quiet"), (136, "day")],
        &[(0, "another"), (104, "to"), (148, "go")],
        &[(0, "we"), (50, "walked"), (148, "on")],
    ]);
    assert_eq!(page_text(justified), "one quiet day\nanother to go\nwe walked on\n");
}

#[test]
fn an_article_that_is_drawn_across_its_columns_is_not_a_table() {
    let line: &[_] = &[(0, "北方沿海的港口很早就结冰了"), (180, "渡轮直到三月中旬才跟着出港")];
    assert!(!page_text(lines(&[line; 4])).contains('|'));
}

#[test]
fn a_table_in_one_column_of_an_article_leaves_the_other_alone() {
    let table = lines(&[&[(0, "a"), (40, "b"), (80, "c")], &[(0, "1"), (80, "2")], &[(40, "3"), (80, "4")]]);
    let line: &[_] = &[(130, "渡轮直到三月中旬才跟着出港")];
    let text = page_text(table + &lines(&[line; 3]));
    let expected = "| a | b | c |\n| --- | --- | --- |\n| 1 |  | 2 |\n|  | 3 | 4 |\n\n";
    assert_eq!(text, expected.to_owned() + &"渡轮直到三月中旬才跟着出港\n".repeat(3));
}

#[test]
fn a_footer_that_is_drawn_first_does_not_part_a_table_from_its_headings() {
    let table = lines(&[&[(0, "a"), (60, "b"), (120, "c")], &[(0, "1"), (120, "2")]]);
    let text = page_text(text_at(60, 9, "Footer") + &table);
    assert_eq!(text, "Footer\n\n| a | b | c |\n| --- | --- | --- |\n| 1 |  | 2 |\n");
}

#[test]
fn rows_of_one_number_each_keep_their_columns() {
    let table = lines(&[&[(0, "a"), (60, "b"), (120, "c")], &[(120, "1")], &[(60, "2")]]);
    assert_eq!(page_text(table), "| a | b | c |\n| --- | --- | --- |\n|  |  | 1 |\n|  | 2 |  |\n");
}

#[test]
fn amounts_on_the_left_stay_under_their_centred_headings() {
    let table = lines(&[
        &[(20, "a"), (120, "b"), (220, "c")],
        &[(0, "x"), (170, "200")],
        &[(0, "y"), (70, "50")],
        &[(0, "z"), (170, "30")],
    ]);
    assert!(page_text(table).ends_with("| x |  | 200 |\n| y | 50 |  |\n| z |  | 30 |\n"));
}

#[test]
fn a_scan_with_a_stamp_is_listed() {
    let pages = [format!("{SCAN}\n{}", text_at(9, 9, "Scanned")), text_at(9, 9, &"Words. ".repeat(9))];
    let mut document = Document::load_mem(&drawn(&pages)).unwrap();
    for object in document.objects.values_mut() {
        if let Object::Stream(image) = object
            && image.dict.has(b"Width")
        {
            image.dict.set("Width", 1_000_000);
        }
    }
    let mut bytes = Vec::new();
    document.save_to(&mut bytes).unwrap();
    assert_eq!(read_document("a.pdf", &bytes).unwrap().pages_without_text, [1]);
}
