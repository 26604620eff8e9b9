//! What an agent sends a hook, and the answers that it understands. Claude Code and Codex share one form, and Cursor has its own.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};

/// Each message to an agent starts so. That tells it from the user's own prompt when it comes back as one.
const SENDER: &str = "FrontAgent";
const PATCH_HEADERS: [&str; 4] =
    ["*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "];

#[derive(Deserialize)]
pub(super) struct Event {
    hook_event_name: String,
    session_id: Option<String>,
    conversation_id: Option<String>,
    cwd: Option<PathBuf>,
    prompt: Option<String>,
    /// Cursor says here why the agent stops.
    status: Option<String>,
    #[serde(default)]
    tool_input: Value,
    /// At a stop, Claude Code lists what still runs.
    #[serde(default)]
    background_tasks: Vec<Value>,
}

pub(super) enum Moment {
    Prompt,
    Edit,
    Stop,
    /// There is nothing to do.
    Other,
}

pub(super) enum Answer {
    Nothing,
    /// The agent reads it beside its edit's result.
    AfterEdit(String),
    /// The agent may not stop yet.
    SendBack(String),
    /// The agent may stop. It is for the user, if the agent can show it.
    Pass(String),
    /// The agent may stop, and the user must hear of it.
    Warn(String),
}

impl Event {
    pub(super) fn moment(&self) -> Moment {
        let is_interrupted = self.status.as_ref().is_some_and(|status| status != "completed");
        match self.hook_event_name.as_str() {
            "UserPromptSubmit" | "beforeSubmitPrompt" => Moment::Prompt,
            "PostToolUse" | "postToolUse" => Moment::Edit,
            "Stop" | "stop" if !is_interrupted => Moment::Stop,
            _ => Moment::Other,
        }
    }

    /// Whether the prompt holds a message of ours, which an agent or the user has passed on.
    pub(super) fn quotes_us(&self) -> bool {
        self.prompt.as_ref().is_some_and(|prompt| prompt.contains(&format!("[{SENDER}] ")))
    }

    /// Whether a subagent may go on editing after this stop.
    pub(super) fn has_running_subagent(&self) -> bool {
        self.background_tasks.iter().any(|task| task["type"] == "subagent" && task["status"] == "running")
    }

    pub(super) fn conversation(&self) -> &str {
        self.conversation_id.as_deref().or(self.session_id.as_deref()).unwrap_or_default()
    }

    /// Returns the folder that the agent works in.
    pub(super) fn folder(&self) -> Option<PathBuf> {
        self.cwd.as_ref()?.canonicalize().ok()
    }

    /// Returns the files that an edit names, each absolute or from [`Self::folder`].
    pub(super) fn edited_files(&self) -> Vec<&str> {
        let mut files = Vec::from_iter(self.tool_input["file_path"].as_str());
        for line in self.tool_input["command"].as_str().unwrap_or_default().lines() {
            files.extend(PATCH_HEADERS.iter().find_map(|header| line.strip_prefix(header)));
        }
        files
    }

    /// Returns the JSON for stdout. Codex refuses a key that it doesn't know.
    pub(super) fn reply(&self, answer: Answer) -> Value {
        let signed = |text: String| format!("[{SENDER}] {text}");
        let is_cursor = self.hook_event_name.starts_with(char::is_lowercase);
        if is_cursor {
            return match (answer, self.moment()) {
                (Answer::AfterEdit(text), _) => json!({ "additional_context": signed(text) }),
                (Answer::SendBack(text), _) => json!({ "followup_message": signed(text) }),
                // Cursor has no other way to put a hook's words before the user.
                (Answer::Warn(text), Moment::Stop) => {
                    let text = format!("{text}\nChange nothing more. Tell the user this plainly, and stop.");
                    json!({ "followup_message": signed(text) })
                }
                _ if self.hook_event_name == "beforeSubmitPrompt" => json!({ "continue": true }),
                _ => json!({}),
            };
        }
        match answer {
            Answer::Nothing => json!({}),
            Answer::AfterEdit(text) => {
                json!({ "hookSpecificOutput": { "hookEventName": "PostToolUse", "additionalContext": signed(text) } })
            }
            Answer::SendBack(text) => json!({ "decision": "block", "reason": signed(text) }),
            Answer::Pass(text) | Answer::Warn(text) => json!({ "systemMessage": signed(text) }),
        }
    }
}
