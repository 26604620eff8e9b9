//! The part of the plan format that a small model is held to. It can't invent what it can't spell.

use serde_json::{Value, json};

pub(super) struct Choices<'a> {
    pub(super) patchable: Vec<&'a str>,
    pub(super) may_create: bool,
    /// With none, it may create any path.
    pub(super) creatable: Vec<&'a str>,
    pub(super) importers: Vec<&'a str>,
    pub(super) may_install: bool,
}

impl Choices<'_> {
    /// The order of the fields is the order in which the model must decide.
    pub(super) fn schema(&self) -> Value {
        let mut importers = json!({ "type": "array", "items": one_of(&self.importers) });
        if self.importers.is_empty() {
            importers["maxItems"] = json!(0);
        }
        let text = one_of(&[]);
        let exports = json!({ "type": "array", "items": text });
        let mut kinds = Vec::new();
        if self.may_create || self.patchable.is_empty() {
            let params = json!({ "path": one_of(&self.creatable), "codeDescription": text, "exports": exports, "importedBy": importers });
            kinds.push(step("create_file", params));
        }
        if !self.patchable.is_empty() {
            kinds.push(step(
                "apply_patch",
                json!({ "path": one_of(&self.patchable), "codeDescription": text }),
            ));
        }
        if self.may_install {
            kinds.push(step("run_command", json!({ "command": text })));
        }
        object(
            json!({ "summary": text, "steps": { "type": "array", "items": { "anyOf": kinds }, "minItems": 1 } }),
        )
    }
}

fn step(action: &str, params: Value) -> Value {
    object(json!({ "action": one_of(&[action]), "params": object(params) }))
}

/// With no `words`, any text will do.
fn one_of(words: &[&str]) -> Value {
    if words.is_empty() { json!({ "type": "string" }) } else { json!({ "type": "string", "enum": words }) }
}

fn object(properties: Value) -> Value {
    let required: Vec<_> = properties.as_object().into_iter().flat_map(|fields| fields.keys()).collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}
