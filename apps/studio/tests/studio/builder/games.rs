//! A game whose making is cut short.

use frontagent_testkit::{Designer, Latch, Reply, assert_has, wait_until};
use serde_json::{Value, json};

use super::{App, setup};
use crate::client::each;
use crate::fixtures::Database;

on_each_database!(a_stopped_design_is_kept_and_goes_on_within_the_token_limit);

fn a_stopped_design_is_kept_and_goes_on_within_the_token_limit(database: Database) {
    let never = Reply::text("{").pausing_after("{", &Latch::default());
    let designer = Designer::default().first("design economy", never);
    let studio = setup(database, designer.script()).start();
    let ada = studio.register("ada");
    assert_has(ada.refusal("POST /api/games", json!({ "brief": " " })), "the brief is empty");
    let game = App::of(&ada, &ada.ok("POST /api/games", json!({ "brief": "A tiny bakery" })));
    let route = game.path.replace("projects", "games");
    let asked = |label: &str| studio.model.labels().iter().filter(|asked| *asked == label).count();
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
