//! From the compared views to what is reported: which pages were seen, what is wrong on them, and what has changed.

use super::base::{glance, glance_at_nothing, visit_base};
use super::compare::Comparison;
use super::crawl::NO_SUCH_PAGE;
use super::differences::Difference;
use super::excuses::{backends_down, how_to_mock, is_mocked_by_steps};
use super::fault::{Fault, Kind};
use super::findings::Findings;
use super::site::{Site, bare};
use super::sites::Sites;
use super::visit::{Visit, is_sign_in_path};
use super::words::{causes, sentences};
use crate::context::Context;
use crate::limits::MAX_OPENERS;
use crate::places::Side;
use crate::{PageReport, Problem, UnseenPage, ViewReport};

const NOT_SET_UP: &str = "it asks the user to sign in; add `sign_in` to `[app]` in frontagent.toml";
const SIGN_IN_FAILS: &str = "it asks the user to sign in, and the steps of `sign_in` don't hold";
/// Areas that are marked on one screenshot.
const MOST_MARKS: usize = 100;

pub(super) fn why_not_signed_in(sites: &Sites, site: &Site) -> &'static str {
    if site.sign_in_failure.is_some() || !sites.tour.settings.sign_in.is_empty() {
        SIGN_IN_FAILS
    } else {
        NOT_SET_UP
    }
}

/// `paths` ask the user to sign in. That may be meant, but if they didn't before, nothing has shown that they work.
pub(super) async fn add_newly_locked(sites: &Sites<'_>, paths: &[String], findings: &mut Findings) {
    let context = sites.tour.context;
    if paths.is_empty() || context.change.base.is_none() || !sites.tour.settings.sign_in.is_empty() {
        return;
    }
    let mut plans = vec![glance_at_nothing(sites)];
    plans.extend(paths.iter().map(|path| glance(sites, path)));
    let visits = visit_base(sites, &plans).await.unwrap_or_default();
    let Some((nothing, visits)) = visits.split_first() else { return };
    for (path, base) in paths.iter().zip(visits) {
        let is_new = base.is_of_missing_page(path, nothing);
        let was_open = !base.needs_sign_in && !base.is_broken() && !is_new;
        if !was_open || !base.is_at(path) {
            continue;
        }
        let message = "was open to all, and now asks the user to sign in";
        if context.options.same {
            findings.add_problem(Problem {
                page: Some(path.clone()),
                ..Problem::unplaced(format!("The page {message}"))
            });
        } else {
            findings.add_obstacle(format!(
                "{path} {message}. If that is meant, add `sign_in` to `[app]` in frontagent.toml"
            ));
        }
    }
}

pub(super) async fn add_sign_in(sites: &Sites<'_>, site: &Site, findings: &mut Findings) {
    let Some(failure) = &site.sign_in_failure else { return };
    let has_base = sites.tour.context.change.base.is_some();
    if has_base && sites.site(Side::Base).await.is_ok_and(|base| base.sign_in_failure.is_none()) {
        let page = sites.tour.settings.sign_in.iter().find_map(|step| match &step.action {
            crate::steps::Action::Open(path) => Some(path.clone()),
            _ => None,
        });
        let width = Some(sites.tour.settings.widths[0]);
        return findings.add_problem(Problem {
            page,
            width,
            ..Problem::unplaced(format!("Sign-in is broken. {failure}"))
        });
    }
    let why = format!("can't sign in. {}", failure.split(". The page shows:").next().unwrap_or_default());
    if findings.report.pages_not_seen.iter().any(|page| page.why == SIGN_IN_FAILS) {
        findings.add_obstacle(why);
    } else {
        findings.add_note(why);
    }
}

pub(super) fn add_pages(sites: &Sites, site: &Site, views: &[Comparison], findings: &mut Findings) {
    let context = sites.tour.context;
    for page in views.chunk_by(|a, b| a.plan.path == b.plan.path) {
        let path = &page[0].plan.path;
        for view in page {
            for fault in view.faults.iter().filter(|fault| !is_echo(fault, view, page)) {
                findings.add_fault(sites.tour, path, view.plan.view, fault, "");
            }
            findings.axe_failure = findings.axe_failure.take().or(view.tree.axe_failure.clone());
            let is_lost_in_the_dark = view.plan.view.is_dark && view.tree.shows_nothing();
            if is_lost_in_the_dark && view.faults.is_empty() && !page[0].tree.shows_nothing() {
                findings.add_note("the dark scheme was not seen on pages that show nothing in it".to_owned());
            }
            if view.tree.lacks_scheme {
                findings
                    .add_note("the dark scheme was not seen, as this browser can't be set to it".to_owned());
            }
        }
        let left_out = page.iter().map(|view| view.tree.openers_left_out).max().unwrap_or_default();
        if left_out > 0 {
            findings.add_note(format!(
                "{path} has more controls than the {MAX_OPENERS} that are opened on a page, so {left_out} were left closed"
            ));
        }
        match why_unseen(sites, site, &page[0], findings) {
            Some(why) => findings.add_unseen(path, why),
            None => add_page(context, page, findings),
        }
    }
}

/// `stepped` are the paths that the acceptance steps came to, which may have found their own way to a page.
pub(super) fn require_a_page(sites: &Sites, stepped: &[String], findings: &mut Findings) {
    for (path, backend) in std::mem::take(&mut findings.pages_without_api) {
        if stepped.iter().any(|stepped| bare(stepped) == bare(&path)) {
            findings.add_note(format!(
                "{path} was seen only with the steps' mocks, as the API at {backend} can't be reached"
            ));
        } else {
            findings.add_obstacle(how_to_mock(&backend));
        }
    }
    let unseen = &findings.report.pages_not_seen;
    let is_stepped = |page: &UnseenPage| {
        stepped.iter().any(|path| {
            bare(path) == bare(&page.route)
                || sites.tour.table.find(path).is_some_and(|route| route.pattern == page.route)
        })
    };
    let is_left_out_on_purpose = |why: &str| why.starts_with("`skip_routes`");
    if findings.report.pages.is_empty()
        && !findings.other_shards_have_a_page
        && !unseen.iter().any(is_stepped)
        && let Some(first) = unseen.iter().find(|page| !is_left_out_on_purpose(&page.why))
    {
        let mut why =
            format!("no page that the change reaches could be seen. {}: {}", first.route, first.why);
        if sites.tour.context.options.webdriver.is_some() {
            why += &format!(
                ". The browser of --webdriver must be able to reach {}",
                findings.report.evidence.url
            );
        }
        findings.add_obstacle(why);
    }
}

/// Whether it only follows from another fault of the page, which is told.
fn is_echo(fault: &Fault, view: &Comparison, page: &[Comparison]) -> bool {
    let mut errors = view.faults.iter().filter(|other| other.kind == Kind::Error && other.opener.is_none());
    match fault.kind {
        // What is on the screen is the dev server's overlay, and not the app.
        Kind::Element(_) => view.tree.has_overlay && errors.next().is_some(),
        Kind::Error => {
            view.tree.has_overlay
                && errors.any(|other| {
                    let words = other.message.split_once(": ").map_or("", |(_, words)| words);
                    !words.is_empty()
                        && other.message.len() < fault.message.len()
                        && fault.message.contains(words)
                })
        }
        Kind::Request(_) => {
            let mut all = page.iter().flat_map(|view| &view.faults);
            all.any(|other| other.rule() == Some("broken-image") && other.evidence == fault.evidence)
        }
        _ => false,
    }
}

fn why_unseen(sites: &Sites, site: &Site, view: &Comparison, findings: &mut Findings) -> Option<String> {
    let visit = &view.tree;
    if let Some(backend) = backends_down(sites.tour.context, site, &visit.faults).first() {
        let has_crashed = visit
            .faults
            .iter()
            .any(|fault| fault.kind == Kind::Error && fault.message.starts_with("Uncaught"));
        if visit.is_broken()
            || visit.admits_failure
            || has_crashed && view.faults.is_empty() && visit.is_nearly_empty
        {
            let request =
                visit.faults.iter().find(|fault| fault.is_data_request && fault.unreachable.is_some());
            if request.is_some_and(|request| is_mocked_by_steps(sites.tour.context, &request.evidence)) {
                findings.pages_without_api.push((view.plan.path.clone(), backend.clone()));
            } else {
                findings.add_obstacle(how_to_mock(backend));
            }
            return Some(format!("it can't show its content without the API at {backend}"));
        }
        findings.add_note(how_to_mock(backend));
    }
    if !view.faults.is_empty() {
        None
    } else if visit.needs_sign_in {
        Some("it asks even a user who is signed in to sign in".to_owned())
    } else if visit.shows_nothing() {
        Some("it shows nothing, before the change and after it".to_owned())
    } else if visit.is_sign_in_form && view.differences.is_empty() && !is_account_path(&view.plan.path) {
        Some(why_not_signed_in(sites, site).to_owned())
    } else if let Some(other) = detour_of(sites, view) {
        Some(format!(
            "it only leads to {other}; give steps that get to it, or the data that it needs in `mocks`"
        ))
    } else {
        let status = visit.status.filter(|status| is_refusal(*status, &view.plan.path))?;
        Some(format!("the server answers it with {status}, before the change and after it"))
    }
}

/// Whether a form with a password is what the page itself is for.
fn is_account_path(path: &str) -> bool {
    let path = path.to_lowercase();
    let words = ["signup", "sign-up", "sign_up", "register", "join", "password", "auth", "lock"];
    is_sign_in_path(&path) || words.iter().any(|word| path.contains(word))
}

/// The page that shows in this one's place, as the cart does for a checkout with nothing in it, unless that is the change.
fn detour_of<'v>(sites: &Sites, view: &'v Comparison) -> Option<&'v str> {
    let table = sites.tour.table;
    let landed_at = view.tree.landed_at.as_deref().map(bare)?;
    let own_file = table.find(&view.plan.path).filter(|route| !route.is_fallback)?.files.first()?;
    let is_rendered = table.find(landed_at)?.files.contains(own_file);
    let led_there = |base: &Visit| view.is_new_page || base.is_at(landed_at);
    (!is_rendered && view.differences.is_empty() && view.base.as_ref().is_none_or(led_there))
        .then_some(landed_at)
}

/// An app's own error page, such as `/404`, is meant to come with that status.
fn is_refusal(status: u64, path: &str) -> bool {
    status >= 400 && !path.contains(&status.to_string()) && !path.ends_with(NO_SUCH_PAGE)
}

fn add_page(context: &Context, views: &[Comparison], findings: &mut Findings) {
    let first = &views[0];
    let path = &first.plan.path;
    let mut changes = Vec::new();
    let mut width = first.plan.view.width;
    if first.is_new_page {
        changes.push("the page is new".to_owned());
    }
    if first.tree.is_broken() && first.base.as_ref().is_some_and(|base| !base.is_broken()) {
        changes.push("it no longer shows its content".to_owned());
    }
    let landing = |visit: &Visit| visit.landed_at.as_deref().map_or("another site", bare).to_owned();
    if let Some(base) =
        first.base.as_ref().filter(|base| !first.is_new_page && landing(base) != landing(&first.tree))
    {
        changes.push(format!("it now leads to {}, and led to {}", landing(&first.tree), landing(base)));
    }
    // Sizes and colours differ between views, so the first that changed speaks for the rest.
    for view in views.iter().filter(|view| !view.differences.is_empty()) {
        if !changes.is_empty() {
            break;
        }
        let lead = match view.plan.view {
            _ if std::ptr::eq(view, first) => String::new(),
            own if own.is_dark => "in the dark scheme, ".to_owned(),
            own => format!("at {} px, ", own.width),
        };
        changes.extend(sentences(&view.differences).into_iter().map(|sentence| format!("{lead}{sentence}")));
        width = view.plan.view.width;
    }
    if context.options.same && !changes.is_empty() {
        let message = format!("The page should look and read as before, but {}", changes.join("; "));
        findings.add_problem(Problem {
            page: Some(path.clone()),
            width: Some(width),
            ..Problem::unplaced(message)
        });
    }
    let views = views.iter().filter(|view| !view.tree.lacks_scheme).map(view_report).collect();
    findings.report.pages.push(PageReport {
        package: None,
        path: path.clone(),
        changed: !changes.is_empty(),
        changes,
        views,
    });
}

fn view_report(view: &Comparison) -> ViewReport {
    let marks = |side: fn(&Difference) -> Option<[i32; 4]>| {
        let mut areas: Vec<_> =
            causes(&view.differences).into_iter().filter_map(side).take(MOST_MARKS).collect();
        areas.dedup();
        areas
    };
    ViewReport {
        width: view.plan.view.width,
        dark: view.plan.view.is_dark,
        before: view.same_page_on_base().and_then(|base| base.png.clone()),
        after: view.tree.png.clone(),
        marks_before: marks(|difference| Some(difference.before.as_ref()?.area)),
        marks_after: marks(|difference| Some(difference.after.as_ref()?.area)),
    }
}
