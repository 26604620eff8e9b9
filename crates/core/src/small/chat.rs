//! A small model in a chat or a team.

use frontagent_llm::{Tool, estimate_tokens};

use super::basics::section_budget;
use crate::context::Context;
use crate::prompt::text::paragraphs;
use crate::prompt::{guidance, ranking};
use crate::tools::{Tools, is_browser_tool};

pub(crate) const CHAT_ROLE: &str = include_str!("chat-compact.md");
/// In a chat, it loses its way among more.
const CHAT_TOOLS: [&str; 2] = ["read_file", "create_file"];

/// If `instructions` and `tools` would fill over half of the context, it puts fewer in their place, around `role`.
/// Returns whether it did.
pub(crate) fn fit_agent(context: &Context, instructions: &mut String, tools: &mut Tools, role: &str) -> bool {
    let tokens = estimate_tokens(instructions) + tools.specs().iter().map(Tool::tokens).sum::<usize>();
    if tokens <= context.context_tokens() / 2 {
        return false;
    }
    tools.retain(|name| match name {
        _ if name.starts_with("mcp__") => true,
        _ if context.options.is_chat => CHAT_TOOLS.contains(&name),
        _ => !is_browser_tool(name) && !["read_output", "stop_command"].contains(&name),
    });
    let scan = context.workspace.scan();
    let files = ranking::rank(context, "", &[]);
    let paths = section_budget(context).admit_lines(files.iter().map(|file| file.path.as_str()));
    *instructions = paragraphs([
        role.to_owned(),
        format!("{} Its package manager is {}.", scan.description(), scan.package_manager),
        guidance::rules(context, section_budget(context)),
        format!("Its files: {}", paths.join(", ")),
    ]);
    true
}
