//! All that the browser finds, gathered into the results of its checks.

use std::collections::HashMap;
use std::slice;

use frontagent_guard::Reach;
use frontagent_text::count;

use super::fault::{Fault, Kind};
use super::sites::Tour;
use super::visit::View;
use crate::context::Context;
use crate::{Check, CheckOutcome, CheckResult, Problem, Report, UnseenPage};

/// Changes that the browser's result names. The report has the rest.
const MOST_NAMED_CHANGES: usize = 3;
/// Elements of one page that are named for the same fault at the same line.
const MOST_OF_ONE_CAUSE: usize = 2;
/// In a larger change, a page is hardly ever reached by one file alone.
const MOST_TRACED_FILES: usize = 50;

#[derive(Default)]
pub(super) struct Findings {
    pub(super) report: Report,
    problems: Vec<Problem>,
    audit_problems: Vec<Problem>,
    /// By page, rule and line.
    messages_by_cause: HashMap<String, Vec<String>>,
    /// The pages that each changed file can reach, as far as that was needed.
    reach_by_file: HashMap<String, Reach>,
    /// Why a part of the check could not be done. It is then not a pass.
    obstacles: Vec<String>,
    /// The pages that can't show their content without an API that the steps mock, each with that API's address.
    pub(super) pages_without_api: Vec<(String, String)>,
    pub(super) axe_failure: Option<String>,
    /// A page that another shard judges was seen to show its content.
    pub(super) other_shards_have_a_page: bool,
    pub(super) other_shards_paths: Vec<String>,
    /// Every fault that the base was seen to have, on any page.
    pub(super) base_faults: Vec<Fault>,
    pub(super) base_links: Vec<String>,
    /// The messages of those that the tree still has.
    pub(super) old_faults: Vec<(Kind, String)>,
    pub(super) acceptance: Option<CheckResult>,
}

impl Findings {
    pub(super) fn add_fault(
        &mut self,
        tour: Tour,
        path: &str,
        view: View,
        fault: &Fault,
        circumstance: &str,
    ) {
        let context = tour.context;
        if fault.has_stock_colours {
            let colours = &fault.evidence;
            return self.add_note(format!("text in a component library's own colours, {colours}, is faint"));
        }
        let mut message = fault.message.clone();
        let opener = fault.opener.as_ref().map(|opener| format!("After a click on the {opener}"));
        let scheme = view.is_dark.then(|| "In the dark scheme".to_owned());
        for lead in opener
            .into_iter()
            .chain(scheme)
            .chain((!circumstance.is_empty()).then(|| circumstance.to_owned()))
        {
            message = format!("{lead}: {message}");
        }
        let place = place_of(context, fault).or_else(|| self.only_change_behind(tour, path));
        let problem = Problem {
            page: Some(path.to_owned()),
            width: Some(view.width),
            message,
            ..place.unwrap_or_default()
        };
        if fault.kind == Kind::Error && !fault.sources.is_empty() {
            context.note_log(
                Check::Browser,
                &format!("{}\n    at {}", fault.message, fault.sources.join("\n    at ")),
            );
        }
        if let Some(refusal) = &fault.refusal {
            context.note_log(Check::Browser, &format!("{}\n    The server said: {refusal}", fault.message));
        }
        let list = if fault.is_audit() && context.options.audits_apart {
            &mut self.audit_problems
        } else {
            &mut self.problems
        };
        // It is told for the first view, click or step that shows it.
        let gist = fault.gist();
        let is_told = |told: &&mut Problem| told.page == problem.page && told.message.ends_with(gist);
        if let Some(told) = list.iter_mut().find(is_told) {
            // Only one of an exception's tellings may have its stack.
            if told.line.is_none() && problem.line.is_some() {
                told.file = problem.file;
                told.line = problem.line;
            }
            return;
        }
        // One line that renders a list has its fault in every row.
        if let (Some(rule), Some(_)) = (fault.rule(), problem.line) {
            let cause = format!("{path} {rule} {:?}", problem.place());
            let messages = self.messages_by_cause.entry(cause).or_default();
            if !messages.contains(&fault.message) {
                messages.push(fault.message.clone());
            }
            if messages.len() > MOST_OF_ONE_CAUSE {
                return;
            }
        }
        list.push(problem);
    }

    /// The changed file that can reach the page at `path`, if no other can.
    fn only_change_behind(&mut self, tour: Tour, path: &str) -> Option<Problem> {
        let Context { change, guard, .. } = tour.context;
        if change.base.is_none() || change.files.len() > MOST_TRACED_FILES {
            return None;
        }
        let route = tour.table.find(path)?;
        let mut suspects = Vec::new();
        for file in &change.files {
            let reach = self.reach_by_file.entry(file.clone());
            if reach
                .or_insert_with(|| guard.reach(tour.table, slice::from_ref(file)))
                .includes(&route.pattern)
            {
                suspects.push(file);
            }
        }
        match suspects[..] {
            [file] if change.tree.has(file) => Some(Problem::in_file(file, None, "")),
            _ => None,
        }
    }

    pub(super) fn add_problem(&mut self, problem: Problem) {
        self.problems.push(problem);
    }

    pub(super) fn has_problem_at(&self, path: &str) -> bool {
        self.problems.iter().chain(&self.audit_problems).any(|problem| problem.page.as_deref() == Some(path))
    }

    pub(super) fn add_obstacle(&mut self, why: String) {
        add_once(&mut self.obstacles, why);
    }

    pub(super) fn add_note(&mut self, note: String) {
        add_once(&mut self.report.notes, note);
    }

    /// Notes that these faults of the page at `path` did not show on a second look.
    pub(super) fn add_passing(&mut self, path: &str, messages: &[String]) {
        let Some((first, others)) = messages.split_first() else { return };
        let mut note = format!("this showed once at {path}, and not again: {first}");
        if !others.is_empty() {
            note += &format!(". So did {}", count(others.len(), "other finding"));
        }
        self.add_note(note);
    }

    pub(super) fn add_unseen(&mut self, route: &str, why: impl Into<String>) {
        self.report.pages_not_seen.push(UnseenPage {
            package: None,
            route: route.to_owned(),
            why: why.into(),
        });
    }

    pub(super) fn into_report(mut self, context: &Context) -> Report {
        self.report.pages.sort_by_key(|page| !page.changed);
        self.old_faults.sort_by(|a, b| a.1.cmp(&b.1));
        self.old_faults.dedup();
        let axe_failure = self.axe_failure.take().map(|why| format!("Accessibility: NOT CHECKED, {why}"));
        let mut audit = None;
        if context.options.audits_apart {
            audit = Some(self.audit_result(axe_failure));
        } else {
            self.obstacles.extend(axe_failure);
        }
        let browser = if !self.problems.is_empty() {
            self.report.notes.extend(self.obstacles);
            CheckResult::failed(Check::Browser, self.problems)
        } else if !self.obstacles.is_empty() {
            CheckResult::new(Check::Browser, CheckOutcome::Unavailable, self.obstacles.join("\n"))
        } else {
            CheckResult::new(Check::Browser, CheckOutcome::Passed, self.summary(context))
        };
        self.report.checks = [browser].into_iter().chain(self.acceptance).chain(audit).collect();
        self.report
    }

    fn summary(&self, context: &Context) -> String {
        let pages = &self.report.pages;
        let old_errors =
            self.old_faults.iter().filter(|(kind, _)| matches!(kind, Kind::Error | Kind::Request(_))).count();
        let errors = match old_errors {
            0 => "no console error".to_owned(),
            old => format!("{} from before the change", count(old, "console error")),
        };
        let mut summary = format!("{} at {}: {errors}", count(pages.len(), "page"), self.report.evidence.url);
        if let Some(shard) = context.options.shard {
            summary += &format!(", in {shard}");
        }
        // A run shows only its checks, so its result says what has changed too.
        if context.options.audits_apart && context.change.base.is_some() {
            let changes: Vec<_> = pages
                .iter()
                .flat_map(|page| page.changes.iter().map(move |change| format!("\n{}: {change}", page.path)))
                .collect();
            summary.extend(changes.iter().take(MOST_NAMED_CHANGES).map(String::as_str));
            match changes.len().checked_sub(MOST_NAMED_CHANGES) {
                _ if changes.is_empty() => summary += "\nno page looks different",
                Some(more @ 1..) => summary += &format!("\nand {}", count(more, "other difference")),
                _ => {}
            }
        }
        summary
    }

    fn audit_result(&mut self, axe_failure: Option<String>) -> CheckResult {
        if !self.audit_problems.is_empty() {
            return CheckResult::failed(Check::Audit, std::mem::take(&mut self.audit_problems));
        }
        if let Some(why) = axe_failure {
            return CheckResult::new(Check::Audit, CheckOutcome::Unavailable, why);
        }
        if self.report.pages.is_empty() {
            return CheckResult::new(Check::Audit, CheckOutcome::Skipped, "no page was seen");
        }
        let mut detail = "no new overflow, broken image or serious accessibility fault".to_owned();
        let old = self.old_faults.iter().filter(|(kind, _)| matches!(kind, Kind::Element(_))).count();
        if old > 0 {
            detail += &format!("; {} from before the change", count(old, "finding"));
        }
        CheckResult::new(Check::Audit, CheckOutcome::Passed, detail)
    }
}

fn add_once(list: &mut Vec<String>, text: String) {
    if !list.contains(&text) {
        list.push(text);
    }
}

/// A changed file among the fault's sources is the likeliest cause. Failing all of them, one that spells out its evidence is.
fn place_of(context: &Context, fault: &Fault) -> Option<Problem> {
    let change = &context.change;
    let mut places = Vec::new();
    for source in &fault.sources {
        if change.tree.has(source) {
            places.push(Problem::in_file(source, None, ""));
        } else {
            places.push(context.locator.locate(source.trim_start_matches('/')));
        }
    }
    places.retain(|place| place.file.is_some());
    let is_changed = |place: &&Problem| place.file.as_ref().is_some_and(|file| change.files.contains(file));
    let spelled_out = || {
        let quoted = ['"', '\'', '`'].map(|quote| format!("{quote}{}{quote}", fault.evidence));
        if change.base.is_none() || fault.evidence.is_empty() {
            return None;
        }
        change.files.iter().find_map(|file| {
            let line = change
                .tree
                .text(file)?
                .lines()
                .position(|line| quoted.iter().any(|text| line.contains(text)))?;
            Some(Problem::in_file(file, Some(line + 1), ""))
        })
    };
    let only_file = || match &change.files[..] {
        [file] if change.base.is_some() && change.tree.has(file) => Some(Problem::in_file(file, None, "")),
        _ => None,
    };
    // An exception's own line says more than that of whoever called it.
    let thrown_at = if fault.kind == Kind::Error { places.first() } else { None };
    thrown_at
        .or(places.iter().find(is_changed))
        .cloned()
        .or_else(spelled_out)
        .or(places.first().cloned())
        .or_else(only_file)
}
