//! Built games, in a real browser.

use std::collections::BTreeSet;
use std::path::Path;

use frontagent_testkit::{Designer, McpClient, Project, Reply, assert_has, assert_lacks, wait_until};
use serde_json::{Value, json};

use super::{edit, game, json_at, news, steps, with_pack};

fn link_packages(project: &Project) {
    project.link_packages("game", &Path::new(env!("CARGO_MANIFEST_DIR")).join("../../crates/game"));
}

/// In `game/`.
fn built(name: &str) -> Project {
    let project = with_pack(name);
    game(&project, "build pack --out game").exits(0);
    link_packages(&project);
    project
}

#[test]
fn the_install_before_a_playtest_keeps_its_lockfile() {
    let project = with_pack("design");
    let built = game(&project, "build pack --out game").exits(0).stdout;
    assert_has(built, "cd game && npm install && npm run dev");
    project.write_program("bin/npm", "[ \"$1\" = install ] && echo {} > package-lock.json");
    let path = format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap());
    // This npm starts no dev server, so the playtest ends there.
    game(&project, "playtest game --yes").env("PATH", path).exits(1);
    assert_eq!(project.read("game/package-lock.json"), "{}\n");
}

#[test]
fn a_person_wins_the_bakery_by_clicking_and_dragging_and_an_edit_reloads_it() {
    let project = built("design");
    let (mut shell, mut web) = (
        McpClient::start("mcp-shell", &project, &["--approval", "client"]),
        McpClient::start("mcp-web", &project, &[]),
    );
    let serve = json!({ "command": "npm run build && npm run dev -- --port 0", "workingDirectory": "game", "waitFor": "Local:.*", "timeout": 120_000 });
    let url = shell.call("run_command", serve).typed["url"].take();
    assert!(project.has("game/dist/index.html"));
    web.call("browser_navigate", json!({ "url": "about:blank" }));
    web.call("browser_resize", json!({ "width": 480, "height": 320 }));
    web.call("browser_navigate", json!({ "url": url }));
    let objects = json_at(&project, "game/design/runtime/layoutConfig.json")["objects"].take();
    let mut player = Player { web, objects };
    wait_until("the title shows", || player.reads().contains("Bramble Bakery"));

    // It sees only what a person does, and goes round until the game says that it is won.
    for _ in 0..30 {
        for (from, to) in [
            ("left_bush", ""),
            ("right_bush", ""),
            ("left_bush", ""),
            ("bakery_door", ""),
            ("berry_basket", "brick_oven"),
        ] {
            player.plays(from, to);
        }
        for (from, to) in [("pie_stand", "guest"), ("lantern_offer", ""), ("garden_door", "")] {
            player.plays(from, to);
        }
        if player.has_won() {
            break;
        }
    }
    assert!(player.has_won(), "{}", player.reads());
    assert_eq!(
        player.web.call("get_console_messages", json!({ "level": "error" })).typed["messages"],
        json!([])
    );

    edit(&project, "game/design/runtime/copywritingConfig.json", "Bramble Bakery", "Thistle Bakery");
    wait_until("the page has reloaded", || {
        // A look can fall into the reload, and fail.
        let look = player.web.begin("browser_evaluate", json!({ "expression": "document.title" }));
        player.web.finish(look).text.contains("Thistle Bakery")
    });
}

struct Player {
    web: McpClient,
    objects: Value,
}

impl Player {
    fn value(&mut self, expression: &str) -> Value {
        self.web.call("browser_evaluate", json!({ "expression": expression })).typed["value"].take()
    }

    fn reads(&mut self) -> String {
        self.value("document.title + document.body.innerText").to_string()
    }

    fn has_won(&mut self) -> bool {
        self.reads().contains("The lanterns glow")
    }

    /// Clicks `from`, or drags it to `to`, once any title or dialogue is out of the way.
    fn plays(&mut self, from: &str, to: &str) {
        while !self.has_won()
            && self.value("!!document.querySelector('.dialogue button, .screen:has(h2) button')") == true
        {
            self.web.call("browser_click", json!({ "selector": ".dialogue button, .screen:has(h2) button" }));
        }
        let canvas = self.value("document.querySelector('canvas').getBoundingClientRect().toJSON()");
        let point =
            |id: &str| {
                let object = self.objects.as_array().unwrap().iter().find(|object| object["id"] == id)?;
                let scale = canvas["width"].as_f64()? / 960.0;
                Some(["x", "y"].map(|axis| {
                    (canvas[axis].as_f64().unwrap() + object[axis].as_f64().unwrap() * scale) as u32
                }))
            };
        let ([x, y], end) = (point(from).unwrap(), point(to));
        let input = end.map_or(
            json!({ "x": x, "y": y }),
            |[to_x, to_y]| json!({ "action": "drag", "x": x, "y": y, "toX": to_x, "toY": to_y }),
        );
        if !self.has_won() {
            self.web.call("browser_mouse", input);
        }
    }
}

#[test]
fn the_bot_wins_another_genre_on_the_same_runtime_and_a_rebuild_loses_no_edit() {
    let project = built("defence");
    assert_has(game(&project, "playtest pack").exits(2).stderr, "`game build` makes a game of it");
    assert_has(game(&project, "playtest game").exits(1).stderr, "--yes");
    let finished = game(&project, "playtest game --yes --json").exits(0);
    let playtest = news(&finished, "playtested").remove(0);
    assert_eq!(
        json!([playtest["isWon"], playtest["findings"], playtest["scenes"].as_array().unwrap().len()]),
        json!([true, [], 2])
    );
    assert!(playtest["firstRewardSeconds"].as_f64().unwrap() < 5.0);
    for seen in news(&finished, "seen") {
        let pixels = image::open(project.path(seen["path"].as_str().unwrap())).unwrap().into_rgb8();
        assert!(
            BTreeSet::from_iter(pixels.pixels().step_by(97).map(|pixel| pixel.0)).len() > 200,
            "{seen} is nearly blank"
        );
    }
    assert_eq!((news(&finished, "seen").len(), project.processes()), (4, vec![]));

    project.write("game/src/main.ts", "// Mine");
    let last_playtest =
        || game(&project, "compare game -a 1 -b 1 --json").exits(0).json()["b"]["playtest"].clone();
    assert_eq!(last_playtest()["isWon"], true);
    edit(&project, "game/design/runtime/copywritingConfig.json", "Last Light", "My own title");
    assert!(last_playtest().is_null());
    game(&project, "build pack --out game").exits(0);
    assert_lacks(project.read("game/design/runtime/copywritingConfig.json"), "My own title");
    let kept = Project::contents_of(&project.path("game/design/.frontagent/replaced"));
    assert!(kept.values().any(|(_, bytes)| String::from_utf8_lossy(bytes).contains("My own title")));
    assert_eq!(project.read("game/src/main.ts"), "// Mine");
}

#[test]
fn the_bot_reports_errors_overlaps_and_what_cannot_be_reached() {
    let project = built("design");
    let layout = "game/design/runtime/layoutConfig.json";
    edit(&project, layout, r#""x":370"#, r#""x":200"#);
    edit(&project, layout, r#""x":585"#, r#""x":1585"#);
    edit(
        &project,
        layout,
        r#""text":"to_bakery","visibleWhen":[]"#,
        r#""text":"to_bakery","visibleWhen":[{"resource":"lit","is":"atLeast","value":1}]"#,
    );
    project.write(layout, format!("\u{feff}{}", project.read(layout)));
    project.write("game/src/mechanics/loud.ts", "export default () => console.error('out of tune')\n");
    let playtest = news(&game(&project, "playtest game --yes --json").exits(1), "playtested").remove(0);
    let kinds = BTreeSet::from_iter(
        playtest["findings"].as_array().unwrap().iter().map(|finding| finding["kind"].as_str().unwrap()),
    );
    assert!(
        kinds.is_superset(&["error", "overlap", "offScreen", "unreachableScene", "unwinnable"].into()),
        "{playtest:#}"
    );
    assert_eq!(playtest["isWon"], false);
}

#[test]
fn a_brief_becomes_a_played_game_with_a_gated_mechanic_and_a_finding_repaired() {
    let (project, designer) = (Project::with(&[]), Designer::default());
    link_packages(&project);
    let file = "src/mechanics/luck.ts";
    let mechanic = |from: &str, resource: &str| {
        let import = format!("import type {{ Mechanic }} from '../runtime/{from}'");
        Reply::file(&format!(
            "{import}\n\nconst luck: Mechanic = (game) => game.onAction(() => game.add('{resource}', 0))\n\nexport default luck"
        ))
    };
    let plan = |action: &str| {
        let step = json!({ "action": action, "params": { "path": file, "codeDescription": "A coin" } });
        Reply::json(json!({ "summary": "Add luck", "steps": [step] }))
    };
    let systems = designer.altered(
        "system_design",
        r#""mechanics":[]"#,
        r#""mechanics":[{"id":"luck","description":"A coin at each door"}]"#,
    );
    let crowded = designer.altered("layout", r#""x":370"#, r#""x":200"#);
    let model = designer
        .answering("design system_design", [systems])
        .answering("design layout", [crowded])
        .answering("plan", [plan("create_file"), plan("apply_patch")])
        .answering("code", [mechanic("invented", "gold"), mechanic("mechanic", "coins")])
        .answering("repair", [mechanic("mechanic", "gold")])
        .start();
    let finished = game(&project, "new Bakery --out game --yes").model(&model).exits(0);

    assert!(
        model
            .requests()
            .iter()
            .any(|request| request.label == "plan" && request.prompt().contains("A coin at each door"))
    );
    assert_has(model.prompt("plan"), "Once play has begun, it fails with");
    assert_has(model.prompt("code"), "doAction");
    assert_has(model.prompt("repair"), "invented");
    assert_has(project.read(&format!("game/{file}")), "game.add('coins', 0)");
    assert_eq!(steps(&model, "redesign"), ["layout"]);
    assert_has(model.prompt("redesign layout"), "left_bush");
    for line in ["17 drawn by the chat model", "Playtest won after", "cd game && npm run dev"] {
        assert_has(&finished.stdout, line);
    }
}
