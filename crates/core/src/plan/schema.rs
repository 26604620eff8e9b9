//! The part of the plan format that a model is held to. Field order is the order in which it must decide.
#![expect(dead_code, reason = "only the schema of these types is used")]

use frontagent_llm::structured::strict_schema;
use schemars::JsonSchema;
use serde_json::{Value, json};

#[derive(JsonSchema)]
struct Draft {
    summary: String,
    steps: Vec<DraftStep>,
}

#[derive(JsonSchema)]
#[schemars(tag = "action", content = "params", rename_all = "snake_case", rename_all_fields = "camelCase")]
enum DraftStep {
    CreateFile { path: String, code_description: String, exports: Vec<String>, imported_by: Vec<String> },
    ApplyPatch { path: String, code_description: String },
    RunCommand { command: String },
}

/// What a small model may choose from. It can't invent what it can't spell.
pub(super) struct Choices<'a> {
    pub(super) patchable: Vec<&'a str>,
    pub(super) may_create: bool,
    pub(super) may_install: bool,
}

pub(super) fn plan_schema(choices: Option<&Choices>) -> Value {
    let mut schema = strict_schema::<Draft>();
    let Some(choices) = choices else { return schema };
    let steps = &mut schema["properties"]["steps"];
    let [mut create, mut patch, command] = [0, 1, 2].map(|kind| steps["items"]["anyOf"][kind].take());
    let can_patch = !choices.patchable.is_empty();
    if can_patch {
        patch["properties"]["params"]["properties"]["path"]["enum"] = json!(choices.patchable);
        create["properties"]["params"]["properties"]["importedBy"]["items"]["enum"] =
            json!(choices.patchable);
    }
    let allowed =
        [(create, choices.may_create || !can_patch), (patch, can_patch), (command, choices.may_install)];
    steps["items"]["anyOf"] =
        allowed.into_iter().filter_map(|(kind, allowed)| allowed.then_some(kind)).collect();
    steps["minItems"] = json!(1);
    schema
}
