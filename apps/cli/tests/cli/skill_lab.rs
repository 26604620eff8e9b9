//! From `skill scaffold` to `skill promote`.

use frontagent_testkit::{Project, Reply, ScriptedModel, assert_has, assert_lacks};
use serde_json::{Value, json};

const LAB: &str = ".frontagent/skill-lab/pricing-audit";
const SKILL: &str = "skills/pricing-audit/SKILL.md";

fn trigger_cases() -> Vec<Value> {
    let case =
        |id: String, prompt: String, expected| json!({ "id": id, "prompt": prompt, "expected": expected });
    let needed = (0..4).map(|n| case(format!("yes-{n}"), format!("Check discount number {n}"), "trigger"));
    needed
        .chain((0..4).map(|n| case(format!("no-{n}"), format!("Check footer number {n}"), "no_trigger")))
        .collect()
}

/// With a skill, and cases that its triggers half pass.
fn lab() -> Project {
    let project = Project::with(&[]);
    project.frontagent(&["skill", "scaffold", "pricing-audit"]).exits(0);
    let model = ScriptedModel::new([("improve", Reply::json(json!({ "cases": trigger_cases() })))]);
    project.frontagent(&["skill", "init-evals", "pricing-audit"]).model(&model).exits(0);
    project
}

fn proposing(keywords: &[&str], instructions: &str) -> Reply {
    Reply::json(
        json!({ "rationale": "Better words", "triggers": { "keywords": keywords }, "instructions": instructions }),
    )
}

fn improve(project: &Project, model: &ScriptedModel, flags: &[&str]) -> Value {
    project
        .frontagent(&["skill", "improve", "pricing-audit", "--json"])
        .args(flags)
        .model(model)
        .exits(0)
        .json()
}

fn promote(project: &Project, id: &Value) -> frontagent_testkit::Cli {
    project.frontagent(&["skill", "promote", "pricing-audit", id.as_str().unwrap()])
}

#[test]
fn a_skill_goes_from_scaffold_to_promote_and_a_worse_candidate_is_refused() {
    let project = lab();
    let (first, benchmark) = (project.read(SKILL), || {
        project.frontagent(&["skill", "benchmark", "pricing-audit"]).exits(0).stdout
    });
    ["Missed yes-0", "50%; 4 of 8 cases pass"].iter().for_each(|told| assert_has(benchmark(), told));

    let better =
        improve(&project, &ScriptedModel::new([("improve", proposing(&["discount"], "Unmeasured"))]), &[]);
    assert_eq!(better["triggers"], json!({ "cases": 4, "current": 0.5, "candidate": 1.0 }));
    assert_eq!(project.read(SKILL), first);
    let promoted = promote(&project, &better["id"]).exits(0).stdout;
    assert_has(benchmark(), "100%");
    assert_lacks(project.read(SKILL), "Unmeasured");

    let worse = improve(&project, &ScriptedModel::new([("improve", proposing(&["check"], ""))]), &[]);
    assert_has(
        promote(&project, &worse["id"]).exits(1).stderr,
        "score 50% on the held-out cases, against the skill's 100%",
    );
    assert_has(benchmark(), "100%");
    promote(&project, &worse["id"]).args(&["--force"]).exits(0);
    assert_has(benchmark(), "Triggered no-0, by \"check\"");

    let old = promoted.split_whitespace().find(|word| word.ends_with("-old")).unwrap();
    promote(&project, &json!(old)).args(&["--force"]).exits(0);
    assert_eq!(project.read(SKILL), first);
}

#[test]
fn no_case_that_scores_a_candidate_is_ever_shown_so_learning_them_by_heart_gains_nothing() {
    let project = lab();
    let shown_by = |model: &ScriptedModel| {
        let prompts = trigger_cases().into_iter().map(|case| case["prompt"].as_str().unwrap().to_owned());
        prompts.filter(|prompt| model.prompt("improve").contains(prompt)).collect::<Vec<_>>()
    };
    let first = ScriptedModel::new([("improve", proposing(&[], ""))]);
    improve(&project, &first, &[]);
    let shown = shown_by(&first);
    assert_eq!(shown.len(), 4);

    // Renaming, reordering, copying and adding cases moves none of them.
    let mut cases: Vec<_> = [trigger_cases(), trigger_cases()].concat().into_iter().rev().collect();
    cases.push(json!({ "prompt": "Another footer", "expected": "no_trigger" }));
    cases.iter_mut().enumerate().for_each(|(at, case)| case["id"] = json!(at.to_string()));
    project.write(
        &format!("{LAB}/trigger-evals.json"),
        format!("\u{feff}{:#}", json!({ "version": 1, "cases": cases })).replace('\n', "\r\n"),
    );
    let by_heart: Vec<_> =
        shown.iter().map(String::as_str).filter(|prompt| prompt.contains("discount")).collect();
    let second = ScriptedModel::new([("improve", proposing(&by_heart, ""))]);
    assert_eq!(improve(&project, &second, &[])["triggers"]["candidate"], 0.5);
    assert_eq!(shown_by(&second), shown);
}

/// It writes "in cents" only when told to, and its judge passes only that.
fn obedient(proposal: Reply) -> ScriptedModel {
    let verdicts = |passed| {
        Reply::json(
            json!({ "verdicts": [{ "id": "cents", "reason": "As seen", "passed": passed }, { "id": "any", "passed": true }] }),
        )
    };
    let is_judging = |body: &Value| body.to_string().contains("You judge");
    ScriptedModel::new([("code", Reply::text("A float")), ("judge", verdicts(false)), ("improve", proposal)])
        .refusing(move |body| is_judging(body) && body.to_string().contains("An integer"), verdicts(true))
        .refusing(
            |body| body.to_string().contains("Follow this skill:\\nUse cents"),
            Reply::text("An integer"),
        )
}

#[test]
fn behaviour_is_judged_with_and_without_the_skill_and_guards_promotion() {
    let project = lab();
    let check = |id, weight| json!({ "id": id, "question": "Whole?", "passCriteria": "Yes", "failCriteria": "No", "weight": weight });
    let cases = ["Price a mug", "Price a lamp"].map(
        |prompt| json!({ "id": prompt, "prompt": prompt, "checks": [check("cents", 3), check("any", 1)] }),
    );
    project.write(&format!("{LAB}/behavior-evals.json"), json!({ "version": 1, "cases": cases }).to_string());

    let model = obedient(proposing(&["discount"], "Use cents."));
    let better = improve(&project, &model, &["--behavior"]);
    assert_eq!(better["behavior"], json!({ "cases": 1, "current": 0.25, "candidate": 1.0 }));
    assert_eq!(
        ["Price a mug", "Price a lamp"].iter().filter(|task| model.prompt("improve").contains(*task)).count(),
        1
    );
    assert_lacks(model.prompt("code"), "Whole?");
    assert_lacks(model.prompt("judge"), "Use cents");
    promote(&project, &better["id"]).exits(0);
    let benchmark = || project.frontagent(&["skill", "benchmark", "pricing-audit", "--behavior"]);
    assert_has(benchmark().model(&model).exits(0).stdout, "100% with the skill and 25% without, on 2 cases");

    let worse = improve(&project, &obedient(proposing(&["discount"], "Be brief.")), &["--behavior"]);
    assert_has(promote(&project, &worse["id"]).exits(1).stderr, "its behaviour scores 25%");
    let edited = format!("{LAB}/candidates/{}/SKILL.md", better["id"].as_str().unwrap());
    project.write(&edited, project.read(&edited).replace("Use cents.", "Use floats."));
    assert_has(promote(&project, &better["id"]).exits(1).stderr, "have not been compared");

    let lazy = ScriptedModel::new([
        ("code", Reply::text("A float")),
        ("judge", Reply::json(json!({ "verdicts": [] }))),
    ]);
    assert_has(benchmark().model(&lazy).exits(1).stderr, "needs exactly one verdict");
    assert_has(benchmark().exits(2).stderr, "no model is configured");
}

#[test]
fn each_built_in_skill_comes_with_evals_and_a_promoted_one_becomes_the_projects() {
    let project = Project::with(&[]);
    for name in ["accessibility", "code-review", "frontend-design", "performance", "testing"] {
        let score =
            project.frontagent(&["skill", "benchmark", name, "--json"]).exits(0).json()["triggers"]["score"]
                .as_f64();
        assert!(score >= Some(0.75), "{name}: {score:?}");
        assert_has(
            project.frontagent(&["skill", "init-behavior-evals", name]).exits(0).stdout,
            "came with the skill",
        );
        let model = ScriptedModel::new([("code", Reply::error(400, "the cases were read"))]);
        assert_has(
            project.frontagent(&["skill", "benchmark", name, "--behavior"]).model(&model).exits(1).stderr,
            "the cases were read",
        );
    }
    let model = ScriptedModel::new([("improve", proposing(&["specs"], ""))]);
    let id =
        project.frontagent(&["skill", "improve", "testing", "--json"]).model(&model).exits(0).json()["id"]
            .clone();
    project.frontagent(&["skill", "promote", "testing", id.as_str().unwrap(), "--force"]).exits(0);
    assert!(project.has("skills/testing/evals/trigger-evals.json"));
    assert_has(project.read("skills/testing/SKILL.md"), "keywords: [\"specs\"]");
}

#[test]
fn what_is_wrong_is_named_and_nothing_is_overwritten() {
    let project = lab();
    let fails = |args: &[&str], told: &str| {
        assert_has(project.frontagent(&["skill"]).args(args).exits(2).stderr, told)
    };
    fails(&["scaffold", "../up"], "no skill's name");
    fails(&["scaffold", "pricing-audit"], "exists already");
    fails(&["benchmark", "absent"], "there is no skill `absent`");
    fails(&["init-evals", "pricing-audit"], "--force replaces it");
    fails(&["promote", "pricing-audit", "../.."], "there is no candidate");
    for (evals, told) in [
        (json!({ "version": 2, "cases": [] }), "newer FrontAgent"),
        (json!({ "cases": [] }), "it has 0 cases"),
        (json!({ "cases": [{ "id": "a", "prompt": "b", "expected": "maybe" }] }), "cases[0].expected"),
        (json!({ "cases": [trigger_cases()[0], trigger_cases()[0]] }), "`yes-0` is there twice"),
    ] {
        project.write(&format!("{LAB}/trigger-evals.json"), evals.to_string());
        fails(&["benchmark", "pricing-audit"], told);
    }
    for (command, file) in [("init-evals", "trigger"), ("init-behavior-evals", "behavior")] {
        assert_has(
            project.frontagent(&["skill", command, "pricing-audit", "--force"]).exits(0).stdout,
            "only show the format",
        );
        assert_has(
            project.read(&format!("{LAB}/{file}-evals.json")),
            "{\n  \"version\": 1,\n  \"skillName\": \"pricing-audit\",\n  \"cases\"",
        );
    }
}
