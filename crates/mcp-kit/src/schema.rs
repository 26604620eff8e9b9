//! Schemas plain enough for every MCP client, and arguments read as leniently as clients send them.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Map, Value, json};

/// The schema of `T` with no references, type arrays, defaults or Rust number formats.
pub fn plain_schema<T: JsonSchema>() -> Map<String, Value> {
    let settings = SchemaSettings::draft07()
        .with(|settings| {
            settings.inline_subschemas = true;
            settings.meta_schema = None;
        })
        .with_transform(RecursiveTransform(simplify));
    let schema = settings.into_generator().into_root_schema_for::<T>();
    schema.as_object().cloned().unwrap_or_default()
}

fn simplify(schema: &mut Schema) {
    let Some(object) = schema.as_object_mut() else { return };
    for key in ["format", "title", "additionalProperties", "minimum", "default"] {
        object.shift_remove(key);
    }
    if let Some(Value::Array(types)) = object.get("type") {
        let single = types.iter().find(|name| *name != "null").cloned();
        object.insert("type".into(), single.unwrap_or_default());
    }
    if let Some(Value::Array(values)) = object.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if object.get("type") == Some(&json!("object")) {
        object.entry("properties").or_insert(json!({}));
    }
}

/// Turns `"10"` into `10`, and JSON sent as a string into JSON, wherever the schema wants no string.
/// One item stands for a list of it, and a number for its digits.
pub(crate) fn coerce(value: &mut Value, schema: &Value) {
    if let Value::String(text) = value
        && schema["type"].as_str().is_some_and(|wanted| wanted != "string")
        && let Ok(parsed) = serde_json::from_str(text)
    {
        *value = parsed;
    }
    match (schema["type"].as_str(), &*value) {
        (Some("array"), Value::String(_) | Value::Object(_) | Value::Number(_)) => {
            *value = json!([value.take()])
        }
        (Some("string"), Value::Number(number)) => *value = json!(number.to_string()),
        (Some("integer"), Value::Number(number)) => {
            let whole = number.as_f64().filter(|float| number.is_f64() && float.fract() == 0.0);
            *value = whole.map_or(value.take(), |whole| json!(whole as i64));
        }
        _ => {}
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| coerce(item, &schema["items"])),
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.iter_mut().for_each(|(name, field)| coerce(field, &schema["properties"][name]));
        }
        _ => {}
    }
}
