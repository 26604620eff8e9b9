//! What proves a team's work, beside the project's own checks.

use frontagent_mcp_kit::file::is_lockfile;
use frontagent_verify::steps::parse as parse_acceptance;
use frontagent_workspace::is_test_file;
use serde_json::{Map, Value};

use crate::context::Context;
use crate::lint::features::weakened;
use crate::roles::Team;
use crate::verify::{self, Verification, start_check, team_tests_check};
use crate::{Check, CheckOutcome, Error, Server};

/// The team's tests come first, as they say most about the task.
/// The coder's `own_steps` count only if no earlier role gave any.
pub(super) async fn prove(
    context: &Context,
    team: &Team,
    own_steps: &[Map<String, Value>],
) -> Result<Verification, Error> {
    context.workspace.servers.stop(Server::Shell).await;
    let tests = team_tests(context, team);
    let mut own = None;
    let mut log = String::new();
    if !tests.is_empty() {
        let (result, output) = team_tests_check(context, &tests, false).await?;
        own = Some(result);
        log = output;
    } else if context.workspace.apps().is_empty() {
        own = Some(start_check(context).await?);
    }

    let mut verification = Verification::default();
    if own.as_ref().is_none_or(|own| own.outcome != CheckOutcome::Failed) {
        let handed: Vec<_> =
            context.log.progress().handed.iter().flat_map(|handed| handed.acceptance.clone()).collect();
        let acceptance = if handed.is_empty() { own_steps.to_vec() } else { handed };
        let steps = parse_acceptance(&acceptance).map_err(Error::Failed)?;
        verification = verify::verify(context, &steps).await?;
        verification.acceptance = acceptance;
    }
    verification.results.extend(own);
    verification.evidence.logs.insert(Check::TeamTests, log);
    Ok(verification)
}

/// Whether these steps expect all that the earlier features' own do.
pub(super) fn keeps_earlier(context: &Context, steps: &[Map<String, Value>]) -> bool {
    parse_acceptance(steps)
        .is_ok_and(|steps| weakened(&context.options.earlier_steps, &[], &steps).is_empty())
}

/// Returns how they fail. Tests that pass already prove nothing about the change, and the user is told.
pub(super) async fn tests_before_code(context: &Context, team: &Team) -> Result<Option<String>, Error> {
    let tests = team_tests(context, team);
    if tests.is_empty() || has_changed_code(context, team).await? {
        return Ok(None);
    }
    let (result, _) = team_tests_check(context, &tests, true).await?;
    match result.outcome {
        CheckOutcome::Failed => return Ok(Some(result.detail)),
        CheckOutcome::Passed => context.log.notice("the team's tests pass before any code is written")?,
        _ => {}
    }
    Ok(None)
}

pub(super) fn team_tests(context: &Context, team: &Team) -> Vec<String> {
    let mut tests = team.tests.clone();
    tests.extend(context.log.progress().handed.iter().flat_map(|handed| handed.tests.clone()));
    tests
}

pub(super) async fn new_tests(context: &Context, team: &Team) -> Result<Vec<String>, Error> {
    let known = team_tests(context, team);
    let mut changed = context.workspace.changes().await?.changed;
    changed.retain(|path| {
        is_test_file(path) && !known.contains(path) && context.project().root.join(path).is_file()
    });
    Ok(changed)
}

/// Tests, the roles' saved documents and lockfiles are no code.
pub(super) async fn has_changed_code(context: &Context, team: &Team) -> Result<bool, Error> {
    let mut papers = team_tests(context, team);
    for saved in team.roles.iter().flat_map(|role| &role.saves_to) {
        papers.extend(context.project().path(saved).map(|path| path.to_string()));
    }
    let changed = context.workspace.changes().await?.changed;
    Ok(changed.iter().any(|path| !papers.contains(path) && !is_lockfile(path)))
}
