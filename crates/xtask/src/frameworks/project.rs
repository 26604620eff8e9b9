//! A framework's project: generated, given a second page, installed and committed.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use serde::Deserialize;

use super::framework::{Framework, Origin};
use crate::shell::{Run, say};

/// This file marks a project that was made here, and to the end. No other folder is ever reset.
const READY_MARK: &str = ".git/xtask-frameworks";

/// These switch off telemetry, checks for updates, and the colours that would garble the logs.
const VARIABLES: [(&str, &str); 10] = [
    ("ASTRO_DISABLE_UPDATE_CHECK", "true"),
    ("ASTRO_TELEMETRY_DISABLED", "1"),
    ("DO_NOT_TRACK", "1"),
    ("NEXT_TELEMETRY_DISABLED", "1"),
    ("NG_CLI_ANALYTICS", "false"),
    ("NO_COLOR", "1"),
    ("NUXT_TELEMETRY_DISABLED", "1"),
    ("npm_config_audit", "false"),
    ("npm_config_fund", "false"),
    ("npm_config_update_notifier", "false"),
];

pub(super) struct Project {
    pub(super) framework: &'static Framework,
    pub(super) folder: PathBuf,
}

#[derive(Deserialize)]
struct Manifest {
    version: String,
}

impl Project {
    /// Returns the framework's project in `parent`, as it was committed. Making a new one writes to `log`.
    pub(super) fn open_or_create(
        framework: &'static Framework,
        parent: &Path,
        log: &Path,
    ) -> anyhow::Result<Self> {
        let project = Self { framework, folder: parent.join(framework.name) };
        if project.folder.join(READY_MARK).is_file() {
            project.restore()?;
            return Ok(project);
        }
        ensure!(
            !project.folder.exists(),
            "{} is not a finished project of this command. Remove it, or keep the projects in another folder",
            project.folder.display()
        );
        say(&format!("Making {}", project.folder.display()));
        project.create(parent, &File::create(log)?).with_context(|| format!("see {}", log.display()))?;
        Ok(project)
    }

    fn create(&self, parent: &Path, log: &File) -> anyhow::Result<()> {
        match self.framework.origin {
            Origin::Generator(line) => {
                let mut generate = self.command("npx");
                generate.current_dir(parent).arg("--yes").args(line.split_whitespace());
                run_logged(&mut generate, log)?;
            }
            Origin::Starter(_) => fs::create_dir(&self.folder)?,
        }
        run_logged(self.command("cp").arg("-R").arg(self.framework.sources().join("files/.")).arg("."), log)?;
        for edit in self.framework.edits {
            let text = self.read(edit.file)?;
            ensure!(text.contains(edit.old), "the generated {} no longer holds `{}`", edit.file, edit.old);
            self.write(edit.file, &text.replacen(edit.old, edit.new, 1))?;
        }
        for arguments in self.framework.installs {
            run_logged(self.command("npm").arg("install").args(arguments.split_whitespace()), log)?;
        }

        self.git("init --quiet").run()?;
        self.git("add --all").run()?;
        let author = "-c user.name=Example -c user.email=dev@example.com -c commit.gpgsign=false";
        self.git(&format!("{author} commit --quiet --message Start")).run()?;
        self.write(READY_MARK, "")
    }

    /// Returns a command that starts in the project.
    pub(super) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder).envs(VARIABLES).stdin(Stdio::null());
        command
    }

    fn git(&self, arguments: &str) -> Command {
        let mut git = self.command("git");
        git.args(arguments.split_whitespace());
        git
    }

    /// Takes back all that is uncommitted. Ignored files stay, as they would in a user's project.
    pub(super) fn restore(&self) -> anyhow::Result<()> {
        self.git("reset --hard --quiet").run()?;
        self.git("clean -d --force --quiet").run()
    }

    pub(super) fn git_status(&self) -> anyhow::Result<String> {
        self.git("status --porcelain").read()
    }

    pub(super) fn framework_version(&self) -> anyhow::Result<String> {
        let manifest = self.read(&format!("node_modules/{}/package.json", self.framework.package))?;
        Ok(serde_json::from_str::<Manifest>(&manifest)?.version)
    }

    pub(super) fn read(&self, file: &str) -> anyhow::Result<String> {
        let path = self.folder.join(file);
        fs::read_to_string(&path).with_context(|| format!("can't read {}", path.display()))
    }

    pub(super) fn write(&self, file: &str, text: &str) -> anyhow::Result<()> {
        let path = self.folder.join(file);
        fs::write(&path, text).with_context(|| format!("can't write {}", path.display()))
    }
}

fn run_logged(command: &mut Command, log: &File) -> anyhow::Result<()> {
    command.stdout(log.try_clone()?).stderr(log.try_clone()?).run()
}
