use frontagent_testkit::{assert_has, binary};
use serde_json::{Value, json};

use crate::builder::App;
use crate::client::each;
use crate::fixtures::{Database, Studio, saying, wording};

on_each_database!(every_route_refuses_a_stranger_and_another_user);

fn every_route_refuses_a_stranger_and_another_user(database: Database) {
    let studio = Studio::start(database, [saying("Hello")]);
    let (anyone, other, chat) =
        (studio.stranger(), studio.register("bob"), studio.register("ada").converse());
    chat.attach("notes.txt", "private");
    chat.say("private");
    let app = App::new(&chat.client, "react");
    let project = app.get("");
    let before = chat.client.get(&chat.path);
    let message = each(&chat.messages(), "id").remove(0);

    let (document, mut open, mut owned) = (anyone.get("/api/openapi.json"), Vec::new(), 0);
    for (template, methods) in document["paths"].as_object().unwrap() {
        let is_project = template.starts_with("/api/projects") || template.starts_with("/api/games");
        let (thing, id) = if is_project {
            ("project", project["id"].as_str().unwrap())
        } else {
            ("conversation", &*chat.id)
        };
        let path = template
            .replace("{number}", "1")
            .replace("{position}", "1")
            .replace("{hash}", "00")
            .replace("{id}", id)
            .replace("{messageId}", &message)
            .replace("{kind}", "favicon");
        let path = format!("{}?path=notes.txt&name=more.txt", path.replace("{name}", "scripted"));
        for (method, operation) in methods.as_object().unwrap() {
            let line = format!("{} {path}", method.to_uppercase());
            let body =
                || if method == "get" { Value::Null } else { json!({ "title": "Mine", "content": "Hi" }) };
            if operation["security"] == json!([]) {
                open.push(template.as_str());
                continue;
            }
            assert_has(anyone.refusal(&line, body()), "401 signed_out");
            if template.starts_with("/api/admin/") {
                assert_has(other.refusal(&line, body()), "403 admin_only");
            } else if template.contains('{') {
                assert_has(other.refusal(&line, body()), &format!("404 not_found: there is no such {thing}"));
                assert_has(other.refusal(&line.replace(id, "%00'"), body()), "404 not_found");
                owned += 1;
            }
        }
    }
    open.sort();
    let sign_in = ["/api/admin/login", "/api/auth/login", "/api/auth/register"];
    assert_eq!(
        open,
        [&sign_in[..], &["/api/openapi.json", "/api/site", "/api/site/images/{kind}", "/healthz"]].concat()
    );
    assert_eq!((owned, app.get("")), (42, project));

    let own = other.converse();
    assert_has(other.refusal(&own.line(&format!("DELETE /messages/{message}")), Value::Null), "404");
    assert_has(
        other.refusal(&own.line(&format!("GET /file?path=../{}/notes.txt", chat.id)), Value::Null),
        "404",
    );
    assert_eq!(other.get("/api/conversations?q=private")["conversations"], json!([]));
    assert_eq!((chat.client.get(&chat.path), chat.files()), (before, vec!["notes.txt".to_owned()]));
}

#[test]
fn every_reference_in_the_openapi_document_leads_somewhere() {
    let studio = Studio::start(Database::Sqlite, []);
    let document = studio.stranger().get("/api/openapi.json");
    let text = document.to_string();
    let references: Vec<_> =
        text.split(r##""$ref":"#"##).skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    assert!(references.contains(&"/components/schemas/ReplyEvent"));
    for reference in references {
        assert!(document.pointer(reference).is_some(), "{reference}");
    }
}

#[test]
fn the_page_comes_from_the_binary_at_any_address_outside_the_api() {
    let studio = Studio::start(Database::Sqlite, []);
    let anyone = studio.stranger();
    assert_has(&studio.origin, "127.0.0.1");
    assert_eq!(anyone.download("/healthz").text().unwrap(), "ok");
    let page = anyone.download("/c/anything");
    assert_has(page.headers()["content-security-policy"].to_str().unwrap(), "script-src 'self';");
    let html = page.text().unwrap();
    let script =
        format!("/assets/{}", html.split("src=\"/assets/").nth(1).unwrap().split('"').next().unwrap());
    assert_has(anyone.download(&script).headers()["content-type"].to_str().unwrap(), "javascript");
    for missing in ["PUT /api/conversations", "GET /api/nothing", "GET /assets/gone.js", "POST /"] {
        assert_has(anyone.refusal(missing, Value::Null), "404 not_found");
    }
}

#[test]
fn each_reason_is_worded_in_both_languages() {
    let studio = Studio::start(Database::Sqlite, []);
    let document = studio.stranger().get("/api/openapi.json");
    let reasons = document["components"]["schemas"]["Reason"]["oneOf"].as_array().unwrap();
    assert!(reasons.len() > 50);
    for reason in reasons {
        let kind = reason["properties"]["kind"]["enum"][0].as_str().unwrap();
        assert!(wording("en", kind).contains(' '), "{kind}");
        assert!(wording("zh", kind).contains(|letter: char| letter >= '\u{3000}'), "{kind}");
    }
}

#[test]
fn the_types_of_the_ui_are_those_of_the_server() {
    let printed =
        std::process::Command::new(binary("frontagent-studio")).arg("types").output().unwrap().stdout;
    assert!(
        printed == include_bytes!("../../web/src/api/types.ts"),
        "types.ts is stale. Run `cargo xtask docs`"
    );
}
