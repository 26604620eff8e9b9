//! What a reload keeps, and what signing out doesn't.

use frontagent_testkit::{assert_has, assert_lacks};
use serde_json::json;

use super::Page;
use crate::fixtures::{Database, Studio, saying};

const TYPED: &str = "document.querySelector('textarea').value";

#[test]
fn a_reload_keeps_the_draft_its_files_and_a_rewound_message() {
    let studio = Studio::start(Database::Sqlite, [saying("Tea is dear")]);
    studio.register("ada");
    let mut page = Page::signed_in(&studio, "ada", "/");
    page.upload("Files to attach", "prices.csv", "item,price\ntea,9\n");
    page.press("switch \"Thinking\"");
    page.fill("textarea", "What is dear?");
    page.reload_the_chat();
    assert_eq!(page.value(TYPED), "What is dear?");
    page.wait_for("[role=switch][aria-checked=true]");
    page.press("button \"Send\"");
    page.sees("h1 \"A fitting title\"");
    assert_has(studio.model.prompt("chat"), "tea,9");
    page.reload_the_chat();
    assert_eq!(page.value(TYPED), "");

    page.press("button \"Rewind from message 1\"");
    page.press("button \"Rewind\"");
    page.sees("h1 \"Untitled\"");
    page.no_longer_sees("A fitting title");
    page.reload_the_chat();
    assert_eq!(page.value(TYPED), "What is dear?");
    page.sees("button \"Remove prices.csv\"");
}

#[test]
fn signing_out_leaves_no_draft_no_admin_and_nothing_behind_the_back_button() {
    let studio = Studio::start(Database::Sqlite, [saying("A private answer")]);
    let chat = studio.register("ada").converse();
    chat.say("Hi");
    let mut page = Page::signed_in(&studio, "ada", "/");
    page.unlock_admin();
    page.open(&format!("/c/{}", chat.id));
    page.sees("A private answer");
    page.fill("textarea", "A private draft");
    // This runs only if the browser restores the page from memory, and notes what it then holds.
    page.value("addEventListener('pageshow', () => (sessionStorage.restored = document.body.textContent))");

    page.press("User menu");
    page.press("menuitem \"Sign out\"");
    page.sees("Sign in to FrontAgent Studio");
    page.browser.call("browser_navigate", json!({ "url": "back" }));
    page.sees("Sign in to FrontAgent Studio");
    assert_lacks(page.value("JSON.stringify([localStorage, sessionStorage])").to_string(), "A private");
    page.open("/admin");
    page.wait_for("[name=key]");
}

impl Page {
    fn reload_the_chat(&mut self) {
        self.browser.call("browser_navigate", json!({ "url": "reload" }));
        self.wait_for("textarea");
    }
}
