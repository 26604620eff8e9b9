//! Running `frontagent`.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::{Project, Provider, ScriptedModel, Terminal, binary, node_folder, processes, terminal};

pub struct Cli(Command);

impl Cli {
    pub(crate) fn new(project: &Project, args: &[&str]) -> Self {
        let mut command = project.command(binary("frontagent"));
        // Nothing can listen on port 0, so the developer's own Ollama is never found.
        command.args(args).env("OLLAMA_HOST", "127.0.0.1:0");
        // Nor is a model downloaded, or one that the developer has downloaded used.
        command
            .env("HF_ENDPOINT", "http://127.0.0.1:0")
            .env("FRONTAGENT_MODEL_CACHE", project.path("../models"));
        command.env("AXE_CORE_PATH", node_folder().join("node_modules/axe-core/axe.min.js"));
        Self(command)
    }

    pub fn args(mut self, args: &[&str]) -> Self {
        self.0.args(args);
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.0.env(name, value);
        self
    }

    pub fn model(self, model: &ScriptedModel) -> Self {
        self.env("FRONTAGENT_BASE_URL", model.base_url()).env("FRONTAGENT_MODEL", "scripted")
    }

    /// With only the key and the address of that provider, as its SDK reads them.
    pub fn provider(self, provider: Provider, model: &ScriptedModel) -> Self {
        self.env(&provider.variable("BASE_URL"), model.base_url())
            .env(&provider.variable("API_KEY"), "the-own-key")
    }

    /// Lets it download models from Hugging Face, and keep them for the next time.
    pub fn with_real_hub(self) -> Self {
        let inherited = ["HF_ENDPOINT", "SSL_CERT_FILE", "SSL_CERT_DIR"]
            .into_iter()
            .filter_map(|name| Some((name, std::env::var_os(name)?)));
        inherited.fold(self.env("HF_ENDPOINT", "").env("FRONTAGENT_MODEL_CACHE", ""), |cli, (name, value)| {
            cli.env(name, value)
        })
    }

    pub fn start(mut self) -> Running {
        let command = self.0.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Running(command.process_group(0).spawn().unwrap())
    }

    /// Runs it, and insists on its exit status.
    #[track_caller]
    pub fn exits(self, status: i32) -> Finished {
        self.start().exits(status)
    }

    #[track_caller]
    pub fn exits_with_any(self, statuses: &[i32]) -> Finished {
        self.start().exits_with_any(statuses)
    }

    /// Runs it with these lines as its input.
    #[track_caller]
    pub fn reading(mut self, lines: &str, status: i32) -> Finished {
        let mut child =
            self.0.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(lines.as_bytes()).unwrap();
        Running(child).exits(status)
    }

    pub fn interactive(self) -> Terminal {
        Terminal::start(&self.0)
    }

    /// Runs it in a terminal, in which `typed` is typed. All that it printed is in `stdout`.
    #[track_caller]
    pub fn in_terminal(self, typed: &str, status: i32) -> Finished {
        let (mut child, terminal) = terminal::spawn(&self.0, Default::default());
        let mut keyboard = terminal.take_writer().unwrap();
        keyboard.write_all(typed.as_bytes()).unwrap();
        let stdout = std::io::read_to_string(terminal.try_clone_reader().unwrap()).unwrap();
        assert_eq!(child.wait().unwrap().exit_code().cast_signed(), status, "{stdout}");
        Finished { stdout, stderr: String::new() }
    }
}

pub struct Running(Child);

impl Running {
    /// As a terminal does, it signals the whole foreground group.
    pub fn press_ctrl_c(&self) {
        processes::signal("INT", &format!("-{}", self.0.id()));
    }

    /// Kills it once it has printed this many `--json` events that the journal has too, and `delay` has passed.
    pub fn kill_after(mut self, events: usize, delay: Duration) {
        let mut lines = BufReader::new(self.0.stdout.take().unwrap()).lines().map_while(Result::ok);
        lines.by_ref().filter(|line| !line.contains("model_progress")).nth(events - 1);
        std::thread::sleep(delay);
        self.kill();
    }

    /// Gives it no chance to clean up.
    pub fn kill(mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Finished {
        self.exits_with_any(&[status])
    }

    #[track_caller]
    fn exits_with_any(self, statuses: &[i32]) -> Finished {
        let output = self.0.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let is_expected = output.status.code().is_some_and(|code| statuses.contains(&code));
        assert!(
            is_expected,
            "{}, not {statuses:?}\n--- stdout\n{stdout}\n--- stderr\n{stderr}",
            output.status
        );
        Finished { stdout, stderr }
    }
}

pub struct Finished {
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// Every line of `--json`.
    pub fn events(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn events_of(&self, kind: &str) -> Vec<Value> {
        self.events().into_iter().filter(|event| event["type"] == kind).collect()
    }

    /// The last event.
    pub fn report(&self) -> Value {
        self.events().pop().filter(|event| event["type"] == "run_finished").expect("a last run_finished")
    }

    /// The outcome and detail of one check in the report.
    pub fn check(&self, name: &str) -> (String, String) {
        let report = self.report();
        let found =
            report["checks"].as_array().unwrap().iter().find(|result| result["check"] == name).unwrap();
        ["outcome", "detail"].map(|key| found[key].as_str().unwrap().to_owned()).into()
    }
}
