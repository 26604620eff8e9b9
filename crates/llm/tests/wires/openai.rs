//! Chat Completions, and the providers that vary it.

use std::sync::Mutex;

use frontagent_llm::{Provider, Request};
use frontagent_testkit::{Reply, ScriptedModel};
use serde_json::json;

use crate::fixtures::*;

#[tokio::test]
async fn a_request_has_the_documented_shape() {
    let model = playing([Reply::text("Hi")]);
    let mut settings = settings(Provider::OpenAi, &model);
    (settings.max_tokens, settings.top_p) = (Some(900), Some(0.5));
    let request = Request {
        step: Some("页脚".to_owned()),
        token_cap: Some(70),
        schema: with_schema().schema,
        ..with_image()
    };
    ask(&settings, &request).await.unwrap();
    let seen = &model.requests()[0];
    assert_eq!((seen.label.as_str(), seen.images()), ("chat %E9%A1%B5%E8%84%9A", 1));
    assert_eq!(seen.authorization, format!("Bearer {KEY}"));
    let image = json!({ "type": "image_url", "image_url": { "url": "data:image/png;base64,iVBORw0K" } });
    let expected = json!({
        "model": "main-model", "stream": true, "stream_options": { "include_usage": true }, "max_tokens": 70, "top_p": 0.5,
        "messages": [{ "role": "user", "content": [{ "type": "text", "text": "Look" }, image] }],
        "response_format": { "type": "json_schema", "json_schema": { "name": "chat", "strict": true, "schema": request.schema } },
    });
    assert_eq!(seen.body, expected);
}

#[tokio::test]
async fn a_pasted_url_keeps_its_query_and_no_key_means_no_header() {
    let model = playing([Reply::text("Hi")]);
    let mut settings = settings(Provider::OpenAi, &model);
    (settings.base_url, settings.api_key) =
        (format!("{}/chat/completions?api-version=1", model.base_url()), None);
    ask(&settings, &hello()).await.unwrap();
    let seen = &model.requests()[0];
    assert_eq!((seen.query.as_deref(), seen.authorization.as_str()), (Some("api-version=1"), ""));
}

#[tokio::test]
async fn odd_chunks_are_read() {
    let stream = [
        ": PROCESSING",
        r#"data: {"choices":[],"prompt_filter_results":[]}"#,
        "data:",
        r#"data: {"novel":1,"error":null,"usage":null}"#,
        r#"data:{"choices":[{"delta":{"content":null,"reasoning":"hm"},"finish_reason":""}]}"#,
        r#"data: {"choices":[{"delta":{"content":"<think>so</think>H","tool_calls":null}}]}"#,
        r#"data: {"choices":[{"delta":{"content":[{"type":"text","text":"é"}]},"finish_reason":"STOP"}]}"#,
        "",
    ];
    let model = playing([Reply::raw(200, &stream.join("\r\n\r\n"))]);
    let progress = Mutex::new(Vec::new());
    let reply = client(Provider::OpenAi, &model)
        .chat(&hello(), |news| progress.lock().unwrap().push(format!("{news:?}")))
        .await
        .unwrap();
    assert_eq!((reply.text.as_str(), reply.cut_off, reply.usage.estimated), ("Hé", false, true));
    assert_eq!(
        progress.lock().unwrap().join(" "),
        r#"Bytes(2) Thought("hm") Bytes(20) Prose("H") Bytes(22) Prose("é")"#
    );
}

#[tokio::test]
async fn only_a_limit_is_a_cut_off() {
    let ending = async |reason| {
        let model = playing([Reply::ending("{}", Some(reason)), Reply::text("Again")]);
        ask(&settings(Provider::Gemini, &model), &hello()).await
    };
    for reason in ["length", "MAX_TOKENS"] {
        assert!(ending(reason).await.unwrap().cut_off, "{reason}");
    }
    for reason in ["content_filter", "content_filter: RECITATION", "PROHIBITED_CONTENT"] {
        assert!(ending(reason).await.unwrap_err().to_string().contains(reason));
    }
    for reason in ["MALFORMED_FUNCTION_CALL", "function_call_filter: MALFORMED_FUNCTION_CALL"] {
        assert_eq!(ending(reason).await.unwrap().text, "Again");
    }
}

#[tokio::test]
async fn cached_and_thinking_tokens_are_counted_in_each_dialect() {
    for usage in [
        json!({ "prompt_tokens": 90, "completion_tokens": 30, "prompt_tokens_details": { "cached_tokens": 64 } }),
        json!({ "prompt_tokens": 90, "completion_tokens": 30, "prompt_cache_hit_tokens": 64 }),
        json!({ "prompt_tokens": 90, "completion_tokens": 5, "total_tokens": 120, "prompt_tokens_details": { "cached_tokens": 64 } }),
    ] {
        let model =
            playing([Reply::events([json!({ "choices": [{ "finish_reason": "stop" }], "usage": usage })])]);
        let usage = ask(&settings(Provider::OpenAi, &model), &hello()).await.unwrap().usage;
        assert_eq!((usage.input_tokens, usage.output_tokens, usage.cache_read_tokens), (90, 30, 64));
    }
}

#[tokio::test]
async fn each_provider_gets_its_own_thinking_switch() {
    let effort = json!([null, "medium", "none"]);
    for (provider, field, expected) in [
        (Provider::OpenAi, "/reasoning_effort", effort.clone()),
        (Provider::Gemini, "/reasoning_effort", effort.clone()),
        (Provider::Ollama, "/reasoning_effort", effort),
        (Provider::DeepSeek, "/thinking/type", json!([null, "enabled", "disabled"])),
        (Provider::DashScope, "/enable_thinking", json!([null, true, false])),
        (Provider::OpenRouter, "/reasoning/enabled", json!([null, true, false])),
        (Provider::Anthropic, "/thinking/type", json!([null, "adaptive", "disabled"])),
    ] {
        let model = playing([Reply::text("Hi")]);
        let mut settings = settings(provider, &model);
        for thinking in [None, Some(true), Some(false)] {
            settings.thinking = thinking;
            ask(&settings, &hello()).await.unwrap();
        }
        assert_eq!(sent(&model, field), expected, "{provider:?}");
    }
}

#[test]
fn a_purpose_takes_its_own_model_then_its_kins_then_the_main_one() {
    let mut settings = settings(Provider::OpenAi, &ScriptedModel::new([]));
    let chosen = [("plan", "gpt-5"), ("code", "coder"), ("answer", "talker")];
    settings.model_for.extend(chosen.map(|(purpose, model)| (purpose.to_owned(), model.to_owned())));
    let client = frontagent_llm::Client::new(&settings, |_| {}).unwrap();
    let models = ["heal", "repair", "answer", "judge"].map(|purpose| client.model_for(purpose));
    assert_eq!(models, ["gpt-5", "coder", "talker", "main-model"]);
    assert!(client.sees_images("heal") && !client.sees_images("judge"));
}
