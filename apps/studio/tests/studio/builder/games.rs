//! A game whose making fails or is cut short, and what can then be resumed.

use frontagent_testkit::{Designer, Latch, Reply, assert_has, assert_lacks, wait_until};
use serde_json::{Value, json};

use super::{App, assert_passed, setup};
use crate::client::{Client, each};
use crate::fixtures::{Database, Studio};

/// A bot that never names a move.
const STUCK_BOT: &str = "export function install(_session, _page, stage) {
  stage.game.loop.sleep()
  window.playtest = { next: () => new Promise(() => {}) }
}";

on_each_database!(a_stopped_design_is_kept_and_goes_on_within_the_token_limit);

fn a_stopped_design_is_kept_and_goes_on_within_the_token_limit(database: Database) {
    let designer = Designer::default().first("design economy", never());
    let studio = setup(database, designer.script()).start();
    let ada = studio.register("ada");
    assert_has(ada.refusal("POST /api/games", json!({ "brief": " " })), "is empty");
    let game = App::of(&ada, &ada.ok("POST /api/games", json!({ "brief": "A tiny bakery" })));
    let route = game.path.replace("projects", "games");
    let asked = |label: &str| times_asked(&studio, label);
    wait_until("the economy is asked for", || asked("design economy") == 1);
    game.ok("POST /stop", Value::Null);
    let design = ada.get(&format!("{route}/versions/2"));
    assert_has(design["document"].as_str().unwrap(), "## Gameplay");
    assert_eq!(design["isPlayable"], false);
    assert_has(game.refusal("PUT /share", Value::Null), "can't be played yet");

    studio.admin().ok(
        "PATCH /api/admin/settings",
        json!({ "projectTokenLimit": game.get("")["tokens"].as_i64().unwrap() + 6_000 }),
    );
    ada.ok(&format!("POST {route}/resume"), json!({}));
    assert_eq!(game.rest().pop().unwrap()["problem"]["code"], "token_limit");
    assert_eq!((asked("design gameplay"), asked("design economy")), (1, 2));
    assert_eq!(each(game.get("/versions")["versions"].as_array().unwrap(), "summary"), ["A tiny bakery"; 3]);

    let app = App::new(&ada, "react").path.replace("projects", "games");
    assert_has(ada.refusal(&format!("POST {app}/resume"), json!({})), "no such game");
    assert_has(ada.refusal(&format!("GET {route}/files/..%2F..%2Fstudio.db"), Value::Null), "no such file");
    assert_eq!(ada.get("/api/games")["projects"].as_array().unwrap().len(), 1);
}

#[test]
fn images_that_are_refused_fail_the_game_and_resume_is_there_exactly_while_they_are_missing() {
    let unpaid = Reply::error(402, "Insufficient balance");
    let designer = Designer::default().first("draw pie", unpaid.clone()).first("draw pie", unpaid);
    let studio = setup(Database::Sqlite, designer.script()).start();
    let game = new_game(&studio.register("ada"), json!({ "brief": "A tiny bakery" }));
    let card = game.rest().pop().unwrap();
    assert_eq!(card["status"], "failed");
    assert_eq!(card["problem"]["reason"], json!({ "kind": "images_missing", "count": 1 }), "{card:#}");
    assert_lacks(card.to_string(), "Insufficient balance");
    assert_eq!(verdict_and_resume(&game), json!(["failed", "mend"]));
    let unillustrated = game.get("")["head"].take();

    let card = ask_of(&game, "resume", json!({})).pop().unwrap();
    assert_eq!(card["problem"]["reason"]["kind"], "images_missing", "{card:#}");
    assert_eq!(verdict_and_resume(&game), json!(["failed", "mend"]));

    assert_passed(&ask_of(&game, "resume", json!({})));
    assert_eq!(verdict_and_resume(&game), json!(["passed", null]));
    assert_eq!(
        ["draw pie", "draw bush", "design gameplay"].map(|label| times_asked(&studio, label)),
        [3, 1, 1]
    );
    let finished = game.get("")["head"].take();

    game.ok(&format!("POST /versions/{unillustrated}/restore"), Value::Null);
    assert_eq!(verdict_and_resume(&game), json!(["failed", "continue"]));
    assert_passed(&ask_of(&game, "resume", json!({})));
    assert_eq!(times_asked(&studio, "draw pie"), 4);

    game.ok(&format!("POST /versions/{finished}/restore"), Value::Null);
    assert_eq!(verdict_and_resume(&game), json!(["passed", null]));
}

#[test]
fn a_change_that_changes_nothing_says_so_and_one_that_is_stopped_keeps_its_parent() {
    let idle = json!({ "orders": [{ "tool": "story", "instruction": "Make it nicer" }] });
    let designer = Designer::default()
        .with_a_cat()
        .first("change", Reply::json(idle))
        .first("redesign asset_manifest", never());
    let studio = setup(Database::Sqlite, designer.script()).start();
    let game = new_game(&studio.register("ada"), json!({ "brief": "A tiny bakery" }));
    assert_passed(&game.rest());

    let card = ask_of(&game, "changes", json!({ "content": "make it nicer" })).pop().unwrap();
    assert_eq!(
        json!([card["body"]["isUnchanged"], card["body"]["version"]]),
        json!([true, null]),
        "{card:#}"
    );
    assert_eq!(game.get("")["head"], 2);
    assert_eq!(verdict_and_resume(&game), json!(["passed", null]));

    game.client.ok(&game_route(&game, "changes"), json!({ "content": "make the hero a cat" }));
    wait_until("the change is half made", || times_asked(&studio, "redesign asset_manifest") == 1);
    game.ok("POST /stop", Value::Null);
    assert_eq!(game.rest().pop().unwrap()["body"]["version"], 3);
    assert_eq!(game.get("")["head"], 2);
    assert_eq!(verdict_and_resume(&game), json!(["passed", "continue"]));

    assert_passed(&ask_of(&game, "resume", json!({})));
    let newest = game.get("/versions")["versions"][0].take();
    assert_eq!(json!([game.get("")["head"], newest["number"], newest["parent"]]), json!([4, 4, 2]));
    assert_eq!(times_asked(&studio, "change"), 2);
}

#[test]
fn an_outage_is_no_fault_of_the_design_and_a_chinese_brief_gets_a_chinese_document() {
    // So long a wait fails the request at once.
    let down = Reply::error(503, "Upstream is down").header("retry-after", "600");
    let studio =
        setup(Database::Sqlite, Designer::default().answering("design economy", [down]).script()).start();
    let game = new_game(&studio.register("ada"), json!({ "brief": "一家小小的面包房", "persona": "cosy" }));
    let card = game.rest().pop().unwrap();
    assert_eq!(card["problem"]["reason"]["kind"], "model_busy", "{card:#}");
    assert_lacks(card.to_string(), "Upstream is down");
    let work = &card["body"];
    assert_eq!(json!([work["faults"], work["revisions"]]), json!([[], 0]));
    assert!(work["tools"].as_array().unwrap().iter().all(|tool| tool["progress"] != "failed"), "{work:#}");
    assert_eq!(verdict_and_resume(&game), json!(["unfinished", "continue"]));

    let design = game.client.get(&format!("{}/versions/2", game.path.replace("projects", "games")));
    let document = design["document"].as_str().unwrap();
    for chinese in ["**简述：**", "晚上玩来放松", "## 玩法", "### 核心循环"] {
        assert_has(document, chinese);
    }
    assert_lacks(document, "## Gameplay");
}

#[test]
fn a_game_over_32_mib_is_kept_and_a_playtest_that_runs_out_of_time_is_no_fault_of_it() {
    let studio =
        setup(Database::Sqlite, Designer::default().first("design economy", never()).script()).start();
    let game = new_game(&studio.register("ada"), json!({ "brief": "A tiny bakery" }));
    wait_until("the economy is asked for", || times_asked(&studio, "design economy") == 1);
    game.ok("POST /stop", Value::Null);
    game.save("src/runtime/playtest/install.ts", STUCK_BOT);
    let ballast = "a".repeat(1_000_000);
    for number in 0..34 {
        game.save(&format!("ballast/{number}.txt"), &ballast);
    }

    let card = ask_of(&game, "resume", json!({})).pop().unwrap();
    let work = &card["body"];
    assert_eq!(
        json!([card["status"], card["problem"], work["omissions"], work["playtest"], work["faults"]]),
        json!(["done", null, ["playtest_timed_out"], null, []]),
        "{card:#}"
    );
    assert_eq!(game.get("")["head"], work["version"]);
    assert_eq!(verdict_and_resume(&game), json!(["unverified", "continue"]));
    let files = game.get("/files")["files"].take();
    let bytes: u64 = files.as_array().unwrap().iter().map(|file| file["size"].as_u64().unwrap()).sum();
    assert!(bytes > 32 << 20, "{bytes}");
}

fn never() -> Reply {
    Reply::text("{").pausing_after("{", &Latch::default())
}

#[track_caller]
fn new_game(client: &Client, game: Value) -> App {
    App::of(client, &client.ok("POST /api/games", game))
}

fn game_route(game: &App, action: &str) -> String {
    format!("POST {}/{action}", game.path.replace("projects", "games"))
}

/// Returns the cards, once the work that the request starts has ended.
#[track_caller]
fn ask_of(game: &App, action: &str, body: Value) -> Vec<Value> {
    game.client.ok(&game_route(game, action), body);
    game.rest()
}

#[track_caller]
fn verdict_and_resume(game: &App) -> Value {
    let project = game.get("");
    json!([project["verdict"], project["resume"]])
}

fn times_asked(studio: &Studio, label: &str) -> usize {
    studio.model.labels().iter().filter(|asked| *asked == label).count()
}
