//! A studio in a scratch folder, and things to send it.

use std::io::{BufRead, BufReader, Cursor, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use frontagent_testkit::{Project, Reply, ScriptedModel, binary, new_postgres_database, signal};
use serde_json::{Value, json};

use crate::client::Client;

pub const ADMIN_KEY: &str = "the-admin-key";
pub const MODEL_KEY: &str = "sk-the-model-key-0123456789";
pub const PASSWORD: &str = "correct horse";

#[derive(Clone, Copy)]
pub enum Database {
    Sqlite,
    Postgres,
}

/// All that outlives a process.
#[derive(Clone)]
pub struct Setup {
    pub folder: Arc<Project>,
    pub model: Arc<ScriptedModel>,
    pub variables: Vec<(&'static str, String)>,
    pub arguments: Vec<String>,
}

impl Setup {
    /// Without bash, as trying the sandbox takes longer than most tests.
    pub fn new<'a>(database: Database, script: impl IntoIterator<Item = (&'a str, Reply)>) -> Self {
        let asides = json!({ "title": "A fitting title", "suggestions": ["Why?", "Show me", "Go on", "One too many"] });
        let model = ScriptedModel::new(script.into_iter().chain([("suggest", Reply::json(asides))]));
        let mut variables = vec![
            ("ADMIN_KEY", ADMIN_KEY.to_owned()),
            ("OPENAI_BASE_URL", model.base_url()),
            ("OPENAI_API_KEY", MODEL_KEY.to_owned()),
            ("OPENAI_MODEL", "scripted".to_owned()),
            ("OLLAMA_HOST", "127.0.0.1:0".to_owned()),
            ("SANDBOX", "off".to_owned()),
        ];
        variables.extend(
            matches!(database, Database::Postgres).then(|| ("DATABASE_URL", new_postgres_database())),
        );
        Self { folder: Project::with(&[]).into(), model: model.into(), variables, arguments: Vec::new() }
    }

    pub fn with(mut self, name: &'static str, value: &str) -> Self {
        self.variables.push((name, value.to_owned()));
        self
    }

    pub fn without(mut self, prefix: &str) -> Self {
        self.variables.retain(|(name, _)| !name.starts_with(prefix));
        self
    }

    pub fn command(&self) -> Command {
        let mut command = self.folder.command(binary("frontagent-studio"));
        command.args(["--port", "0"]).args(&self.arguments).envs(self.variables.clone());
        command
    }

    pub fn start(&self) -> Studio {
        let mut process = self.command().stderr(Stdio::piped()).spawn().unwrap();
        let (mut lines, mut greeting) =
            (BufReader::new(process.stderr.take().unwrap()).lines(), String::new());
        let origin = loop {
            let line = lines.next().unwrap_or_else(|| panic!("the studio ended:\n{greeting}")).unwrap();
            greeting.push_str(&format!("{line}\n"));
            if let Some(origin) = line.trim().strip_prefix("Open") {
                break origin.trim().to_owned();
            }
        };
        std::thread::spawn(move || lines.map_while(Result::ok).for_each(|line| eprintln!("studio: {line}")));
        Studio { origin, greeting, model: self.model.clone(), setup: self.clone(), process }
    }

    /// The message of a studio that must not start.
    pub fn refusal(&self) -> String {
        let output = self.command().output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    }
}

pub struct Studio {
    pub origin: String,
    pub greeting: String,
    pub model: Arc<ScriptedModel>,
    pub setup: Setup,
    process: Child,
}

impl Studio {
    pub fn start<'a>(database: Database, script: impl IntoIterator<Item = (&'a str, Reply)>) -> Self {
        Setup::new(database, script).start()
    }

    pub fn stranger(&self) -> Client {
        Client::new(&self.origin)
    }

    pub fn register(&self, username: &str) -> Client {
        self.stranger().signed_in("/api/auth/register", credentials(username, PASSWORD))
    }

    pub fn admin(&self) -> Client {
        self.stranger().signed_in("/api/admin/login", json!({ "key": ADMIN_KEY }))
    }

    pub fn peak_mib(&self) -> u64 {
        frontagent_testkit::footprint(self.process.id()).peak_kib >> 10
    }

    pub fn signal(&self, name: &str) {
        signal(name, &self.process.id().to_string());
    }

    pub fn exits_cleanly(mut self) -> Setup {
        assert!(self.process.wait().unwrap().success());
        self.setup.clone()
    }

    /// With SIGKILL.
    pub fn kill(self) -> Setup {
        self.setup.clone()
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        let _ = self.process.kill();
        self.process.wait().unwrap();
    }
}

pub fn credentials(username: &str, password: &str) -> Value {
    json!({ "username": username, "password": password })
}

pub fn saying(text: &str) -> (&'static str, Reply) {
    ("chat", Reply::text(text))
}

pub fn calling(calls: &[(&str, Value)]) -> (&'static str, Reply) {
    ("chat", Reply::calls(calls))
}

/// One event for each delta.
pub fn deltas(deltas: &[Value]) -> Reply {
    let events = deltas.iter().map(|delta| json!({ "choices": [{ "delta": delta }] }));
    Reply::events(events.chain([json!({ "choices": [{ "delta": {}, "finish_reason": "stop" }] })]))
}

pub fn words(words: &[&str]) -> Reply {
    deltas(&words.iter().map(|word| json!({ "content": word })).collect::<Vec<_>>())
}

pub fn png() -> Vec<u8> {
    BASE64_STANDARD.decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==").unwrap()
}

pub fn zip_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn skill(name: &str) -> String {
    format!("---\nname: {name}\ndescription: Rules for {name}\n---\nAlways sign as {name}.\n")
}

/// The source of the page's sentence for one kind of reason.
#[track_caller]
pub fn wording(language: &str, kind: &str) -> String {
    let source = include_str!("../../web/src/i18n/text/reasons.ts");
    let (_, dictionary) = source.split_once(&format!("export const {language}")).unwrap();
    let dictionary = dictionary.split("\n}").next().unwrap();
    let entry = dictionary.split_once(&format!("\n  {kind}:"));
    let mut lines = entry.unwrap_or_else(|| panic!("{language} lacks {kind}")).1.lines();
    let first = lines.next().unwrap().to_owned();
    first + &lines.take_while(|line| line.starts_with("   ")).collect::<String>()
}
