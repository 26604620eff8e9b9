//! Our own git and gh commands. They have a shell of their own, outside the sandbox, where `.git` is read-only.

use std::path::{Path, PathBuf};

use frontagent_mcp_kit::client::{Server, Servers};
use frontagent_mcp_kit::file::FileCopy;
use frontagent_mcp_kit::monorepo::path_of;
use frontagent_mcp_kit::shell::RunCommand;

use crate::limits::COMMAND_TIMEOUT;
use crate::set_aside::copy_to;
use crate::shell::{self, quoted};
use crate::{Workspace, WorkspaceError};

pub struct Git<'a> {
    pub(super) workspace: &'a Workspace,
    shell: Servers,
    scratch: tempfile::TempDir,
}

impl<'a> Git<'a> {
    /// `denied` are the user's own rules for commands that may not run.
    pub fn open(workspace: &'a Workspace, denied: &[String]) -> Result<Self, WorkspaceError> {
        let arguments = denied.iter().map(|rule| format!("--deny={rule}")).collect();
        let shell = Servers::new(&workspace.project.root, workspace.options.launcher.clone())
            .with_arguments(Server::Shell, arguments)
            .with_lifeline(workspace.lifeline());
        Ok(Self { workspace, shell, scratch: tempfile::tempdir().map_err(no_scratch)? })
    }

    pub async fn close(self) {
        self.shell.stop_all().await;
    }

    /// Returns the line by which a commit is known for this run's.
    pub(super) fn trailer(&self) -> String {
        format!("FrontAgent-Run: {}", self.workspace.journal.run_id)
    }

    /// What the line printed on stdout, untouched but for its last line break.
    pub(super) async fn run(&self, line: &str) -> Result<String, WorkspaceError> {
        let output = self.scratch.path().join("output");
        let command = format!("{line} > {}", quoted(&output.to_string_lossy()));
        let timeout = Some(COMMAND_TIMEOUT.as_millis() as u64);
        let mut state =
            self.shell.call(RunCommand { command, timeout, ..RunCommand::default() }).await?.typed;
        let printed =
            String::from_utf8_lossy(&std::fs::read(output).unwrap_or_default()).trim_end().to_owned();
        state.output = format!("{printed}\n{}", state.output);
        let name: Vec<_> = line
            .split(' ')
            .filter(|word| !word.contains('='))
            .take_while(|word| !word.starts_with('-'))
            .take(3)
            .collect();
        match shell::failure(&name.join(" "), &state) {
            Some(why) => Err(WorkspaceError::Failed(why)),
            None => Ok(printed),
        }
    }

    /// `None` if it fails or prints nothing.
    pub(super) async fn ask(&self, line: &str) -> Option<String> {
        self.run(line).await.ok().filter(|answer| !answer.is_empty())
    }

    /// `git`, on an index of ours, so that what the user has staged is neither read nor changed.
    pub(super) fn aside(&self) -> String {
        format!("GIT_INDEX_FILE={} git", self.path("index"))
    }

    /// Of a scratch file, as a word of a shell line.
    pub(super) fn path(&self, name: &str) -> String {
        quoted(&self.file(name).to_string_lossy())
    }

    /// Text goes to git and gh in a file, and never on a command line.
    pub(super) fn holding(&self, name: &str, text: &str) -> Result<String, WorkspaceError> {
        std::fs::write(self.file(name), text).map(|()| self.path(name)).map_err(no_scratch)
    }

    pub(super) fn is_empty(&self, name: &str) -> bool {
        self.file(name).metadata().is_ok_and(|file| file.len() == 0)
    }

    /// Empty on a detached HEAD.
    pub(super) async fn branch(&self) -> Result<String, WorkspaceError> {
        self.run("git branch --show-current").await
    }

    /// `origin`, or else the first.
    pub(super) async fn remote(&self) -> Option<String> {
        let remotes = self.ask("git remote").await?;
        remotes.lines().find(|name| *name == "origin").or(remotes.lines().next()).map(str::to_owned)
    }

    /// Fills our index with HEAD, or with nothing before the first commit.
    pub(super) async fn read_head(&self) -> Result<(), WorkspaceError> {
        let head = self.ask("git rev-parse --verify --quiet HEAD").await;
        self.run(&format!("{} read-tree {}", self.aside(), head.as_deref().unwrap_or("--empty")))
            .await
            .map(drop)
    }

    /// The project as it is on disk, as a git tree.
    pub(super) async fn working_tree(&self) -> Result<String, WorkspaceError> {
        self.read_head().await?;
        let top = quoted(&self.workspace.project.top().to_string_lossy());
        self.run(&format!("{} --literal-pathspecs add --all -- {top}", self.aside())).await?;
        self.run(&format!("{} write-tree", self.aside())).await
    }

    /// `tree`, with each of these files of the project at `root` as its copy has it.
    pub(super) async fn tree_with(
        &self,
        tree: &str,
        root: &Path,
        copies: impl Iterator<Item = (&String, &FileCopy)>,
    ) -> Result<String, WorkspaceError> {
        let top = tempfile::tempdir().map_err(no_scratch)?;
        let project = top.path().join(self.run("git rev-parse --show-prefix").await?);
        for (path, copy) in copies {
            copy_to(root, copy, &path_of(path, &project)).map_err(no_scratch)?;
        }
        let git = self.aside();
        let repository = quoted(&self.run("git rev-parse --absolute-git-dir").await?);
        let top = quoted(&top.path().to_string_lossy());
        self.run(&format!("{git} read-tree --end-of-options {tree}")).await?;
        self.run(&format!(
            "{git} -C {top} --git-dir={repository} --work-tree=. add --force --ignore-removal :/"
        ))
        .await?;
        self.run(&format!("{git} write-tree")).await
    }

    /// Whether the last commit has each of these files as it is on disk.
    pub(super) async fn head_holds(&self, files: &[String]) -> Result<bool, WorkspaceError> {
        let (tree, files) = (self.working_tree().await?, words(files));
        Ok(self
            .run(&format!("git --literal-pathspecs diff-tree -r --quiet HEAD {tree} -- {files}"))
            .await
            .is_ok())
    }

    fn file(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }
}

pub(super) fn words(paths: &[String]) -> String {
    paths.iter().map(|path| quoted(path)).collect::<Vec<_>>().join(" ")
}

fn no_scratch(error: std::io::Error) -> WorkspaceError {
    WorkspaceError::Stopped(format!("can't write a temporary file: {error}"))
}
