//! The folder, the repository, and the cache that they fill.

use frontagent_testkit::{Site, assert_has, assert_lacks};
use serde_json::json;

use super::*;

#[test]
fn only_what_has_changed_is_indexed_and_embedded_again() {
    let (project, models) = (handbook(), SearchModels::start());
    let index = || {
        let summary = hybrid(&project, &models, &["index"]).exits(0).json();
        ["passages", "changedFiles", "embeddedPassages"].map(|count| summary[count].as_u64().unwrap())
    };
    assert_eq!(index(), [5, 4, 5]);
    models.take_requests();
    project.write("knowledge/style.md", MONEY);
    assert_eq!((index(), models.take_requests().len()), ([5, 0, 0], 0));

    project.write("knowledge/style.md", format!("\n\n{}", MONEY.replace("teal", "pink")));
    std::fs::remove_file(project.path("knowledge/api/orders.md")).unwrap();
    assert_eq!(index(), [4, 2, 1]);
    assert_lacks(models.take_embedded().concat(), "formatCents");
    assert_eq!(results(rag(&project, &["query", "formatCents"]))[0]["startLine"], 3);
    assert_lacks(results(hybrid(&project, &models, &["query", "teal basket"])).to_string(), "basket");

    std::fs::remove_dir_all(project.path("knowledge")).unwrap();
    assert!(paths(hybrid(&project, &models, &["query", "pink"])).is_empty());
}

#[test]
fn a_terminal_shows_a_progress_bar_and_a_summary() {
    let (project, models) = (handbook(), SearchModels::start());
    project.write("knowledge/logo.png", b"\x89PNG\0");
    let index = project.frontagent(&["rag", "index", "--rag-embedding-base-url", &models.base_url()]);
    let screen = index.in_terminal("", 0).stdout;
    for wanted in [
        "░░░ 0/5 ",
        "binary: knowledge/logo.png",
        "5 passages from 4 files; 4 files changed, 5 passages embedded",
    ] {
        assert_has(&screen, wanted);
    }
}

#[test]
fn a_file_gives_the_same_passages_however_it_was_saved() {
    let found = |folder: &str, bytes: &[u8]| {
        let project = Project::with(&[]);
        project.write(&format!("{folder}/style.md"), bytes);
        results(rag(&project, &["query", "style"]))
    };
    let clean = found("knowledge", MONEY.as_bytes());
    let utf16: Vec<_> = format!("\u{feff}{MONEY}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{feff}{}", MONEY.replace('\n', "\r\n")),
        MONEY.replace('\n', "\r"),
        format!("{MONEY}\n \n\n"),
    ];
    for bytes in texts.map(String::into_bytes).iter().chain([&utf16]) {
        assert_eq!(found("Knowledge", bytes), clean);
    }
}

#[test]
fn what_is_binary_generated_secret_or_outside_is_left_out() {
    let project = Project::with(&[
        (".gitignore", "knowledge/\n*.local.md\ndrafts/\n/knowledge/private.md\n"),
        (".env", "needle"),
        ("docs/linked.md", "needle"),
    ]);
    let left_out = [
        "app.min.js",
        "package-lock.json",
        "dist/a.js",
        "node_modules/a/README.md",
        ".hidden/a.md",
        "tls.key",
        "ignored.md",
        "my.local.md",
        "drafts/a.md",
        "private.md",
    ];
    for path in left_out.iter().chain(&["build/guide.md"]) {
        project.write(&format!("knowledge/{path}"), "needle");
    }
    project.write("knowledge/.gitignore", "ignored.md");
    project.write("knowledge/types.ts", "// @generated\nneedle");
    project.write("knowledge/bundle.js", "needle;".repeat(500));
    project.write("knowledge/photo.jpg", b"needle\0");
    project.write("knowledge/gbk.md", b"needle \xb0\xb4\xc5\xa5");
    project.write("knowledge/huge.md", "needle\n".repeat(700_000));
    project.write("../outside.md", "needle");
    for (link, target) in
        [("in.md", "../docs/linked.md"), ("out.md", "../../outside.md"), ("env.md", "../.env"), ("loop", ".")]
    {
        project.link(&format!("knowledge/{link}"), target);
    }
    let finished = rag(&project, &["query", "needle", "--rag-max-results", "50"]).exits(0);
    assert_eq!(paths_in(&finished.json()["results"]), ["in.md", "build/guide.md"]);
    assert_has(&finished.stderr, "knowledge/gbk.md is not saved as UTF-8");
    assert_has(&finished.stderr, "knowledge/out.md is not indexed");
    assert_eq!(
        rag(&project, &["index"]).exits(0).json()["skipped"]["over 4 MiB"],
        json!(["knowledge/huge.md"])
    );
}

#[test]
fn a_repository_is_synced_without_its_submodules_and_serves_when_it_is_gone() {
    let project = handbook();
    commit_all(&project, ".");
    project.write("src/main.ts", "// Not committed\n");
    project.write("../vendor/lib.md", "hooks in a submodule");
    commit_all(&project, "../vendor");
    project.write("../docs/guide/hooks.md", "hooks, first edition");
    commit_all(&project, "../docs");
    git(&project, "../docs", "submodule add -q ../vendor vendor");
    commit_all(&project, "../docs");
    let texts = |query: Cli| {
        results(query).as_array().unwrap().iter().map(|found| found["text"].clone()).collect::<Vec<_>>()
    };
    let query = || rag(&project, &["query", "hooks", "--rag-repo", "../docs"]);
    assert_eq!(paths(query()), ["guide/hooks.md"]);
    assert!(project.has(".frontagent/rag-cache/repo/guide/hooks.md"));

    git(&project, "../docs", "switch -q -c next");
    git(&project, "../docs", "mv guide/hooks.md new.md");
    project.write("../docs/new.md", "hooks, next edition");
    commit_all(&project, "../docs");
    git(&project, "../docs", "switch -q main");
    assert_eq!(texts(query().env("FRONTAGENT_RAG_BRANCH", "next")), ["hooks, next edition"]);
    std::fs::remove_dir_all(project.path(".frontagent/rag-cache/repo/.git")).unwrap();
    assert_eq!(texts(query()), ["hooks, first edition"]);
    assert_eq!(project.read("src/main.ts"), "// Not committed\n");

    std::fs::remove_dir_all(project.path("../docs")).unwrap();
    let finished = query().exits(0);
    assert_has(finished.stdout, "first edition");
    assert_has(finished.stderr, "The cached copy is used");
    assert_eq!(paths(rag(&project, &["query", "hooks teal", "--source", "repo"])), ["guide/hooks.md"]);
    rag(&project, &["index", "--rebuild"]).exits(0);
    assert_eq!(paths(rag(&project, &["query", "hooks teal"])), ["style.md"]);
}

#[test]
fn a_repository_that_was_never_fetched_fails_the_index_and_its_address_stays_text() {
    let project = handbook();
    let site = Site::serve(&project);
    let with_password = format!("{}/none.git", site.origin.replace("//", "//me:hunter2@"));
    for url in [&*with_password, "--upload-pack=touch ran"] {
        let finished = rag(&project, &["index"]).env("FRONTAGENT_RAG_REPO", url).exits(1);
        assert_has(&finished.stderr, "can't fetch");
        assert_lacks(&finished.stderr, "hunter2");
        assert_eq!(finished.json()["files"], 4);
    }
    assert!(!project.has("ran"));
}

#[test]
fn a_cache_that_is_damaged_newer_or_leads_outside_is_named() {
    for (file, text, cause) in [
        ("index/meta.json", "{", "rag index --rebuild"),
        ("index/.managed.json", r#"["../../../src/main.ts"]"#, "outside its folder"),
        ("format.json", r#"{"version":2}"#, "Upgrade frontagent"),
    ] {
        let project = handbook();
        rag(&project, &["index"]).exits(0);
        project.write(&format!(".frontagent/rag-cache/{file}"), text);
        project.write("knowledge/new.md", "zebra");
        assert_has(rag(&project, &["index"]).exits(2).stderr, cause);
        rag(&project, &["index", "--rebuild"]).exits(0);
        assert!(paths(rag(&project, &["query", "zebra"])) == ["new.md"] && project.has("src/main.ts"));
    }
    let project = handbook();
    project.link(".frontagent/rag-cache/repo", "../../src");
    assert_has(rag(&project, &["index", "--rebuild"]).exits(2).stderr, "is a link");
}

#[test]
fn processes_that_index_at_once_take_turns() {
    let (project, models) = (handbook(), SearchModels::start());
    let running = [(); 4].map(|()| hybrid(&project, &models, &["index"]).start());
    let embedded = running.map(|index| index.exits(0).json()["embeddedPassages"].as_u64().unwrap());
    assert_eq!(embedded.iter().sum::<u64>(), 5);
}
