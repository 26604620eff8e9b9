//! Editing a config in place. An entry that is there keeps all but its program and its root.

use anyhow::Context;
use frontagent_mcp_kit::edit::saved_like;
use frontagent_settings::model_variables;
use frontagent_text::without_bom;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use toml_edit::{Array, DocumentMut, Item, Table, Value};

use super::{Entry, McpClient};

/// Zed and Codex give up on a call after a minute, unless the entry says otherwise.
const AGENT_TIMEOUT_SECONDS: i64 = 3600;

pub(super) fn merged(client: McpClient, old: &str, entries: &[Entry]) -> anyhow::Result<String> {
    let text = without_bom(old);
    let new = if client == McpClient::Codex {
        in_toml(client, text, entries)?
    } else {
        in_json(client, text, entries)?
    };
    Ok(if new == text { old.to_owned() } else { saved_like(old, &new) })
}

impl Entry {
    fn args(&self) -> impl Iterator<Item = &str> {
        self.lead.iter().copied().chain([self.root.as_str()]).chain(self.flags.iter().copied())
    }

    /// Whether the argument in the root's place is the root of another project.
    fn replaces(&self, first: &str) -> bool {
        first != self.root && !first.starts_with('-') && first != "serve"
    }
}

fn in_json(client: McpClient, text: &str, entries: &[Entry]) -> anyhow::Result<String> {
    let options = ParseOptions {
        allow_missing_commas: false,
        allow_loose_object_property_names: false,
        ..ParseOptions::default()
    };
    let document = CstRootNode::parse(text, &options).context("it is not valid JSON")?;
    let object_in = |outer: &CstObject, key: &str| {
        outer.object_value_or_create(key).with_context(|| format!("`{key}` is not an object"))
    };
    let servers = object_in(
        &document.object_value_or_create().context("it is not a JSON object")?,
        client.servers_key(),
    )?;
    for entry in entries {
        let server = object_in(&servers, &entry.name)?;
        if client == McpClient::Vscode && server.get("type").is_none() {
            server.append("type", "stdio".into());
        }
        match server.get("command") {
            Some(command) => command.set_value(entry.command.as_str().into()),
            None => drop(server.append("command", entry.command.as_str().into())),
        }
        if client == McpClient::Zed && entry.is_agent && server.get("timeout").is_none() {
            server.append("timeout", AGENT_TIMEOUT_SECONDS.into());
        }
        let Some(args) = server.get("args") else {
            server.append("args", CstInputValue::Array(entry.args().map(Into::into).collect()));
            continue;
        };
        let first =
            args.array_value().and_then(|args| args.elements().get(entry.lead.len())?.as_string_lit());
        if let Some(first) =
            first.filter(|first| first.decoded_value().is_ok_and(|first| entry.replaces(&first)))
        {
            first.replace_with(entry.root.as_str().into());
        }
    }
    Ok(document.to_string())
}

fn in_toml(client: McpClient, text: &str, entries: &[Entry]) -> anyhow::Result<String> {
    let mut document: DocumentMut = text.parse().context("it is not valid TOML")?;
    let mut heading_only = Table::new();
    heading_only.set_implicit(true);
    let servers = document.entry(client.servers_key()).or_insert(Item::Table(heading_only));
    let new_server = if servers.is_inline_table() {
        toml_edit::value(toml_edit::InlineTable::new())
    } else {
        toml_edit::table()
    };
    let servers =
        servers.as_table_like_mut().with_context(|| format!("`{}` is not a table", client.servers_key()))?;
    for entry in entries {
        let server = servers.entry(&entry.name).or_insert(new_server.clone());
        let server =
            server.as_table_like_mut().with_context(|| format!("`{}` is not a table", entry.name))?;
        let command = server.entry("command").or_insert(toml_edit::value(&entry.command));
        command.as_value_mut().into_iter().for_each(|command| set_text(command, &entry.command));
        let args = server.entry("args").or_insert(toml_edit::value(Array::from_iter(entry.args())));
        let first = args.as_array_mut().and_then(|args| args.get_mut(entry.lead.len()));
        if let Some(first) = first.filter(|first| first.as_str().is_some_and(|first| entry.replaces(first))) {
            set_text(first, &entry.root);
        }
        if entry.is_agent {
            server.entry("tool_timeout_sec").or_insert(toml_edit::value(AGENT_TIMEOUT_SECONDS));
            // Codex hands a server only the variables that it is told of. Their values stay out of the file.
            server.entry("env_vars").or_insert(toml_edit::value(Array::from_iter(model_variables())));
        }
    }
    Ok(document.to_string())
}

/// The comments around a value stay.
fn set_text(value: &mut Value, text: &str) {
    if value.as_str() != Some(text) {
        let decor = value.decor().clone();
        *value = text.into();
        *value.decor_mut() = decor;
    }
}
