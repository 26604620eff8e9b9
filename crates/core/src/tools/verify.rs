use frontagent_agent::{Call, Output, Tool, ToolResult};
use frontagent_llm::TokenBudget;
use frontagent_verify::steps::parse as parse_acceptance;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::acceptance::AcceptanceShape;
use super::toolbox::{Access, Toolbox, Verified};
use crate::verify::{self, Verification};
use crate::{Check, CheckOutcome, prompt};

/// Run the type check, linter, build and tests, and open each page that the changes reach in a real browser.
/// Before a plan is approved, it runs those four scripts and shows all that fails now.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Verify {
    /// What to do on the page, in order
    #[serde(default)]
    #[schemars(with = "Vec<AcceptanceShape>")]
    acceptance: Vec<Map<String, Value>>,
    /// Before a plan is approved: only these of types, lint, build and tests
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    only: Vec<Check>,
}

impl Tool<Toolbox> for Verify {
    const NAME: &str = "verify";
    const CHANGES_THINGS: bool = true;

    async fn run(self, toolbox: &Toolbox, call: Call<'_>) -> ToolResult {
        if toolbox.access == Access::Explore {
            let mut checks = vec![Check::Types, Check::Lint, Check::Build, Check::Tests];
            if checks.iter().any(|check| self.only.contains(check)) {
                checks.retain(|check| self.only.contains(check));
            }
            return check_as_it_is(toolbox, checks, call.budget).await;
        }
        let context = &*toolbox.context;
        let mut acceptance = parse_acceptance(&self.acceptance)?;
        toolbox.begin_change().await?;
        // Steps that have failed are not passed by leaving them out.
        if acceptance.is_empty() {
            acceptance = match &toolbox.gathered().verified {
                Some(last) if last.verification.with(CheckOutcome::Failed).is_some() => {
                    last.acceptance.clone()
                }
                _ => context.log.progress().acceptance(),
            };
        }
        let verification = verify::verify_fully(context, &acceptance).await?;
        let output = output_of(toolbox, &verification, call.budget);
        toolbox.gathered().verified = Some(Verified { verification, acceptance, is_stale: false });
        Ok(output)
    }
}

pub(super) async fn check_as_it_is(toolbox: &Toolbox, checks: Vec<Check>, budget: TokenBudget) -> ToolResult {
    if !toolbox.context.workspace.scan().is_installed {
        return Err("the packages aren't installed yet, so nothing can run before the plan is approved"
            .to_owned()
            .into());
    }
    let outcome = verify::check_as_it_is(&toolbox.context, checks).await;
    Ok(output_of(toolbox, &outcome.map_err(|error| toolbox.tolerate_refusal(error))?, budget))
}

fn output_of(toolbox: &Toolbox, verification: &Verification, mut budget: TokenBudget) -> Output {
    let mut text = String::new();
    for result in &verification.results {
        let detail = if result.problems.is_empty() { &result.detail } else { "See below." };
        text += &format!("{}: {:?}. {detail}\n", result.check.name(), result.outcome);
    }
    let Some(failure) = verification.failure() else { return budget.cut(&text).into() };
    budget.admit(&text);
    let (details, images) = prompt::failure::describe(&toolbox.context, &failure, toolbox.purpose, budget);
    Output { text: format!("{text}\n{details}"), images, is_error: true, ends_loop: false }
}
