//! Sampling, sizes and patience.

use std::fmt::Display;
use std::ops::RangeBounds;
use std::str::FromStr;
use std::time::Duration;

use frontagent_llm::ModelSettings;

use crate::Sources;
use crate::sources::{Setting, Switch};

pub(crate) fn apply(sources: &Sources, model: &mut ModelSettings) -> anyhow::Result<()> {
    let Sources { flags, variables, config } = sources;
    model.max_tokens = number(sources, "MAX_TOKENS", flags.max_tokens, config.max_tokens, 1..)?;
    model.temperature = number(sources, "TEMPERATURE", flags.temperature, config.temperature, 0.0..=2.0)?;
    model.top_p = number(sources, "TOP_P", flags.top_p, config.top_p, 0.0..=1.0)?;
    model.top_k = number(sources, "TOP_K", flags.top_k, config.top_k, 0..)?;
    model.context_tokens = context_tokens(sources)?.unwrap_or(model.listed_context_tokens());
    let timeout = number(sources, "LLM_TIMEOUT_MS", None, config.llm_timeout_ms, 1..)?;
    model.idle_timeout = timeout.map_or(model.idle_timeout, Duration::from_millis);
    let retries = number(sources, "LLM_TIMEOUT_RETRIES", None, config.llm_timeout_retries, 0..)?;
    model.retries = retries.unwrap_or(model.retries);

    let effort = Setting::new(flags.effort.as_deref(), "--effort")
        .or_else(|| variables.exactly("FRONTAGENT_EFFORT"))
        .or_else(|| Setting::new(config.effort.as_deref(), "effort in config.toml"));
    model.effort = effort.map(|given| given.value.parse().map_err(|rule| given.wrong(rule))).transpose()?;

    let vision = Setting::new(flags.vision.as_deref(), "--vision").or_else(|| variables.get("VISION"));
    let vision = vision.map(|given| given.value.parse().map_err(|rule| given.wrong(rule))).transpose()?;
    model.vision = vision.or(config.vision).map(|Switch(on)| on);
    Ok(())
}

pub(crate) fn context_tokens(sources: &Sources) -> anyhow::Result<Option<usize>> {
    number(sources, "CONTEXT_TOKENS", sources.flags.context_tokens, sources.config.context_tokens, 1..)
}

/// From the flag, the variable `name` or the config file, whichever is first set.
fn number<T: FromStr + Display + PartialOrd>(
    sources: &Sources,
    name: &str,
    flag: Option<T>,
    saved: Option<T>,
    range: impl RangeBounds<T>,
) -> anyhow::Result<Option<T>> {
    let from = |value: Option<T>, source| value.map(|value| Setting { value: value.to_string(), source });
    let key = name.to_lowercase();
    let given = from(flag, format!("--{}", key.replace('_', "-")))
        .or_else(|| sources.variables.get(name))
        .or_else(|| from(saved, format!("{key} in config.toml")));
    given.map(|given| given.within(range)).transpose()
}
