//! The production build, served and visited, for what breaks only there.

use frontagent_mcp_kit::survey::Depth;

use super::base::visit_all;
use super::compare::{Comparison, compare};
use super::fault::{Fault, Kind};
use super::findings::Findings;
use super::sites::{Sites, Tour};
use super::visit::Plan;
use crate::places::{Job, Side};
use crate::{Check, Problem, scripts};

const CIRCUMSTANCE: &str = "In the production build";

/// `in_development` are the views that the dev server showed.
pub(super) async fn check(tour: Tour<'_>, in_development: &[Comparison], findings: &mut Findings) {
    let context = tour.context;
    // A caller that serves the app itself is the only one who can.
    let applies = context.scan.preview.is_some()
        && context.options.runs(Check::Build)
        && context.options.command_timeout.is_none();
    let first_views = in_development
        .iter()
        .filter(|view| view.plan.view.width == tour.settings.widths[0] && !view.plan.view.is_dark);
    let sound: Vec<_> = first_views
        .filter(|view| !view.tree.shows_nothing() && !findings.has_problem_at(&view.plan.path))
        .collect();
    if !applies || sound.is_empty() || !scripts::is_built(tour.runner, Side::Tree).await {
        return;
    }
    let sites = Sites::new(tour, Job::Build);
    visit(&sites, &sound, findings).await;
    tokio::join!(sites.stop(Side::Tree), sites.stop(Side::Base));
}

async fn visit(sites: &Sites<'_>, in_development: &[&Comparison], findings: &mut Findings) {
    let context = sites.tour.context;
    let site = match sites.site(Side::Tree).await {
        Ok(site) if site.sign_in_failure.is_none() => site,
        Ok(site) => {
            return blame(
                sites,
                &format!("sign-in fails. {}", site.sign_in_failure.unwrap_or_default()),
                findings,
            )
            .await;
        }
        Err(why) => return blame(sites, &why, findings).await,
    };
    let plan_of = |view: &&Comparison| Plan {
        is_signed_out: view.plan.is_signed_out,
        ..Plan::new(&view.plan.path, view.plan.view, Depth::Faults)
    };
    let plans: Vec<_> = in_development.iter().map(plan_of).collect();
    let visits = visit_all(sites, Side::Tree, &plans).await.unwrap_or_default();

    let mut views = Vec::new();
    for ((plan, mut visit), seen) in plans.into_iter().zip(visits).zip(in_development) {
        // What the dev server shows too has been judged already. A minified error can't be matched with its own words.
        let had_errors = seen.tree.faults.iter().any(|fault| fault.kind == Kind::Error);
        let is_known = |fault: &Fault| {
            seen.tree.faults.iter().any(|known| known.is_like(fault) || known.message == fault.message)
                || had_errors && fault.message.contains("Minified React error")
        };
        visit.faults.retain(|fault| !is_known(fault));
        if !super::excuses::unexcused(context, &site, visit.faults.clone(), &visit.faults).is_empty() {
            views.push(Comparison::of(plan, visit));
        }
    }
    if views.is_empty() {
        return;
    }
    compare(sites, &site, &mut views, findings).await;
    for view in &views {
        for fault in &view.faults {
            findings.add_fault(sites.tour, &view.plan.path, view.plan.view, fault, CIRCUMSTANCE);
        }
    }
}

/// The build can't be used. That is the change's fault only if the base's can.
async fn blame(sites: &Sites<'_>, why: &str, findings: &mut Findings) {
    let context = sites.tour.context;
    if context.change.base.is_some()
        && sites.site(Side::Base).await.is_ok_and(|base| base.sign_in_failure.is_none())
    {
        let place = context.locator.locate(why);
        findings.add_problem(Problem { message: format!("{CIRCUMSTANCE}: {why}"), ..place });
    } else {
        let first =
            why.split(" The page shows:").next().unwrap_or(why).lines().take(2).collect::<Vec<_>>().join(" ");
        let message = format!("the production build was not seen: {first}");
        if crate::server::is_port_taken(why) {
            findings.add_obstacle(format!("{message}. Free its port, or set `preview` in frontagent.toml"));
        } else {
            findings.add_note(message);
        }
    }
}
