//! Mending a value whose meaning is clear and whose shape is not the schema's.

use serde_json::{Map, Value};

use super::extract::whole_value;

/// Gives `value` the types that `schema` names, where only one reading is possible: an array or object sent as
/// a string, a lone item for an array, `"10"` for a number, a wrapper such as `{"plan": {…}}`. A field that is
/// null is dropped. What can't be mended is left for the parser to report.
pub fn normalised(value: Value, schema: &Value) -> Value {
    if let Some(choices) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
        let meant = choices.iter().find(|choice| fits(&value, choice));
        return match meant {
            Some(choice) => normalised(value, choice),
            None => {
                let mended = choices.iter().map(|choice| (normalised(value.clone(), choice), choice));
                let mut fitting = mended.filter(|(mended, choice)| fits(mended, choice));
                fitting.next().map_or(value.clone(), |(mended, _)| mended)
            }
        };
    }
    match (retyped(value, schema), schema["properties"].as_object()) {
        (Value::Array(items), _) => {
            items.into_iter().map(|item| normalised(item, &schema["items"])).collect()
        }
        (Value::Object(fields), Some(known)) => unwrapped(fields, known)
            .into_iter()
            .filter(|(_, field)| !field.is_null())
            .map(|(name, field)| {
                let field = normalised(field, &schema["properties"][&name]);
                (name, field)
            })
            .collect(),
        (other, _) => other,
    }
}

fn allows(schema: &Value, kind: &str) -> bool {
    schema["type"] == kind
        || schema["type"].as_array().is_some_and(|kinds| kinds.iter().any(|one| one == kind))
}

fn has_type(value: &Value, schema: &Value) -> bool {
    schema["type"].is_null()
        || match value {
            Value::Null => allows(schema, "null"),
            Value::Bool(_) => allows(schema, "boolean"),
            Value::Number(_) => allows(schema, "number") || allows(schema, "integer"),
            Value::String(_) => allows(schema, "string"),
            Value::Array(_) => allows(schema, "array"),
            Value::Object(_) => allows(schema, "object"),
        }
}

/// Whether this is the alternative that was meant: by its type, its tags, and a field that it knows.
fn fits(value: &Value, choice: &Value) -> bool {
    let is_listed = |value: &Value, schema: &Value| {
        schema["enum"].as_array().is_none_or(|listed| listed.contains(value))
            && schema.get("const").is_none_or(|only| only == value)
    };
    let fields_agree =
        value.as_object().zip(choice["properties"].as_object()).is_none_or(|(fields, known)| {
            let mut shared =
                fields.iter().filter_map(|(name, field)| Some((field, known.get(name)?))).peekable();
            shared.peek().is_some()
                && shared.all(|(field, schema)| field.is_null() || is_listed(field, schema))
        });
    has_type(value, choice) && is_listed(value, choice) && fields_agree
}

fn retyped(value: Value, schema: &Value) -> Value {
    if value.is_null() || has_type(&value, schema) {
        return value;
    }
    let held = value.as_str().and_then(|text| whole_value(text).or(serde_json::from_str(text).ok()));
    match (held, value) {
        (Some(held), _) if has_type(&held, schema) => held,
        (_, lone) if allows(schema, "array") => Value::Array(vec![lone]),
        (_, plain @ (Value::Number(_) | Value::Bool(_))) if allows(schema, "string") => {
            plain.to_string().into()
        }
        (_, value) => value,
    }
}

fn unwrapped(fields: Map<String, Value>, known: &Map<String, Value>) -> Map<String, Value> {
    let wrapper = fields.iter().next().filter(|(name, _)| fields.len() == 1 && !known.contains_key(*name));
    match wrapper.map(|(_, inner)| inner.as_str().and_then(whole_value).unwrap_or_else(|| inner.clone())) {
        Some(Value::Object(inner)) if inner.keys().any(|name| known.contains_key(name)) => inner,
        _ => fields,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[track_caller]
    fn check(sent: Value, expected: Value) {
        let step = |action: &str, kind: &str| json!({ "type": "object", "properties": { "action": { "enum": [action] }, "with": { "type": kind } } });
        let schema = json!({ "type": "object", "properties": {
            "title": { "type": "string" },
            "count": { "type": ["integer", "null"] },
            "done": { "type": "boolean" },
            "files": { "type": "array", "items": { "type": "string" } },
            "steps": { "type": "array", "items": { "anyOf": [step("say", "string"), step("wait", "number")] } },
        } });
        assert_eq!(normalised(sent, &schema), expected);
    }

    #[test]
    fn values_take_the_schemas_types() {
        check(
            json!({ "count": "10", "done": "true", "title": 7 }),
            json!({ "count": 10, "done": true, "title": "7" }),
        );
        check(json!({ "files": "[\"a\", \"b\",]" }), json!({ "files": ["a", "b"] }));
        check(json!({ "files": "[id].tsx" }), json!({ "files": ["[id].tsx"] }));
        check(json!({ "title": "a", "files": null, "other": null }), json!({ "title": "a" }));
        check(json!({ "plan": { "count": "1" } }), json!({ "count": 1 }));
        check(json!({ "plan": "{\"count\": 1}" }), json!({ "count": 1 }));
    }

    #[test]
    fn an_alternative_is_chosen_by_its_tag() {
        let wait = json!({ "steps": [{ "action": "wait", "with": 5 }] });
        check(json!({ "steps": { "action": "wait", "with": "5" } }), wait.clone());
        check(json!({ "steps": "{\"action\": \"wait\", \"with\": \"5\"}" }), wait);
    }

    #[test]
    fn text_and_what_is_not_understood_stay_as_sent() {
        for sent in [
            json!({ "title": " [1, 2,] ", "files": ["10", "{\"a\": 1}"] }),
            json!({ "steps": [{ "action": "say", "with": "5" }, { "action": "jump", "with": "5" }] }),
            json!({ "count": "many" }),
            json!({ "other": { "x": null } }),
        ] {
            check(sent.clone(), sent);
        }
    }
}
