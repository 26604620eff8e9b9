//! Where each client keeps its hooks, and what it calls each event.

use clap::ValueEnum;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Client {
    ClaudeCode,
    Codex,
    Cursor,
    Git,
}

pub(super) struct Agent {
    /// The paths are in the project.
    pub(super) config: &'static str,
    pub(super) skills: &'static str,
    pub(super) hooks: [Hook; 3],
    /// Its config lists each event's commands directly, and not in groups that share a matcher.
    pub(super) is_flat: bool,
    /// What the user must do before the hooks run.
    pub(super) next_step: &'static str,
}

pub(super) struct Hook {
    pub(super) event: &'static str,
    /// The tools after which it runs.
    pub(super) matcher: Option<&'static str>,
    pub(super) timeout_seconds: u32,
}

const fn hooks(
    prompt: &'static str,
    edit: &'static str,
    tools: &'static str,
    stop: &'static str,
) -> [Hook; 3] {
    [
        Hook { event: prompt, matcher: None, timeout_seconds: 120 },
        Hook { event: edit, matcher: Some(tools), timeout_seconds: 120 },
        // A change that reaches every page of a large app takes many minutes.
        Hook { event: stop, matcher: None, timeout_seconds: 3600 },
    ]
}

const CLAUDE_CODE: Agent = Agent {
    config: ".claude/settings.json",
    skills: ".claude/skills",
    hooks: hooks("UserPromptSubmit", "PostToolUse", "Edit|Write", "Stop"),
    is_flat: false,
    next_step: "start Claude Code in this folder",
};

const CODEX: Agent = Agent {
    config: ".codex/hooks.json",
    skills: ".agents/skills",
    hooks: hooks("UserPromptSubmit", "PostToolUse", "apply_patch", "Stop"),
    is_flat: false,
    next_step: "start Codex in this folder, trust the project, and approve the three hooks in /hooks",
};

const CURSOR: Agent = Agent {
    config: ".cursor/hooks.json",
    skills: ".cursor/skills",
    hooks: hooks("beforeSubmitPrompt", "postToolUse", "^(Write|Delete)$", "stop"),
    is_flat: true,
    next_step: "open this folder in Cursor, as a trusted workspace",
};

pub(super) const AGENTS: [&Agent; 3] = [&CLAUDE_CODE, &CODEX, &CURSOR];

impl Client {
    pub(super) fn agent(self) -> Option<&'static Agent> {
        match self {
            Self::ClaudeCode => Some(&CLAUDE_CODE),
            Self::Codex => Some(&CODEX),
            Self::Cursor => Some(&CURSOR),
            Self::Git => None,
        }
    }
}

/// Whether a path is in a folder that an agent keeps its own settings in.
pub(super) fn is_agents_own(path: &str) -> bool {
    let folder = path.split('/').next();
    AGENTS.iter().flat_map(|agent| [agent.config, agent.skills]).any(|own| own.split('/').next() == folder)
}
