//! Finding a button, link or field by the name that a person would give it.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::sight::straight;

const FIELDS: [&str; 6] = ["textbox", "searchbox", "combobox", "listbox", "spinbutton", "slider"];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Control {
    pub(super) role: String,
    pub(super) name: String,
    /// Some control before it has the same role and name.
    pub(super) is_later: bool,
    /// The step's own words for it.
    pub(super) asked_as: Option<String>,
    #[serde(skip)]
    pub(super) reference: String,
    /// `None` if it opens nothing.
    pub(super) is_expanded: Option<bool>,
}

/// Those in what `get_interactive_elements` returns.
pub(super) fn controls_in(outline: &str) -> Vec<Control> {
    static LINE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?m)^\s*([a-z]+(?: input)?)( "(?:[^"\\]|\\.)*")?(.*?) (ref=e[0-9]+)(.*)"#)
            .expect("valid")
    });
    let mut controls: Vec<Control> = Vec::new();
    for found in LINE.captures_iter(outline) {
        let quoted = found.get(2).and_then(|name| serde_json::from_str(name.as_str()).ok());
        let (role, name) = (found[1].to_owned(), quoted.unwrap_or_else(|| found[5].trim().to_owned()));
        let is_later = controls.iter().any(|other| (&other.role, &other.name) == (&role, &name));
        controls.push(Control {
            role,
            name,
            is_later,
            asked_as: None,
            reference: found[4].to_owned(),
            is_expanded: [("expanded", true), ("collapsed", false)]
                .iter()
                .find(|(word, _)| found[3].contains(word))
                .map(|(_, is)| *is),
        });
    }
    controls
}

/// The likeliest first: the name itself, then names that start with it, then those that hold it as words.
pub(super) fn named<'a>(controls: &'a [Control], wanted: &str, is_for_typing: bool) -> Vec<&'a Control> {
    let plain = |text: &str| {
        straight(text)
            .to_lowercase()
            .split(|c: char| c.is_whitespace() || c == '*')
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
    };
    let wanted = plain(wanted);
    let nearness = |control: &Control| {
        let name = plain(&control.name);
        let is_joined = |c: Option<char>| c.is_some_and(|c| c.is_ascii_alphanumeric());
        let mut places = name.match_indices(&wanted).map(|(at, _)| at);
        let at = places.find(|at| {
            !is_joined(name[..*at].chars().last()) && !is_joined(name[at + wanted.len()..].chars().next())
        })?;
        Some(if name == wanted {
            0
        } else if at == 0 {
            1
        } else {
            2
        })
    };
    let suitable =
        controls.iter().filter(|control| !is_for_typing || FIELDS.contains(&control.role.as_str()));
    let mut found: Vec<_> = suitable.filter_map(|control| Some((nearness(control)?, control))).collect();
    // A form's button is meant rather than the link of the same name that leads to the form.
    found.sort_by_key(|(nearness, control)| (*nearness, control.role != "button"));
    let best = found.first().map(|(nearness, _)| *nearness);
    found.into_iter().filter(|(nearness, _)| Some(*nearness) == best).map(|(_, control)| control).collect()
}

/// What a narrow page folds its navigation behind.
pub(super) fn menu_button(controls: &[Control]) -> Option<&Control> {
    let closed =
        || controls.iter().filter(|control| control.role == "button" && control.is_expanded != Some(true));
    ["sidebar", "navigation", "main menu", "menu", "菜单"]
        .iter()
        .find_map(|word| closed().find(|control| control.name.to_lowercase().contains(word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_finds_the_control_that_a_person_would_take() {
        let controls = controls_in(
            "link \"Sign in\" ref=e1 /login\nbutton \"Address book\" ref=e2\nbutton \"Add \\\"Mug\\\"\" ref=e3 in \"Mug\"\n\
             textbox \"Email *\" value \"a\" ref=e4\nbutton \"Sign in\" ref=e5\nbutton \"Email me\" ref=e6\nbutton \"加入购物车\" ref=e7",
        );
        for (wanted, is_for_typing, reference) in [
            ("sign IN", false, Some("ref=e5")),
            ("Add", false, Some("ref=e3")),
            ("Email", true, Some("ref=e4")),
            ("购物车", false, Some("ref=e7")),
            ("Sign in", true, None),
            ("dress", false, None),
        ] {
            assert_eq!(
                named(&controls, wanted, is_for_typing).first().map(|found| found.reference.as_str()),
                reference,
                "{wanted}"
            );
        }
    }
}
