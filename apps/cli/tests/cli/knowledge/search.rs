//! Finding, filtering, fusing, reranking and rewriting.

use frontagent_testkit::{Reply, ScriptedModel, SearchModels, assert_has, assert_lacks};
use serde_json::json;

use super::*;

#[test]
fn a_result_names_its_file_and_lines() {
    let project = handbook();
    let mut found = results(rag(&project, &["query", "how do I show prices?"]));
    assert!(found[0]["score"].take().as_f64().unwrap() > 0.0);
    let text = "# Style\n\n## Money\n\nShow every price with formatCents, never toFixed.";
    assert_eq!(
        found,
        json!([{ "source": "knowledge", "path": "style.md", "startLine": 1, "endLine": 5, "headings": ["Style", "Money"], "text": text, "score": null }])
    );
    let shown = project.frontagent(&["rag", "query", "teal", "--disable-rag-semantic"]).exits(0).stdout;
    assert_eq!(
        shown,
        "knowledge/style.md:7-9  1.00  Style › Colour\n  7 │ ## Colour\n  8 │ \n  9 │ Buttons are teal.\n"
    );
}

#[test]
fn identifiers_and_chinese_are_found_by_their_parts_and_a_query_is_only_words() {
    let project = handbook();
    for (query, path) in [
        ("user profile", "api/client.ts"),
        ("fetch_user_profile", "api/client.ts"),
        ("FORMATCENTS", "style.md"),
        ("按钮什么时候禁用", "中文.md"),
        ("title:(\"teal* AND -[a TO", "style.md"),
    ] {
        assert_eq!(paths(rag(&project, &["query", query])), [path], "{query}");
    }
    assert!(paths(rag(&project, &["query", "zeppelin ???"])).is_empty());
}

#[test]
fn vectors_find_what_shares_no_word_and_weights_decide() {
    let (project, models) = (handbook(), SearchModels::start());
    assert!(paths(rag(&project, &["query", "trolley"])).is_empty());
    assert_eq!(paths(hybrid(&project, &models, &["query", "trolley"]))[0], "api/orders.md");

    let first = |flags: &[&str]| {
        paths(hybrid(&project, &models, &["query", "trolley profiles"]).args(flags)).remove(0)
    };
    assert_eq!(first(&[]), "api/orders.md");
    assert_eq!(first(&["--rag-keyword-weight", "0.6", "--rag-semantic-weight", "0.4"]), "api/client.ts");

    let query = || hybrid(&project, &models, &["query", "teal price checkout"]);
    assert_eq!(paths(query()).len(), 5);
    assert_eq!(paths(query().env("FRONTAGENT_RAG_MAX_RESULTS", "2")).len(), 2);
    assert!(
        paths(
            query().args(&["--rag-keyword-candidates", "1"]).env("FRONTAGENT_RAG_SEMANTIC_CANDIDATES", "1")
        )
        .len()
            <= 2
    );
}

#[test]
fn each_side_is_filtered_before_it_picks_its_candidates() {
    let (project, models) = (handbook(), SearchModels::start());
    project.write("knowledge/api-old/cart.md", "cart cart cart profile profile");
    for (flags, expected) in [
        (&["--path", "./API/"][..], &["api/client.ts", "api/orders.md"][..]),
        (&["--path", "api\\orders.md"], &["api/orders.md"]),
        (&["--path", "api/**", "--type", ".TS"], &["api/client.ts"]),
        (&["--source", "knowledge", "--path", "api-old"], &["api-old/cart.md"]),
    ] {
        let few = [
            "query",
            "cart cart cart profile",
            "--rag-keyword-candidates",
            "1",
            "--rag-semantic-candidates",
            "1",
        ];
        let mut found = paths(hybrid(&project, &models, &few).args(flags));
        found.sort();
        assert_eq!(found, expected, "{flags:?}");
    }
}

#[test]
fn an_endpoint_reranks_the_best_twenty() {
    let (project, models) = (handbook(), SearchModels::start());
    (0..30).for_each(|number| {
        project.write(&format!("knowledge/{number}.md"), format!("modal {}", "filler ".repeat(number)))
    });
    project.write("knowledge/late.md", format!("preferred modal {}", "filler ".repeat(10)));
    let query = || {
        let command = project.frontagent(&["rag", "query", "modal", "--json", "--disable-rag-semantic"]);
        command
            .args(&["--rag-reranker-base-url", &models.base_url()])
            .env("FRONTAGENT_RAG_RERANKER_API_KEY", "rerank-key")
    };
    let found = results(query().args(&["--rag-reranker-model", "ranker"]));
    assert_eq!(paths_in(&found), ["late.md", "0.md", "1.md", "2.md", "3.md"]);
    // The reranker gives all but the first one score, and the fused score still tells them apart.
    let scores = [0, 1, 2, 3, 4].map(|place| found[place]["score"].as_f64().unwrap());
    assert!(scores.is_sorted_by(|one, next| one > next), "{scores:?}");
    let request = models.take_requests().remove(0);
    assert_eq!(
        (request.body["documents"].as_array().unwrap().len(), &*request.authorization),
        (20, "Bearer rerank-key")
    );
    assert_eq!((&request.body["model"], &request.body["query"]), (&json!("ranker"), &json!("modal")));

    let fewer = query()
        .env("FRONTAGENT_RAG_RERANKER_CANDIDATE_COUNT", "2")
        .env("FRONTAGENT_RAG_RERANKER_MAX_DOCUMENT_CHARS", "7");
    assert_eq!(paths(fewer).len(), 5);
    assert_eq!(models.take_requests()[0].body["documents"], json!(["0.md\nmo", "1.md\nmo"]));
    assert_eq!(paths(query().args(&["--disable-rag-reranker"]))[0], "0.md");
    assert!(models.take_requests().is_empty());
}

#[test]
fn the_chat_model_rewrites_the_query() {
    let (project, model) = (handbook(), ScriptedModel::new([("rewrite", Reply::text("price\nformatCents"))]));
    let query =
        || rag(&project, &["query", "dollars", "--temperature", "1", "--max-tokens", "9000"]).model(&model);
    assert!(paths(query().args(&["--disable-rag-query-rewrite"])).is_empty() && model.labels().is_empty());
    assert_eq!(paths(query()), ["style.md"]);
    paths(
        query()
            .env("FRONTAGENT_RAG_QUERY_REWRITE_MAX_TOKENS", "50")
            .env("FRONTAGENT_RAG_QUERY_REWRITE_TEMPERATURE", "0.5"),
    );
    let sampling = model
        .requests()
        .into_iter()
        .map(|request| json!([request.body["max_tokens"], request.body["temperature"]]));
    assert_eq!(sampling.collect::<Vec<_>>(), [json!([160, 0.1]), json!([50, 0.5])]);
}

#[test]
fn each_stage_that_fails_is_skipped_with_a_warning_that_holds_no_key() {
    let (project, models) = (handbook(), SearchModels::start());
    let model = ScriptedModel::new([("rewrite", Reply::error(400, "no such thing"))]);
    models.refuse_after(Some(0));
    let query = project.frontagent(&["rag", "query", "teal price", "--json"]).model(&model);
    let query = query.args(&["--rag-embedding-base-url", &models.base_url()]);
    let finished = query.env("FRONTAGENT_RAG_EMBEDDING_API_KEY", "secret-embedding-key").exits(0);
    assert_eq!(paths_in(&finished.json()["results"]), ["style.md", "style.md"]);
    for warning in [
        "semantic search is skipped",
        "refused FRONTAGENT_RAG_EMBEDDING_API_KEY",
        "not rewritten",
        "reranking is skipped: can't download",
    ] {
        assert_has(&finished.stderr, warning);
    }
    assert_lacks(&finished.stderr, "secret-embedding-key");
}

#[test]
fn a_wrong_setting_is_named() {
    let project = handbook();
    for (name, value, cause) in [
        ("MAX_RESULTS", "0", "must be from 1 to 1000"),
        ("KEYWORD_WEIGHT", "NaN", "must be from 0 to 100"),
        ("SEMANTIC_CANDIDATES", "many", "must be a whole number"),
        ("VECTOR_STORE_PROVIDER", "pinecone", "must be local or weaviate"),
        ("EMBEDDING_BASE_URL", "localhost", "must be a URL"),
        ("RERANKER_API_KEY", "abc", "FRONTAGENT_RAG_RERANKER_BASE_URL is not"),
    ] {
        let name = format!("FRONTAGENT_RAG_{name}");
        let stderr = project.frontagent(&["rag", "query", "a"]).env(&name, value).exits(2).stderr;
        assert!(stderr.contains(&name) && stderr.contains(cause), "{stderr}");
    }
    assert_has(rag(&project, &["query", " "]).exits(2).stderr, "the query is empty");
    let bare = crate::fixtures::library();
    assert_has(rag(&bare, &["index"]).exits(2).stderr, "has no knowledge yet");
    assert!(!bare.has(".frontagent"));
}

#[test]
fn a_path_may_be_given_as_results_show_it_and_a_filter_that_selects_nothing_is_named() {
    let project = handbook();
    for path in ["api", "knowledge/api", "./Knowledge/api/orders.md", "knowledge", "."] {
        assert_eq!(paths(rag(&project, &["query", "basket", "--path", path])), ["api/orders.md"]);
    }
    for filter in [["--type", "markdown"], ["--source", "repo"]] {
        assert_has(
            rag(&project, &["query", "basket"]).args(&filter).exits(0).stderr,
            "no indexed file has that",
        );
    }
}
