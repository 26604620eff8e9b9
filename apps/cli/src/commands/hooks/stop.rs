//! Before a stop: `verify` judges all that has changed since the agent's work began.

use std::path::Path;
use std::sync::Arc;

use frontagent_core::Error;
use frontagent_mcp_kit::platform::termination_signal;
use frontagent_text::{count, shorten};
use frontagent_verify::{Base, CheckOutcome, Options, Report, ServerPool, Verdict, spec_of};
use frontagent_workspace::{AppSettings, Change, Tree, originals_in_git};

use super::client::is_agents_own;
use super::event::Answer;
use super::work::Work;
use crate::render::verify::{problem_list, summary};
use crate::settings;

/// How often an agent is sent back before the user is told.
const MOST_TRIES: usize = 3;
const MOST_REMARKS: usize = 5;
const MOST_REMARK_BYTES: usize = 400;

pub(super) async fn before_stop(root: &Path, work: &mut Work) -> anyhow::Result<Answer> {
    let answer = match verify(root, work).await {
        Ok(None) => {
            work.state.is_under_way = false;
            work.state.tries = 0;
            return Ok(Answer::Nothing);
        }
        Ok(Some(report)) => judge(&report, work.state.tries),
        Err(error) if matches!(error.downcast_ref(), Some(Error::Cancelled)) => return Err(error),
        Err(error) => Answer::Warn(format!("This work was NOT checked: {error:#}")),
    };
    if matches!(answer, Answer::SendBack(_)) {
        work.state.tries += 1;
        work.state.is_under_way = true;
        return Ok(answer);
    }

    let had_warned = work.state.has_warned;
    // If this fails, the base is `HEAD` from now on.
    let is_recorded = work.take_as_base(root).is_ok();
    work.state.has_warned = matches!(answer, Answer::Warn(_));
    // In Cursor a warning starts another turn, whose stop would meet the same obstacle.
    Ok(if had_warned && work.state.has_warned && !is_recorded { Answer::Nothing } else { answer })
}

/// Returns `None` if nothing has changed.
async fn verify(root: &Path, work: &Work) -> anyhow::Result<Option<Report>> {
    let tree = Tree::read(root);
    let originals = match &work.state.base {
        Some(base) => Some(base.originals(&tree, &work.folder)?),
        None => originals_in_git(root, None, &work.folder.join("from-git"))?,
    };
    let originals = originals.map(|mut originals| {
        originals.retain(|path, _| !is_agents_own(path));
        originals
    });
    let change = Change::new(tree, originals.as_ref());
    if change.files.is_empty() {
        return Ok(None);
    }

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
    Ok(Some(outcome.ok_or(Error::Cancelled)??))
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
    lines.iter().take(MOST_REMARKS).map(|line| format!("\n- {}", shorten(line, MOST_REMARK_BYTES))).collect()
}
