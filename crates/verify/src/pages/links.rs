//! Links that lead to no route. The route table may be incomplete, so the running app has the last word.

use std::collections::HashMap;

use super::base::{glance, glance_at_nothing, visit_all, visit_base};
use super::crawl::{NO_SUCH_PAGE, Page, is_page, signs_out};
use super::fault::{Fault, Kind};
use super::findings::Findings;
use super::site::bare;
use super::sites::Sites;
use super::visit::{Plan, View, Visit};
use crate::context::quotes;
use crate::limits::MAX_TESTED_LINKS;
use crate::places::Side;

pub(super) struct DeadLink {
    target: String,
    /// Each page that has it, with the first view in which it does.
    found_on: Vec<(String, View)>,
}

impl DeadLink {
    pub(super) fn leads_to(&self, path: &str) -> bool {
        bare(&self.target) == bare(path)
    }
}

pub(super) async fn dead_links(sites: &Sites<'_>, pages: &[Page]) -> Vec<DeadLink> {
    let tour = sites.tour;
    let mut suspects: Vec<DeadLink> = Vec::new();
    let mut places = HashMap::new();
    for (plan, visit) in pages.iter().flat_map(|page| &page.visits).filter(|(_, visit)| !visit.needs_sign_in)
    {
        // The base is not searched for links behind a click, so only its source can show that one is old.
        let hidden =
            visit.hidden_links.iter().filter(|link| quotes(tour.context.source_text(Side::Tree), link));
        for link in visit.links.iter().chain(hidden) {
            let has_route = match tour.table.find(link) {
                Some(route) if route.is_fallback => false,
                // A parameter matches a typo too.
                Some(route) if route.plain_path().is_none() => {
                    !has_stray_value(link) && !quotes(tour.context.changed_text(), link)
                }
                Some(_) => true,
                None => false,
            };
            if has_route
                || bare(link) == "/"
                || !is_page(link)
                || signs_out(link)
                || tour.settings.skips(bare(link))
                || link.contains(NO_SUCH_PAGE)
            {
                continue;
            }
            let at = *places.entry(bare(link).to_owned()).or_insert_with(|| {
                suspects.push(DeadLink { target: link.clone(), found_on: Vec::new() });
                suspects.len() - 1
            });
            if suspects[at].found_on.last().is_none_or(|(path, _)| *path != plan.path) {
                suspects[at].found_on.push((plan.path.clone(), plan.view));
            }
        }
    }
    // Those that the change itself spells out matter most, if there are too many to try.
    suspects.sort_by_key(|link| !tour.context.changed_text().contains(bare(&link.target)));
    suspects.truncate(MAX_TESTED_LINKS);
    if suspects.is_empty() {
        return suspects;
    }

    let visited = |link: &DeadLink| pages.iter().find(|page| link.leads_to(&page.path)).map(Page::first);
    let unvisited = suspects.iter().filter(|link| visited(link).is_none()).map(|link| link.target.as_str());
    let Ok(visits) = visit_all(sites, Side::Tree, &plans_for(sites, unvisited)).await else {
        return Vec::new();
    };
    let [nothing, first_page, others @ ..] = &visits[..] else { return Vec::new() };
    let mut others = others.iter();
    suspects.retain(|link| {
        let visit = visited(link).or_else(|| others.next());
        has_stray_value(&link.target) || visit.is_some_and(|visit| is_dead(visit, nothing, first_page))
    });
    suspects
}

/// Adds those that the base doesn't have, or in which they still lead somewhere.
pub(super) async fn add_new(sites: &Sites<'_>, mut links: Vec<DeadLink>, findings: &mut Findings) {
    let is_in_base = |link: &DeadLink| {
        findings.base_links.iter().any(|old| link.leads_to(old))
            || quotes(sites.tour.context.source_text(Side::Base), &link.target)
    };
    links.retain(|link| !has_stray_value(&link.target) || !is_in_base(link));
    let (old, mut new): (Vec<_>, Vec<_>) = links.into_iter().partition(is_in_base);
    if !old.is_empty() {
        let plans = plans_for(sites, old.iter().map(|link| link.target.as_str()));
        let were_dead = which_are_dead(&visit_base(sites, &plans).await.unwrap_or_default());
        for (index, link) in old.into_iter().enumerate() {
            if were_dead.get(index) != Some(&true) {
                new.push(link);
            }
        }
    }
    if new.is_empty() {
        return;
    }
    // A glance may have caught two slow pages at the same spinner.
    let plans = plans_for(sites, new.iter().map(|link| link.target.as_str()));
    let are_dead = which_are_dead(&visit_all(sites, Side::Tree, &plans).await.unwrap_or_default());
    for (index, DeadLink { target, found_on }) in new.into_iter().enumerate() {
        if !has_stray_value(&target) && are_dead.get(index) == Some(&false) {
            findings.add_note(format!("the link to {target} led to no page once, and not again"));
            continue;
        }
        let fault = Fault {
            evidence: target.clone(),
            ..Fault::new(Kind::DeadLink, format!("The link to {target} leads to no page"))
        };
        for (path, view) in found_on {
            findings.add_fault(sites.tour, &path, view, &fault, "");
        }
    }
}

/// A path that no route has, the first page, and then each of `paths`.
fn plans_for<'p>(sites: &Sites, paths: impl Iterator<Item = &'p str>) -> Vec<Plan> {
    [glance_at_nothing(sites), glance(sites, "/")]
        .into_iter()
        .chain(paths.map(|path| glance(sites, path)))
        .collect()
}

/// `visits` were made by [`plans_for`]. There is an answer for each of its paths, or none if the visits failed.
fn which_are_dead(visits: &[Visit]) -> Vec<bool> {
    let [nothing, first_page, targets @ ..] = visits else { return Vec::new() };
    targets.iter().map(|visit| is_dead(visit, nothing, first_page)).collect()
}

/// Such as `/orders/undefined`.
fn has_stray_value(link: &str) -> bool {
    bare(link).split('/').any(|segment| ["undefined", "NaN", "[object%20Object]"].contains(&segment))
}

fn is_dead(visit: &Visit, nothing: &Visit, first_page: &Visit) -> bool {
    // An app that shows its first page at every path may still read the path, as for a filter.
    let shows_all_alike =
        nothing.fingerprint == first_page.fingerprint && nothing.landed_at != first_page.landed_at;
    let is_like_nothing = visit.fingerprint == nothing.fingerprint && nothing.status != Some(404);
    // Under a path that has a layout, the app's words for a missing page are shown inside that layout.
    let is_missing_in_layout = visit.says_not_found && nothing.says_not_found && !first_page.says_not_found;
    visit.status == Some(404)
        || is_missing_in_layout
        || is_like_nothing && !visit.needs_sign_in && !shows_all_alike
}
