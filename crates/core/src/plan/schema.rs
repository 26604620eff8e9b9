//! The part of the plan format that a model is held to. Field order is the order in which it must decide.
#![expect(dead_code, reason = "only the schema of these types is used")]

use frontagent_llm::structured::strict_schema;
use schemars::JsonSchema;
use serde_json::{Value, json};

#[derive(JsonSchema)]
struct Draft {
    look: Vec<Look>,
    summary: String,
    steps: Vec<DraftStep>,
    acceptance: Vec<Acceptance>,
    #[schemars(rename = "mustPass")]
    must_pass: Vec<ProjectCheck>,
    repository: Repository,
    replaces: Vec<String>,
}

#[derive(JsonSchema)]
#[schemars(rename_all = "snake_case")]
enum Look {
    LoadSkill(String),
    ListSkillFiles(String),
    RagQuery(String),
    Read(String),
    Search(String),
    List(String),
}

#[derive(JsonSchema)]
#[schemars(tag = "action", content = "params", rename_all = "snake_case", rename_all_fields = "camelCase")]
enum DraftStep {
    CreateFile { path: String, code_description: String, exports: Vec<String>, imported_by: Vec<String> },
    ApplyPatch { path: String, code_description: String },
    RunCommand { command: String },
    MoveFile { from: String, to: String },
    DeleteFile { path: String },
    CallTool { tool: String, arguments: String },
}

#[derive(JsonSchema)]
#[schemars(untagged, rename_all_fields = "camelCase")]
enum Acceptance {
    Open {
        open: String,
    },
    Click {
        click: String,
    },
    ClickOnOne {
        click: String,
        only: Screen,
    },
    Type {
        r#type: String,
        text: String,
    },
    Press {
        press: String,
    },
    Expect {
        expect: String,
    },
    ExpectOnOne {
        expect: String,
        only: Screen,
    },
    ExpectNo {
        expect_no: String,
    },
    ExpectUrl {
        expect_url: String,
    },
    Hover {
        hover: String,
    },
    Drag {
        drag: String,
        to: String,
    },
    Upload {
        upload: String,
        path: String,
    },
    Back {
        back: bool,
    },
    Reload {
        reload: bool,
    },
    Mock {
        mock: String,
        status: u16,
        json: String,
    },
    ExpectIn {
        expect: String,
        r#in: String,
    },
    ExpectMatch {
        expect_match: String,
        r#in: Option<String>,
    },
    ExpectCount {
        expect_count: String,
        count: u32,
    },
    ExpectStyle {
        expect_style: String,
        css: String,
        only: Option<Screen>,
    },
    ExpectBox {
        expect_box: String,
        width: Option<f64>,
        height: Option<f64>,
        only: Option<Screen>,
    },
    ExpectPlace {
        expect_place: String,
        left_of: Option<String>,
        right_of: Option<String>,
        above: Option<String>,
        below: Option<String>,
        inside: Option<String>,
        only: Option<Screen>,
    },
    ExpectState {
        expect_state: String,
        value: Option<String>,
        focused: Option<bool>,
        checked: Option<bool>,
        disabled: Option<bool>,
        expanded: Option<bool>,
    },
    ExpectStatus {
        expect_status: u16,
    },
    Feature {
        feature: String,
    },
}

#[derive(JsonSchema)]
#[schemars(rename_all = "lowercase")]
enum Screen {
    Desktop,
    Phone,
}

#[derive(JsonSchema)]
#[schemars(rename_all = "snake_case")]
enum ProjectCheck {
    Types,
    Lint,
    Build,
    Tests,
}

#[derive(JsonSchema)]
#[schemars(rename_all = "snake_case")]
enum Repository {
    None,
    Commit,
    PullRequest,
}

/// What a small model may choose from. It can't invent what it can't spell.
pub(super) struct Choices<'a> {
    pub(super) patchable: Vec<&'a str>,
    pub(super) may_create: bool,
    /// With none, any path.
    pub(super) creatable: Vec<&'a str>,
    pub(super) importers: Vec<&'a str>,
    pub(super) may_install: bool,
}

pub(super) fn plan_schema(is_heal: bool, has_tools: bool, has_features: bool) -> Value {
    let mut schema = if is_heal { without(&["mustPass", "repository"]) } else { without(&["replaces"]) };
    for (list, keeps_last_kind) in [("steps", has_tools), ("acceptance", has_features)] {
        if let Some(kinds) =
            schema["properties"][list]["items"]["anyOf"].as_array_mut().filter(|_| !keeps_last_kind)
        {
            kinds.pop();
        }
    }
    schema
}

pub(super) fn compact_schema(choices: &Choices) -> Value {
    let mut schema = without(&["look", "acceptance", "mustPass", "repository", "replaces"]);
    let steps = &mut schema["properties"]["steps"];
    let [mut create, mut patch, command] = [0, 1, 2].map(|kind| steps["items"]["anyOf"][kind].take());
    let can_patch = !choices.patchable.is_empty();
    if can_patch {
        patch["properties"]["params"]["properties"]["path"]["enum"] = json!(choices.patchable);
    }
    let imported_by = &mut create["properties"]["params"]["properties"]["importedBy"];
    if choices.importers.is_empty() {
        imported_by["maxItems"] = json!(0);
    } else {
        imported_by["items"]["enum"] = json!(choices.importers);
    }
    if !choices.creatable.is_empty() {
        create["properties"]["params"]["properties"]["path"]["enum"] = json!(choices.creatable);
    }
    let allowed =
        [(create, choices.may_create || !can_patch), (patch, can_patch), (command, choices.may_install)];
    steps["items"]["anyOf"] =
        allowed.into_iter().filter_map(|(kind, allowed)| allowed.then_some(kind)).collect();
    steps["minItems"] = json!(1);
    schema
}

fn without(fields: &[&str]) -> Value {
    let mut schema = strict_schema::<Draft>();
    if let Some(properties) = schema["properties"].as_object_mut() {
        properties.retain(|name, _| !fields.contains(&name.as_str()));
        schema["required"] = json!(properties.keys().cloned().collect::<Vec<_>>());
    }
    schema
}
