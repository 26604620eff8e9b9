//! Every screen passes axe and fits its width.

use serde_json::json;

use super::Page;
use crate::fixtures::{Database, PASSWORD, Studio, calling, saying};

const RICH: &str = "## Plan\n\nSee [the site](https://example.com) and `code`.\n\n- [x] One\n- [ ] Two\n\n\
    | Item | Cost |\n| --- | --- |\n| Tea | 9 |\n\n```ts\nconst price: number = cost('tea') // each\n```\n\n\
    ```mermaid\nflowchart LR\nA --> B\n```";
const SCHEME: &str = "getComputedStyle(document.documentElement).colorScheme";
const TABS: [&str; 8] =
    ["overview", "models", "prompt", "branding", "access", "skills", "users", "conversations"];

#[test]
fn in_the_light_on_a_desktop() {
    tour("Light", 1280);
}

#[test]
fn in_the_dark_on_a_phone() {
    tour("Dark", 375);
}

#[test]
fn the_theme_is_the_systems_until_one_is_chosen() {
    let studio = Studio::start(Database::Sqlite, []);
    let mut page = Page::with_flags("", "--force-dark-mode", &studio, "/");
    page.press("button \"Language and theme\"");
    assert_eq!(page.value(SCHEME), "dark");
    page.press("\"Light\"");
    page.open("/");
    assert_eq!(page.value(SCHEME), "light");
}

fn tour(theme: &str, width: u32) {
    let tools = [
        ("write_file", json!({ "path": "notes.md", "content": "Notes" })),
        ("read_file", json!({ "path": "gone" })),
    ];
    let studio = Studio::start(Database::Sqlite, [calling(&tools), saying(RICH)]);
    let chat = studio.register("ada").converse();
    chat.say("Plan it");
    let mut page = Page::at(&studio, "/");
    page.browser.call("browser_resize", json!({ "width": width, "height": 800 }));
    page.press("button \"Language and theme\"");
    page.press(&format!("\"{theme}\""));
    assert_eq!(page.value(SCHEME), theme.to_lowercase());
    page.press("button \"Register\"");
    page.passes("registering");
    page.press("button \"Back to sign in\"");
    page.fill("[name=username]", "ada");
    page.enter("[name=password]", "not the password");
    page.wait_for("[role=alert]");
    page.passes("signing in");
    page.enter("[name=password]", PASSWORD);
    page.wait_for("textarea");
    page.passes("a new chat");

    page.open(&format!("/c/{}", chat.id));
    page.wait_for("img[alt=Diagram]");
    page.press("button \"Read file");
    page.passes("a conversation");
    page.press("button \"Workspace\"");
    page.sees("Delete notes.md");
    page.passes("the workspace");
    page.press("button \"Close workspace\"");
    if width < 768 {
        page.press("button \"Open sidebar\"");
    }
    page.press("User menu");
    page.passes("the user's menu");
    page.press("menuitem \"Change password\"");
    page.passes("a dialog");

    page.unlock_admin();
    for tab in TABS {
        page.click(&format!("[data-tab={tab}]"));
        page.no_longer_sees("Loading");
        page.passes(tab);
    }
    page.press("\"A fitting title");
    page.wait_for("img[alt=Diagram]");
    page.passes("reading a user's conversation");
    page.open("/admin/models");
    page.press("button \"Add model\"");
    page.passes("adding a model");
}

impl Page {
    #[track_caller]
    pub(super) fn passes(&mut self, screen: &str) {
        let audit = self.browser.call("audit_page", json!({}));
        let mut impacts =
            audit.typed["violations"].as_array().unwrap().iter().map(|violation| &violation["impact"]);
        let is_sound = impacts.all(|impact| impact != "serious" && impact != "critical");
        let is_whole = audit.typed["overflowPx"] == 0 && audit.typed["brokenImages"] == json!([]);
        assert!(is_sound && is_whole, "{screen}:\n{}", audit.text);
    }
}
