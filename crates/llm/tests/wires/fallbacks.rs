//! Endpoints that lack a feature.

use frontagent_llm::{Client, ModelError, Provider, Request};
use frontagent_testkit::{Reply, ScriptedModel, assert_has, assert_lacks};
use serde_json::json;

use crate::fixtures::*;

fn without(field: &'static str, complaint: &str, reply: Reply) -> ScriptedModel {
    playing([reply]).refusing(move |body| body.pointer(field).is_some(), Reply::error(400, complaint))
}

#[tokio::test]
async fn a_refused_field_costs_one_request_and_nothing_else_is_lost() {
    for (provider, field, complaint) in [
        (Provider::OpenAi, "/response_format", "This response_format type is unavailable now"),
        (Provider::OpenAi, "/temperature", "Unsupported value: 'temperature' does not support 0.5"),
        (Provider::OpenAi, "/stream_options", "Extra inputs are not permitted: stream_options"),
        (Provider::Gemini, "/top_k", "Invalid JSON payload received. Unknown name \"top_k\""),
        (Provider::OpenAi, "/reasoning_effort", "Unrecognized request argument: reasoning_effort"),
        (Provider::OpenAi, "/max_tokens", "max_tokens is not allowed"),
        (Provider::Anthropic, "/output_config", "output_config: Extra inputs are not permitted"),
        (Provider::Anthropic, "/temperature", "`temperature` is deprecated for this model"),
        (Provider::Anthropic, "/thinking", "thinking.type.disabled is not supported for this model"),
        (Provider::Anthropic, "/system/0/cache_control", "cache_control is unknown"),
    ] {
        let model = without(field, complaint, Reply::text("Hi"));
        let mut settings = settings(provider, &model);
        (settings.temperature, settings.top_k, settings.max_tokens) = (Some(0.5), Some(9), Some(99));
        (settings.thinking, settings.retries) = (Some(provider != Provider::Anthropic), 0);
        let client = Client::new(&settings, |_| {}).unwrap();
        for _ in 0..2 {
            client.chat(&with_schema(), |_| {}).await.unwrap();
        }
        let sizes: Vec<_> =
            model.requests().iter().map(|request| request.body.as_object().unwrap().len()).collect();
        assert!(sizes.len() == 3 && sizes[0] - sizes[2] <= 1, "{field}: {sizes:?}");
    }
}

#[tokio::test]
async fn a_dropped_schema_goes_into_the_prompt() {
    for (provider, field) in BOTH_WIRES.into_iter().zip(["/response_format", "/output_config"]) {
        let model = without(field, "json_schema is not supported", Reply::text("{}"));
        let (_, notices) = ask_and_listen(&settings(provider, &model), &with_schema()).await;
        assert_eq!(notices, "main-model refused a JSON Schema, so schemas go in the prompt\n");
        let schema = with_schema().schema.unwrap().to_string();
        assert_lacks(model.requests()[0].prompt(), &schema);
        assert_has(model.requests()[1].prompt(), &schema);
    }
}

#[tokio::test]
async fn the_reply_limit_is_renamed_or_lowered_or_else_kept_here() {
    let capped = Request { token_cap: Some(9000), ..hello() };
    let model = without(
        "/max_tokens",
        "'max_tokens' is not supported. Use 'max_completion_tokens'",
        Reply::text("Hi"),
    );
    ask(&settings(Provider::OpenAi, &model), &capped).await.unwrap();
    assert_eq!(sent(&model, "/max_completion_tokens"), json!([null, 9000]));

    let model = playing([Reply::error(400, "The valid range of max_tokens is [1, 8192]"), Reply::text("Hi")]);
    ask(&settings(Provider::OpenAi, &model), &capped).await.unwrap();
    assert_eq!(sent(&model, "/max_tokens"), json!([9000, 8192]));

    let model = without("/max_tokens", "unknown field max_tokens", Reply::text(&"word ".repeat(100)));
    let reply =
        ask(&settings(Provider::OpenAi, &model), &Request { token_cap: Some(10), ..hello() }).await.unwrap();
    assert!(reply.cut_off && reply.text.len() < 50, "{reply:?}");
}

#[tokio::test]
async fn a_model_that_cannot_stop_thinking_thinks_little() {
    let model = playing([Reply::error(400, "'reasoning_effort' does not support 'none'"), Reply::text("Hi")]);
    let mut settings = settings(Provider::OpenAi, &model);
    settings.thinking = Some(false);
    ask(&settings, &hello()).await.unwrap();
    assert_eq!(sent(&model, "/reasoning_effort"), json!(["none", "low"]));
}

#[tokio::test]
async fn a_refusal_is_remembered_for_that_model_only_and_only_if_giving_in_helped() {
    let refusal = || Reply::error(400, "temperature is not supported");
    let model = ScriptedModel::new([
        ("chat", refusal()),
        ("chat", Reply::error(400, "prompt is too long")),
        ("chat", refusal()),
        ("chat", Reply::text("Hi")),
        ("plan", Reply::text("Hi")),
    ]);
    let mut settings = settings(Provider::OpenAi, &model);
    settings.temperature = Some(0.5);
    settings.model_for.insert("plan".to_owned(), "planner".to_owned());
    let client = Client::new(&settings, |_| {}).unwrap();
    client.chat(&hello(), |_| {}).await.unwrap_err();
    for purpose in ["chat", "plan", "chat"] {
        client.chat(&Request { purpose, ..hello() }, |_| {}).await.unwrap();
    }
    assert_eq!(sent(&model, "/temperature"), json!([0.5, null, 0.5, null, 0.5, null]));
}

#[tokio::test]
async fn a_models_name_is_no_complaint() {
    let model = playing([Reply::error(404, "model 'qwen3-vision-thinking' not found")]);
    let mut settings = settings(Provider::OpenAi, &model);
    (settings.model, settings.thinking) = ("qwen3-vision-thinking".to_owned(), Some(true));
    assert_has(ask(&settings, &with_image()).await.unwrap_err().to_string(), "Check --model");
    assert_eq!(model.requests().len(), 1);
}

#[tokio::test]
async fn a_refused_image_has_its_own_error() {
    for (status, complaint, still_sees) in [
        (400, "messages[0]: unknown variant `image_url`, expected `text`", false),
        (404, "No endpoints found that support image input", false),
        (500, "image input is not supported", false),
        (400, "image exceeds 5 MB maximum", true),
    ] {
        let model = playing([Reply::error(status, complaint)]);
        let mut settings = settings(Provider::OpenAi, &model);
        settings.vision = Some(true);
        let client = Client::new(&settings, |_| {}).unwrap();
        assert!(
            matches!(client.chat(&with_image(), |_| {}).await, Err(ModelError::NoImages(_))),
            "{complaint}"
        );
        assert_eq!((client.sees_images("chat"), model.requests().len()), (still_sees, 1));
    }
}
