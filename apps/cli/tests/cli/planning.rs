//! Asking for a plan, linting it, and approving it.

use frontagent_testkit::{Reply, ScriptedModel, assert_has, assert_lacks};
use serde_json::json;

use crate::fixtures::*;

#[test]
fn plan_only_prints_a_plan_that_runs_later_with_no_planning_request() {
    let project = library();
    let model = ScriptedModel::new([
        ("plan", plan(&[create("src/a.ts", &[])])),
        ("code a", Reply::file("export {}")),
    ]);
    let printed = project.frontagent(&["run", "Add a", "--plan-only"]).model(&model).exits(0);
    assert!(!project.has("src/a.ts") && !project.has(".frontagent"));

    let request = &model.requests()[0];
    let schema = request.body["tools"]
        [request.tools().iter().position(|name| name == "submit_plan").unwrap()]
    .to_string();
    assert_has(&schema, "codeDescription");
    assert_lacks(&schema, "\"content\"");
    assert_has(request.prompt(), "src/lib/price.ts: price");

    project.write("plan.json", format!("\u{feff}{}", printed.stdout.replace('\n', "\r\n")));
    project.frontagent(&["run", "--plan", "plan.json", "--yes"]).model(&model).exits(0);
    assert_eq!(model.labels(), ["plan", "code a"]);
    assert!(project.has("src/a.ts"));
}

#[test]
fn each_fault_in_a_plan_goes_back_to_the_planner() {
    let waits = |id: &str, on: &str| {
        with(create(&format!("{id}.ts"), &[]), json!({ "stepId": id, "dependencies": [on] }))
    };
    for (faulty, told) in [
        (Reply::text("I would add a file."), "call submit_plan"),
        (Reply::ending(r#"{"steps":["#, Some("length")), "cut off"),
        (plan(&[]), "the plan has 0 steps"),
        (plan(&[json!({ "action": "deploy" })]), "there is no action `deploy`"),
        (plan(&[change("src/absent.ts")]), "src/absent.ts doesn't exist"),
        (plan(&[create("../outside.ts", &[])]), "not a path inside the project"),
        (plan(&[waits("a", "b"), waits("b", "a")]), "in a cycle"),
        (plan(&[waits("a", "z")]), "`z`, which is no step"),
        (plan(&[command("true || npm i -D moment@2")]), "forbids the package `moment`"),
    ] {
        let project = library();
        project.write("sdd.yaml", "techStack: { forbiddenPackages: [moment] }");
        let model = ScriptedModel::new([("plan", faulty), ("plan", plan(&[change("src/main.ts")]))]);
        let printed = project.frontagent(&["run", "Do it", "--plan-only"]).model(&model).exits(0);
        assert_has(model.prompt("plan"), told);
        assert_eq!(printed.json()["steps"][0]["params"]["path"], "src/main.ts");
    }
}

#[test]
fn a_small_model_gets_a_short_prompt_and_can_name_only_real_files() {
    let project = library();
    let model = ScriptedModel::new([("plan", plan(&[change("src/main.ts")]))]);
    project.frontagent(&["run", "Do it", "--plan-only", "--context-tokens", "4096"]).model(&model).exits(0);
    let request = model.last("plan");
    assert!(request.prompt().len() < 2_000);
    assert_has(
        request.body["response_format"].to_string(),
        r#""enum":["package.json","src/lib/price.ts","src/main.ts"]"#,
    );
}

#[test]
fn a_saved_plan_that_is_wrong_names_the_place() {
    let project = library();
    assert_has(run_plan(&project, json!({ "steps": [{ "action": 1 }] })).exits(2).stderr, "steps[0].action");
    assert_has(project.frontagent(&["run", "--plan", "absent.json"]).exits(2).stderr, "absent.json");
}

#[test]
fn the_plan_is_shown_and_runs_only_on_a_yes() {
    let project = library();
    let model = ScriptedModel::new([("plan", plan(&[write("src/a.ts", "export {}"), command("touch ran")]))]);
    let ask = || project.frontagent(&["run", "Do it"]).model(&model);
    assert_has(ask().exits(1).stderr, "pass --yes");
    let screen = ask().in_terminal("\n", 1).stdout;
    for shown in ["1. create src/a.ts", "2. run touch ran", "Run this plan?"] {
        assert_has(&screen, shown);
    }
    assert!(!project.has("src/a.ts") && !project.has("ran"));
    ask().in_terminal("y\n", 0);
    assert!(project.has("src/a.ts") && project.has("ran"));
}

#[test]
fn a_models_text_cannot_drive_the_terminal() {
    let steps = [write("a.txt", "\u{1b}[2Jfile")];
    let model =
        ScriptedModel::new([("plan", Reply::json(json!({ "summary": "\u{1b}[2Jplan", "steps": steps })))]);
    let finished = library().frontagent(&["run", "Do it", "--yes"]).model(&model).exits(0);
    assert_has(&finished.stdout, "[2Jfile");
    assert_lacks(finished.stdout + &finished.stderr, "\u{1b}");
}

#[test]
fn a_saved_plan_means_the_same_in_any_spelling() {
    let made =
        json!({ "Action": "create_file", "step_id": "a", "params": { "Path": "a.txt", "content": "a" } });
    for (made, order) in [
        (made.clone(), json!({ "dependsOn": ["a"] })),
        (made.clone(), json!({ "Dependencies": ["a"] })),
        (with(made, json!({ "phase": " Create " })), json!({ "phase": "verify" })),
    ] {
        run_plan(&library(), json!({ "STEPS": [with(command("test -f a.txt"), order), made] })).exits(0);
    }
}

#[test]
fn a_small_model_is_held_to_the_paths_that_the_task_gives_and_sees_the_code_that_is_to_move() {
    let steps = [create("src/total.ts", &[])];
    let (project, model) =
        (library(), ScriptedModel::new([("plan", plan(&steps)), ("code", Reply::file("export {}"))]));
    let schema_for = |task| {
        project.frontagent(&["run", task, "--dry-run", "--context-tokens", "4096"]).model(&model).exits(0);
        model.last("plan").body["response_format"].to_string()
    };
    let moving = schema_for("Move the sum from ./src/main.ts to `src/total.ts`, as in React/Next.js.");
    [r#""enum":["src/main.ts"]"#, r#""enum":["src/total.ts"]"#]
        .iter()
        .for_each(|paths| assert_has(&moving, paths));
    assert_has(model.prompt("code"), MAIN);
    let in_place = schema_for("In src/main.ts, triple it");
    assert!(!in_place.contains("create_file") && !in_place.contains("run_command"), "{in_place}");
    assert_has(schema_for(r#"Create src/total.ts, which says "Sum"."#), r#""maxItems":0"#);
    [r#""importedBy": []"#, "which says 'Sum'"]
        .iter()
        .for_each(|text| assert_has(model.prompt("plan"), text));
    assert_has(model.prompt("code"), r#"which says "Sum""#);
}

#[test]
fn a_small_model_heals_a_refused_new_file_by_writing_it_and_is_told_each_fault_once() {
    let steps = || plan(&[create("src/total.ts", &[])]);
    let twice =
        Reply::file("import { price } from './lib/price'\nfunction price() {}\nconst a = 1\nfunction a() {}");
    let script = [
        ("plan", steps()),
        ("code total", twice.clone()),
        ("repair", twice),
        ("heal", steps()),
        ("code", Reply::file("export {}")),
    ];
    let (project, model) = (library(), ScriptedModel::new(script));
    let arguments = ["run", "Create src/total.ts", "--yes", "--context-tokens", "4096"];
    project.frontagent(&arguments).model(&model).exits(0);
    let schema = model.last("heal").body["response_format"].to_string();
    assert_has(&schema, r#""enum":["src/total.ts"]"#);
    assert_lacks(&schema, "apply_patch");
    assert_eq!(model.prompt("heal").matches("`a` has already been declared").count(), 1);
}

#[test]
fn a_components_own_name_among_its_exports_means_its_default_export() {
    for path in ["src/Tag.vue", "src/Tag.svelte"] {
        let text = "<script>\nconst label = 'new'\n</script>\n";
        let model =
            ScriptedModel::new([("plan", plan(&[create(path, &["Tag"])])), ("code", Reply::file(text))]);
        run(&library(), &model).args(&["--dry-run"]).exits(0);
        assert!(!model.prompt("code").contains("It must"), "{}", model.prompt("code"));
    }
}
