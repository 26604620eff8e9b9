//! Each provider's default model, against a fake that is as strict as that provider.

use std::sync::Mutex;

use frontagent_llm::{Client, Effort, Message, ModelSettings, Provider, Request, Streamed, ToolCall};
use frontagent_testkit::{Reply, THOUGHT, assert_has};
use serde_json::json;

use crate::fixtures::*;

fn reading() -> Reply {
    Reply::calls(&[("read_file", json!({ "path": "a.ts" }))])
}

#[tokio::test]
async fn no_setting_is_refused_and_each_that_is_left_out_is_named() {
    for strict in Strict::ALL {
        let (mut settings, model) = hosted(strict, [Reply::text("Hi")]);
        settings.temperature = Some(0.5);
        settings.max_tokens = Some(900_000);
        let mut notices = String::new();
        for (thinking, effort) in [
            (Some(false), None),
            (Some(true), None),
            (None, Some(Effort::Minimal)),
            (None, Some(Effort::Max)),
        ] {
            settings.thinking = thinking;
            settings.effort = effort;
            notices += &ask_and_listen(&settings, &hello()).await.1;
        }
        assert_eq!(model.faults(), [""; 0], "{strict:?}");
        let is_sampled = !model.requests()[1].body["temperature"].is_null();
        assert_eq!(notices.contains("takes no sampling"), !is_sampled, "{strict:?}: {notices}");
        assert_has(notices, "effort");
    }
}

#[tokio::test]
async fn the_effort_has_its_own_field_at_each_provider() {
    for (strict, field) in [
        (Strict::OpenAi, "/reasoning/effort"),
        (Strict::Anthropic, "/output_config/effort"),
        (Strict::Gemini, "/reasoning_effort"),
        (Strict::DeepSeek, "/reasoning_effort"),
        (Strict::OpenRouter, "/reasoning/effort"),
    ] {
        let (mut settings, model) = hosted(strict, [Reply::text("Hi")]);
        settings.effort = Some(Effort::High);
        assert_eq!(ask_and_listen(&settings, &hello()).await.1, "");
        assert_eq!(sent(&model, field), json!(["high"]), "{strict:?}");
    }
}

#[tokio::test]
async fn thinking_is_shown_and_claude_may_write_its_longest_reply() {
    for strict in [Strict::OpenAi, Strict::Anthropic] {
        let (settings, model) = hosted(strict, [Reply::text("Hi")]);
        let thoughts = Mutex::new(String::new());
        let listen = |news: Streamed| {
            if let Streamed::Thought(text) = news {
                *thoughts.lock().unwrap() += text;
            }
        };
        Client::new(&settings, |_| {}).unwrap().chat(&hello(), listen).await.unwrap();
        assert_eq!(thoughts.into_inner().unwrap(), THOUGHT);
        assert_eq!(sent(&model, "/max_tokens")[0] == 128_000, strict == Strict::Anthropic);
    }
}

#[tokio::test]
async fn signed_thinking_goes_back_only_while_all_before_it_is_unchanged() {
    let changes: [fn(&mut Request); 3] = [
        |request| request.messages[0] = Message::System("Be thorough".to_owned()),
        |request| request.messages[1] = Message::User("Notes on what was said".to_owned()),
        |request| request.tools[0].description.push('!'),
    ];
    for strict in [Strict::Anthropic, Strict::OpenRouter] {
        let (settings, model) = hosted(strict, [reading(), Reply::text("Done")]);
        let request = answering(ask(&settings, &with_tools()).await.unwrap());
        ask(&settings, &request).await.unwrap();
        assert_has(model.last("chat").body.to_string(), "signature");
        assert_has(model.last("chat").body.to_string(), "cache_control");
        for change in changes {
            let mut changed = request.clone();
            change(&mut changed);
            ask(&settings, &changed).await.unwrap();
        }
        assert_eq!(model.faults(), [""; 0], "{strict:?}");
    }
}

#[tokio::test]
async fn a_signature_of_another_account_is_given_up_aloud() {
    let (settings, model) = hosted(Strict::Anthropic, [reading(), Reply::text("Done")]);
    let request = answering(ask(&settings, &with_tools()).await.unwrap());
    let refusal = Reply::error(400, "messages.1.content.0: Invalid `signature` in `thinking` block");
    let model = model.refusing(|body| body.to_string().contains("signature"), refusal);
    assert_has(ask_and_listen(&settings, &request).await.1, "refused its own earlier thinking");
    assert_eq!(model.last("chat").body["thinking"]["type"], "adaptive");
}

#[tokio::test]
async fn any_tool_any_history_and_an_image_in_a_result_pass_everywhere() {
    for strict in Strict::ALL {
        let (settings, model) = hosted(strict, [reading(), Reply::text("Done")]);
        let mut request = answering(ask(&settings, &with_tools()).await.unwrap());
        request.tools[0].parameters =
            json!({ "oneOf": [request.tools[0].parameters, { "required": ["id"] }] });
        request.schema = Some(json!({ "type": "object", "additionalProperties": false }));
        if let Some(Message::ToolResult { images, .. }) = request.messages.last_mut() {
            images.push("iVBORw0K".to_owned());
        }
        request
            .messages
            .extend([Message::Assistant("From elsewhere".to_owned()), Message::User("Go on".to_owned())]);
        assert_eq!(ask_and_listen(&settings, &request).await.1, "", "{strict:?}");
        assert_eq!((model.faults(), model.last("chat").images()), (Vec::new(), 1), "{strict:?}");
    }
}

#[tokio::test]
async fn a_model_that_cannot_see_is_told_of_a_tools_image_and_so_is_the_user() {
    let refusal = Reply::error(400, "image input is not supported");
    for vision in [None, Some(true)] {
        let model = playing([reading(), Reply::text("Done")])
            .refusing(|body| body.to_string().contains("image_url"), refusal.clone());
        let mut settings = settings(Provider::OpenAi, &model);
        settings.vision = vision;
        let mut request = answering(ask(&settings, &with_tools()).await.unwrap());
        if let Some(Message::ToolResult { images, .. }) = request.messages.last_mut() {
            images.push("iVBORw0K".to_owned());
        }
        assert_has(ask_and_listen(&settings, &request).await.1, "image");
        assert_has(&model.last("chat").results()[0], "An image is left out");
    }
}

#[tokio::test]
async fn a_retired_model_is_warned_of_and_its_refusal_names_the_successor() {
    let model = playing([Reply::text("Hi"), Reply::error(404, "The model does not exist")]);
    let mut settings = settings(Provider::Anthropic, &model);
    settings.model = "claude-sonnet-4-5".to_owned();
    let successor = "was retired on 2026-11-30. Use --model claude-sonnet-5";
    assert_has(ask_and_listen(&settings, &hello()).await.1, successor);
    assert_has(ask(&settings, &hello()).await.unwrap_err().to_string(), successor);
}

#[test]
fn the_context_is_the_smallest_models_and_not_the_providers() {
    let mut settings = ModelSettings::new("https://api.anthropic.com/v1", "claude-sonnet-5-6");
    assert_eq!(settings.context_tokens, 1_000_000);
    settings.model_for.insert("compact".to_owned(), "claude-haiku-4-5".to_owned());
    assert_eq!(settings.listed_context_tokens(), 200_000);
}

/// A conversation in which each round's tool, called by this id, has returned one of the images.
fn with_tool_images(id: &str, images: &[String]) -> Request {
    let mut request = with_tools();
    for image in images {
        let call = ToolCall { id: id.to_owned(), name: "read_file".to_owned(), arguments: json!({}) };
        request.messages.extend([
            Message::AssistantTurn { text: String::new(), tool_calls: vec![call], reasoning: Box::default() },
            Message::ToolResult {
                call_id: id.to_owned(),
                text: "Seen".to_owned(),
                is_error: false,
                images: vec![image.clone()],
            },
        ]);
    }
    request
}

#[tokio::test]
async fn a_tools_image_that_is_refused_or_crowded_out_goes_and_later_ones_are_sent() {
    for refusal in [Reply::error(400, "image dimensions exceed 8000 pixels"), Reply::error(413, "Too large")]
    {
        let (settings, model) = hosted(Strict::Anthropic, [refusal, Reply::text("Hi")]);
        let client = Client::new(&settings, |_| {}).unwrap();
        let images = ["A", "B", "C", "D"].map(|letter| letter.repeat(5_000_000));
        for count in [1, 2, 4] {
            client.chat(&with_tool_images("functions.read_file:0", &images[..count]), |_| {}).await.unwrap();
        }
        let bodies: Vec<_> = model.requests().iter().map(|request| request.body.to_string()).collect();
        let shown = |body: &String| ["AAAA", "BBBB", "CCCC", "DDDD"].map(|image| body.contains(image));
        assert_eq!(shown(&bodies[2]), [false, true, false, false]);
        assert_eq!(shown(&bodies[3]), [false, false, true, true]);
        assert!(bodies[0].contains("functions_read_file_0") && !bodies[0].contains("read_file:0"));
    }
}

#[tokio::test]
async fn an_overload_in_the_stream_is_tried_again_and_what_it_cost_is_counted() {
    let usage = json!({ "input_tokens": 1_000_000, "output_tokens": 0 });
    let response = json!({ "error": { "code": "server_is_overloaded", "message": "Busy" }, "usage": usage });
    let overloaded = Reply::events([json!({ "type": "response.failed", "response": response })]);
    let (settings, _model) = hosted(Strict::OpenAi, [overloaded, Reply::text("Hi")]);
    let reply = Client::new(&settings, |_| {}).unwrap().chat(&hello(), |_| {}).await.unwrap();
    assert_eq!((reply.text.as_str(), reply.usage.requests), ("Hi", 2));
    assert!(reply.usage.input_tokens > 1_000_000);
}
