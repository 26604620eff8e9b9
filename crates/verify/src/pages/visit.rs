//! One visit to one page, at one width and in one colour scheme.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use frontagent_mcp_kit::client::{CallError, Servers};
use frontagent_mcp_kit::file::content_hash;
use frontagent_mcp_kit::locked;
use frontagent_mcp_kit::survey::{
    Depth, HoldWrites, LoadPage, Loaded, OpenControl, Opened, Opener, StorageState, StoredItem, Survey,
    SurveyPage,
};
use frontagent_workspace::Store;
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::excuses::excuse_held_writes;
use super::fault::{Fault, Kind, faults_in, flood_in, newly};
use super::site::{Site, bare};
use super::sites::Tour;
use crate::limits::{LOADING_PATIENCE, MAX_EXAMPLES, MAX_OPENERS};
use crate::steps::Screen;

/// For a page that has already been seen to stay blank.
const SHORT_PATIENCE: Duration = Duration::from_secs(1);

/// A page with less text than this has little more than its heading and its navigation.
const LEAST_CONTENT_BYTES: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct View {
    pub(super) width: u32,
    pub(super) is_dark: bool,
}

impl View {
    pub(super) fn light(width: u32) -> Self {
        Self { width, is_dark: false }
    }
}

#[derive(Clone, Serialize)]
pub(super) struct Plan {
    pub(super) path: String,
    pub(super) view: View,
    pub(super) depth: Depth,
    /// `None` for all of them.
    pub(super) axe_rules: Option<Vec<String>>,
    /// The controls to click. `None` for all that may open something.
    pub(super) openers: Option<Vec<String>>,
    /// All that the tree's page has, if this is a visit to the base's.
    pub(super) openers_of_tree: Vec<String>,
    /// Each round has other random numbers, so that what is random differs between rounds on both sides.
    pub(super) round: u32,
    pub(super) is_signed_out: bool,
    /// What is put into `localStorage` first.
    pub(super) settings: Vec<StoredItem>,
    pub(super) is_patient: bool,
}

impl Plan {
    /// With no audit, and no click.
    pub(super) fn new(path: &str, view: View, depth: Depth) -> Self {
        Self {
            path: path.to_owned(),
            view,
            depth,
            axe_rules: Some(Vec::new()),
            openers: Some(Vec::new()),
            openers_of_tree: Vec::new(),
            round: 0,
            is_signed_out: false,
            settings: Vec::new(),
            is_patient: true,
        }
    }
}

/// What a visit saw. The large parts are in the store, so that many visits fit in memory.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Visit {
    /// The app's path at which it ended. `None` if that was outside the app.
    pub(super) landed_at: Option<String>,
    /// It was sent to a page that asks the user to sign in.
    pub(super) needs_sign_in: bool,
    pub(super) status: Option<u64>,
    pub(super) uses_hash: bool,
    pub(super) has_dark_scheme: bool,
    /// What switches it to that scheme, if the browser's preference may not.
    pub(super) dark_settings: Vec<StoredItem>,
    /// A dev server's account of an error covers it.
    pub(super) has_overlay: bool,
    /// The browser can't show the scheme that was asked for.
    pub(super) lacks_scheme: bool,
    /// Its text says that something could not be loaded.
    pub(super) admits_failure: bool,
    pub(super) is_nearly_empty: bool,
    /// Of its text without digits or its own path, to tell whether two paths show the same page.
    pub(super) fingerprint: String,
    /// The app's paths that it links to.
    pub(super) links: Vec<String>,
    /// Those that show only after a click.
    pub(super) hidden_links: Vec<String>,
    /// The names of its controls that may open something.
    pub(super) openers: Vec<String>,
    pub(super) faults: Vec<Fault>,
    pub(super) axe_failure: Option<String>,
    pub(super) png: Option<PathBuf>,
    /// The key under which its elements' boxes are stored.
    pub(super) boxes: Option<String>,
}

impl Visit {
    /// Whether it showed an error, or nothing, in place of its content.
    pub(super) fn is_broken(&self) -> bool {
        let lacks_content = |fault: &Fault| fault.kind == Kind::NoContent && fault.opener.is_none();
        self.shows_nothing() || self.status >= Some(500) || self.faults.iter().any(lacks_content)
    }

    pub(super) fn shows_nothing(&self) -> bool {
        self.faults.iter().any(|fault| matches!(fault.kind, Kind::Blank | Kind::Stuck))
    }
}

pub(super) struct Visitor<'a> {
    tour: Tour<'a>,
    site: &'a Site,
    browser: &'a Servers,
    /// The controls that need no click, as a page before this one has them too or as they open nothing.
    tried: Option<&'a Mutex<HashSet<String>>>,
}

impl<'a> Visitor<'a> {
    pub(super) fn new(tour: Tour<'a>, site: &'a Site, browser: &'a Servers) -> Self {
        Self { tour, site, browser, tried: None }
    }

    pub(super) fn sharing(self, tried: &'a Mutex<HashSet<String>>) -> Self {
        Self { tried: Some(tried), ..self }
    }

    /// A page that can't be opened or read has that as its fault.
    pub(super) async fn visit(&self, plan: &Plan) -> Visit {
        let started = std::time::Instant::now();
        let mut outcome = self.try_visit(plan).await;
        // A browser now and then gives no answer, through no fault of the page.
        if outcome.is_err() {
            outcome = self.try_visit(plan).await;
        }
        let visit = outcome.unwrap_or_else(|error| {
            let message =
                format!("The page can't be opened: {}", self.site.without_address(&error.to_string()));
            Visit {
                landed_at: Some(plan.path.clone()),
                faults: vec![Fault::new(Kind::Blank, message)],
                ..Visit::default()
            }
        });
        tracing::debug!(side = ?self.site.side, path = plan.path, view = ?plan.view, round = plan.round, took = ?started.elapsed());
        visit
    }

    async fn try_visit(&self, plan: &Plan) -> Result<Visit, CallError> {
        let loaded = self.load(plan).await?;
        let request = SurveyPage {
            depth: plan.depth,
            axe_rules: plan.axe_rules.clone(),
            locates: plan.round > 0,
            ..SurveyPage::default()
        };
        let answer = self.browser.call(request).await?;
        let survey = answer.typed;

        let mut faults = faults_with_log(&survey, self.site).await;
        if survey.is_blank && survey.overlay.is_none() {
            faults.push(Fault::new(Kind::Blank, "The page is blank"));
        } else if survey.is_loading {
            faults.push(Fault::new(Kind::Stuck, "The page never finishes loading"));
        } else if survey.is_main_empty {
            faults.push(Fault::new(Kind::NoContent, "The main part of the page is empty"));
        }
        faults.extend(admitted_failure(&survey.text));
        if !loaded.has_settled {
            faults.extend(flood_in(&survey.requests, self.site));
        }
        let mut visit = Visit { faults, lacks_scheme: !loaded.is_scheme_set, ..self.summary(plan, &survey) };
        if visit.needs_sign_in && self.site.is_signed_in() && !plan.is_signed_out {
            visit.faults.push(Fault::new(Kind::Error, "The page asks a user who is signed in to sign in"));
        }
        let store = &self.tour.context.store;
        visit.png = answer.png_base64.and_then(|png| keep_png(store, &png));
        if plan.depth == Depth::Layout {
            let key = Store::key(&survey.boxes);
            store.put(&key, &survey.boxes);
            visit.boxes = Some(key);
        }
        let is_there = visit.landed_at.as_deref().map(bare) == Some(bare(&plan.path));
        if is_there && !visit.shows_nothing() && survey.overlay.is_none() {
            self.explore(plan, &survey, &mut visit).await?;
        }
        Ok(visit)
    }

    async fn load(&self, plan: &Plan) -> Result<Loaded, CallError> {
        let mut storage =
            if plan.is_signed_out { StorageState::default() } else { self.site.storage.clone() };
        for item in &plan.settings {
            storage.set_local(&self.site.url.origin().ascii_serialization(), item.clone());
        }
        let load = LoadPage {
            url: self.site.url_of(&plan.path).into(),
            width: plan.view.width,
            height: Screen::of_width(plan.view.width).height(),
            is_dark: plan.view.is_dark,
            storage: Some(storage),
            mocks: Some(self.tour.settings.mocks.clone()),
            random_seed: Some(plan.round + 1),
            patience: if plan.is_patient { LOADING_PATIENCE } else { SHORT_PATIENCE }.as_millis() as u64,
        };
        Ok(self.browser.call(load).await?.typed)
    }

    fn summary(&self, plan: &Plan, survey: &Survey) -> Visit {
        let landed_at = self.site.path_of(&survey.url);
        let has_moved = landed_at.as_deref().map(bare) != Some(bare(&plan.path));
        let asks_to_sign_in = survey.has_password_field || landed_at.as_deref().is_none_or(is_sign_in_path);
        let document = survey.requests.iter().rfind(|request| {
            request.destination == "document" && request.url.split('#').next() == survey.url.split('#').next()
        });
        let words = survey
            .text
            .replace(bare(&plan.path).trim_start_matches('/'), "")
            .replace(|letter: char| letter.is_ascii_digit(), "");
        let mut links: Vec<_> = survey.links.iter().filter_map(|link| self.site.path_of(link)).collect();
        links.dedup();
        Visit {
            needs_sign_in: has_moved && asks_to_sign_in && !is_sign_in_path(&plan.path)
                || document.is_some_and(|page| page.status == Some(401)),
            status: document.and_then(|page| page.status),
            uses_hash: survey.links.iter().chain([&survey.url]).any(|url| url.contains("#/")),
            has_dark_scheme: survey.has_dark_scheme || !survey.dark_settings.is_empty(),
            dark_settings: survey.dark_settings.clone(),
            has_overlay: survey.overlay.is_some(),
            admits_failure: admitted_failure(&survey.text).is_some(),
            openers: survey.openers.iter().map(|opener| opener.name.clone()).collect(),
            is_nearly_empty: survey.text.len() < LEAST_CONTENT_BYTES,
            fingerprint: content_hash(words.as_bytes()),
            axe_failure: survey.axe_failure.clone(),
            landed_at,
            links,
            ..Visit::default()
        }
    }

    /// Clicks each control that may open something, and adds what is wrong there and not on the page itself.
    async fn explore(&self, plan: &Plan, page: &Survey, visit: &mut Visit) -> Result<(), CallError> {
        let names = self.openers_to_click(plan, &page.openers);
        let mut since = page.clock;
        let mut is_fresh = true;
        for name in names {
            let mut opened = self.open(&name).await?;
            // What an earlier control opened may still be in the way.
            if opened == Opened::OutOfReach && !is_fresh {
                since = self.load_again(plan).await?;
                opened = self.open(&name).await?;
            }
            is_fresh = false;
            if opened == Opened::Nothing
                && let Some(tried) = self.tried
            {
                locked(tried).insert(format!("{} {name}", plan.path));
            }
            if opened == Opened::Elsewhere {
                since = self.load_again(plan).await?;
                is_fresh = true;
                continue;
            }
            let depth = if opened == Opened::Something { Depth::Faults } else { Depth::Events };
            let request = SurveyPage {
                since,
                depth,
                axe_rules: plan.axe_rules.clone(),
                is_of_opened: true,
                locates: plan.round > 0,
            };
            let survey = self.browser.call(request).await?.typed;
            since = survey.clock;
            let mut found = faults_with_log(&survey, self.site).await;
            if survey.is_blank {
                found.push(Fault::new(Kind::Error, "The page goes blank"));
            }
            if !visit.admits_failure {
                found.extend(admitted_failure(&survey.text));
            }
            excuse_held_writes(&mut found, &survey.requests);
            let found = newly(&visit.faults, &found);
            visit.faults.extend(found.into_iter().map(|fault| Fault { opener: Some(name.clone()), ..fault }));
            for link in survey.links.iter().filter_map(|link| self.site.path_of(link)) {
                if !visit.links.contains(&link) && !visit.hidden_links.contains(&link) {
                    visit.hidden_links.push(link);
                }
            }
        }
        Ok(())
    }

    fn openers_to_click(&self, plan: &Plan, present: &[Opener]) -> Vec<String> {
        let Some(wanted) = &plan.openers else { return self.untried(plan, present) };
        let mut names = wanted.clone();
        names.retain(|name| present.iter().any(|opener| opener.name == *name));
        if names.len() < wanted.len() {
            // The change may have renamed the control, so those that the tree lacks stand in for it.
            let lost = present.iter().filter(|opener| !plan.openers_of_tree.contains(&opener.name));
            names.extend(lost.take(MAX_OPENERS).map(|opener| opener.name.clone()));
        }
        names
    }

    fn untried(&self, plan: &Plan, openers: &[Opener]) -> Vec<String> {
        let Some(tried) = self.tried else { return Vec::new() };
        let mut tried = locked(tried);
        let mut names = Vec::new();
        let width = plan.view.width;
        for Opener { name, is_shared, origin } in openers {
            if names.len() == MAX_OPENERS || tried.contains(&format!("{} {name}", plan.path)) {
                continue;
            }
            let is_due = if *is_shared {
                tried.insert(format!("{width} {name}"))
            } else {
                // The same code may get other data on another example of its route.
                origin.is_empty()
                    || (0..MAX_EXAMPLES).any(|turn| tried.insert(format!("{width} {name} {origin} {turn}")))
            };
            if is_due {
                names.push(name.clone());
            }
        }
        names
    }

    async fn open(&self, name: &str) -> Result<Opened, CallError> {
        self.browser.call(HoldWrites { except: self.tour.context.scan.app.reads.clone() }).await?;
        match self.browser.call(OpenControl { name: name.to_owned() }).await {
            // The click may have replaced the document under the call.
            Err(CallError::Failed(_)) => Ok(Opened::Elsewhere),
            answer => Ok(answer?.typed),
        }
    }

    /// Returns the clock from which on events are a click's.
    async fn load_again(&self, plan: &Plan) -> Result<u64, CallError> {
        self.load(plan).await?;
        Ok(self.browser.call(SurveyPage::default()).await?.typed.clock)
    }
}

/// An app that catches an error may log nothing, and only say so on the page.
fn admitted_failure(text: &str) -> Option<Fault> {
    static FAILURE: LazyLock<Regex> = LazyLock::new(|| {
        let words = r"(failed|unable|could ?n.t|could not|can.t|cannot) (to )?(fetch|load|reach|connect)|network ?error|something went wrong|application error";
        Regex::new(&format!("(?i){words}")).expect("valid")
    });
    let words = FAILURE.find(text)?.as_str();
    Some(Fault {
        evidence: words.to_owned(),
        ..Fault::new(Kind::NoContent, format!("The page says \"{words}\""))
    })
}

/// The server's log says whether a 500 came of a backend that is down, and where its own code threw.
pub(super) async fn faults_with_log(survey: &Survey, site: &Site) -> Vec<Fault> {
    if !survey.requests.iter().any(|request| request.status >= Some(500) && request.handling.is_none()) {
        return faults_in(survey, site, false);
    }
    let log = site.log().await;
    let is_gateway_error = survey.requests.iter().any(|request| matches!(request.status, Some(502 | 504)));
    let proxy_fails =
        is_gateway_error || ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN"].iter().any(|code| log.contains(code));
    let mut faults = faults_in(survey, site, proxy_fails);
    let last_error = log.rfind("Error").map(|at| &log[log[..at].rfind('\n').map_or(0, |line| line + 1)..]);
    for fault in faults
        .iter_mut()
        .filter(|fault| fault.kind == Kind::Request(Some(500)) && fault.unreachable.is_none())
    {
        if let Some(error) = last_error.map(|error| site.without_address(error)) {
            fault.message +=
                &format!(". The server says: {}", error.lines().next().unwrap_or_default().trim());
            fault.sources.push(error);
        }
    }
    faults
}

pub(super) fn keep_png(store: &Store, base64: &str) -> Option<PathBuf> {
    let png = BASE64_STANDARD.decode(base64).ok()?;
    let path = store.path(&content_hash(&png)[..32], "png");
    std::fs::write(&path, png).ok().map(|()| path)
}

pub(crate) fn is_sign_in_path(path: &str) -> bool {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)\b(log|sign)[-_]?(in|on)\b|/(auth|sso)/?$").expect("valid"));
    NAME.is_match(bare(path))
}
