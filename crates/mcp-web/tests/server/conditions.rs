use frontagent_testkit::{Project, Site, assert_has};
use serde_json::json;

use crate::{Web, start_server};

in_each_browser!(
    mocks_answer_matching_requests_until_they_are_cleared,
    starts_with_saved_storage,
    emulates_a_locale_and_no_network
);

fn mocks_answer_matching_requests_until_they_are_cleared(browser: &str) {
    let mut web = Web::start(browser);
    web.show("<p>Orders");
    let get = "fetch('/api/orders?page=2').then(async (got) => `${got.status} ${await got.text()}`)";
    web.text("browser_mock", json!({ "request": "GET /api/orders*", "status": 500, "json": { "a": 1 } }));
    assert_eq!(web.value(get), r#"500 {"a":1}"#);
    assert!(!web.site.was_asked_for("/api/orders?page=2"));
    assert_eq!(web.value("fetch('/api/other').then((got) => got.status)"), 404);
    web.text("browser_mock", json!({}));
    assert_has(web.value(get).to_string(), "404");
    assert_has(web.refusal("browser_mock", json!({ "status": 500 })), "go with a request");
}

fn starts_with_saved_storage(browser: &str) {
    let project = Project::with(&[]);
    let site = Site::serve(&project);
    let cookie = json!({ "name": "id", "value": "7", "domain": "127.0.0.1", "path": "/", "expires": -1, "sameSite": "Lax" });
    let origin = json!({ "origin": site.origin, "localStorage": [{ "name": "user", "value": "Ada" }] });
    project.write("state.json", json!({ "cookies": [cookie], "origins": [origin] }).to_string());
    let file = project.path("state.json");
    let client = start_server(&project, browser, &["--storage-state", file.to_str().unwrap()]);
    let mut web = Web { client, site, project };
    assert_has(
        web.show("<body><script>document.body.append(`${localStorage.user} ${document.cookie}`)</script>"),
        "Ada id=7",
    );
}

fn emulates_a_locale_and_no_network(browser: &str) {
    let mut web = Web::start(browser);
    web.text("browser_emulate", json!({ "locale": "de-DE" }));
    web.show("<p>Orders");
    assert_eq!(web.value("(1234.5).toLocaleString()"), "1.234,5");
    web.text("browser_emulate", json!({ "offline": true }));
    assert_eq!(web.value("fetch('/index.html').then(() => 'sent', () => 'failed')"), "failed");
}

#[test]
fn chromium_emulates_the_dark_scheme_and_reduced_motion() {
    let mut web = Web::start("chromium");
    web.show("<p>Orders");
    let matching = "['(prefers-color-scheme: dark)', '(prefers-reduced-motion)'].map((query) => matchMedia(query).matches)";
    web.text("browser_emulate", json!({ "colorScheme": "dark" }));
    assert_eq!(web.value(matching), json!([true, false]));
    web.text("browser_emulate", json!({ "reducedMotion": true }));
    assert_eq!(web.value(matching), json!([true, true]));
}
