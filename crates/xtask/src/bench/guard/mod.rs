//! The guard against its peers, in one run on one machine.

pub(super) mod classes;
mod faults;
mod hook;
mod project;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, ensure};
use nix::sys::resource::{UsageWho, getrusage};
use serde_json::json;

use self::faults::Errors;
use self::project::{BIOME, NATIVE_TYPESCRIPT, OXLINT, TYPESCRIPT};
use super::timing::{median, milliseconds};
use crate::bench::programs::program;
use crate::shell::{Run, say};

const GENERATED_LINES: usize = 20_000;

struct Tools {
    frontagent: PathBuf,
    peers: PathBuf,
}

pub(crate) fn run(folder: Option<PathBuf>) -> anyhow::Result<()> {
    let given = folder
        .map(|folder| folder.canonicalize().with_context(|| format!("can't open {}", folder.display())))
        .transpose()?;
    if let Some(root) = &given {
        ensure!(root.join("tsconfig.json").is_file(), "{} has no tsconfig.json for tsc", root.display());
        ensure!(root.join("node_modules").is_dir(), "install the packages of {} first", root.display());
    }
    let tools = Tools { frontagent: program("frontagent")?, peers: project::peers()? };
    let root = given.clone().map_or_else(|| project::generate(GENERATED_LINES), Ok)?;

    let files = project::typescript_files(&root)?;
    let lines: usize = files
        .iter()
        .filter_map(|file| std::fs::read_to_string(root.join(file)).ok())
        .map(|text| text.lines().count())
        .sum();
    say(&format!("{}: {} TypeScript files, {lines} lines", root.display(), files.len()));
    let cold = tools.race(&root)?;
    hook::compare(&tools.frontagent, &root)?;
    faults::compare(&tools, &root)?;
    if given.is_none() {
        let large = median_time(&mut tools.guard(&project::generate(10 * GENERATED_LINES)?), 7)?;
        println!("\nTen times the files: {large:.0} ms, {:.1} times the time (target 12)", large / cold);
    }
    Ok(())
}

impl Tools {
    /// Prints the times, and returns the guard's.
    fn race(&self, root: &Path) -> anyhow::Result<f64> {
        // The rules for references are always on, and those for design tokens need a spec.
        let spec = tempfile::Builder::new().suffix(".yaml").tempfile()?;
        std::fs::write(&spec, "design: { forbid_raw_colors: true, forbid_arbitrary_values: true }")?;
        let cold = median_time(self.guard(root).arg("-s").arg(spec.path()), 15)?;
        let tsc = median_time(&mut self.compiler("typescript", root), 3)?;
        let native = median_time(&mut self.compiler("typescript7", root), 5)?;
        let oxlint = median_time(
            self.node("oxlint/bin/oxlint", root).args(["--quiet", "--ignore-pattern", "node_modules"]),
            7,
        )?;
        let biome = self.time_biome(root)?;
        let gate = Command::new(program("gate_time")?).arg(root).read()?;
        let mut gate = gate.lines().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
        ensure!(!gate.is_empty(), "no file was gated");
        let mut measured = Command::new(std::env::current_exe()?);
        measured.args(["peak-memory", "--"]).arg(&self.frontagent).arg("check").current_dir(root);

        let row = |name: &str, time: f64, note: String| println!("{name:<26}{time:>9.1} ms  {note}");
        row("frontagent check", cold, format!("{} MiB at most (target 150)", measured.read()?.trim()));
        row(&format!("tsc {TYPESCRIPT}"), tsc, format!("{:.0} times the guard's (target 100)", tsc / cold));
        row(
            &format!("tsc {NATIVE_TYPESCRIPT}, native"),
            native,
            format!("{:.1} times (target 5)", native / cold),
        );
        row(&format!("oxlint {OXLINT}"), oxlint, format!("{:.1} times; it reads no imports", oxlint / cold));
        row(&format!("Biome {BIOME}"), biome, format!("{:.1} times (target 1)", biome / cold));
        let typical = median(&mut gate);
        let slowest = gate.last().unwrap_or(&typical);
        row(
            "gating one file, warm",
            typical,
            format!("1/{:.0} of native tsc (target 1/100); slowest {slowest:.1} ms\n", native / typical),
        );
        Ok(cold)
    }

    /// Biome has only its rules for the faults that the guard finds too, and runs without its Node launcher.
    fn time_biome(&self, root: &Path) -> anyhow::Result<f64> {
        let copy = project::scratch_copy(root)?;
        let on = "error";
        let correctness =
            json!({ "noUnresolvedImports": on, "noUndeclaredDependencies": on, "noUndeclaredVariables": on });
        let rules = json!({ "recommended": false, "correctness": correctness, "nursery": { "noUndeclaredClasses": on } });
        let config =
            json!({ "linter": { "rules": rules }, "css": { "parser": { "tailwindDirectives": true } } });
        std::fs::write(copy.path().join("biome.json"), config.to_string())?;

        let packages = std::fs::read_dir(self.peers.join("@biomejs"))?.flatten();
        let native =
            packages.map(|package| package.path()).filter(|package| package.join("biome").is_file()).min();
        let mut biome = Command::new(native.context("Biome has no program for this machine")?.join("biome"));
        biome.args(["lint", "--reporter=summary"]).current_dir(copy.path());
        let output = biome.output()?;
        let said = [output.stdout, output.stderr].concat();
        let said = String::from_utf8_lossy(&said);
        ensure!(said.contains("Checked "), "Biome checked nothing:\n{said}");
        median_time(&mut biome, 5)
    }

    fn guard(&self, root: &Path) -> Command {
        let mut guard = Command::new(&self.frontagent);
        guard.args(["check", "--format", "json"]).current_dir(root);
        guard
    }

    fn node(&self, script: &str, root: &Path) -> Command {
        let mut node = Command::new("node");
        node.arg(self.peers.join(script)).current_dir(root);
        node
    }

    fn compiler(&self, package: &str, root: &Path) -> Command {
        // Vite's templates keep the app's own options apart.
        let config =
            if root.join("tsconfig.app.json").is_file() { "tsconfig.app.json" } else { "tsconfig.json" };
        let mut compiler = self.node(&format!("{package}/bin/tsc"), root);
        compiler.args(["-p", config, "--noEmit", "--incremental", "false", "--pretty", "false"]);
        compiler
    }

    fn tsc_errors(&self, root: &Path) -> anyhow::Result<Errors> {
        let output = self.compiler("typescript", root).read()?;
        let errors = output.lines().filter_map(|line| line.split_once("): error "));
        Ok(errors
            .filter_map(|(place, message)| Some((place.rsplit_once('(')?.0.to_owned(), message.to_owned())))
            .collect())
    }

    fn guard_errors(&self, root: &Path) -> anyhow::Result<Errors> {
        let report: serde_json::Value =
            serde_json::from_str(&self.guard(root).read()?).context("the guard gave no report")?;
        let errors = report["diagnostics"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|found| found["severity"] == "error");
        Ok(errors
            .filter_map(|found| {
                Some((found["file"].as_str()?.to_owned(), found["message"].as_str()?.to_owned()))
            })
            .collect())
    }
}

/// In milliseconds, each run a new process.
fn median_time(command: &mut Command, runs: usize) -> anyhow::Result<f64> {
    let time = |_| {
        let start = Instant::now();
        let output = command.output()?;
        // One that stops at its config has checked nothing, and its time says nothing.
        let text = String::from_utf8_lossy(&output.stdout);
        ensure!(
            !text.lines().any(|line| line.contains("error TS5")) && output.status.code().is_some(),
            "{command:?} failed:\n{text}{}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(milliseconds(start.elapsed()))
    };
    Ok(median(&mut (0..runs).map(time).collect::<anyhow::Result<Vec<_>>>()?))
}

/// In a process of its own, as the system keeps only one figure for all of a process's children.
pub(crate) fn peak_memory(line: &[OsString]) -> anyhow::Result<()> {
    let (program, arguments) = line.split_first().context("no command was given")?;
    Command::new(program).args(arguments).output()?;
    let bytes_a_unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    println!("{}", getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() * bytes_a_unit / (1 << 20));
    Ok(())
}
