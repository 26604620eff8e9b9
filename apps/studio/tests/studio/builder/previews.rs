//! The life of a preview, and of a share link.

use frontagent_testkit::{assert_has, assert_lacks, wait_until};
use serde_json::{Value, json};

use super::{App, page_saying, setup};
use crate::client::{refused, succeeded};
use crate::fixtures::{Database, Studio};

on_each_database!(a_link_shows_one_built_version_until_it_is_revoked);

fn dev_servers(studio: &Studio) -> usize {
    studio.setup.folder.processes().iter().filter(|line| line.starts_with("node .studio/serve.mjs")).count()
}

fn a_link_shows_one_built_version_until_it_is_revoked(database: Database) {
    let studio = setup(database, []).with("APPS_URL", "http://*.apps.test:8080").start();
    let app = App::new(&studio.register("ada"), "react");
    let url = app.share();
    assert!(url.ends_with(".apps.test:8080"), "{url}");
    app.save("index.html", &app.file("index.html").replace("<title>App", "<title>Later"));
    assert_has(app.served(&url, "/a/route"), "<title>App");
    for private in ["/src/App.tsx", "/package.json", "/../package.json"] {
        assert_has(refused(app.at_host(&url, &format!("GET {private}"))), "404");
    }
    assert_eq!(app.share(), url);
    assert_has(app.served(&url, "/"), "<title>Later");
    app.ok("DELETE /share", Value::Null);
    assert_has(refused(app.at_host(&url, "GET /")), "no such app or link");
    assert_eq!(app.get("")["share"], Value::Null);
}

#[test]
fn previews_are_capped_and_idle_ones_stop() {
    let studio = setup(Database::Sqlite, []).with("MAX_PREVIEWS", "1").start();
    let ada = studio.register("ada");
    let (first, second) = (App::new(&ada, "react"), App::new(&ada, "react"));
    ada.ok("POST /api/builder/spare", json!({}));
    wait_until("the spare runs", || dev_servers(&studio) == 1);
    let url = first.preview();
    assert_eq!(dev_servers(&studio), 1);
    second.preview();
    wait_until("one has made room", || dev_servers(&studio) == 1);
    assert_has(refused(first.at_host(&url, "GET /src/App.tsx")), "the preview has stopped");

    let setup = studio.kill().with("PREVIEW_IDLE", "1");
    let (studio, scratch) = (setup.start(), setup.folder.root().parent().unwrap());
    let first = first.at(&studio.origin);
    let page = succeeded(first.at_host(&url, "GET /").header("accept", "text/html"));
    assert_has(page.text().unwrap(), "/@vite/client");
    wait_until("it has stopped", || dev_servers(&studio) == 0);
    studio.signal("TERM");
    studio.exits_cleanly();
    assert_lacks(format!("{:?}", Vec::from_iter(scratch.read_dir().unwrap())), "frontagent-apps");
}

#[test]
fn a_preview_stays_with_its_process_and_any_process_reaches_it() {
    let setup = setup(Database::Postgres, []);
    let (one, other) = (setup.start(), setup.start());
    let app = App::new(&one.register("ada"), "react");
    let (started, elsewhere) = (app.ok("POST /preview", Value::Null), app.at(&other.origin));
    assert_eq!(elsewhere.ok("POST /preview", Value::Null)["run"], started["run"]);
    assert_eq!(dev_servers(&one), 1);
    let url = started["url"].as_str().unwrap();
    elsewhere.save("src/App.tsx", &page_saying("Saved elsewhere"));
    elsewhere.comes_to_serve(url, "/src/App.tsx", "Saved elsewhere");
    let socket = [
        ("connection", "upgrade"),
        ("upgrade", "websocket"),
        ("sec-websocket-version", "13"),
        ("sec-websocket-protocol", "vite-ping"),
        ("sec-websocket-key", "AAAAAAAAAAAAAAAAAAAAAA=="),
    ];
    let upgrade = socket
        .iter()
        .fold(elsewhere.at_host(url, "GET /"), |request, (name, value)| request.header(*name, *value));
    assert_eq!(upgrade.send().unwrap().status(), 101);

    one.kill();
    assert_ne!(elsewhere.ok("POST /preview", Value::Null)["run"], started["run"]);
    assert_has(elsewhere.served(url, "/src/App.tsx"), "Saved elsewhere");
    elsewhere.ok("DELETE ", Value::Null);
    wait_until("it ends with its project", || dev_servers(&other) == 0);
}
