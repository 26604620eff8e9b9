//! Replays of what Ollama 0.24.0 sent for SmolLM2-1.7B-Instruct. `show.json` is without its Modelfile and
//! tensors, and the model's name in `tools.json` is shortened. The rest is byte for byte.

use frontagent_llm::ollama::Ollama;
use frontagent_llm::{Client, ModelError, ModelSettings, structured};
use frontagent_testkit::{Reply, ScriptedModel, assert_has};
use serde_json::{Value, json};

use crate::fixtures::*;

fn recording(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/wires/recorded/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn recorded_json(name: &str) -> Value {
    serde_json::from_str(&recording(name)).unwrap()
}

fn replaying<const N: usize>(replies: [(u16, &str); N]) -> ScriptedModel {
    let model = playing(replies.map(|(status, name)| Reply::raw(status, &recording(name))));
    let routes = [("tags", "tags.json"), ("show", "show.json"), ("generate", "load.json"), ("ps", "ps.json")];
    routes.into_iter().fold(model, |model, (route, name)| model.with_ollama(route, recorded_json(name)))
}

async fn measured(model: &ScriptedModel, name: Option<&str>) -> (ModelSettings, Option<usize>) {
    let ollama = Ollama::at(model.origin(), None).unwrap();
    let mut settings = ollama.settings(name).await.unwrap();
    let context = ollama.measure(&mut settings).await;
    (settings, context)
}

#[tokio::test]
async fn text_a_schema_and_a_cut_off() {
    let model = replaying([(200, "text.sse"), (200, "schema.sse"), (200, "cut-off.sse")]);
    let (settings, _) = measured(&model, None).await;
    assert_eq!(settings.model, "smollm2-1.7b:latest");

    let text = ask(&settings, &hello()).await.unwrap();
    assert_eq!((text.text.as_str(), text.cut_off), ("The capital of France is Paris.", false));
    assert_eq!((text.usage.input_tokens, text.usage.output_tokens, text.usage.estimated), (21, 8, false));
    let held = ask(&settings, &with_schema()).await.unwrap();
    assert_eq!(structured::parse_value(&held.text), Ok(json!({ "capital": "Paris" })));
    assert!(ask(&settings, &hello()).await.unwrap().cut_off);
}

#[tokio::test]
async fn refused_thinking_and_tools_end_in_a_call_written_as_text() {
    let model = replaying([(400, "thinking.json"), (400, "tools.json"), (200, "tool-as-text.sse")]);
    let (mut settings, _) = measured(&model, Some("smollm2-1.7b")).await;
    settings.thinking = Some(true);
    let reply = ask(&settings, &with_tools()).await.unwrap();
    assert_eq!(
        (reply.tool_calls[0].name.as_str(), arguments(&reply)),
        ("read_file", json!([{ "path": "src/a.ts" }]))
    );
    assert_eq!(sent(&model, "/tools/0/type"), json!(["function", "function", null]));
}

#[tokio::test]
async fn an_image_that_ollama_would_drop_silently_is_refused_here() {
    let model = replaying([(200, "image-ignored.sse")]);
    let (mut settings, _) = measured(&model, None).await;
    assert!(!Client::new(&settings, |_| {}).unwrap().sees_images("judge"));
    settings.vision = Some(true);
    assert!(matches!(ask(&settings, &with_image()).await, Err(ModelError::NoImages(_))));
    assert!(model.requests().is_empty());

    let model = model.with_ollama("show", json!({ "capabilities": ["completion", "vision"] }));
    let (settings, _) = measured(&model, None).await;
    assert!(Client::new(&settings, |_| {}).unwrap().sees_images("judge"));
    assert_has(ask(&settings, &with_image()).await.unwrap().text, "has not been loaded");
}

#[tokio::test]
async fn an_unknown_model_is_named() {
    let model = replaying([(404, "unknown-model.json")]);
    let (settings, _) = measured(&model, Some("absent")).await;
    assert_has(ask(&settings, &hello()).await.unwrap_err().to_string(), "has no model `absent`");
}

#[tokio::test]
async fn the_context_is_what_the_server_gives_and_never_more_than_the_model_holds() {
    let model = replaying([]);
    assert_eq!(measured(&model, Some("smollm2-1.7b")).await.1, Some(4096));
    let mut shown = recorded_json("show.json");
    shown["parameters"] = json!("num_ctx    32768");
    assert_eq!(measured(&model.with_ollama("show", shown), None).await.1, Some(8192));
}
