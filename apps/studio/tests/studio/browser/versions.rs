//! An app's versions: which is in use, what its verdict is, and those that the user makes by hand.

use std::process::Child;

use frontagent_testkit::{Reply, assert_has, assert_lacks, binary};
use serde_json::json;

use super::Page;
use crate::builder::{App, assert_passed, page_saying, patching, setup};
use crate::fixtures::{Database, Studio};

/// A studio at the address of one that was killed, where an open page finds it again.
struct Restarted(Child);

impl Restarted {
    fn in_place_of(studio: Studio) -> Self {
        let port = studio.origin.rsplit(':').next().unwrap().to_owned();
        let setup = studio.kill();
        let mut command = setup.folder.command(binary("frontagent-studio"));
        command.args(["--port", &port]).envs(setup.variables.clone());
        Self(command.spawn().unwrap())
    }
}

impl Drop for Restarted {
    fn drop(&mut self) {
        let _ = self.0.kill();
        self.0.wait().unwrap();
    }
}

fn workspace_of(studio: &Studio, app: &App) -> Page {
    Page::signed_in(studio, "ada", &app.path.replace("/api/projects", "/build"))
}

fn count_versions(app: &App) -> usize {
    app.get("/versions")["versions"].as_array().unwrap().len()
}

#[test]
fn a_change_that_fails_is_held_until_the_user_takes_it() {
    let proving = |title: &str| json!([{ "feature": title }, { "expect": title }]);
    let mut script = vec![
        patching("plan", "src/App.tsx", "Show streaks", proving("Streaks")),
        patching("plan", "src/App.tsx", "Show goals", proving("Goals")),
        patching("heal", "src/App.tsx", "Try again", json!([])),
    ];
    // The first tries of the change fail at the type check, which is quick.
    let pages = ["Streaks", "{1 + {}}", "{2 + {}}", "{3 + {}}", "Streaks and more"];
    script.extend(pages.map(|words| ("code", Reply::file(&page_saying(words)))));
    let studio = setup(Database::Sqlite, script).start();
    let app = App::new(&studio.register("ada"), "react");
    app.ok("POST /messages", json!({ "mode": "engineer", "content": "Show streaks" }));
    assert_passed(&app.rest());
    app.ok("POST /messages", json!({ "mode": "engineer", "content": "Show goals" }));
    app.rest();

    let mut page = workspace_of(&studio, &app);
    page.sees("h1 \"Streaks\"");
    let snapshot = page.sees("v3 failed its checks, so v2 stays in use.");
    assert_has(&snapshot, "Still failing: Goals.");
    assert_has(&snapshot, "button \"Keep fixing\"");
    page.press("button \"Share\"");
    assert_lacks(page.sees("button \"Create a link\""), "Visitors may find it broken");
    page.press("button \"Close\"");

    page.press("button \"Versions\"");
    page.sees("button \"v3 Show goals");
    page.passes("a held version");
    let use_anyway = "button[aria-label='Restore v3 and use it anyway']";
    page.browser.call("browser_click", json!({ "selector": use_anyway, "double": true }));
    let snapshot = page.sees("h1 \"Streaks and more\"");
    assert_lacks(&snapshot, "Keep fixing");
    assert_lacks(&snapshot, "Use it anyway");
    assert_eq!(count_versions(&app), 4);
    page.press("button \"Share\"");
    page.sees("v4 failed its checks. Visitors may find it broken.");
}

#[test]
fn nothing_is_restored_while_a_race_waits() {
    let script = [
        patching("plan", "src/App.tsx", "Build it", json!([])),
        ("code", Reply::file(&page_saying("Raced"))),
    ];
    let studio = setup(Database::Sqlite, script).start();
    let app = App::new(&studio.register("ada"), "react");
    app.ok("POST /messages", json!({ "mode": "race", "content": "Habits" }));
    app.rest();

    let mut page = workspace_of(&studio, &app);
    page.press("button \"Versions\"");
    page.sees("To restore a version, first keep one from the race.");
    page.wait_for("button[aria-label='Restore v3']:disabled");
    page.press("button \"Preview\"");
    page.press("button \"Keep v2\"");
    page.press("button \"Versions\"");
    page.wait_for("button[aria-label='Restore v3']:enabled");
}

#[test]
fn the_editor_keeps_saves_renames_and_deletes_and_the_preview_outlives_the_server() {
    let studio = setup(Database::Sqlite, []).start();
    let app = App::new(&studio.register("ada"), "react");
    app.preview();
    let mut page = workspace_of(&studio, &app);
    page.press("button \"Code\"");
    page.fill(".cm-content", &page_saying("Edited").replace('\n', " "));
    page.browser.call("browser_navigate", json!({ "url": "reload" }));
    page.press("button \"Code\"");
    page.sees("button \"Discard\"");
    for _ in 0..2 {
        page.browser.call("browser_press_key", json!({ "key": "Control+s", "selector": ".cm-content" }));
    }
    assert_lacks(page.sees("button \"Saved\""), "Save over it");
    assert_has(app.file("src/App.tsx"), "Edited");
    assert_eq!(count_versions(&app), 2);

    app.save("notes.md", "Remember");
    page.press("button \"notes.md\"");
    page.press("button \"Rename notes.md\"");
    page.enter("[name=path]", "docs/plan.md");
    page.press("button \"Delete docs/plan.md\"");
    assert_eq!(app.file("docs/plan.md"), "Remember");
    page.press("button \"Delete\"");
    page.no_longer_sees("plan.md");
    assert_lacks(app.get("/files").to_string(), "plan.md");

    page.press("button \"Preview\"");
    page.sees("h1 \"Edited\"");
    page.value("document.querySelector('iframe').dataset.old = 'yes'");
    // The folder must outlive both processes.
    let _setup = studio.setup.clone();
    let _restarted = Restarted::in_place_of(studio);
    page.wait_for("iframe:not([data-old])");
    page.sees("h1 \"Edited\"");
}
