//! What each hosted model can do and what it costs. `cargo xtask catalogue` refreshes `models.json` from LiteLLM's list.

use std::collections::HashMap;
use std::sync::LazyLock;

use jiff::civil::Date;
use jiff::tz::Offset;
use jiff::{Timestamp, ToSpan};
use serde::Deserialize;

use crate::limits::RETIREMENT_WARNING_DAYS;
use crate::provider::Preset;
use crate::{Effort, Provider, Usage};

/// By the provider's name, a slash, and the model's name there.
static MODELS: LazyLock<HashMap<&str, Facts>> =
    LazyLock::new(|| serde_json::from_str(include_str!("models.json")).expect("a valid catalogue"));

/// Only their makers serve these models, so a name means the same model at any gateway.
const CLOSED_MAKERS: [Provider; 3] = [Provider::OpenAi, Provider::Anthropic, Provider::Gemini];

/// What the catalogue says of one model.
#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Facts {
    /// Tokens in a prompt.
    pub context: usize,
    /// Tokens in a reply.
    pub reply: Option<u32>,
    pub images: bool,
    pub tools: bool,
    /// It can be held to a JSON Schema.
    pub schema: bool,
    pub caching: bool,
    /// It refuses a temperature and the other sampling settings.
    pub fixed_sampling: bool,
    pub thinking: Option<Thinking>,
    /// From the price of the shortest prompts up. Empty if it is not known.
    prices: Vec<Price>,
    /// The day on which its provider stops serving it.
    retires: Option<String>,
    successor: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Thinking {
    pub efforts: Vec<Effort>,
    pub by_default: bool,
    pub can_stop: bool,
    /// A Claude model that chooses how long to think, and takes no budget.
    pub adaptive: bool,
}

/// In dollars for a million tokens, for a prompt of more than `above` tokens.
#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
struct Price {
    above: u64,
    input: f64,
    output: f64,
    cache_read: Option<f64>,
    cache_write: Option<f64>,
}

/// A model that the catalogue knows.
#[derive(Debug, Clone, Copy)]
pub struct Entry {
    /// The provider under which it is listed.
    pub maker: Provider,
    pub facts: &'static Facts,
}

/// The model that `name` stands for at an endpoint of this provider's kind.
pub fn find(provider: Provider, name: &str) -> Option<Entry> {
    if provider == Provider::Ollama {
        return None;
    }
    let name = name.to_lowercase();
    // A router puts the maker first, and spells Claude's versions with a dot: `anthropic/claude-sonnet-5.6`.
    let bare = name.rsplit('/').next().unwrap_or(&name);
    let at_maker = |maker| listed(maker, bare).or_else(|| listed(maker, &bare.replace('.', "-")));
    CLOSED_MAKERS.into_iter().find_map(at_maker).or_else(|| listed(provider, &name))
}

fn listed(maker: Provider, name: &str) -> Option<Entry> {
    let facts = MODELS.get(format!("{}/{name}", Preset::of(maker).name).as_str())?;
    Some(Entry { maker, facts })
}

/// `model` as the router that knows `example` would name it.
fn spelled_like(example: &str, model: &str) -> String {
    let Some((maker, _)) = example.rsplit_once('/') else { return model.to_owned() };
    match model.rsplit_once('-') {
        Some((start, minor))
            if model.starts_with("claude") && start.ends_with(|last: char| last.is_ascii_digit()) =>
        {
            format!("{maker}/{start}.{minor}")
        }
        _ => format!("{maker}/{model}"),
    }
}

pub(crate) fn today() -> Date {
    Offset::UTC.to_datetime(Timestamp::now()).date()
}

impl Entry {
    fn retires(&self) -> Option<Date> {
        self.facts.retires.as_ref()?.parse().ok()
    }

    pub(crate) fn is_retired(&self, today: Date) -> bool {
        self.retires().is_some_and(|day| day <= today)
    }

    /// What to tell the user of a model that is retired, or soon will be.
    pub(crate) fn retirement(&self, name: &str, today: Date) -> Option<String> {
        let day = self.retires().filter(|day| *day <= today + RETIREMENT_WARNING_DAYS.days())?;
        let verb = if self.is_retired(today) { "was retired" } else { "will be retired" };
        Some(format!(
            "{name} {verb} on {day}. Use --model {} instead",
            spelled_like(name, self.successor(today))
        ))
    }

    /// A successor may have been retired in its turn. Where none is named, the provider's default stands in.
    fn successor(&self, today: Date) -> &'static str {
        let mut facts = self.facts;
        for _ in 0..MODELS.len() {
            let Some(name) = &facts.successor else { break };
            match listed(self.maker, name) {
                Some(next) if next.is_retired(today) => facts = next.facts,
                _ => return name,
            }
        }
        Preset::of(self.maker).default_model
    }

    /// The list price of one request, in millionths of a dollar.
    pub(crate) fn cost(&self, usage: &Usage) -> Option<u64> {
        let prices = &self.facts.prices;
        let price = prices.iter().rfind(|price| price.above < usage.input_tokens).or(prices.first())?;
        let fresh = usage
            .input_tokens
            .saturating_sub(usage.cache_read_tokens)
            .saturating_sub(usage.cache_write_tokens);
        let microdollars = fresh as f64 * price.input
            + usage.cache_read_tokens as f64 * price.cache_read.unwrap_or(price.input)
            + usage.cache_write_tokens as f64 * price.cache_write.unwrap_or(price.input)
            + usage.output_tokens as f64 * price.output;
        Some(microdollars.round() as u64)
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;
    use crate::provider::PRESETS;

    #[test]
    fn each_default_model_is_listed_with_tools_and_no_end() {
        for preset in PRESETS.iter().filter(|preset| preset.provider != Provider::Ollama) {
            let facts = find(preset.provider, preset.default_model).expect(preset.name).facts;
            assert!(facts.tools && facts.retires.is_none() && !facts.prices.is_empty(), "{}", preset.name);
        }
    }

    #[test]
    fn only_a_closed_model_is_known_by_its_name_at_any_gateway() {
        let maker = |provider, name| find(provider, name).map(|entry| entry.maker);
        assert_eq!(maker(Provider::OpenRouter, "Anthropic/claude-sonnet-5.6"), Some(Provider::Anthropic));
        assert_eq!(maker(Provider::OpenAi, "gemini-flash-latest"), Some(Provider::Gemini));
        assert_eq!(maker(Provider::DashScope, "deepseek-v4-pro"), Some(Provider::DashScope));
        assert_eq!(maker(Provider::OpenAi, "deepseek-v4-pro"), None);
        assert_eq!(maker(Provider::Ollama, "gpt-5"), None);
    }

    #[test]
    fn a_retired_model_names_a_successor_that_is_still_served() {
        let message = |provider, name, today| find(provider, name).unwrap().retirement(name, today);
        let new_year = date(2027, 1, 1);
        assert_eq!(
            message(Provider::OpenAi, "gpt-5", new_year).unwrap(),
            "gpt-5 was retired on 2026-12-11. Use --model gpt-6.2-sol instead"
        );
        assert!(
            message(Provider::DeepSeek, "deepseek-chat", new_year)
                .unwrap()
                .contains("--model deepseek-flash ")
        );
        assert!(
            message(Provider::DashScope, "qwen-plus", new_year)
                .unwrap()
                .contains("will be retired on 2027-03-01")
        );
        assert_eq!(message(Provider::DashScope, "qwen-plus", date(2026, 6, 1)), None);
        assert_eq!(
            spelled_like("anthropic/claude-sonnet-4.5", "claude-sonnet-5-5"),
            "anthropic/claude-sonnet-5.5"
        );
    }

    #[test]
    fn cached_tokens_and_long_prompts_have_their_own_prices() {
        let prices = vec![
            Price { above: 0, input: 2.0, output: 10.0, cache_read: Some(0.1), cache_write: None },
            Price { above: 1_000, input: 4.0, output: 15.0, ..Price::default() },
        ];
        let entry = Entry {
            maker: Provider::OpenAi,
            facts: Box::leak(Box::new(Facts { prices, ..Facts::default() })),
        };
        let usage =
            Usage { input_tokens: 1_000, cache_read_tokens: 900, output_tokens: 10, ..Usage::default() };
        assert_eq!(entry.cost(&usage), Some(200 + 90 + 100));
        assert_eq!(entry.cost(&Usage { input_tokens: 2_000, ..usage }), Some(8_000 + 150));
    }
}
