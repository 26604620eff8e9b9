//! Where vectors come from, and where they are searched.

use frontagent_testkit::{FakeWeaviate, Site, assert_has, assert_lacks};

use super::*;

#[test]
fn embeddings_follow_the_chat_endpoint_only_for_openai_and_its_key_goes_nowhere_else() {
    let (chat, other) = (SearchModels::start(), SearchModels::start());
    let index = |provider: &str, flags: &[&str]| {
        let chosen = ["--provider", provider, "--base-url", &chat.base_url(), "--api-key", "chat-key"];
        handbook().frontagent(&["rag", "index"]).args(&chosen).args(flags).exits(0).stderr
    };
    assert_eq!(index("openai", &[]), "");
    let request = chat.take_requests().remove(0);
    assert_eq!(
        (&*request.authorization, request.body["model"].as_str()),
        ("Bearer chat-key", Some("text-embedding-3-small"))
    );

    assert_eq!(
        index(
            "openai",
            &["--rag-embedding-base-url", &other.base_url(), "--rag-embedding-model", "org/e5-large"]
        ),
        ""
    );
    let requests = other.take_requests();
    assert!(
        requests
            .iter()
            .all(|request| request.authorization.is_empty() && request.body["model"] == "org/e5-large")
    );
    assert_has(requests[1].body["input"][0].as_str().unwrap(), "passage: ");

    for stderr in [index("anthropic", &[]), index("openai", &["--rag-embedding-base-url", "embedded"])] {
        assert_has(stderr, "granite-embedding-107m-multilingual/resolve/main/config.json");
    }
    assert!(chat.take_requests().is_empty());
}

#[test]
fn a_change_of_model_never_mixes_vectors_even_behind_the_same_name() {
    let (project, models) = (handbook(), SearchModels::start());
    let query = |model: &str| {
        let finished =
            hybrid(&project, &models, &["query", "trolley", "--rag-embedding-model", model]).exits(0);
        assert_eq!(finished.json()["results"][0]["path"], "api/orders.md");
        (
            models.take_embedded().iter().filter(|text| text.contains('\n')).count(),
            finished.stderr.contains("other vectors"),
        )
    };
    assert_eq!(["one", "two", "one"].map(query), [(5, false), (5, false), (0, false)]);
    models.swap_models();
    assert_eq!(["one", "one"].map(query), [(5, true), (0, false)]);
    project.write("knowledge/new.md", "More");
    assert_eq!(query("two"), (6, true));
}

#[test]
fn an_interrupted_or_torn_store_is_filled_from_where_it_stopped() {
    let (project, models) = (handbook(), SearchModels::start());
    project.write(
        "knowledge/many.md",
        (0..600).map(|number| format!("# Part {number}\nText\n")).collect::<String>(),
    );
    models.refuse_after(Some(45));
    assert_has(hybrid(&project, &models, &["index"]).exits(0).stderr, "semantic search is skipped");
    let file =
        project.path(".frontagent/rag-cache/vectors").read_dir().unwrap().next().unwrap().unwrap().path();
    let bytes = std::fs::read(&file).unwrap();
    std::fs::write(file, &bytes[..bytes.len() - 7]).unwrap();
    models.refuse_after(None);
    let embedded =
        || hybrid(&project, &models, &["index"]).exits(0).json()["embeddedPassages"].as_u64().unwrap();
    assert!((1..605).contains(&embedded()) && embedded() == 0);
    assert_eq!(
        paths(hybrid(
            &project,
            &models,
            &["query", "trolley holds items until checkout", "--rag-keyword-weight", "0"]
        ))[0],
        "api/orders.md"
    );
}

fn in_weaviate(command: Cli, weaviate: &FakeWeaviate) -> Cli {
    let command =
        command.args(&["--rag-vector-store-provider", "Weaviate", "--rag-weaviate-url", weaviate.url()]);
    command.env("FRONTAGENT_RAG_WEAVIATE_API_KEY", FakeWeaviate::KEY)
}

#[test]
fn weaviate_gives_the_same_results_and_follows_every_change() {
    let (project, models, weaviate) = (handbook(), SearchModels::start(), FakeWeaviate::start());
    project.write("knowledge/a \"b\" }/c.md", "A cart");
    let compare = || {
        for filter in [
            &[][..],
            &["--path", "api"],
            &["--path", "a \"b\" }"],
            &["--type", "ts,md", "--source", "knowledge"],
        ] {
            let query = || hybrid(&project, &models, &["query", "trolley items are teal"]).args(filter);
            let local = results(query());
            assert!(local[0].is_object());
            assert_eq!(results(in_weaviate(query(), &weaviate)), local, "{filter:?}");
        }
        weaviate.collections().values().map(|objects| objects.len()).collect::<Vec<_>>()
    };
    assert_eq!(compare(), [6]);
    project.write("knowledge/style.md", "Only one rule");
    assert_eq!(compare(), [5]);
    assert_lacks(serde_json::to_string(&weaviate.collections()).unwrap(), "checkout");
    weaviate.wipe();
    assert_eq!(compare(), [5]);

    let index = |flags: &[&str]| in_weaviate(hybrid(&project, &models, &["index"]).args(flags), &weaviate);
    index(&["--rag-embedding-model", "other", "--rag-weaviate-collection-prefix", "team"]).exits(0);
    let names: Vec<_> = weaviate.collections().into_keys().collect();
    assert!(
        names[0].starts_with("FrontAgentRagChunk_")
            && names[1].starts_with("Team_")
            && !names[0].ends_with(&names[1][4..])
    );
    assert_has(index(&["--rag-weaviate-collection-prefix", "a{b"]).exits(2).stderr, "must be a letter");
    assert_has(
        index(&[]).env("FRONTAGENT_RAG_WEAVIATE_API_KEY", "wrong").exits(0).stderr,
        "401: invalid api key",
    );
}

#[test]
fn a_weaviate_with_no_rest_search_is_searched_by_graphql() {
    let (project, models, weaviate) = (handbook(), SearchModels::start(), FakeWeaviate::start_older());
    let query = || {
        hybrid(&project, &models, &["query", "trolley items are teal", "--type", "ts,md", "--path", "api"])
    };
    assert_eq!(in_weaviate(query(), &weaviate).exits(0).stderr, "");
    assert_eq!(results(in_weaviate(query(), &weaviate)), results(query()));
}

#[test]
fn weaviate_is_read_past_its_first_page() {
    let (project, models, weaviate) = (handbook(), SearchModels::start(), FakeWeaviate::start());
    project
        .write("knowledge/many.md", (0..5200).map(|number| format!("# {number}\nA\n")).collect::<String>());
    for expected in [5205, 5] {
        assert_eq!(in_weaviate(hybrid(&project, &models, &["index"]), &weaviate).exits(0).stderr, "");
        assert_eq!(weaviate.collections().into_values().next().unwrap().len(), expected);
        project.write("knowledge/many.md", "");
    }
    assert_eq!(paths(hybrid(&project, &models, &["query", "trolley"]))[0], "api/orders.md");
}

#[test]
fn an_imported_cache_fills_weaviate_without_embedding_again() {
    let (project, elsewhere, models, weaviate) =
        (handbook(), Project::with(&[]), SearchModels::start(), FakeWeaviate::start());
    let query =
        |project| results(in_weaviate(hybrid(project, &models, &["query", "trolley price"]), &weaviate));
    let expected = query(&project);
    project.frontagent(&["rag", "export"]).exits(0);
    elsewhere
        .frontagent(&["rag", "import", project.path("frontagent-rag-cache.tar.gz").to_str().unwrap()])
        .exits(0);
    models.take_requests();
    assert_eq!((query(&elsewhere), models.take_requests().len()), (expected, 1));
}

#[test]
fn a_reply_of_millions_of_numbers_is_refused_before_it_is_parsed() {
    let reply = format!(r#"{{"data":[{{"index":0,"embedding":[{}1]}}]}}"#, "0,".repeat(5_000_000));
    let endpoint = Project::with(&[("v1/embeddings", &reply)]);
    let (site, project) = (Site::serve(&endpoint), handbook());
    let index = project.frontagent(&["rag", "index", "--disable-rag-reranker"]);
    let indexed = index.env("FRONTAGENT_RAG_EMBEDDING_BASE_URL", format!("{}/v1", site.origin)).exits(0);
    assert_has(indexed.stderr, "answered more than 4000000 values");
}
