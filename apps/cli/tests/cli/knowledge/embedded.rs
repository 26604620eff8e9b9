//! Real models on candle. They are downloaded once, to the user's cache.

use frontagent_testkit::{Site, assert_has};

use super::*;

const EMBEDDER: &str = "sentence-transformers/all-MiniLM-L6-v2";
const RERANKER: &str = "cross-encoder/ms-marco-MiniLM-L6-v2";

#[test]
fn a_minilm_finds_by_meaning_and_a_cross_encoder_reranks_from_the_hub_or_a_folder() {
    let project = handbook();
    let query = |text: &str, flags: &[&str]| {
        project.frontagent(&["rag", "query", text, "--json"]).args(flags).with_real_hub()
    };
    let shopping = "where do my purchases wait before I pay?";
    assert!(paths(rag(&project, &["query", shopping])).is_empty());
    let by_meaning = results(query(shopping, &["--rag-embedding-model", EMBEDDER, "--disable-rag-reranker"]));
    assert_eq!(by_meaning[0]["path"], "api/orders.md");

    project.write(
        "knowledge/noise.md",
        "The shop uses a van. That shop uses a cart. That is what the shop uses.",
    );
    let colour = "what colour are the buttons that the shop uses?";
    assert_eq!(paths(rag(&project, &["query", colour]))[0], "noise.md");
    let reranked = results(query(colour, &["--rag-reranker-model", RERANKER, "--disable-rag-semantic"]));
    assert_has(reranked[0]["text"].as_str().unwrap(), "teal");

    let folder = frontagent_testkit::cache_folder().join("models").join(EMBEDDER.replace('/', "--"));
    project.link("../mine", folder.to_str().unwrap());
    let from_folder = [
        "rag",
        "query",
        shopping,
        "--json",
        "--rag-embedding-model",
        "../mine",
        "--rag-reranker-model",
        "../mine",
    ];
    let finished = project.frontagent(&from_folder).exits(0);
    assert_eq!(finished.json()["results"][0], by_meaning[0]);
    assert_has(finished.stderr, "it is no cross-encoder");
}

#[test]
fn a_model_that_cannot_be_had_or_loaded_is_named_and_leaves_no_half_download() {
    let project = handbook();
    project.write("hub/half/model/resolve/main/config.json", r#"{ "model_type": "bert" }"#);
    project.write("empty/config.json", "{}");
    let mirror = Site::serve(&project);
    for (model, cause) in
        [("half/model", "tokenizer.json: 404"), ("../../x/y", "is no folder"), ("empty", "model.safetensors")]
    {
        let index = project
            .frontagent(&["rag", "index", "--rag-embedding-model", model])
            .env("HF_ENDPOINT", format!("{}/hub/", mirror.origin));
        assert_has(index.exits(0).stderr, cause);
    }
    assert_eq!(project.path("../models").read_dir().unwrap().count(), 0);
}
