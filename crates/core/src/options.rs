//! What a caller asks for.

use std::path::PathBuf;

use frontagent_verify::steps::Step as AcceptanceStep;
use serde::{Deserialize, Serialize};

use crate::limits::{DEFAULT_JOBS, DEFAULT_RECOVERY_ATTEMPTS};
use crate::roles::Team;
use crate::{Delivery, ModelSettings, Plan, Task, TaskType};

/// What no approval allows: each takes rights, or loses or publishes something, in a way that undo can't mend.
const DENIED: [&str; 21] = [
    "sudo",
    "doas",
    "su",
    "git push --force",
    "git push --force-with-lease",
    "git push -f",
    "git push --delete",
    "git push --no-verify",
    "git commit --no-verify",
    "git commit --amend",
    "git reset",
    "git restore",
    "git checkout --",
    "git stash",
    "git clean",
    "git rebase",
    "gh pr merge",
    "npm publish",
    "pnpm publish",
    "yarn publish",
    "bun publish",
];

/// What to do. The journal keeps it, but for the model and the budget, so that the run can be resumed.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct RunOptions {
    /// May be empty if there is a `plan`.
    pub task: String,
    /// By default, the model decides.
    pub task_type: Option<TaskType>,
    /// Files and folders that the model is shown first.
    pub files: Vec<String>,
    /// Screenshots or mock-ups that belong to the task, as PNG, JPEG, GIF or WebP files.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<PathBuf>,
    /// The page to look at: a path, or the URL of a server that is already running.
    pub url: Option<String>,
    /// Run this plan, and ask the model for none.
    pub plan: Option<Plan>,
    /// Only a plan that holds all its code can run without one.
    #[serde(skip)]
    pub model: Option<ModelSettings>,
    /// The spec, if it isn't the project's `sdd.yaml`.
    pub sdd: Option<PathBuf>,
    /// Run the project's own checks and the browser. The guard runs either way.
    pub verify: bool,
    /// Generate and gate, but change nothing and run none of the plan's commands.
    pub dry_run: bool,
    /// Files generated at once.
    pub jobs: usize,
    /// Tokens, in and out, that the run may not pass.
    #[serde(skip)]
    pub budget: Option<u64>,
    pub max_recovery_attempts: usize,
    /// Rounds of tool calls in one stage of a run, or one turn of a chat. By default, it grows with the model's context.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_rounds: Option<usize>,
    /// `react`, `vue` or `svelte`, for an empty folder. By default, the one that the task or the spec names.
    pub template: Option<String>,
    /// `npm`, `pnpm`, `yarn` or `bun`, where no lockfile says.
    pub package_manager: Option<String>,
    /// Save the acceptance steps as a Playwright spec at this path. An empty path leaves the choice to the run.
    pub emit_test: Option<String>,
    pub delivery: Delivery,
    pub sandbox: Sandbox,
    /// Variables that commands in a sandbox get, beside the few that they always do.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub passed_variables: Vec<String>,
    /// Commands that may not run, each by its first words, beside those that never may.
    pub deny: Vec<String>,
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<Team>,
    /// Lets the guard's errors through to the disk, to measure what the gate is worth.
    #[doc(hidden)]
    #[serde(skip)]
    pub is_ungated: bool,
    /// The model may not decide on a commit, as when the task's words are themselves a model's.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_task_quoted: bool,
    /// What every prompt is told beside the task.
    #[doc(hidden)]
    #[serde(skip)]
    pub background: String,
    /// The titles of the features that the acceptance steps must try, one by one.
    #[doc(hidden)]
    #[serde(skip)]
    pub features: Vec<String>,
    /// The lists of acceptance steps that proved the features of earlier runs, which must still hold.
    #[doc(hidden)]
    #[serde(skip)]
    pub earlier_steps: Vec<Vec<AcceptanceStep>>,
    /// It is one turn of a chat.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_chat: bool,
}

/// Where commands run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Sandbox {
    #[default]
    None,
    Bwrap,
    Docker,
    Podman,
    /// In the cloud, with the `E2B_API_KEY` that the launcher passes on.
    E2b,
}

impl Sandbox {
    fn name(self) -> Option<&'static str> {
        match self {
            Self::None => None,
            Self::Bwrap => Some("bwrap"),
            Self::Docker => Some("docker"),
            Self::Podman => Some("podman"),
            Self::E2b => Some("e2b"),
        }
    }
}

/// How to go on with a run. All else is as the run was started.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ResumeOptions {
    /// By default, the latest run that is not an answered question.
    pub run_id: Option<String>,
    pub model: Option<ModelSettings>,
    pub jobs: Option<usize>,
    /// Counts what the run has spent already.
    pub budget: Option<u64>,
    pub max_recovery_attempts: Option<usize>,
    pub max_rounds: Option<usize>,
    /// The journal keeps none of these three, which are as in [`RunOptions`].
    #[doc(hidden)]
    pub background: String,
    #[doc(hidden)]
    pub features: Vec<String>,
    #[doc(hidden)]
    pub earlier_steps: Vec<Vec<AcceptanceStep>>,
}

impl RunOptions {
    /// Whether the agent loop does the work, and no plan.
    pub(crate) fn is_for_agents(&self) -> bool {
        self.is_chat || self.team.is_some()
    }

    pub(crate) fn as_task(&self) -> Task {
        Task {
            text: self.task.clone(),
            kind: self.task_type.unwrap_or(TaskType::Modify),
            files: self.files.clone(),
            url: self.url.clone(),
            delivery: self.delivery,
        }
    }

    /// Returns the flags that give `mcp-shell` its sandbox and its rules.
    #[doc(hidden)]
    pub fn shell_arguments(&self) -> Vec<String> {
        let rules = DENIED.into_iter().chain(self.deny.iter().map(String::as_str));
        let mut arguments: Vec<_> = rules.map(|rule| format!("--deny={rule}")).collect();
        if let Some(sandbox) = self.sandbox.name() {
            // Installs need the network, and the browser must reach the dev server.
            arguments.extend([format!("--sandbox={sandbox}"), "--network=on".to_owned()]);
        }
        arguments.extend(self.passed_variables.iter().map(|name| format!("--pass-env={name}")));
        arguments
    }

    pub fn for_task(task: impl Into<String>) -> Self {
        Self { task: task.into(), ..Self::default() }
    }
}

impl Default for RunOptions {
    fn default() -> Self {
        Self {
            task: String::new(),
            task_type: None,
            files: Vec::new(),
            images: Vec::new(),
            url: None,
            plan: None,
            model: None,
            sdd: None,
            verify: true,
            dry_run: false,
            jobs: DEFAULT_JOBS,
            budget: None,
            max_recovery_attempts: DEFAULT_RECOVERY_ATTEMPTS,
            max_rounds: None,
            template: None,
            package_manager: None,
            emit_test: None,
            delivery: Delivery::None,
            sandbox: Sandbox::None,
            passed_variables: Vec::new(),
            deny: Vec::new(),
            team: None,
            is_ungated: false,
            is_task_quoted: false,
            background: String::new(),
            features: Vec::new(),
            earlier_steps: Vec::new(),
            is_chat: false,
        }
    }
}
