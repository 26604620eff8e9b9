//! The model refuses, fails, breaks off and hangs, at each stage of a chat, a build and a game.

use frontagent_testkit::{Designer, Latch, Reply, assert_has, assert_lacks, wait_until};
use serde_json::{Value, json};

use super::Page;
use crate::builder::{App, assert_passed, emma, mike, page_saying, patching, setup};
use crate::client::each;
use crate::fixtures::{Database, Setup, Studio, calling, saying, wording};

const PROVIDERS_WORDS: &str = "cluster seven said no";

/// Each with the reason that it should give.
fn faults() -> [(Reply, &'static str); 4] {
    [
        (Reply::error(400, PROVIDERS_WORDS), "model_refused"),
        (Reply::error(503, PROVIDERS_WORDS), "model_busy"),
        (Reply::ending("Half a", None), "model_broke_off"),
        (Reply::text("Half a").pausing_after("Half", &Latch::default()), "model_silent"),
    ]
}

fn impatient(setup: Setup) -> Studio {
    setup.with("LLM_TIMEOUT_MS", "2000").with("LLM_TIMEOUT_RETRIES", "0").start()
}

/// One page in each language.
struct Readers([(&'static str, Page); 2]);

impl Readers {
    fn of(studio: &Studio, path: &str) -> Self {
        Self(["en", "zh"].map(|language| {
            let mut page = Page::signed_in(studio, "ada", "/");
            page.value(&format!("localStorage.setItem('studio.language', '{language}')"));
            page.open(path);
            (language, page)
        }))
    }

    fn reload(&mut self, path: &str) {
        for (_, page) in &mut self.0 {
            page.open(path);
        }
    }

    /// Waits until the latest alert on each page is the sentence for `kind`.
    #[track_caller]
    fn are_told(&mut self, kind: &str) {
        for (language, page) in &mut self.0 {
            let source = wording(language, kind);
            let sentence = source.trim_matches(['\'', '"', '`', ',', ' ', '(', ')', '=', '>']);
            wait_until(&format!("the page says {sentence}"), || {
                let alert = page.value(
                    "[...document.querySelectorAll('[role=alert], [data-problem]')].at(-1)?.innerText ?? ''",
                );
                alert.as_str().unwrap().contains(sentence)
            });
            assert_tells_no_detail(page.value("document.body.innerText").as_str().unwrap());
        }
    }
}

#[track_caller]
fn assert_tells_no_detail(text: &str) {
    for detail in [PROVIDERS_WORDS, "127.0.0.1", "LLM_TIMEOUT"] {
        assert_lacks(text, detail);
    }
}

/// Makes the model fail at `stage` in each way. `begin` sets the work going, which Resume then takes up each time.
fn fail_at(
    stage: &str,
    studio: &Studio,
    app: &App,
    readers: &mut Readers,
    resume: &str,
    begin: impl FnOnce(),
) {
    let mut begin = Some(begin);
    for (fault, kind) in faults() {
        studio.model.set_outage(stage, Some(fault));
        match begin.take() {
            Some(begin) => begin(),
            None => drop(app.client.ok(resume, json!({}))),
        }
        let card = app.rest().pop().unwrap();
        assert_eq!(card["problem"]["reason"]["kind"], kind, "at {stage}: {card:#}");
        let project = app.get("");
        assert_eq!(project["resume"], "continue", "{kind} at {stage}");
        assert_tells_no_detail(&project.to_string());
        assert_lacks(
            each(app.get("/versions")["versions"].as_array().unwrap(), "verdict").concat(),
            "failed",
        );
        readers.are_told(kind);
    }
    studio.model.set_outage(stage, None);
}

#[test]
fn in_a_chat() {
    let studio = impatient(Setup::new(Database::Sqlite, [saying("Whole")]));
    let chat = studio.register("ada").converse();
    let path = format!("/c/{}", chat.id);
    let mut readers = Readers::of(&studio, &path);
    let ask = || {
        let question = chat.messages().first().map(|question| question["id"].clone());
        chat.begin(json!({ "content": "Why?", "replaces": question })).last().unwrap()
    };
    for is_after_a_tool in [false, true] {
        for (fault, kind) in faults() {
            let mut reply = fault.clone();
            if is_after_a_tool {
                let model = studio.model.clone();
                let (_, call) = calling(&[("list_files", json!({}))]);
                reply = call.after(move || model.set_outage("chat", Some(fault.clone())));
            }
            studio.model.set_outage("chat", Some(reply));
            assert_tells_no_detail(&ask().to_string());
            let messages = chat.messages();
            assert_eq!(each(&messages, "status"), ["done", "failed"]);
            assert_eq!(messages[1]["problem"]["reason"]["kind"], kind);
            assert_eq!(messages[1]["parts"][0]["type"] == "tool", is_after_a_tool);
            readers.reload(&path);
            readers.are_told(kind);
        }
    }
    assert_has(studio.admin().get("/api/admin/failures").to_string(), PROVIDERS_WORDS);
    studio.model.set_outage("chat", None);
    ask();
    assert_eq!(each(&chat.messages(), "content"), ["Why?", "Whole"]);
}

#[test]
fn in_a_build() {
    let script = [
        mike(),
        emma(&["Streaks"]),
        patching("plan", "src/App.tsx", "Show", json!([{ "feature": "Streaks" }, { "expect": "Streaks" }])),
        patching("heal", "src/App.tsx", "Mend", json!([])),
        ("code", Reply::file(&page_saying("Streaks {1 + {}}"))),
        ("code", Reply::file(&page_saying("Streaks"))),
    ];
    let studio = impatient(setup(Database::Sqlite, script));
    let app = App::new(&studio.register("ada"), "react");
    let mut readers = Readers::of(&studio, &app.path.replace("/api/projects", "/build"));
    let retry = format!("POST {}/retry", app.path);
    let resume = || drop(app.ok("POST /retry", json!({})));
    let answer = |answer: fn(&Value) -> Value| {
        let card = app.work("POST /retry", json!({})).pop().unwrap();
        app.ok(&format!("POST /cards/{}", card["position"]), answer(&card["body"]));
    };

    fail_at("sharpen", &studio, &app, &mut readers, &retry, || {
        app.ok("POST /messages", json!({ "content": "Habits" }));
    });
    fail_at("features", &studio, &app, &mut readers, &retry, || {
        answer(|_| json!({ "prompt": "Rich habits" }))
    });
    fail_at("plan", &studio, &app, &mut readers, &retry, || {
        answer(|body| json!({ "features": body["features"] }))
    });
    fail_at("code", &studio, &app, &mut readers, &retry, resume);
    let planned = studio.model.count("plan");
    fail_at("heal", &studio, &app, &mut readers, &retry, resume);
    assert_passed(&app.work("POST /retry", json!({})));
    assert_eq!((studio.model.count("plan"), &app.get("")["resume"]), (planned, &Value::Null));
}

#[test]
fn in_a_game() {
    let studio = impatient(setup(Database::Sqlite, Designer::default().script()));
    let ada = studio.register("ada");
    studio.model.set_outage("design", Some(Reply::error(401, PROVIDERS_WORDS)));
    let game = App::of(&ada, &ada.ok("POST /api/games", json!({ "brief": "A tiny bakery" })));
    game.rest();
    studio.model.set_outage("design", None);
    let mut readers = Readers::of(&studio, &game.path.replace("/api/projects", "/games"));
    let retry = format!("POST {}/resume", game.path.replace("projects", "games"));
    let resume = || drop(ada.ok(&retry, json!({})));

    fail_at("design gameplay", &studio, &game, &mut readers, &retry, resume);
    fail_at("design economy", &studio, &game, &mut readers, &retry, resume);
    let designed = studio.model.count("design gameplay");
    for (fault, kind) in faults() {
        studio.model.set_outage("draw bush", Some(fault));
        resume();
        assert_eq!(game.rest().pop().unwrap()["problem"]["reason"]["kind"], "images_missing", "{kind}");
        assert_eq!(game.get("")["resume"], "mend");
        assert_tells_no_detail(&game.get("").to_string());
    }
    studio.model.set_outage("draw bush", None);
    resume();
    assert_passed(&game.rest());
    assert_eq!((studio.model.count("design gameplay"), &game.get("")["resume"]), (designed, &Value::Null));
}
