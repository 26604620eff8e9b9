//! The model and the thinking switch for each purpose. Sources are read from the weakest up, and a value for
//! all purposes clears what weaker sources said about single ones.

use anyhow::anyhow;
use frontagent_llm::ModelSettings;
use frontagent_llm::purpose::PURPOSES;

use crate::Sources;
use crate::sources::{Setting, Switch};

pub(crate) fn apply(
    sources: &Sources,
    config_names_models: bool,
    model: &mut ModelSettings,
) -> anyhow::Result<()> {
    let Sources { flags, variables, config } = sources;
    for (purpose, name) in &config.model_for {
        let purpose = known(purpose, "model_for in config.toml")?;
        model.model_for.extend(config_names_models.then(|| (purpose, name.clone())));
    }
    let variable = variables.get("MODEL_FOR").filter(|_| flags.model.is_none());
    for entry in entries(variable).into_iter().chain(flagged(&flags.model_for, "--model-for")) {
        let pair = entry.value.split_once('=').filter(|(_, name)| !name.trim().is_empty());
        let (purpose, name) =
            pair.ok_or_else(|| entry.wrong("must be PURPOSE=NAME, such as plan=gpt-6.2-sol"))?;
        model.model_for.insert(known(purpose, &entry.source)?, name.trim().to_owned());
    }

    model.thinking = config.thinking.map(|Switch(on)| on);
    for (purpose, Switch(on)) in &config.thinking_for {
        model.thinking_for.insert(known(purpose, "thinking_for in config.toml")?, *on);
    }
    for mut source in [entries(variables.get("THINKING")), flagged(&flags.thinking, "--thinking")] {
        source.sort_by_key(|entry| entry.value.contains('='));
        for entry in source {
            let switch = |word: &str| word.parse().map(|Switch(on)| on).map_err(|rule| entry.wrong(rule));
            if let Some((purpose, word)) = entry.value.split_once('=') {
                model.thinking_for.insert(known(purpose, &entry.source)?, switch(word)?);
            } else {
                model.thinking = Some(switch(&entry.value)?);
                model.thinking_for.clear();
            }
        }
    }
    Ok(())
}

/// The items of a list with commas.
fn entries(list: Option<Setting>) -> Vec<Setting> {
    let Some(Setting { value, source }) = list else { return Vec::new() };
    value.split(',').filter_map(|item| Setting::new(Some(item), &source)).collect()
}

fn flagged(values: &[String], flag: &str) -> Vec<Setting> {
    entries(Setting::new(Some(&values.join(",")), flag))
}

fn known(purpose: &str, source: &str) -> anyhow::Result<String> {
    let found = PURPOSES.iter().find(|known| known.eq_ignore_ascii_case(purpose.trim()));
    let unknown = || anyhow!("{source} names the purpose `{purpose}`. Use one of {}", PURPOSES.join(", "));
    found.map(|&purpose| purpose.to_owned()).ok_or_else(unknown)
}
