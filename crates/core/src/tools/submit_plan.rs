use std::borrow::Cow;

use frontagent_agent::{Call, Output, Tool, ToolResult};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use serde_json::Value;

use super::acceptance::AcceptanceShape;
use super::toolbox::{Access, Toolbox};
use crate::limits::MAX_PLAN_ATTEMPTS;
use crate::lint::Origin;
use crate::submission::{self, Verdict};

/// The plan is read later, with the same patience for its keys' spelling as a plan in a file.
#[derive(Deserialize)]
pub(super) struct SubmitPlan(Value);

impl JsonSchema for SubmitPlan {
    fn schema_name() -> Cow<'static, str> {
        PlanShape::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        PlanShape::json_schema(generator)
    }
}

/// Hand in the plan for the task. After a failure, hand in a fix of many files, or corrected acceptance steps.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
#[expect(dead_code, reason = "only its schema is used")]
struct PlanShape {
    /// As a commit's subject, in the language of the task
    summary: String,
    #[schemars(extend("enum" = ["create", "modify", "debug", "refactor", "test"]))]
    r#type: Option<String>,
    steps: Vec<StepShape>,
    acceptance: Option<Vec<AcceptanceShape>>,
    /// If the task is to mend their old failures: any of types, lint, build and tests
    must_pass: Option<Vec<String>>,
    /// Only if the task itself asks for that: skipped_tests, silenced_checker
    allow: Option<Vec<String>>,
    /// Other than none only if the task itself asks for that
    #[schemars(extend("enum" = ["none", "commit", "pull_request"]))]
    repository: Option<String>,
    /// In a fix: the ids of the failed steps that need not be tried again
    replaces: Option<Vec<String>>,
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct StepShape {
    /// create_file, apply_patch, move_file, delete_file, run_command, or one of the user's own tools
    action: String,
    /// For one of the user's own tools, its arguments
    params: ParamsShape,
}

#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
#[expect(dead_code, reason = "only its schema is used")]
struct ParamsShape {
    path: Option<String>,
    /// What the file is to hold, or how it is to change. No code
    code_description: Option<String>,
    /// Of a new file. "default" for a default export
    exports: Option<Vec<String>>,
    /// The files that will import the new one
    imported_by: Option<Vec<String>>,
    /// Less than half of the file is to stay
    rewrite: Option<bool>,
    from: Option<String>,
    to: Option<String>,
    command: Option<String>,
}

impl Tool<Toolbox> for SubmitPlan {
    const NAME: &str = "submit_plan";
    const CHANGES_THINGS: bool = true;

    async fn run(self, toolbox: &Toolbox, _: Call<'_>) -> ToolResult {
        submit(toolbox, self.0).await
    }
}

/// The result ends the loop if the plan can run, or if too many could not.
pub(crate) async fn submit(toolbox: &Toolbox, json: Value) -> ToolResult {
    let context = &*toolbox.context;
    let (origin, features) = match (&toolbox.access, &toolbox.heal) {
        (Access::Explore, _) => (Origin::Model, &context.options.features[..]),
        (_, Some(brief)) => (Origin::Heal(brief), &[][..]),
        _ => return Err("the plan is approved already; write your file".to_owned().into()),
    };
    let faults = match submission::judge(context, json, origin, features).await? {
        Verdict::Accepted(submission) => {
            toolbox.gathered().submission = Some(submission);
            return Ok(Output::ending("The plan can run."));
        }
        Verdict::Refused(faults) => faults,
    };
    let text =
        format!("That plan can't run:\n- {}\nSubmit the whole plan again, mended.", faults.join("\n- "));
    let mut gathered = toolbox.gathered();
    gathered.refusals.push(faults);
    Ok(Output {
        text,
        is_error: true,
        ends_loop: gathered.refusals.len() >= MAX_PLAN_ATTEMPTS,
        images: Vec::new(),
    })
}
