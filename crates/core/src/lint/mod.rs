//! Everything that can be known to be wrong with a plan before it runs.

mod commands;
mod complete;
pub(crate) mod features;
mod install_line;
mod order;
mod registry;
mod steps;
mod work;

use std::collections::BTreeSet;

use frontagent_verify::steps::parse as parse_acceptance;

pub(crate) use self::complete::is_component_file;
pub(crate) use self::registry::{invented_by, invented_in_manifest};
use self::steps::Linter;
pub(crate) use self::work::{Fault, FileWork, GitStep, Install, LintedPlan, Source, Work};
use crate::context::Context;
use crate::failure::HealBrief;
use crate::limits::MAX_PLAN_STEPS;
use crate::{Error, Plan, Step};

/// Who made a plan.
#[derive(Clone, Copy)]
pub(crate) enum Origin<'a> {
    /// The user or a skill made it, or it has passed before.
    Given,
    Model,
    Heal(&'a HealBrief),
}

pub(crate) fn lint(context: &Context, mut plan: Plan, origin: Origin) -> Result<LintedPlan, Vec<Fault>> {
    check_length(context, &plan, origin).map_err(|fault| vec![fault.into()])?;
    let by_model = !matches!(origin, Origin::Given);
    let finished = if by_model { BTreeSet::new() } else { context.log.progress().finished.clone() };
    complete::patch_what_exists(&mut plan, context.project(), |step| finished.contains(step.id()));
    complete::export_components_by_default(&mut plan);
    complete::add_importer_steps(&mut plan, context.project());
    let prefix = if let Origin::Heal(heal) = origin { heal.id_prefix() } else { String::new() };
    let mut faults: Vec<_> = complete::name_steps(&mut plan, &prefix).into_iter().map(Fault::from).collect();

    let mut linter = Linter::new(context, &plan, by_model, finished);
    let mut work = Vec::new();
    for step in &mut plan.steps {
        match linter.step(step) {
            Ok(linted) => work.push(linted),
            Err(fault) => faults.push(fault),
        }
    }
    let acceptance = parse_acceptance(&plan.acceptance).unwrap_or_else(|fault| {
        faults.push(fault.into());
        Vec::new()
    });
    if let Origin::Heal(heal) = origin {
        let objections = work.iter().filter_map(|work| heal.objection_to_file(work.file()?.path.as_str()));
        faults.extend(objections.chain(heal.objection_to_steps(&acceptance)).map(Fault::from));
        let weakened = features::weakened(&context.options.earlier_steps, &heal.acceptance, &acceptance);
        faults.extend(weakened.into_iter().map(Fault::from));
        for step in &mut plan.steps {
            step.phase = Some(heal.attempt.phase.clone());
        }
    }
    faults.dedup();
    if !faults.is_empty() {
        return Err(faults);
    }

    let prerequisites = order::prerequisites(&plan.steps, &work).map_err(|fault| vec![fault.into()])?;
    let plan = LintedPlan { plan, work, prerequisites, acceptance };
    for (index, work) in plan.work.iter().enumerate() {
        if work.changes_files() && plan.waits_for_proof(index) {
            let fault = format!(
                "step `{}` would change a file after the checks; give it an earlier phase",
                plan.id(index)
            );
            return Err(vec![fault.into()]);
        }
    }
    Ok(plan)
}

fn check_length(context: &Context, plan: &Plan, origin: Origin) -> Result<(), String> {
    // A heal may have done its work through its tools.
    let has_other_work =
        context.options.team.is_some() || !plan.acceptance.is_empty() || matches!(origin, Origin::Heal(_));
    // A caller with an environment may ask only that the app be tried.
    let must_change = matches!(origin, Origin::Model) && context.host.environment.is_none();
    let steps = plan.steps.len();
    if steps > MAX_PLAN_STEPS || steps == 0 && (must_change || !has_other_work) {
        return Err(format!("the plan has {steps} steps, and must have 1 to {MAX_PLAN_STEPS}"));
    }
    Ok(())
}

/// For a plan that no model will mend: the user's own, or one from the journal.
pub(crate) fn lint_given(context: &Context, plan: Plan) -> Result<LintedPlan, Error> {
    lint(context, plan, Origin::Given).map_err(|faults| unrunnable(&texts_of(faults)))
}

/// An agent's call is held to the same rules as a plan of that one step.
pub(crate) async fn lint_call(context: &Context, step: Step) -> Result<LintedPlan, Error> {
    let faults = match lint(context, Plan::new("", vec![step]), Origin::Model) {
        Ok(plan) => match invented_by(context, &plan).await? {
            invented if invented.is_empty() => return Ok(plan),
            invented => invented,
        },
        Err(faults) => texts_of(faults),
    };
    Err(Error::Failed(faults.join("\n")))
}

pub(crate) fn unrunnable(faults: &[String]) -> Error {
    Error::Input(format!("the plan can't run:\n{}", faults.join("\n")))
}

fn texts_of(faults: Vec<Fault>) -> Vec<String> {
    faults.into_iter().map(Fault::into_text).collect()
}
