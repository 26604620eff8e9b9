//! How knowledge reaches a run's prompts.

use frontagent_testkit::{Reply, ScriptedModel, assert_has, assert_lacks};
use serde_json::json;

use super::*;
use crate::fixtures::{create, plan};

const RULE: &str = "5|Show every price with formatCents";

fn run(project: &Project, model: &ScriptedModel, task: &str) -> Cli {
    let flags = ["--yes", "--json", "--no-verify", "--disable-rag-semantic", "--disable-rag-reranker"];
    project.frontagent(&["run", task]).args(&flags).model(model)
}

fn one_file_model(rewrite: Reply) -> ScriptedModel {
    ScriptedModel::new([
        ("rewrite", rewrite),
        ("plan", plan(&[create("src/a.ts", &[])])),
        ("code", Reply::file("export {}")),
    ])
}

#[test]
fn a_rule_that_stands_only_in_knowledge_reaches_the_plan_and_the_code_but_the_rewrite_does_not() {
    let (project, model) = (handbook(), one_file_model(Reply::text("price zeppelin")));
    let finished = run(&project, &model, "Add a dollar total").exits(0);
    for prompt in [model.prompt("plan"), model.prompt("code")] {
        for wanted in ["knowledge/style.md:1-5", RULE, "Add a dollar total"] {
            assert_has(&prompt, wanted);
        }
        assert_lacks(&prompt, "zeppelin");
    }
    assert_eq!(finished.events_of("retrieved")[0]["passages"][0]["path"], "knowledge/style.md");
    assert_eq!(finished.report()["usage"]["requests"], 3);
    assert_has(project.frontagent(&["show"]).exits(0).stdout, "Knowledge knowledge/style.md:1-5");
}

#[test]
fn a_small_model_gets_the_rule_too() {
    let (project, model) = (handbook(), one_file_model(Reply::text("money")));
    run(&project, &model, "Add a price").args(&["--context-tokens", "4096"]).exits(0);
    assert_has(model.prompt("code"), RULE);
    assert_eq!(model.requests()[0].body["max_tokens"], 160);
}

#[test]
fn with_no_knowledge_or_with_it_disabled_a_run_asks_and_stores_nothing() {
    for (project, flags) in [(crate::fixtures::library(), &[][..]), (handbook(), &["--disable-rag"])] {
        let model = one_file_model(Reply::text("price"));
        run(&project, &model, "Add a price").args(flags).exits(0);
        assert!(model.labels().len() == 2 && !project.has(".frontagent/rag-cache"));
        assert!(!model.prompt("code").contains(RULE) && !model.prompt("plan").contains("rag_query"));
    }
}

#[test]
fn what_a_rag_query_finds_reaches_the_code_and_a_resumed_run_without_its_secrets() {
    let project = handbook();
    project.write(".env", "API_TOKEN=hunter2hunter2");
    project.write("knowledge/api/orders.md", "# Orders\n\nCheckout takes the token hunter2hunter2.\n");
    let model = ScriptedModel::new([
        (
            "plan",
            Reply::calls(&["checkout", "zeppelin"].map(|query| ("rag_query", json!({ "query": query })))),
        ),
        ("plan", plan(&[create("src/a.ts", &[])])),
        ("code", Reply::error(401, "no")),
        ("code", Reply::file("export {}")),
    ]);
    let finished = run(&project, &model, "Add a price").args(&["--disable-rag-query-rewrite"]).exits(2);
    for wanted in ["3|Checkout takes", "zeppelin: nothing found"] {
        assert_has(model.prompt("plan"), wanted);
    }
    assert_lacks(finished.stdout, "hunter2");

    std::fs::remove_dir_all(project.path("knowledge")).unwrap();
    project.frontagent(&["resume", "--yes"]).model(&model).exits(0);
    assert!(model.prompt("code").contains("3|Checkout takes") && model.prompt("code").contains(RULE));
    assert_lacks(model.labels().concat(), "rewrite");
}

#[test]
fn an_answer_may_cite_only_lines_that_a_repository_passage_has() {
    let project = crate::fixtures::library();
    project.write("../docs/state.md", "# State\n\nsetState is batched.\n");
    commit_all(&project, "../docs");
    let place = ".frontagent/rag-cache/repo/state.md";
    let answers = [9, 3].map(|line| ("plan", Reply::text(&format!("It is batched ({place}:{line})."))));
    let model = ScriptedModel::new(answers);
    let finished =
        run(&project, &model, "How does setState behave?").args(&["--rag-repo", "../docs"]).exits(0);
    assert_has(model.prompt("plan"), "state.md has no line 9");
    assert_eq!(
        finished.report()["answer"]["citations"],
        json!([{ "file": place, "line": 3, "text": "setState is batched." }])
    );
    assert_has(json!(finished.events_of("notice")).to_string(), "the query was not rewritten");
}

#[test]
fn a_broken_cache_costs_a_run_its_knowledge_and_no_more() {
    let (project, model) = (handbook(), one_file_model(Reply::text("price")));
    project.write(".frontagent/rag-cache/format.json", "");
    let notices = run(&project, &model, "Add a price").exits(0).events_of("notice");
    assert_has(
        json!(notices).to_string(),
        "the team's knowledge is not used: the knowledge cache is damaged",
    );
}
