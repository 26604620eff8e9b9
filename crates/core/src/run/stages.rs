//! A run's stages, in order: plan, approve, write, verify, heal, and deliver.

use std::sync::Arc;

use frontagent_workspace::{Scan, crash};

use super::dry_run;
use super::planning::{Outcome, Planning, load_tools_of};
use crate::coder::Coder;
use crate::context::Context;
use crate::ending::Results;
use crate::execute::{Executor, FailedStep, Stage, StepOutputs, Writer};
use crate::failure::Failure;
use crate::gate::Gate;
use crate::heal::{Healer, failure_of_steps};
use crate::lint::{LintedPlan, Source, lint_given};
use crate::verify::{self, Verification};
use crate::{CheckOutcome, Error, Plan, Server, deliver, lessons, team};

pub(super) async fn carry_out(
    context: &Arc<Context>,
    images: Vec<String>,
    results: &mut Results,
) -> Result<(), Error> {
    crash::recover(&context.workspace).await?;
    let mut planning = Planning::begin(context, images.clone()).await?;
    let plan = match planning.run().await? {
        Outcome::Plan(plan) => plan,
        Outcome::Answer(answer) => {
            results.answer = Some(answer);
            return Ok(());
        }
    };
    let Planning { context: planned_in, preview, mut coder } = planning;
    load_tools_of(&planned_in, &plan).await?;
    if context.options.dry_run {
        if let Some(coder) = &mut coder {
            coder.begin_work(planned_in.clone());
        }
        let outcome = dry_run::pretend(&planned_in, plan, writer(&coder), &mut results.verification).await;
        let template = preview.as_ref().map_or(&[][..], |preview| &preview.files);
        results.dry_run_diffs = dry_run::diffs(&planned_in, &context.project().root, template);
        return outcome;
    }

    approve(context, &planned_in, &plan).await?;
    crash::take_back_interrupted(&context.workspace).await?;
    deliver::note_origin(context, &plan).await?;
    if let Some(preview) = preview {
        preview.start_project(context).await?;
        context.load_external_tools().await?;
    }
    if let Some(coder) = &mut coder {
        coder.begin_work(context.clone());
    }
    let plan = lint_given(context, plan)?;
    match &context.options.team {
        Some(team) => team::work(context, team, images, results).await?,
        None => change_until_proven(context, &plan, &mut coder, &mut results.verification).await?,
    }
    if results.answer.is_some() {
        return Ok(());
    }
    finish_proven(context, &plan, writer(&coder), &results.verification).await
}

fn writer(coder: &Option<Box<dyn Coder>>) -> Option<&dyn Writer> {
    coder.as_deref().map(|coder| coder as &dyn Writer)
}

/// Whatever would keep the plan from being carried out is said before the user is asked.
async fn approve(context: &Context, planned_in: &Context, plan: &Plan) -> Result<(), Error> {
    context.workspace.claim().await?;
    let linted = lint_given(planned_in, plan.clone())?;
    let finished = context.log.progress().finished.clone();
    let has_code_to_write =
        linted.files().any(|file| matches!(file.source, Source::Model) && !finished.contains(&file.step_id));
    if has_code_to_write || context.options.team.is_some() {
        context.model()?;
    }
    deliver::check_readiness(context, plan).await?;
    let mut checks = Vec::new();
    if context.options.verify {
        checks = planned_in.workspace.scan().commands();
        for command in planned_in.workspace.commands_of_all(Scan::check_commands) {
            if !checks.contains(&command) {
                checks.push(command);
            }
        }
    }
    context.user.approve_plan(checks).await
}

/// Runs the steps, then the checks, and heals what fails in either.
async fn change_until_proven(
    context: &Context,
    plan: &LintedPlan,
    coder: &mut Option<Box<dyn Coder>>,
    verification: &mut Verification,
) -> Result<(), Error> {
    let outputs = &StepOutputs::default();
    let mut healer = Healer { context, plan, coder, outputs };
    healer.finish_open_attempt(&Failure::default()).await?;
    let baseline = verify::take_baseline(context, Gate::enter(context).await);
    let (mut failed_steps, ()) = tokio::try_join!(biased; execute(&healer), baseline)?;
    let has_code_to_write = plan.files().any(|file| matches!(file.source, Source::Model));
    loop {
        if !failed_steps.is_empty() {
            healer.heal(failure_of_steps(&failed_steps, context.project())).await?;
            failed_steps = execute(&healer).await?;
            continue;
        }
        // This holds after a heal too, as taking the change back would make every check pass.
        if has_code_to_write && context.workspace.changes().await?.diffs.is_empty() {
            return Err(Error::Failed("the model left every file as it was".to_owned()));
        }
        context.workspace.servers.stop(Server::Shell).await;
        let acceptance = context.log.progress().acceptance();
        *verification = verify::verify(context, &acceptance).await?;
        verification.acceptance = context.log.progress().acceptance_json();
        verification.mention_reworded(&plan.acceptance, &acceptance);
        if let Some(failure) = verification.failure() {
            healer.heal(failure).await?;
        } else if !verification.evidence.steps_prove_nothing || !healer.ask_for_better_steps().await? {
            return Ok(());
        }
    }
}

fn execute<'a>(healer: &'a Healer) -> impl Future<Output = Result<Vec<FailedStep>, Error>> + use<'a> {
    Executor::new(healer.context, healer.plan, Stage::Change, writer(healer.coder), healer.outputs).run()
}

/// No check has failed. If all of them could run, the change is delivered.
async fn finish_proven(
    context: &Context,
    plan: &LintedPlan,
    writer: Option<&dyn Writer>,
    verification: &Verification,
) -> Result<(), Error> {
    if verification.with(CheckOutcome::Unavailable).is_some() {
        if (0..plan.work.len()).any(|step| plan.waits_for_proof(step)) {
            context
                .log
                .notice("nothing was committed, as a check could not run. `frontagent resume` tries again")?;
        }
        return Ok(());
    }
    lessons::keep(context, verification)?;
    verify::emit_test(context, &plan.plan, &verification.evidence).await?;
    let failed =
        Executor::new(context, plan, Stage::Repository(verification), writer, &StepOutputs::default())
            .run()
            .await?;
    if let Some(first) = failed.into_iter().next() {
        return Err(Error::Failed(first.error));
    }
    if plan.plan.template.is_some()
        && let Some(dev) = context.workspace.scan().dev
    {
        context.log.notice(format!("`{dev}` starts the new project"))?;
    }
    Ok(())
}
