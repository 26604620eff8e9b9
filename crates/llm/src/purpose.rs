//! The model and the thinking switch that each kind of request gets.

use std::collections::BTreeMap;

use crate::ModelSettings;

/// Its own sampling wins over the settings for all, and it thinks only if told to by name.
pub const REWRITE: &str = "rewrite";
pub const PURPOSES: [&str; 23] = [
    "plan",
    "classify",
    "code",
    "repair",
    "heal",
    "judge",
    "answer",
    "improve",
    REWRITE,
    "chat",
    "compact",
    "team",
    "review",
    "suggest",
    "title",
    "sharpen",
    "features",
    "design",
    "redesign",
    "consistency",
    "evaluate",
    "change",
    "draw",
];

pub fn model<'a>(settings: &'a ModelSettings, purpose: &str) -> &'a str {
    chosen(&settings.model_for, purpose).unwrap_or(&settings.model)
}

/// Every model that the settings name, once each, with the main one first.
pub fn models(settings: &ModelSettings) -> Vec<&str> {
    let mut models = vec![settings.model.as_str()];
    for model in settings.model_for.values() {
        if !models.contains(&model.as_str()) {
            models.push(model);
        }
    }
    models
}

pub(crate) fn thinking(settings: &ModelSettings, purpose: &str) -> Option<bool> {
    chosen(&settings.thinking_for, purpose).copied().or(if purpose == REWRITE {
        Some(false)
    } else {
        settings.thinking
    })
}

fn chosen<'a, T>(choices: &'a BTreeMap<String, T>, purpose: &str) -> Option<&'a T> {
    let kin = match purpose {
        "repair" | "team" | "draw" => "code",
        "redesign" | "change" => "design",
        "compact" | "suggest" | "title" => "chat",
        "heal" | "classify" | "answer" | "improve" | "sharpen" | "features" => "plan",
        other => other,
    };
    choices.get(purpose).or(choices.get(kin))
}
