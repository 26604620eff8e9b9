//! Tool calls, and what must go back with their results.

use frontagent_llm::{Message, Provider, ToolCall};
use frontagent_testkit::{Reply, assert_has};
use serde_json::{Value, json};

use crate::fixtures::*;

fn fragment(mut fields: Value, name: Option<&str>, arguments: impl Into<Value>) -> Value {
    fields["function"] = json!({ "name": name, "arguments": arguments.into() });
    json!({ "tool_calls": [fields] })
}

fn whole_call(fields: Value) -> Value {
    fragment(fields, Some("read_file"), r#"{"path":"a"}"#)
}

/// The assistant's turn as it is sent back after a stream of these deltas.
async fn sent_back(provider: Provider, stream: Value) -> Value {
    let model = playing([deltas(stream, "tool_calls"), Reply::text("Done")]);
    let client = client(provider, &model);
    let reply = client.chat(&with_tools(), |_| {}).await.unwrap();
    client.chat(&answering(reply), |_| {}).await.unwrap();
    assert_eq!(sent(&model, "/tools/0/function/name"), json!(["read_file", "read_file"]));
    sent(&model, "/messages/2")[1].take()
}

#[tokio::test]
async fn two_calls_are_told_apart_however_they_are_numbered() {
    let (name, head, [a, b]) = (Some("read_file"), r#"{"path":"#, [r#""a"}"#, r#""b","line":"3"}"#]);
    let in_turn = |[first, second]: [Value; 2], later: Value, again| {
        json!([
            fragment(first, name, head),
            fragment(later.clone(), again, a),
            fragment(second, name, head),
            fragment(later, again, b)
        ])
    };
    for stream in [
        json!([
            fragment(json!({ "index": 0, "id": "x" }), name, head),
            fragment(json!({ "index": 1, "id": "y" }), name, head),
            fragment(json!({ "index": 0, "id": "" }), None, a),
            fragment(json!({ "index": 1 }), None, b),
        ]),
        in_turn([json!({ "id": "x" }), json!({ "id": "y" })], json!({}), None),
        in_turn(
            [json!({ "index": 0, "id": "x" }), json!({ "index": 0, "id": "y" })],
            json!({ "index": 0 }),
            None,
        ),
        in_turn([json!({}), json!({})], json!({}), name),
        json!([
            whole_call(json!({ "index": 0, "id": "x" })),
            fragment(json!({ "index": 1, "id": "x" }), name, json!({ "path": "b", "line": 3 })),
        ]),
    ] {
        let model = playing([deltas(stream.clone(), "stop")]);
        let reply = ask(&settings(Provider::OpenAi, &model), &with_tools()).await.unwrap();
        assert_eq!(arguments(&reply), json!([{ "path": "a" }, { "path": "b", "line": 3 }]), "{stream}");
        assert_ne!(reply.tool_calls[0].id, reply.tool_calls[1].id);
    }
}

#[tokio::test]
async fn deepseek_gets_its_reasoning_back() {
    let stream = json!([{ "reasoning_content": "I need " }, { "reasoning_content": "it", "content": null }, whole_call(json!({ "id": "x" }))]);
    let call = json!({ "id": "x", "type": "function", "function": { "name": "read_file", "arguments": r#"{"path":"a"}"# } });
    let expected =
        json!({ "role": "assistant", "content": "", "reasoning_content": "I need it", "tool_calls": [call] });
    assert_eq!(sent_back(Provider::DeepSeek, stream).await, expected);
}

#[tokio::test]
async fn gemini_gets_its_signature_back_on_the_call_that_had_it() {
    let signed = json!({ "google": { "thought_signature": "c2ln" } });
    let stream =
        json!([whole_call(json!({ "id": "", "extra_content": signed })), whole_call(json!({ "id": "" }))]);
    let calls = sent_back(Provider::Gemini, stream).await["tool_calls"].take();
    assert_eq!((&calls[0]["extra_content"], calls[1].get("extra_content")), (&signed, None));
    assert!(calls[1].is_object());
}

#[tokio::test]
async fn openrouter_gets_its_reasoning_blocks_back_whole() {
    let text = |text: &str, signature: Option<&str>| json!({ "type": "reasoning.text", "index": 0, "text": text, "signature": signature });
    let sealed = json!({ "type": "reasoning.encrypted", "index": 0, "data": "b3BhcXVl" });
    let stream = json!([
        { "reasoning_details": [text("I need ", None)] },
        { "reasoning_details": [text("it", Some("c2ln")), sealed] },
        whole_call(json!({ "id": "x" })),
    ]);
    assert_eq!(
        sent_back(Provider::OpenRouter, stream).await["reasoning_details"],
        json!([text("I need it", Some("c2ln")), sealed])
    );
}

#[tokio::test]
async fn half_a_call_is_dropped_and_a_garbled_one_is_handed_on() {
    let half = json!([fragment(json!({ "id": "x" }), Some("read_file"), "{\"path\":")]);
    for (reason, expected) in [("length", json!([])), ("tool_calls", json!(["{\"path\":"]))] {
        let model = playing([deltas(half.clone(), reason)]);
        assert_eq!(
            arguments(&ask(&settings(Provider::OpenAi, &model), &with_tools()).await.unwrap()),
            expected
        );
    }
}

#[tokio::test]
async fn every_call_has_its_result_and_every_result_its_call() {
    let call =
        |id: &str| ToolCall { id: id.to_owned(), name: "read_file".to_owned(), arguments: json!("garbled") };
    let result = |id: &str| Message::ToolResult {
        call_id: id.to_owned(),
        text: format!("of {id}"),
        is_error: false,
        images: Vec::new(),
    };
    let mut request = with_tools();
    request.messages.extend([
        result("trimmed"),
        Message::AssistantTurn {
            text: String::new(),
            tool_calls: vec![call("x"), call("y")],
            reasoning: Box::default(),
        },
        Message::User("Stop".to_owned()),
        result("y"),
    ]);
    for provider in BOTH_WIRES {
        let model = playing([Reply::text("Done")]);
        ask(&settings(provider, &model), &request).await.unwrap();
        let body = model.requests()[0].body.to_string();
        let places = ["of trimmed", "was interrupted", "of y", "Stop"].map(|text| body.find(text).unwrap());
        assert!(places.is_sorted(), "{body}");
    }
}

#[tokio::test]
async fn without_native_tools_the_conversation_goes_on_in_text() {
    for provider in BOTH_WIRES {
        let written =
            "Reading.\n<tool_call>{\"name\":\"read_file\",\"arguments\":{\"path\":\"a\"}}</tool_call>";
        let model = playing([Reply::text(written), Reply::text("Done")])
            .refusing(|body| body["tools"].is_array(), Reply::error(400, "tool use is not supported"));
        let client = client(provider, &model);
        let reply = client.chat(&with_tools(), |_| {}).await.unwrap();
        assert_eq!((reply.text.as_str(), arguments(&reply)), ("Reading.", json!([{ "path": "a" }])));
        assert_eq!(client.chat(&answering(reply), |_| {}).await.unwrap().text, "Done");
        assert_eq!(model.requests().len(), 3);
        let prompt = model.prompt("chat");
        assert_has(
            &prompt,
            "- read_file: Read a file\n  - argument \"path\" (string)\n  - argument \"line\" (integer, optional)",
        );
        assert_has(
            &prompt,
            &format!("{written}\n<tool_result name=\"read_file\">\nthe file\n</tool_result>"),
        );
    }
}
