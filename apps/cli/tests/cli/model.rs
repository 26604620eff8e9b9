//! Endpoints that fail or lack a feature.

use std::time::Duration;

use frontagent_testkit::{Cli, Project, Reply, ScriptedModel, assert_has, assert_lacks};

use crate::fixtures::*;

fn good() -> Reply {
    plan(&[change("src/main.ts")])
}

fn ask(project: &Project, model: &ScriptedModel) -> Cli {
    project.frontagent(&["run", "Do it", "--plan-only"]).model(model)
}

#[test]
fn a_broken_or_silent_stream_is_asked_for_again() {
    for broken in [
        Reply::ending("{", None),
        Reply::raw(200, "data: {\"error\":{\"message\":\"overloaded\"}}\n\n"),
        Reply::error(429, "slow down"),
        Reply::text("late").after(|| std::thread::sleep(Duration::from_secs(60))),
    ] {
        let model = ScriptedModel::new([("plan", broken), ("plan", good())]);
        ask(&library(), &model).env("LLM_TIMEOUT_MS", "4000").exits(0);
        let requests = model.requests();
        assert_eq!(requests[0].body, requests[1].body);
    }
}

#[test]
fn a_refused_key_is_not_retried_or_shown_and_its_setting_is_named() {
    let model = ScriptedModel::new([("plan", Reply::error(401, "sk-wrong-key is wrong"))]);
    let stderr = ask(&library(), &model).env("API_KEY", "sk-wrong-key").exits(2).stderr;
    assert_has(&stderr, "API_KEY");
    assert_lacks(&stderr, "sk-wrong-key");
    assert_eq!(model.labels().len(), 1);
}

#[test]
fn a_field_that_the_endpoint_refuses_is_left_out_from_then_on() {
    let model = ScriptedModel::new([
        ("plan", Reply::error(400, "json_schema is not supported")),
        ("plan", plan(&[])),
        ("plan", good()),
    ]);
    ask(&library(), &model).args(&["--context-tokens", "4096", "--type", "modify"]).exits(0);
    let held: Vec<_> =
        model.requests().iter().map(|request| request.body["response_format"].is_object()).collect();
    assert_eq!(held, [true, false, false]);
}
