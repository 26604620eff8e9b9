//! Chinese text as other makers of PDF files store it.

use frontagent_documents::read;
use pdf_extract::{Document, Object, Stream, dictionary};

/// Pages in a font that isn't embedded, as Java's and Python's libraries write them.
fn pdf(pages: &[&str]) -> Vec<u8> {
    let mut document = Document::with_version("1.4");
    let font = dictionary! { "BaseFont" => "STSong-Light", "FontDescriptor" => dictionary! {} };
    let font = document.add_object(dictionary! {
        "Type" => "Font", "Subtype" => "Type0", "BaseFont" => "STSong-Light",
        "Encoding" => "UniGB-UCS2-H", "DescendantFonts" => vec![font.into()],
    });
    let page = |text: &&str| {
        let codes = text.encode_utf16().map(|unit| format!("{unit:04X}")).collect::<String>();
        let drawing = format!("BT /F 12 Tf 9 9 Td <{codes}> Tj ET");
        let contents = document.add_object(Stream::new(dictionary! {}, drawing.into()));
        Object::from(document.add_object(dictionary! {
            "Type" => "Page", "Contents" => contents, "MediaBox" => [0, 0, 300, 300].map(Object::from).to_vec(),
            "Resources" => dictionary! { "Font" => dictionary! { "F" => font } },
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
    assert_eq!(text, "# Page 1\n\n# Page 2\n\n第一页 fine\n");
}
