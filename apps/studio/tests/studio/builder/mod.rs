//! The app builder, through its API. Vite, the sandbox and QA's browser are real.

mod confinement;
mod games;
mod modes;
mod previews;
mod projects;
mod resuming;
mod services;
mod team;
mod verdicts;

use std::io::{Cursor, Read};

use frontagent_testkit::{Project, Reply, wait_until};
use reqwest::blocking::RequestBuilder;
use serde_json::{Value, json};

use crate::client::{Client, succeeded};
use crate::fixtures::{Database, Setup};

/// With a sandbox. All tests share one store of packages, as all of a studio's projects do.
pub fn setup<'a>(database: Database, script: impl IntoIterator<Item = (&'a str, Reply)>) -> Setup {
    let setup = with_own_packages(database, script);
    let packages = concat!(env!("CARGO_TARGET_TMPDIR"), "/packages");
    std::fs::create_dir_all(packages).unwrap();
    setup.folder.link("data/packages", packages);
    setup
}

fn with_own_packages<'a>(database: Database, script: impl IntoIterator<Item = (&'a str, Reply)>) -> Setup {
    let title = ("title", Reply::json(json!({ "title": "Daily Steps" })));
    Setup::new(database, script.into_iter().chain([title])).without("SANDBOX")
}

pub fn mike() -> (&'static str, Reply) {
    let options = ["Plain", "Rich", "Playful"]
        .map(|title| json!({ "title": title, "prompt": format!("{title} habits") }));
    ("sharpen", Reply::json(json!({ "message": "Three ways", "options": options })))
}

pub fn emma(titles: &[&str]) -> (&'static str, Reply) {
    let features: Vec<_> =
        titles.iter().map(|title| json!({ "title": title, "detail": "As it says" })).collect();
    ("features", Reply::json(json!({ "message": "Here is the list", "features": features })))
}

/// What the model takes a message for, while a card waits or work is unfinished.
pub fn meaning(intent: &str) -> (&'static str, Reply) {
    ("classify", Reply::json(json!({ "intent": intent })))
}

/// A plan, or with the purpose `heal` a fix, that changes one file.
pub fn patching(
    purpose: &'static str,
    path: &str,
    summary: &str,
    acceptance: Value,
) -> (&'static str, Reply) {
    let step = json!({ "action": "apply_patch", "params": { "path": path, "codeDescription": summary } });
    (purpose, Reply::json(json!({ "summary": summary, "steps": [step], "acceptance": acceptance })))
}

pub fn page_saying(words: &str) -> String {
    format!("export function App() {{\n  return <main><h1>{words}</h1></main>\n}}")
}

#[derive(Clone)]
pub struct App {
    pub client: Client,
    pub path: String,
}

impl App {
    #[track_caller]
    pub fn new(client: &Client, template: &str) -> Self {
        Self::of(client, &client.ok("POST /api/projects", json!({ "template": template })))
    }

    pub fn of(client: &Client, project: &Value) -> Self {
        Self { client: client.clone(), path: format!("/api/projects/{}", project["id"].as_str().unwrap()) }
    }

    pub fn at(&self, origin: &str) -> Self {
        Self { client: self.client.at(origin), ..self.clone() }
    }

    /// `line` is such as `POST /stop`.
    #[track_caller]
    pub fn ok(&self, line: &str, body: Value) -> Value {
        self.client.ok(&line.replacen(' ', &format!(" {}", self.path), 1), body)
    }

    #[track_caller]
    pub fn refusal(&self, line: &str, body: Value) -> String {
        self.client.refusal(&line.replacen(' ', &format!(" {}", self.path), 1), body)
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        self.ok(&format!("GET {path}"), Value::Null)
    }

    /// The cards, once the work that it starts has ended.
    #[track_caller]
    pub fn work(&self, line: &str, body: Value) -> Vec<Value> {
        self.ok(line, body);
        self.rest()
    }

    #[track_caller]
    pub fn say(&self, mode: &str, content: &str) -> Vec<Value> {
        self.work("POST /messages", json!({ "mode": mode, "content": content }))
    }

    /// The studio bounds the work itself.
    #[track_caller]
    pub fn rest(&self) -> Vec<Value> {
        let mut project = self.get("");
        while project["isBusy"] == true {
            project = self.get(&format!("?after={}", project["revision"]));
        }
        self.get("")["cards"].as_array().unwrap().clone()
    }

    #[track_caller]
    pub fn save(&self, path: &str, content: &str) {
        self.ok("PUT /file", json!({ "path": path, "content": content }));
    }

    #[track_caller]
    pub fn file(&self, path: &str) -> String {
        self.client.download(&format!("{}/file?path={path}", self.path)).text().unwrap()
    }

    #[track_caller]
    pub fn preview(&self) -> String {
        self.ok("POST /preview", Value::Null)["url"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    fn share(&self) -> String {
        self.ok("PUT /share", Value::Null)["url"].as_str().unwrap().to_owned()
    }

    /// At the app's own host, as a browser would ask, with no account.
    fn at_host(&self, url: &str, line: &str) -> RequestBuilder {
        Client::new(&self.client.origin).request(line).header("host", url.trim_start_matches("http://"))
    }

    #[track_caller]
    pub fn served(&self, url: &str, path: &str) -> String {
        succeeded(self.at_host(url, &format!("GET {path}"))).text().unwrap()
    }

    #[track_caller]
    fn comes_to_serve(&self, url: &str, path: &str, text: &str) {
        wait_until(&format!("{path} holds {text}"), || self.served(url, path).contains(text));
    }

    fn exported(&self) -> Project {
        unzipped(&self.client.download(&format!("{}/export", self.path)).bytes().unwrap())
    }
}

pub fn unzipped(bytes: &[u8]) -> Project {
    let (project, mut zip) = (Project::with(&[]), zip::ZipArchive::new(Cursor::new(bytes)).unwrap());
    for index in 0..zip.len() {
        let (mut file, mut content) = (zip.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut content).unwrap();
        project.write(file.enclosed_name().unwrap().to_str().unwrap(), content);
    }
    project
}

/// Each as `speaker status`.
pub fn outline(cards: &[Value]) -> Vec<String> {
    cards
        .iter()
        .map(|card| format!("{} {}", card["speaker"].as_str().unwrap(), card["status"].as_str().unwrap()))
        .collect()
}

#[track_caller]
pub fn assert_passed(cards: &[Value]) {
    assert_eq!(cards.last().unwrap()["body"]["verdict"], "passed", "{:#}", json!(cards));
}
