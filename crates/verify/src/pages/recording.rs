//! The pages of a server that only its owner can start, such as a Rails app's, as they were before a change.
//! No scratch copy can serve such a base, so it is visited while it is still there.

use frontagent_guard::Reach;
use frontagent_workspace::Store;

use super::browsers::Browsers;
use super::crawl::Crawl;
use super::settings::Settings;
use super::site::bare;
use super::sites::{Sites, Tour};
use super::visit::{Plan, View, Visit};
use crate::context::Context;
use crate::places::{Job, Side, off_thread};
use crate::scripts::Runner;

#[derive(serde::Serialize, serde::Deserialize)]
pub(super) struct Recording(Vec<(String, View, Visit)>);

pub(crate) async fn record(context: &Context<'_>, settings: &Settings) {
    let Some(key) = key(context) else { return };
    let guard = context.guard.clone();
    let table = off_thread(move || guard.routes()).await;
    if context.scan.dev.is_some() && !table.routes.is_empty() {
        return;
    }
    let browsers = Browsers::new(context, settings.browsers);
    let tour = Tour { context, runner: &Runner::new(context), settings, table: &table, browsers: &browsers };
    let sites = Sites::new(tour, Job::Serve);
    if browsers.start_first().await.is_err() {
        return;
    }
    let Ok(site) = sites.site(Side::Tree).await else { return };
    let mut visits = Vec::new();
    for page in Crawl::run(tour, &site, &Reach::Everything).await.pages {
        for (plan, visit) in page.visits {
            visits.push((plan.path, plan.view, visit));
        }
    }
    context.store.put(&key, &context.redacted(Recording(visits)));
}

impl Recording {
    pub(super) fn of(context: &Context) -> Option<Self> {
        context.store.get(&key(context)?)
    }

    /// A page that nothing led to then counts as one that the base lacks.
    pub(super) fn visit(&self, plan: &Plan) -> Visit {
        let in_view = || self.0.iter().filter(|(_, view, _)| *view == plan.view);
        let Some((own_path, _, visit)) = in_view().find(|(path, ..)| bare(path) == bare(&plan.path)) else {
            return Visit { status: Some(404), ..Visit::default() };
        };
        // A menu that all pages share was opened on only one of them.
        let mut visit = visit.clone();
        for (_, _, other) in in_view().filter(|(path, ..)| path != own_path) {
            visit.faults.extend(other.faults.iter().filter(|fault| fault.opener.is_some()).cloned());
        }
        visit
    }
}

fn key(context: &Context) -> Option<String> {
    context.options.server.as_ref()?;
    Some(Store::key(&("recording", context.options.recording.as_ref()?)))
}
