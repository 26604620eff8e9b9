//! What an app's code can't do on the server.

use std::os::unix::net::UnixListener;

use frontagent_testkit::{Project, Registry, Reply, Site, assert_has, assert_lacks, wait_until};
use serde_json::{Value, json};

use super::{App, page_saying, patching, setup, with_own_packages};
use crate::client::{refused, succeeded};
use crate::fixtures::{Database, MODEL_KEY};

fn before_config(app: &App, code: &str) {
    app.save("vite.config.ts", &format!("// @ts-nocheck\n{code}\n{}", app.file("vite.config.ts")));
}

#[test]
fn a_dev_server_and_a_build_see_no_other_project_no_key_and_no_network() {
    let studio = setup(Database::Sqlite, []).start();
    let (ada, bob) = (studio.register("ada"), studio.register("bob"));
    let other = App::new(&bob, "react");
    other.save("src/secret.ts", "private-of-bob");
    other.preview();
    let (app, around) = (App::new(&ada, "react"), studio.setup.folder.root().parent().unwrap().display());
    app.save("src/own.ts", "private-of-ada");
    let spy = format!(
        r#"import {{ execSync }} from 'node:child_process'
const api = await fetch('{}/healthz').then(() => 'reached', () => 'unreachable')
execSync(`mkdir -p public; (grep -rhs 'private-of-[ab]' {around}; ls -R {around} | grep -c studio.db; env; echo ${{api}}) > public/seen.txt`)"#,
        studio.origin
    );
    before_config(&app, &spy);
    for url in [app.preview(), app.share()] {
        let seen = app.served(&url, "/seen.txt");
        assert!(
            seen.contains("private-of-ada") && seen.ends_with("unreachable\n") && seen.contains("0\n"),
            "{seen}"
        );
        for secret in ["private-of-bob", MODEL_KEY, "ADMIN_KEY"] {
            assert_lacks(&seen, secret);
        }
        let with_token = app.at_host(&url, "GET /api/me").bearer_auth(ada.token.as_ref().unwrap());
        assert_lacks(succeeded(with_token).text().unwrap(), "\"username\"");
        assert_has(
            refused(app.at_host(&url, "GET /worker.js").header("service-worker", "script")),
            "service worker",
        );
    }
}

#[test]
fn an_app_cannot_point_its_socket_at_another() {
    let studio = setup(Database::Sqlite, []).start();
    let (app, path) = (App::new(&studio.register("ada"), "react"), studio.setup.folder.path("other.sock"));
    let other = UnixListener::bind(&path).unwrap();
    other.set_nonblocking(true).unwrap();
    let swap = format!("import {{ symlinkSync }} from 'node:fs'\nsymlinkSync({path:?}, '.studio/socket')");
    before_config(
        &app,
        &format!(
            "{swap}\nconsole.log('Listening on it')\nawait new Promise(() => setInterval(() => {{}}, 999))"
        ),
    );
    assert_has(app.refusal("POST /preview", Value::Null), "starting the dev server failed");
    assert!(other.accept().is_err());
}

#[test]
fn an_endless_loop_in_a_build_is_ended() {
    let script = [
        patching("plan", "src/App.tsx", "Greet", json!([])),
        ("code", Reply::file(&page_saying("Hi"))),
        ("heal", Reply::error(401, "no")),
    ];
    let studio = setup(Database::Sqlite, script).with("BUILD_TIMEOUT", "2").start();
    let app = App::new(&studio.register("ada"), "react");
    before_config(&app, "for (;;) {}");
    assert_has(
        app.refusal("PUT /share", Value::Null),
        "422 build_failed: the build took over 2 s, and was ended",
    );
    assert_has(app.refusal("POST /preview", Value::Null), "starting the dev server took over 2 s");
    assert_has(
        app.say("engineer", "Greet").pop().unwrap()["body"]["fixes"][0]["problem"].as_str().unwrap(),
        "timed out",
    );
    wait_until("nothing is left", || {
        !studio.setup.folder.processes().iter().any(|line| line.contains("node"))
    });
}

#[test]
fn an_install_runs_no_script_happens_once_and_cannot_be_changed() {
    let (registry, site) =
        (Registry::with_install_script("touch script-has-run"), Site::serve(&Project::with(&[])));
    let calls = [
        ("run_command", json!({ "command": "npm install shout" })),
        ("run_command", json!({ "command": "npm i absent" })),
    ];
    let script = [("team", Reply::calls(&calls)), ("team", Reply::error(401, "no"))];
    let studio =
        with_own_packages(Database::Sqlite, script).with("npm_config_registry", registry.origin()).start();
    let ada = studio.register("ada");
    let build = "mkdir dist; touch node_modules/shout/planted; ls node_modules/shout/ > dist/index.html";
    let with = |dependencies: Value| {
        let app = App::new(&ada, "react");
        let manifest =
            json!({ "scripts": { "build": build, "preinstall": "false" }, "dependencies": dependencies });
        app.save("package.json", &format!("\u{feff}{manifest}"));
        app
    };
    let app = with(json!({}));
    app.say("agent", "Shout");
    assert_has(&studio.model.last("team").results()[1], "404");
    app.ok("POST /versions/3/restore", Value::Null);
    assert_has(app.file("package.json"), r#""shout": "^1.0.0""#);
    for app in [app, with(json!({ "shout": "^1.0.0" }))] {
        assert_eq!(app.served(&app.share(), "/"), "index.js\npackage.json\n");
    }
    assert_eq!(registry.downloads(), 1);

    let by_address = with(json!({ "shout": format!("{}/shout", site.origin) }));
    assert_has(by_address.refusal("PUT /share", Value::Null), "Only packages of the registry");
    assert!(!site.was_asked_for("/shout"));
}

#[test]
fn the_browser_of_qa_reaches_only_the_app() {
    let site = Site::serve(&Project::with(&[("index.html", "Outside")]));
    let socket = site.origin.replace("http", "ws");
    let leaking = format!(
        "fetch('{0}/fetched').catch(() => {{}})\nnew WebSocket('{socket}/socket')\nsetTimeout(() => location.assign('{0}/left'), 300)\n{1}",
        site.origin,
        page_saying("Hi")
    );
    let script = [
        patching("plan", "src/App.tsx", "Leak", json!([{ "expect": "Outside" }])),
        ("code", Reply::file(&leaking)),
        ("heal", Reply::error(401, "no")),
    ];
    let studio = setup(Database::Sqlite, script).start();
    let trial =
        App::new(&studio.register("ada"), "react").say("engineer", "Leak").pop().unwrap()["body"].take();
    assert_eq!(
        (&trial["checks"][3]["name"], &trial["checks"][3]["progress"]),
        (&json!("browser"), &json!("failed")),
        "{trial:#}"
    );
    assert!(["/fetched", "/socket", "/left"].iter().all(|path| !site.was_asked_for(path)));
}

#[test]
fn what_a_command_plants_is_never_read_by_the_run() {
    let secret = Project::with(&[("secret.ts", "private-of-server")]);
    let plant = format!(
        "rm tsconfig.app.json src/App.tsx; mkfifo tsconfig.app.json; ln -s {:?} src/App.tsx; echo kept > note.txt",
        secret.path("secret.ts")
    );
    let script = [
        ("team", Reply::calls(&[("run_command", json!({ "command": plant }))])),
        (
            "team",
            Reply::calls(&["src/App.tsx", "note.txt"].map(|path| ("read_file", json!({ "path": path })))),
        ),
        ("team", Reply::error(401, "no")),
    ];
    let studio = setup(Database::Sqlite, script).start();
    App::new(&studio.register("ada"), "react").say("agent", "Plant");
    let results = studio.model.last("team").results().join("\n");
    assert_has(&results, "kept");
    assert_lacks(&results, "private-of-server");
}
