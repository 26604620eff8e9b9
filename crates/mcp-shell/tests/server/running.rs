use frontagent_testkit::{McpClient, Project, assert_has, wait_until};
use serde_json::json;

use crate::{serve, sleepers};

#[test]
fn failure_is_the_exit_code_and_not_text_on_stderr() {
    let (_project, mut client) = serve();
    let noisy =
        client.call("run_command", json!({ "command": "ls; echo error >&2", "workingDirectory": "sub" }));
    assert_eq!(noisy.text, "file\nerror\n[exit code 0]");
    assert_eq!(client.fail("run_command", json!({ "command": "exit 7" })).typed["exitCode"], 7);
}

#[test]
fn the_working_folder_must_exist_inside_the_root() {
    let (_project, mut client) = serve();
    for (folder, cause) in [("absent", "not an existing folder"), ("..", "outside")] {
        for pty in [false, true] {
            let arguments = json!({ "command": "true", "workingDirectory": folder, "pty": pty });
            assert_has(client.fail("run_command", arguments).text, cause);
        }
    }
}

#[test]
fn only_pty_gives_a_terminal() {
    let (_project, mut client) = serve();
    let command = r"if [ -t 0 ] && [ -t 1 ]; then printf '\033[1mterminal\033[0m\n'; else cat; echo pipe; fi";
    for (pty, seen) in [(true, "terminal\n"), (false, "pipe\n")] {
        assert_eq!(
            client.call("run_command", json!({ "command": command, "pty": pty })).typed["output"],
            seen
        );
    }
}

#[test]
fn a_terminal_adds_nothing_to_the_output_as_it_closes() {
    let (_project, mut client) = serve();
    for command in ["echo done", "trap '' HUP; sleep 0.1 & echo done"].repeat(10) {
        assert_eq!(
            client.call("run_command", json!({ "command": command, "pty": true })).typed["output"],
            "done\n"
        );
    }
}

#[test]
fn a_time_out_ends_everything_that_the_command_started() {
    let (project, mut client) = serve();
    for pty in [false, true] {
        let command = "trap '' TERM; setsid sleep 600 & sleep 600 & sleep 600";
        let call = client.begin("run_command", json!({ "command": command, "timeout": 3000, "pty": pty }));
        wait_until("all three run", || sleepers(&project) == 3);
        let result = client.finish(call);
        assert!(result.is_error && result.typed["timedOut"] == true, "{}", result.text);
        assert_eq!(sleepers(&project), 0);
    }
}

#[test]
fn a_cancel_ends_the_command() {
    let (project, mut client) = serve();
    let call = client.begin("run_command", json!({ "command": "sleep 600", "timeout": 600_000 }));
    wait_until("it runs", || sleepers(&project) == 1);
    client.notify("notifications/cancelled", json!({ "requestId": call }));
    wait_until("it has ended", || sleepers(&project) == 0);
}

#[test]
fn a_grandchild_neither_holds_up_the_call_nor_outlives_the_server() {
    for end in [McpClient::close, McpClient::terminate, McpClient::kill] {
        let (project, mut client) = serve();
        assert_eq!(
            client.call("run_command", json!({ "command": "sleep 600 & echo hi" })).typed["output"],
            "hi\n"
        );
        wait_until("it runs", || sleepers(&project) == 1);
        client.begin("run_command", json!({ "command": "trap '' TERM; setsid sleep 600 & sleep 600" }));
        wait_until("all run", || sleepers(&project) == 3);
        end(client);
        wait_until("none is left", || project.processes().is_empty());
    }
}

#[test]
fn a_background_command_returns_when_ready_and_can_be_read_and_stopped() {
    let (project, mut client) = serve();
    let command =
        "echo 'Local: http://localhost:4321/'; until [ -f go ]; do sleep 0.05; done; echo later; sleep 600";
    let started = client.call("run_command", json!({ "command": command, "background": true })).typed;
    assert_eq!((&started["running"], &started["url"]), (&json!(true), &json!("http://localhost:4321/")));
    project.write("go", "");
    let id = json!({ "id": started["id"] });
    wait_until("the new output is read", || {
        client.call("read_output", id.clone()).typed["output"] == "later\n"
    });
    assert_eq!(client.call("stop_command", id).typed["running"], false);
    assert_eq!(sleepers(&project), 0);
}

#[test]
fn wait_for_holds_the_call_until_its_text() {
    let (_project, mut client) = serve();
    let command = "echo http://localhost:4321; sleep 0.3; echo ready in 3 ms; sleep 600";
    assert_has(
        client.call("run_command", json!({ "command": command, "waitFor": r"ready in \d+" })).text,
        "3 ms",
    );
}

#[test]
fn long_output_keeps_both_ends_and_all_of_it_can_be_paged() {
    let (_project, mut client) = serve();
    let result = client.call("run_command", json!({ "command": "seq 60000" }));
    assert!(result.text.len() <= 50_000 && result.text.starts_with("1\n2\n"));
    assert_has(&result.text, "59999\n60000\n");
    let (mut log, mut offset) = (String::new(), json!(0));
    while !offset.is_null() {
        let page = client.call("read_output", json!({ "id": result.typed["id"], "offset": offset })).typed;
        log.push_str(page["output"].as_str().unwrap());
        offset = page["nextOffset"].clone();
    }
    assert!(log.lines().map(|line| line.parse::<u32>().unwrap()).eq(1..=60_000));
}

#[test]
fn a_dev_server_is_awaited_through_its_silence_and_listed() {
    let (project, mut client) = serve();
    project.write(
        "package.json",
        r#"{ "scripts": { "dev": "sleep 3; echo Local: http://localhost:4321/; sleep 600" } }"#,
    );
    let started =
        client.call("run_command", json!({ "command": "npm --silent run dev", "background": true }));
    assert_has(started.text, "serving http://localhost:4321/");
    client.fail("run_command", json!({ "command": "exit 3" }));
    assert_eq!(
        client.call("list_commands", json!({})).text,
        "c1 [serving http://localhost:4321/] npm --silent run dev\nc2 [exit code 3] exit 3\n"
    );
}

#[test]
fn a_long_command_reports_progress_and_can_be_awaited_in_the_background() {
    let (project, mut client) = serve();
    let arguments = json!({ "command": "echo compiling; sleep 600", "timeout": 4500 });
    let params = json!({ "name": "run_command", "arguments": arguments, "_meta": { "progressToken": "t" } });
    assert_has(client.request("tools/call", params).to_string(), "use background");
    let [first, second, ..] = &client.progress[..] else { panic!("{:?}", client.progress) };
    assert_eq!((&second["progressToken"], &second["message"]), (&json!("t"), &json!("compiling")));
    assert!(first["progress"].as_f64() < second["progress"].as_f64());

    let command = "echo began; until [ -f go ]; do sleep 0.05; done; echo built";
    let id = client.call("run_command", json!({ "command": command, "waitFor": "began" })).typed["id"].take();
    let waiting = client.begin("read_output", json!({ "id": id, "timeout": 600_000 }));
    // Served while the other call waits.
    client.call("run_command", json!({ "command": "touch go" }));
    assert_eq!(client.finish(waiting).text, "built\n[exit code 0]");
    assert!(project.has("go"));
}

#[test]
fn node_is_found_from_a_bare_path() {
    let project =
        Project::with(&[("../.nvm/alias/default", "lts/iron\n"), ("../.nvm/alias/lts/iron", "v20\n")]);
    for version in ["20.9.0", "20.10.0", "22.1.0"] {
        project
            .write_program(&format!("../.nvm/versions/node/v{version}/bin/node"), &format!("echo {version}"));
    }
    project.write_program("../own/node", "echo own");
    let home = project.root().parent().unwrap().display().to_string();
    let found = |shell: &str| {
        let variables = [("HOME", &home[..]), ("PATH", "/usr/bin:/bin"), ("SHELL", shell)];
        let mut client = McpClient::start_with("mcp-shell", &project, &["--approval", "client"], &variables);
        client.call("run_command", json!({ "command": "node" })).typed["output"].take()
    };
    assert_eq!(found("/no/shell"), "20.10.0\n");
    project.write("../.profile", "echo Welcome; PATH=$HOME/own:$PATH");
    assert_eq!(found("/bin/bash"), "own\n");
}
