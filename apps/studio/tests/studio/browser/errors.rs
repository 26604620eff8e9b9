//! What a user is told when something fails, and what only the admin is told.

use frontagent_testkit::{Reply, assert_has, assert_lacks};
use serde_json::{Value, json};

use super::Page;
use crate::client::each;
use crate::fixtures::{Database, Studio, saying};

const PROVIDERS_WORDS: &str = "http://gateway.invalid:9000/v1 said: Connection refused (os error 111)";

#[test]
fn a_failing_model_is_worded_in_the_users_language_and_only_the_admin_sees_the_detail() {
    let studio = Studio::start(Database::Sqlite, [("chat", Reply::error(401, PROVIDERS_WORDS))]);
    studio.register("ada");
    let mut page = Page::signed_in(&studio, "ada", "/");
    page.enter("textarea", "Hello");
    page.sees("The model isn’t set up right. Choose another or tell the admin.");
    let text = page.value("document.body.textContent").to_string();
    for technical in ["http://", "os error", "API_KEY", "--"] {
        assert_lacks(&text, technical);
    }

    page.press("User menu");
    page.press("\"中文\"");
    page.wait_for("html[lang=zh-CN]");
    let alert = page.value("document.querySelector('article [role=alert]').textContent");
    assert_eq!(alert, "模型配置有误，请选择其他模型或联系管理员。");
    page.wait_for("header a[href$='/export?language=zh-CN']");

    page.unlock_admin();
    page.sees("os error 111");
    let text = page.value("document.body.textContent").to_string();
    assert_has(&text, PROVIDERS_WORDS);
    assert_has(&text, "模型配置有误");
}

#[test]
fn a_refused_retry_keeps_the_question_and_a_deleted_file_says_so() {
    let studio = Studio::start(Database::Sqlite, [("chat", Reply::error(401, "no"))]);
    let chat = studio.register("ada").converse();
    chat.attach("notes.txt", "Tea");
    chat.begin(json!({ "content": "Read my notes", "attachments": ["notes.txt"] })).for_each(drop);
    chat.client.ok(&chat.line("DELETE /file?path=notes.txt"), Value::Null);

    let mut page = Page::signed_in(&studio, "ada", &format!("/c/{}", chat.id));
    assert_lacks(page.sees("This file has been deleted"), "Download notes.txt");
    page.press("button \"Retry\"");
    page.sees("notes.txt is no longer in the workspace");
    assert_eq!(page.value("document.querySelectorAll('article').length"), 2);
    assert_eq!(each(&chat.messages(), "content")[0], "Read my notes");
}

#[test]
fn the_user_is_told_of_a_page_that_the_model_cannot_read() {
    let studio = Studio::start(Database::Sqlite, [saying("Read")]);
    studio.register("ada");
    let mut page = Page::signed_in(&studio, "ada", "/");
    page.upload("Files to attach", "lease.pdf", pdf_with_no_text_on_page_two());
    page.enter("textarea", "Sum it up");
    page.sees("Page 2 is a scan or a picture");
}

fn pdf_with_no_text_on_page_two() -> String {
    let page = |contents: usize| {
        format!(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 300 300] /Contents {contents} 0 R \
             /Resources << /Font << /F 7 0 R >> >> >>"
        )
    };
    let stream = |drawing: &str| format!("<< /Length {} >>\nstream\n{drawing}\nendstream", drawing.len());
    let objects = [
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        "<< /Type /Pages /Kids [3 0 R 4 0 R] /Count 2 >>".to_owned(),
        page(5),
        page(6),
        stream("BT /F 12 Tf 9 9 Td (The rent is due) Tj ET"),
        stream("0 0 300 300 re f"),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>".to_owned(),
    ];

    let size = objects.len() + 1;
    let mut pdf = "%PDF-1.4\n".to_owned();
    let mut table = format!("xref\n0 {size}\n0000000000 65535 f \n");
    for (index, object) in objects.iter().enumerate() {
        table.push_str(&format!("{:010} 00000 n \n", pdf.len()));
        pdf.push_str(&format!("{} 0 obj\n{object}\nendobj\n", index + 1));
    }
    format!("{pdf}{table}trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{}\n%%EOF\n", pdf.len())
}
