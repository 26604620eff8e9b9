//! Work on a game that fails, is stopped or changes nothing, as its user sees it.

use frontagent_testkit::{Designer, Latch, Reply, assert_has, assert_lacks, wait_until};
use serde_json::{Value, json};

use super::Page;
use crate::builder::{App, setup};
use crate::fixtures::Database;

const RESUME: &str = "button \"Resume\"";
const TYPED: &str = "document.querySelector('textarea').value";
const MAKE: &str = "button[aria-label='Make the game']";

#[test]
fn a_draft_survives_a_reload_and_an_outage_reads_as_one_in_both_languages() {
    let down = Reply::error(503, "Upstream is down").header("retry-after", "600");
    let studio =
        setup(Database::Sqlite, Designer::default().answering("design economy", [down]).script()).start();
    let ada = studio.register("ada");
    let mut page = Page::signed_in(&studio, "ada", "/games");
    page.fill("textarea", "With a fox");
    page.press("button \"Cosy");
    page.press("button \"Moon mine\"");
    page.press("button \"Penguin picnic\"");
    page.open("/games");
    page.sees("Unwinds in the evening");
    assert_eq!(page.value(TYPED), "With a fox\nCatch fish and feed three hungry baby penguins");

    page.wait_for(&format!("{MAKE}:enabled"));
    page.browser.call("browser_click", json!({ "selector": MAKE, "double": true }));
    page.wait_for("[data-tool=gameplay]");
    let games = ada.get("/api/games")["projects"].take();
    assert_eq!(games.as_array().unwrap().len(), 1);
    App::of(&ada, &games[0]).rest();
    let seen = page.sees(RESUME);
    assert_has(&seen, "Interrupted");
    for blame in ["Failed", "Contract broken", "Upstream is down"] {
        assert_lacks(&seen, blame);
    }
    assert_eq!(page.game_stage("design"), "Could not run");

    page.fill("textarea", "add a boat");
    page.open(&format!("/games/{}", games[0]["id"].as_str().unwrap()));
    page.wait_for("textarea");
    assert_eq!(page.value(TYPED), "add a boat");
    page.open("/games");
    page.wait_for("textarea");
    assert_eq!(page.value(TYPED), "");

    page.value("localStorage.setItem('studio.language', 'zh')");
    page.open(&format!("/games/{}", games[0]["id"].as_str().unwrap()));
    page.wait_for("[data-tool=economy]");
    page.click("[data-tool=economy]");
    assert_has(page.sees("行动能实现核心循环"), "已中断");
    let problem = page.value("document.querySelector('[data-problem=model_failed]').innerText");
    assert!(!problem.as_str().unwrap().contains(|letter: char| letter.is_ascii_alphabetic()), "{problem}");
}

#[test]
fn missing_images_read_as_failed_until_resume_makes_them_and_a_phone_gives_the_game_its_screen() {
    let designer = Designer::default().first("draw pie", Reply::error(402, "Insufficient balance"));
    let studio = setup(Database::Sqlite, designer.script()).start();
    let ada = studio.register("ada");
    let made = ada.ok("POST /api/games", json!({ "brief": "A tiny bakery" }));
    let game = App::of(&ada, &made);
    game.rest();
    let mut page = Page::signed_in(&studio, "ada", &format!("/games/{}", made["id"].as_str().unwrap()));
    let seen = page.sees("Images missing");
    assert_lacks(&seen, "Playtest passed");
    assert_lacks(&seen, "The bot won");
    assert_eq!(page.game_stage("assets"), "Failed");
    assert_eq!(page.game_stage("playtest"), "Not done");

    page.press(RESUME);
    page.no_longer_sees(RESUME);
    game.rest();
    assert_lacks(page.sees("Playtest passed"), RESUME);
    page.press("button \"History\"");
    page.press("button \"Restore v2");
    page.sees(RESUME);
    game.ok("POST /versions/3/restore", Value::Null);
    page.no_longer_sees(RESUME);

    page.browser.call("browser_resize", json!({ "width": 375, "height": 800 }));
    page.press("button \"Play\"");
    page.sees("Turn your phone");
    page.passes("a game on an upright phone");
    page.browser.call("browser_resize", json!({ "width": 800, "height": 375 }));
    page.no_longer_sees("Turn your phone");
    page.press("button \"Full screen\"");
    page.sees("Leave full screen");
    page.wait_for("iframe");
    let share = page.value("document.querySelector('iframe').clientHeight / innerHeight");
    assert!(share.as_f64().unwrap() > 0.85, "{share}");
}

#[test]
fn a_change_says_when_it_changed_nothing_or_is_held_and_history_compares_before_with_after() {
    let idle = json!({ "orders": [{ "tool": "story", "instruction": "Make it nicer" }] });
    let readings = [Reply::error(402, "Insufficient balance"), Reply::json(json!({ "intent": "continue" }))];
    let designer = Designer::default()
        .with_a_cat()
        .first("change", Reply::json(idle))
        .first("redesign asset_manifest", Reply::text("{").pausing_after("{", &Latch::default()))
        .answering("classify", readings);
    let studio = setup(Database::Sqlite, designer.script()).start();
    let has_asked = |label: &str| studio.model.labels().iter().any(|asked| asked == label);
    let ada = studio.register("ada");
    let made = ada.ok("POST /api/games", json!({ "brief": "A tiny bakery" }));
    let game = App::of(&ada, &made);
    game.rest();
    let mut page = Page::signed_in(&studio, "ada", &format!("/games/{}", made["id"].as_str().unwrap()));

    page.tell_game("make it nicer");
    wait_until("the change is begun", || has_asked("change"));
    game.rest();
    assert_lacks(page.sees("Nothing changed"), RESUME);

    page.tell_game("make the hero a cat");
    wait_until("the change is half made", || has_asked("redesign asset_manifest"));
    page.press("button \"Stop");
    page.sees("The game that you had, v2, stays in use");

    // This fails while the model reads the message, so there is no card of the pipeline's to carry the problem.
    page.tell_game("go on");
    page.wait_for("[data-problem=model_failed]");
    game.rest();
    page.press(RESUME);
    page.no_longer_sees(RESUME);
    game.rest();
    page.sees("Made v4");
    page.press("button \"History\"");
    page.sees("What differs");
    let pair = "[...document.querySelectorAll('[aria-label=\"Compare two versions\"] select')].map((side) => side.value)";
    assert_eq!(page.value(pair), json!(["2", "4"]));
}

impl Page {
    /// Returns the name of the mark beside this stage, on the first card.
    #[track_caller]
    fn game_stage(&mut self, stage: &str) -> Value {
        self.value(&format!("document.querySelector('[data-stage={stage}] [role=img]').ariaLabel"))
    }

    /// Waits until the page knows that the last work has ended, as Enter sends nothing before that.
    #[track_caller]
    fn tell_game(&mut self, words: &str) {
        self.fill("textarea", words);
        self.wait_for("button[aria-label^=Send]:enabled");
        self.key("Enter");
    }
}
