//! Requests and replies that several tests share.

use std::sync::{Arc, Mutex};

use frontagent_llm::provider::Preset;
use frontagent_llm::{ApiKey, Client, Message, ModelError, ModelSettings, Provider, Request, Tool};
pub use frontagent_testkit::Provider as Strict;
use frontagent_testkit::{Reply, ScriptedModel};
use serde_json::{Value, json};

pub const KEY: &str = "sk-0123456789abcdef";
pub const BOTH_WIRES: [Provider; 2] = [Provider::OpenAi, Provider::Anthropic];

pub fn playing<const N: usize>(replies: [Reply; N]) -> ScriptedModel {
    ScriptedModel::new(replies.map(|reply| ("chat", reply)))
}

pub fn settings(provider: Provider, model: &ScriptedModel) -> ModelSettings {
    let mut settings = ModelSettings::new(model.base_url(), "main-model");
    (settings.provider, settings.api_key) = (provider, Some(ApiKey::new(KEY, "THE_KEY")));
    settings
}

pub fn client(provider: Provider, model: &ScriptedModel) -> Client {
    Client::new(&settings(provider, model), |_| {}).unwrap()
}

pub async fn ask(settings: &ModelSettings, request: &Request) -> Result<frontagent_llm::Reply, ModelError> {
    Client::new(settings, |_| {})?.chat(request, |_| {}).await
}

/// The reply, and what the user was told on the way to it.
pub async fn ask_and_listen(settings: &ModelSettings, request: &Request) -> (frontagent_llm::Reply, String) {
    let notices = Arc::new(Mutex::new(String::new()));
    let heard = notices.clone();
    let client =
        Client::new(settings, move |notice| *heard.lock().unwrap() += &format!("{notice}\n")).unwrap();
    let reply = client.chat(request, |_| {}).await.unwrap();
    (reply, notices.lock().unwrap().clone())
}

/// A provider's default model, at a fake that is as strict as that provider.
pub fn hosted<const N: usize>(strict: Strict, replies: [Reply; N]) -> (ModelSettings, ScriptedModel) {
    let model = playing(replies).as_strict_as(strict);
    let preset = Preset::named(&format!("{strict:?}")).unwrap();
    let mut settings = settings(preset.provider, &model);
    settings.model = preset.default_model.to_owned();
    (settings, model)
}

pub fn hello() -> Request {
    let messages = vec![Message::System("Be brief".to_owned()), Message::User("Hello".to_owned())];
    Request { purpose: "chat", messages, ..Request::default() }
}

pub fn with_schema() -> Request {
    let schema = json!({ "type": "object", "properties": { "capital": { "type": "string" } } });
    Request { schema: Some(schema), ..hello() }
}

pub fn with_image() -> Request {
    let message = Message::UserWithImages { text: "Look".to_owned(), images: vec!["iVBORw0K".to_owned()] };
    Request { messages: vec![message], ..hello() }
}

pub fn with_tools() -> Request {
    let properties = json!({ "path": { "type": "string" }, "line": { "type": "integer" } });
    let parameters = json!({ "type": "object", "properties": properties, "required": ["path"] });
    Request {
        tools: vec![Tool { name: "read_file".to_owned(), description: "Read a file".to_owned(), parameters }],
        ..hello()
    }
}

/// The request that follows `reply`, with a result for each of its calls.
pub fn answering(reply: frontagent_llm::Reply) -> Request {
    let mut request = with_tools();
    let result = |id: &String| Message::ToolResult {
        call_id: id.clone(),
        text: "the file".to_owned(),
        is_error: false,
        images: Vec::new(),
    };
    let results: Vec<_> = reply.tool_calls.iter().map(|call| result(&call.id)).collect();
    // As a resumed conversation would have it.
    let saved = serde_json::to_string(&reply.into_message()).unwrap();
    request.messages.push(serde_json::from_str(&saved).unwrap());
    request.messages.extend(results);
    request
}

pub fn arguments(reply: &frontagent_llm::Reply) -> Value {
    reply.tool_calls.iter().map(|call| call.arguments.clone()).collect()
}

/// One field of every request, by its JSON pointer.
pub fn sent(model: &ScriptedModel, pointer: &str) -> Value {
    model
        .requests()
        .iter()
        .map(|request| request.body.pointer(pointer).cloned().unwrap_or_default())
        .collect()
}

/// A Chat Completions stream of these deltas.
pub fn deltas(deltas: Value, finish_reason: &str) -> Reply {
    let chunks = deltas.as_array().unwrap().iter().map(|delta| json!({ "choices": [{ "delta": delta }] }));
    Reply::events(chunks.chain([json!({ "choices": [{ "finish_reason": finish_reason }] })]))
}
