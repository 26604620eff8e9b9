//! `mcp-web`, as a client sees it, with a real browser.
#![cfg(test)]

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use frontagent_testkit::{McpClient, Project, assert_has, assert_lacks, free_port};
use serde_json::{Value, json};

fn serve(files: &[(&str, &str)]) -> (Project, McpClient) {
    let project = Project::with(files);
    let client = McpClient::start("mcp-web", &project, &[]);
    (project, client)
}

fn page(project: &Project, file: &str) -> Value {
    json!({ "url": format!("file://{}", project.path(file).display()) })
}

#[test]
fn outlines_what_a_person_would_see() {
    let html = "<title>Shop</title><nav><a href='/cart'>Cart</a></nav><main><h1>Lamps</h1><p hidden>Secret</p>\
        <label>Email <input></label><button>Buy</button></main>\
        <script>setTimeout(() => document.querySelector('main').append('Loaded late'), 50)</script>";
    let (project, mut client) = serve(&[("index.html", html), ("blank.html", "<div id='root'></div>")]);
    assert_has(client.fail("get_page_structure", json!({})).text, "browser_navigate first");
    assert_eq!(client.call("browser_navigate", page(&project, "index.html")).typed["title"], "Shop");

    let whole = client.call("get_page_structure", json!({}));
    for shown in ["Cart", "Lamps", "Email", "button \"Buy\"", "Loaded late"] {
        assert_has(&whole.text, shown);
    }
    assert_lacks(&whole.text, "Secret");
    assert_eq!(whole.typed["blank"], false);
    assert_lacks(client.call("get_page_structure", json!({ "selector": "nav" })).text, "Lamps");
    assert_has(
        client.fail("get_page_structure", json!({ "selector": "[a=\"'); x('\"]" })).text,
        "Nothing matches",
    );

    client.call("browser_navigate", page(&project, "blank.html"));
    assert_eq!(client.call("get_page_structure", json!({})).typed["blank"], true);
}

#[test]
fn captures_what_goes_wrong_while_a_page_loads() {
    let (project, mut client) = serve(&[
        ("index.html", "<img src='absent.png'><script src='app.js'></script>"),
        ("app.js", "console.log('hello')\nnull.total\n"),
        ("clean.html", "fine"),
    ]);
    client.call("browser_navigate", page(&project, "index.html"));
    let errors = client.call("get_console_messages", json!({ "level": "error" })).text;
    for reported in ["Uncaught TypeError", "app.js:2:", "absent.png"] {
        assert_has(&errors, reported);
    }
    assert_lacks(errors, "hello");
    assert_has(client.call("get_console_messages", json!({})).text, "info: hello");

    client.call("browser_navigate", page(&project, "clean.html"));
    assert_eq!(client.call("get_console_messages", json!({})).text, "No messages.");
}

#[test]
fn photographs_the_viewport_the_page_or_an_element() {
    let html =
        "<body style='margin:0;height:20000px'><div style='width:120px;height:40px;background:red'></div>";
    let (project, mut client) = serve(&[("index.html", html)]);
    client.call("browser_navigate", page(&project, "index.html"));
    for (arguments, size) in [
        (json!({}), [1280, 800]),
        (json!({ "selector": "div" }), [120, 40]),
        (json!({ "fullPage": true }), [1280, 7900]),
    ] {
        let image = client.call("browser_screenshot", arguments).image.unwrap();
        let png = BASE64_STANDARD.decode(image["data"].as_str().unwrap()).unwrap();
        assert_eq!(&png[1..4], b"PNG");
        assert_eq!([16, 20].map(|at| u32::from_be_bytes(png[at..at + 4].try_into().unwrap())), size);
    }
}

#[test]
fn a_url_that_cannot_be_opened_says_why() {
    let (project, mut client) = serve(&[("../outside.html", "secret")]);
    assert_has(client.fail("browser_navigate", page(&project, "../outside.html")).text, "is no file in");
    assert_has(client.fail("browser_navigate", json!({ "url": "shop" })).text, "Start it with http://");
    let closed = json!({ "url": format!("http://127.0.0.1:{}", free_port()) });
    assert_has(client.fail("browser_navigate", closed).text, "CONNECTION_REFUSED");
}

#[test]
fn the_browser_starts_on_first_use_and_ends_with_the_server() {
    for end in [McpClient::close, McpClient::terminate] {
        let (project, mut client) = serve(&[]);
        assert_eq!(project.processes().len(), 1);
        client.call("browser_navigate", json!({ "url": "about:blank" }));
        assert!(project.processes().len() > 2);
        end(client);
        assert_eq!(project.processes(), [""; 0]);
        assert_eq!(std::fs::read_dir(project.path("..")).unwrap().count(), 1, "its profile is gone");
    }
}

#[test]
fn a_missing_browser_names_its_setting() {
    let project = Project::with(&[]);
    let mut client = McpClient::spawn("mcp-web", &project, &[], &[("CHROME_PATH", "no-such-browser")]);
    client.initialize("2025-06-18", json!({}));
    assert_has(
        client.fail("browser_navigate", json!({ "url": "about:blank" })).text,
        "CHROME_PATH is no-such-browser",
    );
}
