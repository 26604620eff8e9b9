//! One visit to one page, at one width and in one colour scheme.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use frontagent_mcp_kit::client::{CallError, Servers};
use frontagent_mcp_kit::file::content_hash;
use frontagent_mcp_kit::survey::{Depth, LoadPage, StorageState, StoredItem, Survey, SurveyPage};
use frontagent_workspace::Store;
use regex::Regex;
use serde::{Deserialize, Serialize};
use url::Url;

use super::explore::{Explorer, TriedOpeners};
use super::fault::{Fault, Kind, faults_in, flood_in};
use super::server_log::last_error;
use super::site::{Site, bare};
use super::sites::Tour;
use crate::limits::LOADING_PATIENCE;
use crate::steps::Screen;

/// For a page that has already been seen to stay blank.
const SHORT_PATIENCE: Duration = Duration::from_secs(1);

/// A page with less text than this has little more than its heading and its navigation.
const LEAST_CONTENT_BYTES: usize = 200;
/// A page with more text than this has content of its own beside a form to sign in.
const MOST_SIGN_IN_BYTES: usize = 800;
/// Chromium's and Firefox's.
const CORS_ERRORS: [&str; 2] = ["net::ERR_FAILED", "NS_ERROR_DOM_BAD_URI"];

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

    pub(super) fn load(&self, tour: Tour, site: &Site) -> LoadPage {
        let mut storage = if self.is_signed_out { StorageState::default() } else { site.storage.clone() };
        for item in &self.settings {
            storage.set_local(&site.url.origin().ascii_serialization(), item.clone());
        }
        LoadPage {
            url: site.url_of(&self.path).into(),
            width: self.view.width,
            height: Screen::of_width(self.view.width).height(),
            is_dark: self.view.is_dark,
            storage: Some(storage),
            mocks: Some(tour.settings.mocks.clone()),
            random_seed: Some(self.round + 1),
            patience: if self.is_patient { LOADING_PATIENCE } else { SHORT_PATIENCE }.as_millis() as u64,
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
    /// It is little more than a form to sign in, whatever its path.
    pub(super) is_sign_in_form: bool,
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
    pub(super) says_not_found: bool,
    pub(super) is_nearly_empty: bool,
    /// Of its text without digits or its own path, to tell whether two paths show the same page.
    pub(super) fingerprint: String,
    /// The app's paths that it links to.
    pub(super) links: Vec<String>,
    /// Those that show only after a click.
    pub(super) hidden_links: Vec<String>,
    /// The names of its controls that may open something.
    pub(super) openers: Vec<String>,
    /// How many of them were too many to click.
    pub(super) openers_left_out: usize,
    pub(super) faults: Vec<Fault>,
    /// The origins that answered its requests for data.
    pub(super) answering_origins: Vec<String>,
    pub(super) axe_failure: Option<String>,
    pub(super) png: Option<PathBuf>,
    /// The key under which its elements' boxes are stored.
    pub(super) boxes: Option<String>,
}

impl Visit {
    /// Whether it ended at `path`, whatever the query.
    pub(super) fn is_at(&self, path: &str) -> bool {
        self.landed_at.as_deref().map(bare) == Some(bare(path))
    }

    /// Whether it showed an error, or nothing, in place of its content.
    pub(super) fn is_broken(&self) -> bool {
        let lacks_content = |fault: &Fault| fault.kind == Kind::NoContent && fault.opener.is_none();
        self.shows_nothing() || self.status >= Some(500) || self.faults.iter().any(lacks_content)
    }

    pub(super) fn shows_nothing(&self) -> bool {
        self.faults.iter().any(|fault| matches!(fault.kind, Kind::Blank | Kind::Stuck))
    }

    /// Whether the app has no page at `path`, which this visit asked for. `nothing` asked for a path that no route has.
    pub(super) fn is_of_missing_page(&self, path: &str, nothing: &Self) -> bool {
        if bare(path) == "/" {
            return false;
        }
        // A page that crashed is as blank as a 404 with no body.
        let has_crashed = self.shows_nothing() && nothing.status == Some(404);
        let is_catch_all_target = nothing.is_at(path);
        self.status == Some(404)
            || self.fingerprint == nothing.fingerprint && !has_crashed && !is_catch_all_target
    }

    /// An API that answers the base is not down, though the browser tells a refusal for CORS as it tells a lost request.
    pub(super) fn blame_refusals(&mut self, base: &Self) {
        for fault in &mut self.faults {
            let is_refusal = CORS_ERRORS.iter().any(|error| fault.message.contains(error));
            if is_refusal
                && fault.unreachable.take_if(|origin| base.answering_origins.contains(origin)).is_some()
            {
                fault.message += ". The API answers the base, so its CORS rules may not allow this request";
            }
        }
    }
}

pub(super) struct Visitor<'a> {
    tour: Tour<'a>,
    site: &'a Site,
    browser: &'a Servers,
    tried: Option<&'a TriedOpeners>,
}

impl<'a> Visitor<'a> {
    pub(super) fn new(tour: Tour<'a>, site: &'a Site, browser: &'a Servers) -> Self {
        Self { tour, site, browser, tried: None }
    }

    pub(super) fn sharing(self, tried: &'a TriedOpeners) -> Self {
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
        let loaded = self.browser.call(plan.load(self.tour, self.site)).await?.typed;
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
        } else if survey.is_panel_loading {
            faults.push(Fault::new(Kind::NoContent, "A large part of the page never finishes loading"));
        }
        if !is_error_path(&plan.path) {
            faults.extend(admitted_failure(&survey.text));
        }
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
        if visit.is_at(&plan.path) && !visit.shows_nothing() && survey.overlay.is_none() {
            let explorer =
                Explorer { tour: self.tour, site: self.site, browser: self.browser, tried: self.tried, plan };
            explorer.explore(&survey, &mut visit).await?;
        }
        Ok(visit)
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
            is_sign_in_form: is_sign_in_form(survey),
            status: document.and_then(|page| page.status),
            uses_hash: survey.links.iter().chain([&survey.url]).any(|url| url.contains("#/")),
            has_dark_scheme: survey.has_dark_scheme || !survey.dark_settings.is_empty(),
            dark_settings: survey.dark_settings.clone(),
            has_overlay: survey.overlay.is_some(),
            admits_failure: admitted_failure(&survey.text).is_some(),
            says_not_found: survey.says_not_found,
            openers: survey.openers.iter().map(|opener| opener.name.clone()).collect(),
            is_nearly_empty: survey.text.len() < LEAST_CONTENT_BYTES,
            fingerprint: content_hash(words.as_bytes()),
            axe_failure: survey.axe_failure.clone(),
            answering_origins: answering_origins(survey),
            landed_at,
            links,
            ..Visit::default()
        }
    }
}

fn answering_origins(survey: &Survey) -> Vec<String> {
    let mut origins = BTreeSet::new();
    for request in &survey.requests {
        let was_answered = request.status.is_some() && request.error.is_none() && request.handling.is_none();
        if request.destination.is_empty()
            && was_answered
            && let Ok(url) = Url::parse(&request.url)
        {
            origins.insert(url.origin().ascii_serialization());
        }
    }
    origins.into_iter().collect()
}

/// An app that catches an error may log nothing, and only say so on the page.
pub(super) fn admitted_failure(text: &str) -> Option<Fault> {
    static FAILURE: LazyLock<Regex> = LazyLock::new(|| {
        let words = r"(failed|unable|could ?n.t|could not|can.t|cannot) (to )?(fetch|load|reach|connect)|network ?error|something went wrong|application error";
        Regex::new(&format!("(?i){words}")).expect("valid")
    });
    let words = FAILURE.find(text)?.as_str();
    Some(Fault {
        keys: vec![words.to_lowercase()],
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
    for fault in faults
        .iter_mut()
        .filter(|fault| fault.kind == Kind::Request(Some(500)) && fault.unreachable.is_none())
    {
        if let Some(error) = last_error(&log).map(|error| site.without_address(error)) {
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

fn is_sign_in_form(survey: &Survey) -> bool {
    static WORDS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)\b(log|sign)[- ]?(in|on)\b|登录").expect("valid"));
    survey.has_password_field && survey.text.len() < MOST_SIGN_IN_BYTES && WORDS.is_match(&survey.text)
}

/// Such a page is meant to say that something failed.
fn is_error_path(path: &str) -> bool {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)\b(error|offline)\b|^/(errors/)?50\d\b").expect("valid"));
    NAME.is_match(bare(path))
}

pub(crate) fn is_sign_in_path(path: &str) -> bool {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)\b(log|sign)[-_]?(in|on)\b|/(auth|sso)/?$").expect("valid"));
    NAME.is_match(bare(path))
}
