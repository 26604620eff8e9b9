//! The guard's verdict on each class of some apps, against that of each app's own Tailwind.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Context;
use serde::Deserialize;
use serde_json::Value;

use super::project;
use crate::bench::programs::program;
use crate::shell::{Run, say};

/// For each app.
const MUTATIONS: usize = 1_000;
const PAGE: &str = "every-class.jsx";

/// Each class comes with whether the compiler makes CSS for it.
#[derive(Deserialize)]
struct Compiled {
    used: Vec<(String, bool)>,
    mutated: Vec<(String, bool)>,
}

pub(crate) fn run(folders: &[PathBuf]) -> anyhow::Result<()> {
    let frontagent = program("frontagent")?;
    for folder in folders {
        let root = folder.canonicalize().with_context(|| format!("can't open {}", folder.display()))?;
        say(&root.display().to_string());
        let copy = project::scratch_copy(&root)?;
        let mut node = Command::new("node");
        node.args(["--input-type=module", "--eval", include_str!("classes.mjs"), "--", "classes"]);
        node.arg(MUTATIONS.to_string()).args(project::files(copy.path())?).current_dir(copy.path());
        let compiled: Compiled =
            serde_json::from_str(&node.read()?).context("the app's Tailwind can't be loaded")?;
        for (title, classes) in [("Used", &compiled.used), ("Mutated", &compiled.mutated)] {
            report(title, classes, &refused_lines(&frontagent, copy.path(), classes)?);
        }
    }
    Ok(())
}

/// Writes each class on a line of its own, and returns the lines that the guard objects to.
fn refused_lines(
    frontagent: &Path,
    root: &Path,
    classes: &[(String, bool)],
) -> anyhow::Result<HashSet<usize>> {
    let lines: String =
        classes.iter().map(|(class, _)| format!("void (<p className=\"{class}\" />);\n")).collect();
    std::fs::write(root.join(PAGE), lines)?;
    let output =
        Command::new(frontagent).args(["check", PAGE, "--format", "json"]).current_dir(root).read()?;
    let report: Value = serde_json::from_str(&output).context("the guard gave no report")?;
    let diagnostics = report["diagnostics"].as_array().into_iter().flatten();
    let of_classes = diagnostics.filter(|found| found["rule"] == "unknown-class");
    Ok(of_classes.filter_map(|found| usize::try_from(found["line"].as_u64()?).ok()).collect())
}

fn report(title: &str, classes: &[(String, bool)], refused: &HashSet<usize>) {
    let mut wrongly_refused = Vec::new();
    let mut missed = Vec::new();
    for (index, (class, is_compiled)) in classes.iter().enumerate() {
        match (*is_compiled, refused.contains(&(index + 1))) {
            (true, true) => wrongly_refused.push(class.as_str()),
            (false, false) => missed.push(class.as_str()),
            _ => {}
        }
    }
    let unknown = classes.iter().filter(|(_, is_compiled)| !is_compiled).count();
    let agreed = classes.len() - wrongly_refused.len() - missed.len();
    println!("{title}: agrees on {agreed} of {}, of which {unknown} make no CSS", classes.len());
    println!("  refused, though they compile: {}", wrongly_refused.join(" "));
    println!("  passed, though they don't: {}", missed.join(" "));
}
