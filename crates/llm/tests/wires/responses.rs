//! OpenAI's Responses API.

use frontagent_llm::{Effort, ModelError, Provider, Request};
use frontagent_testkit::{Reply, assert_has};
use serde_json::json;

use crate::fixtures::*;

#[tokio::test]
async fn a_request_has_the_documented_shape_and_stores_nothing() {
    let (mut settings, model) = hosted(Strict::OpenAi, [Reply::text("{}")]);
    settings.effort = Some(Effort::High);
    let schema = json!({ "type": "object", "additionalProperties": false });
    let request = Request { schema: Some(schema.clone()), token_cap: Some(1), ..with_image() };
    let usage = ask(&settings, &request).await.unwrap().usage;
    let image =
        json!({ "type": "input_image", "image_url": "data:image/png;base64,iVBORw0K", "detail": "auto" });
    let expected = json!({
        "model": "gpt-6.2-sol", "stream": true, "store": false, "max_output_tokens": 16,
        "input": [{ "role": "user", "content": [{ "type": "input_text", "text": "Look" }, image] }],
        "text": { "format": { "type": "json_schema", "name": "chat", "strict": true, "schema": schema } },
        "reasoning": { "effort": "high", "summary": "auto" }, "include": ["reasoning.encrypted_content"],
    });
    let mut body = model.requests().remove(0).body;
    assert!(body.as_object_mut().unwrap().remove("prompt_cache_key").is_some());
    assert_eq!(body, expected);
    assert_eq!((usage.input_tokens, usage.cache_read_tokens, usage.output_tokens), (100, 60, 10));
}

#[tokio::test]
async fn reasoning_goes_back_whole_to_its_own_model_and_to_no_other() {
    let call = Reply::calls(&[("read_file", json!({ "path": "a.ts" }))]);
    let model = playing([call, Reply::text("Done")]);
    let mut settings = settings(Provider::OpenAi, &model);
    settings.model = "gpt-6.2-sol".to_owned();
    let reply = ask(&settings, &with_tools()).await.unwrap();
    assert_eq!(arguments(&reply), json!([{ "path": "a.ts" }]));
    let request = answering(reply);
    ask(&settings, &request).await.unwrap();
    ask(&settings, &Request { model: Some("gpt-6-luna".to_owned()), ..request }).await.unwrap();
    assert_eq!(sent(&model, "/input/2/encrypted_content"), json!([null, "sealed rs_2", null]));
    let keys = sent(&model, "/prompt_cache_key");
    assert!(keys[1].is_string() && keys[1] == keys[2]);
    assert_eq!(sent(&model, "/input/2/type"), json!([null, "reasoning", "function_call"]));
    assert_eq!(sent(&model, "/tools/0/strict")[0], false);
}

#[tokio::test]
async fn each_ending_is_understood() {
    let ending = async |first: Reply| {
        let (settings, _model) = hosted(Strict::OpenAi, [first, Reply::text("Again")]);
        ask(&settings, &hello()).await
    };
    let failed = |code| {
        Reply::events([
            json!({ "type": "response.failed", "response": { "error": { "code": code, "message": "No" } } }),
        ])
    };
    assert!(ending(Reply::ending("Hi", Some("length"))).await.unwrap().cut_off);
    for passing in [Reply::ending("Hi", None), failed("server_error")] {
        assert_eq!(ending(passing).await.unwrap().text, "Again");
    }
    let refusal =
        [json!({ "type": "response.refusal.delta", "delta": "No" }), json!({ "type": "response.completed" })];
    for lasting in
        [Reply::ending("Hi", Some("content_filter")), failed("invalid_prompt"), Reply::events(refusal)]
    {
        assert!(matches!(ending(lasting).await, Err(ModelError::Refused(_))));
    }
}

#[tokio::test]
async fn a_gateway_without_it_and_an_account_without_summaries_are_worked_around_aloud() {
    let has_field = |field: &'static str| move |body: &serde_json::Value| body.pointer(field).is_some();
    for (field, refusal, notice) in [
        ("/input", Reply::error(404, "Not Found"), "has no Responses API at this address"),
        (
            "/reasoning/summary",
            Reply::error(400, "You must be verified to generate reasoning summaries"),
            "none is shown",
        ),
    ] {
        let model = playing([Reply::text("Hi")]).refusing(has_field(field), refusal);
        let mut settings = settings(Provider::OpenAi, &model);
        settings.model = "gpt-6.2-sol".to_owned();
        assert_has(ask_and_listen(&settings, &hello()).await.1, notice);
        assert_eq!(model.requests().len(), 2);
    }
}
