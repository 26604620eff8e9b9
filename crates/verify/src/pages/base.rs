//! Visits to the base, which are stored by its content so that its server need not start again.

use frontagent_workspace::Store;

use super::crawl::NO_SUCH_PAGE;
use super::fault::Kind;
use super::recording::Recording;
use super::sites::Sites;
use super::visit::{Plan, View, Visit, Visitor};
use crate::places::{Job, Side};

/// One visit for each plan. The error says why the base can't be served.
pub(super) async fn visit_base(sites: &Sites<'_>, plans: &[Plan]) -> Result<Vec<Visit>, String> {
    let context = sites.tour.context;
    if sites.job == Job::Serve
        && let Some(recording) = Recording::of(context)
    {
        return Ok(plans.iter().map(|plan| recording.visit(plan)).collect());
    }
    // A later round is there to see how things stand now.
    let stored =
        |plan: &Plan| if plan.round == 0 { context.stored::<Visit>(&key(sites, plan)) } else { None };
    let is_whole = |visit: &Visit| {
        visit.png.iter().all(|png| png.is_file())
            && visit.boxes.iter().all(|key| context.store.path(key, "json").is_file())
    };
    let mut visits: Vec<_> = plans.iter().map(|plan| stored(plan).filter(is_whole)).collect();
    let missing: Vec<_> = (0..plans.len()).filter(|index| visits[*index].is_none()).collect();
    if !missing.is_empty() {
        let wanted: Vec<_> = missing.iter().map(|index| plans[*index].clone()).collect();
        let is_signed_in = sites.site(Side::Base).await?.sign_in_failure.is_none();
        for (index, visit) in missing.into_iter().zip(visit_all(sites, Side::Base, &wanted).await?) {
            // What went wrong while a backend was down must not excuse the same fault once it is up.
            let lacks_data =
                visit.faults.iter().any(|fault| fault.is_data_request && fault.unreachable.is_some());
            let has_error = visit
                .faults
                .iter()
                .any(|fault| fault.kind == Kind::Error || fault.rule() == Some("stray-value"));
            let may_pass = visit.is_broken() || lacks_data && has_error;
            let is_worth_keeping = plans[index].round == 0 && is_signed_in && !may_pass;
            if is_worth_keeping && !context.holds_a_variable(&visit) {
                context.store.put(&key(sites, &plans[index]), &visit);
                context.store.put(&mark(sites), &true);
            }
            visits[index] = Some(visit);
        }
    }
    Ok(visits.into_iter().flatten().collect())
}

pub(super) async fn visit_all(sites: &Sites<'_>, side: Side, plans: &[Plan]) -> Result<Vec<Visit>, String> {
    if plans.is_empty() {
        return Ok(Vec::new());
    }
    let site = &sites.site(side).await?;
    let tour = sites.tour;
    Ok(tour
        .browsers
        .for_each(
            site,
            plans,
            |browser, plan| async move { Visitor::new(tour, site, browser).visit(plan).await },
        )
        .await)
}

/// Whether this base has been visited before, so that its server may not be needed.
pub(super) fn was_visited(sites: &Sites) -> bool {
    let context = sites.tour.context;
    context.stored(&mark(sites)).unwrap_or(false) || Recording::of(context).is_some()
}

/// A look at what a path shows, with no patience for a page that stays blank.
pub(super) fn glance(sites: &Sites, path: &str) -> Plan {
    let view = View::light(sites.tour.settings.widths[0]);
    Plan { is_patient: false, ..Plan::new(path, view, frontagent_mcp_kit::survey::Depth::Content) }
}

/// A glance at a path that no route has.
pub(super) fn glance_at_nothing(sites: &Sites) -> Plan {
    glance(sites, &format!("/{NO_SUCH_PAGE}/{NO_SUCH_PAGE}"))
}

fn mark(sites: &Sites) -> String {
    let context = sites.tour.context;
    Store::key(&(
        "visited",
        &context.base_id,
        sites.job == Job::Build,
        &context.scan.app,
        &sites.tour.settings.storage,
        // Another machine's browser has other fonts.
        context.options.webdriver.as_ref().map(url::Url::as_str),
    ))
}

fn key(sites: &Sites, plan: &Plan) -> String {
    Store::key(&(mark(sites), plan))
}
