//! What a terminal sends for a key.

use anyhow::bail;

pub(crate) const END_OF_INPUT: &str = "\x04";
pub(crate) const INTERRUPT: &str = "\x03";

pub(crate) fn sequence(key: &str, application_keys: bool) -> anyhow::Result<String> {
    let name = key.to_lowercase().replace('-', "+").replace("control", "ctrl");
    let arrow = |letter| format!("\x1b{}{letter}", if application_keys { 'O' } else { '[' });
    Ok(match name.trim_start_matches("arrow") {
        "enter" | "return" => "\n".to_owned(),
        "space" => " ".to_owned(),
        "tab" => "\t".to_owned(),
        "escape" | "esc" => "\x1b".to_owned(),
        "backspace" => "\x7f".to_owned(),
        "up" => arrow('A'),
        "down" => arrow('B'),
        "right" => arrow('C'),
        "left" => arrow('D'),
        other => match other.strip_prefix("ctrl+").map(str::as_bytes) {
            Some([letter @ b'a'..=b'z']) => char::from(letter & 0x1f).to_string(),
            _ => bail!(
                "There is no key {key}. Use text, or Enter, Up, Down, Left, Right, Space, Tab, Escape, Backspace, Ctrl+C"
            ),
        },
    })
}
