//! Holding the tree's visits against the base's. What would fail the check is first looked at again, on both sides.

use std::collections::{BTreeSet, HashMap, HashSet};

use frontagent_mcp_kit::survey::{Depth, ElementBox};
use frontagent_text::{count, single_spaced};
use frontagent_workspace::Store;

use super::base::{glance_at_nothing, visit_all, visit_base};
use super::crawl::NO_SUCH_PAGE;
use super::differences::{self, Difference, Rendering, What};
use super::excuses::{excuse_absent_api, unexcused};
use super::fault::{Fault, Kind, newly};
use super::findings::Findings;
use super::site::{Site, bare};
use super::sites::Sites;
use super::visit::{Plan, Visit};
use crate::context::Context;
use crate::limits::SAME_ROUNDS;
use crate::places::{Side, off_thread};

/// Views in which one fault is looked for again, before it is taken for a passing one.
const TRIES_FOR_A_FAULT: usize = 2;
/// A view whose elements vary in number more often than this is not slow to draw, but different each time.
const MOST_DROPPED_ROUNDS: u32 = 2;

/// One view of one page, on both sides.
pub(super) struct Comparison {
    pub(super) plan: Plan,
    pub(super) tree: Visit,
    pub(super) base: Option<Visit>,
    /// The base has no such page.
    pub(super) is_new_page: bool,
    /// Those that the change has added.
    pub(super) faults: Vec<Fault>,
    pub(super) differences: Vec<Difference>,
    /// The base's and the tree's later visits.
    later_rounds: Vec<[Visit; 2]>,
    dropped_rounds: u32,
}

impl Comparison {
    pub(super) fn of(plan: Plan, tree: Visit) -> Self {
        Self {
            faults: tree.faults.clone(),
            plan,
            tree,
            base: None,
            is_new_page: false,
            differences: Vec::new(),
            later_rounds: Vec::new(),
            dropped_rounds: 0,
        }
    }

    /// Returns the base's visit, unless the base has no such page.
    pub(super) fn same_page_on_base(&self) -> Option<&Visit> {
        if self.is_new_page { None } else { self.base.as_ref() }
    }

    /// Whether the tree's page was pictured, and no picture of the base's is there to hold it against.
    pub(super) fn lacks_base_picture(&self) -> bool {
        let has_base_picture = self.base.as_ref().is_some_and(|base| base.png.is_some());
        self.tree.png.is_some() && !self.is_new_page && !has_base_picture
    }

    fn shapes(&self) -> HashSet<String> {
        super::words::causes(&self.differences).into_iter().map(Difference::shape).collect()
    }

    /// If the first round or the latest has caught the page before all was drawn, it is dropped. Returns whether so.
    fn drop_unfinished_round(&mut self, store: &Store) -> bool {
        if self.dropped_rounds == MOST_DROPPED_ROUNDS {
            return false;
        }
        let Some(base) = &mut self.base else { return false };
        let Some([later_base, later_tree]) = self.later_rounds.last_mut() else { return false };
        let count = |visit: &Visit| Some(store.get::<Vec<ElementBox>>(visit.boxes.as_ref()?)?.len());
        let first = [count(base), count(&self.tree)];
        let second = [count(later_base), count(later_tree)];
        if first == second || first.contains(&None) || second.contains(&None) {
            return false;
        }
        let total = |counts: [Option<usize>; 2]| counts.into_iter().flatten().sum::<usize>();
        let is_second_fuller = total(second) > total(first);
        for (kept, later) in [(base, later_base), (&mut self.tree, later_tree)] {
            let boxes = later.boxes.take();
            if is_second_fuller {
                kept.boxes = boxes;
                kept.png = later.png.take();
            }
        }
        self.dropped_rounds += 1;
        true
    }

    /// The same visit, with only the rules and the clicks that it takes to find `faults`.
    fn plan_for(&self, faults: &[Fault]) -> Plan {
        let rules: BTreeSet<_> = faults.iter().filter_map(Fault::axe_rule).map(str::to_owned).collect();
        let mut openers: Vec<_> = faults.iter().filter_map(|fault| fault.opener.clone()).collect();
        openers.dedup();
        Plan {
            axe_rules: Some(rules.into_iter().collect()),
            openers_of_tree: if openers.is_empty() { Vec::new() } else { self.tree.openers.clone() },
            openers: Some(openers),
            ..self.plan.clone()
        }
    }
}

/// `site` is the tree's.
pub(super) async fn compare(
    sites: &Sites<'_>,
    site: &Site,
    views: &mut [Comparison],
    findings: &mut Findings,
) {
    let context = sites.tour.context;
    if context.change.base.is_some()
        && let Err(why) = add_base(sites, views, findings).await
    {
        findings.add_note(format!("the base can't be served, so every fault counts: {why}"));
    }
    add_old_colours_of_other_shards(sites, views, findings).await;
    let compared_routes = compared_routes(sites, views);
    for view in views.iter_mut() {
        excuse_absent_api(context, site, &mut view.tree.faults, &findings.base_faults);
        let new = new_faults(view, &view.tree.faults, &findings.base_faults);
        let old =
            view.tree.faults.iter().filter(|fault| new.iter().all(|other| other.message != fault.message));
        findings.old_faults.extend(old.map(|fault| (fault.kind.clone(), fault.message.clone())));
        view.faults = unexcused(context, site, new, &view.tree.faults);
        if is_old_page_unseen_on_base(sites, view, &compared_routes) {
            let may_be_old =
                |fault: &mut Fault| fault.is_often_old() && !is_newly_written(context, &fault.evidence);
            let doubtful: Vec<_> = view.faults.extract_if(.., may_be_old).collect();
            if let Some((first, others)) = doubtful.split_first() {
                let mut note = format!(
                    "the base doesn't show {}, so this may be old: {}",
                    view.plan.path, first.message
                );
                if !others.is_empty() {
                    note += &format!(". So may {}", count(others.len(), "other finding"));
                }
                findings.add_note(note);
            }
        }
        view.differences = differences_of(context, view, &HashSet::new()).await;
    }
    confirm(sites, site, views, findings).await;

    // The error that a page has caught says more than its own words about it, or the way that they are laid out.
    for view in views.iter_mut().filter(|view| view.faults.iter().any(|fault| fault.kind == Kind::Error)) {
        view.faults.retain(|fault| fault.kind != Kind::NoContent);
        if view.tree.is_broken() {
            view.faults.retain(|fault| fault.rule().is_none());
        }
    }
}

async fn add_base(
    sites: &Sites<'_>,
    views: &mut [Comparison],
    findings: &mut Findings,
) -> Result<(), String> {
    let plans: Vec<_> = views.iter().map(|view| view.plan_for(&view.tree.faults)).collect();
    // A page that the base lacks is often blank there, and not worth a long wait.
    let is_added = |plan: &Plan| {
        let route = sites.tour.table.find(&plan.path);
        route
            .and_then(|route| route.files.first())
            .is_some_and(|file| sites.tour.context.change.base.as_ref().is_some_and(|base| !base.has(file)))
    };
    let plans: Vec<_> = plans
        .into_iter()
        .map(|plan| Plan { is_patient: plan.is_patient && !is_added(&plan), ..plan })
        .collect();
    for (view, base) in views.iter_mut().zip(visit_base(sites, &plans).await?) {
        findings.base_faults.extend_from_slice(&base.faults);
        findings.base_links.extend_from_slice(&base.links);
        view.tree.blame_refusals(&base);
        view.base = Some(base);
    }

    let differs = |view: &Comparison| {
        bare(&view.plan.path) != "/"
            && !view.plan.path.ends_with(NO_SUCH_PAGE)
            && view.base.as_ref().is_some_and(|base| base.fingerprint != view.tree.fingerprint)
    };
    if !views.iter().any(differs) {
        return Ok(());
    }
    let nothing = visit_base(sites, &[glance_at_nothing(sites)]).await?.remove(0);
    let is_missing = |view: &&Comparison| {
        let Some(base) = &view.base else { return false };
        let was_not_found = base.says_not_found && nothing.says_not_found && !view.tree.says_not_found;
        was_not_found || base.is_of_missing_page(&view.plan.path, &nothing)
    };
    let first_views =
        views.iter().filter(|view| view.plan.view == glance_at_nothing(sites).view && differs(view));
    let new_pages: Vec<_> = first_views.filter(is_missing).map(|view| view.plan.path.clone()).collect();

    // A new page has the faults of the layout around it, which a neighbour shows in the base.
    let mut stand_ins = Vec::new();
    for view in views.iter_mut().filter(|view| new_pages.contains(&view.plan.path)) {
        view.is_new_page = true;
        if !view.tree.faults.is_empty() {
            stand_ins.push(Plan {
                path: neighbour_of(sites, &view.plan.path, &new_pages),
                depth: Depth::Faults,
                is_patient: true,
                ..view.plan_for(&view.tree.faults)
            });
        }
    }
    for visit in visit_base(sites, &stand_ins).await? {
        findings.base_faults.extend(visit.faults);
        findings.base_links.extend(visit.links);
    }
    Ok(())
}

/// The old page that shares most of its layouts, and then most of its path.
fn neighbour_of(sites: &Sites, path: &str, new_pages: &[String]) -> String {
    let table = sites.tour.table;
    let own_files = table.find(path).map_or(&[][..], |route| &route.files);
    let mut best = ((0, 1), "/".to_owned());
    for route in &table.routes {
        let Some(other) = route.plain_path().filter(|other| !new_pages.contains(other)) else { continue };
        let shared_files = route.files.iter().filter(|file| own_files.contains(file)).count();
        let shared_segments = other.split('/').zip(path.split('/')).take_while(|(a, b)| a == b).count();
        if (shared_files, shared_segments) > best.0 {
            best = ((shared_files, shared_segments), other);
        }
    }
    best.1
}

/// The patterns of which the base has shown a page. A fallback's answer for a missing page is not one.
fn compared_routes<'a>(sites: &Sites<'a>, views: &[Comparison]) -> HashSet<&'a str> {
    let mut patterns = HashSet::new();
    for view in views.iter().filter(|view| view.same_page_on_base().is_some()) {
        if let Some(route) = sites.tour.table.find(&view.plan.path)
            && !view.plan.path.ends_with(NO_SUCH_PAGE)
        {
            patterns.insert(route.pattern.as_str());
        }
    }
    patterns
}

/// The change has mended this page or moved it, so the base can't tell which of its lesser faults are old.
fn is_old_page_unseen_on_base(sites: &Sites, view: &Comparison, compared_routes: &HashSet<&str>) -> bool {
    let Some(base) = &view.base else { return false };
    if !view.is_new_page {
        return base.is_broken() && !view.tree.is_broken();
    }
    let change = &sites.tour.context.change;
    let Some(route) = sites.tour.table.find(&view.plan.path) else { return false };
    // A new post has the old faults of its template, which another post has shown.
    if compared_routes.contains(route.pattern.as_str()) {
        return false;
    }
    route.files.first().is_some_and(|file| {
        !change.files.contains(file) || change.moves().values().any(|moved| moved == file)
    })
}

/// A faint colour that the base has on any page is an old one, and that page may be another shard's.
async fn add_old_colours_of_other_shards(sites: &Sites<'_>, views: &[Comparison], findings: &mut Findings) {
    let mut plans: Vec<Plan> = Vec::new();
    for view in views.iter().filter(|view| view.base.is_some()) {
        let new = new_faults(view, &view.tree.faults, &findings.base_faults);
        let is_planned = plans.iter().any(|plan| plan.view == view.plan.view);
        if !is_planned && new.iter().any(|fault| fault.rule() == Some("color-contrast")) {
            for path in &findings.other_shards_paths {
                let plan = Plan::new(path, view.plan.view, Depth::Faults);
                plans.push(Plan { axe_rules: None, settings: view.plan.settings.clone(), ..plan });
            }
        }
    }
    if !plans.is_empty() {
        let visits = visit_base(sites, &plans).await.unwrap_or_default();
        findings.base_faults.extend(visits.into_iter().flat_map(|visit| visit.faults));
    }
}

/// Whether the change brought this address into the source.
fn is_newly_written(context: &Context, address: &str) -> bool {
    address.contains('/')
        && context.changed_text().contains(address)
        && !context.source_text(Side::Base).contains(address)
}

/// Those of `faults` that the base doesn't have in this view. `elsewhere` is what it has on any page.
fn new_faults(view: &Comparison, faults: &[Fault], elsewhere: &[Fault]) -> Vec<Fault> {
    let Some(base) = &view.base else { return faults.to_vec() };
    if view.is_new_page {
        // The base's own answer for a page that it lacks may well be a blank one or an error.
        let may_be_inherited = |fault: &Fault| {
            !matches!(fault.kind, Kind::Blank | Kind::Stuck | Kind::NoContent)
                && fault.evidence != view.plan.path
        };
        let is_inherited = |fault: &Fault| {
            may_be_inherited(fault) && elsewhere.iter().any(|old| fault.is_inherited_from(old))
        };
        // The saved theme is our guess, and only the base could show that the app survives it.
        let is_our_doing = |fault: &Fault| fault.kind == Kind::Blank && !view.plan.settings.is_empty();
        return faults.iter().filter(|fault| !is_inherited(fault) && !is_our_doing(fault)).cloned().collect();
    }
    let mut new = newly(&base.faults, faults);
    new.retain(|fault| {
        fault.rule() != Some("color-contrast")
            || elsewhere.iter().all(|old| old.repeat_key != fault.repeat_key)
    });
    new
}

async fn differences_of(
    context: &Context<'_>,
    view: &Comparison,
    noise: &HashSet<String>,
) -> Vec<Difference> {
    let Some(base) = view.same_page_on_base() else { return Vec::new() };
    let rendering = |visit: &Visit| {
        Some(Rendering { boxes: context.store.get(visit.boxes.as_ref()?)?, png: visit.png.clone()? })
    };
    if base.boxes == view.tree.boxes && base.png == view.tree.png {
        return Vec::new();
    }
    let visits =
        [[base, &view.tree]].into_iter().chain(view.later_rounds.iter().map(|[base, tree]| [base, tree]));
    let rounds: Vec<_> =
        visits.filter_map(|[base, tree]| Some([rendering(base)?, rendering(tree)?])).collect();
    if rounds.is_empty() {
        return Vec::new();
    }
    let noise = noise.clone();
    off_thread(move || differences::between(&rounds, &noise)).await
}

/// Whether the changed files account for the differences, so that none can be a clock's or a random number's.
fn is_explained(differences: &[Difference], changed_text: &str) -> bool {
    let causes = super::words::causes(differences);
    causes.iter().all(|difference| match difference.what {
        What::Restyled(_) => !changed_text.is_empty(),
        What::Added | What::Removed | What::Reworded => {
            let mut texts = difference.before.iter().chain(&difference.after).map(|element| &element.text);
            causes.len() > 1 && difference.element().text.is_empty()
                || texts.all(|text| text.len() > 2 && changed_text.contains(text))
        }
        _ => false,
    })
}

async fn confirm(sites: &Sites<'_>, site: &Site, views: &mut [Comparison], findings: &mut Findings) {
    let context = sites.tour.context;
    let change = &context.change;
    let mut changed_text = String::new();
    if let Some(base) = &change.base {
        for file in &change.files {
            for text in [change.tree.text(file), base.text(file)].into_iter().flatten() {
                changed_text += &(single_spaced(&text) + " ");
            }
        }
    }
    let is_in_doubt =
        |view: &Comparison| !view.differences.is_empty() && !is_explained(&view.differences, &changed_text);

    // A fault or a difference that many pages share is looked at again on only the first of them.
    let mut tries = HashMap::<String, usize>::new();
    let mut doubted_shapes = HashSet::new();
    let mut again = Vec::new();
    for (index, view) in views.iter().enumerate() {
        let mut is_wanted = false;
        if is_in_doubt(view) {
            for shape in view.shapes() {
                is_wanted |= doubted_shapes.insert(shape);
            }
        }
        for message in view.faults.iter().map(|fault| &fault.message).collect::<BTreeSet<_>>() {
            let count = tries.entry(message.clone()).or_default();
            *count += 1;
            is_wanted |= *count <= TRIES_FOR_A_FAULT;
        }
        if is_wanted {
            again.push(index);
        }
    }
    visit_again(sites, views, &again, 1).await;
    keep_repeated_faults(context, site, views, findings);
    repeat_unfinished_rounds(sites, views).await;

    let mut noise = doubted_shapes;
    for index in &again {
        for difference in &views[*index].differences {
            noise.remove(&difference.shape());
        }
    }
    for view in views.iter_mut().filter(|view| view.later_rounds.is_empty()) {
        if !view.shapes().is_disjoint(&noise) {
            view.differences = differences_of(context, view, &noise).await;
        }
    }

    if !context.options.same {
        return;
    }
    // A difference now fails the check, so it must repeat on its own page.
    let is_untried = |view: &Comparison| !view.differences.is_empty() && view.later_rounds.is_empty();
    let untried: Vec<_> = (0..views.len()).filter(|index| is_untried(&views[*index])).collect();
    visit_again(sites, views, &untried, 1).await;
    repeat_unfinished_rounds(sites, views).await;
    // A race in the app may fall the same way twice. One difference that is sure is enough to fail the check.
    if views.iter().any(|view| !view.differences.is_empty() && !is_in_doubt(view)) {
        return;
    }
    for index in 0..views.len() {
        for round in 2..SAME_ROUNDS {
            if !views[index].differences.is_empty() {
                visit_again(sites, views, &[index], round).await;
                repeat_unfinished_rounds(sites, &mut views[index..=index]).await;
            }
        }
        if !views[index].differences.is_empty() {
            return;
        }
    }
}

/// A busy machine may show a page before its charts. What has changed in those would then seem not to repeat.
async fn repeat_unfinished_rounds(sites: &Sites<'_>, views: &mut [Comparison]) {
    let context = sites.tour.context;
    // No other round has these numbers, and so none has their random values.
    for round in SAME_ROUNDS..SAME_ROUNDS + MOST_DROPPED_ROUNDS {
        let mut unconfirmed = Vec::new();
        for (index, view) in views.iter_mut().enumerate() {
            if view.drop_unfinished_round(&context.store) {
                view.differences = differences_of(context, view, &HashSet::new()).await;
                if !view.differences.is_empty() {
                    unconfirmed.push(index);
                }
            }
        }
        if unconfirmed.is_empty() {
            return;
        }
        visit_again(sites, views, &unconfirmed, round).await;
    }
}

async fn visit_again(sites: &Sites<'_>, views: &mut [Comparison], indices: &[usize], round: u32) {
    let plan_of = |view: &Comparison| {
        let faults = if round == 1 { &view.faults[..] } else { &[] };
        let depth = if view.differences.is_empty() { Depth::Faults } else { view.plan.depth };
        Plan { round, depth, ..view.plan_for(faults) }
    };
    let plans: Vec<_> = indices.iter().map(|index| plan_of(&views[*index])).collect();
    let Ok(trees) = visit_all(sites, Side::Tree, &plans).await else { return };
    let has_base = |index: &usize| views[*index].same_page_on_base().is_some();
    let base_plans: Vec<_> = indices
        .iter()
        .zip(&plans)
        .filter(|(index, _)| has_base(index))
        .map(|(_, plan)| plan.clone())
        .collect();
    let mut bases = visit_base(sites, &base_plans).await.unwrap_or_default().into_iter();
    for (index, mut tree) in indices.iter().zip(trees) {
        let view = &mut views[*index];
        if let Some(base) = &view.base {
            tree.blame_refusals(base);
        }
        let base = if view.same_page_on_base().is_some() { bases.next() } else { None };
        view.later_rounds.push([base.unwrap_or_default(), tree]);
        if !view.differences.is_empty() {
            view.differences = differences_of(sites.tour.context, view, &HashSet::new()).await;
        }
    }
}

/// A fault that did not show again becomes a note. One that did takes its place in the source from the second look.
fn keep_repeated_faults(context: &Context, site: &Site, views: &mut [Comparison], findings: &mut Findings) {
    let mut repeated: Vec<Fault> = Vec::new();
    let mut old_after_all: Vec<Fault> = Vec::new();
    for view in views.iter_mut() {
        if let Some([_, tree]) = view.later_rounds.first_mut() {
            excuse_absent_api(context, site, &mut tree.faults, &findings.base_faults);
        }
        let Some([base, tree]) = view.later_rounds.first() else { continue };
        // The first look at the base clicked other controls too, whose old faults must not account for these.
        let mut new = unexcused(context, site, newly(&base.faults, &tree.faults), &tree.faults);
        // The first look saw nothing of the page, so this is the only one that can judge it.
        if view.tree.shows_nothing() && !tree.shows_nothing() {
            let unlike_base = new_faults(view, &tree.faults, &findings.base_faults);
            new.retain(|fault| unlike_base.iter().any(|other| other.keys == fault.keys));
            view.faults.extend_from_slice(&new);
        }
        repeated.extend(new);
        old_after_all.extend_from_slice(&base.faults);
    }
    // If the tree could not be visited again, nothing has been shown to pass.
    if views.iter().all(|view| view.later_rounds.is_empty()) {
        return;
    }
    for view in views {
        let mut passing = Vec::new();
        for fault in std::mem::take(&mut view.faults) {
            let same_words = repeated.iter().find(|again| again.message == fault.message);
            match same_words.or(repeated.iter().find(|again| again.is_same_as(&fault))) {
                Some(again) => view.faults.push(Fault {
                    sources: again.sources.clone(),
                    has_stock_colours: again.has_stock_colours,
                    ..fault
                }),
                None if old_after_all.iter().any(|old| old.is_same_as(&fault)) => {}
                None => passing.push(fault.message),
            }
        }
        findings.add_passing(&view.plan.path, &passing);
    }
}
