//! A page whose conversation or user has changed elsewhere.

use frontagent_testkit::{Reply, assert_lacks};
use serde_json::{Value, json};

use super::Page;
use crate::client::each;
use crate::fixtures::{Database, PASSWORD, Studio, credentials, saying};

const RETURN_TO_TAB: &str = "void document.dispatchEvent(new Event('visibilitychange', { bubbles: true }))";

#[test]
fn a_second_window_shows_new_turns() {
    let studio = Studio::start(Database::Sqlite, [saying("Pears"), saying("Plums")]);
    let chat = studio.register("ada").converse();
    let mut page = Page::signed_in(&studio, "ada", &format!("/c/{}", chat.id));
    let address = format!("{}/c/{}", studio.origin, chat.id);
    // The first window reports through storage, as bringing it to the front would refresh it anyway.
    page.value(
        "void new MutationObserver(() => (localStorage.seen = document.body.textContent))
            .observe(document.body, { subtree: true, childList: true, characterData: true })",
    );
    page.browser.call("browser_tabs", json!({ "action": "new", "url": address }));
    page.enter("textarea", "Name a fruit");
    frontagent_testkit::wait_until("the first window shows the reply", || {
        page.value("localStorage.seen ?? ''").to_string().contains("Pears")
    });

    chat.say("And from another device");
    page.value("void dispatchEvent(new Event('focus'))");
    page.sees("Plums");
}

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
