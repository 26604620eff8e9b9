//! The Games area, as its user meets it.

use frontagent_testkit::{Designer, Latch, Reply, assert_has, assert_lacks};
use serde_json::json;

use super::Page;
use crate::builder::{App, setup};
use crate::client::each;
use crate::fixtures::Database;

#[test]
fn from_a_brief_to_a_changed_game_played_beside_the_first() {
    let (designer, latch) = (Designer::default().with_a_cat(), Latch::default());
    let misnamed = designer.altered("economy", r#""verb":"pick""#, r#""verb":"pluck""#);
    let held = Reply::json(designer.output("economy")).pausing_after("{", &latch);
    let designer = designer.answering("design economy", [misnamed]).answering("redesign economy", [held]);
    let studio = setup(Database::Sqlite, designer.script()).start();
    let ada = studio.register("ada");
    let mut page = Page::signed_in(&studio, "ada", "/");
    page.press("link \"Games\"");
    page.press("button \"Cosy");
    page.fill("textarea", "A tiny bakery");
    page.passes("the games' home");
    page.press("button \"Make the game\"");

    page.wait_for("[data-tool=economy][data-state=repairing]");
    page.wait_for("[data-edge='gameplay economy'][data-state=open]");
    page.sees("pluck");
    page.passes("the pipeline");
    latch.open();
    let game = App::of(&ada, &ada.get("/api/games")["projects"][0]);
    let work = game.rest().pop().unwrap()["body"].take();
    assert_eq!(
        json!([work["verdict"], work["playtest"]["isWon"], work["faults"][0]["isMended"]]),
        json!(["passed", true, true]),
        "{work:#}"
    );
    assert_has(studio.model.prompt("design gameplay"), "to unwind");
    assert_eq!(
        (game.get("")["title"].take(), ada.get("/api/projects")["projects"].take()),
        (json!("Bramble Bakery"), json!([]))
    );

    page.sees("The bot won");
    page.press("button \"Open the shop\"");
    page.sees("Hazel");
    page.press("button \"Assets\"");
    page.sees("A round green bush");
    page.passes("the assets");
    page.press("button \"Requests\"");
    page.press("button \"Redesign Economy");
    page.sees("Must appear: pick");

    // The game is where it was left, and not at its title screen again.
    page.press("button \"Play\"");
    assert_lacks(page.sees("Hazel"), "Open the shop");

    page.enter("textarea", "make the hero a cat");
    frontagent_testkit::wait_until("the change is begun", || {
        game.get("")["cards"].as_array().unwrap().len() == 4
    });
    let work = game.rest().pop().unwrap()["body"].take();
    assert_eq!(
        each(work["tools"].as_array().unwrap(), "id"),
        ["character", "asset_manifest", "copywriting"],
        "{work:#}"
    );
    page.press("button \"Pipeline\"");
    page.wait_for("[data-tool=layout][data-state=kept]");
    page.press("button \"Design\"");
    page.sees("A ginger cat with long ears");
    page.passes("the design");
    page.press("button \"History\"");
    page.sees("v3");
    page.passes("the history");
    page.press("button \"Play both\"");
    page.snapshot_when("both games", |snapshot| snapshot.matches("button \"Open the shop\"").count() == 2);
    let changed = ada.get(&format!("{}/comparison?a=2&b=3", game.path.replace("projects", "games")));
    assert_eq!(each(changed["tools"].as_array().unwrap(), "tool"), ["character", "asset_manifest"]);
}
