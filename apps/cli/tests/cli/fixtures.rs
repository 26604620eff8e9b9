//! Projects, plans and runs that several tests share.

use frontagent_testkit::{Cli, Project, Reply, ScriptedModel, node_folder};
use serde_json::{Value, json};

pub const MAIN: &str = "import { price } from './lib/price'\nexport const total = price * 2\n";

/// Modules only: nothing to build or to show.
pub fn library() -> Project {
    let project = Project::with(&[
        ("package.json", r#"{ "name": "app", "dependencies": { "tiny": "1" } }"#),
        ("src/main.ts", MAIN),
        ("src/lib/price.ts", "export const price = 5\n"),
    ]);
    project.write("node_modules/tiny/package.json", r#"{ "name": "tiny", "version": "1.0.0" }"#);
    project.write("node_modules/tiny/index.js", "export const tiny = 1\n");
    project
}

/// A page, and a dev server that starts in a moment. Its argument is its port; `--quiet` prints no URL.
pub fn site(scripts: Value) -> Project {
    const SERVER: &str = "import { readFile } from 'node:fs/promises'
import { createServer } from 'node:http'
const server = createServer(async ({ url }, response) => {
  response.setHeader('content-type', url.endsWith('.js') ? 'text/javascript' : 'text/html')
  const body = await readFile(url === '/' ? 'index.html' : `.${url}`).catch(() => void (response.statusCode = 404))
  response.end(body)
})
server.listen(Number(process.argv.at(-1)), '127.0.0.1', () => {
  if (!process.argv.includes('--quiet')) console.log(`Local: http://127.0.0.1:${server.address().port}/`)
})
";
    let mut manifest = json!({ "type": "module", "scripts": { "dev": "node serve.js 0" } });
    manifest["scripts"].as_object_mut().unwrap().extend(scripts.as_object().unwrap().clone());
    Project::with(&[
        ("package.json", &manifest.to_string()),
        ("serve.js", SERVER),
        ("index.html", "<!doctype html><body><script type='module' src='/app.js'></script>"),
        ("app.js", "document.body.append('Hello')\n"),
    ])
}

fn step(action: &str, params: Value) -> Value {
    json!({ "action": action, "params": params })
}

pub fn create(path: &str, exports: &[&str]) -> Value {
    step("create_file", json!({ "path": path, "codeDescription": "As the task says", "exports": exports }))
}

pub fn change(path: &str) -> Value {
    step("apply_patch", json!({ "path": path, "codeDescription": "As the task says" }))
}

/// A step that needs no model.
pub fn write(path: &str, content: &str) -> Value {
    step("create_file", json!({ "path": path, "content": content, "overwrite": true }))
}

pub fn command(line: &str) -> Value {
    step("run_command", json!({ "command": line }))
}

/// The step with these fields as well.
pub fn with(mut step: Value, fields: Value) -> Value {
    step.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    step
}

pub fn plan(steps: &[Value]) -> Reply {
    Reply::json(json!({ "summary": "The change", "steps": steps }))
}

/// A plan with any of its fields, through the tool for that.
pub fn submitting(plan: Value) -> Reply {
    Reply::calls(&[("submit_plan", with(json!({ "summary": "The change" }), plan))])
}

/// An approved run, with the model planning.
pub fn run(project: &Project, model: &ScriptedModel) -> Cli {
    project.frontagent(&["run", "Do the task", "--yes", "--json"]).model(model)
}

/// An approved run of a saved plan.
pub fn run_steps(project: &Project, steps: &[Value]) -> Cli {
    run_plan(project, json!({ "summary": "The change", "steps": steps }))
}

pub fn run_plan(project: &Project, plan: Value) -> Cli {
    project.write("../plan.json", plan.to_string());
    project.frontagent(&["run", "--plan", "../plan.json", "--yes", "--json"])
}

/// What Playwright prints for the specs that `--emit-test` has written.
pub fn run_playwright(project: &Project) -> String {
    // Playwright's own browser isn't installed here.
    let browser = std::env::var("CHROME_PATH")
        .unwrap_or_else(|_| which::which("chromium").unwrap().display().to_string());
    let config = format!(
        "import base from './playwright.config.mjs'
export default {{ ...base, expect: {{ timeout: 3000 }}, use: {{ ...base.use, launchOptions: {{ executablePath: {browser:?} }} }} }}"
    );
    project.write("here.config.mjs", config);
    let mut command = project.command(node_folder().join("node_modules/.bin/playwright"));
    let output = command.args(["test", "--config", "here.config.mjs"]).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

/// A tool and its arguments, as a model calls it.
pub type Call = (&'static str, Value);

pub fn reading(path: &str) -> Call {
    ("read_file", json!({ "path": path }))
}

pub fn creating(path: &str, content: &str) -> Call {
    ("create_file", json!({ "path": path, "content": content }))
}

pub fn patching(path: &str, old: &str, new: &str) -> Call {
    ("apply_patch", json!({ "path": path, "edits": [{ "oldText": old, "newText": new }] }))
}

pub fn running(line: &str) -> Call {
    ("run_command", json!({ "command": line }))
}

/// A model that makes these rounds of calls in a chat, and then says "Done."
pub fn chatting(rounds: &[&[Call]]) -> ScriptedModel {
    let replies = rounds.iter().map(|calls| Reply::calls(calls)).chain([Reply::text("Done.")]);
    ScriptedModel::new(replies.map(|reply| ("chat", reply)))
}

/// One approved turn of a chat.
pub fn chat(project: &Project, model: &ScriptedModel) -> Cli {
    project.frontagent(&["chat", "Do it", "--yes"]).model(model)
}
