//! Engineer, agent and race modes, and the roles alone.

use frontagent_testkit::{Reply, ScriptedModel, assert_has, assert_lacks};
use serde_json::{Value, json};

use super::{App, assert_passed, outline, page_saying, patching, setup};
use crate::client::{each, refused};
use crate::fixtures::Database;

fn handing_over(role: &'static str, text: &str, acceptance: Value) -> (&'static str, Reply) {
    (role, Reply::calls(&[("hand_over", json!({ "text": text, "acceptance": acceptance }))]))
}

#[test]
fn an_engineer_builds_in_vue_and_svelte_with_their_icons_charts_and_dates() {
    let vue = r#"<script setup lang="ts">
import 'chart.js/auto'
import { Flame } from '@lucide/vue'
import { format } from 'date-fns'
import { Bar } from 'vue-chartjs'
</script>
<template>
  <main><h1><Flame /> {{ format(new Date(2026, 0, 31), 'MMM d') }}</h1>
  <div class="h-40"><Bar aria-label="Days" :data="{ labels: ['a'], datasets: [{ data: [1] }] }" :options="{ maintainAspectRatio: false }" /></div></main>
</template>"#;
    let svelte = r#"<script lang="ts">
  import { Flame } from '@lucide/svelte'
  import { Chart } from 'chart.js/auto'
  import { format } from 'date-fns'
</script>
<main><h1><Flame /> {format(new Date(2026, 0, 31), 'MMM d')}</h1><p>{Chart.version}</p></main>"#;
    for (template, code) in [("vue", vue), ("svelte", svelte)] {
        let path = format!("src/App.{template}");
        let script = [
            patching("plan", &path, "Show the day", json!([{ "expect": "Jan 31" }])),
            ("code", Reply::file(&code.replace("Flame", "Bonfire3000"))),
            ("repair", Reply::file(code)),
        ];
        let studio = setup(Database::Sqlite, script).start();
        let app = App::new(&studio.register("ada"), template);
        let cards = app.say("engineer", "A calendar");
        assert_passed(&cards);
        assert_eq!(outline(&cards), ["user done", "alex done", "qa done"]);
        assert_has(cards[1]["body"]["steps"][0]["notes"][0].as_str().unwrap(), "Bonfire3000");
        let thumbnail = app.client.download(app.get("")["thumbnailUrl"].as_str().unwrap());
        assert!(thumbnail.bytes().unwrap().starts_with(b"\x89PNG"));
    }
}

#[test]
fn three_agents_work_through_two_documents_and_alex_has_fifteen_rounds() {
    let write = json!({ "path": "src/App.tsx", "content": page_saying("Streaks") });
    let mut script = vec![
        handing_over("team emma", "# Requirements\nShow streaks.", json!([])),
        handing_over("team bob", "# Architecture\nOne App.", json!([{ "expect": "Streaks" }])),
        (
            "team alex",
            Reply::calls(&[("create_file", write), ("run_command", json!({ "command": "wc -l *.md" }))]),
        ),
    ];
    script.extend((0..20).map(|round| {
        ("team alex", Reply::calls(&[("search_code", json!({ "query": format!("x{round}") }))]))
    }));
    let studio = setup(Database::Sqlite, script).start();
    let app = App::new(&studio.register("ada"), "react");
    let cards = app.say("agents", "Habits");
    assert_passed(&cards);
    assert_eq!(outline(&cards), ["user done", "emma done", "bob done", "alex done", "qa done"]);
    assert_eq!(app.file("requirements.md"), "# Requirements\nShow streaks.\n");
    assert_has(studio.model.prompt("team bob"), "requirements.md:\n```md\n# Requirements");
    assert_has(studio.model.prompt("team alex"), "architecture.md:\n```md\n# Architecture");
    assert_has(&studio.model.last("team alex").results()[1], "2 architecture.md");
    assert_eq!(studio.model.labels().iter().filter(|label| *label == "team alex").count(), 15);
    assert!(!studio.model.last("team alex").tools().contains(&"create_database".to_owned()));
}

#[test]
fn two_models_race_and_the_user_keeps_one() {
    let script = |words| {
        [patching("plan", "src/App.tsx", "Build it", json!([])), ("code", Reply::file(&page_saying(words)))]
    };
    let studio = setup(Database::Sqlite, script("From the first")).start();
    let claude = ScriptedModel::new(
        script("From the second").into_iter().chain([("answer", Reply::text("See src/App.tsx:2"))]),
    );
    let model = json!({ "provider": "anthropic", "baseUrl": claude.base_url(), "model": "claude", "apiKey": "key", "seesImages": false });
    studio.admin().ok("PUT /api/admin/models/Claude", model);
    let app = App::new(&studio.register("ada"), "react");
    let race = app
        .work("POST /messages", json!({ "content": "Habits", "mode": "race", "rival": "Claude" }))
        .pop()
        .unwrap();
    let entries = race["body"]["entries"].as_array().unwrap();
    assert_eq!(
        (each(entries, "model"), each(entries, "verdict")),
        (vec!["scripted".into(), "Claude".into()], vec!["passed".to_owned(); 2])
    );
    assert_eq!(app.get("")["head"], 1);
    assert_has(app.refusal("PUT /file", json!({ "path": "a", "content": "" })), "keep one of the race's");

    let url = app.client.get("/api/builder")["appsUrl"]
        .as_str()
        .unwrap()
        .replace('*', entries[1]["label"].as_str().unwrap());
    let page = app.served(&url, "/");
    let script = page.split("src=\"").nth(1).unwrap().split('"').next().unwrap();
    assert_has(app.served(&url, script), "From the second");
    app.work(&format!("POST /cards/{}", race["position"]), json!({ "keep": entries[1]["version"] }));
    assert_has(app.file("src/App.tsx"), "From the second");
    assert_has(refused(app.at_host(&url, "GET /")), "404");

    let answer = app
        .work("POST /messages", json!({ "content": "@bob the heading", "model": "Claude" }))
        .pop()
        .unwrap();
    assert_eq!((&answer["speaker"], &answer["text"]), (&json!("bob"), &json!("See src/App.tsx:2")));
    app.ok(&format!("POST /versions/{}/restore", entries[0]["version"]), Value::Null);
    assert_has(app.file("src/App.tsx"), "From the first");
}

#[test]
fn qa_alone_tries_the_app_and_a_review_gives_four_scores() {
    let scores = json!({ "quality": 8, "performance": 9, "accessibility": 6, "security": 10 });
    let finding = |file| json!({ "file": file, "line": 1, "code": "", "message": "Unclear", "fix": "", "category": "quality", "severity": "note" });
    let steps = json!([{ "click": "Add Linen lamp" }, { "expect": "1 × Linen lamp" }]);
    let script = [
        ("plan", Reply::json(json!({ "summary": "Try the cart", "steps": [], "acceptance": steps }))),
        (
            "review",
            Reply::json(
                json!({ "summary": "Sound", "scores": scores, "findings": [finding("src/App.tsx"), finding("src/Gone.tsx")] }),
            ),
        ),
    ];
    let studio = setup(Database::Sqlite, script).start();
    let app = App::new(&studio.register("ada"), "shop");
    let cards = app.say("team", "@qa the cart");
    assert_passed(&cards);
    assert_eq!(outline(&cards), ["user done", "qa done"]);
    assert_eq!(each(app.get("/versions")["versions"].as_array().unwrap(), "verdict"), ["passed"]);

    let review = app.work("POST /review", json!({})).pop().unwrap()["body"].take();
    assert_eq!(
        (&review["scores"], each(review["findings"].as_array().unwrap(), "file")),
        (&scores, vec!["src/App.tsx".to_owned()])
    );
    assert_has(studio.model.prompt("review"), "Stoneware mug");
    assert_lacks(studio.model.prompt("review"), "serve.mjs");
}
