//! The JSON Schema that editors use to complete and check a spec.

use heck::ToLowerCamelCase;
use serde_json::{Map, Value, json};

use crate::RULE_NAMES;
use crate::keys::{Key, SECTIONS, Shape};

pub fn json_schema() -> String {
    let level = json!({ "enum": ["error", "warning"] });
    let schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "sdd.yaml",
        "description": "A team's rules for FrontAgent. Other keys, at any depth, are advice for the model.",
        "type": "object",
        "properties": properties(SECTIONS, ""),
        "definitions": {
            "list": { "type": ["array", "string", "null"], "items": { "type": "string" } },
            "case": {
                "type": "string",
                "examples": ["PascalCase", "camelCase", "kebab-case", "snake_case", "SCREAMING_SNAKE_CASE"],
            },
            "level": {
                "anyOf": [level, {
                    "type": "object",
                    "properties": { "level": level, "exclude": defined("list") },
                }],
            },
        },
    });
    format!("{schema:#}\n")
}

fn defined(name: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{name}") })
}

/// `at` is the pointer to the object that these keys belong to.
fn properties(keys: &[Key], at: &str) -> Map<String, Value> {
    let mut properties = Map::new();
    for key in keys {
        let here = format!("{at}/properties/{}", key.name);
        let mut schema = of_shape(&key.shape, &here);
        schema["description"] = key.meaning.into();
        properties.insert(key.name.to_owned(), schema);
        properties.entry(key.name.to_lower_camel_case()).or_insert(json!({ "$ref": format!("#{here}") }));
    }
    properties
}

fn of_shape(shape: &Shape, at: &str) -> Value {
    let words_or =
        |keys, at: &str| json!({ "type": ["object", "string", "null"], "properties": properties(keys, at) });
    match shape {
        Shape::Advice => json!({}),
        Shape::Text => json!({ "type": "string" }),
        Shape::List => json!({ "allOf": [defined("list")] }),
        Shape::Groups => {
            json!({ "anyOf": [defined("list"), { "type": "object", "additionalProperties": defined("list") }] })
        }
        Shape::Count => json!({ "type": "integer", "minimum": 0 }),
        Shape::Flag => json!({ "type": "boolean" }),
        Shape::FilePattern | Shape::Convention([]) => json!({ "allOf": [defined("case")] }),
        Shape::Convention(keys) => words_or(keys, at),
        Shape::Section(keys) => json!({ "type": ["object", "null"], "properties": properties(keys, at) }),
        Shape::Named(keys) => {
            json!({ "type": ["object", "null"], "additionalProperties": words_or(keys, &format!("{at}/additionalProperties")) })
        }
        Shape::Entries(keys) => {
            json!({ "type": ["array", "null"], "items": words_or(keys, &format!("{at}/items")) })
        }
        Shape::Levels => {
            let rules: Map<_, _> =
                RULE_NAMES.iter().map(|rule| (rule.to_string(), defined("level"))).collect();
            json!({ "type": ["object", "null"], "properties": rules })
        }
    }
}
