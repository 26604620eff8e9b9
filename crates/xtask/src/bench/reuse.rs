//! How much of all that is sent to a model repeats the start of an earlier request, and so can be cached.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use super::endpoint::{Request, serve};
use crate::bench::programs::program;

const AIM: f64 = 0.85;
const TURNS: usize = 10;
const READ_FILES: [&str; 3] = ["src/App.tsx", "src/lib/formatPrice.ts", "package.json"];

/// Each request's tools and then its messages, which is the order in which providers cache them.
static PROMPTS: Mutex<Vec<String>> = Mutex::new(Vec::new());

pub(super) fn run(shop: &Path) -> anyhow::Result<()> {
    let url = serve("text/event-stream", reply)?;
    let turns: String = (1..=TURNS).map(|turn| format!("What does part {turn} of the shop do?\n")).collect();
    println!();
    measure("a run with a heal", shop, &url, &["run", "Add four parts", "--no-verify"], "")?;
    measure("a chat of ten turns", shop, &url, &["chat"], &turns)
}

fn measure(name: &str, shop: &Path, url: &str, arguments: &[&str], input: &str) -> anyhow::Result<()> {
    let mut command = Command::new(program("frontagent")?);
    command.current_dir(shop).args(arguments).arg("--yes");
    command.args(["--provider", "openai", "--base-url", url, "--model", "scripted", "--api-key", "none"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    child.stdin.take().context("it has no stdin")?.write_all(input.as_bytes())?;
    let output = child.wait_with_output()?;
    ensure!(output.status.success(), "{name} went wrong: {}", String::from_utf8_lossy(&output.stderr));

    let prompts = std::mem::take(&mut *PROMPTS.lock().unwrap_or_else(PoisonError::into_inner));
    let sent: usize = prompts.iter().map(String::len).sum();
    let share = repeated_bytes(&prompts) as f64 / sent as f64;
    let verdict = if share >= AIM { "met" } else { "MISSED" };
    println!(
        "{name:<20} {:>2} requests, {:>4} KB, {:.1}% repeated; at least 85%   {verdict}",
        prompts.len(),
        sent / 1000,
        share * 100.0
    );
    Ok(())
}

fn repeated_bytes(prompts: &[String]) -> usize {
    let mut total = 0;
    for (index, prompt) in prompts.iter().enumerate() {
        let shared =
            |earlier: &String| earlier.bytes().zip(prompt.bytes()).take_while(|(a, b)| a == b).count();
        total += prompts[..index].iter().map(shared).max().unwrap_or(0);
    }
    total
}

fn reply(request: &Request) -> String {
    let body: Value = serde_json::from_slice(&request.body).unwrap_or_default();
    let prompt = format!("{}{}", body["tools"], body["messages"]);
    PROMPTS.lock().unwrap_or_else(PoisonError::into_inner).push(prompt);

    let messages = body["messages"].as_array().cloned().unwrap_or_default();
    let results = messages.iter().filter(|message| message["role"] == "tool").count();
    let has_result = messages.last().is_some_and(|message| message["role"] == "tool");
    let reading = || call("read_file", json!({ "path": READ_FILES[results % READ_FILES.len()] }));
    let delta = match request.header("x-frontagent-purpose") {
        "plan" if results < 2 => reading(),
        "plan" => call("submit_plan", plan()),
        "code" => {
            json!({ "content": format!("```ts\nexport const {} = 1\n```", request.header("x-frontagent-step")) })
        }
        _ if has_result => json!({ "content": "That is done." }),
        "heal" => call("create_file", json!({ "path": "ready.txt", "content": "yes" })),
        _ => reading(),
    };
    let chunk = json!({ "choices": [{ "delta": delta, "finish_reason": "stop" }] });
    format!("data: {chunk}\n\ndata: [DONE]\n\n")
}

fn call(tool: &str, arguments: Value) -> Value {
    let function = json!({ "name": tool, "arguments": arguments.to_string() });
    json!({ "tool_calls": [{ "index": 0, "id": "call", "type": "function", "function": function }] })
}

/// Its last step fails until a heal has written the file.
fn plan() -> Value {
    let mut steps = Vec::new();
    for number in 0..4 {
        let name = format!("part{number}");
        let params =
            json!({ "path": format!("src/lib/{name}.ts"), "codeDescription": "A part", "exports": [name] });
        steps.push(json!({ "stepId": name, "action": "create_file", "params": params }));
    }
    steps.push(json!({ "action": "run_command", "params": { "command": "test -e ready.txt" } }));
    json!({ "summary": "Add parts", "steps": steps })
}

#[test]
fn only_a_shared_start_counts_as_repeated() {
    assert_eq!(repeated_bytes(&["abc", "abcd", "xbcd", "abx"].map(String::from)), 3 + 2);
}
