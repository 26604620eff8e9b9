//! Adding our hooks to an agent's JSON config, and taking them out. All else stays as it was written.

use std::sync::LazyLock;

use anyhow::Context;
use frontagent_mcp_kit::edit::saved_like;
use frontagent_text::without_bom;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use regex::Regex;

use super::client::{Agent, Hook};

/// An older release would exit with 2, which blocks the user's prompt.
const NEVER_BLOCK: &str = " || exit 1";

/// Returns the command of every hook. It is the same for all agents, as Cursor then runs only one of its own and Claude Code's.
pub(super) fn command(program: &str) -> String {
    format!("{program} hooks run{NEVER_BLOCK}")
}

/// Whether `text` holds our command, wherever the program is.
pub(super) fn has_command(text: &str) -> bool {
    static COMMAND: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"frontagent'? hooks run\b").expect("valid"));
    COMMAND.is_match(text)
}

pub(super) fn with_hooks(agent: &Agent, old: &str, command: &str) -> anyhow::Result<String> {
    let document = parse(old)?;
    let top = document.object_value_or_create().context("it is not a JSON object")?;
    if agent.is_flat && top.get("version").is_none() {
        top.append("version", 1.into());
    }
    let events = top.object_value_or_create("hooks").context("`hooks` is not an object")?;
    for hook in &agent.hooks {
        let list = events.array_value_or_create(hook.event);
        let list = list.with_context(|| format!("`{}` is not a list", hook.event))?;
        // An entry keeps its place, by which Codex remembers its approval, and a timeout that the user has set.
        match our_handlers(&list).first() {
            Some(handler) if has_additions(handler) => {}
            Some(handler) => {
                handler.get("command").context("a hook has no command")?.set_value(command.into())
            }
            None => drop(list.append(entry(agent, hook, command))),
        }
    }
    Ok(saved(old, &document))
}

/// Returns `None` if the file would hold nothing more.
pub(super) fn without_hooks(old: &str) -> anyhow::Result<Option<String>> {
    let document = parse(old)?;
    let top = document.object_value();
    let events = top.as_ref().and_then(|top| top.object_value("hooks"));
    let (Some(top), Some(events)) = (top, events) else { return Ok(Some(old.to_owned())) };
    if !has_command(old) {
        return Ok(Some(old.to_owned()));
    }
    for event in events.properties() {
        let Some(list) = event.array_value().filter(|list| !our_handlers(list).is_empty()) else { continue };
        anyhow::ensure!(
            !our_handlers(&list).iter().any(has_additions),
            "you have added to a hook's command. Take `frontagent hooks run` out of it yourself"
        );
        for entry in list.elements().iter().filter_map(CstNode::as_object) {
            let Some(group) = entry.array_value("hooks") else { continue };
            let ours = our_handlers(&group).len();
            if ours > 0 && ours == group.elements().len() {
                entry.remove();
            }
        }
        for handler in our_handlers(&list) {
            handler.remove();
        }
        if list.elements().is_empty() {
            event.remove();
        }
    }
    if events.properties().is_empty()
        && let Some(hooks) = top.get("hooks")
    {
        let only_ours = if top.get("version").is_some() { 2 } else { 1 };
        if top.properties().len() == only_ours && !old.contains("//") && !old.contains("/*") {
            return Ok(None);
        }
        hooks.remove();
    }
    Ok(Some(saved(old, &document)))
}

/// Whether the user has put more in its command, such as a variable or a second program.
fn has_additions(handler: &CstObject) -> bool {
    static ALONE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^('.*frontagent'|\S*frontagent) hooks run$").expect("valid"));
    let command =
        handler.get("command").and_then(|command| command.value()?.as_string_lit()?.decoded_value().ok());
    !command.is_some_and(|command| ALONE.is_match(command.trim_end_matches(NEVER_BLOCK)))
}

fn parse(text: &str) -> anyhow::Result<CstRootNode> {
    let options = ParseOptions {
        allow_missing_commas: false,
        allow_loose_object_property_names: false,
        ..ParseOptions::default()
    };
    CstRootNode::parse(without_bom(text), &options).context("it is not valid JSON")
}

fn saved(old: &str, document: &CstRootNode) -> String {
    let new = document.to_string();
    if new == without_bom(old) { old.to_owned() } else { saved_like(old, &new) }
}

/// Returns those of a list, and of the groups in it, that run our command.
fn our_handlers(list: &CstArray) -> Vec<CstObject> {
    let mut handlers = Vec::new();
    for entry in list.elements().iter().filter_map(CstNode::as_object) {
        if let Some(group) = entry.array_value("hooks") {
            handlers.extend(our_handlers(&group));
        } else if entry.get("command").is_some_and(|command| has_command(&command.to_string())) {
            handlers.push(entry);
        }
    }
    handlers
}

fn entry(agent: &Agent, hook: &Hook, command: &str) -> CstInputValue {
    let field = |name: &str, value: CstInputValue| (name.to_owned(), value);
    let mut entry = Vec::from_iter(hook.matcher.map(|tools| field("matcher", tools.into())));
    let mut handler = vec![field("command", command.into()), field("timeout", hook.timeout_seconds.into())];
    if agent.is_flat {
        entry.append(&mut handler);
    } else {
        handler.insert(0, field("type", "command".into()));
        entry.push(field("hooks", CstInputValue::Array(vec![CstInputValue::Object(handler)])));
    }
    CstInputValue::Object(entry)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::commands::hooks::client::AGENTS;

    fn value_of(text: &str) -> Value {
        jsonc_parser::parse_to_serde_value(without_bom(text), &Default::default()).unwrap().unwrap()
    }

    #[test]
    fn hooks_go_in_once_and_come_out_leaving_the_file_as_it_was() {
        for agent in AGENTS {
            let theirs = json!({ "command": "./audit.sh" });
            let entry = if agent.is_flat { theirs } else { json!({ "hooks": [theirs] }) };
            let clean = format!(
                "{:#}\n",
                json!({ "version": 1, "hooks": { agent.hooks[2].event: [entry], "Other": [] } })
            );
            let commented = clean.replacen('{', "{ // Ours", 1);
            let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
            for old in [clean, commented, windows] {
                let moved = with_hooks(agent, &old, &command("'/opt/a b/frontagent'")).unwrap();
                let new = with_hooks(agent, &moved, &command("frontagent")).unwrap();
                assert_eq!(new, with_hooks(agent, &old, &command("frontagent")).unwrap());
                assert_eq!(new.matches("hooks run").count(), 3);
                assert_eq!(value_of(&new)["hooks"][agent.hooks[2].event][0], entry);
                assert_eq!(without_hooks(&new).unwrap().unwrap(), old);
            }
            let alone = with_hooks(agent, "", &command("frontagent")).unwrap();
            assert_eq!(without_hooks(&alone).unwrap(), None);
        }
    }

    #[test]
    fn a_handler_that_shares_our_group_stays() {
        let group = json!({ "hooks": [{ "command": command("frontagent") }, { "command": "say done" }] });
        let left = without_hooks(&json!({ "hooks": { "Stop": [group] } }).to_string()).unwrap().unwrap();
        assert_eq!(
            value_of(&left),
            json!({ "hooks": { "Stop": [{ "hooks": [{ "command": "say done" }] }] } })
        );
    }

    #[test]
    fn a_config_of_another_shape_is_refused_with_the_cause() {
        for (text, cause) in [
            ("{", "not valid JSON"),
            ("[]", "not a JSON object"),
            (r#"{"hooks":{"Stop":1}}"#, "`Stop` is not a list"),
        ] {
            frontagent_testkit::assert_has(with_hooks(AGENTS[0], text, "x").unwrap_err().to_string(), cause);
        }
    }
}
