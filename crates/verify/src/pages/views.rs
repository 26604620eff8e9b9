//! Visiting the tree's pages in each of their views: at every width, and in the dark scheme.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use frontagent_mcp_kit::client::Servers;
use frontagent_mcp_kit::survey::Depth;

use super::crawl::{NO_SUCH_PAGE, Page};
use super::explore::TriedOpeners;
use super::site::{Site, bare};
use super::sites::Tour;
use super::visit::{Plan, View, Visit, Visitor, is_sign_in_path};
use crate::Progress;
use crate::limits::LOADING_PATIENCE;

pub(super) struct Views<'a> {
    pub(super) tour: Tour<'a>,
    pub(super) site: &'a Site,
    /// The paths that are visited in their own right.
    pub(super) known: &'a HashSet<String>,
    pub(super) tried: &'a TriedOpeners,
}

/// The views of a page that one browser visits.
struct Share<'a> {
    path: &'a str,
    widths: &'a [u32],
    /// The page's first share also has its dark scheme, which is seen at the first width.
    is_first: bool,
}

impl Views<'_> {
    /// `earlier` is the number of pages that have been visited before these.
    pub(super) async fn of_each(&self, paths: &[String], earlier: usize) -> Vec<Page> {
        let Tour { context, settings, browsers, .. } = self.tour;
        let widths = &settings.widths[..];
        let has_spare_browsers = paths.len() < browsers.count();
        let widths_per_share = if has_spare_browsers { 1 } else { widths.len() };
        let mut shares = Vec::new();
        for path in paths {
            for (index, widths) in widths.chunks(widths_per_share).enumerate() {
                shares.push(Share { path, widths, is_first: index == 0 });
            }
        }

        let known = earlier + paths.len();
        let done = &AtomicUsize::new(earlier);
        let visit = |browser, share| async move {
            let page = self.visit(browser, share).await;
            if share.is_first {
                context.tell(Progress::Visited { done: done.fetch_add(1, Ordering::Relaxed) + 1, known });
            }
            page
        };
        let mut pages: Vec<Page> = Vec::new();
        for part in browsers.for_each(self.site, &shares, visit).await {
            match pages.last_mut() {
                Some(page) if page.path == part.path => {
                    if self.needs_other_views(&page.path, page.first()) {
                        page.visits.extend(part.visits);
                        page.visits.sort_by_key(|(plan, _)| plan.view.is_dark);
                    }
                }
                _ => pages.push(part),
            }
        }
        pages
    }

    async fn visit(&self, browser: &Servers, share: &Share<'_>) -> Page {
        let visitor = Visitor::new(self.tour, self.site, browser).sharing(self.tried);
        let (plan, first) = self.first_visit(&visitor, share.path, share.widths[0]).await;
        let mut others = Vec::new();
        if self.needs_other_views(share.path, &first) {
            let later = Plan { is_patient: !first.shows_nothing(), ..plan.clone() };
            for width in &share.widths[1..] {
                others.push(Plan { view: View::light(*width), ..later.clone() });
            }
            if share.is_first && first.has_dark_scheme {
                others.push(Plan {
                    view: View { width: share.widths[0], is_dark: true },
                    axe_rules: Some(vec!["color-contrast".to_owned()]),
                    openers: Some(Vec::new()),
                    settings: first.dark_settings.clone(),
                    ..later
                });
            }
        }
        let mut visits = vec![(plan, first)];
        for plan in others {
            let visit = visitor.visit(&plan).await;
            visits.push((plan, visit));
        }
        Page { path: share.path.to_owned(), visits }
    }

    async fn first_visit(&self, visitor: &Visitor<'_>, path: &str, width: u32) -> (Plan, Visit) {
        let mut plan =
            Plan { axe_rules: None, openers: None, ..Plan::new(path, View::light(width), Depth::Layout) };
        let mut visit = visit_despite_cold_start(visitor, &plan).await;
        // An app sends a user who is signed in away from its sign-in page.
        if !visit.is_at(path) && is_sign_in_path(path) && self.site.is_signed_in() {
            plan.is_signed_out = true;
            visit = visitor.visit(&plan).await;
        }
        (plan, visit)
    }

    /// One view is enough of a page that is locked, that only leads to another, or at which a dead link ends.
    fn needs_other_views(&self, path: &str, first: &Visit) -> bool {
        let leads_on = !first.is_at(path)
            && first.landed_at.as_deref().is_some_and(|other| self.known.contains(bare(other)));
        let is_missing = (first.status == Some(404) || first.says_not_found && first.is_nearly_empty)
            && !path.ends_with(NO_SUCH_PAGE)
            && self.tour.table.find(path).is_none_or(|route| route.is_fallback);
        !first.needs_sign_in && !leads_on && !is_missing
    }
}

/// A dev server that starts cold, beside the other checks, may take longer than any page is given.
pub(super) async fn visit_despite_cold_start(visitor: &Visitor<'_>, plan: &Plan) -> Visit {
    let started = Instant::now();
    let visit = visitor.visit(plan).await;
    if visit.shows_nothing() && started.elapsed() > LOADING_PATIENCE * 2 {
        return visitor.visit(plan).await;
    }
    visit
}
