//! A provider's own key and headers, from the variables that its SDK reads.

use std::collections::BTreeSet;

use anyhow::bail;
use frontagent_llm::provider::{PRESETS, Preset};
use frontagent_llm::{ApiKey, ModelSettings, Provider};

use crate::Sources;
use crate::sources::is_ours;
use crate::sources::{Setting, Variables};

const ANTHROPIC_TOKEN: &str = "ANTHROPIC_AUTH_TOKEN";
/// Apps keep the keys of Google's other services under this name, so it is the last thing that chooses a provider.
pub(crate) const GOOGLE_KEY: &str = "GOOGLE_API_KEY";
const OPENAI_HEADERS: [(&str, &str); 2] =
    [("OPENAI_ORG_ID", "OpenAI-Organization"), ("OPENAI_PROJECT_ID", "OpenAI-Project")];
const OWN_HEADERS: &str = "FRONTAGENT_CUSTOM_HEADERS";

/// Every variable that may hold a model's key or headers. No command gets one.
pub fn secret_variables() -> Vec<String> {
    let fixed =
        ["FRONTAGENT_API_KEY", "API_KEY", OWN_HEADERS, ANTHROPIC_TOKEN, GOOGLE_KEY, "OPENAI_ADMIN_KEY"];
    let mut names: Vec<_> = fixed.map(String::from).into();
    names.extend(OPENAI_HEADERS.map(|(variable, _)| variable.to_owned()));
    for preset in &PRESETS {
        names.extend(["API_KEY", "CUSTOM_HEADERS"].map(|suffix| preset.variable(suffix)));
    }
    names
}

/// Returns the variables that choose a model and let it be used: each provider's key, and whichever others are set now.
pub fn model_variables() -> Vec<String> {
    let mut names: BTreeSet<_> = PRESETS.iter().map(|preset| preset.variable("API_KEY")).collect();
    names.insert("FRONTAGENT_API_KEY".to_owned());
    let secrets = secret_variables();
    for name in std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()) {
        if secrets.contains(&name) || is_ours(&name) {
            names.insert(name);
        }
    }
    names.into_iter().collect()
}

/// Whether a variable that is this provider's alone names its key or its address.
pub(crate) fn is_set_up(preset: &Preset, variables: &Variables) -> bool {
    let has_key = own_key(preset, variables).is_some_and(|key| key.source != GOOGLE_KEY);
    has_key || variables.exactly(&preset.variable("BASE_URL")).is_some()
}

pub(crate) fn own_key(preset: &Preset, variables: &Variables) -> Option<Setting> {
    let key = variables.exactly(&preset.variable("API_KEY"));
    match preset.provider {
        Provider::Anthropic => variables.exactly(ANTHROPIC_TOKEN).or(key),
        Provider::Gemini => key.or(variables.exactly(GOOGLE_KEY)),
        _ => key,
    }
}

pub(crate) fn api_key(key: &Setting) -> ApiKey {
    if key.source == ANTHROPIC_TOKEN {
        ApiKey::token(&key.value, &key.source)
    } else {
        ApiKey::new(&key.value, &key.source)
    }
}

/// For a request to the provider's own address, or to the one in its own variable.
pub(crate) fn add_own_headers(
    preset: &Preset,
    variables: &Variables,
    model: &mut ModelSettings,
) -> anyhow::Result<()> {
    let mut single = Vec::new();
    if preset.provider == Provider::OpenAi {
        single.extend(OPENAI_HEADERS);
    }
    // With both set, Anthropic's SDK sends both.
    if model.api_key.as_ref().is_some_and(|key| key.setting() == ANTHROPIC_TOKEN) {
        single.push(("ANTHROPIC_API_KEY", "x-api-key"));
    }
    for (variable, header) in single {
        if let Some(setting) = variables.exactly(variable) {
            model.headers.push((header.to_owned(), api_key(&setting)));
        }
    }
    add_lines(variables.exactly(&preset.variable("CUSTOM_HEADERS")), model)
}

/// The headers that are meant for whichever endpoint is chosen. They come last, and so win.
pub(crate) fn add_given_headers(sources: &Sources, model: &mut ModelSettings) -> anyhow::Result<()> {
    add_lines(sources.variables.exactly(OWN_HEADERS), model)?;
    add_lines(Setting::new(Some(&sources.flags.header.join("\n")), "--header"), model)
}

fn add_lines(lines: Option<Setting>, model: &mut ModelSettings) -> anyhow::Result<()> {
    let Some(Setting { value: lines, source }) = lines else { return Ok(()) };
    for line in lines.lines().filter(|line| !line.trim().is_empty()) {
        // The line may hold a key, so the message doesn't quote it.
        let Some((name, value)) = line.split_once(':') else {
            bail!("{source} must have one header a line, such as `X-Team: web`");
        };
        model.headers.push((name.trim().to_owned(), ApiKey::new(value.trim(), &source)));
    }
    Ok(())
}
