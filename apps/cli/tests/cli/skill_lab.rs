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

    // Renaming, reordering, copying, punctuating and adding cases moves none of them.
    let mut cases: Vec<_> = [trigger_cases(), trigger_cases()].concat().into_iter().rev().collect();
    for case in &mut cases[..8] {
        case["prompt"] = json!(format!("{}.", case["prompt"].as_str().unwrap().replace("Check ", "CHECK: ")));
    }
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
    for case in &cases[..8] {
        let prompt = case["prompt"].as_str().unwrap();
        let is_twin_shown = shown.iter().any(|twin| prompt.contains(twin.trim_start_matches("Check")));
        assert_eq!(second.prompt("improve").contains(prompt), is_twin_shown, "{prompt}");
    }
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
    let edited = format!("{LAB}/candidates/{}/SKILL.md", better["id"].as_str().unwrap());
    for (file, old, new) in
        [(edited, "Use cents.", "Use floats."), (format!("{LAB}/behavior-evals.json"), "Whole?", "Round?")]
    {
        let text = project.read(&file);
        project.write(&file, text.replace(old, new));
        assert_has(promote(&project, &better["id"]).exits(1).stderr, "have not been compared");
        project.write(&file, text);
    }
    promote(&project, &better["id"]).exits(0);
    let benchmark = || project.frontagent(&["skill", "benchmark", "pricing-audit", "--behavior"]);
    assert_has(benchmark().model(&model).exits(0).stdout, "100% with the skill and 25% without, on 2 cases");

    let worse = improve(&project, &obedient(proposing(&["discount"], "Be brief.")), &["--behavior"]);
    assert_has(promote(&project, &worse["id"]).exits(1).stderr, "its behaviour scores 25%");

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
    fails(&["promote", "pricing-audit"], "`frontagent skill improve pricing-audit` writes one");
    let id = improve(&project, &ScriptedModel::new([("improve", proposing(&[], ""))]), &[])["id"].clone();
    fails(&["promote", "pricing-audit"], id.as_str().unwrap());
    fails(&["promote", "pricing-audit", "wrong"], id.as_str().unwrap());
    let opposite = json!({ "id": "twin", "prompt": "check discount, number 0!", "expected": "no_trigger" });
    for (evals, told) in [
        (json!({ "version": 2, "cases": [] }), "newer FrontAgent"),
        (json!(trigger_cases()), r#"Write it as {"version": 1, "cases": [{"id", "prompt", "expected""#),
        (json!({ "cases": [trigger_cases()[0], opposite] }), "`yes-0` and `twin` have the same prompt"),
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

/// What `improve` prints for a candidate with these keywords, and its id.
fn proposed(project: &Project, keywords: &[&str]) -> (String, Value) {
    let model = ScriptedModel::new([("improve", proposing(keywords, ""))]);
    let finished = project.frontagent(&["skill", "improve", "pricing-audit"]).model(&model).exits(0);
    let id = finished.stdout.split('/').skip_while(|part| *part != "candidates").nth(1).map(|id| json!(id));
    (finished.stdout + &finished.stderr, id.unwrap())
}

fn with_triggers(triggers: &str) -> String {
    format!("---\nname: pricing-audit\ndescription: Prices\ntriggers: {triggers}\n---\n\nUse cents.\n")
}

#[test]
fn a_promotion_loses_nothing_that_the_user_wrote() {
    let project = lab();
    let first = with_triggers("{ explicit: [audit it] }").replace('\n', "\r\n");
    project.write(SKILL, &first);
    let (told, id) = proposed(&project, &["discount"]);
    ["+  keywords: [\"discount\"]", "read it, then"].iter().for_each(|text| assert_has(&told, text));
    for (old, new) in [("Prices", "Costs"), ("audit it", "check it"), ("cents", "pence")] {
        project.write(SKILL, first.replace(old, new));
        assert_has(promote(&project, &id).exits(1).stderr, "the skill has changed since");
    }
    project.write(SKILL, &first);
    promote(&project, &id).exits(0);
    assert_has(project.read(SKILL), "explicit: [\"audit it\"]\r\n");
    assert_lacks(project.read(SKILL).replace("\r\n", ""), "\n");
}

#[test]
fn a_copy_into_the_project_overwrites_nothing_and_names_what_it_lacks() {
    let project = lab();
    let home = "../config/frontagent/skills/pricing-audit";
    project.write(&format!("{home}/SKILL.md"), with_triggers("[]"));
    project.write(&format!("{home}/assets/logo.png"), b"\x89PNG");
    project.write(&format!("{home}/.hidden"), "");
    project.write_program(&format!("{home}/run.sh"), "true");
    project.write(SKILL, "Broken, but mine");
    let (_, id) = proposed(&project, &["discount"]);
    assert_has(
        promote(&project, &id).args(&["--force"]).exits(2).stderr,
        "would overwrite skills/pricing-audit",
    );
    assert_eq!(project.read(SKILL), "Broken, but mine");

    std::fs::remove_file(project.path(SKILL)).unwrap();
    let warnings = promote(&project, &id).exits(0).stderr;
    ["yourself: .hidden, assets/logo.png\n", "`chmod +x` them: run.sh\n"]
        .iter()
        .for_each(|told| assert_has(&warnings, told));
}

#[test]
fn only_a_real_gain_is_recommended() {
    let project = lab();
    project.write(SKILL, with_triggers("[discount]"));
    let model = ScriptedModel::new([("improve", proposing(&[], ""))]);
    improve(&project, &model, &[]);
    let mut footers = (0..4).map(|n| format!("footer number {n}"));
    let shown = footers.find(|prompt| model.prompt("improve").contains(prompt)).unwrap();

    let (told, id) = proposed(&project, &["discount", &shown]);
    ["100% → 100%, on 4 held-out", "is worse than the skill"].iter().for_each(|text| assert_has(&told, text));
    assert_has(promote(&project, &id).exits(1).stderr, "88% on all the cases");
    let (told, id) = proposed(&project, &["discount", "rebate"]);
    assert_has(told, "there is no gain");
    promote(&project, &id).exits(0);

    project.write(SKILL, with_triggers("[footer]"));
    let (told, _) = proposed(&project, &[]);
    ["0% → 50%", "always or never would score as well"].iter().for_each(|text| assert_has(&told, text));
    assert_lacks(proposed(&project, &[]).0, "Warning");
    assert_has(proposed(&project, &[]).0, "have scored 6 candidates");
}

#[test]
fn a_small_or_one_sided_set_works_with_a_warning_and_its_file_is_named() {
    let project = Project::with(&[(SKILL, &with_triggers("[]"))]);
    for file in ["skills/pricing-audit/evals/trigger-evals.json", &format!("{LAB}/trigger-evals.json")] {
        project.write(file, json!({ "cases": trigger_cases()[..1] }).to_string());
        let finished = project.frontagent(&["skill", "benchmark", "pricing-audit"]).exits(0);
        assert_has(finished.stdout, &format!("Cases {file}"));
        assert_has(finished.stderr, "no case expects `no_trigger`");
    }
    let (told, id) = proposed(&project, &["check"]);
    ["no held-out case expects `no_trigger`", "may be chance"]
        .iter()
        .for_each(|text| assert_has(&told, text));
    promote(&project, &id).exits(0);
}

#[test]
fn behaviour_is_measured_with_the_files_that_the_skill_names() {
    let project = lab();
    project
        .write(SKILL, with_triggers("[]") + "See docs/tax.md, long.md, huge.md, api.key and evals/notes.md.");
    let long = "Too long. ".repeat(4_000);
    let huge = "Too large to read. ".repeat(60_000);
    let unseen = [
        ("long.md", &*long),
        ("huge.md", &*huge),
        ("api.key", "A secret"),
        ("evals/notes.md", "The answers"),
        ("other.md", "Unnamed"),
    ];
    for (path, text) in unseen.iter().chain(&[("docs/tax.md", "Tax is 19%.")]) {
        project.write(&format!("skills/pricing-audit/{path}"), text);
    }
    let check = json!({ "id": "any", "question": "Whole?", "passCriteria": "Yes", "failCriteria": "No" });
    let cases = ["Mug", "Lamp"].map(|task| json!({ "id": task, "prompt": task, "checks": [check] }));
    let starter = ScriptedModel::new([("improve", Reply::json(json!({ "cases": cases })))]);
    project.frontagent(&["skill", "init-behavior-evals", "pricing-audit"]).model(&starter).exits(0);
    let model = obedient(proposing(&[], "Follow docs/tax.md"));
    let benchmark = project.frontagent(&["skill", "benchmark", "pricing-audit", "--behavior"]).model(&model);
    assert_has(benchmark.exits(0).stderr, "not shown huge.md, long.md");
    improve(&project, &model, &["--behavior"]);
    for prompt in [
        starter.prompt("improve"),
        model.requests()[0].prompt(),
        model.prompt("improve"),
        model.prompt("code"),
    ] {
        assert_has(&prompt, "Tax is 19%.");
        unseen.iter().for_each(|(_, text)| assert_lacks(&prompt, text));
    }

    let wordy = obedient(proposing(&[], &huge));
    let unkept = project.frontagent(&["skill", "improve", "pricing-audit", "--behavior"]).model(&wordy);
    assert_has(unkept.exits(1).stderr, "candidate is over 1048576 bytes");
}
