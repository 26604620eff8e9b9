//! One user can't use up what all share.

use frontagent_testkit::{Latch, Reply, assert_has};
use serde_json::{Value, json};

use crate::builder::{App, setup};
use crate::client::refused;
use crate::fixtures::{Database, Setup, calling, saying};

on_each_database!(builds_projects_and_disk_are_limited_for_each_user);

fn builds_projects_and_disk_are_limited_for_each_user(database: Database) {
    let hanging = ("sharpen", Reply::text("{").pausing_after("{", &Latch::default()));
    let studio = setup(database, [hanging]).start();
    let limits = json!({ "userBuildLimit": 1, "userProjectLimit": 2, "userDiskLimit": 1 });
    studio.admin().ok("PATCH /api/admin/settings", limits);
    let (ada, bob) = (studio.register("ada"), studio.register("bob"));
    let (first, second) = (App::new(&ada, "react"), App::new(&ada, "react"));
    assert_has(ada.refusal("POST /api/projects", json!({})), "429 share_used_up");

    let habits = || json!({ "content": "Habits" });
    first.ok("POST /messages", habits());
    assert_has(second.refusal("POST /messages", habits()), "429 share_used_up");
    App::new(&bob, "react").ok("POST /messages", habits());
    first.ok("POST /stop", Value::Null);
    second.ok("POST /messages", habits());

    let large = "a".repeat(600_000);
    let chat = ada.converse();
    chat.attach("one.txt", large.clone());
    assert_has(refused(chat.upload("two.txt", large.clone())), "429 share_used_up");
    bob.converse().attach("two.txt", large.clone());
    ada.ok(&chat.line("DELETE "), Value::Null);
    ada.converse().attach("two.txt", large);
}

#[test]
fn bash_that_fills_the_disk_is_ended_and_only_what_it_added_is_removed() {
    let fill =
        "for n in $(seq 200); do head -c 3000000 /dev/zero | tee -a moved.txt > $n.bin; sleep 0.1; done";
    let command = format!("mv mine.txt moved.txt; {fill}");
    let script = [calling(&[("bash", json!({ "command": command }))]), saying("Sorry")];
    let studio = Setup::new(Database::Sqlite, script).with("SANDBOX", "bwrap").start();
    studio.admin().ok("PATCH /api/admin/settings", json!({ "userDiskLimit": 2 }));
    let chat = studio.register("ada").converse();
    chat.attach("mine.txt", "kept");
    chat.say("Fill it");
    assert_has(&studio.model.last("chat").results()[0], "The command was ended");
    assert_eq!(chat.files(), ["moved.txt"]);
    assert_eq!(studio.setup.folder.read(&format!("data/workspaces/{}/moved.txt", chat.id)), "kept");
}
