//! `frontagent acp`, with the official TypeScript SDK for its editor.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use frontagent_testkit::{
    Latch, Project, Reply, ScriptedModel, assert_has, assert_lacks, binary, node_folder,
};
use serde_json::{Value, json};

use crate::fixtures::*;

/// Returns what came of `initialize`, and then of each request.
fn converse(project: &Project, model: Option<&ScriptedModel>, requests: &[Value]) -> Vec<Value> {
    let mut editor = project.command("node");
    editor.arg(node_folder().join("editor.js")).arg(json!(requests).to_string()).arg(binary("frontagent"));
    editor.args(["--vision", "on"]).env("OLLAMA_HOST", "127.0.0.1:0");
    if let Some(model) = model {
        editor.env("FRONTAGENT_BASE_URL", model.base_url()).env("FRONTAGENT_MODEL", "scripted");
        editor.env("OPENAI_API_KEY", "sk-kept-from-every-server");
    }
    let output = editor.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(project.processes(), [""; 0]);
    serde_json::from_slice(&output.stdout).unwrap()
}

fn request(method: &str, params: Value) -> Value {
    json!({ "method": method, "params": params })
}

fn new_session(project: &Project) -> Value {
    request("session/new", json!({ "cwd": project.root(), "mcpServers": [] }))
}

fn prompt(text: &str, others: &[Value]) -> Value {
    let blocks = [&[json!({ "type": "text", "text": text })], others].concat();
    request("session/prompt", json!({ "prompt": blocks }))
}

fn choosing(kind: &str, request: Value) -> Value {
    with(request, json!({ "choose": kind }))
}

fn updates<'a>(exchange: &'a Value, kind: &str) -> Vec<&'a Value> {
    exchange["updates"].as_array().unwrap().iter().filter(|update| update["sessionUpdate"] == kind).collect()
}

fn text_of(exchange: &Value, kind: &str) -> String {
    updates(exchange, kind).iter().map(|update| update["content"]["text"].as_str().unwrap()).collect()
}

fn said(exchange: &Value) -> String {
    text_of(exchange, "agent_message_chunk")
}

/// Each call as the editor shows it in the end.
fn calls(exchange: &Value) -> Vec<Value> {
    let mut calls: Vec<Value> = updates(exchange, "tool_call").into_iter().cloned().collect();
    for update in updates(exchange, "tool_call_update") {
        let call = calls.iter_mut().find(|call| call["toolCallId"] == update["toolCallId"]).unwrap();
        *call = with(call.clone(), update.clone());
    }
    calls
}

fn picture() -> Value {
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(4, 4).write_to(&mut png, image::ImageFormat::Png).unwrap();
    json!({ "type": "image", "mimeType": "image/png", "data": BASE64_STANDARD.encode(png.into_inner()) })
}

#[test]
fn a_conversation_has_an_edit_an_approval_an_image_and_a_cancel_and_loads_again() {
    let project = library();
    let delta = |delta: Value, end: Value| json!({ "choices": [{ "index": 0, "delta": delta, "finish_reason": end }] });
    let thoughtful = Reply::events([
        delta(json!({ "reasoning_content": "It looks dark." }), Value::Null),
        delta(json!({ "content": "A black square." }), json!("stop")),
    ]);
    let model = ScriptedModel::new([
        ("chat", Reply::calls(&[patching("src/lib/price.ts", "5", "7")])),
        ("chat", Reply::text("The price is now seven.")),
        ("chat", thoughtful),
        ("chat", Reply::text("Once upon a time there was a shop").pausing_after("Once", &Latch::default())),
        ("chat", Reply::text("You asked for seven.")),
    ]);
    let uri = |path: &str| format!("file://{}", project.path(path).display());
    let link = json!({ "type": "resource_link", "name": "price.ts", "uri": uri("src/lib/price.ts") });
    let selection = json!({ "type": "resource", "resource": { "uri": uri("src/main.ts#L2:2"), "text": "unsaved words" } });
    let seen = converse(
        &project,
        Some(&model),
        &[
            new_session(&project),
            choosing("allow_once", prompt("Raise the price in", &[link])),
            prompt("What is this?", &[picture(), selection]),
            with(prompt("Tell a story", &[]), json!({ "cancelOn": "Once" })),
        ],
    );
    let [hello, session, edit, image, cancel] = &seen[..] else { panic!("{seen:#?}") };
    assert_eq!(hello["result"]["agentCapabilities"]["loadSession"], true);

    let diff = json!([{ "type": "diff", "path": project.path("src/lib/price.ts"),
        "oldText": "export const price = 5\n", "newText": "export const price = 7\n" }]);
    assert_eq!(calls(edit)[0]["title"], "Read src/lib/price.ts");
    let call = &calls(edit)[1];
    assert_eq!(
        (&call["kind"], &call["status"], &call["content"]),
        (&json!("edit"), &json!("completed"), &diff)
    );
    let asked = &edit["questions"][0]["toolCall"];
    assert_eq!((&asked["toolCallId"], &asked["content"]), (&call["toolCallId"], &diff));
    assert_eq!(project.read("src/lib/price.ts"), "export const price = 7\n");
    assert!(updates(edit, "agent_message_chunk").len() > 2, "the answer is streamed");
    assert_has(said(edit), "The price is now seven.");
    assert_has(said(edit), "1 file changed");
    assert_has(model.requests()[0].prompt(), "export const price = 5");

    assert_eq!(text_of(image, "agent_thought_chunk"), "It looks dark.");
    assert_eq!(model.requests()[2].images(), 1);
    assert_has(model.requests()[2].prompt(), "unsaved words");
    assert_eq!(image["result"]["stopReason"], "end_turn");
    assert_eq!(cancel["result"]["stopReason"], "cancelled");

    let id = &session["result"]["sessionId"];
    let load = |id: &Value| {
        request("session/load", json!({ "sessionId": id, "cwd": project.root(), "mcpServers": [] }))
    };
    let seen = converse(
        &project,
        Some(&model),
        &[
            request("session/list", json!({ "cwd": project.root() })),
            load(&json!("../../package")),
            load(id),
            prompt("What did I ask?", &[]),
            prompt("/undo", &[]),
        ],
    );
    let [_, list, stranger, loaded, next, undo] = &seen[..] else { panic!("{seen:#?}") };
    assert_eq!(list["result"]["sessions"][0]["sessionId"], *id);
    assert_has(list["result"]["sessions"][0]["title"].to_string(), "Raise the price");
    assert_has(stranger["error"].to_string(), "no conversation");
    assert_has(
        text_of(loaded, "user_message_chunk"),
        "Raise the price in @\"src/lib/price.ts\"What is this?",
    );
    assert_lacks(text_of(loaded, "user_message_chunk"), "export const");
    assert_eq!(said(loaded), "The price is now seven.A black square.");
    assert_eq!(calls(loaded)[0]["title"], "Change src/lib/price.ts");
    assert_has(json!(updates(loaded, "available_commands_update")).to_string(), "\"undo\"");
    assert_eq!(said(next), "You asked for seven.");
    assert_has(model.prompt("chat"), "The price is now seven.");
    assert_has(said(undo), "Restored src/lib/price.ts");
    assert_eq!(project.read("src/lib/price.ts"), "export const price = 5\n");
}

#[test]
fn a_rejected_or_cancelled_question_changes_nothing() {
    let project = library();
    let before = project.read("src/main.ts");
    let model = ScriptedModel::new([
        ("chat", Reply::calls(&[patching("src/main.ts", "2", "3")])),
        ("chat", Reply::calls(&[running("touch made.txt")])),
    ]);
    let requests = [
        new_session(&project),
        choosing("reject_once", prompt("Triple it", &[])),
        prompt("Make a file", &[]),
    ];
    let seen = converse(&project, Some(&model), &requests);
    assert_has(said(&seen[2]), "Declined");
    assert_has(seen[3]["questions"][0]["toolCall"]["content"].to_string(), "touch made.txt");
    assert_eq!(seen[3]["result"]["stopReason"], "cancelled");
    for call in [calls(&seen[2]), calls(&seen[3])].concat() {
        assert_eq!(call["status"], "failed", "{call}");
    }
    assert_eq!((project.read("src/main.ts"), project.has("made.txt")), (before, false));
}

#[test]
fn a_run_shows_its_plan_and_ticks_it_off() {
    let project = library();
    let model = ScriptedModel::new([
        ("plan", plan(&[create("src/tax.ts", &["tax"])])),
        ("code", Reply::file("export const tax = 2")),
    ]);
    let seen = converse(
        &project,
        Some(&model),
        &[new_session(&project), choosing("allow_once", prompt("/run Add a tax", &[]))],
    );
    let run = &seen[2];
    let statuses: Vec<_> = updates(run, "plan").iter().map(|plan| &plan["entries"][0]["status"]).collect();
    assert_eq!(statuses, ["pending", "in_progress", "completed"]);
    assert_eq!(run["questions"][0]["toolCall"]["title"], "Run this plan?");
    let calls = calls(run);
    let write = calls.iter().find(|call| call["kind"] == "edit").unwrap();
    assert_eq!(write["content"][0]["newText"], project.read("src/tax.ts"));
    assert!(calls.iter().all(|call| call["status"] == "completed"), "{calls:#?}");
    assert_has(said(run), "Succeeded");
}

#[test]
fn the_editors_servers_become_tools_and_get_no_key() {
    let project = library();
    let variable = |name: &str| ("mcp__theirs__variable", json!({ "name": name }));
    let model = chatting(&[&[variable("GIVEN"), variable("OPENAI_API_KEY")]]);
    let theirs = json!({ "name": "theirs", "command": which::which("node").unwrap(),
        "args": [node_folder().join("tool-server.js")], "env": [{ "name": "GIVEN", "value": "here" }] });
    let ours = json!({ "name": "files", "command": binary("mcp-file"), "args": [], "env": [] });
    let session = request("session/new", json!({ "cwd": project.root(), "mcpServers": [theirs, ours] }));
    converse(&project, Some(&model), &[session, choosing("allow_always", prompt("Ask it", &[]))]);
    assert_eq!(model.last("chat").results(), ["GIVEN is here", "OPENAI_API_KEY is unset"]);
    assert_lacks(model.last("chat").tools().join(" "), "mcp__files");
}

#[test]
fn what_cannot_be_done_is_an_error_that_names_the_cause() {
    let project = library();
    assert_has(converse(&project, None, &[new_session(&project)])[1]["error"].to_string(), "API_KEY");

    let model = ScriptedModel::new([]);
    let uri = format!("file://{}", project.path(".env").display());
    let secrets = json!({ "type": "resource", "resource": { "uri": uri, "text": "TOKEN=abc" } });
    let no_picture = json!({ "type": "image", "mimeType": "image/png", "data": "aGVsbG8=" });
    let requests = [
        new_session(&project),
        prompt("See", &[secrets]),
        prompt("See", &[no_picture]),
        prompt(" ", &[]),
        prompt("/nope", &[]),
    ];
    let seen = converse(&project, Some(&model), &requests);
    for (exchange, cause) in
        seen[2..].iter().zip([".env holds secrets", "not a PNG", "is empty", "no command /nope"])
    {
        assert_has(exchange["error"].to_string(), cause);
    }
    assert!(model.requests().is_empty());
}
