//! Keys by name, as WebDriver's actions.

use anyhow::Context;
use fantoccini::key::Key;
use serde_json::{Value, json};

/// Presses each key of `Control+Shift+a` in turn, and lets them go in reverse.
pub(crate) fn chord(text: &str) -> anyhow::Result<Value> {
    let (held, last) = match text.strip_suffix('+') {
        Some(held) if held.is_empty() || held.ends_with('+') => (held, "+"),
        _ => text.rsplit_once('+').unwrap_or(("", text)),
    };
    let names = held.split('+').filter(|name| !name.is_empty()).chain([last]);
    let keys: Option<Vec<_>> = names.map(|name| code(if name == " " { name } else { name.trim() })).collect();
    let mut keys = keys.with_context(|| {
        format!("There is no key {text}. Give one character or a name such as Enter, Tab, ArrowDown or Control+a. For text, use browser_type")
    })?;
    // `Control+A` is written for the key, not for the capital.
    if keys.len() > 1 && !keys.contains(&Key::Shift.into()) {
        keys.iter_mut().for_each(char::make_ascii_lowercase);
    }
    let downs = keys.iter().map(|key| json!({ "type": "keyDown", "value": key }));
    let ups = keys.iter().rev().map(|key| json!({ "type": "keyUp", "value": key }));
    Ok(json!({ "type": "key", "id": "keyboard", "actions": downs.chain(ups).collect::<Vec<_>>() }))
}

fn code(name: &str) -> Option<char> {
    if let Ok(character) = name.parse() {
        return Some(character);
    }
    let key = match name.to_lowercase().trim_start_matches("arrow") {
        "space" => return Some(' '),
        // WebDriver's own Enter is the one on the number pad.
        "enter" | "return" => Key::Return,
        "tab" => Key::Tab,
        "escape" | "esc" => Key::Escape,
        "backspace" => Key::Backspace,
        "delete" | "del" => Key::Delete,
        "insert" => Key::Insert,
        "up" => Key::Up,
        "down" => Key::Down,
        "left" => Key::Left,
        "right" => Key::Right,
        "home" => Key::Home,
        "end" => Key::End,
        "pageup" => Key::PageUp,
        "pagedown" => Key::PageDown,
        "shift" => Key::Shift,
        "control" | "ctrl" => Key::Control,
        "alt" | "option" => Key::Alt,
        "meta" | "cmd" | "command" => Key::Meta,
        other => {
            let number =
                other.strip_prefix('f')?.parse::<u32>().ok().filter(|number| (1..=12).contains(number))?;
            return char::from_u32(u32::from(char::from(Key::F1)) + number - 1);
        }
    };
    Some(key.into())
}
