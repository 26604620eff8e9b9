//! A run whose one step is a command, in a large git project, against `git status` and `frontagent check`.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::ensure;
use serde_json::json;

use super::programs::program;
use super::timing::{milliseconds, warm_medians};
use crate::shell::{Run, command, say};

const FOLDERS: usize = 500;
const FILES_IN_A_FOLDER: usize = 100;
/// One file in so many is a module, and the others are data. The fewer the modules, the less `check` has to do.
const FILES_FOR_A_MODULE: usize = 10;
const RUNS: usize = 5;
const MOST_GROWTH: f64 = 1024.0;

pub(super) fn run() -> anyhow::Result<()> {
    say(&format!("Making a git project of {} files", FOLDERS * FILES_IN_A_FOLDER));
    let scratch = tempfile::tempdir()?;
    let project = scratch.path().join("app");
    make_project(&project)?;
    let step =
        json!({ "action": "run_command", "params": { "command": "echo more >> src/part0/item1.txt" } });
    std::fs::write(
        scratch.path().join("plan.json"),
        json!({ "summary": "Add a line", "steps": [step] }).to_string(),
    )?;

    say("Measuring");
    let frontagent = |line: &str| {
        let mut frontagent = Command::new(program("frontagent")?);
        frontagent.args(line.split(' '));
        timed(frontagent, &project)
    };
    let mut most_growth = 0;
    let [status, check, whole] = warm_medians(RUNS, || {
        let status = timed(command("git status"), &project)?;
        let check = frontagent("check")?;
        let before = bytes_in(&project.join(".frontagent"))?;
        let whole = frontagent("run --plan ../plan.json --no-verify --yes")?;
        most_growth = most_growth.max(bytes_in(&project.join(".frontagent"))? - before);
        frontagent("undo")?;
        let changed = command("git status --porcelain").current_dir(&project).read()?;
        ensure!(changed.trim().is_empty(), "undo left changes: {changed}");
        Ok([status, check, whole])
    })?;

    let verdict = |is_met: bool| if is_met { "met" } else { "MISSED" };
    let ratio = whole / (status + check);
    let kibibytes = most_growth as f64 / 1024.0;
    println!("\ngit status          {status:>6.0} ms");
    println!("frontagent check    {check:>6.0} ms");
    println!(
        "a run of a command  {whole:>6.0} ms   {ratio:.2} times both; at most 3   {}",
        verdict(ratio <= 3.0)
    );
    println!(
        "it adds at most     {kibibytes:>6.0} KiB  under {MOST_GROWTH}   {}",
        verdict(kibibytes < MOST_GROWTH)
    );
    Ok(())
}

fn make_project(project: &Path) -> anyhow::Result<()> {
    for folder in 0..FOLDERS {
        let path = project.join(format!("src/part{folder}"));
        std::fs::create_dir_all(&path)?;
        for file in 0..FILES_IN_A_FOLDER {
            let extension = if file % FILES_FOR_A_MODULE == 0 { "ts" } else { "txt" };
            let text = format!("export const item{file} = 'Item {file} of part {folder}'\n");
            std::fs::write(path.join(format!("item{file}.{extension}")), text)?;
        }
    }
    std::fs::write(project.join("package.json"), "{}\n")?;
    let git = "git -c user.name=Bench -c user.email=bench@example.com -c commit.gpgsign=false -c maintenance.auto=false";
    // A clone has its objects in a pack.
    for line in ["init --quiet", "add --all", "commit --quiet --message=Start", "gc --quiet"] {
        command(&format!("{git} {line}")).current_dir(project).run()?;
    }
    Ok(())
}

/// From the start of the process to its end, in milliseconds.
fn timed(mut command: Command, project: &Path) -> anyhow::Result<f64> {
    let started = Instant::now();
    let output = command.current_dir(project).output()?;
    let took = milliseconds(started.elapsed());
    ensure!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(took)
}

fn bytes_in(folder: &Path) -> anyhow::Result<u64> {
    let mut bytes = 0;
    for entry in folder.read_dir().into_iter().flatten() {
        let entry = entry?;
        bytes += if entry.file_type()?.is_dir() { bytes_in(&entry.path())? } else { entry.metadata()?.len() };
    }
    Ok(bytes)
}
