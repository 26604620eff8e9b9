//! `cargo xtask catalogue`: the snapshot of what each model can do, from the list that LiteLLM keeps.
//!
//! `newer.json` has the models that a provider's SDK names and that list still lacks. Each is `like` a listed one,
//! at its own prices, and counts only until the list has it.

mod facts;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, ensure};
use serde_json::{Map, Value};

use crate::shell::{Run, command, repository, say};

const SNAPSHOT: &str = "crates/llm/src/catalogue/models.json";
const IN_PACKAGE: &str = "litellm/model_prices_and_context_window_backup.json";

pub(crate) fn refresh(list: Option<&Path>) -> anyhow::Result<()> {
    let text = match list {
        Some(file) => {
            std::fs::read_to_string(file).with_context(|| format!("can't read {}", file.display()))?
        }
        None => newest_list()?,
    };
    let list: Map<String, Value> = serde_json::from_str(&text).context("the list is not a JSON object")?;
    let models = snapshot(&list)?;
    let lines: Vec<_> =
        models.iter().map(|(name, facts)| format!("{}: {facts}", Value::from(name.as_str()))).collect();
    std::fs::write(repository().join(SNAPSHOT), format!("{{\n{}\n}}\n", lines.join(",\n")))?;
    say(&format!(
        "Wrote {} models to {SNAPSHOT}. `cargo nextest run catalogue` checks the defaults",
        models.len()
    ));
    Ok(())
}

/// The package is only unpacked. None of its code runs.
fn newest_list() -> anyhow::Result<String> {
    say("Downloading LiteLLM's package with pip");
    let folder = tempfile::tempdir()?;
    let download = "python3 -m pip download --quiet --no-deps --only-binary=:all: litellm --dest";
    command(download).arg(folder.path()).run()?;
    let wheel = folder.path().read_dir()?.next().context("pip downloaded nothing")??.path();
    command("python3 -m zipfile --extract").arg(wheel).arg(folder.path()).run()?;
    std::fs::read_to_string(folder.path().join(IN_PACKAGE))
        .with_context(|| format!("the package has no {IN_PACKAGE}"))
}

fn snapshot(list: &Map<String, Value>) -> anyhow::Result<BTreeMap<String, Value>> {
    let mut models = BTreeMap::new();
    for (name, listed) in list {
        models.extend(facts::of(name, listed));
    }
    ensure!(!models.is_empty(), "the list has no model of any provider of ours");

    let newer: BTreeMap<String, Value> = serde_json::from_str(include_str!("newer.json"))?;
    for (name, known) in newer {
        let like = list.get(known["like"].as_str().unwrap_or_default());
        if let Some((key, mut facts)) = like.and_then(|like| facts::of(&name, like)) {
            facts["prices"] = known["prices"].clone();
            if let Some(facts) = facts.as_object_mut() {
                facts.retain(|field, _| field != "retires" && field != "successor");
            }
            models.entry(key).or_insert(facts);
        }
    }
    Ok(models)
}
