//! With no pointer, and with a phone's keyboard.

use serde_json::json;

use super::{Page, TOUCH};
use crate::fixtures::{Database, PASSWORD, Studio, saying};

const FOCUSED: &str = "document.activeElement.ariaLabel ?? document.activeElement.textContent";

#[test]
fn a_conversation_is_held_and_renamed_by_keyboard() {
    let studio = Studio::start(Database::Sqlite, [saying("Hello"), saying("Because")]);
    studio.register("ada");
    let mut page = Page::at(&studio, "/");
    page.wait_for("[name=username]:focus");
    page.type_in("ada");
    page.key("Tab");
    page.type_in(PASSWORD);
    page.key("Enter");
    page.wait_for("textarea:focus");
    page.type_in("Hi");
    page.key("Enter");
    page.sees("button \"Why?\"");
    page.tab_back_to("Why?");
    page.key("Enter");
    page.sees("Because");

    page.tab_back_to("Actions for A fitting title");
    page.key("Enter");
    page.wait_for("[role=menuitem]:focus");
    page.key("Enter");
    page.wait_for("[name=title]:focus");
    page.type_in("Greetings");
    page.key("Enter");
    page.wait_for("[aria-label='Actions for Greetings']:focus");
}

#[test]
fn on_a_phone_enter_breaks_the_line_and_controls_fit_a_finger() {
    let studio = Studio::start(Database::Sqlite, [saying("Hello")]);
    studio.register("ada");
    let mut page = Page::with_flags("", TOUCH, &studio, "/");
    page.browser.call("browser_resize", json!({ "width": 390, "height": 800 }));
    page.fill("[name=username]", "ada");
    page.enter("[name=password]", PASSWORD);
    page.enter("textarea", "Hi");
    assert_eq!(page.value("document.querySelector('textarea').value"), "Hi\n");
    page.click("[aria-label=Send]");
    page.sees("button \"Why?\"");

    let small = "[...document.querySelectorAll('button')]
        .filter(({ offsetWidth, offsetHeight }) => offsetWidth > 0 && Math.min(offsetWidth, offsetHeight) < 44)
        .map((button) => button.ariaLabel ?? button.textContent)";
    assert_eq!(page.value(small), json!([]));
}

impl Page {
    fn type_in(&mut self, text: &str) {
        self.fill(":focus", text);
    }

    #[track_caller]
    fn tab_back_to(&mut self, name: &str) {
        let passed: Vec<_> = (0..40)
            .map(|_| (self.key("Shift+Tab"), self.value(FOCUSED)).1)
            .take_while(|focused| focused != name)
            .collect();
        assert!(passed.len() < 40, "{name} is not among {passed:?}");
    }
}
