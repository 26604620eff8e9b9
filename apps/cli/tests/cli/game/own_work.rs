//! What the user has made is never lost to a command.

use frontagent_testkit::{Designer, Reply, assert_has};

use super::*;

fn change(project: &Project, folder: &str, model: &ScriptedModel) -> Cli {
    game(project, "change").args(&["make the hero a cat", folder]).model(model)
}

#[test]
fn an_edit_that_is_saved_while_a_command_runs_stays() {
    let project = with_pack("design");
    let file = project.path("pack/runtime/layoutConfig.json");
    let edited = json_at(&project, "pack/runtime/layoutConfig.json").to_string().replacen(
        r#""x":370"#,
        r#""x":371"#,
        1,
    );
    let saved = edited.clone();
    let saving: Reply = Designer::verdict("test", serde_json::json!([]))
        .after(move || std::fs::write(&file, &saved).unwrap());
    change(&project, "pack", &Designer::default().with_a_cat().answering("evaluate", [saving]).start())
        .args(&["--jobs", "1"])
        .exits(0);
    assert_eq!(project.read("pack/runtime/layoutConfig.json"), edited);
}

#[test]
fn a_pack_in_another_project_does_not_make_it_a_game() {
    let project = with_pack("design");
    std::fs::rename(project.path("pack"), project.path("design")).unwrap();
    project.write("src/main.ts", "// Mine");
    change(&project, ".", &Designer::default().with_a_cat().start()).exits(0);
    assert_has(game(&project, "build design --out .").exits(2).stderr, "holds a design already");
    assert!(!project.has("src/runtime") && !project.has("sdd.yaml"));
}

#[test]
fn going_back_keeps_the_later_version_and_a_change_takes_a_new_number() {
    let project = with_pack("design");
    change(&project, "pack", &Designer::default().with_a_cat().start()).exits(0);
    game(&project, "build pack --out game").exits(0);
    game(&project, "build pack/versions/1 --out game").exits(0);
    assert_has(game(&project, "compare game -a 1 -b 2").exits(0).stdout, "A ginger cat");

    change(&project, "game/design", &Designer::default().with_a_cat().start()).exits(0);
    assert_eq!(json_at(&project, "game/design/pack.json")["version"], 3);
}
