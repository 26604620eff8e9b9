//! Every file that LibreOffice makes for these tests. It is slow to start, so one macro makes them all.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use crate::{pdf_tables, writing};

const WORD: &str = "MS Word 2007 XML";
const EXCEL: &str = "Calc MS Excel 2007 XML";
const CSV: &str = "Text - txt - csv (StarCalc)";
const LOCKED: &str = r#"Pair("Password", "secret")"#;
const LOCKED_OOXML: &str =
    r#"Pair("EncryptionData", Array(Named("CryptoType", "Standard"), Named("OOXPassword", "secret")))"#;
const LOCKED_PDF: &str =
    r#"Pair("FilterData", Array(Pair("EncryptFile", True), Pair("DocumentOpenPassword", "secret")))"#;
const RESTRICTED_PDF: &str =
    r#"Pair("FilterData", Array(Pair("RestrictPermissions", True), Pair("PermissionPassword", "secret")))"#;

/// Source, result, filter, and one more setting in Basic.
const CONVERSIONS: &[(&str, &str, &str, &str)] = &[
    ("report.fodt", "report.docx", WORD, ""),
    ("report.fodt", "report.doc", "MS Word 97", ""),
    ("report.fodt", "report.pdf", "writer_pdf_Export", ""),
    ("report.fodt", "locked.docx", WORD, LOCKED_OOXML),
    ("report.fodt", "locked.doc", "MS Word 97", LOCKED),
    ("report.fodt", "locked.pdf", "writer_pdf_Export", LOCKED_PDF),
    ("report.fodt", "restricted.pdf", "writer_pdf_Export", RESTRICTED_PDF),
    ("blank.txt", "blank.pdf", "writer_pdf_Export", ""),
    ("blank.txt", "blank.docx", WORD, ""),
    ("deck.fodp", "deck.pptx", "Impress MS PowerPoint 2007 XML", ""),
    ("book.fods", "book.xlsx", EXCEL, ""),
    ("book.fods", "book.xls", "MS Excel 97", ""),
    ("book.fods", "book.ods", "calc8", ""),
    ("book.fods", "commas.csv", CSV, r#"Pair("FilterOptions", "44,34,76")"#),
    ("book.fods", "semicolons.csv", CSV, r#"Pair("FilterOptions", "59,34,76")"#),
    ("book.fods", "utf-16.tsv", CSV, r#"Pair("FilterOptions", "9,34,65535")"#),
    ("book.fods", "locked.xlsx", EXCEL, LOCKED_OOXML),
    ("book.fods", "locked.xls", "MS Excel 97", LOCKED),
    ("book.fods", "locked.ods", "calc8", LOCKED),
    ("1904.fods", "1904.xlsx", EXCEL, ""),
    ("1904.fods", "1904.xls", "MS Excel 97", ""),
    ("far.xlsx", "far.xls", "MS Excel 97", ""),
    ("far.xlsx", "far.ods", "calc8", ""),
    ("formats.xlsx", "formats-resaved.xlsx", EXCEL, ""),
    ("formats.xlsx", "formats.xls", "MS Excel 97", ""),
    ("formats.xlsx", "formats.ods", "calc8", ""),
    ("table.docx", "table-docx.pdf", "writer_pdf_Export", ""),
    ("table.xlsx", "table-xlsx.pdf", "calc_pdf_Export", ""),
    ("article.fodt", "article.pdf", "writer_pdf_Export", ""),
    ("ours.docx", "ours.txt", "Text (encoded)", r#"Pair("FilterOptions", "UTF8")"#),
    ("ours.docx", "resaved.docx", WORD, ""),
    ("ours.pptx", "ours.pdf", "impress_pdf_Export", ""),
    ("ours.xlsx", "resaved.xlsx", EXCEL, ""),
];

const PROCEDURES: &str = r#"
Function Pair(key, value)
    Dim made As New com.sun.star.beans.PropertyValue
    made.Name = key
    made.Value = value
    Pair = made
End Function

Function Named(key, value)
    Dim made As New com.sun.star.beans.NamedValue
    made.Name = key
    made.Value = value
    Named = made
End Function

Sub Convert(source, result, settings)
    On Error Resume Next
    document = StarDesktop.loadComponentFromURL(ConvertToURL(source), "_blank", 0, Array(Pair("Hidden", True)))
    document.storeToURL(ConvertToURL(result), settings)
    document.close(True)
End Sub
"#;

pub fn file(name: &str) -> &'static [u8] {
    static FILES: LazyLock<HashMap<&str, Vec<u8>>> = LazyLock::new(converted_once);
    &FILES[name]
}

pub fn text(name: &str) -> String {
    frontagent_documents::read(name, file(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// LibreOffice takes seconds to start, so the first test of a run converts for all the others.
fn converted_once() -> HashMap<&'static str, Vec<u8>> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("office");
    let lock = fs::File::create(folder.with_extension("lock")).unwrap();
    lock.lock().unwrap();
    let stamp = folder.join("made-for");
    let this_run = std::env::var("NEXTEST_RUN_ID").ok();
    if this_run.is_none() || fs::read_to_string(&stamp).ok() != this_run {
        if folder.exists() {
            fs::remove_dir_all(&folder).unwrap();
        }
        fs::create_dir(&folder).unwrap();
        convert_all(&folder);
        fs::write(stamp, this_run.unwrap_or_default()).unwrap();
    }
    let made =
        |name| fs::read(folder.join(name)).unwrap_or_else(|_| panic!("LibreOffice didn't make {name}"));
    CONVERSIONS.iter().map(|(_, name, ..)| (*name, made(*name))).collect()
}

fn convert_all(folder: &Path) {
    let book = include_str!("sources/book.fods");
    let sources = [
        ("report.fodt", include_str!("sources/report.fodt").into()),
        ("deck.fodp", include_str!("sources/deck.fodp").into()),
        ("book.fods", book.into()),
        ("1904.fods", book.replace("1899-12-30", "1904-01-01").into()),
        ("blank.txt", "\n".into()),
        ("far.xlsx", crate::workbooks::with_far_cell(65_535, 255)),
        ("formats.xlsx", crate::number_formats::workbook()),
    ];
    for (name, bytes) in sources.into_iter().chain(writing::samples()).chain(pdf_tables::sources()) {
        fs::write(folder.join(name), bytes).unwrap();
    }
    install_macro(folder);
    run_macro(folder);
}

fn install_macro(folder: &Path) {
    let call = |(source, result, filter, setting): &(&str, &str, &str, &str)| {
        let settings = format!(r#"Pair("FilterName", "{filter}"), {setting}"#);
        let (source, result) = (folder.join(source), folder.join(result));
        format!("Convert({source:?}, {result:?}, Array({}))\n", settings.trim_end_matches(", "))
    };
    let calls = CONVERSIONS.iter().map(call).collect::<String>();
    let module = format!(
        r#"<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Tests"
        script:language="StarBasic">{PROCEDURES}
        Sub Main
        {calls}
        End Sub</script:module>"#
    );
    let libraries = r#"<library:libraries xmlns:library="http://openoffice.org/2000/library">
        <library:library library:name="Standard" library:link="false"/></library:libraries>"#;
    let library = r#"<library:library xmlns:library="http://openoffice.org/2000/library" library:name="Standard">
        <library:element library:name="Tests"/></library:library>"#;
    // Or the first start would put its own empty macros over these.
    let is_set_up = r#"<oor:items xmlns:oor="http://openoffice.org/2001/registry">
        <item oor:path="/org.openoffice.Setup/Office">
        <prop oor:name="ooSetupInstCompleted"><value>true</value></prop></item></oor:items>"#;
    let user = folder.join("profile/user");
    fs::create_dir_all(user.join("basic/Standard")).unwrap();
    fs::write(user.join("registrymodifications.xcu"), is_set_up).unwrap();
    fs::write(user.join("basic/script.xlc"), libraries).unwrap();
    fs::write(user.join("basic/Standard/script.xlb"), library).unwrap();
    fs::write(user.join("basic/Standard/Tests.xba"), module).unwrap();
}

fn run_macro(folder: &Path) {
    let mut office = Command::new("soffice")
        .arg(format!("-env:UserInstallation=file://{}/profile", folder.display()))
        .args(["--headless", "--norestore", "macro:///Standard.Tests.Main"])
        .env("LC_ALL", "C.UTF-8")
        .spawn()
        .expect("these tests need soffice: install libreoffice-writer, -calc and -impress");
    let start = Instant::now();
    while office.try_wait().unwrap().is_none() {
        if start.elapsed() > Duration::from_secs(300) {
            office.kill().unwrap();
        }
        std::thread::sleep(Duration::from_millis(50));
    }
}
