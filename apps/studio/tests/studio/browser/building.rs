//! The app builder, as its user meets it.

use frontagent_testkit::{Reply, assert_has, assert_lacks, wait_until};
use serde_json::json;

use super::Page;
use crate::builder::{App, assert_passed, emma, mike, page_saying, patching, setup, unzipped};
use crate::fixtures::{Database, PASSWORD, credentials};

const COUNTER: &str = "import { useState } from 'react'

export function Counter() {
  const [days, setDays] = useState(Number(localStorage.getItem('days')))
  localStorage.setItem('days', String(days))
  return (
    <section>
      <p>{`${days} days`}</p>
      <button className=\"btn\" onClick={() => setDays(days + 1)}>Check in</button>
    </section>
  )
}";
const PAGE: &str = "import { Counter } from './Counter'

export function App() {
  return <main><h1>Habits</h1><Counter /><input aria-label=\"Note\" /></main>
}";

impl Page {
    /// The element in the middle of the preview.
    fn pick(&mut self) {
        self.press("button \"Select\"");
        self.click("#frontagent-picker");
    }
}

#[test]
fn from_a_prompt_to_an_export() {
    let steps = json!([
        { "action": "create_file", "params": { "path": "src/Counter.tsx", "codeDescription": "Counts days", "exports": ["Counter"], "importedBy": ["src/App.tsx"] } },
        { "action": "apply_patch", "params": { "path": "src/App.tsx", "codeDescription": "The page" } },
    ]);
    let tried = json!([{ "feature": "Check-ins" }, { "click": "Check in" }, { "expect": "1 days" }]);
    let edit = |old: &str, new: &str| {
        Reply::text(&format!("<<<<<<< SEARCH\n{old}\n=======\n{new}\n>>>>>>> REPLACE"))
    };
    let line = |handler: &str, label: &str| {
        format!("      <button className=\"btn\" onClick={{() => {handler}}}>{label}</button>")
    };
    let (good, throwing) = ("setDays(days + 1)", "setDays(JSON.parse('broken'))");
    let script = [
        mike(),
        emma(&["Check-ins", "Leaderboard"]),
        ("plan", Reply::json(json!({ "summary": "Count days", "steps": steps, "acceptance": tried }))),
        ("code counter", Reply::file(COUNTER)),
        ("code app", Reply::file(PAGE)),
        patching("plan", "src/Counter.tsx", "Rename the button", json!([{ "click": "Done today" }])),
        ("code counter", edit(&line(good, "Check in"), &line(throwing, "Done today"))),
        patching("heal", "src/Counter.tsx", "Count without parsing", json!([])),
        ("code heal1-counter", edit(&line(throwing, "Done today"), &line(good, "Done today"))),
    ];
    let studio = setup(Database::Sqlite, script).start();
    let mut page = Page::at(&studio, "/");
    page.press("button \"Register\"");
    page.fill("[name=username]", "ada");
    page.enter("[name=password]", PASSWORD);
    page.press("link \"Build\"");
    page.press("button \"Tracker\"");
    page.passes("the builder's home");
    page.press("button \"Send\"");

    page.press("radio \"Rich");
    page.press("button \"Use this\"");
    page.sees("checkbox \"Leaderboard");
    let ada = studio.stranger().signed_in("/api/auth/login", credentials("ada", PASSWORD));
    let app = App::of(&ada, &ada.get("/api/projects")["projects"][0]);
    page.open(&app.path.replace("/api/projects", "/build"));
    page.press("checkbox \"Leaderboard");
    page.passes("a wait for approval");
    page.press("button \"Approve 1 feature\"");
    page.sees("h2 \"Bob\"");
    assert_passed(&app.rest());
    let plan = studio.model.prompt("plan");
    assert_has(&plan, "Rich habits");
    assert_has(plan.split("declined").nth(1).unwrap(), "- Leaderboard");
    assert_has(page.sees("QA passed"), "Counter.tsx");

    page.press("button \"Check in\"");
    page.sees("1 days");
    page.fill("input[aria-label=Note]", "Still here");
    page.enter("textarea", "Call the button Done today");
    wait_until("the change is begun", || app.get("")["cards"].as_array().unwrap().len() > 6);
    assert_passed(&app.rest());
    assert_has(page.sees("Fix 1 of 3: Count without parsing"), "SyntaxError");
    // Only hot reloading keeps what was typed.
    assert_has(page.sees("button \"Done today\""), "Still here");
    page.press("button \"Reload the preview\"");
    page.sees("1 days");

    page.press("button \"Versions\"");
    page.press("button \"v3 Rename the button");
    page.sees("+1");
    page.passes("the versions");
    page.press("button \"Restore v2\"");
    page.sees("button \"Check in\"");
    assert_eq!(app.get("/versions")["versions"].as_array().unwrap().len(), 4);

    page.press("button \"Share\"");
    page.press("button \"Create a link\"");
    page.wait_for("input[aria-label=Link]");
    let link = page.value("document.querySelector('input[aria-label=Link]').value");
    page.press("button \"Close\"");
    let export = unzipped(&page.download("link \"Export\"", "Daily Steps.zip"));
    page.press("link \"Projects\"");
    page.wait_for("img[src*=thumbnail]");
    page.passes("the projects");
    page.browser.call("browser_navigate", json!({ "url": link }));
    page.press("button \"Check in\"");
    page.sees("1 days");

    let built = export
        .command("sh")
        .args(["-c", "npm install --prefer-offline --no-audit && npm run build"])
        .output()
        .unwrap();
    assert!(built.status.success() && export.has("dist/index.html"), "{built:?}");
}

#[test]
fn a_click_aims_the_next_message_at_its_source() {
    let studio = setup(Database::Sqlite, [("plan", Reply::error(401, "no"))]).start();
    let ada = studio.register("ada");
    let mut page = Page::signed_in(&studio, "ada", "/");
    let button = "<button style=\"width: 100vw; height: 100vh\">Big</button>";
    let react = "// 🙂\nexport function App() {\n  return <button style={{ width: '100vw', height: '100vh' }}>Big</button>\n}";
    for (template, file, code) in [
        ("react", "src/App.tsx", react.to_owned()),
        ("vue", "src/App.vue", format!("<template>\n\n{button}\n</template>")),
        ("svelte", "src/App.svelte", format!("\n\n{button}")),
    ] {
        let app = App::new(&ada, template);
        app.save(file, &code);
        app.preview();
        page.open(&app.path.replace("/api/projects", "/build"));
        page.sees("button \"Big\"");
        page.pick();
        page.sees(&format!("{file}:3"));
        page.enter("textarea", "Make it red");
        page.sees("button \"Try again\"");
        assert_has(studio.model.prompt("plan"), &format!("the element \"<button> Big\", at {file}:3"));
    }
}

#[test]
fn the_editor_has_the_guard_and_the_console_feeds_a_fix() {
    let studio = setup(Database::Sqlite, [("plan", Reply::error(401, "no"))]).start();
    let app = App::new(&studio.register("ada"), "react");
    app.preview();
    let mut page = Page::signed_in(&studio, "ada", &app.path.replace("/api/projects", "/build"));
    page.sees("h1 \"New app\"");
    page.press("button \"Phone\"");
    assert_eq!(page.value("document.querySelector('iframe').clientWidth"), 390);

    page.press("button \"Code\"");
    page.sees("The guard finds no problem");
    page.fill(".cm-content", "import { Bonfire3000 } from 'lucide-react'");
    assert_has(page.sees("has no export"), "src/App.tsx:1");
    page.wait_for(".cm-lintRange-error");
    page.passes("the editor");
    let failing = format!("console.error('Too %s', 'late')\n{}", page_saying("Edited"));
    page.fill(".cm-content", &failing.replace('\n', ";"));
    page.press("button \"Save\"");
    page.sees("button \"Saved\"");
    page.press("button \"Files\"");
    page.sees("link \"Download src/App.tsx\"");
    page.passes("the files");
    assert_has(
        String::from_utf8(page.download("link \"Download src/App.tsx\"", "App.tsx")).unwrap(),
        "Edited",
    );

    page.press("button \"Preview\"");
    page.press("button \"Console 1 error\"");
    assert_has(page.sees("Too late"), "Edited");
    page.press("button \"Fix bug\"");
    page.sees("button \"Try again\"");
    assert_has(studio.model.prompt("plan"), "\nToo late");
}

#[test]
fn a_running_app_can_read_neither_the_studio_nor_another_project() {
    let studio = setup(Database::Sqlite, []).start();
    let ada = studio.register("ada");
    let (app, other) = (App::new(&ada, "react"), App::new(&ada, "react"));
    let (url, other_url) = (app.preview(), other.preview());
    let mut page = Page::signed_in(&studio, "ada", &app.path.replace("/api/projects", "/build"));
    let tries = format!(
        "const got = (url, options) => fetch(url, {{ credentials: 'include', ...options }}).then((answer) => answer.text(), () => 'refused')
        const above = () => {{ try {{ return parent.document.title }} catch {{ return 'refused' }} }}
        const all = await Promise.all([got('{0}/api/me'), got('{other_url}/src/App.tsx'), got('{0}/api/projects', {{ method: 'POST', mode: 'no-cors' }})])
        document.body.textContent = `Got ${{all}} ${{above()}} [${{document.cookie}}] ${{(await got('/api/me')).includes('username')}}`",
        studio.origin
    );
    app.save("index.html", &format!("<body><script type=\"module\">{tries}</script></body>"));
    page.press("button \"Reload the preview\"");
    page.sees("Got refused,refused,refused refused [] false");
    page.browser.call("browser_navigate", json!({ "url": url }));
    assert_lacks(page.sees("Got refused,refused,refused"), "frontagent_session");
}
