//! `frontagent game`.

mod assets;
mod check;
mod design;
mod own_work;
mod play;

use frontagent_testkit::{Cli, Finished, Project, ScriptedModel, example_pack};
use serde_json::Value;

/// With a copy of this example in `pack/`.
fn with_pack(name: &str) -> Project {
    let project = Project::with(&[]);
    assert!(project.command("cp").arg("-R").arg(example_pack(name)).arg("pack").status().unwrap().success());
    project
}

fn game(project: &Project, line: &str) -> Cli {
    project.frontagent(&["game"]).args(&line.split(' ').collect::<Vec<_>>())
}

fn design(project: &Project, model: &ScriptedModel) -> Cli {
    game(project, "design --out pack").args(&["A tiny bakery"]).model(model)
}

fn json_at(project: &Project, path: &str) -> Value {
    serde_json::from_str(&project.read(path)).unwrap()
}

#[track_caller]
fn edit(project: &Project, path: &str, from: &str, to: &str) {
    let compact = json_at(project, path).to_string();
    frontagent_testkit::assert_has(&compact, from);
    project.write(path, compact.replacen(from, to, 1));
}

fn news(finished: &Finished, kind: &str) -> Vec<Value> {
    finished.events_of("game").into_iter().filter(|event| event["kind"] == kind).collect()
}

/// The steps of the requests that had this purpose, sorted.
fn steps(model: &ScriptedModel, purpose: &str) -> Vec<String> {
    let mut steps: Vec<_> = model
        .labels()
        .iter()
        .filter_map(|label| Some(label.strip_prefix(purpose)?.strip_prefix(' ')?.to_owned()))
        .collect();
    steps.sort();
    steps
}
