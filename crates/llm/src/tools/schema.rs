//! A tool's schema in the form that providers take: one object, with no choice at its top.
//!
//! An MCP server may give any JSON Schema. It still checks each call by its own, so a looser one here loses nothing.

use serde_json::{Map, Value, json};

use crate::limits::MAX_JSON_DEPTH;

/// Anthropic refuses the first three at the top, and OpenAI all of them.
const REFUSED_AT_THE_TOP: [&str; 6] = ["oneOf", "anyOf", "allOf", "enum", "not", "$ref"];

pub(super) fn as_one_object(schema: &Value) -> Value {
    let mut object = schema.as_object().cloned().unwrap_or_default();
    let rules: Map<_, _> =
        REFUSED_AT_THE_TOP.iter().filter_map(|keyword| object.shift_remove_entry(*keyword)).collect();
    object.insert("type".to_owned(), json!("object"));
    if !rules.is_empty() {
        // A schema may refer to itself, so only so many of its parts are looked at.
        let mut parts_left = MAX_JSON_DEPTH * 4;
        let Fields { properties, required } = Fields::of(schema, schema, &mut parts_left);
        let described = schema["description"].as_str().unwrap_or_default();
        let description = format!("{described} The arguments must also fit {}", Value::Object(rules));
        object.insert("description".to_owned(), json!(description.trim_start()));
        object.insert("properties".to_owned(), Value::Object(properties));
        object.insert("required".to_owned(), Value::Array(required));
        // Beside `$ref` or `allOf` it would not have seen the fields that are now here.
        object.shift_remove("unevaluatedProperties");
    }
    object.entry("properties").or_insert(json!({}));
    Value::Object(object)
}

/// Every field that a schema allows in any of its forms, and those that all of its forms need.
#[derive(Default)]
struct Fields {
    properties: Map<String, Value>,
    required: Vec<Value>,
}

impl Fields {
    fn of(schema: &Value, root: &Value, parts_left: &mut usize) -> Self {
        if *parts_left == 0 {
            return Self::default();
        }
        *parts_left -= 1;
        let mut fields = Self {
            properties: schema["properties"].as_object().cloned().unwrap_or_default(),
            required: items(&schema["required"]).to_vec(),
        };
        let referred = schema["$ref"].as_str().and_then(|pointer| root.pointer(pointer.strip_prefix('#')?));
        for part in items(&schema["allOf"]).iter().chain(referred) {
            let part = Self::of(part, root, parts_left);
            fields.require(&part.required);
            fields.allow(part.properties);
        }
        for keyword in ["oneOf", "anyOf"] {
            let forms: Vec<_> =
                items(&schema[keyword]).iter().map(|form| Self::of(form, root, parts_left)).collect();
            let mut always = forms.first().map(|first| first.required.clone()).unwrap_or_default();
            always.retain(|name| forms.iter().all(|form| form.required.contains(name)));
            fields.require(&always);
            for form in forms {
                fields.allow(form.properties);
            }
        }
        fields
    }

    fn require(&mut self, names: &[Value]) {
        for name in names {
            if !self.required.contains(name) {
                self.required.push(name.clone());
            }
        }
    }

    fn allow(&mut self, properties: Map<String, Value>) {
        for (name, schema) in properties {
            let known = self.properties.entry(name).or_insert_with(|| schema.clone());
            if *known != schema {
                *known = json!({ "anyOf": [known.take(), schema] });
            }
        }
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_schema_stays_as_it_is() {
        let plain = json!({ "type": "object", "properties": { "a": { "oneOf": [] } }, "required": ["a"] });
        assert_eq!(as_one_object(&plain), plain);
        assert_eq!(as_one_object(&json!(true)), json!({ "type": "object", "properties": {} }));
    }

    #[test]
    fn the_forms_become_one_object_that_allows_each() {
        let form = |kind: &str, field: &str| json!({ "properties": { "kind": { "const": kind }, field: {} }, "required": ["kind", field] });
        let schema = json!({
            "oneOf": [form("a", "id"), { "$ref": "#/$defs/b" }],
            "allOf": [{ "properties": { "team": {} }, "required": ["team"] }],
            "$defs": { "b": form("b", "name") },
        });
        let object = as_one_object(&schema);
        let kind = json!({ "anyOf": [{ "const": "a" }, { "const": "b" }] });
        assert_eq!(object["properties"], json!({ "team": {}, "kind": kind, "id": {}, "name": {} }));
        assert_eq!(object["required"], json!(["team", "kind"]));
        assert!(REFUSED_AT_THE_TOP.iter().all(|keyword| object.get(keyword).is_none()));
    }

    #[test]
    fn a_schema_that_refers_to_itself_comes_to_an_end() {
        assert_eq!(
            as_one_object(&json!({ "anyOf": [{ "$ref": "#" }, { "$ref": "#" }] }))["properties"],
            json!({})
        );
    }
}
