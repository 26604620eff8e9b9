//! A page whose conversation or user has changed elsewhere.

use frontagent_testkit::{Reply, assert_lacks};
use serde_json::Value;

use super::Page;
use crate::client::each;
use crate::fixtures::{Database, PASSWORD, Studio, credentials, saying};

const RETURN_TO_TAB: &str = "void document.dispatchEvent(new Event('visibilitychange', { bubbles: true }))";

#[test]
fn it_deletes_nothing_unseen_and_shows_nothing_that_is_gone_or_anothers() {
    let script = [("chat", Reply::error(401, "no")), saying("| Line |\n| - |\n| One<br>Two |")];
    let studio = Studio::start(Database::Sqlite, script);
    let (chat, _) = (studio.register("ada").converse(), studio.register("bob"));
    chat.say("First");
    let mut page = Page::signed_in(&studio, "ada", &format!("/c/{}", chat.id));
    page.sees("button \"Retry\"");
    chat.say("Second");
    page.press("button \"Retry\"");
    page.wait_for("td:has(br)");
    assert_eq!(each(&chat.messages(), "content")[2], "Second");

    chat.client.ok(&chat.line("DELETE "), Value::Null);
    page.value(RETURN_TO_TAB);
    assert_lacks(page.sees("has been deleted"), "Second");

    page.press("link \"New chat\"");
    page.fill("textarea", "A private draft");
    let body = Value::from(credentials("bob", PASSWORD).to_string());
    page.value(&format!(
        "fetch('/api/auth/login', {{ method: 'POST', headers: {{ 'content-type': 'application/json' }}, body: {body} }}).then(() => 0)"
    ));
    page.value(RETURN_TO_TAB);
    assert_lacks(page.sees("User menu bob"), "A private draft");
}
