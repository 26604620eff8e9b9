//! docs/tutorial.md works as it is written.

use std::path::Path;

use frontagent_testkit::{Project, Reply, ScriptedModel, assert_has};
use serde_json::json;

use crate::fixtures::change;

const TUTORIAL: &str = include_str!("../../../../docs/tutorial.md");
const APP: &str = "cafe";

/// Returns each block of commands, with the output that the page shows after it.
fn blocks() -> Vec<(&'static str, &'static str)> {
    let mut blocks = Vec::new();
    for fenced in TUTORIAL.split("```").skip(1).step_by(2) {
        match fenced.split_once('\n').unwrap() {
            ("sh", commands) => blocks.push((commands, "")),
            (_, output) => blocks.last_mut().unwrap().1 = output,
        }
    }
    blocks
}

/// The reader answers a question here, so it needs a terminal.
fn give_the_task(project: &Project, task: &str) {
    let menu = project.read("cafe/src/Menu.tsx").replace("</main>", "  <p>Tea {money(280)}</p>\n    </main>");
    let acceptance = json!([{ "open": "/menu" }, { "expect": "Tea $2.80" }]);
    let plan = json!({ "summary": "Add tea", "steps": [change("src/Menu.tsx")], "acceptance": acceptance });
    let model = ScriptedModel::new([("plan", Reply::json(plan)), ("code", Reply::file(&menu))]);
    let mut run = project.frontagent(&["-C", APP, "run", task]).model(&model).interactive();
    run.answer("[y/a/N]", "y");
    run.exits(0);
    assert_has(project.read("cafe/src/Menu.tsx"), "Tea");
}

#[test]
fn each_command_gives_what_the_page_shows() {
    let project = Project::with(&[("gitconfig", "[user]\nname = Reader\nemail = reader@example.com\n")]);
    let programs = Path::new(env!("CARGO_BIN_EXE_frontagent")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());

    for (commands, shown) in blocks() {
        if let Some(task) = commands.strip_prefix("frontagent run ") {
            give_the_task(&project, task.trim().trim_matches('"'));
            continue;
        }
        let mut shell = project.command("bash");
        shell.args(["-ec", &format!("exec 2>&1\n{commands}")]);
        shell.env("PATH", &path).env("GIT_CONFIG_GLOBAL", project.path("gitconfig"));
        if project.has(APP) {
            shell.current_dir(project.path(APP));
        }
        let output = shell.output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        let should_fail = shown.contains("Failed") || shown.contains("error:");
        assert_eq!(output.status.success(), !should_fail, "{commands}\n{said}");
        for line in shown.lines() {
            // Times and ports vary.
            let line = line.split(", in ").next().unwrap().split(" at http").next().unwrap();
            assert_has(&said, line.trim());
        }
    }
    assert_eq!(project.git("-C cafe status --short --untracked-files=no"), "");
}
