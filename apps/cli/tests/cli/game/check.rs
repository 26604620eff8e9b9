//! The rules, on packs that people have edited.

use frontagent_testkit::{Designer, assert_has};

use super::{edit, game, steps, with_pack};

#[test]
fn a_broken_edge_is_named_with_its_file_and_refuses_a_build() {
    let project = with_pack("design");
    edit(&project, "pack/runtime/layoutConfig.json", r#""image":"oven""#, r#""image":"ovn""#);
    assert_eq!(
        game(&project, "check pack").exits(1).stdout,
        "error[asset_manifest → layout]: object `brick_oven` names the sprite `ovn`, which doesn't exist
  --> runtime/layoutConfig.json, runtime/interactionConfig.json
  help: name a sprite that exists, such as `oven`

Checked 50 edges: 1 fault\n"
    );
    let fault = game(&project, "check pack --json").exits(1).json()["faults"][0].take();
    assert!(fault["from"] == "asset_manifest" && fault["to"] == "layout");
    assert_has(game(&project, "build pack --out game").exits(1).stderr, "the pack has 1 fault");
    assert!(!project.has("game"));

    let model = Designer::default().start();
    game(&project, "resume pack").model(&model).exits(0);
    assert_eq!(steps(&model, "redesign"), ["layout"]);
}

#[test]
fn rules_find_what_no_single_name_shows() {
    for (file, from, to, fault) in [
        (
            "gameConfig",
            r#""gains":[{"resource":"pies","amount":1}]"#,
            r#""gains":[]"#,
            "[economy]: the currency `pies` has no source",
        ),
        (
            "gameConfig",
            r#""is":"atLeast","value":4"#,
            r#""is":"atLeast","value":5"#,
            "needs `hearts` to come to 5",
        ),
        (
            "gameConfig",
            r#"{"action":"finish_pie","everySeconds":3}"#,
            "",
            "`finish_pie` has no verb, and nothing sets it off",
        ),
        ("gameConfig", r##""text":"#5a3a2e""##, r##""text":"#ffeedd""##, "#ffeedd can't be read on #fff4dc"),
        (
            "layoutConfig",
            r#""resource":"coins""#,
            r#""resource":"pies""#,
            "[economy → layout]: no object shows `coins`",
        ),
        (
            "interactionConfig",
            r#""on":"drag""#,
            r#""on":"click""#,
            "[gameplay → layout]: the action `load_oven` is done by a drag",
        ),
        (
            "sceneDefinitions",
            r#""exits":["bakery"]"#,
            r#""exits":[]"#,
            "no exits lead from the start to scene `bakery`",
        ),
        ("assetManifest", r#""id":"pluck""#, r#""id":"../pluck""#, "`../pluck` can't be the id of a sound"),
    ] {
        let project = with_pack("design");
        edit(&project, &format!("pack/runtime/{file}.json"), from, to);
        assert_has(game(&project, "check pack").exits(1).stdout, fault);
    }
}

#[test]
fn a_file_is_read_as_people_save_it_or_refused_with_its_cause() {
    let (project, config) = (with_pack("defence"), "pack/runtime/gameConfig.json");
    let clean = project.read(config);
    project.write(config, format!("\u{feff}{}\r\n\r\n", clean.replace('\n', "\r\n")));
    game(&project, "check pack").exits(0);
    for (text, cause) in [
        (
            clean.replacen("\"start\"", "\"strat\"", 1),
            "runtime/gameConfig.json is not valid: resources[0].strat: unknown field",
        ),
        (
            clean.replacen("\"goals\"", "\"Goals\"", 1),
            "runtime/gameConfig.json is not valid: unknown field `Goals`",
        ),
        (clean.replacen(',', "", 1), "runtime/gameConfig.json is not valid: expected `,` or `}` at line"),
        (" ".repeat(2 << 20), "is over 1 MiB"),
    ] {
        project.write(config, text);
        assert_has(game(&project, "check pack").exits(2).stderr, cause);
    }
    project.write(config, b"{ \"name\": \"caf\xe9\" }");
    assert_has(game(&project, "check pack").exits(2).stderr, "it is not saved as UTF-8");
    project.write("pack/pack.json", r#"{ "format": 2, "version": {} }"#);
    assert_has(game(&project, "check pack").exits(2).stderr, "made by a newer FrontAgent");
}
