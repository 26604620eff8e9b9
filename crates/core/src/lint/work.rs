//! A plan that has passed the lint, in the form that is carried out.

use frontagent_guard::Guard;
use frontagent_mcp_kit::file::ApplyPatch;
use frontagent_mcp_kit::shell::RunCommand;
use frontagent_verify::steps::Step as AcceptanceStep;
use frontagent_workspace::ProjectPath;

use crate::{Plan, Server};

#[derive(PartialEq)]
pub(crate) enum Fault {
    ForPlanner(String),
    /// No other plan would be what was asked for.
    ForUser(String),
}

impl Fault {
    pub(crate) fn into_text(self) -> String {
        let (Self::ForPlanner(text) | Self::ForUser(text)) = self;
        text
    }
}

impl From<String> for Fault {
    fn from(text: String) -> Self {
        Self::ForPlanner(text)
    }
}

/// Every step has its id, and `work[n]` is `plan.steps[n]`.
pub(crate) struct LintedPlan {
    pub(crate) plan: Plan,
    pub(crate) work: Vec<Work>,
    /// For each step, the steps that must finish first.
    pub(crate) prerequisites: Vec<Vec<usize>>,
    pub(crate) acceptance: Vec<AcceptanceStep>,
}

pub(crate) enum Work {
    File(FileWork),
    Move {
        from: ProjectPath,
        to: ProjectPath,
        overwrite: bool,
    },
    Delete(ProjectPath),
    Command {
        command: RunCommand,
        install: Install,
    },
    /// A tool that changes no file.
    Look(Server),
    /// A tool of the user's own MCP servers, or of the caller's.
    Tool {
        is_read_only: bool,
    },
    Git(GitStep),
    /// An install of what the user has installed since.
    Nothing,
}

/// What a command has a package manager add.
pub(crate) struct Install {
    pub(crate) packages: Vec<String>,
    /// Those that the registry must have, each with its version if one is given.
    pub(crate) to_look_up: Vec<String>,
    /// The command does nothing else.
    pub(crate) is_all: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum GitStep {
    Commit,
    Push,
    PullRequest,
}

pub(crate) struct FileWork {
    pub(crate) step_id: String,
    pub(crate) path: ProjectPath,
    pub(crate) description: String,
    /// From the action's skill.
    pub(crate) guidance: String,
    pub(crate) source: Source,
    /// The step says that little of the file is to stay.
    pub(crate) is_rewrite: bool,
    /// Names that other steps count on.
    pub(crate) exports: Vec<String>,
    /// Files that must come to use this one.
    pub(crate) imported_by: Vec<ProjectPath>,
}

pub(crate) enum Source {
    Model,
    Content(String),
    Patch(ApplyPatch),
}

impl LintedPlan {
    pub(crate) fn id(&self, step: usize) -> &str {
        self.plan.steps[step].id()
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &FileWork> {
        self.work.iter().filter_map(Work::file)
    }

    /// It is of the repository phase, or comes after a step that is.
    pub(crate) fn waits_for_proof(&self, step: usize) -> bool {
        self.prerequisites[step].iter().chain([&step]).any(|step| self.plan.steps[*step].is_for_repository())
    }

    pub(crate) fn in_run_order(self) -> Plan {
        let mut depths = vec![0; self.work.len()];
        let mut order: Vec<_> = (0..self.work.len()).collect();
        // Prerequisites are transitive, so a step has more of them than any step that it waits for.
        order.sort_by_key(|step| self.prerequisites[*step].len());
        for step in &order {
            depths[*step] =
                self.prerequisites[*step].iter().map(|earlier| depths[*earlier] + 1).max().unwrap_or(0);
        }
        order.sort_by_key(|step| (depths[*step], *step));
        Plan { steps: order.into_iter().map(|step| self.plan.steps[step].clone()).collect(), ..self.plan }
    }

    pub(crate) fn promise_packages(&self, guard: &mut Guard) {
        for work in &self.work {
            if let Work::Command { install, .. } = work {
                install.packages.iter().for_each(|package| guard.promise_package(package));
            }
        }
    }
}

impl Work {
    pub(crate) fn file(&self) -> Option<&FileWork> {
        if let Self::File(file) = self { Some(file) } else { None }
    }

    pub(crate) fn changes_files(&self) -> bool {
        matches!(self, Self::File(_) | Self::Move { .. } | Self::Delete(_))
    }

    /// A command other than an install may read or write any file.
    pub(crate) fn may_touch_anything(&self) -> bool {
        matches!(self, Self::Command { install: Install { is_all: false, .. }, .. } | Self::Tool { .. })
    }

    /// What it achieves ends with this process: something seen, or a server that is up.
    pub(crate) fn is_fleeting(&self) -> bool {
        match self {
            Self::Command { command, .. } => command.background || command.wait_for.is_some(),
            other => matches!(other, Self::Look(_) | Self::Tool { is_read_only: true }),
        }
    }
}
