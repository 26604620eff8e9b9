//! Replies that are JSON.

mod coerce;
mod extract;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub use self::coerce::normalised;
pub use self::extract::parse_value;
pub(crate) use self::extract::{leading_value, whole_value};

const NEEDLESS_KEYWORDS: [&str; 6] =
    ["title", "default", "format", "minimum", "maximum", "additionalProperties"];

/// The schema of `T` in the subset that strict endpoints accept: inline, closed, and every field required.
pub fn strict_schema<T: JsonSchema>() -> Value {
    inline_schema::<T>(tighten)
}

/// The schema of `T` as a tool's arguments: inline, with one type for each field and no needless keyword.
pub(crate) fn arguments_schema<T: JsonSchema>() -> Value {
    inline_schema::<T>(simplify)
}

fn inline_schema<T: JsonSchema>(transform: fn(&mut Schema)) -> Value {
    let mut settings = SchemaSettings::draft07().with_transform(RecursiveTransform(transform));
    settings.inline_subschemas = true;
    settings.meta_schema = None;
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

fn simplify(schema: &mut Schema) {
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.retain(|keyword, _| !NEEDLESS_KEYWORDS.contains(&keyword.as_str()));
    // A field that may be null is simply not required, and its real type comes first.
    if let Some(Value::Array(types)) = keywords.get_mut("type") {
        keywords["type"] = types.swap_remove(0);
    }
    if let Some(Value::Array(values)) = keywords.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if keywords.get("type") == Some(&json!("object")) {
        keywords.entry("properties").or_insert(json!({}));
    }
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

/// Reads the JSON object in a reply as a `T`, once normalised by its schema. The error is meant for the model.
pub fn parse<T: DeserializeOwned>(reply: &str, schema: &Value) -> Result<T, String> {
    serde_path_to_error::deserialize(normalised(parse_value(reply)?, schema))
        .map_err(|error| error.to_string())
}
