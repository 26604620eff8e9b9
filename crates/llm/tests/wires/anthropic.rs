//! The Messages API.

use frontagent_llm::{Client, Message, ModelError, Provider, Request, Streamed};
use frontagent_testkit::Reply;
use serde_json::{Value, json};

use crate::fixtures::*;

/// Each block is its opening, then its deltas.
fn blocks(blocks: Value, stop_reason: &str) -> Reply {
    let usage = json!({ "input_tokens": 5, "cache_creation_input_tokens": 20, "cache_read_input_tokens": 300, "output_tokens": 1 });
    let mut events =
        vec![json!({ "type": "message_start", "message": { "usage": usage } }), json!({ "type": "novel" })];
    for (index, block) in blocks.as_array().unwrap().iter().enumerate() {
        let (opening, deltas) = block.as_array().unwrap().split_first().unwrap();
        events.push(json!({ "type": "content_block_start", "index": index, "content_block": opening }));
        events.extend(
            deltas
                .iter()
                .map(|delta| json!({ "type": "content_block_delta", "index": index, "delta": delta })),
        );
        events.push(json!({ "type": "content_block_stop", "index": index }));
    }
    let usage = json!({ "input_tokens": null, "output_tokens": 42 });
    events.push(json!({ "type": "message_delta", "delta": { "stop_reason": stop_reason }, "usage": usage }));
    events.push(json!({ "type": "message_stop" }));
    Reply::events(events)
}

#[tokio::test]
async fn a_request_has_the_documented_shape_at_any_form_of_the_url() {
    let model = playing([Reply::text("Hi")]);
    let mut request = Request { temperature: Some(0.5), ..with_schema() };
    request.messages.extend([Message::Assistant(" ".to_owned())].into_iter().chain(with_image().messages));
    let mut settings = settings(Provider::Anthropic, &model);
    for path in ["", "/", "/v1", "/v1/messages"] {
        settings.base_url = format!("{}{path}", model.origin());
        assert_eq!(ask(&settings, &request).await.unwrap().text, "Hi");
    }
    let seen = &model.requests()[0];
    assert!(seen.headers["x-api-key"] == KEY && seen.authorization.is_empty());
    let image = json!({ "type": "image", "source": { "type": "base64", "media_type": "image/png", "data": "iVBORw0K" } });
    let expected = json!({
        "model": "main-model", "max_tokens": 32_000, "temperature": 0.5, "stream": true,
        "system": [{ "type": "text", "text": "Be brief", "cache_control": { "type": "ephemeral" } }],
        "messages": [{ "role": "user", "content": [{ "type": "text", "text": "Hello" }, image, { "type": "text", "text": "Look" }] }],
        "output_config": { "format": { "type": "json_schema", "schema": request.schema } },
    });
    assert_eq!(seen.body, expected);
}

#[tokio::test]
async fn bounds_that_the_api_refuses_become_descriptions() {
    let model = playing([Reply::text("{}")]);
    let list =
        |item| json!({ "properties": { "minimum": { "type": "array", "minItems": 1, "items": item } } });
    let request = Request { schema: Some(list(json!({ "type": "integer", "minimum": 0 }))), ..hello() };
    ask(&settings(Provider::Anthropic, &model), &request).await.unwrap();
    let described = list(json!({ "type": "integer", "description": "(minimum: 0)" }));
    assert_eq!(sent(&model, "/output_config/format/schema")[0], described);
}

#[tokio::test]
async fn thinking_goes_back_signed_and_in_order_with_the_results() {
    let piece = |json: &str| json!({ "type": "input_json_delta", "partial_json": json });
    let call = |id: &str, input| json!({ "type": "tool_use", "id": id, "name": "read_file", "input": input });
    let stream = json!([
        [
            { "type": "thinking", "thinking": "" },
            { "type": "thinking_delta", "thinking": "I need " },
            { "type": "thinking_delta", "thinking": "it" },
            { "type": "signature_delta", "signature": "c2ln" },
        ],
        [{ "type": "text", "text": "" }, { "type": "text_delta", "text": "Reading" }],
        [{ "type": "redacted_thinking", "data": "b3BhcXVl" }],
        [call("toolu_1", json!({})), piece(""), piece("{\"path\": \"a"), piece(".ts\"}")],
        [call("toolu_2", json!({}))],
    ]);
    let model = playing([blocks(stream, "tool_use"), Reply::text("Done")]);
    let mut settings = settings(Provider::Anthropic, &model);
    (settings.thinking, settings.temperature) = (Some(true), Some(0.2));

    let reply = ask(&settings, &with_tools()).await.unwrap();
    assert_eq!((reply.text.as_str(), arguments(&reply)), ("Reading", json!([{ "path": "a.ts" }, {}])));
    let usage = reply.usage;
    assert_eq!(
        [usage.input_tokens, usage.cache_read_tokens, usage.cache_write_tokens, usage.output_tokens],
        [325, 300, 20, 42]
    );

    assert_eq!(ask(&settings, &answering(reply)).await.unwrap().text, "Done");
    let turn = json!([
        { "type": "thinking", "thinking": "I need it", "signature": "c2ln" },
        { "type": "text", "text": "Reading" },
        { "type": "redacted_thinking", "data": "b3BhcXVl" },
        call("toolu_1", json!({ "path": "a.ts" })),
        call("toolu_2", json!({})),
    ]);
    assert_eq!(sent(&model, "/messages/1/content")[1], turn);
    assert_eq!(sent(&model, "/messages/2/content/1/cache_control/type")[1], "ephemeral");
}

#[tokio::test]
async fn each_stop_reason_is_understood() {
    for (reason, cut_off) in [
        ("end_turn", false),
        ("stop_sequence", false),
        ("max_tokens", true),
        ("model_context_window_exceeded", true),
    ] {
        let model = playing([Reply::ending("Hi", Some(reason))]);
        assert_eq!(
            ask(&settings(Provider::Anthropic, &model), &hello()).await.unwrap().cut_off,
            cut_off,
            "{reason}"
        );
    }
    let model = playing([Reply::ending("Hi", Some("schema_enforcement_failed")), Reply::text("Again")]);
    assert_eq!(ask(&settings(Provider::Anthropic, &model), &hello()).await.unwrap().text, "Again");

    let details = json!({ "type": "refusal", "category": "cyber", "explanation": "It looks like malware" });
    let stop =
        json!({ "type": "message_delta", "delta": { "stop_reason": "refusal", "stop_details": details } });
    let refusal = ask(&settings(Provider::Anthropic, &playing([Reply::events([stop])])), &hello()).await;
    assert!(
        matches!(refusal, Err(ModelError::Refused(why)) if why.ends_with("(cyber): It looks like malware"))
    );
}

#[tokio::test]
async fn an_older_model_gets_a_thinking_budget_within_its_own_reply_limit() {
    let model = playing([Reply::text("Hi")])
        .refusing(
            |body| body["thinking"]["type"] == "adaptive",
            Reply::error(400, "adaptive thinking is not supported on this model"),
        )
        .refusing(
            |body| body["max_tokens"].as_u64() > Some(8192),
            Reply::error(400, "max_tokens: 32000 > 8192, the most output tokens for main-model-20241022"),
        );
    let mut settings = settings(Provider::Anthropic, &model);
    settings.thinking = Some(true);
    let client = Client::new(&settings, |_| {}).unwrap();
    for request in [hello(), hello(), Request { token_cap: Some(500), ..hello() }] {
        client.chat(&request, |_| {}).await.unwrap();
    }
    assert_eq!(sent(&model, "/max_tokens"), json!([32_000, 32_000, 8192, 8192, 500]));
    assert_eq!(sent(&model, "/thinking/budget_tokens"), json!([null, 8000, 4096, 4096, null]));
}

#[tokio::test]
async fn thinking_is_streamed_apart_and_a_request_can_switch_it_on() {
    let thinking = |text| json!({ "type": "thinking_delta", "thinking": text });
    let content = json!([
        [{ "type": "thinking", "thinking": "" }, thinking("Let me "), thinking("see")],
        [{ "type": "text", "text": "" }, { "type": "text_delta", "text": "Four" }],
    ]);
    let model = playing([blocks(content, "end_turn")]);
    let mut settings = settings(Provider::Anthropic, &model);
    settings.thinking = Some(false);
    let thoughts = std::sync::Mutex::new(Vec::new());
    let listen = |news: Streamed| {
        if let Streamed::Thought(text) = news {
            thoughts.lock().unwrap().push(text.to_owned());
        }
    };
    let request = Request { thinking: Some(true), ..hello() };
    assert_eq!(Client::new(&settings, |_| {}).unwrap().chat(&request, listen).await.unwrap().text, "Four");
    assert_eq!(thoughts.into_inner().unwrap(), ["Let me ", "see"]);
    assert_eq!(sent(&model, "/thinking/type"), json!(["adaptive"]));
}
