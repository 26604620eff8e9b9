use frontagent_testkit::{McpClient, Project, assert_has};
use serde_json::{Value, json};

fn run(command: &str) -> Value {
    json!({ "command": command })
}

fn asking(project: &Project, args: &[&str]) -> McpClient {
    let mut client = McpClient::spawn("mcp-shell", project, args, &[]);
    client.initialize("2025-06-18", json!({ "elicitation": {} }));
    client
}

#[test]
fn by_default_nothing_runs_without_the_users_yes() {
    let project = Project::with(&[]);
    let refusal = McpClient::start("mcp-shell", &project, &[]).fail("run_command", run("touch ran")).text;
    assert_has(&refusal, "--allow RULE");
    assert_has(refusal, "--approval client");

    let mut client = asking(&project, &[]);
    for answer in ["decline", "cancel"] {
        client.answer = answer;
        assert_has(client.fail("run_command", run("touch ran #\r\x1b[2Kls")).text, "declined");
    }
    assert_has(&client.questions[0], r"touch ran #\r\u{1b}[2Kls");
    assert!(!project.has("ran"));
    client.answer = "accept";
    client.call("run_command", run("touch ran"));
    assert!(project.has("ran"));
}

#[test]
fn on_the_stateless_revision_a_yes_counts_once_and_for_its_own_command() {
    let project = Project::with(&[]);
    let mut client = McpClient::spawn("mcp-shell", &project, &[], &[]);
    let mut call = |command: &str, ticket: &Value, action: &str| {
        let mut params = json!({ "name": "run_command", "arguments": run(command) });
        if !ticket.is_null() {
            params["requestState"] = ticket.clone();
            params["inputResponses"] = json!({ "approval": { "action": action, "content": {} } });
        }
        client.stateless_request("tools/call", params, json!({ "elicitation": { "form": {} } }))
    };
    let question = call("echo >> ran", &Value::Null, "");
    assert_has(question["inputRequests"]["approval"]["params"]["message"].as_str().unwrap(), "echo >> ran");
    assert_eq!(call("echo >> ran", &question["requestState"], "decline")["isError"], true);
    assert_eq!(call("echo >> ran", &json!("made up"), "accept")["resultType"], "input_required");
    let other = call("true", &Value::Null, "");
    let question = call("echo >> ran", &other["requestState"], "accept");
    assert!(!project.has("ran"));
    assert_eq!(call("echo >> ran", &question["requestState"], "accept")["isError"], false);
    assert_eq!(call("echo >> ran", &question["requestState"], "accept")["resultType"], "input_required");
    assert_eq!(project.read("ran"), "\n");
}

#[test]
fn each_command_in_a_line_is_judged() {
    let project = Project::with(&[]);
    let mut client = asking(&project, &["--allow", "echo hi", "--allow", "touch", "--deny", "touch denied"]);
    assert_eq!(
        client.call("run_command", run("echo hi there && touch allowed")).typed["output"],
        "hi there\n"
    );
    assert!(client.questions.is_empty() && project.has("allowed"));
    for line in ["echo hi && mkdir made", "echo hi $(mkdir made)", "echo hi > made"] {
        assert_has(client.fail("run_command", run(line)).text, "declined");
    }
    assert_has(&client.questions[1], "no rule allows `mkdir made`");
    client.answer = "accept";
    assert_has(client.fail("run_command", run("echo hi; env touch denied")).text, "--deny \"touch denied\"");
    assert_eq!(client.questions.len(), 3);
    assert!(!project.has("made") && !project.has("denied"));
}

#[test]
fn deny_holds_where_the_client_approves_and_inside_a_shell() {
    let project = Project::with(&[]);
    let mut client = McpClient::start("mcp-shell", &project, &["--approval", "client", "--deny", "touch"]);
    client.call("run_command", run("mkdir made"));
    for line in ["sh -c 'touch ran'", "echo touch ran | sh", "t=touch; $t ran"] {
        assert_has(client.fail("run_command", run(line)).text, "--deny");
    }
    let mut client = asking(&project, &["--deny", "touch"]);
    client.answer = "accept";
    let id = client.call("run_command", json!({ "command": "sh", "pty": true })).typed["id"].take();
    assert_has(client.fail("write_input", json!({ "id": id, "text": "touch ran\n" })).text, "--deny");
    assert_has(client.fail("write_input", json!({ "id": id, "text": "tou" })).text, "whole lines");
    assert_has(client.call("write_input", json!({ "id": id, "text": "ls\n" })).text, "made");
    assert!(!project.has("ran"));
    assert_has(McpClient::refusal("mcp-shell", &project, &["--deny", "touch *"], &[]), "not a plain word");
}
