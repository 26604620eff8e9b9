//! What Word and PowerPoint write and LibreOffice doesn't, put together from XML.

use std::io::{Cursor, Write};

use frontagent_documents::read;
use zip::write::SimpleFileOptions;

pub fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Kinds and targets. The ids count from 0.
pub fn links(targets: &[(&str, &str)]) -> String {
    let link =
        |(id, (kind, target))| format!(r#"<Relationship Id="{id}" Type="x/{kind}" Target="{target}"/>"#);
    format!(
        "<Relationships>{}</Relationships>",
        targets.iter().copied().enumerate().map(link).collect::<String>()
    )
}

pub fn docx(body: &str) -> Vec<u8> {
    let styles = r#"<styles>
        <style styleId="1"><name val="heading 1"/><numId val="1"/></style>
        <style styleId="Mine"><basedOn val="1"/></style>
        <style styleId="Loop"><basedOn val="Loop"/></style></styles>"#;
    let numbering = r#"<numbering><abstractNum abstractNumId="0">
        <lvl ilvl="0"><start val="3"/><numFmt val="decimal"/><lvlText val="%1"/></lvl>
        <lvl ilvl="1"><start val="1"/><numFmt val="decimal"/><lvlText val="%1.%2"/></lvl>
        </abstractNum><num numId="1"><abstractNumId val="0"/></num></numbering>"#;
    zipped(&[
        ("_rels/.rels", &links(&[("officeDocument", "/word/document2.xml")])),
        ("word/_rels/document2.xml.rels", &links(&[("styles", "s.xml"), ("numbering", "n.xml")])),
        ("word/document2.xml", body),
        ("word/s.xml", styles),
        ("word/n.xml", numbering),
    ])
}

#[track_caller]
fn check(body: &str, expected: &str) {
    assert_eq!(read("a.docx", &docx(&format!("<body>{body}</body>"))).unwrap(), expected);
}

#[test]
fn headings_are_known_by_the_name_of_their_style_and_keep_their_numbers() {
    check(
        r#"<p><pStyle val="Mine"/><t>Terms</t></p><p><numId val="1"/><ilvl val="1"/><t>Pay</t></p>
        <p><pStyle val="1"/><t>End</t></p><p><pStyle val="Loop"/><t>Plain</t></p>"#,
        "# 3. Terms\n\n    3.1. Pay\n\n# 4. End\n\nPlain\n",
    );
}

#[test]
fn moved_text_and_text_boxes_appear_once() {
    check(
        r#"<p><tabs><tab/></tabs><moveFrom><t>a</t></moveFrom><ins><t>b&#x8336;</t></ins><moveTo><t>a</t></moveTo>
        <instrText>PAGE</instrText><Choice><p><t>box</t></p></Choice><Fallback><p><t>box</t></p></Fallback></p>"#,
        "box\n\nb茶a\n",
    );
}

#[test]
fn merged_and_nested_cells_keep_their_columns() {
    check(
        r#"<tbl><tr><tc><gridSpan val="2"/><p><t>a</t></p></tc><tc><p><t>b</t></p></tc></tr>
        <tr><gridBefore val="2"/><tc><tbl><tr><tc><p><t>c</t></p></tc><tc><p><t>d</t></p></tc></tr></tbl></tc></tr></tbl>"#,
        "| a |  | b |\n| --- | --- | --- |\n|  |  | c<br>d |\n",
    );
}

#[test]
fn slides_come_in_the_order_of_the_show() {
    let bytes = zipped(&[
        ("_rels/.rels", &links(&[("officeDocument", "ppt/p.xml")])),
        ("ppt/p.xml", r#"<l><sldId id="0" r:id="1"/><sldId id="1" r:id="0"/></l>"#),
        ("ppt/_rels/p.xml.rels", &links(&[("slide", "slides/1.xml"), ("slide", "slides/2.xml")])),
        (
            "ppt/slides/1.xml",
            r#"<s><sp><ph idx="1"/><p><t>last</t></p></sp><sp><ph type="sldNum"/><p><t>2</t></p></sp></s>"#,
        ),
        ("ppt/slides/2.xml", "<sp><p><t>first</t></p></sp>"),
        ("ppt/slides/_rels/2.xml.rels", &links(&[("diagramData", "../d.xml")])),
        ("ppt/d.xml", "<t><p><r><t>diagram</t></r></p></t>"),
    ]);
    assert_eq!(read("a.pptx", &bytes).unwrap(), "# Slide 1\n\nfirst\n\ndiagram\n\n# Slide 2\n\n- last\n");
}
