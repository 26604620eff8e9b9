//! Clicking the controls of a page that may open something, to see what is wrong behind them.

use std::collections::HashSet;
use std::sync::Mutex;

use frontagent_mcp_kit::client::{CallError, Servers};
use frontagent_mcp_kit::locked;
use frontagent_mcp_kit::survey::{
    Depth, HoldWrites, OpenControl, Opened, Opener, PAGE_IS_DEAD, Survey, SurveyPage,
};

use super::excuses::excuse_held_writes;
use super::fault::{Fault, Kind, besides};
use super::site::{Site, bare};
use super::sites::Tour;
use super::visit::{Plan, Visit, admitted_failure, faults_with_log};
use crate::limits::{MAX_EXAMPLES, MAX_OPENERS};

/// The controls that need no click, as a page before this one has them too or as they open nothing.
pub(super) type TriedOpeners = Mutex<HashSet<String>>;

/// What the last click has left of the page.
#[derive(PartialEq)]
enum PageState {
    Fresh,
    Clicked,
    Gone,
}

pub(super) struct Explorer<'a> {
    pub(super) tour: Tour<'a>,
    pub(super) site: &'a Site,
    pub(super) browser: &'a Servers,
    pub(super) tried: Option<&'a TriedOpeners>,
    pub(super) plan: &'a Plan,
}

impl Explorer<'_> {
    /// Adds to `visit` what is wrong after each click and not on the page itself.
    pub(super) async fn explore(&self, page: &Survey, visit: &mut Visit) -> Result<(), CallError> {
        let names = match &self.plan.openers {
            Some(wanted) => self.among(wanted, &page.openers),
            None => self.untried(&page.openers, visit),
        };
        let is_restless = visit.faults.iter().any(|fault| fault.kind == Kind::Flood);
        let mut since = page.clock;
        let mut state = PageState::Fresh;
        for name in names {
            if state == PageState::Gone {
                since = self.load_again().await?;
            }
            let mut opened = self.open(&name, is_restless).await?;
            // What an earlier control opened may still be in the way.
            if opened == Some(Opened::OutOfReach) && state == PageState::Clicked {
                since = self.load_again().await?;
                opened = self.open(&name, is_restless).await?;
            }
            let found = match opened {
                None => vec![Fault::new(Kind::Error, "The page stops responding")],
                Some(Opened::Elsewhere) => self.look_elsewhere(since, visit).await,
                Some(outcome) => match self.look(outcome, &mut since, visit).await? {
                    Some(found) => found,
                    None => {
                        opened = Some(Opened::Elsewhere);
                        self.look_elsewhere(since, visit).await
                    }
                },
            };
            // One that leads elsewhere at this width may open a drawer at another.
            if opened == Some(Opened::Nothing)
                && let Some(tried) = self.tried
            {
                locked(tried).insert(format!("{} {name}", self.plan.path));
            }
            let found = besides(&visit.faults, found);
            visit.faults.extend(found.into_iter().map(|fault| Fault { opener: Some(name.clone()), ..fault }));
            state = match opened {
                None | Some(Opened::Elsewhere) => PageState::Gone,
                Some(_) => PageState::Clicked,
            };
        }
        Ok(())
    }

    /// Returns `None` if the click has led to another page after all, as it does once a route's code has loaded.
    async fn look(
        &self,
        opened: Opened,
        since: &mut u64,
        visit: &mut Visit,
    ) -> Result<Option<Vec<Fault>>, CallError> {
        let request = SurveyPage {
            since: *since,
            depth: if opened == Opened::Something { Depth::Faults } else { Depth::Events },
            axe_rules: self.plan.axe_rules.clone(),
            is_of_opened: true,
            locates: self.plan.round > 0,
        };
        let survey = self.browser.call(request).await?.typed;
        if self.site.path_of(&survey.url).as_deref().map(bare) != Some(bare(&self.plan.path)) {
            return Ok(None);
        }
        *since = survey.clock;
        let mut found = faults_with_log(&survey, self.site).await;
        if survey.is_blank {
            found.push(Fault::new(Kind::Error, "The page goes blank"));
        }
        if !visit.admits_failure {
            found.extend(admitted_failure(&survey.text));
        }
        excuse_held_writes(&mut found, &survey.requests);
        for link in &survey.links {
            self.add_link(link, visit);
        }
        Ok(Some(found))
    }

    /// The page that a click led to is judged in its own right, so only an exception from a changed file counts here.
    async fn look_elsewhere(&self, since: u64, visit: &mut Visit) -> Vec<Fault> {
        let request = SurveyPage { since, depth: Depth::Events, locates: true, ..SurveyPage::default() };
        let Ok(answer) = self.browser.call(request).await else { return Vec::new() };
        let survey = answer.typed;
        self.add_link(&survey.url, visit);
        let changed = &self.tour.context.change.files;
        let is_changed = |source: &String| changed.iter().any(|file| source.starts_with(file));
        let mut found = faults_with_log(&survey, self.site).await;
        found.retain(|fault| fault.message.starts_with("Uncaught") && fault.sources.iter().any(is_changed));
        excuse_held_writes(&mut found, &survey.requests);
        found
    }

    fn add_link(&self, url: &str, visit: &mut Visit) {
        let Some(link) = self.site.path_of(url) else { return };
        if !visit.links.contains(&link) && !visit.hidden_links.contains(&link) {
            visit.hidden_links.push(link);
        }
    }

    fn among(&self, wanted: &[String], present: &[Opener]) -> Vec<String> {
        let mut names = wanted.to_vec();
        names.retain(|name| present.iter().any(|opener| opener.name == *name));
        if names.len() < wanted.len() {
            // The change may have renamed the control, so those that the tree lacks stand in for it.
            let lost = present.iter().filter(|opener| !self.plan.openers_of_tree.contains(&opener.name));
            names.extend(lost.take(MAX_OPENERS).map(|opener| opener.name.clone()));
        }
        names
    }

    /// The page's own controls and the layout's each have their share. In each, those from changed files come first.
    fn untried(&self, openers: &[Opener], visit: &mut Visit) -> Vec<String> {
        let Some(tried) = self.tried else { return Vec::new() };
        let mut tried = locked(tried);
        let changed = &self.tour.context.change.files;
        let mut openers = Vec::from_iter(openers);
        openers.sort_by_cached_key(|opener| !changed.iter().any(|file| opener.origin.contains(file)));

        let width = self.plan.view.width;
        let mut own = Vec::new();
        let mut shared = Vec::new();
        for Opener { name, is_shared, origin } in openers {
            if tried.contains(&format!("{} {name}", self.plan.path)) {
                continue;
            }
            if *is_shared {
                if shared.len() < MAX_OPENERS && tried.insert(format!("{width} {name}")) {
                    shared.push(name.clone());
                }
                continue;
            }
            // The same code may get other data on another example of its route.
            let mut turns = (0..MAX_EXAMPLES).map(|turn| format!("{width} {name} {origin} {turn}"));
            let Some(turn) = turns.find(|turn| origin.is_empty() || !tried.contains(turn)) else { continue };
            if own.len() == MAX_OPENERS {
                visit.openers_left_out += 1;
            } else {
                tried.insert(turn);
                own.push(name.clone());
            }
        }
        [own, shared].concat()
    }

    /// `None` if the page crashed or froze.
    async fn open(&self, name: &str, is_restless: bool) -> Result<Option<Opened>, CallError> {
        self.browser.call(HoldWrites { except: self.tour.context.scan.app.reads.clone() }).await?;
        match self.browser.call(OpenControl { name: name.to_owned(), is_restless }).await {
            Err(error) if error.to_string().contains(PAGE_IS_DEAD) => Ok(None),
            // The click may have replaced the document under the call.
            Err(CallError::Failed(_)) => Ok(Some(Opened::Elsewhere)),
            answer => Ok(Some(answer?.typed)),
        }
    }

    /// Returns the clock from which on events are a click's.
    async fn load_again(&self) -> Result<u64, CallError> {
        self.browser.call(self.plan.load(self.tour, self.site)).await?;
        Ok(self.browser.call(SurveyPage::default()).await?.typed.clock)
    }
}
