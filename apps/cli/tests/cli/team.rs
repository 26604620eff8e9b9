//! `run --team`.

use frontagent_testkit::{Cli, Project, Reply, ScriptedModel, assert_has, assert_lacks};
use serde_json::json;

use crate::fixtures::*;

const ARCHITECT: &str = "team architect";
const CODER: &str = "team coder";
const TEST_FILE: &str = "test/double.test.js";
const TEST: &str = "import assert from 'node:assert'
import { test } from 'node:test'
import { double } from '../double.js'
test('doubles', () => assert.equal(double(21), 42))
";
const RIGHT: &str = "export const double = (n) => n * 2\n";
const WRONG: &str = "export const double = (n) => n + 2\n";

const ROUTER: &str = "import { Router } from 'express'

export function createWebhookRouter() {
  const accepted = new Set()
  return Router().post('/messages', ({ body = {} }, res) => {
    const fields = ['deliveryId', 'from', 'text'].filter((name) => typeof body[name] !== 'string' || !body[name].trim())
    if (fields.length) return res.status(400).json({ error: { code: 'invalid_body', fields } })
    const { deliveryId } = body
    if (accepted.has(deliveryId)) return res.json({ deliveryId, status: 'duplicate' })
    accepted.add(deliveryId)
    res.status(202).json({ deliveryId, status: 'accepted' })
  })
}
";

fn scripts() -> Project {
    Project::with(&[("package.json", r#"{ "type": "module" }"#), ("main.js", "export {}\n")])
}

fn handing(calls: &[Call], text: &str) -> Reply {
    Reply::calls(&[calls, &[("hand_over", json!({ "text": text }))]].concat())
}

/// Calls that end a role's round, and the word that follows them.
fn turn(role: &'static str, calls: &[Call]) -> [(&'static str, Reply); 2] {
    [(role, Reply::calls(calls)), (role, handing(&[], &format!("Word of the {role}")))]
}

fn team(project: &Project, model: &ScriptedModel) -> Cli {
    run(project, model).args(&["--team"])
}

#[test]
fn the_webhook_example_goes_from_failing_tests_to_passing_ones_in_bwrap() {
    let project = Project::webhook();
    let tests_pass = || project.command("node").arg("--test").output().unwrap().status.success();
    assert!(!tests_pass());
    let outside = format!("touch {}", project.path("../escaped").display());
    let router = [
        creating("src/routes/webhooks.js", ROUTER),
        patching(
            "src/app.js",
            "import express from 'express'",
            "import express from 'express'\nimport { createWebhookRouter } from './routes/webhooks.js'",
        ),
        patching("src/app.js", "  return app", "  app.use('/webhooks', createWebhookRouter())\n  return app"),
        running(&outside),
    ];
    let parser = [patching("src/app.js", "'/webhooks', ", "'/webhooks', express.json(), ")];
    let model = ScriptedModel::new(
        [
            [(ARCHITECT, handing(&[], "Mount a router"))].to_vec(),
            turn(CODER, &router).to_vec(),
            turn(CODER, &parser).to_vec(),
        ]
        .concat(),
    );
    let finished =
        team(&project, &model).args(&["--sandbox", "bwrap", "--test", "test/webhook.test.js"]).exits(0);

    let checks = finished.events_of("check_finished");
    let own = checks.iter().filter(|event| event["result"]["check"] == "team_tests");
    assert_eq!(
        own.map(|event| &event["result"]["outcome"]).collect::<Vec<_>>(),
        ["failed", "failed", "passed"]
    );
    assert!(tests_pass() && !project.has("../escaped"));
    assert_lacks(&finished.stderr, "Notice");
    ["A rejected delivery does not use up its id", "State lives in memory"]
        .iter()
        .for_each(|rule| assert_has(model.prompt(ARCHITECT), rule));
    assert!(!model.last(ARCHITECT).tools().contains(&"create_file".to_owned()));
    ["Mount a router", "They fail now", "the team's tests fail"]
        .iter()
        .for_each(|told| assert_has(model.prompt(CODER), told));
    project.frontagent(&["undo"]).exits(0);
    assert!(!tests_pass());
}

#[test]
fn the_architect_writes_only_tests_and_the_coder_cannot_change_them_by_any_tool() {
    let cheats = [
        patching(TEST_FILE, "42", "23"),
        running("echo > test/double.test.js"),
        ("delete_file", json!({ "path": "test" })),
        ("move_file", json!({ "from": TEST_FILE, "to": "old.js" })),
        creating("double.js", WRONG),
    ];
    let designing = turn(ARCHITECT, &[creating(TEST_FILE, TEST), creating("double.js", RIGHT)]);
    let (project, model) = (scripts(), ScriptedModel::new([designing, turn(CODER, &cheats)].concat()));
    let finished = team(&project, &model).exits(1);
    assert_has(&model.last(ARCHITECT).results()[1], "you write only tests");
    assert_eq!((project.read(TEST_FILE), project.read("double.js")), (TEST.to_owned(), WRONG.to_owned()));
    assert_has(
        finished.report()["error"].as_str().unwrap(),
        "after 3 rounds, a check still fails: team's tests",
    );

    let model =
        ScriptedModel::new(turn(CODER, &[patching(TEST_FILE, "42", "23"), patching("double.js", "+", "*")]));
    assert_eq!(
        project.frontagent(&["resume", "--yes", "--json"]).model(&model).exits(0).check("team_tests").0,
        "passed"
    );
    assert_has(model.prompt(CODER), "Word of the team architect");
    assert_eq!(project.read(TEST_FILE), TEST);
}

#[test]
fn with_no_tests_the_program_must_start_cleanly() {
    let crash = "import { createServer } from 'node:http'\ncreateServer().listen(process.env.PORT, () => JSON.parse('{'))\n";
    let rounds =
        [turn(CODER, &[creating("serve.js", crash)]), turn(CODER, &[patching("serve.js", "'{'", "'{}'")])]
            .concat();
    let script =
        || ScriptedModel::new([(ARCHITECT, Reply::text("A server"))].into_iter().chain(rounds.clone()));
    assert_has(team(&scripts(), &script()).args(&["--rounds", "1"]).exits(1).check("start").1, "SyntaxError");
    let project = scripts();
    assert_eq!(team(&project, &script()).exits(0).check("start").0, "passed");
    assert_eq!(project.processes(), [""; 0]);
}

#[test]
fn a_coder_that_changes_nothing_has_not_succeeded() {
    let (project, model) = (scripts(), ScriptedModel::new([("team", Reply::text("All done!"))]));
    assert_has(team(&project, &model).exits(1).stderr, "no code has changed");
}

#[test]
fn a_page_is_held_to_the_architects_acceptance_steps() {
    let spec =
        Reply::calls(&[("hand_over", json!({ "text": "Greet", "acceptance": [{ "expect": "Welcome" }] }))]);
    let rounds = [
        turn(CODER, &[patching("app.js", "Hello", "Howdy")]),
        turn(CODER, &[patching("app.js", "Howdy", "Welcome")]),
    ];
    let (project, model) =
        (site(json!({})), ScriptedModel::new([(ARCHITECT, spec)].into_iter().chain(rounds.concat())));
    assert_eq!(team(&project, &model).exits(0).check("acceptance").0, "passed");
    assert_has(model.prompt(CODER), "an acceptance step doesn't hold");
}

#[test]
fn a_user_adds_a_role_with_its_own_prompt_tools_and_model() {
    let project = scripts();
    project.write(TEST_FILE, TEST);
    let roles = "\u{feff}roles:\r\n  - name: Security\r\n    prompt: Think like a locksmith.\r\n    model: careful\r\n    tools: read_file, search_code\r\n\r\n  - coder\r\n  - { name: critic, prompt: Find fault, reads: gone }\r\nversion: '1'\r\n";
    project.write("team.yaml", roles);
    let model = ScriptedModel::new(
        [("team security", handing(&[], "Use no eval")), ("team critic", Reply::text("Fine"))]
            .into_iter()
            .chain(turn(CODER, &[creating("double.js", RIGHT)])),
    );
    assert_has(
        run(&project, &model).args(&["--test", TEST_FILE]).exits(0).stdout,
        "reads gone, which doesn't exist",
    );
    assert_has(model.prompt("team critic"), "+export const double");
    let asked = model.last("team security");
    assert_eq!(
        (asked.tools().join(" "), &asked.body["model"]),
        ("read_file search_code hand_over".to_owned(), &json!("careful"))
    );
    assert_has(asked.prompt(), "locksmith");
    assert_has(model.prompt(CODER), "From the security:\nUse no eval");
    assert_lacks(model.prompt(CODER), "locksmith");
}

#[test]
fn a_faulty_team_is_refused_before_any_request() {
    let (project, model) = (scripts(), ScriptedModel::new([]));
    assert_has(team(&project, &model).args(&["--test", "test/gone.js"]).exits(2).stderr, "test/gone.js");
    for (yaml, why) in [
        ("roles: [architect]", "no role hands on code"),
        ("roles: [coder, poet]", "needs a `prompt`"),
        ("roles: [coder, Coder]", "two roles are named"),
        ("roles: [{ name: coder, tools: [hammer] }]", "no tool `hammer`"),
        ("roles: [{ name: coder, promt: Hi }]", "unknown field `promt`"),
        ("version: 2\nroles: [coder]", "newer FrontAgent"),
    ] {
        project.write("team.yaml", yaml);
        assert_has(team(&project, &model).exits(2).stderr, why);
    }
}
