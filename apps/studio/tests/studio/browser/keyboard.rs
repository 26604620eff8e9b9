//! With no pointer.

use super::Page;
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
