//! One visit to the running app: its pages and the acceptance steps, at desktop and at phone width.
//! The same tour is taken before the change and after it.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use frontagent_mcp_kit::client::CallError;
use frontagent_mcp_kit::shell::StopCommand;
use frontagent_mcp_kit::web::{
    BrowserClose, BrowserDialog, BrowserNavigate, BrowserResize, BrowserScreenshot, Visit,
};
use serde::{Deserialize, Serialize};
use url::Url;

use super::acceptance::Flow;
use super::audit::PageAudit;
use super::dev_server::accepts;
use super::output::Reported;
use super::page::Page;
use crate::checkpoint::Ending;
use crate::limits::{MAX_DIALOGS, MAX_SCREENSHOTS};
use crate::plan::{AcceptanceStep, Act, Screen, by_feature, local_path};
use crate::session::{DiskTurn, Session};
use crate::{Error, Event, Screenshot};

/// The scene that the acceptance steps end on. Every other is named by its path.
pub(super) const END: &str = "the end of the acceptance steps";

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Look {
    Toured(Tour),
    NoBrowser(String),
    /// The dev server didn't start, or a page didn't load.
    NoPage(String),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Tour {
    /// Where the app's paths start.
    pub(super) base: String,
    pub(super) pages: Vec<Page>,
    pub(super) errors: Vec<Reported>,
    pub(super) flows: Vec<Flow>,
    pub(super) audits: Vec<PageAudit>,
    pub(super) screenshots: Vec<Screenshot>,
}

/// A tour under way, at one width.
pub(super) struct Tourist<'a> {
    pub(super) session: &'a Session,
    pub(super) tour: &'a mut Tour,
    pub(super) base: &'a Url,
    pub(super) screen: Screen,
    pub(super) is_baseline: bool,
    /// It has clicked or typed.
    pub(super) has_acted: bool,
}

impl Look {
    pub(super) fn tour(&self) -> Option<&Tour> {
        if let Self::Toured(tour) = self { Some(tour) } else { None }
    }
}

impl Session {
    /// `None` if nothing serves the project.
    pub(super) async fn look(
        &self,
        turn: &DiskTurn<'_>,
        acceptance: &[AcceptanceStep],
        is_baseline: bool,
    ) -> Result<Option<Look>, Error> {
        let open_browser = self.servers.call(blank_page());
        if let Some(running) = self.task.url.as_deref().and_then(|url| Url::parse(url).ok()?.join("/").ok())
            && accepts(&running).await
        {
            return Ok(Some(
                self.tour(open_browser.await.map(drop), Ok(running), acceptance, is_baseline).await?,
            ));
        }
        if let Some(venue) = &self.host.venue {
            let (browser, url) = tokio::join!(open_browser, venue.serve());
            return Ok(Some(self.tour(browser.map(drop), url, acceptance, is_baseline).await?));
        }
        let Some(dev) = self.scan().dev else { return Ok(None) };
        self.approve_checks(&[&dev]).await?;
        self.begin_command(turn, None, &dev).await?;
        let (browser, server) = tokio::join!(open_browser, self.start_dev_server(&dev));
        let (id, url) = server?;
        let look = self.tour(browser.map(drop), url, acceptance, is_baseline).await?;
        self.servers.call(StopCommand { id }).await?;
        self.mention_revert(&dev, self.end_command(Ending::Succeeded).await?)?;
        Ok(Some(look))
    }

    async fn tour(
        &self,
        browser: Result<(), CallError>,
        base: Result<Url, String>,
        acceptance: &[AcceptanceStep],
        is_baseline: bool,
    ) -> Result<Look, Error> {
        let base = match (browser, base) {
            (Err(error), _) => return Ok(Look::NoBrowser(error.to_string())),
            (_, Err(why)) => return Ok(Look::NoPage(why)),
            (_, Ok(base)) => base,
        };
        self.emit(Event::ServerStarted { url: base.to_string() })?;
        let mut tour = Tour { base: base.to_string(), ..Tour::default() };
        let visit = async {
            for screen in Screen::ALL {
                Tourist {
                    session: self,
                    tour: &mut tour,
                    base: &base,
                    screen,
                    is_baseline,
                    has_acted: false,
                }
                .visit(acceptance)
                .await?;
                // What is broken at one width needn't be seen at the other.
                if !is_baseline
                    && (tour.pages.iter().any(|page| page.blank) || tour.flows.iter().any(Flow::has_failed))
                {
                    break;
                }
            }
            Ok::<_, CallError>(())
        };
        let visited = visit.await;
        // The next tour must find no cookie or storage of this one, and no page that reconnects to its server.
        drop(self.servers.call(BrowserClose {}).await);
        Ok(visited.map_or_else(|error| Look::NoPage(error.to_string()), |()| Look::Toured(tour)))
    }
}

impl Tourist<'_> {
    async fn visit(mut self, acceptance: &[AcceptanceStep]) -> Result<(), CallError> {
        let leaves_state =
            acceptance.iter().any(|step| !step.act.is_expectation() && !matches!(step.act, Act::Open(_)));
        if leaves_state && self.screen != Screen::ALL[0] {
            self.session.servers.call(BrowserClose {}).await?;
        }
        let (width, height) = self.screen.size();
        self.session.servers.call(blank_page()).await?;
        self.session.servers.call(BrowserResize { width, height }).await?;

        let start = self.session.task.url.as_deref().map_or("/".to_owned(), local_path);
        self.open(&start).await?;
        self.photograph(&start).await;
        for (index, (feature, steps)) in by_feature(acceptance).enumerate() {
            let steps: Vec<_> =
                steps.iter().filter(|step| step.only.is_none_or(|only| only == self.screen)).collect();
            if steps.is_empty() {
                continue;
            }
            if index > 0 {
                self.open(&start).await?;
            }
            let known_errors = self.tour.errors.len();
            let flow = self.follow(&start, feature, &steps).await?;
            if let Some(feature) = feature.cloned() {
                let thrown = self.tour.errors.get(known_errors).map(|error| error.problem.message.clone());
                self.session
                    .ledger
                    .tell(&Event::FeatureTried { feature, error: thrown.or(flow.failure.clone()) });
            }
            self.tour.flows.push(flow);
        }
        Ok(())
    }

    /// Of a page that the steps have led to, or of where they end.
    pub(super) async fn take_in(&mut self, scene: &str) -> Result<(), CallError> {
        self.inspect(scene).await?;
        self.photograph(scene).await;
        Ok(())
    }

    pub(super) async fn open(&mut self, path: &str) -> Result<(), CallError> {
        let relative = path.strip_prefix(self.base.path()).unwrap_or(path).trim_start_matches('/');
        let url = self.base.join(&format!("./{relative}")).unwrap_or_else(|_| self.base.clone());
        let visit = self.session.servers.call(BrowserNavigate { url: url.to_string() }).await?.typed;
        self.answer_dialogs(visit, false).await?;
        self.inspect(path).await
    }

    /// A page can't be read until its dialogs are answered. One that keeps asking fails the next call.
    pub(super) async fn answer_dialogs(&self, mut visit: Visit, accept: bool) -> Result<(), CallError> {
        for _ in 0..MAX_DIALOGS {
            if visit.dialog.is_some() {
                visit = self.session.servers.call(BrowserDialog { accept, text: None }).await?.typed;
            }
        }
        Ok(())
    }

    /// Evidence only: a page that can't be photographed is judged all the same.
    pub(super) async fn photograph(&mut self, scene: &str) {
        let session = self.session;
        let taken: Vec<_> =
            self.tour.screenshots.iter().filter(|shot| shot.width == self.screen.size().0).collect();
        if taken.iter().any(|shot| shot.scene == scene) || taken.len() >= MAX_SCREENSHOTS && scene != END {
            return;
        }
        let name = format!(
            "{}-{}-{}.png",
            if self.is_baseline { "before" } else { "after" },
            self.screen.name(),
            taken.len() + 1
        );
        let save = async {
            let shot = session
                .servers
                .call(BrowserScreenshot { full_page: true, selector: None })
                .await
                .map_err(|e| e.to_string())?;
            let png =
                BASE64_STANDARD.decode(shot.png_base64.unwrap_or_default()).map_err(|e| e.to_string())?;
            session.ledger.attach(&name, &png).map_err(|e| e.to_string())
        };
        match save.await {
            Ok(path) => {
                let (before, width, scene) = (self.is_baseline, self.screen.size().0, scene.to_owned());
                self.tour.screenshots.push(Screenshot { before, width, scene, path });
            }
            Err(why) => drop(session.notice(format!("no screenshot was taken: {why}"))),
        }
    }
}

fn blank_page() -> BrowserNavigate {
    BrowserNavigate { url: "about:blank".to_owned() }
}
