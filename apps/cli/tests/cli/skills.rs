//! Finding skills, and how they reach a prompt.

use frontagent_testkit::{Project, Reply, ScriptedModel, assert_has, assert_lacks};
use serde_json::json;

use crate::fixtures::*;

fn skill(name: &str, more: &str, rule: &str) -> String {
    format!("---\nname: {name}\ndescription: About {name}\n{more}\n---\n{rule}\n")
}

fn one_file_model() -> ScriptedModel {
    ScriptedModel::new([("plan", plan(&[create("src/a.ts", &[])])), ("code", Reply::file("export {}"))])
}

/// Each skill's path, by its name.
fn places(project: &Project) -> serde_json::Map<String, serde_json::Value> {
    let listed =
        project.frontagent(&["skill", "list", "--json"]).env("HOME", project.path("../home")).exits(0).json();
    listed["skills"]
        .as_array()
        .unwrap()
        .iter()
        .map(|skill| (skill["name"].as_str().unwrap().to_owned(), skill["path"].clone()))
        .collect()
}

#[test]
fn skills_are_found_in_subfolders_and_the_nearest_wins() {
    let project = library();
    assert_eq!(
        places(&project).keys().collect::<Vec<_>>(),
        ["accessibility", "code-review", "frontend-design", "performance", "testing"]
    );
    assert_eq!(places(&project)["testing"], "built-in");
    for folder in [
        "../home/.claude/skills",
        "../config/frontagent/skills",
        ".agents/skills",
        ".claude/skills",
        "skills/team/web",
        "skills",
    ] {
        let path = format!("{folder}/testing/SKILL.md");
        project.write(&path, skill("testing", "", ""));
        assert!(
            places(&project)["testing"].as_str().unwrap().ends_with(path.trim_start_matches("..")),
            "{folder}"
        );
    }
    project.write("../shared/linked/SKILL.md", skill("linked", "", ""));
    project.link(".claude/skills/linked", "../../../shared/linked");
    project.link("skills/loop", ".");
    assert_eq!(places(&project)["linked"], ".claude/skills/linked/SKILL.md");
}

#[test]
fn a_skill_loads_however_it_was_saved() {
    for (file, text) in [
        ("SKILL.md", "\u{feff}---\r\nname: money\r\ndescription: Use when: prices show\r\n---\r\nCents"),
        (
            "skill.md",
            "\n---\nName: Money\ndescription: >\n  Use when:\n  prices show\nversion: 1.0\nallowed-tools: [Read]\n---  \nCents",
        ),
        (
            "SKILL.md",
            "---\ndescription: \"Use when: prices show\"\nargument-hint: [from] [to]\ntriggers: price, cost\n---",
        ),
        (
            "SKILL.md",
            "---\nDESCRIPTION: Use when: prices show\nDisable-Model-Invocation: \"true\"\nkeywords: [a]\n---",
        ),
    ] {
        let project = Project::with(&[(&format!("skills/money/{file}"), text)]);
        let listed = project.frontagent(&["skill", "list"]).env("HOME", project.path("../home")).exits(0);
        assert_has(listed.stdout, &format!("money  skills/money/{file}\n  Use when: prices show"));
        assert_eq!(listed.stderr, "");
    }
}

#[test]
fn a_broken_skill_is_named_and_skipped() {
    for (text, why) in [
        (&b"Just words"[..], "must start with a `---` line"),
        (b"---\nname: bad\n", "no closing"),
        (b"---\nname: bad\n---\n", "no description"),
        (b"---\ndescription: a\ntriggers: [a\n---\n", "line"),
        (b"\xff\xfe-\0", "Save it as UTF-8"),
        (b"---\ndescription: a\ndisable-model-invocation: maybe\n---\n", "must be true or false"),
    ] {
        let project = library();
        project.write("skills/bad/SKILL.md", text);
        let warning = project.frontagent(&["skill", "list"]).exits(0).stderr;
        ["skills/bad/SKILL.md was skipped", why].iter().for_each(|told| assert_has(&warning, told));
        assert_has(run(&project, &one_file_model()).exits(0).stdout, "skills/bad/SKILL.md was skipped");
    }
}

#[test]
fn a_rule_that_stands_only_in_a_triggered_skill_reaches_the_code_prompt() {
    let project = library();
    let triggers = "triggers: { explicit: [money rules], keywords: [price, 价格], negative: [stock price] }";
    project.write("skills/money/SKILL.md", skill("money", triggers, "Keep amounts in cents."));
    for (task, is_triggered) in [
        ("Show the Prices", true),
        ("显示价格", true),
        ("Chart the stock price", false),
        ("Chart the stock price by our money rules", true),
        ("Add a priceless gem to src/money", false),
        ("Add a total, with $money.", true),
    ] {
        let model = one_file_model();
        let finished = project.frontagent(&["run", task, "--dry-run", "--json"]).model(&model).exits(0);
        assert_eq!(finished.events_of("skill_triggered").len(), usize::from(is_triggered), "{task}");
        for request in model.requests() {
            assert_eq!(
                request.prompt().contains("Keep amounts in cents."),
                is_triggered,
                "{task}: {}",
                request.label
            );
        }
        assert_has(model.prompt("plan"), "- money: About money");
    }
    let small = one_file_model();
    project
        .frontagent(&["run", "Show the price", "--dry-run", "--context-tokens", "4096"])
        .model(&small)
        .exits(0);
    assert_has(small.prompt("code"), "Keep amounts in cents.");
}

#[test]
fn the_planner_loads_a_skill_and_its_files_and_nothing_outside_it() {
    let project = library();
    project.write(".claude/skills/money/SKILL.md", skill("money", "", "Keep amounts in cents."));
    project.write(".claude/skills/money/references/tax.md", "Tax is 19%.");
    project.write(
        ".claude/skills/deploy/SKILL.md",
        skill("deploy", "disable-model-invocation: \"true\"", "Only by hand."),
    );
    project.write("../outside.txt", "Not a skill's.");
    project.link(".claude/skills/money/link.md", "../../../../outside.txt");
    let loading = |name: &str| ("load_skill", json!({ "name": name }));
    let targets =
        ["money/references/tax.md", "money/../../../../outside.txt", "money/link.md", "deploy", "absent"];
    let model = ScriptedModel::new([
        ("plan", Reply::calls(&[loading("money"), ("list_skill_files", json!({ "name": "money" }))])),
        ("plan", Reply::calls(&targets.map(loading))),
        ("plan", plan(&[create("src/a.ts", &[])])),
        ("code", Reply::file("export {}")),
    ]);
    run(&project, &model).exits(0);
    assert_lacks(model.requests()[0].prompt(), "cents");
    assert_lacks(model.requests()[0].prompt(), "deploy");
    assert_has(&model.requests()[1].results()[1], "money/references/tax.md");
    for prompt in [model.prompt("plan"), model.prompt("code")] {
        ["Keep amounts in cents.", "Tax is 19%."].iter().for_each(|rule| assert_has(&prompt, rule));
        ["Not a skill's.", "Only by hand."].iter().for_each(|text| assert_lacks(&prompt, text));
    }
}

#[test]
fn a_skill_that_is_lost_to_its_name_or_its_depth_is_named() {
    let project = Project::with(&[
        ("skills/outer/SKILL.md", &skill("outer", "", "")),
        ("skills/outer/assets/template/SKILL.md", &skill("testing", "", "")),
        ("skills/outer/inner/SKILL.md", &skill("inner", "", "")),
        ("skills/a/SKILL.md", &skill("twin", "", "One")),
        ("skills/b/SKILL.md", &skill("twin", "", "Other")),
        ("skills/1/2/3/4/5/6/7/SKILL.md", &skill("deep", "", "")),
        ("skills/x/2/3/4/5/6/7/8/SKILL.md", &skill("too-deep", "", "")),
    ]);
    let places = places(&project);
    assert_eq!(places["testing"], "built-in");
    assert!(places.contains_key("inner") && places.contains_key("deep"));
    let warnings = project.frontagent(&["skill", "list"]).exits(0).stderr;
    assert_has(&warnings, "template/SKILL.md was skipped: it is inside another skill");
    assert_has(&warnings, "skills/a/SKILL.md was skipped: skills/b/SKILL.md is named twin too");
    assert_has(&warnings, "skills/x/2/3/4/5/6/7/8 was not searched");
}

/// The prompts that trigger a skill named `m`, and the warnings.
fn triggering(matter: &str, prompts: &[&str]) -> (Vec<String>, String) {
    let project = Project::with(&[("skills/m/SKILL.md", &skill("m", matter, ""))]);
    let cases: Vec<_> = prompts
        .iter()
        .map(|prompt| json!({ "id": prompt, "prompt": prompt, "expected": "trigger" }))
        .collect();
    project.write("skills/m/evals/trigger-evals.json", json!({ "cases": cases }).to_string());
    let finished = project.frontagent(&["skill", "benchmark", "m", "--json"]).exits(0);
    let results = finished.json()["triggers"]["cases"].as_array().unwrap().clone();
    let fired = results.iter().filter(|result| result["passed"] == true);
    (fired.map(|result| result["prompt"].as_str().unwrap().to_owned()).collect(), finished.stderr)
}

#[test]
fn a_call_triggers_beside_punctuation_or_chinese_and_a_keyword_in_the_plural() {
    let calls =
        ["use $m?", "$m!", "($m)", "`$m`", "\"$m\"", "用$m改", "请用 /m，谢谢", "用/m改", "(/m)", "/m."];
    let plurals = ["checkboxes", "currencies", "keys", "switches"];
    let others = [
        "$money",
        "$m-x",
        "$m_x",
        "a$m",
        "src/m",
        "./m",
        "/m/a",
        "/m.ts",
        "/m?a=1",
        "</m>",
        "href=\"/m\"",
        "planes",
    ];
    let wanted = [&calls[..], &plurals].concat();
    let keywords = "triggers: [checkbox, currency, key, switch, plan]";
    assert_eq!(triggering(keywords, &[&wanted[..], &others].concat()).0, wanted);
}

#[test]
fn a_trigger_that_cannot_be_read_is_named_and_triggers_nothing() {
    for (matter, told) in [
        ("triggers:\n  keyword: [price]", "`keyword` is ignored"),
        ("triggers:\nkeywords: [price]", "Indent it under `triggers`"),
        ("triggers:\n  keywords:\n    - #fff", "Quote one that holds `#`"),
        ("triggers:\n  - price: low", "is not text"),
    ] {
        let (fired, warnings) = triggering(matter, &["The price is null"]);
        assert!(fired.is_empty(), "{matter}");
        ["in skills/m/SKILL.md", told].iter().for_each(|told| assert_has(&warnings, told));
    }
}
