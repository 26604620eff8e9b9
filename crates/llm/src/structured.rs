//! Replies that are JSON.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// The schema of `T` in the subset that strict endpoints accept: inline, closed, and every field required.
pub fn strict_schema<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07()
        .with(|settings| {
            settings.inline_subschemas = true;
            settings.meta_schema = None;
        })
        .with_transform(RecursiveTransform(tighten));
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

fn tighten(schema: &mut Schema) {
    for key in ["title", "default", "format"] {
        schema.remove(key);
    }
    if let Some(choices) = schema.remove("oneOf") {
        schema.insert("anyOf".into(), choices);
    }
    if let Some(only) = schema.remove("const") {
        schema.insert("enum".into(), json!([only]));
    }
    if let Some(fields) = schema.get("properties").and_then(Value::as_object) {
        schema.insert("required".into(), json!(fields.keys().collect::<Vec<_>>()));
        schema.insert("additionalProperties".into(), json!(false));
    }
}

/// Reads the JSON object in a reply, past any fence or prose around it. The error is meant for the model.
pub fn parse<T: DeserializeOwned>(reply: &str) -> Result<T, String> {
    let opens_object = |at: &usize| reply[at + 1..].trim_start().starts_with(['"', '}']);
    let start = reply
        .match_indices('{')
        .map(|(at, _)| at)
        .find(opens_object)
        .ok_or("the reply holds no JSON object")?;
    let mut json = serde_json::Deserializer::from_str(&reply[start..]);
    serde_path_to_error::deserialize(&mut json).map_err(|error| error.to_string())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn json_is_found_in_any_wrapping(before in "(\\{x\\}|[a-zé `\n:])*", text in "\\PC*", after in "\\PC*") {
            let value = json!({ "text": text });
            prop_assert_eq!(parse::<Value>(&format!("{before}{value}{after}")), Ok(value));
        }
    }
}
