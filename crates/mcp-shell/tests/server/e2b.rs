//! `--sandbox e2b`, against a fake that follows E2B's specs.

use frontagent_testkit::{FakeE2b, McpClient, Project, assert_has, assert_lacks, binary, wait_until};
use serde_json::json;

fn start(project: &Project, e2b: &FakeE2b) -> McpClient {
    McpClient::start_with(
        "mcp-shell",
        project,
        &["--approval", "client", "--sandbox", "e2b"],
        &e2b.variables(),
    )
}

#[test]
fn a_command_runs_on_a_copy_and_its_changes_come_back() {
    let files = [
        ("a b/é.txt", "one"),
        ("old.txt", "old"),
        (".env", "KEY=hush"),
        (".gitignore", "big"),
        ("big", "ignored"),
        (".git/config", "git"),
    ];
    let (project, e2b) = (Project::with(&files), FakeE2b::start());
    let mut client = start(&project, &e2b);
    let seen =
        client.call("run_command", json!({ "command": "echo in $E2B_SANDBOX; ls -A; cat 'a b/é.txt'" }));
    assert_eq!(seen.typed["output"].as_str().unwrap().trim(), "in true\n.gitignore\na b\nold.txt\none");

    project.write("a b/é.txt", "two");
    let change = "cp 'a b/é.txt' ./-copy; rm old.txt; mkdir .git; echo planted | tee .git/config .env; ln -s / link; exit 3";
    assert_eq!(client.fail("run_command", json!({ "command": change })).typed["exitCode"], 3);
    assert_eq!(
        [project.read("-copy"), project.read(".git/config"), project.read(".env")],
        ["two", "git", "KEY=hush"]
    );
    assert!(!project.has("old.txt") && !project.has("link"));
    std::fs::remove_file(project.path("-copy")).unwrap();
    assert_lacks(client.call("run_command", json!({ "command": "ls" })).text, "copy");
    assert_eq!(e2b.ran("exit 3"), [false]);
    client.close();
    wait_until("the sandbox is deleted", || e2b.living_sandboxes() == 0);
}

#[test]
fn a_server_is_reached_from_here_and_ends_when_it_is_stopped() {
    let serve = "const server = http.createServer((_, reply) => reply.end(fs.readFileSync('page')))
        server.listen(0, '127.0.0.1', () => console.log('http://localhost:' + server.address().port + '/ port=' + server.address().port))";
    let (project, e2b) = (Project::with(&[("page", "first")]), FakeE2b::start());
    let mut client = start(&project, &e2b);
    let started = client
        .call(
            "run_command",
            json!({ "command": format!("node -e \"{serve}\" & wait"), "waitFor": "port=.*\n" }),
        )
        .typed;
    let (url, output) = (started["url"].as_str().unwrap(), started["output"].as_str().unwrap());
    let port = output.split("port=").nth(1).unwrap().trim();
    assert_lacks(url, port);
    let get = || {
        project
            .command("node")
            .args(["-e", &format!("fetch('{url}').then(r => r.text()).then(console.log)")])
            .output()
            .unwrap()
            .stdout
    };
    assert_eq!(get(), b"first\n");
    project.write("page", "second");
    wait_until("the change is there", || get() == b"second\n");
    client.call("stop_command", json!({ "id": started["id"] }));
    wait_until("it has ended there", || std::net::TcpStream::connect(format!("127.0.0.1:{port}")).is_err());
}

#[test]
fn a_running_command_sees_a_changed_file_whole_at_every_moment() {
    const BYTES: usize = 4_000_000;
    let watch = format!(
        "console.log('watching')
        while (!fs.existsSync('stop')) assert.equal(fs.statSync('50% é').size, {BYTES})
        console.log('last', fs.readFileSync('50% é', 'utf8')[0])"
    );
    let project = Project::with(&[("50% é", &"a".repeat(BYTES))]);
    let e2b = FakeE2b::start();
    let mut client = start(&project, &e2b);
    let command = format!("node -e \"{watch}\"");
    let id =
        client.call("run_command", json!({ "command": command, "waitFor": "watching" })).typed["id"].clone();
    project.write("../next", "b".repeat(BYTES));
    std::fs::rename(project.path("../next"), project.path("50% é")).unwrap();
    client.call("run_command", json!({ "command": "touch stop" }));
    assert_has(client.call("read_output", json!({ "id": id, "waitFor": "last ." })).text, "last b");
}

#[test]
fn a_missing_or_wrong_key_is_named_and_no_local_command_sees_one() {
    let (project, e2b) = (Project::with(&[]), FakeE2b::start());
    for (key, complaint) in [("", "E2B_API_KEY is not set"), ("wrong", "E2B refused the key")] {
        let mut server = project.command(binary("mcp-shell"));
        let output =
            server.args(["--sandbox", "e2b"]).envs(e2b.variables()).env("E2B_API_KEY", key).output().unwrap();
        assert_has(String::from_utf8(output.stderr).unwrap(), complaint);
    }
    let mut local = McpClient::start_with("mcp-shell", &project, &["--approval", "client"], &e2b.variables());
    for pty in [false, true] {
        assert_has(
            local.call("run_command", json!({ "command": "echo key=${E2B_API_KEY-none}", "pty": pty })).text,
            "key=none",
        );
    }
}

#[test]
fn each_yarn_is_told_in_its_own_words_to_run_no_script() {
    for (version, flag) in [("1.22.22", "--ignore-scripts"), ("4.12.0", "--mode=skip-build")] {
        let project = Project::with(&[("package.json", "{}"), ("yarn.lock", "")]);
        let yarn = format!(
            r#"case "$*" in --version) echo {version};; "install {flag}") touch installed;; *) exit 1;; esac"#
        );
        project.write_program("bin/yarn", &yarn);
        let e2b = FakeE2b::start().with_programs_in(&project.path("bin"));
        start(&project, &e2b).call("run_command", json!({ "command": "ls installed" }));
    }
}
