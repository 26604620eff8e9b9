//! The hook that another agent runs after each edit, against a cold `check` of the same project.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::ensure;
use serde_json::{Value, json};

use super::project;
use crate::bench::timing::{median, milliseconds};

const EDITS: usize = 15;
const EDITED_FILE: &str = "edited-by-agent.ts";

/// Each edit adds an error, which is the hook's slower case.
pub(super) fn compare(frontagent: &Path, root: &Path) -> anyhow::Result<()> {
    let copy = project::scratch_copy(root)?;
    let cache = tempfile::tempdir()?;
    let file = copy.path().join(EDITED_FILE);
    let hook = |name: &str, input: Value| {
        let event = json!({ "hook_event_name": name, "session_id": "bench", "cwd": copy.path(), "tool_input": input });
        let event_file = cache.path().join("event.json");
        fs::write(&event_file, event.to_string())?;
        let mut hook = Command::new(frontagent);
        hook.args(["hooks", "run"]).current_dir(copy.path()).env("FRONTAGENT_VERIFY_CACHE", cache.path());
        timed(hook.stdin(File::open(event_file)?))
    };

    hook("UserPromptSubmit", Value::Null)?;
    let mut hook_times = Vec::new();
    let mut check_times = Vec::new();
    for edit in 0..EDITS {
        let missing = format!("./missing-{edit}");
        fs::write(&file, format!("import '{missing}'\n"))?;
        let (time, answer) = hook("PostToolUse", json!({ "file_path": file }))?;
        ensure!(answer.contains(&missing), "the hook missed the error, and said: {answer}");
        hook_times.push(time);
        check_times.push(timed(Command::new(frontagent).arg("check").current_dir(copy.path()))?.0);
    }
    let hook_time = median(&mut hook_times);
    let check_time = median(&mut check_times);
    println!(
        "The hook after an edit: {hook_time:.1} ms, {:.2} times a check of {check_time:.1} ms (target 1.5)\n",
        hook_time / check_time
    );
    Ok(())
}

/// Returns the milliseconds that it took, and what it printed.
fn timed(command: &mut Command) -> anyhow::Result<(f64, String)> {
    let start = Instant::now();
    let output = command.output()?;
    Ok((milliseconds(start.elapsed()), String::from_utf8_lossy(&output.stdout).into_owned()))
}
