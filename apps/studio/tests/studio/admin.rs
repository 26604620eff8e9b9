use frontagent_testkit::{Reply, ScriptedModel, assert_has, assert_lacks};
use serde_json::{Value, json};

use crate::client::{each, refused, succeeded};
use crate::fixtures::{Database, MODEL_KEY, Setup, Studio, png, saying};

on_each_database!(
    models_are_added_live_and_their_keys_never_come_back_or_move,
    the_prompt_and_the_look_change_live_and_last,
    the_admin_counts_and_reads_everything,
);

fn models_are_added_live_and_their_keys_never_come_back_or_move(database: Database) {
    let studio = Studio::start(database, [saying("From the first")]);
    let (admin, chat, other) =
        (studio.admin(), studio.register("ada").converse(), ScriptedModel::new([saying("From Qwen")]));
    let put = |change: Value| admin.ok("PUT /api/admin/models/Qwen%20Plus", change);
    let entry = |url: &str| json!({ "provider": "dashscope", "baseUrl": url, "model": "qwen-plus" });
    let mut first = entry(&format!("{}?token=in-the-url", other.base_url()));
    first["apiKey"] = json!("the-second-key");
    let shown = put(first).to_string();
    ["the-second-key", "in-the-url", MODEL_KEY].iter().for_each(|secret| assert_lacks(&shown, secret));
    assert_eq!(put(entry(&other.base_url()))["models"][1]["hasKey"], true);
    admin.ok("POST /api/admin/models/Qwen%20Plus/test", Value::Null);

    assert_eq!(chat.say("Hi").pop().unwrap()["content"], "From the first");
    admin.ok("PATCH /api/admin/settings", json!({ "defaultModel": "Qwen Plus" }));
    assert_eq!(
        each(chat.client.get("/api/me")["models"].as_array().unwrap(), "name"),
        ["Qwen Plus", "scripted"]
    );
    let done = chat.begin(json!({ "content": "Hi", "thinking": true })).until("done");
    assert_eq!((&done["content"], &done["suggestions"]), (&json!("From Qwen"), &json!([])));
    let request = other.last("chat");
    assert_eq!(
        (request.authorization.as_str(), request.query.as_deref()),
        ("Bearer the-second-key", Some("token=in-the-url"))
    );
    assert_eq!(request.body["enable_thinking"], true);
    assert_eq!(
        chat.begin(json!({ "content": "Hi", "model": "scripted" })).until("done")["content"],
        "From the first"
    );

    let third = ScriptedModel::new([("doctor", Reply::error(401, "who are you?"))]);
    assert_eq!(put(entry(&third.base_url()))["models"][0]["hasKey"], false);
    assert_has(admin.refusal("POST /api/admin/models/Qwen%20Plus/test", Value::Null), "502 model_failed");
    assert_eq!(third.last("doctor").authorization, "");
    assert_has(admin.refusal("PUT /api/admin/models/x", entry("ftp://files")), "no HTTP URL");
    assert_has(admin.refusal("DELETE /api/admin/models/scripted", Value::Null), "the server's own settings");
    assert_eq!(
        admin.ok("DELETE /api/admin/models/Qwen%20Plus", Value::Null)["models"].as_array().unwrap().len(),
        1
    );
}

fn the_prompt_and_the_look_change_live_and_last(database: Database) {
    let studio = Studio::start(database, [saying("Arr")]);
    let (admin, chat) = (studio.admin(), studio.register("ada").converse());
    admin.ok("PATCH /api/admin/settings", json!({ "name": "Acme", "systemPrompt": "Talk like a pirate.", "githubUrl": "https://example.com/acme" }));
    assert_has(
        admin.refusal(
            "PATCH /api/admin/settings",
            json!({ "name": "Lost", "githubUrl": "javascript:alert(1)" }),
        ),
        "https://",
    );
    assert_has(admin.refusal("PATCH /api/admin/settings", json!({ "favicon": "x" })), "unknown field");
    succeeded(admin.request("PUT /api/admin/images/background").body(png()));
    succeeded(
        admin
            .request("PUT /api/admin/images/favicon")
            .body("<svg xmlns='http://www.w3.org/2000/svg' onload='alert(1)'/>"),
    );
    assert_has(refused(admin.request("PUT /api/admin/images/favicon").body("<html>")), "unreadable_file");
    chat.say("Hello");
    assert!(studio.model.prompt("chat").starts_with("Talk like a pirate."));

    let studio = studio.kill().start();
    let (anyone, site) = (studio.stranger(), studio.stranger().get("/api/site"));
    assert_eq!((&site["name"], &site["githubUrl"]), (&json!("Acme"), &json!("https://example.com/acme")));
    assert_eq!(anyone.download(site["backgroundUrl"].as_str().unwrap()).bytes().unwrap(), png());
    let favicon = anyone.download(site["faviconUrl"].as_str().unwrap());
    assert!(favicon.headers()["content-security-policy"].to_str().unwrap().starts_with("sandbox;"));
    admin.at(&studio.origin).ok("DELETE /api/admin/images/favicon", Value::Null);
    assert_eq!(anyone.get("/api/site")["faviconUrl"], Value::Null);
}

fn the_admin_counts_and_reads_everything(database: Database) {
    let studio = Studio::start(database, [saying("Hello")]);
    let (admin, kept, deleted) =
        (studio.admin(), studio.register("ada").converse(), studio.register("bob").converse());
    kept.say("Hi");
    deleted.say("Hi");
    deleted.client.ok(&deleted.line("DELETE "), Value::Null);
    let stats = admin.get("/api/admin/stats");
    assert_eq!(
        ["users", "conversations", "messages", "tokens"].map(|count| stats[count].as_u64().unwrap()),
        [2, 1, 2, 440]
    );
    assert_eq!(
        stats["days"].as_array().unwrap().iter().map(|day| day["tokens"].as_u64().unwrap()).sum::<u64>(),
        440
    );
    let bob = &admin.get("/api/admin/users?q=BO")["users"];
    assert_eq!(
        (&bob[0]["tokens"], &bob[0]["conversations"], &bob[1]),
        (&json!(220), &json!(0), &Value::Null)
    );

    assert_eq!(admin.get("/api/admin/conversations?q=ada")["conversations"][0]["id"], kept.id);
    assert_eq!(admin.get("/api/admin/conversations?q=bob")["conversations"], json!([]));
    assert_eq!(admin.get(&format!("/api/admin/conversations/{}", kept.id)), kept.client.get(&kept.path));
    admin.ok("POST /api/admin/logout", Value::Null);
    assert_has(admin.refusal("GET /api/admin/stats", Value::Null), "401");
}

#[test]
fn with_no_model_it_starts_and_says_so() {
    let studio = Setup::new(Database::Sqlite, []).without("OPENAI_").start();
    assert_has(&studio.greeting, "none yet");
    let chat = studio.register("ada").converse();
    assert_has(chat.client.refusal(&chat.line("POST /messages"), json!({ "content": "Hi" })), "503 no_model");
}
