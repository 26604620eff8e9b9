//! The two servers of one kind, the tree's and the base's. Each starts, and is signed in to, at its first use.

use std::sync::atomic::{AtomicBool, Ordering};

use frontagent_guard::{History, RouteTable};
use frontagent_mcp_kit::shell::StopCommand;
use frontagent_mcp_kit::survey::{Depth, SaveStorage};
use tokio::sync::Mutex;
use url::Url;

use super::browsers::Browsers;
use super::follow::{Follower, Rules};
use super::settings::Settings;
use super::site::Site;
use super::visit::{Plan, View, Visitor};
use crate::context::Context;
use crate::limits::STEP_PATIENCE;
use crate::places::{Job, Side};
use crate::scripts::Runner;
use crate::server::Launch;
use crate::{Locator, scripts, server};

/// What all work in the browser has at hand.
#[derive(Clone, Copy)]
pub(super) struct Tour<'a> {
    pub(super) context: &'a Context<'a>,
    pub(super) runner: &'a Runner<'a>,
    pub(super) settings: &'a Settings,
    pub(super) table: &'a RouteTable,
    pub(super) browsers: &'a Browsers,
}

#[derive(Default)]
enum State {
    #[default]
    Down,
    /// It listens, and has not been signed in to.
    Listening(Site),
    Ready(Site),
    Failed(String),
}

pub(super) struct Sites<'a> {
    pub(super) tour: Tour<'a>,
    /// `Job::Serve` for the dev servers, and `Job::Build` for those that serve the builds.
    pub(super) job: Job,
    states: [Mutex<State>; 2],
    /// Both want the same port, so they take turns.
    takes_turns: AtomicBool,
}

impl<'a> Sites<'a> {
    pub(super) fn new(tour: Tour<'a>, job: Job) -> Self {
        Self { tour, job, states: Default::default(), takes_turns: AtomicBool::new(false) }
    }

    /// The other side's may be stopped for it, so a site is good only until the other is asked for.
    pub(super) async fn site(&self, side: Side) -> Result<Site, String> {
        self.start(side).await;
        let mut state = self.states[side as usize].lock().await;
        if matches!(*state, State::Down) {
            self.stop(if side == Side::Tree { Side::Base } else { Side::Tree }).await;
            *state = self.listen(side).await.map_or_else(State::Failed, State::Listening);
        }
        if let State::Listening(site) = &*state {
            *state = State::Ready(self.enter(site.clone()).await);
        }
        match &*state {
            State::Ready(site) => Ok(site.clone()),
            State::Failed(why) => Err(why.clone()),
            State::Down | State::Listening(_) => Err("it is not served".to_owned()),
        }
    }

    /// Starts the server if that can be done beside the other. It needs no browser, so it can run beside visits.
    pub(super) async fn start(&self, side: Side) {
        let mut state = self.states[side as usize].lock().await;
        if !matches!(*state, State::Down) || self.takes_turns.load(Ordering::Relaxed) {
            return;
        }
        match self.listen(side).await {
            Ok(site) => *state = State::Listening(site),
            Err(why) if side == Side::Base && server::is_port_taken(&why) => {
                self.takes_turns.store(true, Ordering::Relaxed)
            }
            Err(why) => *state = State::Failed(why),
        }
    }

    pub(super) async fn stop(&self, side: Side) {
        let mut state = self.states[side as usize].lock().await;
        if let State::Listening(site) | State::Ready(site) = &*state {
            if let Some((servers, id)) = &site.process {
                let _ = servers.call(StopCommand { id: id.clone() }).await;
            }
            *state = State::Down;
        }
    }

    async fn listen(&self, side: Side) -> Result<Site, String> {
        let context = self.tour.context;
        if let (Some(given), Side::Tree, Job::Serve) = (&context.options.server, side, self.job) {
            return Ok(self.site_at(side, given.clone()?, context.locator.clone()));
        }
        let command = if self.job == Job::Serve { &context.scan.dev } else { &context.scan.preview };
        let command = command.as_ref().ok_or("package.json has no dev script to serve it")?;
        if self.job == Job::Build && !scripts::is_built(self.tour.runner, side).await {
            return Err("its build fails".to_owned());
        }
        let place = context.places.of(side, self.job).await?;
        let mut launch = Launch::of(&context.scan, command);
        launch.folder.clone_from(&place.folder);
        launch.variables += place.variables;
        // `next start` gives up if its port is taken, as by the user's own dev server.
        if self.job == Job::Build {
            launch.suggest_free_port();
        }
        // A backend may answer only pages at the usual port, so the base first waits for the tree's server to free it.
        let may_move = side == Side::Tree || self.takes_turns.load(Ordering::Relaxed);
        let mut running = launch.start(&place.servers).await;
        if may_move && running.as_ref().is_err_and(|why| server::is_port_taken(why)) {
            launch.force_free_port();
            running = launch.start(&place.servers).await.or(running);
        }
        let running = running?;
        let site = self.site_at(side, running.url, place.locator.clone());
        Ok(Site { process: Some((place.servers.clone(), running.id)), ..site })
    }

    fn site_at(&self, side: Side, mut url: Url, locator: Locator) -> Site {
        let table = self.tour.table;
        let own_path = if url.path().ends_with(".html") { "" } else { url.path().trim_end_matches('/') };
        let path = format!("{}/", if own_path.is_empty() { &table.base } else { own_path });
        url.set_path(&path);
        url.set_query(None);
        url.set_fragment(None);
        let is_hash = table.history == History::Hash;
        Site {
            side,
            url,
            is_hash,
            locator,
            storage: Default::default(),
            sign_in_failure: None,
            process: None,
        }
    }

    /// Finds out how it keeps its paths, and signs in.
    async fn enter(&self, mut site: Site) -> Site {
        let Tour { settings, browsers, table, .. } = self.tour;
        site.adopt(settings.storage.clone());
        if table.history == History::Either {
            let plan = Plan::new("/", View::light(settings.widths[0]), Depth::Content);
            let visit = Visitor::new(self.tour, &site, browsers.first()).visit(&plan).await;
            site.is_hash = visit.uses_hash;
        }
        if settings.sign_in.is_empty() {
            return site;
        }
        // A dev server may reload the page as it bundles its packages for the first time.
        let first = if site.side == Side::Base { &settings.sign_in_on_base } else { &settings.sign_in };
        for steps in [first, &settings.sign_in] {
            let rules = Rules { width: settings.widths[0], patience: STEP_PATIENCE * 2, ..Rules::default() };
            let run = Follower::new(self.tour, &site, rules).follow(steps).await;
            site.sign_in_failure = run.failures.into_iter().next().map(|failure| failure.message);
            if site.sign_in_failure.is_none() {
                match browsers.first().call(SaveStorage {}).await {
                    Ok(saved) => site.storage = saved.typed,
                    Err(error) => site.sign_in_failure = Some(error.to_string()),
                }
                break;
            }
        }
        site
    }
}
