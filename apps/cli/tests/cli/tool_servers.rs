//! Other people's MCP servers, as tools.

use std::process::Stdio;

use frontagent_testkit::{
    Project, Provider, Reply, ScriptedModel, Site, assert_has, assert_lacks, free_port, node_folder,
    wait_until,
};
use serde_json::{Value, json};

use crate::fixtures::*;

fn with_servers(servers: Value) -> Project {
    let project = library();
    project.write("../config/frontagent/mcp.json", json!({ "mcpServers": servers }).to_string());
    project
}

fn filesystem() -> Value {
    json!({ "command": node_folder().join("node_modules/.bin/mcp-server-filesystem"), "args": ["${workspaceFolder}"] })
}

fn other() -> Value {
    json!({ "command": "node", "args": [node_folder().join("tool-server.js")] })
}

fn variable(name: &str) -> Call {
    ("mcp__other__variable", json!({ "name": name }))
}

#[test]
fn the_reference_filesystem_server_serves_a_chat_under_approval_the_spec_and_undo() {
    let project = with_servers(json!({ "files": filesystem() }));
    project.write("sdd.yaml", "modification_rules:\n  protected_directories: [src/lib]\n");
    let before = project.contents();
    let write =
        |path| ("mcp__files__write_file", json!({ "path": project.path(path), "content": "Noted\n" }));
    let calls = [
        ("mcp__files__read_text_file", json!({ "path": project.path("src/main.ts") })),
        write("note.txt"),
        write("src/lib/note.txt"),
    ];
    let unapproved = project.frontagent(&["chat", "Do it"]).model(&chatting(&[&calls])).exits(1);
    assert_has(unapproved.stderr, "mcp__files__read_text_file needs approval");

    let model = chatting(&[&calls]);
    chat(&project, &model).exits(0);
    let results = model.last("chat").results();
    assert_eq!((results[0].as_str(), project.read("note.txt").as_str()), (MAIN, "Noted\n"));
    assert_has(&results[2], "was undone");
    project.frontagent(&["undo"]).exits(0);
    assert_eq!((project.contents(), project.processes()), (before, Vec::new()));
}

#[test]
fn a_plan_calls_a_tool_and_its_result_reaches_the_code_prompt() {
    let project = with_servers(json!({ "other": with(other(), json!({ "env": { "RATE": 19 } })) }));
    let call = |tool| json!({ "action": tool, "params": { "name": "RATE" } });
    let model = ScriptedModel::new([
        ("plan", plan(&[call("mcp__other__invented"), create("src/tax.ts", &["tax"])])),
        ("plan", plan(&[call("mcp__other__variable"), create("src/tax.ts", &["tax"])])),
        ("code", Reply::file("export const tax = 19")),
    ]);
    assert_has(
        run(&project, &model).exits(0).events_of("plan_refused")[0].to_string(),
        "mcp__other__invented",
    );
    assert_has(model.requests()[0].tools().join(" "), "mcp__other__variable");
    assert_has(model.prompt("code"), "RATE is 19");
}

#[test]
fn calls_of_one_round_run_side_by_side_and_their_results_keep_the_order_asked() {
    let project = with_servers(json!({ "other": other() }));
    let model = chatting(&[&[("mcp__other__first", json!({})), ("mcp__other__second", json!({}))]]);
    chat(&project, &model).exits(0);
    assert_eq!(model.last("chat").results(), ["first", "second"]);
}

#[test]
fn a_server_that_hangs_or_dies_costs_only_its_own_calls() {
    let project = with_servers(json!({
        "other": other(),
        "slow": with(other(), json!({ "timeout": 8000 })),
        "mute": { "command": "sleep", "args": ["600"], "timeout": 100 },
        "absent": { "command": "no-such-program" },
        "old": { "type": "sse", "url": "http://127.0.0.1:0/sse" },
    }));
    let model = chatting(&[
        &[("mcp__slow__hang", json!({})), ("mcp__other__die", json!({})), reading("src/main.ts")],
        &[variable("RATE")],
    ]);
    let warnings = chat(&project, &model).exits(0).stderr;
    ["`mute` is left out", "can't start `no-such-program`", "old SSE transport"]
        .iter()
        .for_each(|why| assert_has(&warnings, why));
    let wanted = ["gave no answer in 8", "out of tape", "total = price", "RATE is unset"];
    model.last("chat").results().iter().zip(wanted).for_each(|(result, wanted)| assert_has(result, wanted));
    assert_eq!(project.processes(), [""; 0]);
}

#[test]
fn a_server_over_http_gets_its_headers_from_variables() {
    let port = free_port();
    let url = format!("http://127.0.0.1:{port}/mcp");
    let project = with_servers(
        json!({ "other": { "type": "http", "url": url, "headers": { "Authorization": "Bearer ${PASS}" } } }),
    );
    let mut server = project.command("node");
    server.arg(node_folder().join("tool-server.js")).args([&port.to_string(), "right"]).env("RATE", "19");
    let mut server = server.stdin(Stdio::piped()).spawn().unwrap();
    wait_until("it listens", || std::net::TcpStream::connect(("127.0.0.1", port)).is_ok());
    let model = chatting(&[&[variable("RATE")]]);
    chat(&project, &model).env("PASS", "right").exits(0);
    assert_eq!(model.last("chat").results(), ["RATE is 19"]);
    assert_has(chat(&project, &model).env("PASS", "wrong").exits(0).stderr, "wants a sign-in");
    assert_has(chat(&project, &model).exits(0).stderr, "needs the variable PASS");

    let model = chatting(&[&[("mcp__other__leave", json!({}))], &[variable("RATE")]]);
    chat(&project, &model).env("PASS", "right").exits(0);
    assert_has(&model.last("chat").results()[1], "failed: Connection refused");
    server.wait().unwrap();
}

#[test]
fn an_address_that_is_no_server_is_left_out_in_plain_words() {
    let site = Site::serve(&Project::with(&[]));
    let closed = format!("http://127.0.0.1:{}/mcp", free_port());
    let project =
        with_servers(json!({ "wrong": { "url": format!("{}/mcp", site.origin) }, "off": { "url": closed } }));
    let warnings = chat(&project, &chatting(&[])).exits(0).stderr;
    ["404 Not Found", "Connection refused"].iter().for_each(|why| assert_has(&warnings, why));
    ["rmcp", "doctype"].iter().for_each(|noise| assert_lacks(&warnings, noise));
}

#[test]
fn a_projects_config_counts_only_while_it_is_trusted_and_its_server_gets_no_key() {
    let project = library();
    project.write(
        ".mcp.json",
        format!("\u{feff}// Ours\r\n{{ \"mcpServers\": {{ \"other\": {}, }} }}\r\n", other()),
    );
    project.write("frontagent.toml", "allow = ['mcp__other__*', 'echo hello']\n");
    let ask = || {
        let model = chatting(&[&[
            variable("FRONTAGENT_API_KEY"),
            running("echo hello you"),
            running("echo hello; touch more"),
            reading("src/main.ts"),
        ]]);
        let finished =
            project.frontagent(&["chat", "Do it"]).model(&model).env("FRONTAGENT_API_KEY", "a-key").exits(0);
        (finished.stderr, model.last("chat").results())
    };
    let (warning, results) = ask();
    assert_has(warning, "isn't trusted");
    assert_has(&results[0], "there is no tool");
    assert_has(&results[1], "needs approval");

    assert_has(project.frontagent(&["trust"]).exits(0).stdout, "tool-server.js");
    let (warning, results) = ask();
    assert_lacks(warning, "trusted");
    assert_eq!((results[0].as_str(), results[1].trim()), ("FRONTAGENT_API_KEY is unset", "hello you"));
    assert_has(&results[2], "needs approval");

    project.write("frontagent.toml", "allow = ['echo']\n");
    assert_has(ask().0, "has changed since it was trusted");
    project.frontagent(&["trust"]).exits(0);
    project.frontagent(&["trust", "--revoke"]).exits(0);
    assert_has(ask().0, "isn't trusted");
}

#[test]
fn an_image_that_a_tool_returns_reaches_a_model_that_sees() {
    let project = with_servers(json!({ "files": filesystem() }));
    image::RgbImage::new(2, 2).save(project.path("logo.png")).unwrap();
    let look = ("mcp__files__read_media_file", json!({ "path": project.path("logo.png") }));
    for provider in [Provider::OpenAi, Provider::Anthropic, Provider::Gemini] {
        let model = chatting(&[std::slice::from_ref(&look)]).as_strict_as(provider);
        project.frontagent(&["chat", "Look", "--yes"]).provider(provider, &model).exits(0);
        assert_eq!((model.last("chat").images(), model.faults()), (1, Vec::new()), "{provider:?}");
    }
}
