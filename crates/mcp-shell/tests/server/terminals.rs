use frontagent_testkit::{McpClient, Project, assert_has, assert_lacks};
use serde_json::json;

use crate::serve;

#[test]
fn vites_scaffolder_can_be_answered() {
    let project = Project::with(&[]);
    project.link_test_packages();
    let mut client = McpClient::start("mcp-shell", &project, &["--approval", "client"]);
    let started =
        client.call("run_command", json!({ "command": "node_modules/.bin/create-vite", "pty": true }));
    assert_has(&started.text, "Project name");
    assert_has(&started.text, "answer with write_input");
    let id = &started.typed["id"];
    let mut answer = |text: &str, keys: &[&str]| {
        client.call("write_input", json!({ "id": id, "text": text, "keys": keys }))
    };
    assert_has(answer("shop\n", &[]).text, "● Vanilla");
    let moved = answer("", &["Down"]).text;
    assert_has(&moved, "● Vue");
    assert_lacks(moved, "Project name");
    assert_has(answer("", &["Enter"]).text, "TypeScript");
    assert_has(answer("", &["Enter"]).text, "DevTools?");
    assert_has(answer("", &["Enter"]).text, "start now?");
    answer("n", &[]);
    let end = client.call("read_output", json!({ "id": id, "timeout": 60_000 }));
    assert_eq!(end.typed["exitCode"], 0, "{}", end.text);
    assert_has(project.read("shop/package.json"), "\"vue\"");
}

#[test]
fn a_terminal_answers_questions_about_itself_and_takes_ctrl_c() {
    let (_project, mut client) = serve();
    let command = r"stty -icanon -echo; printf 'ab\033[6n'; read -r -d R at; echo; printf 'at %s? ' ${at#*[}; sleep 600";
    let asked = client.call("run_command", json!({ "command": command, "pty": true }));
    assert_has(&asked.text, "at 1;3?");
    let id = &asked.typed["id"];
    assert_has(
        client.fail("write_input", json!({ "id": id, "keys": ["Hyper"] })).text,
        "There is no key Hyper",
    );
    assert_eq!(client.call("write_input", json!({ "id": id, "keys": ["Ctrl+C"] })).typed["exitCode"], 130);
    assert_has(client.fail("write_input", json!({ "id": id, "text": "x" })).text, "has ended");
}

#[test]
fn a_background_command_takes_input_on_a_pipe() {
    let (_project, mut client) = serve();
    let id =
        client.call("run_command", json!({ "command": "echo go; sort", "waitFor": "go" })).typed["id"].take();
    let sorted = client.call("write_input", json!({ "id": id, "text": "b\na\n", "keys": ["Ctrl+D"] }));
    assert_eq!(sorted.text, "a\nb\n[exit code 0]");
}

#[test]
fn nothing_waits_for_a_person_who_is_not_there() {
    let (_project, mut client) = serve();
    let commits = "git init -q && git config user.name t && git config user.email t@example.test && \
        for n in $(seq 30); do git commit -q --allow-empty -m change$n; done";
    client.call("run_command", json!({ "command": commits }));
    for pty in [false, true] {
        let log = client.call("run_command", json!({ "command": "git log", "pty": pty }));
        assert_has(log.text, "change1\n[exit code 0]");
        let editor = client.fail("run_command", json!({ "command": "git commit --allow-empty", "pty": pty }));
        assert_eq!(editor.typed["timedOut"], false);
    }
    for command in ["read answer", "read answer < /dev/tty"] {
        assert_eq!(client.fail("run_command", json!({ "command": command })).typed["exitCode"], 1);
    }
}

#[test]
fn a_command_never_has_the_servers_terminal_and_gets_a_session_only_to_lose_it() {
    let (project, mut client) = serve();
    let look = "{ true < /dev/tty && echo terminal; \
        [ $(cut -d ' ' -f 6 /proc/$$/stat) = $$ ] && echo session || echo group; } > draft; mv draft seen";
    let hello = json!({
        "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "test", "version": "1" },
    });
    let call = json!({ "name": "run_command", "arguments": { "command": look } });
    let requests = [
        json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello }),
        json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }),
        json!({ "jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": call }),
    ];
    project.write("requests", requests.map(|request| format!("{request}\n")).concat());
    let inner_server = format!(
        "rm -f seen; (cat requests; until [ -e seen ]; do sleep 0.05; done) | '{}' . --approval client",
        frontagent_testkit::binary("mcp-shell").display()
    );
    for (pty, expected) in [(true, "session\n"), (false, "group\n")] {
        client.call("run_command", json!({ "command": inner_server, "pty": pty }));
        let seen = project.path("seen");
        frontagent_testkit::wait_until("the command has run", || seen.exists());
        assert_eq!(project.read("seen"), expected);
    }
}
