use frontagent_agent::{Call, Output, Tool, ToolResult};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::acceptance::AcceptanceShape;
use super::toolbox::{Handed, Toolbox};
use crate::Check;
use crate::lint::features::untried;
use crate::log::Note;

/// End your part, and pass this to the next role.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct HandOver {
    text: String,
    /// For a page: steps that a browser must confirm once the work is done
    #[serde(default)]
    #[schemars(with = "Vec<AcceptanceShape>")]
    acceptance: Vec<Map<String, Value>>,
    /// If the task is to mend their old failures: any of types, lint, build and tests
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    must_pass: Vec<Check>,
    /// The task was only a question, and the text answers it
    #[serde(default)]
    is_answer: bool,
}

impl Tool<Toolbox> for HandOver {
    const NAME: &str = "hand_over";
    const CHANGES_THINGS: bool = true;

    async fn run(self, toolbox: &Toolbox, _: Call<'_>) -> ToolResult {
        let Self { text, acceptance, must_pass, is_answer } = self;
        let steps = frontagent_verify::steps::parse(&acceptance)?;
        let faults = untried(&[], &toolbox.context.options.earlier_steps, &steps);
        if !faults.is_empty() {
            return Err(faults.join("\n").into());
        }
        if !must_pass.is_empty() {
            toolbox.context.log.note(Note::MustPass { checks: must_pass })?;
        }
        toolbox.gathered().handed = Some(Handed { text, acceptance, is_answer });
        Ok(Output::ending("Handed over."))
    }
}
