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

/// Reads the JSON object in a reply as a `T`, once normalised by its schema. The error is meant for the model.
pub fn parse<T: DeserializeOwned>(reply: &str, schema: &Value) -> Result<T, String> {
    serde_path_to_error::deserialize(normalised(parse_value(reply)?, schema))
        .map_err(|error| error.to_string())
}
