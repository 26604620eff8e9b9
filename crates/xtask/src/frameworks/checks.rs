//! What FrontAgent has to get right in each project.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use clap::ValueEnum;
use serde::de::DeserializeOwned;
use serde_json::json;
use tempfile::TempDir;

use super::framework::{Framework, Rendering, SECOND_PAGE};
use super::project::Project;
use super::reports::{DoctorReport, Problem, VerifyReport};
use crate::shell::Run;

const TIME_FOR_A_COMMAND: Duration = Duration::from_secs(600);

/// Every second page shows these words, and the sound change replaces them.
const OLD_WORDS: &str = "We open at nine.";
const NEW_WORDS: &str = "We open at ten.";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Check {
    /// `doctor` finds nothing wrong with the project or its app
    Doctor,
    /// `verify` passes a sound change, and has seen the second page
    Sound,
    /// `verify` names the file and line of a throw on the server
    ServerThrow,
    /// `verify` names the file and line of a throw in the browser
    BrowserThrow,
    /// `verify` fails the second page for a hydration mismatch
    Hydration,
    /// `run` makes the sound change, and `undo` leaves nothing of it
    RunAndUndo,
}

impl Check {
    pub(super) fn all_for(framework: &Framework) -> Vec<Self> {
        match framework.rendering {
            Rendering::Browser => vec![Self::Doctor, Self::Sound, Self::BrowserThrow, Self::RunAndUndo],
            Rendering::Server { .. } => Self::value_variants().to_vec(),
        }
    }

    /// Returns its name in `--only`, which also names its fault's file and its logs.
    pub(super) fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }
}

/// Runs checks in one project. A check leaves its change there, for the caller to take back.
pub(super) struct Checker<'a> {
    frontagent: &'a Path,
    project: &'a Project,
    logs: PathBuf,
    /// Holds `verify`'s results and copies, so that a pass from an earlier round is never reused.
    caches: TempDir,
}

/// How one `frontagent` command ended.
struct Finished {
    exit: i32,
    stdout: PathBuf,
    stderr: PathBuf,
}

impl<'a> Checker<'a> {
    pub(super) fn new(frontagent: &'a Path, project: &'a Project, logs: PathBuf) -> anyhow::Result<Self> {
        fs::create_dir_all(&logs)?;
        // The copies share packages through hard links, so they have to be on the project's file system.
        let caches =
            tempfile::tempdir_in(project.folder.parent().context("the project has no parent folder")?)?;
        Ok(Self { frontagent, project, logs, caches })
    }

    /// An error says how the check missed.
    pub(super) fn run(&self, check: Check) -> anyhow::Result<()> {
        match check {
            Check::Doctor => self.doctor(),
            Check::Sound => self.sound_change(),
            Check::ServerThrow | Check::BrowserThrow => self.throw(check),
            Check::Hydration => self.hydration_mismatch(),
            Check::RunAndUndo => self.run_and_undo(),
        }
    }

    fn doctor(&self) -> anyhow::Result<()> {
        // Its exit status says nothing here, as it also fails for want of a model.
        let report: DoctorReport = self.frontagent("doctor", &["doctor", "--json"])?.json()?;
        for finding in &report.checks {
            if matches!(finding.name.as_str(), "project" | "app") && finding.status == "broken" {
                bail!("{}: {}", finding.name, finding.detail);
            }
        }
        Ok(())
    }

    fn sound_change(&self) -> anyhow::Result<()> {
        self.project.write(self.project.framework.page_file, &self.soundly_changed_page()?)?;
        let report = self.verify(Check::Sound)?;
        ensure!(report.status == "passed", "a sound change didn't pass\n{report}");
        ensure!(report.has_outcome("browser", "passed"), "the browser check didn't pass\n{report}");
        ensure!(report.saw_page(SECOND_PAGE), "{SECOND_PAGE} was not seen\n{report}");
        Ok(())
    }

    fn throw(&self, check: Check) -> anyhow::Result<()> {
        let file = self.project.framework.page_file;
        let report = self.verify_fault(check, file)?;
        let index = self.project.read(file)?.lines().position(|line| line.contains("throw new Error"));
        let line = index.context("the fault's file has no throw")? + 1;
        let is_the_throw =
            |problem: &Problem| problem.file.as_deref() == Some(file) && problem.line == Some(line);
        ensure!(
            report.browser_problems().iter().any(is_the_throw),
            "no problem in the browser is at {file}:{line}\n{report}"
        );
        Ok(())
    }

    fn hydration_mismatch(&self) -> anyhow::Result<()> {
        let Rendering::Server { hydrated_file } = self.project.framework.rendering else {
            bail!("this project hydrates nothing");
        };
        let report = self.verify_fault(Check::Hydration, hydrated_file)?;
        let is_the_mismatch = |problem: &Problem| {
            problem.page.as_deref() == Some(SECOND_PAGE) && problem.message.to_lowercase().contains("hydrat")
        };
        ensure!(
            report.browser_problems().iter().any(is_the_mismatch),
            "no problem on {SECOND_PAGE} speaks of hydration\n{report}"
        );
        Ok(())
    }

    fn run_and_undo(&self) -> anyhow::Result<()> {
        let file = self.project.framework.page_file;
        let params = json!({ "path": file, "content": self.soundly_changed_page()?, "overwrite": true });
        let step = json!({ "action": "create_file", "params": params });
        let plan = self.logs.join("plan.json");
        fs::write(&plan, json!({ "summary": "Open an hour later", "steps": [step] }).to_string())?;

        self.frontagent("run", &["run", "--plan", &plan.to_string_lossy(), "--yes"])?.ensure_success()?;
        ensure!(self.project.read(file)?.contains(NEW_WORDS), "the run didn't change {file}");
        self.frontagent("undo", &["undo"])?.ensure_success()?;
        let status = self.project.git_status()?;
        ensure!(status.is_empty(), "`git status` is not empty after `undo`\n{}", status.trim_end());
        Ok(())
    }

    fn soundly_changed_page(&self) -> anyhow::Result<String> {
        let page = self.project.read(self.project.framework.page_file)?;
        ensure!(page.contains(OLD_WORDS), "the second page doesn't say `{OLD_WORDS}`");
        Ok(page.replace(OLD_WORDS, NEW_WORDS))
    }

    /// Replaces `file` with the check's fault, which `verify` must fail, though not for its types.
    fn verify_fault(&self, check: Check, file: &str) -> anyhow::Result<VerifyReport> {
        let mut fault = self.project.framework.sources().join("faults").join(check.name());
        fault.set_extension(Path::new(file).extension().unwrap_or_default());
        let text = fs::read_to_string(&fault).with_context(|| format!("can't read {}", fault.display()))?;
        self.project.write(file, &text)?;

        let report = self.verify(check)?;
        ensure!(report.status == "failed", "the fault didn't fail\n{report}");
        ensure!(!report.has_outcome("types", "failed"), "the type check failed\n{report}");
        Ok(report)
    }

    fn verify(&self, check: Check) -> anyhow::Result<VerifyReport> {
        self.frontagent(&check.name(), &["verify", "--format", "json"])?.json()
    }

    fn frontagent(&self, log_name: &str, arguments: &[&str]) -> anyhow::Result<Finished> {
        let stdout = self.logs.join(format!("{log_name}.stdout"));
        let stderr = self.logs.join(format!("{log_name}.stderr"));
        let subcommand = arguments.first().copied().unwrap_or_default();
        let mut command = self.project.command(self.frontagent);
        command.args(arguments).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
        // Each subcommand has its own, or `run` would reuse the pass that `verify` gave the same change.
        command.env("FRONTAGENT_VERIFY_CACHE", self.caches.path().join(subcommand));
        match command.status_within(TIME_FOR_A_COMMAND)? {
            Some(exit) => Ok(Finished { exit, stdout, stderr }),
            None => bail!("`{subcommand}` took over {TIME_FOR_A_COMMAND:?}. See {}", stderr.display()),
        }
    }
}

impl Finished {
    fn ensure_success(&self) -> anyhow::Result<()> {
        ensure!(self.exit == 0, "exit {}. See {} and .stderr", self.exit, self.stdout.display());
        Ok(())
    }

    fn json<Report: DeserializeOwned>(&self) -> anyhow::Result<Report> {
        serde_json::from_slice(&fs::read(&self.stdout)?)
            .with_context(|| format!("exit {}, with no report. See {}", self.exit, self.stderr.display()))
    }
}
