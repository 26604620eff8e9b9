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
fn skills_are_found_at_any_depth_and_the_nearest_wins() {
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
        (b"\xff\xfe-\0", "UTF-8"),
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
        assert_eq!(model.prompt("plan").contains("- money: About money"), !is_triggered);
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
        skill("deploy", "disable-model-invocation: true", "Only by hand."),
    );
    project.write("../outside.txt", "Not a skill's.");
    project.link(".claude/skills/money/link.md", "../../../../outside.txt");
    let look = |look| ("plan", Reply::json(json!({ "look": look })));
    let strays = ["money/../../../../outside.txt", "money/link.md", "deploy", "absent"]
        .map(|target| json!({ "load_skill": target }));
    let model = ScriptedModel::new([
        look(json!([{ "load_skill": "money" }, { "list_skill_files": "money" }])),
        look(json!([&[json!({ "load_skill": "money/references/tax.md" })][..], &strays].concat())),
        ("plan", plan(&[create("src/a.ts", &[])])),
        ("code", Reply::file("export {}")),
    ]);
    run(&project, &model).exits(0);
    assert_lacks(model.requests()[0].prompt(), "cents");
    assert_lacks(model.requests()[0].prompt(), "deploy");
    assert_has(model.requests()[1].prompt(), "list_skill_files money:\nmoney/references/tax.md");
    for prompt in [model.prompt("plan"), model.prompt("code")] {
        ["Keep amounts in cents.", "Tax is 19%."].iter().for_each(|rule| assert_has(&prompt, rule));
        ["Not a skill's.", "Only by hand."].iter().for_each(|text| assert_lacks(&prompt, text));
    }
}
