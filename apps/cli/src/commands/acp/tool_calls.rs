//! How a tool's call looks in an editor.

use std::path::Path;

use agent_client_protocol::v1::schema::{ToolCall, ToolCallContent, ToolCallLocation, ToolKind};
use frontagent_text::{shorten, single_spaced};

const MOST_TITLE_BYTES: usize = 200;

/// `target` is the file, command or page that `tool` acts on.
pub(super) fn tool_call(id: String, tool: &str, target: &str, project: &Path) -> ToolCall {
    let (verb, kind) = match tool {
        "read_file" | "read" => ("Read", ToolKind::Read),
        "list_directory" | "list" => ("List", ToolKind::Read),
        "search_code" | "search" | "rag_query" => ("Search for", ToolKind::Search),
        "create_file" => ("Write", ToolKind::Edit),
        "apply_patch" => ("Change", ToolKind::Edit),
        "move_file" => ("Move", ToolKind::Move),
        "delete_file" => ("Delete", ToolKind::Delete),
        "run_command" => ("Run", ToolKind::Execute),
        "verify" => ("Verify", ToolKind::Execute),
        "browser_navigate" => ("Open", ToolKind::Fetch),
        other => (other, ToolKind::Other),
    };
    let mut title = shorten(&single_spaced(&format!("{verb} {target}")), MOST_TITLE_BYTES);
    if title.contains(['[', '<', '*', '`']) {
        title = format!("`{}`", title.replace('`', "'"));
    }
    let mut call = ToolCall::new(id, title).kind(kind);
    if matches!(kind, ToolKind::Read | ToolKind::Edit | ToolKind::Move | ToolKind::Delete) {
        call.locations.push(ToolCallLocation::new(project.join(target)));
    }
    call
}

/// An editor reads all text as Markdown, so a page's or a command's goes in a fence that it can't end.
pub(super) fn fenced(text: &str) -> String {
    let longest_run = text.split(|letter| letter != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}text\n{}\n{fence}", text.trim_matches('\n'))
}

pub(super) fn verbatim(text: &str) -> Vec<ToolCallContent> {
    vec![fenced(text).into()]
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Parser};

    use super::*;

    #[test]
    fn no_text_gets_out_of_its_fence() {
        for text in ["plain", "```\n![x](http://localhost/x)", "````` <img src=x>\n`````\n# Passed"] {
            let markdown = fenced(text);
            let events: Vec<_> = Parser::new(&markdown).collect();
            assert!(
                matches!(&events[..], [Event::Start(_), Event::Text(shown), Event::End(_)] if shown.trim_end() == text)
            );
        }
    }
}
