//! The guard's check: no file has a new error, and each package that was added is installed.

use frontagent_guard::{Diagnostic, Guard, Manifest};
use frontagent_mcp_kit::monorepo::top_of;
use frontagent_text::count;
use frontagent_workspace::Store;

use crate::context::Context;
use crate::places::{Job, Side, off_thread};
use crate::{Check, CheckOutcome, CheckResult, Problem, Progress};

pub(crate) async fn check(context: &Context<'_>) -> Option<CheckResult> {
    if !context.options.runs(Check::Guard) {
        return None;
    }
    context.tell(Progress::Started(Check::Guard));
    let guard = context.guard.clone();
    let (files, now) = off_thread(move || {
        let files = guard.sources();
        (files.len(), guard.check(&files))
    })
    .await;

    let mut before = Vec::new();
    if !Diagnostic::new_errors(&[], now.clone()).is_empty() {
        before = diagnostics_of_base(context).await.unwrap_or_default();
        let moves = context.change.moves();
        for found in &mut before {
            if let Some(new_path) = moves.get(&found.file) {
                found.file.clone_from(new_path);
            }
        }
    }
    let result = judge(&before, now, files, &uninstalled_packages(context));
    context.tell(Progress::Finished(&result));
    Some(result)
}

/// `now` is all that the guard finds in so many `files`.
pub fn judge(
    before: &[Diagnostic],
    now: Vec<Diagnostic>,
    files: usize,
    uninstalled: &[String],
) -> CheckResult {
    let old_errors = now.iter().filter(|found| found.is_error()).count();
    let mut problems = Vec::new();
    for package in uninstalled {
        let message = format!("package.json names `{package}`, which is not installed");
        problems.push(Problem::in_file("package.json", None, message));
    }
    problems.extend(Diagnostic::new_errors(before, now).iter().map(Problem::from));
    if !problems.is_empty() {
        return CheckResult::failed(Check::Guard, problems);
    }
    let mut detail = format!("no new error in {}", count(files, "file"));
    if old_errors > 0 {
        detail += &format!("; {} from before the change", count(old_errors, "error"));
    }
    CheckResult::new(Check::Guard, CheckOutcome::Passed, detail)
}

async fn diagnostics_of_base(context: &Context<'_>) -> Option<Vec<Diagnostic>> {
    // The base is judged by today's spec, so that a new rule doesn't make old code the change's fault.
    let key = Store::key(&(
        frontagent_sdd::RULE_NAMES,
        context.base_id.as_ref()?,
        format!("{:?}", context.options.spec),
    ));
    if let Some(stored) = context.stored(&key) {
        return stored;
    }
    let place = context.places.of(Side::Base, Job::Read).await.ok()?;
    let guard = Guard::new(&place.root, context.options.spec.clone()).within(&top_of(&place.root));
    let found = off_thread(move || guard.check(&guard.sources())).await;
    context.store.put(&key, &found);
    Some(found)
}

fn uninstalled_packages(context: &Context) -> Vec<String> {
    let scan = &context.scan;
    let Some(base) = &context.change.base else { return Vec::new() };
    if !scan.is_installed || scan.is_plug_and_play {
        return Vec::new();
    }
    let earlier = Manifest::parse(&base.text("package.json").unwrap_or_default()).unwrap_or_default();
    // The scan's list may hold those of the monorepo's top too.
    let now =
        Manifest::parse(&context.change.tree.text("package.json").unwrap_or_default()).unwrap_or_default();
    let added = now.dependencies.keys().filter(|package| !earlier.declares(package));
    added.filter(|package| !context.guard.is_installed(package)).cloned().collect()
}
