//! The table of tools on each server's page, from what the server tells its clients.

use anyhow::Context;
use frontagent_mcp_kit::{file, shell, web};
use serde_json::Value;

use crate::repository;

const HEADING: &str = "\n## Tools\n";

/// Each page, with all that follows its last heading written anew.
pub(crate) fn pages() -> anyhow::Result<Vec<(&'static str, String)>> {
    let page = |(path, tools): (&'static str, Vec<Value>)| {
        let text =
            std::fs::read_to_string(repository().join(path)).with_context(|| format!("can't read {path}"))?;
        let (prose, _) = text.split_once(HEADING).with_context(|| format!("{path} has no heading Tools"))?;
        let lead = "`cargo xtask docs` writes this table. Arguments in bold are required.\n\n\
            | Tool | What it does | Arguments |\n| --- | --- | --- |\n";
        Ok((path, format!("{prose}{HEADING}\n{lead}{}", tools.iter().map(row).collect::<String>())))
    };
    let servers = [
        ("docs/mcp-file.md", file::catalogue()),
        ("docs/mcp-shell.md", shell::catalogue()),
        ("docs/mcp-web.md", web::catalogue()),
    ];
    servers.into_iter().map(page).collect()
}

fn row(tool: &Value) -> String {
    let text = |value: &Value| value.as_str().unwrap_or_default().replace('*', "\\*");
    let schema = &tool["inputSchema"];
    let argument = |(name, property): (&String, &Value)| {
        let is_required =
            schema["required"].as_array().is_some_and(|names| names.contains(&name.as_str().into()));
        let fields =
            property["items"]["properties"].as_object().into_iter().flatten().map(|(field, _)| field.clone());
        let choices: Vec<_> =
            property["enum"].as_array().into_iter().flatten().map(text).chain(fields).collect();
        let choices = if choices.is_empty() { String::new() } else { format!(" ({})", choices.join(", ")) };
        let meaning =
            property.get("description").map(|meaning| format!(": {}", text(meaning))).unwrap_or_default();
        format!("{0}`{name}`{0}{choices}{meaning}", if is_required { "**" } else { "" })
    };
    let arguments: Vec<_> = schema["properties"].as_object().into_iter().flatten().map(argument).collect();
    let effect = if tool["annotations"]["readOnlyHint"] == true { " Read-only." } else { "" };
    format!(
        "| `{}` | {}{effect} | {} |\n",
        text(&tool["name"]),
        text(&tool["description"]),
        arguments.join("<br>")
    )
}
