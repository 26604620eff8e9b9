//! What a change does to the version that works.

use frontagent_testkit::{Reply, assert_has, assert_lacks};
use serde_json::{Value, json};

use super::{App, assert_passed, emma, meaning, page_saying, patching, setup};
use crate::client::{each, refused, succeeded};
use crate::fixtures::{Database, Studio, png};

fn page(words: &str) -> (&'static str, Reply) {
    ("code", Reply::file(&page_saying(words)))
}

/// A plan that changes nothing.
fn trying(acceptance: Value) -> (&'static str, Reply) {
    ("plan", Reply::json(json!({ "summary": "Try it", "steps": [], "acceptance": acceptance })))
}

/// An app whose one feature, Streaks, has passed QA as version 2. The model then goes on with `script`.
fn with_streaks(script: impl IntoIterator<Item = (&'static str, Reply)>) -> (Studio, App) {
    let steps = json!([{ "feature": "Streaks" }, { "expect": "Streaks" }]);
    let first = [emma(&["Streaks"]), patching("plan", "src/App.tsx", "Show streaks", steps), page("Streaks")];
    let studio = setup(Database::Sqlite, first.into_iter().chain(script)).start();
    let app = App::new(&studio.register("ada"), "react");
    let features = app.say("team", "@emma Habits")[1]["body"]["features"].take();
    assert_passed(&app.work("POST /cards/2", json!({ "features": features })));
    (studio, app)
}

fn verdicts(app: &App) -> Vec<String> {
    each(app.get("/versions")["versions"].as_array().unwrap(), "verdict")
}

#[test]
fn a_change_that_breaks_an_earlier_feature_is_held_until_it_is_mended() {
    let (studio, app) = with_streaks([
        patching("plan", "src/App.tsx", "Show goals", json!([{ "expect": "Goals" }])),
        patching("heal", "src/App.tsx", "Try again", json!([])),
        page("Goals"),
        page("Goals 1"),
        page("Goals 2"),
        page("Goals 3"),
        page("Goals and Streaks"),
    ]);
    let trial = app.say("engineer", "Show goals").pop().unwrap()["body"].take();
    assert_has(studio.model.prompt("heal"), "Streaks");
    assert_eq!(json!([trial["verdict"], trial["version"]]), json!(["failed", 3]), "{trial:#}");
    assert_eq!(app.get("/versions")["versions"][0]["failingFeatures"], json!(["Streaks"]));
    let project = app.get("");
    assert_eq!(json!([project["verdict"], project["resume"]]), json!(["passed", "mend"]));
    assert_lacks(app.file("src/App.tsx"), "Goals");

    assert_passed(&app.work("POST /retry", json!({})));
    assert_has(app.file("src/App.tsx"), "Goals and Streaks");
    assert_eq!(verdicts(&app)[..3], ["passed", "failed", "passed"]);

    let screen = app.get("/versions/4/diff")["screens"][0].take();
    let picture = |side: &str| {
        app.client
            .download(&format!("{}/pictures/{}", app.path, screen[side].as_str().unwrap()))
            .bytes()
            .unwrap()
    };
    assert!(picture("before").starts_with(b"\x89PNG") && picture("before") != picture("after"));
}

#[test]
fn a_failed_change_whose_fix_puts_the_files_back_leaves_the_verdict() {
    let (_studio, app) = with_streaks([
        patching("plan", "src/App.tsx", "Show goals", json!([{ "expect": "Goals" }])),
        patching("heal", "src/App.tsx", "Put it back", json!([])),
        page("Streaks {1 + {}}"),
        page("Streaks"),
    ]);
    let cards = app.say("engineer", "Show goals");
    assert_ne!(cards.last().unwrap()["body"]["verdict"], "passed");
    assert_eq!(verdicts(&app), ["passed", ""]);
    assert_eq!(app.get("")["verdict"], "passed");
}

#[test]
fn fix_bug_mends_a_manifest_that_was_saved_broken() {
    let studio = setup(Database::Sqlite, [trying(json!([{ "expect": "Habits" }]))]).start();
    let app = App::new(&studio.register("ada"), "react");
    let manifest = app.file("package.json");
    studio.model.set_outage("heal", Some(Reply::json(json!({ "content": manifest }))));
    app.save("src/App.tsx", &page_saying("Habits"));
    app.save("package.json", manifest.trim_end().trim_end_matches('}'));
    assert_has(app.refusal("POST /preview", Value::Null), "package.json");
    assert_passed(&app.work("POST /messages", json!({ "content": "Fix it", "errors": [] })));
    assert_has(app.served(&app.preview(), "/src/App.tsx"), "Habits");
}

#[test]
fn a_picture_is_the_thing_to_build() {
    let script = [
        emma(&["Streaks"]),
        patching(
            "plan",
            "src/App.tsx",
            "Copy it",
            json!([{ "feature": "Streaks" }, { "expect": "Streaks" }]),
        ),
        page("Streaks"),
        ("judge", Reply::json(json!({ "faults": [] }))),
    ];
    let studio = setup(Database::Sqlite, script).with("VISION", "on").start();
    let app = App::new(&studio.register("ada"), "react");
    let upload =
        |bytes: Vec<u8>| app.client.request(&format!("POST {}/pictures?name=a.png", app.path)).body(bytes);
    assert_has(refused(upload(b"<svg/>".into())), "400");
    let hash = succeeded(upload(png())).json::<Value>().unwrap()["hash"].take();
    let cards = app.work("POST /messages", json!({ "content": "@emma Build this", "pictures": [hash] }));
    assert_eq!(cards[0]["body"]["pictures"], json!([hash]));
    assert_passed(&app.work("POST /cards/2", json!({ "features": cards[1]["body"]["features"] })));
    assert_eq!(["features", "plan"].map(|label| studio.model.last(label).images()), [1, 1]);
}

#[test]
fn a_fault_that_qa_finds_and_no_fix_mends_counts_against_the_version_in_use() {
    let (_studio, app) = with_streaks([
        trying(json!([{ "feature": "Goals" }, { "expect": "Goals" }])),
        patching("heal", "src/App.tsx", "Try again", json!([])),
        page("Streaks {1 + {}}"),
        page("Streaks {2 + {}}"),
        page("Streaks {3 + {}}"),
    ]);
    app.say("team", "@qa try the goals");
    assert_eq!(verdicts(&app), ["failed", "failed", ""]);
    assert_eq!(app.get("/versions")["versions"][1]["failingFeatures"], json!(["Goals"]));
}

#[test]
fn a_first_build_that_failed_keeps_its_verdict_through_an_outage_and_is_not_built_anew() {
    let script = [
        patching("plan", "src/App.tsx", "Show streaks", json!([{ "expect": "Streaks" }])),
        patching("heal", "src/App.tsx", "Try again", json!([])),
        page("{1 + {}}"),
        page("{2 + {}}"),
        page("{3 + {}}"),
        page("{4 + {}}"),
        page("Streaks"),
        meaning("amend"),
    ];
    let studio = setup(Database::Sqlite, script).start();
    let app = App::new(&studio.register("ada"), "react");
    app.say("engineer", "Habits");
    let failed = app.get("/versions")["versions"][0].take();
    studio.model.set_outage("heal", Some(Reply::error(401, "no")));
    app.work("POST /retry", json!({}));
    let head = app.get("/versions")["versions"][0].take();
    assert_eq!(
        json!([head["number"], head["verdict"], head["problems"]]),
        json!([2, "failed", failed["problems"]])
    );

    assert_has(studio.model.prompt("plan"), "placeholder");
    assert_passed(&app.say("engineer", "Make it blue too"));
    assert_lacks(studio.model.prompt("plan"), "still a placeholder");
}

#[test]
fn an_agent_cannot_pass_by_emptying_an_earlier_feature() {
    let edit =
        ("create_file", json!({ "path": "src/App.tsx", "content": page_saying("Goals"), "overwrite": true }));
    let hand_over =
        |acceptance| Reply::calls(&[("hand_over", json!({ "text": "Done", "acceptance": acceptance }))]);
    let (studio, app) = with_streaks([
        ("team", Reply::calls(&[("read_file", json!({ "path": "src/App.tsx" })), edit])),
        ("team", hand_over(json!([{ "feature": "Streaks" }]))),
        ("team", hand_over(json!([]))),
        ("team", hand_over(json!([{ "feature": "Streaks" }, { "expect": "Goals" }]))),
    ]);
    let trial = app.say("agent", "Show goals").pop().unwrap()["body"].take();
    assert_has(studio.model.last("team").results().concat(), "steps with an expectation");
    assert_eq!(trial["verdict"], "failed", "{trial:#}");
}
