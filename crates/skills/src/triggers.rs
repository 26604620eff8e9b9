//! The words by which a task brings in a skill with no model's say.

use frontagent_text::single_spaced;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
pub struct Triggers {
    pub explicit: Vec<String>,
    pub keywords: Vec<String>,
    /// These veto the keywords.
    pub negative: Vec<String>,
}

pub(crate) const LISTS: [&str; 3] = ["explicit", "keywords", "negative"];

impl<'de> Deserialize<'de> for Triggers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::read(&Value::deserialize(deserializer)?, &mut Vec::new()))
    }
}

/// A string stands for a list with commas in it.
fn phrases(list: &Value, warnings: &mut Vec<String>) -> Vec<String> {
    let mut text = |item: &Value| match item {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(item.to_string()),
        _ => {
            warnings
                .push("a trigger is not text, and is ignored. Quote one that holds `#` or `:`".to_owned());
            None
        }
    };
    let all: Vec<_> = match list {
        Value::Null => Vec::new(),
        Value::Array(items) => items.iter().filter_map(text).collect(),
        one => text(one).unwrap_or_default().split([',', '，']).map(str::to_owned).collect(),
    };
    all.iter().map(|phrase| phrase.trim().to_owned()).filter(|phrase| !phrase.is_empty()).collect()
}

impl Triggers {
    /// A bare list stands for the keywords. `warnings` gains what is passed over.
    pub(crate) fn read(value: &Value, warnings: &mut Vec<String>) -> Self {
        let Value::Object(lists) = value else {
            return Self { keywords: phrases(value, warnings), ..Self::default() };
        };
        let mut triggers = Self::default();
        for (key, list) in lists {
            match key.to_lowercase().as_str() {
                "explicit" => triggers.explicit.extend(phrases(list, warnings)),
                "keywords" => triggers.keywords.extend(phrases(list, warnings)),
                "negative" => triggers.negative.extend(phrases(list, warnings)),
                _ => warnings
                    .push(format!("`{key}` is ignored, as `triggers` takes only {}", LISTS.join(", "))),
            }
        }
        triggers
    }

    /// The phrase of `task` that triggers the skill called `name`.
    pub(crate) fn fired_by(&self, name: &str, task: &str) -> Option<String> {
        let task = single_spaced(&task.to_lowercase());
        let first =
            |phrases: &[String]| phrases.iter().find(|phrase| holds(&task, &phrase.to_lowercase())).cloned();
        let by_keyword = || first(&self.keywords).filter(|_| first(&self.negative).is_none());
        call(&task, name)
            .or_else(|| first(&[format!("{name} skill")]))
            .or_else(|| first(&self.explicit))
            .or_else(by_keyword)
    }
}

/// `$testing` or `/testing`, unless it is part of a longer name or a path: `src/testing`, `/testing.ts`.
fn call(task: &str, name: &str) -> Option<String> {
    // From here up are the scripts with no spaces, and the punctuation that they use.
    let is_wide = |c: char| c >= '\u{2000}';
    let in_word = |c: char| c == '_' || (c.is_alphanumeric() && !is_wide(c));
    let stands_alone = |(at, call): (usize, &str)| {
        let starts = task[..at].chars().last().is_none_or(|c| match call.starts_with('/') {
            true => is_wide(c) || " ([`,;!?".contains(c),
            false => !in_word(c),
        });
        let after = &task[at + call.len()..];
        starts
            && !after.starts_with('/')
            && !after.strip_prefix(['.', '-', '?', '#']).unwrap_or(after).starts_with(in_word)
    };
    ['$', '/']
        .map(|sign| format!("{sign}{name}"))
        .into_iter()
        .find(|call| task.match_indices(call.as_str()).any(stands_alone))
}

/// As it is, or in the plural.
fn holds(text: &str, phrase: &str) -> bool {
    let takes_es = ["s", "x", "z", "ch", "sh", "o"].iter().any(|end| phrase.ends_with(end));
    let forms = [
        Some(phrase.to_owned()),
        Some(format!("{phrase}s")),
        takes_es.then(|| format!("{phrase}es")),
        phrase.strip_suffix('y').map(|stem| format!("{stem}ies")),
    ];
    forms.iter().flatten().any(|form| holds_whole(text, form))
}

/// As whole words. Chinese has no spaces, so there any place will do.
pub(crate) fn holds_whole(text: &str, phrase: &str) -> bool {
    let joins = |own: Option<char>, beside: Option<char>| {
        [own, beside].iter().all(|c| c.is_some_and(|c| c.is_ascii_alphanumeric()))
    };
    text.match_indices(phrase).any(|(at, _)| {
        !joins(phrase.chars().next(), text[..at].chars().last())
            && !joins(phrase.chars().last(), text[at + phrase.len()..].chars().next())
    })
}
