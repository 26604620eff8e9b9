//! The app builder, as its user meets it.

use frontagent_testkit::{Latch, Reply, assert_has, assert_lacks, wait_until};
use serde_json::json;

use super::{Page, TOUCH};
use crate::builder::{App, assert_passed, emma, mike, page_saying, patching, setup, unzipped};
use crate::fixtures::{Database, PASSWORD, Studio, credentials, png};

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
/// It returns what `setItem` does from an effect. A blank frame has no stand-in, so it shows what the browser allows.
const STORING: &str = "import { useEffect, useState } from 'react'

function nativeStorage() {
  const frame = document.body.appendChild(document.createElement('iframe'))
  try {
    return frame.contentWindow?.localStorage ? 'allowed' : 'missing'
  } catch {
    return 'denied'
  } finally {
    frame.remove()
  }
}

export function App() {
  const [access] = useState(nativeStorage)
  const [days, setDays] = useState(Number(localStorage.getItem('days')))
  useEffect(() => localStorage.setItem('days', String(days)), [days])
  return (
    <main>
      <h1>{`Storage is ${access}`}</h1>
      <p>{`${days} days`}</p>
      <p>{`Holds ${localStorage.length}: ${JSON.stringify(localStorage)}`.replaceAll('\"', '')}</p>
      <button className=\"btn\" onClick={() => setDays(days + 1)}>Check in</button>
    </main>
  )
}";
/// Chromium gives a frame storage of its own unless that is switched off, and it reads only one list of such features.
const WITHOUT_PARTITIONS: &str = r#"for flag; do
  shift
  case $flag in --disable-features=*) flag=$flag,ThirdPartyStoragePartitioning ;; esac
  set -- "$@" "$flag"
done"#;

/// Signed in as Ada, in a Chromium that is started with `flags` once the shell has run `prelude`.
fn in_chromium_with(prelude: &str, flags: &str, studio: &Studio, app: &App) -> Page {
    let mut page = Page::with_flags(prelude, flags, studio, &app.path.replace("/api/projects", "/build"));
    page.fill("[name=username]", "ada");
    page.enter("[name=password]", PASSWORD);
    page
}

fn reload(page: &mut Page) {
    page.browser.call("browser_navigate", json!({ "url": "reload" }));
}

/// `event` makes a paste or a drop from `data`, which holds a small picture.
fn hand_over_picture(page: &mut Page, name: &str, event: &str) {
    page.value(&format!(
        "(() => {{
            const data = new DataTransfer()
            data.items.add(new File([new Uint8Array({:?})], '{name}', {{ type: 'image/png' }}))
            return document.querySelector('textarea[data-focus-fallback]').dispatchEvent({event})
        }})()",
        png()
    ));
    page.sees(&format!("button \"Remove {name}\""));
}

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
    // The earlier steps are run again, so a change that renames their button gives the feature anew.
    let renamed = json!([{ "feature": "Check-ins" }, { "click": "Done today" }, { "expect": "1 days" }]);
    let script = [
        mike(),
        emma(&["Check-ins", "Leaderboard"]),
        ("plan", Reply::json(json!({ "summary": "Count days", "steps": steps, "acceptance": tried }))),
        ("code counter", Reply::file(COUNTER)),
        ("code app", Reply::file(PAGE)),
        patching("plan", "src/Counter.tsx", "Rename the button", renamed),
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
    reload(&mut page);
    page.sees("button \"Approve 1 feature\"");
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
    page.wait_for("img[alt^='Before']");
    page.wait_for("img[alt^='After']");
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
fn an_app_that_stores_in_an_effect_runs_where_its_frame_is_denied_storage() {
    let steps = json!([{ "click": "Check in" }, { "expect": "1 days" }]);
    let script = [patching("plan", "src/App.tsx", "Count days", steps), ("code", Reply::file(STORING))];
    let studio = setup(Database::Sqlite, script).start();
    let app = App::new(&studio.register("ada"), "react");
    app.ok("POST /messages", json!({ "mode": "engineer", "content": "Count days" }));
    assert_passed(&app.rest());

    let mut page = in_chromium_with(WITHOUT_PARTITIONS, "--test-third-party-cookie-phaseout", &studio, &app);
    assert_has(page.sees("h1 \"Storage is"), "Storage is denied");
    page.press("button \"Check in\"");
    page.press("button \"Check in\"");
    page.sees("2 days");
    reload(&mut page);
    assert_has(page.sees("Holds 1: {days:2}"), "Storage is denied");
}

#[test]
fn words_choices_and_pictures_survive_a_reload_on_their_way_to_the_team() {
    let latch = Latch::default();
    let (purpose, options) = mike();
    let script = [(purpose, options.pausing_after("data:", &latch)), emma(&["Check-ins"])];
    let studio = setup(Database::Sqlite, script).with("VISION", "on").start();
    studio.register("ada");
    let mut page = Page::signed_in(&studio, "ada", "/build");
    page.fill("textarea", "For my choir");
    page.press("button \"Shop\"");
    page.press("button \"Tracker\"");
    page.browser.call("browser_select", json!({ "selector": "[aria-label=Framework]", "values": ["Vue"] }));
    page.upload("Attach a picture", "sketch.png", png());
    page.sees("button \"Remove sketch.png\"");
    reload(&mut page);
    page.sees("button \"Remove sketch.png\"");
    let typed = "For my choir\nA habit tracker with daily check-ins, streaks and a weekly view";
    assert_eq!(page.value("document.querySelector('textarea').value"), typed);
    assert_eq!(page.value("document.querySelector('[aria-label=Framework]').value"), "Vue");
    page.passes("a description with a picture");
    page.browser.call("browser_click", json!({ "selector": "button[aria-label=Send]", "double": true }));
    page.wait_for("img[alt='Attached picture 1']");

    page.press("link \"Projects\"");
    page.sees("Building…");
    latch.open();
    page.no_longer_sees("Building…");
    assert_eq!(page.value("document.querySelectorAll('li > a[href^=\"/build/\"]').length"), 1);
    assert_eq!(studio.model.last("sharpen").images(), 1);

    page.click("li > a[href^='/build/']");
    page.press("button \"Edit\"");
    page.fill("[aria-label='Your prompt']", "Habits for singers");
    reload(&mut page);
    page.press("button \"Use this\"");
    page.press("button \"Add a feature\"");
    assert_has(studio.model.prompt("features"), "Habits for singers");
    page.fill("input[aria-label=Feature]", "Rehearsals");
    page.fill("textarea[data-focus-fallback]", "And in blue");
    let paste = "new ClipboardEvent('paste', { clipboardData: data, bubbles: true })";
    hand_over_picture(&mut page, "pasted.png", paste);
    hand_over_picture(
        &mut page,
        "dropped.png",
        "new DragEvent('drop', { dataTransfer: data, bubbles: true })",
    );
    reload(&mut page);
    let snapshot = page.sees("button \"Approve 2 features\"");
    for kept in ["Rehearsals", "And in blue", "Remove pasted.png", "Remove dropped.png"] {
        assert_has(&snapshot, kept);
    }
}

#[test]
fn a_finger_can_hit_every_control_of_the_workspace() {
    let small_controls = "[...document.querySelectorAll('button, a, select, summary')]
        .filter((control) => control.checkVisibility() && control.offsetHeight < 44)
        .map((control) => control.ariaLabel ?? control.textContent)";
    let studio = setup(Database::Sqlite, []).start();
    let app = App::new(&studio.register("ada"), "react");
    app.save("notes.md", "Remember");
    let mut page = in_chromium_with("", TOUCH, &studio, &app);
    page.browser.call("browser_resize", json!({ "width": 375, "height": 800 }));
    for (view, sign) in [
        ("Chat", "Attach a picture"),
        ("Preview", "Fix bug"),
        ("Code", "Rename src/App.tsx"),
        ("Versions", "Restore v1"),
        ("Files", "Download notes.md"),
    ] {
        page.press(&format!("button \"{view}\""));
        page.sees(sign);
        assert_eq!(page.value(small_controls), json!([]), "{view}");
    }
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
        page.sees("button \"Resume\"");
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
    assert_lacks(page.sees("button \"Resume\""), &studio.model.base_url());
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
