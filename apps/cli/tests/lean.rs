//! `frontagent` as `--no-default-features` builds it: all else works, and each part that it lacks says so.
#![cfg(all(test, not(any(feature = "embedded-models", feature = "games", feature = "traces"))))]

use frontagent_testkit::{Project, assert_has, assert_lacks};

#[test]
fn check_works() {
    let project = Project::with(&[("a.ts", "import './gone'")]);
    assert_has(project.frontagent(&["check"]).exits(1).stdout, "unresolved-import");
}

#[test]
fn a_game_command_names_the_feature() {
    let project = Project::with(&[]);
    for words in [&["game"][..], &["game", "new", "A bakery", "--out", "here"], &["game", "--help"]] {
        assert_has(project.frontagent(words).exits(2).stderr, "--features games");
    }
    assert_lacks(project.frontagent(&["--help"]).exits(0).stdout, "game");
}

#[test]
fn knowledge_is_searched_by_keywords_and_no_model_is_fetched() {
    let project =
        Project::with(&[("knowledge/a.md", "Buttons are teal."), ("knowledge/b.md", "Buttons are round.")]);
    for flags in [&[][..], &["--rag-embedding-model", "knowledge"]] {
        let found = project.frontagent(&["rag", "query", "teal buttons", "--json"]).args(flags).exits(0);
        assert_eq!(found.json()["results"][0]["path"], "a.md");
        assert_has(&found.stderr, "keywords alone are used: this build of frontagent has no embedded models");
        assert_has(&found.stderr, "reranking is skipped: this build of frontagent has no embedded models");
    }
    assert!(!project.has("../models"));
}

#[test]
fn only_a_user_who_names_a_collector_hears_that_no_trace_is_sent() {
    let project = Project::with(&[("package.json", "{}")]);
    let run = || project.frontagent(&["run", "Add a footer", "--yes"]);
    assert_lacks(run().exits(2).stderr, "trace");
    let traced = run().env("OTEL_EXPORTER_OTLP_ENDPOINT", "http://127.0.0.1:0");
    assert_has(traced.exits(2).stderr, "--features traces");
}
