//! Before a stop: `verify` judges all that has changed since the agent's work began.

use std::path::Path;
use std::sync::Arc;

use frontagent_core::Error;
use frontagent_mcp_kit::platform::termination_signal;
use frontagent_sdd::is_spec_name;
use frontagent_text::{count, shorten, single_spaced};
use frontagent_verify::{Base, CheckOutcome, Options, Report, ServerPool, Verdict, spec_of};
use frontagent_workspace::{AppSettings, Change, Originals};

use super::agent_config::has_command;
use super::client::AGENTS;
use super::event::Answer;
use super::work::{Work, fingerprint};
use crate::render::verify::{problem_list, summary};
use crate::settings;

/// How often an agent is sent back before the user is told.
const MOST_TRIES: usize = 3;
const MOST_REMARKS: usize = 5;
const MOST_REMARK_BYTES: usize = 400;

pub(super) async fn before_stop(root: &Path, work: &mut Work) -> anyhow::Result<Answer> {
    let answer = match judge_work(root, work).await {
        Ok(answer) => answer,
        Err(error) if matches!(error.downcast_ref(), Some(Error::Cancelled)) => return Err(error),
        Err(error) => {
            work.state.broken_files = None;
            Answer::Warn(format!("This work was NOT checked: {error:#}"))
        }
    };
    if matches!(answer, Answer::SendBack(_)) {
        work.state.tries += 1;
        work.state.is_under_way = true;
        return Ok(answer);
    }
    work.state.is_under_way = false;
    work.state.tries = 0;
    // Broken work keeps its base, or a fix that fails would find nothing new, and pass.
    if matches!(answer, Answer::Nothing) || work.state.broken_files.is_some() {
        return Ok(answer);
    }

    let had_warned = work.state.has_warned;
    // If this fails, the base is `HEAD` from now on.
    let is_recorded = work.take_as_base(root).is_ok();
    work.state.has_warned = matches!(answer, Answer::Warn(_));
    // In Cursor a warning starts another turn, whose stop would meet the same obstacle.
    Ok(if had_warned && work.state.has_warned && !is_recorded { Answer::Nothing } else { answer })
}

async fn judge_work(root: &Path, work: &mut Work) -> anyhow::Result<Answer> {
    let (change, originals) = work.change(root)?;
    let files = fingerprint(root, &change);
    if work.state.broken_files.as_ref() == Some(&files) {
        return Ok(Answer::Nothing);
    }
    work.state.broken_files = None;
    let warning = loosened_checks(root, work, &change)?;
    if change.files.is_empty() {
        return Ok(warning.map_or(Answer::Nothing, Answer::Warn));
    }
    let report = verify(root, &change, originals).await?;
    if report.verdict() == Verdict::Failed && work.state.tries >= MOST_TRIES {
        work.state.broken_files = Some(files);
    }
    Ok(match (judge(&report, work.state.tries), warning) {
        (Answer::Pass(text) | Answer::Warn(text), Some(warning)) => {
            Answer::Warn(format!("{text}\n{warning}"))
        }
        (answer, _) => answer,
    })
}

/// This work is judged by the base's rules, but later work by those that it leaves.
fn loosened_checks(root: &Path, work: &Work, change: &Change) -> anyhow::Result<Option<String>> {
    let originals = work.originals(root, &change.tree)?.unwrap_or_default();
    let has_hooks = |file: &Path| std::fs::read_to_string(file).is_ok_and(|text| has_command(&text));
    for agent in &AGENTS {
        if let Some(Some(original)) = originals.get(agent.config)
            && has_hooks(&original.copy)
            && !has_hooks(&root.join(agent.config))
        {
            return Ok(Some(format!("This work took FrontAgent's hooks out of {}.", agent.config)));
        }
    }
    let spec = change.files.iter().find(|path| is_spec_name(path));
    Ok(spec.map(|spec| {
        format!("This work changed {spec}, whose rules later work is held to. Read that change.")
    }))
}

async fn verify(root: &Path, change: &Change, originals: Option<Originals>) -> anyhow::Result<Report> {
    let signal = termination_signal()?;
    let launcher = settings::keyless_launcher()?;
    let app = match change.base.as_ref().and_then(AppSettings::of_tree) {
        Some(app) => app,
        None => AppSettings::read(root)?,
    };
    let options = Options {
        root: root.to_owned(),
        spec: Arc::new(spec_of(root, change.base.as_ref())?),
        cache: settings::verify_cache(),
        base: originals.map_or(Base::Git { since: None }, Base::Recorded),
        uses_base_settings: true,
        variables: settings::variables_of(app, root, &launcher.withheld_variables)?,
        ..Options::default()
    };
    let pool = ServerPool::new(Arc::new(launcher), Vec::new(), None);
    let outcome = tokio::select! {
        report = Box::pin(frontagent_verify::verify(&options, &pool, &|_| {})) => Some(report),
        () = signal => None,
    };
    pool.stop_all().await;
    Ok(outcome.ok_or(Error::Cancelled)??)
}

/// `tries` is how often the agent has been sent back already.
fn judge(report: &Report, tries: usize) -> Answer {
    let summary = summary(report);
    match report.verdict() {
        Verdict::Failed if tries < MOST_TRIES => Answer::SendBack(format!(
            "Your work is not done: verify finds {summary}.\n{}\n\
             Mend the causes, and weaken no check. It runs again when you stop; this is try {} of {MOST_TRIES}.",
            problem_list(report),
            tries + 1
        )),
        Verdict::Failed => Answer::Warn(format!(
            "This work is still BROKEN after {MOST_TRIES} tries: {summary}.\n{}",
            problem_list(report)
        )),
        Verdict::Unverified => {
            Answer::Warn(format!("This work is NOT verified: {summary}.{}", remarks(report)))
        }
        Verdict::Passed => {
            let pages = count(report.pages.len(), "page");
            let text = format!("Verified: {summary}, with {pages} seen.{}", remarks(report));
            if report.notes.iter().any(|note| note.starts_with(frontagent_workspace::SETTINGS_FILE)) {
                Answer::Warn(text)
            } else {
                Answer::Pass(text)
            }
        }
    }
}

/// Returns a line for each thing that was not checked, and for each note.
fn remarks(report: &Report) -> String {
    let mut lines = Vec::new();
    for result in report.checks.iter().filter(|result| result.outcome == CheckOutcome::Unavailable) {
        lines.push(format!("{}: {}", result.check.name(), result.detail));
    }
    lines.extend_from_slice(&report.notes);
    lines.extend(
        report.pages_not_seen.iter().map(|page| format!("{} was not seen: {}", page.name(), page.why)),
    );
    lines
        .iter()
        .take(MOST_REMARKS)
        .map(|line| format!("\n- {}", shorten(&single_spaced(line), MOST_REMARK_BYTES)))
        .collect()
}
