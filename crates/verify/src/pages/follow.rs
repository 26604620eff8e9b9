//! Following a list of steps on one site, at one width.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use frontagent_mcp_kit::client::{CallError, Servers};
use frontagent_mcp_kit::survey::{Depth, HoldWrites, LoadPage, Purpose, SaveStorage, Survey, SurveyPage};
use frontagent_mcp_kit::web::{
    BrowserClose, BrowserMock, BrowserScreenshot, GetPageStructure, Handling, NetworkRequest,
};
use frontagent_text::shorten;
use regex::Regex;
use url::Url;

use super::excuses::excuse_held_writes;
use super::fault::{Fault, Kind};
use super::perform::Performer;
use super::site::{Site, is_loopback};
use super::sites::Tour;
use super::visit::{faults_with_log, keep_png};
use crate::Scene;
use crate::limits::{LOADING_PATIENCE, MAX_SCENES};
use crate::steps::{Action, Performed, Screen, Step, Typed};

/// The scene that the steps end on. Every other's name starts with its path.
const END: &str = "the end of the acceptance steps";
const RETRY_INTERVAL: Duration = Duration::from_millis(100);
const MOST_OUTLINE_BYTES: usize = 1_800;

#[derive(Clone, Copy, Default)]
pub(super) struct Rules {
    pub(super) width: u32,
    pub(super) patience: Duration,
    pub(super) holds_writes: bool,
    /// Each state that the steps lead to is audited, and each new page photographed.
    pub(super) looks: bool,
}

/// What came of the steps.
#[derive(Default)]
pub(super) struct Run {
    pub(super) performed: Vec<Performed>,
    /// At most one for each feature, as its later steps are left out.
    pub(super) failures: Vec<Failure>,
    pub(super) sightings: Vec<Sighting>,
    pub(super) scenes: Vec<Scene>,
    /// The pages that they passed through.
    pub(super) paths: Vec<String>,
    /// Each write that was held, such as `DELETE /api/cart`.
    pub(super) held: Vec<String>,
}

pub(super) struct Failure {
    /// The step's place in the list.
    pub(super) index: usize,
    pub(super) feature: Option<String>,
    pub(super) path: String,
    pub(super) message: String,
}

/// A fault that showed as the steps ran.
#[derive(Clone)]
pub(super) struct Sighting {
    pub(super) fault: Fault,
    pub(super) path: String,
    pub(super) feature: Option<String>,
    /// The step that led to it.
    pub(super) after: String,
}

pub(super) struct Follower<'a> {
    tour: Tour<'a>,
    site: &'a Site,
    browser: &'a Servers,
    rules: Rules,
    run: Run,
    mocks: Vec<BrowserMock>,
    feature: Option<String>,
    is_page_open: bool,
    has_loaded_any: bool,
    typed: Vec<String>,
    last_action: String,
    /// The clock from before the last action, and the statuses that it was meant to get.
    since: u64,
    expected_statuses: Vec<u64>,
    has_unseen_state: bool,
}

impl<'a> Follower<'a> {
    pub(super) fn new(tour: Tour<'a>, site: &'a Site, rules: Rules) -> Self {
        Self {
            tour,
            site,
            browser: tour.browsers.first(),
            rules,
            run: Run::default(),
            mocks: tour.settings.mocks.clone(),
            feature: None,
            is_page_open: false,
            has_loaded_any: false,
            typed: Vec::new(),
            last_action: String::new(),
            since: 0,
            expected_statuses: Vec::new(),
            has_unseen_state: false,
        }
    }

    pub(super) async fn follow(mut self, steps: &[Step]) -> Run {
        let screen = Screen::of_width(self.rules.width);
        let mut number = 0;
        let mut has_failed = false;
        for (index, step) in
            steps.iter().enumerate().filter(|(_, step)| step.only.is_none_or(|only| only == screen))
        {
            if let Action::Feature(title) = &step.action {
                let _ = self.end_action().await;
                self.feature = Some(title.clone());
                self.is_page_open = false;
                number = 0;
                has_failed = false;
                continue;
            }
            number += 1;
            if has_failed {
                continue;
            }
            let next = steps.get(index + 1).map(|next| &next.action);
            if let Err(error) = self.take(&step.action, next).await {
                has_failed = true;
                let _ = self.end_action().await;
                self.fail(index, number, step, &error.to_string()).await;
            }
        }
        if !has_failed && self.is_page_open {
            let _ = self.look(true).await;
            let _ = self.end_action().await;
        }
        self.run
    }

    async fn take(&mut self, action: &Action, next: Option<&Action>) -> Result<(), CallError> {
        match action {
            Action::Open(path) => return self.open(path).await,
            Action::Mock(mock) => {
                self.mocks.push(mock.clone());
                self.run.performed.push(Performed::of(action, Vec::new()));
                return if self.is_page_open {
                    self.browser.call(mock.clone()).await.map(drop)
                } else {
                    Ok(())
                };
            }
            _ if self.is_page_open => {}
            _ => self.open(self.tour.context.options.start_path.as_deref().unwrap_or("/")).await?,
        }
        if !action.is_expectation() {
            self.end_action().await?;
            self.last_action = action.to_string();
            self.has_unseen_state = true;
        }
        if action.is_input() && self.rules.holds_writes {
            let options = self.tour.context.options;
            let except = [&self.tour.context.scan.app.reads[..], &options.allowed_writes].concat();
            self.browser.call(HoldWrites { except }).await?;
        }
        let performed = self.patiently(action, next).await?;
        self.run.performed.push(performed);
        // Once an expectation holds, the page has come to rest.
        if action.is_expectation() && next.is_some_and(|next| !next.is_expectation()) {
            self.look(false).await?;
        }
        Ok(())
    }

    async fn open(&mut self, path: &str) -> Result<(), CallError> {
        self.end_action().await?;
        let is_first = !std::mem::replace(&mut self.has_loaded_any, true);
        // Only a new browser is sure to have no IndexedDB from earlier steps.
        if is_first
            && !self.site.storage.has_databases
            && self.browser.call(SaveStorage {}).await.is_ok_and(|saved| saved.typed.has_databases)
        {
            self.browser.call(BrowserClose {}).await?;
        }
        let load = LoadPage {
            url: self.site.url_of(path).into(),
            width: self.rules.width,
            height: Screen::of_width(self.rules.width).height(),
            storage: is_first.then(|| self.site.storage.clone()),
            mocks: Some(self.mocks.clone()),
            patience: LOADING_PATIENCE.min(self.rules.patience * 2).as_millis() as u64,
            ..LoadPage::default()
        };
        self.browser.call(load).await?;
        let action = Action::Open(path.to_owned());
        self.last_action = action.to_string();
        self.run.performed.push(Performed::of(&action, Vec::new()));
        self.is_page_open = true;
        self.since = 0;
        self.typed.clear();
        self.has_unseen_state = true;
        self.look(false).await
    }

    async fn patiently(&mut self, action: &Action, next: Option<&Action>) -> Result<Performed, CallError> {
        let patience = self.rules.patience;
        let started = Instant::now();
        let mut may_open_menu =
            Screen::of_width(self.rules.width) == Screen::Phone && matches!(action, Action::Click(_));
        loop {
            let outcome = self.attempt(action, next).await;
            let may_pass = matches!(outcome, Err(CallError::Failed(_)))
                && !matches!(action, Action::Back | Action::Reload);
            if !may_pass || started.elapsed() > patience && !may_open_menu {
                return outcome;
            }
            if may_open_menu && started.elapsed() > patience / 5 {
                may_open_menu = false;
                if let Ok(menu) = self.performer().click("", Purpose::Menu).await {
                    self.run.performed.push(Performed::of(&Action::Click(menu.name.clone()), vec![menu]));
                }
            }
            tokio::time::sleep(RETRY_INTERVAL).await;
        }
    }

    fn performer(&self) -> Performer<'_> {
        Performer { browser: self.browser, base_path: self.site.url.path(), typed: &self.typed }
    }

    async fn attempt(&mut self, action: &Action, next: Option<&Action>) -> Result<Performed, CallError> {
        match action {
            Action::Type { field, text } => {
                let text = match text {
                    Typed::Text(text) => text,
                    Typed::Variable(name) => {
                        self.tour.context.options.variables.get(name).ok_or_else(|| {
                            CallError::Unavailable {
                                server: "the step",
                                reason: format!("the variable {name} is not set"),
                            }
                        })?
                    }
                };
                let picks = !matches!(next, Some(Action::Click(_) | Action::Press(_)));
                let performed = self.performer().fill(action, field, text, picks).await?;
                if performed.targets.len() == 1 && performed.targets[0].is_editable {
                    self.typed.push(text.clone());
                }
                Ok(performed)
            }
            Action::ExpectStatus(status) => {
                let status = u64::from(*status);
                let requests = self.survey(Depth::Events).await?.requests;
                if requests.iter().all(|request| request.status != Some(status)) {
                    let got: Vec<_> =
                        requests.iter().filter_map(|request| Some(request.status?.to_string())).collect();
                    let why = if got.is_empty() {
                        "no request was answered".to_owned()
                    } else {
                        format!("the requests got {}", got.join(", "))
                    };
                    return Err(CallError::Failed(why));
                }
                self.expected_statuses.push(status);
                Ok(Performed::of(action, Vec::new()))
            }
            _ => self.performer().attempt(action).await,
        }
    }

    async fn survey(&self, depth: Depth) -> Result<Survey, CallError> {
        Ok(self
            .browser
            .call(SurveyPage { since: self.since, depth, locates: true, ..SurveyPage::default() })
            .await?
            .typed)
    }

    /// Takes in all that the last action has set off, now that no later step can call it expected.
    async fn end_action(&mut self) -> Result<(), CallError> {
        if !self.is_page_open {
            return Ok(());
        }
        let survey = self.survey(Depth::Events).await?;
        self.since = survey.clock;
        let expected = std::mem::take(&mut self.expected_statuses);
        let mut faults = faults_with_log(&survey, self.site).await;
        let is_mocked_refusal = |request: &NetworkRequest| {
            request.handling == Some(Handling::Mocked) && request.status >= Some(400)
        };
        // An app may log a refusal that it handles, but it must not throw.
        let was_refused = !expected.is_empty() || survey.requests.iter().any(is_mocked_refusal);
        faults.retain(|fault| match fault.kind {
            Kind::Request(Some(status)) => !expected.contains(&status),
            Kind::Error => !was_refused || fault.message.starts_with("Uncaught"),
            _ => true,
        });
        let held: Vec<_> =
            survey.requests.iter().filter(|request| request.handling == Some(Handling::Held)).collect();
        if survey.is_blank && !self.last_action.starts_with("open ") {
            faults.push(Fault::new(Kind::Error, "The page goes blank"));
        }
        excuse_held_writes(&mut faults, &survey.requests);
        for request in held.into_iter().filter(|request| request.destination != "ping") {
            let address = self.site.without_address(request.url.split('?').next().unwrap_or_default());
            self.run.held.push(format!("{} {address}", request.method));
        }
        self.note(&survey, faults);
        Ok(())
    }

    /// Audits the state that the steps have led to. It is photographed if it is a new page, or the last state.
    async fn look(&mut self, is_end: bool) -> Result<(), CallError> {
        if !self.rules.looks {
            return Ok(());
        }
        let was_opened = self.last_action.starts_with("open ");
        let mut name = END.to_owned();
        if std::mem::take(&mut self.has_unseen_state) {
            let survey = self.survey(Depth::Faults).await?;
            let mut faults =
                faults_with_log(&Survey { faults: survey.faults.clone(), ..Survey::default() }, self.site)
                    .await;
            // An open menu or a toast covers what is under it on purpose.
            faults.retain(|fault| was_opened || fault.rule() != Some("covered"));
            let path = self.note(&survey, faults);
            if !is_end || was_opened {
                // A visit to the same page lacks the data that the steps' own mocks give it.
                let is_mocked = self.mocks.len() > self.tour.settings.mocks.len();
                name = if is_mocked { format!("{path} with the steps' mocks") } else { path };
            }
        } else if !is_end || was_opened {
            return Ok(());
        }
        if self.run.scenes.iter().any(|scene| scene.name == name)
            || self.run.scenes.len() >= MAX_SCENES && name != END
        {
            return Ok(());
        }
        let shot = self.browser.call(BrowserScreenshot { full_page: true, selector: None }).await.ok();
        let png = shot.and_then(|shot| keep_png(&self.tour.context.store, &shot.png_base64?));
        self.run.scenes.extend(png.map(|png| Scene { name, width: self.rules.width, png }));
        Ok(())
    }

    /// Returns the page's path.
    fn note(&mut self, survey: &Survey, faults: Vec<Fault>) -> String {
        let path = self.site.path_of(&survey.url).unwrap_or_else(|| survey.url.clone());
        for fault in faults {
            if !self
                .run
                .sightings
                .iter()
                .any(|seen| seen.fault.message == fault.message && seen.fault.is_same_as(&fault))
            {
                let after = self.last_action.clone();
                self.run.sightings.push(Sighting {
                    fault,
                    path: path.clone(),
                    feature: self.feature.clone(),
                    after,
                });
            }
        }
        if self.run.paths.last() != Some(&path) {
            self.run.paths.push(path.clone());
        }
        path
    }

    async fn fail(&mut self, index: usize, number: usize, step: &Step, why: &str) {
        static REFERENCE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r" ?ref=e[0-9]+|\. See get_page_structure").expect("valid"));
        let of = self.feature.as_ref().map(|title| format!(" of \"{title}\"")).unwrap_or_default();
        let screen = Screen::of_width(self.rules.width).name();
        let mut message = format!(
            "At {screen} width, step {number}{of} ({step}) doesn't hold: {}",
            why.trim_start_matches("can't use the step: ")
        );
        if let Ok(page) = self.browser.call(GetPageStructure::default()).await {
            message += &format!(". The page shows:\n{}", shorten(&page.typed.outline, MOST_OUTLINE_BYTES));
        }
        let path = self.run.paths.last().cloned().unwrap_or_else(|| "/".to_owned());
        let message = REFERENCE.replace_all(&message, "").into_owned();
        self.run.failures.push(Failure { index, feature: self.feature.clone(), path, message });
    }
}

impl Run {
    /// The held writes that matter. One to another site, such as for analytics, matters only if a step then failed.
    pub(super) fn needed_writes(&self) -> Vec<String> {
        let is_remote = |write: &String| {
            let address = write.split_whitespace().last().unwrap_or_default();
            Url::parse(address).is_ok_and(|url| !is_loopback(&url))
        };
        let mut needed: Vec<_> = self
            .held
            .iter()
            .filter(|write| !self.failures.is_empty() || !is_remote(write))
            .cloned()
            .collect();
        needed.sort();
        needed.dedup();
        needed
    }
}
