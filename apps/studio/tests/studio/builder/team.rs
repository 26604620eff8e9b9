//! The waits for the user, the end of a job, and the limits on tokens.

use frontagent_testkit::{Latch, Reply, assert_has, assert_lacks, wait_until};
use serde_json::{Value, json};

use super::{App, emma, meaning, mike, outline, page_saying, patching, setup};
use crate::client::each;
use crate::fixtures::{Database, saying};

on_each_database!(a_wait_survives_a_crash_and_work_can_be_tried_again, a_user_at_the_token_limit_is_stopped);

fn a_wait_survives_a_crash_and_work_can_be_tried_again(database: Database) {
    let never = Latch::default();
    let hanging = ("features", Reply::text("{").pausing_after("{", &never));
    let script = [("sharpen", Reply::text("no JSON")), mike(), hanging, emma(&["Streaks"])];
    let studio = setup(database, script).start();
    let app = App::new(&studio.register("ada"), "react");
    assert_eq!(outline(&app.say("team", "习惯打卡")), ["user done", "mike waiting"]);
    assert_has(studio.model.prompt("sharpen"), "That reply was refused");
    assert_has(studio.model.prompt("sharpen"), "in the language of the user");
    wait_until("it is named", || app.get("")["title"] == "Daily Steps");

    let studio = studio.kill().start();
    let app = app.at(&studio.origin);
    assert_has(app.refusal("POST /cards/2", json!({ "keep": 1 })), "give `prompt` to Mike");
    app.ok("POST /cards/2", json!({ "prompt": "Rich habits, edited" }));
    wait_until("Emma is at work", || app.get("")["cards"][2]["status"] == "running");
    assert_has(app.refusal("POST /messages", json!({ "content": "More" })), "409 project_busy");
    assert_has(app.refusal("PUT /file", json!({ "path": "a", "content": "" })), "409 project_busy");

    let studio = studio.kill().start();
    let app = app.at(&studio.origin);
    assert_has(app.rest()[2]["problem"]["error"].as_str().unwrap(), "the server stopped");
    let cards = app.work("POST /retry", json!({}));
    assert_eq!(outline(&cards)[1..], ["mike done", "emma failed", "emma waiting"]);
    assert_has(studio.model.prompt("features"), "Rich habits, edited");

    let studio = studio.kill().start();
    let app = app.at(&studio.origin);
    assert_has(app.refusal("POST /cards/2", json!({ "prompt": "Twice" })), "404");
    let none = json!({ "features": [{ "title": "Streaks", "detail": "", "isWanted": false }] });
    assert_has(app.refusal("POST /cards/4", none), "tick at least one");
    assert_eq!(
        outline(&app.say("engineer", "@Mike again"))[3..],
        ["emma skipped", "user done", "mike waiting"]
    );
}

fn a_user_at_the_token_limit_is_stopped(database: Database) {
    let studio = setup(database, [mike(), saying("Hello")]).start();
    let (ada, admin) = (studio.register("ada"), studio.admin());
    let app = App::of(&ada, &ada.ok("POST /api/projects", json!({ "title": "Habits" })));
    let limit = |name: &str, tokens: i64| admin.ok("PATCH /api/admin/settings", json!({ name: tokens }));
    app.say("team", "Habits");
    let spent = app.get("")["tokens"].as_i64().unwrap();
    assert!(spent > 0 && ada.get("/api/builder")["tokensUsed"] == spent);

    limit("projectTokenLimit", spent + 1);
    let problem = app.say("engineer", "Habits").pop().unwrap()["problem"].take();
    assert_eq!(problem["code"], "token_limit");
    assert_has(problem["error"].as_str().unwrap(), "this project's limit");
    assert_eq!(app.get("")["tokens"], spent);

    limit("userTokenLimit", spent);
    let clearly =
        format!("429 token_limit: your monthly limit of {spent} tokens is reached. The admin can raise it");
    assert_eq!(App::new(&ada, "vue").refusal("POST /messages", json!({ "content": "More" })), clearly);
    assert_eq!(ada.refusal(&ada.converse().line("POST /messages"), json!({ "content": "Hi" })), clearly);
    assert_eq!(studio.model.labels(), ["sharpen"]);
    assert_eq!(studio.register("bob").converse().say("Hi").pop().unwrap()["content"], "Hello");
}

#[test]
fn qa_gives_up_after_three_fixes_and_says_what_still_fails() {
    let steps = |features: &[&str]| -> Value {
        features.iter().flat_map(|title| [json!({ "feature": title }), json!({ "expect": title })]).collect()
    };
    let mut script = vec![
        emma(&["Streaks", "Goals"]),
        patching("plan", "src/App.tsx", "Too few", steps(&["Goals", "Badges"])),
        patching("plan", "src/App.tsx", "Show both", steps(&["Streaks", "Goals"])),
        patching("plan", "src/App.tsx", "Reword it", json!([])),
        patching("heal", "src/App.tsx", "Try again", json!([])),
        ("answer", Reply::text("See src/App.tsx:2")),
        meaning("new"),
    ];
    // The first tries fail at the type check, which is quick.
    let pages = ["{1 + {}}", "{2 + {}}", "{3 + {}}", "Goals", "My Goals"];
    script.extend(pages.map(|words| ("code", Reply::file(&page_saying(words)))));
    let studio = setup(Database::Sqlite, script).start();
    let app = App::new(&studio.register("ada"), "react");
    let features = app.say("team", "@emma Habits")[1]["body"]["features"].take();
    assert_eq!(
        outline(&app.say("team", "@bob what are goals?"))[1..],
        ["emma waiting", "user done", "bob done"]
    );
    let trial = app.work("POST /cards/2", json!({ "features": features })).pop().unwrap()["body"].take();

    assert_has(studio.model.prompt("plan"), r#"needs {"feature":"Streaks"}"#);
    assert_has(studio.model.prompt("plan"), "\"Badges\" is not among the features");
    assert_eq!(
        (&trial["verdict"], trial["fixes"].as_array().unwrap().len()),
        (&json!("failed"), 3),
        "{trial:#}"
    );
    assert_eq!(each(trial["features"].as_array().unwrap(), "progress"), ["failed", "passed"]);
    assert_has(trial["features"][0]["detail"].as_str().unwrap(), "the page doesn't show that text");

    let trial = app.say("team", "Reword the heading").pop().unwrap()["body"].take();
    assert_eq!(json!([trial["verdict"], trial["stillFailing"]]), json!(["failed", ["Streaks"]]));
    let head = app.get("/versions")["versions"][0].take();
    assert_eq!(
        json!([head["number"], head["verdict"], head["failingFeatures"]]),
        json!([3, "failed", ["Streaks"]])
    );

    app.work("POST /messages", json!({ "content": "Fix it", "errors": ["TypeError: in the console"] }));
    for known in [
        "TypeError: in the console",
        "of \"Streaks\"",
        r#"these titles:
["Streaks"]"#,
    ] {
        assert_has(studio.model.prompt("plan"), known);
    }
}

#[test]
fn a_stopped_build_is_kept_and_never_shown() {
    let steps = ["src/App.tsx", "index.html"].map(
        |path| json!({ "action": "apply_patch", "params": { "path": path, "codeDescription": "Change it" } }),
    );
    let script = [
        ("plan", Reply::json(json!({ "summary": "Half", "steps": steps }))),
        ("code app", Reply::file(&page_saying("Unchecked"))),
        ("code index", Reply::text("`").pausing_after("`", &Latch::default())),
    ];
    let studio = setup(Database::Sqlite, script).start();
    let app = App::new(&studio.register("ada"), "react");
    app.ok("POST /messages", json!({ "content": "Habits", "mode": "engineer" }));
    wait_until("one file is written", || app.get("")["cards"][1]["body"]["steps"][0]["progress"] == "passed");
    app.ok("POST /stop", Value::Null);
    assert_eq!(outline(&app.rest()), ["user done", "alex stopped"]);
    assert_lacks(app.file("src/App.tsx"), "Unchecked");
    assert_eq!(app.ok("POST /versions/2/restore", Value::Null)["verdict"], "unfinished");
    assert_has(app.file("src/App.tsx"), "Unchecked");
}

#[test]
fn the_model_decides_that_a_message_is_a_question_which_leaves_a_card_waiting() {
    let script =
        [emma(&["Streaks"]), meaning("question"), ("answer", Reply::text("Nothing yet, in src/App.tsx:1"))];
    let studio = setup(Database::Sqlite, script).start();
    let app = App::new(&studio.register("ada"), "react");
    app.say("team", "@emma Habits");
    let cards = app.say("team", "Could you tell me what is stored?");
    assert_eq!(outline(&cards)[1..], ["emma waiting", "user done", "alex done"]);
    assert_eq!(cards[3]["text"], "Nothing yet, in src/App.tsx:1");
}
