use std::process::Command;

use frontagent_testkit::{McpClient, Project, Site, assert_has, assert_lacks, wait_until};
use serde_json::json;

/// A project in a home folder, beside a secret.
fn at_home() -> (Project, String) {
    let project = Project::with(&[(".git/config", "git"), ("index.html", "page"), ("../secret", "hush")]);
    let home = project.root().parent().unwrap().display().to_string();
    (project, home)
}

fn check_walls(project: &Project, client: &mut McpClient, home: &str) {
    let mut run = |command: &str| {
        let id = client.begin("run_command", json!({ "command": command }));
        client.finish(id)
    };
    let inside = run("cat .git/config > 'made $here' && node -p 1+1");
    assert_has(inside.text, "2\n[exit code 0]");
    assert_eq!(project.read("made $here"), "git");
    for escape in [
        "touch .git/hook",
        "mv .git moved",
        "touch /usr/planted",
        &format!("cat {home}/secret"),
        "cat ~/secret",
    ] {
        let refused = run(escape);
        assert!(refused.is_error, "{escape}: {}", refused.text);
        assert_has(&refused.text, "in a sandbox");
        assert_lacks(refused.text, "hush");
    }
    run("echo planted > ../planted");
    assert!(!project.has("../planted") && !project.has(".git/hook"));
    let asked =
        client.call("run_command", json!({ "command": "read -p 'Name? ' name; echo hi $name", "pty": true }));
    assert_has(
        client.call("write_input", json!({ "id": asked.typed["id"], "text": "Ada\n" })).text,
        "hi Ada",
    );
}

fn check_network_and_clean_up(project: &Project, start: impl Fn(&[&str]) -> McpClient) {
    let site = Site::serve(project);
    let fetch = json!({ "command": format!("node -e \"fetch('{}/index.html').then(r => r.text()).then(console.log)\"", site.origin) });
    assert_has(start(&[]).fail("run_command", fetch.clone()).text, "--network on");
    assert_has(start(&["--network", "on"]).call("run_command", fetch).text, "page\n");

    let sleepers = || project.processes().iter().filter(|line| line.starts_with("sleep ")).count();
    let sleep = format!("trap '' TERM; WHERE={} sleep 600 & echo up; wait", project.root().display());
    for end in [None, Some(McpClient::close as fn(_)), Some(McpClient::kill)] {
        let mut client = start(&[]);
        let id = client.call("run_command", json!({ "command": sleep, "waitFor": "^up" })).typed["id"].take();
        wait_until("it runs", || sleepers() == 1);
        match end {
            Some(end) => end(client),
            None => drop(client.call("stop_command", json!({ "id": id }))),
        }
        wait_until("it has ended", || sleepers() == 0);
    }
}

#[test]
fn bwrap_keeps_a_command_to_the_project() {
    let (project, home) = at_home();
    let start = |more: &[&str]| {
        let args = [&["--approval", "client", "--sandbox", "bwrap"], more].concat();
        McpClient::start_with("mcp-shell", &project, &args, &[("HOME", &home)])
    };
    let mut client = start(&["--memory", "300"]);
    check_walls(&project, &mut client, &home);
    for escape in ["touch ../planted", "touch /planted", "mount -o remount,rw .git"] {
        client.fail("run_command", json!({ "command": escape }));
    }
    let fill = |mib| json!({ "command": format!("node -e 'Buffer.alloc({mib} << 20, 1)'") });
    client.call("run_command", fill(20));
    client.fail("run_command", fill(600));
    check_network_and_clean_up(&project, start);
}

#[test]
fn bwrap_has_the_users_node_and_says_what_it_cannot_enforce() {
    let (project, home) = at_home();
    let bin = format!("{home}/.nvm/versions/node/v99.0.0/bin");
    project.write_program(&format!("{bin}/node"), &format!("echo {bin}/node"));
    project.write_program(&format!("{bin}/systemd-run"), "exit 1");
    let args = ["--approval", "client", "--sandbox", "bwrap"];
    let mut client =
        McpClient::start_with("mcp-shell", &project, &args, &[("HOME", &home), ("PATH", "/usr/bin:/bin")]);
    let first = client.call("run_command", json!({ "command": "node; ls -A .." })).text;
    assert_has(&first, "Notice: with no systemd scope");
    assert_has(first, "v99.0.0/bin/node\n.nvm\napp\n");
}

/// Podman, with a store of its own and an image made of this machine's programs, so that nothing is pulled.
#[test]
fn a_container_keeps_a_command_to_the_project() {
    let ((project, home), engine) = (at_home(), Project::with(&[]));
    // Raising limits, and crun on old control groups, fail on some machines.
    engine.write(
        "containers.conf",
        "[containers]\ndefault_ulimits=['nofile=1024:1024','nproc=4096:4096']\n[engine]\nruntime='runc'\n",
    );
    engine.write(
        "storage.conf",
        format!(
            "[storage]\ndriver='vfs'\ngraphroot='{0}/store'\nrunroot='{0}/run'\n",
            engine.root().display()
        ),
    );
    engine.write_program("bin/docker", "echo 'Cannot connect to the Docker daemon' >&2; exit 1");
    let [conf, storage, bin] =
        ["containers.conf", "storage.conf", "bin"].map(|name| engine.path(name).display().to_string());
    let path = format!("{bin}:{}", std::env::var("PATH").unwrap());
    let variables = [("CONTAINERS_CONF", &conf[..]), ("CONTAINERS_STORAGE_CONF", &storage), ("PATH", &path)];
    let podman = |script: &str| {
        let done = Command::new("bash")
            .args(["-ec", script])
            .current_dir(engine.root())
            .envs(variables)
            .output()
            .unwrap();
        assert!(done.status.success(), "{done:?}");
        String::from_utf8(done.stdout).unwrap()
    };
    podman(
        "mkdir -p image/bin image/usr image/tmp; for name in sh bash cat mv touch sleep node; do program=$(type -P $name); \
         cp -L $program image/bin; cp -L --parents $(ldd $program | grep -o '/[^ ]*') image; done; \
         tar -C image -c . | podman import -q - localhost/tools",
    );
    let start = |more: &[&str]| {
        let args =
            [&["--approval", "client", "--sandbox", "docker", "--image", "localhost/tools"], more].concat();
        McpClient::start_with("mcp-shell", &project, &args, &variables)
    };
    check_walls(&project, &mut start(&[]), &home);
    let limits = "cd /sys/fs/cgroup; cat memory.max pids.max 2>/dev/null || cat memory/memory.limit_in_bytes pids/pids.max";
    let shown = start(&["--memory", "100", "--max-processes", "77"])
        .call("run_command", json!({ "command": limits }));
    assert_eq!(shown.typed["output"], "104857600\n77\n");
    check_network_and_clean_up(&project, start);
    wait_until("no container is left", || podman("podman ps --all --quiet").is_empty());
}

#[test]
fn a_sandbox_that_is_unavailable_is_an_error() {
    let (project, home) = at_home();
    for name in ["bwrap", "docker", "podman"] {
        project.write_program(&format!("bin/{name}"), &format!("echo '{name} is broken' >&2; exit 1"));
    }
    let path = format!("{}:/usr/bin:/bin", project.path("bin").display());
    for (args, cause) in [
        (&["--sandbox", "bwrap"][..], "bwrap is broken"),
        (&["--sandbox", "docker"], "docker is broken"),
        (&["--sandbox", "podman"], "podman is broken"),
        (&["--sandbox", "bwrap", ".."], "hides the home folder"),
        (&["--network", "off"], "need --sandbox"),
    ] {
        assert_has(
            McpClient::refusal("mcp-shell", &project, args, &[("PATH", &path), ("HOME", &home)]),
            cause,
        );
    }
}

#[test]
fn bwrap_hides_what_it_is_told_to_among_the_systems_folders() {
    let project = Project::with(&[]);
    let shown = |hidden: &[&str]| {
        let args = [&["--approval", "client", "--sandbox", "bwrap"], hidden].concat();
        let look = "echo $(cat /etc/passwd 2>/dev/null | grep -c ^root:) $(ls /usr/share | head -1 | wc -l)";
        let mut client = McpClient::start("mcp-shell", &project, &args);
        client.call("run_command", json!({ "command": look })).typed["output"]
            .as_str()
            .unwrap()
            .trim()
            .to_owned()
    };
    assert_eq!(shown(&[]), "1 1");
    assert_eq!(
        shown(&["--hide=/etc/passwd", "--hide=/usr/share", "--hide=/usr/share/doc", "--hide=/opt/none"]),
        "0 0"
    );
}

#[test]
fn bubblewrap_passes_on_only_listed_variables() {
    let project = Project::with(&[]);
    let variables =
        [("AWS_SESSION_TOKEN", "hush"), ("npm_config__auth", "hush"), ("TZ", "UTC"), ("OWN", "named")];
    let flags = ["--approval", "client", "--sandbox", "bwrap", "--pass-env", "OWN"];
    let mut client = McpClient::start_with("mcp-shell", &project, &flags, &variables);
    for pty in [false, true] {
        let command = "echo $TZ $OWN; cat /proc/[0-9]*/environ | grep -ac 'hus[h]' || true";
        let output = client.call("run_command", json!({ "command": command, "pty": pty })).text;
        assert_has(output, "UTC named\n0\n");
    }
}

#[test]
fn bwrap_shows_the_rest_of_a_monorepo_and_a_worktrees_history_but_no_folder_that_a_command_names() {
    let project = Project::with(&[
        ("package.json", r#"{ "workspaces": ["web", "ui"] }"#),
        ("web/package.json", "{}"),
        ("ui/package.json", r#"{ "name": "shared" }"#),
        ("../private/commondir", "."),
        ("../forged/.git", "gitdir: ../private"),
    ]);
    project.commit();
    project.git("worktree add -q ../linked");
    let start = |root: &str| {
        McpClient::start("mcp-shell", &project, &[root, "--approval", "client", "--sandbox", "bwrap"])
    };
    for root in ["web", "../linked/web"] {
        let mut client = start(root);
        let seen =
            client.call("run_command", json!({ "command": "cat ../ui/package.json; git log --format=%H" }));
        assert_has(&seen.text, "shared");
        assert_has(&seen.text, &project.git("rev-parse HEAD"));
        client.call("run_command", json!({ "command": "touch own" }));
        client.fail("run_command", json!({ "command": "touch ../ui/planted" }));
        client.fail("run_command", json!({ "command": "git branch planted" }));
    }
    start("../forged").fail("run_command", json!({ "command": "ls ../private" }));
}
