//! One entry of LiteLLM's list, as the `Facts` of `frontagent-llm`.

use serde_json::{Value, json};

/// LiteLLM's names for them are ours too.
const PROVIDERS: [&str; 6] = ["openai", "anthropic", "gemini", "deepseek", "dashscope", "openrouter"];

/// The model's key in the snapshot, and its facts. `None` unless a provider of ours serves it for chat.
pub(super) fn of(name: &str, listed: &Value) -> Option<(String, Value)> {
    let provider = listed["litellm_provider"].as_str().filter(|provider| PROVIDERS.contains(provider))?;
    if !matches!(listed["mode"].as_str()?, "chat" | "responses") || name.starts_with("ft:") {
        return None;
    }
    let own_name = |name: &str| name.trim_start_matches(&format!("{provider}/")).to_lowercase();
    let facts = without_defaults(json!({
        "context": listed["max_input_tokens"].as_u64()?,
        "reply": listed["max_output_tokens"].as_u64(),
        "images": listed["supports_vision"] == true,
        // Where the list is silent, tools are tried.
        "tools": listed["supports_function_calling"] != false,
        "schema": listed["supports_response_schema"] == true,
        "caching": listed["supports_prompt_caching"] == true,
        "fixedSampling": listed["supports_sampling_params"] == false,
        "thinking": thinking(provider, listed),
        "prices": prices(listed),
        "retires": listed["deprecation_date"],
        "successor": listed["successor_model"].as_str().map(own_name),
    }));
    Some((format!("{provider}/{}", own_name(name)), facts))
}

fn thinking(provider: &str, listed: &Value) -> Option<Value> {
    if listed["supports_reasoning"] != true {
        return None;
    }
    let always = listed["thinking_always_on"] == true;
    let (by_default, can_stop) = match provider {
        "anthropic" => (always || listed["thinking_on_by_default"] == true, !always),
        "openai" | "gemini" => (listed["default_reasoning_effort"] != "none", has_effort(listed, "none")),
        _ => (false, true),
    };
    Some(without_defaults(json!({
        "efforts": efforts(provider, listed),
        "byDefault": by_default,
        "canStop": can_stop,
        "adaptive": listed["supports_adaptive_thinking"] == true,
    })))
}

fn efforts(provider: &str, listed: &Value) -> Vec<&'static str> {
    match provider {
        // The list has no levels for these two, whose SDKs say this.
        "deepseek" => vec!["low", "high", "max"],
        "dashscope" => Vec::new(),
        "anthropic" if listed["supports_output_config"] != true => Vec::new(),
        _ => {
            let levels = ["minimal", "low", "medium", "high", "xhigh", "max"];
            levels.into_iter().filter(|level| has_effort(listed, level)).collect()
        }
    }
}

fn has_effort(listed: &Value, level: &str) -> bool {
    if let Some(levels) = listed["reasoning_effort_levels"].as_array() {
        return levels.contains(&json!(level));
    }
    let is_usual = ["low", "medium", "high"].contains(&level);
    listed[format!("supports_{level}_reasoning_effort")].as_bool().unwrap_or(is_usual)
}

/// The list gives the prices of longer prompts either as tiers, or in fields such as `…_above_272k_tokens`.
fn prices(listed: &Value) -> Vec<Value> {
    if let Some(tiers) = listed["tiered_pricing"].as_array() {
        let above = |tier: &Value| tier["range"][0].as_f64().unwrap_or_default() as u64;
        return tiers.iter().filter_map(|tier| price(tier, above(tier), "")).collect();
    }
    let fields = listed.as_object().into_iter().flatten();
    let mut thousands: Vec<u64> = fields
        .filter_map(|(field, _)| {
            field.strip_prefix("input_cost_per_token_above_")?.strip_suffix("k_tokens")?.parse().ok()
        })
        .collect();
    thousands.sort_unstable();
    let longer =
        thousands.iter().filter_map(|count| price(listed, count * 1_000, &format!("_above_{count}k_tokens")));
    price(listed, 0, "").into_iter().chain(longer).collect()
}

fn price(listed: &Value, above: u64, suffix: &str) -> Option<Value> {
    // Rounding keeps out the noise of binary fractions.
    let per_million = |field: &str| Some((listed[format!("{field}{suffix}")].as_f64()? * 1e12).round() / 1e6);
    Some(without_defaults(json!({
        "above": above,
        "input": per_million("input_cost_per_token")?,
        "output": per_million("output_cost_per_token")?,
        "cacheRead": per_million("cache_read_input_token_cost"),
        "cacheWrite": per_million("cache_creation_input_token_cost").filter(|cost| *cost > 0.0),
    })))
}

fn without_defaults(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| ![Value::Null, json!(false), json!(0), json!([])].contains(value));
    }
    object
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_keeps_what_a_request_depends_on() {
        let listed = json!({
            "litellm_provider": "gemini", "mode": "chat", "max_input_tokens": 9, "supports_reasoning": true,
            "supports_low_reasoning_effort": false, "supports_max_reasoning_effort": true,
            "input_cost_per_token": 3e-7, "output_cost_per_token": 1e-6,
            "input_cost_per_token_above_2k_tokens": 6e-7, "output_cost_per_token_above_2k_tokens": 2e-6,
            "deprecation_date": "2030-01-01", "successor_model": "gemini/next",
        });
        let expected = json!({
            "context": 9, "tools": true, "thinking": { "efforts": ["medium", "high", "max"], "byDefault": true },
            "prices": [{ "input": 0.3, "output": 1.0 }, { "above": 2000, "input": 0.6, "output": 2.0 }],
            "retires": "2030-01-01", "successor": "next",
        });
        assert_eq!(of("gemini/One", &listed), Some(("gemini/one".to_owned(), expected)));
        assert_eq!(
            of("a", &json!({ "litellm_provider": "openai", "mode": "embedding", "max_input_tokens": 9 })),
            None
        );
    }
}
