//! The words by which a task brings in a skill with no model's say.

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

/// A bare list stands for the keywords, and a string for a list with commas in it.
impl<'de> Deserialize<'de> for Triggers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let phrases = |value: &Value| -> Vec<String> {
            let text = |item: &Value| item.as_str().map_or_else(|| item.to_string(), str::to_owned);
            let all = match value {
                Value::Null => Vec::new(),
                Value::Array(items) => items.iter().map(text).collect(),
                one => text(one).split([',', '，']).map(str::to_owned).collect(),
            };
            all.iter().map(|phrase| phrase.trim().to_owned()).filter(|phrase| !phrase.is_empty()).collect()
        };
        Ok(match Value::deserialize(deserializer)? {
            Value::Object(lists) => {
                let list = |name: &str| {
                    lists
                        .iter()
                        .filter(|(key, _)| key.eq_ignore_ascii_case(name))
                        .flat_map(|(_, list)| phrases(list))
                        .collect()
                };
                Self { explicit: list("explicit"), keywords: list("keywords"), negative: list("negative") }
            }
            list => Self { keywords: phrases(&list), ..Self::default() },
        })
    }
}

impl Triggers {
    /// The phrase of `task` that triggers the skill called `name`.
    pub(crate) fn fired_by(&self, name: &str, task: &str) -> Option<String> {
        let task = task.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
        let first =
            |phrases: &[String]| phrases.iter().find(|phrase| holds(&task, &phrase.to_lowercase())).cloned();
        // `/testing` calls the skill, and `src/testing` or `/testing/a.ts` doesn't.
        let mut words = task.split(' ').map(|word| word.trim_end_matches([',', '.', ':', ';']));
        let called = words
            .find(|word| word.strip_prefix(['$', '/']).is_some_and(|rest| rest.eq_ignore_ascii_case(name)));
        let by_keyword = || first(&self.keywords).filter(|_| first(&self.negative).is_none());
        called
            .map(str::to_owned)
            .or_else(|| first(&[format!("{name} skill")]))
            .or_else(|| first(&self.explicit))
            .or_else(by_keyword)
    }
}

/// As whole words, or their plural. Chinese has no spaces, so there any place will do.
fn holds(text: &str, phrase: &str) -> bool {
    let joins = |own: Option<char>, beside: Option<char>| {
        [own, beside].iter().all(|c| c.is_some_and(|c| c.is_ascii_alphanumeric()))
    };
    text.match_indices(phrase).any(|(at, _)| {
        let after = &text[at + phrase.len()..];
        !joins(phrase.chars().next(), text[..at].chars().last())
            && !joins(phrase.chars().last(), after.strip_prefix('s').unwrap_or(after).chars().next())
    })
}
