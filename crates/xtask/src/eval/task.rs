//! A task: a folder with `task.json`, the `hidden/` tests, and perhaps `start/` and `solution/`.

use std::fs::File;
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, ensure};
use frontagent_text::without_bom;
use serde::Deserialize;
use tempfile::TempDir;

use crate::shell::{Run, command, npm_install};

const JUDGE_TIME: Duration = Duration::from_secs(300);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Task {
    #[serde(skip)]
    pub(super) name: String,
    #[serde(skip)]
    folder: PathBuf,
    #[serde(rename = "task")]
    pub(super) words: String,
    /// From the task's folder. `start/` is laid over a copy of it.
    project: Option<PathBuf>,
    #[serde(default)]
    pub(super) kind: String,
    #[serde(default)]
    difficulty: u8,
    /// A shell command, whose status decides.
    judge: String,
    /// Files of the project that the task starts without.
    #[serde(default)]
    remove: Vec<PathBuf>,
}

impl Task {
    /// The easiest first.
    pub(super) fn all_in(folder: &Path) -> anyhow::Result<Vec<Self>> {
        let entries = folder.canonicalize().and_then(|folder| folder.read_dir());
        let entries = entries.with_context(|| format!("can't read {}", folder.display()))?;
        let files =
            entries.flatten().map(|entry| entry.path().join("task.json")).filter(|file| file.is_file());
        let read = |file: PathBuf| Self::read(&file).with_context(|| file.display().to_string());
        let mut tasks = files.map(read).collect::<anyhow::Result<Vec<_>>>()?;
        ensure!(!tasks.is_empty(), "no folder in {} has a task.json", folder.display());
        tasks.sort_by_key(|task| (task.difficulty, task.name.clone()));
        Ok(tasks)
    }

    fn read(file: &Path) -> anyhow::Result<Self> {
        let task: Self = serde_json::from_str(without_bom(&std::fs::read_to_string(file)?))?;
        let folder = file.parent().unwrap_or(file).to_owned();
        ensure!(!task.words.trim().is_empty() && !task.judge.trim().is_empty(), "`task` or `judge` is empty");
        let is_inside = |path: &PathBuf| {
            path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        };
        ensure!(task.remove.iter().all(is_inside), "`remove` names a path outside the project");
        if let Some(project) = &task.project {
            ensure!(folder.join(project).is_dir(), "its project {} is no folder", project.display());
        }
        Ok(Self {
            name: folder.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            folder,
            ..task
        })
    }

    /// Installs the packages of its project, if that has a lockfile.
    pub(super) fn install_packages(&self) -> anyhow::Result<()> {
        if let Some(project) = &self.project {
            let project = self.folder.join(project).canonicalize()?;
            if project.join("package-lock.json").is_file() {
                npm_install(&project.to_string_lossy())?;
            }
        }
        Ok(())
    }

    /// A scratch copy of the project, as the agent finds it.
    pub(super) fn lay_out(&self) -> anyhow::Result<TempDir> {
        let copy = tempfile::Builder::new().prefix("frontagent-eval-").tempdir()?;
        self.install_packages()?;
        if let Some(project) = &self.project {
            lay(&self.folder.join(project), copy.path())?;
        }
        for file in &self.remove {
            std::fs::remove_file(copy.path().join(file))
                .with_context(|| format!("{} can't remove {}", self.name, file.display()))?;
        }
        lay(&self.folder.join("start"), copy.path())?;
        Ok(copy)
    }

    /// Only now do the hidden tests reach the project. What they print goes to `log`.
    pub(super) fn passes(&self, project: &Path, log: File) -> anyhow::Result<bool> {
        let hidden = project.join("hidden");
        command("rm -rf --").arg(&hidden).run()?;
        lay(&self.folder.join("hidden"), &hidden)?;
        let mut judge = Command::new("sh");
        judge.args(["-c", &self.judge]).current_dir(project).env("CI", "true").env("NO_COLOR", "1");
        Ok(judge.stdout(log.try_clone()?).stderr(log).status_within(JUDGE_TIME)? == Some(0))
    }

    /// Why it can't tell a good attempt from a bad one.
    pub(super) fn fault(&self) -> anyhow::Result<Option<String>> {
        let (project, log) = (self.lay_out()?, tempfile::NamedTempFile::new()?);
        if self.passes(project.path(), tempfile::tempfile()?)? {
            return Ok(Some("passes before any change".to_owned()));
        }
        lay(&self.folder.join("solution"), project.path())?;
        if self.passes(project.path(), log.reopen()?)? {
            return Ok(None);
        }
        Ok(Some(format!(
            "fails with its solution:\n{}",
            String::from_utf8_lossy(&std::fs::read(log.path())?)
        )))
    }
}

fn lay(folder: &Path, over: &Path) -> anyhow::Result<()> {
    if folder.is_dir() { command("cp -RP").arg(folder.join(".")).arg(over).run() } else { Ok(()) }
}
