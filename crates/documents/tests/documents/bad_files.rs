//! Each file that can't be read says why.

use frontagent_documents::limits::{MAX_EXPANDED_BYTES, MAX_ZIP_ENTRIES};
use frontagent_documents::read;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::office::file;
use crate::packages::{docx, links, zipped};

#[track_caller]
fn check(name: &str, bytes: &[u8], expected: &str) {
    let message = read(name, bytes).expect_err(name).to_string();
    assert!(message.contains(expected), "{name}: {message}");
}

#[test]
fn with_a_password() {
    for name in ["locked.docx", "locked.doc", "locked.xlsx", "locked.xls", "locked.ods", "locked.pdf"] {
        check(name, file(name), "without the password");
    }
}

#[test]
fn with_nothing_in_them() {
    check("a.docx", b"", "is empty");
    check("a.csv", b"\xEF\xBB\xBF\r\n", "is empty");
    check("blank.pdf", file("blank.pdf"), "has no text");
    check("blank.docx", file("blank.docx"), "has no text");
}

#[test]
fn under_the_wrong_name() {
    for (name, real) in
        [("a.xls", "book.xlsx"), ("a.csv", "book.ods"), ("a.docx", "report.doc"), ("a", "report.pdf")]
    {
        assert_eq!(read(name, file(real)).unwrap(), read(real, file(real)).unwrap());
    }
    check("a.xls", b"<table></table>", "not a real .xls");
    check("a.pdf", b"Not found", "not a real .pdf");
    check("a.pptx", &zipped(&[("a.txt", "a")]), "not a real .pptx");
}

#[test]
fn in_another_encoding_or_not_text() {
    check("a.csv", &encoding_rs::GBK.encode("名称,数量").0, "save it as UTF-8");
    check("a.txt", b"a\0b\0", "save it as UTF-8");
    check("a.png", b"\x89PNG\r\n", "save it as UTF-8");
}

#[test]
fn cut_short() {
    for name in ["report.docx", "report.doc", "report.pdf", "deck.pptx", "book.xlsx", "book.xls", "book.ods"]
    {
        check(name, &file(name)[..file(name).len() / 2], "is damaged");
    }
    check("a.docx", &docx("<body><p><t>a</t></p>"), "is damaged");
}

/// Changes the size that every entry declares, in both of its headers.
fn declaring(size: u32, mut zip: Vec<u8>) -> Vec<u8> {
    for start in 0..zip.len() - 28 {
        let field = match &zip[start..start + 4] {
            b"PK\x03\x04" => start + 22,
            b"PK\x01\x02" => start + 24,
            _ => continue,
        };
        zip[field..field + 4].copy_from_slice(&size.to_le_bytes());
    }
    zip
}

#[test]
fn that_expand_too_far_whatever_they_declare() {
    let bomb = zipped(&[("xl/sharedStrings.xml", &" ".repeat(1 << 20))]);
    for name in ["a.xlsx", "a.docx", "a.pptx", "a.ods"] {
        check(name, &declaring(MAX_EXPANDED_BYTES as u32 + 1, bomb.clone()), "expands too far");
        check(name, &declaring(1000, bomb.clone()), "larger than its declared");
    }
}

#[test]
fn that_nest_without_end() {
    check("a.docx", &docx(&"<p>".repeat(5_000)), "nests too deep");
}

#[test]
fn with_too_many_parts() {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for number in 0..=MAX_ZIP_ENTRIES {
        zip.add_directory(number.to_string(), zip::write::SimpleFileOptions::default()).unwrap();
    }
    check("a.docx", zip.finish().unwrap().get_ref(), "expands too far");
}

#[test]
fn whose_sheets_are_all_one_part() {
    let bytes = zipped(&[
        ("_rels/.rels", &links(&[("officeDocument", "xl/w.xml")])),
        ("xl/w.xml", r#"<l><sheet name="a" r:id="0"/><sheet name="b" r:id="1"/></l>"#),
        ("xl/_rels/w.xml.rels", &links(&[("worksheet", "s.xml"), ("worksheet", "/xl/S.xml")])),
    ]);
    check("a.xlsx", &bytes, "two sheets are stored in one part");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 500, ..ProptestConfig::default() })]

    #[test]
    fn no_damage_to_a_doc_file_panics(changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..60)) {
        let mut bytes = file("report.doc").to_vec();
        for (place, byte) in changes {
            *place.get_mut(&mut bytes) = byte;
        }
        let _ = read("a.doc", &bytes);
    }
}
