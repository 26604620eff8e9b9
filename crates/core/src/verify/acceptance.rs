//! Following a plan's acceptance steps in the browser.

use std::time::{Duration, Instant};

use frontagent_mcp_kit::client::CallError;
use frontagent_mcp_kit::text::{count, shorten};
use frontagent_mcp_kit::web::{
    BrowserClick, BrowserEvaluate, BrowserPressKey, BrowserSelect, BrowserType, GetInteractiveElements,
    GetPageStructure,
};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::controls::{Control, controls_in, menu_button, named};
use super::page::without_refs;
use super::sight::{Sighting, escaped, text_pattern};
use super::tour::{END, Tour, Tourist};
use crate::limits::ACCEPTANCE_PATIENCE;
use crate::plan::{AcceptanceStep, Act, Screen};
use crate::{Check, CheckOutcome, CheckResult, Problem};

/// The steps at one width.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Flow {
    pub(super) screen: Screen,
    /// What was really done, with the controls that the names came to.
    pub(super) deeds: Vec<Deed>,
    pub(super) failure: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Deed {
    Opened(String),
    Clicked(Control),
    Typed(Control, String),
    Selected(Control, String),
    Pressed(String),
    /// Each of these holds the source of a JavaScript regular expression.
    SawText(String),
    /// In a label, a field's value, a frame or a shadow root.
    SawName(String),
    SawNo(String),
    /// It is in the document, and a style keeps it from view.
    SawHidden(String),
    WasAt(String),
}

impl Flow {
    pub(super) fn has_failed(&self) -> bool {
        self.failure.is_some()
    }
}

/// The inner error says why the step doesn't hold.
type Tried = Result<Result<(), String>, CallError>;

impl Tourist<'_> {
    /// The page at `start` is open already.
    pub(super) async fn follow(
        &mut self,
        start: &str,
        feature: Option<&String>,
        steps: &[&AcceptanceStep],
    ) -> Result<Flow, CallError> {
        let mut flow =
            Flow { screen: self.screen, deeds: vec![Deed::Opened(start.to_owned())], failure: None };
        let mut is_unseen = false;
        for (index, step) in steps.iter().enumerate() {
            match &step.act {
                Act::Open(path) if index == 0 && path == start => {}
                Act::Open(path) => {
                    self.open(path).await?;
                    self.photograph(path).await;
                    flow.deeds.push(Deed::Opened(path.clone()));
                    is_unseen = false;
                }
                // Before the change the steps are expected to fail. The pages that they open are still worth seeing.
                _ if flow.has_failed() => {}
                act => {
                    self.has_acted |= !act.is_expectation();
                    is_unseen |= !act.is_expectation();
                    if let Err(why) = self.patiently(act, &mut flow.deeds).await? {
                        let of = feature.map(|title| format!(" of \"{title}\"")).unwrap_or_default();
                        flow.failure = Some(self.failure(&format!("{}{of}", index + 1), step, &why).await?);
                    }
                    self.collect_errors(&format!("after the step `{act}`")).await?;
                    // Once an expectation holds, the page has come to rest.
                    if is_unseen && act.is_expectation() && !flow.has_failed() {
                        is_unseen = !self.take_in_if_new().await?;
                        // A dialog, say, that a later step closes.
                        if is_unseen && steps.get(index + 1).is_some_and(|next| !next.act.is_expectation()) {
                            self.inspect(&format!("step {}", index + 1)).await?;
                        }
                    }
                }
            }
            if flow.has_failed() && !self.is_baseline {
                break;
            }
        }
        if is_unseen && !(self.is_baseline && flow.has_failed()) {
            self.take_in(END).await?;
        }
        Ok(flow)
    }

    async fn failure(&self, number: &str, step: &AcceptanceStep, why: &str) -> Result<String, CallError> {
        let page = self.session.servers.call(GetPageStructure::default()).await?.typed.outline;
        let (width, page) = (self.screen.name(), shorten(&without_refs(&page), 1_800));
        Ok(format!("At {width} width, step {number} ({step}) doesn't hold: {why}. The page shows:\n{page}"))
    }

    async fn take_in_if_new(&mut self) -> Result<bool, CallError> {
        let path = self.evaluate("location.pathname + location.hash").await?;
        let path = path.as_str().unwrap_or_default();
        let is_new = !self.tour.pages.iter().any(|page| page.is_of(path, self.screen));
        if is_new {
            self.take_in(path).await?;
        }
        Ok(is_new)
    }

    async fn patiently(&self, act: &Act, deeds: &mut Vec<Deed>) -> Tried {
        let patience = if self.is_baseline { ACCEPTANCE_PATIENCE / 10 } else { ACCEPTANCE_PATIENCE };
        let (started, mut may_open_menu) =
            (Instant::now(), self.screen == Screen::Phone && matches!(act, Act::Click(_)));
        loop {
            let outcome = match self.attempt(act, deeds).await {
                // The page may have been in the middle of loading.
                Err(CallError::Failed(why)) => Err(why),
                tried => tried?,
            };
            if outcome.is_ok() || started.elapsed() > patience && !may_open_menu {
                return Ok(outcome);
            }
            if may_open_menu && started.elapsed() > patience / 5 {
                may_open_menu = false;
                if let Some(menu) = menu_button(&self.controls(None).await?) {
                    drop(self.use_control(menu, None, deeds).await?);
                }
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }

    async fn attempt(&self, act: &Act, deeds: &mut Vec<Deed>) -> Tried {
        let (deed, why_not) = match act {
            Act::Click(name) => return self.use_named(name, None, deeds).await,
            Act::Type { field, text } => return self.use_named(field, Some(text), deeds).await,
            Act::Open(_) | Act::Feature(_) => return Ok(Ok(())),
            Act::Press(key) => {
                match self.session.servers.call(BrowserPressKey { key: key.clone(), selector: None }).await {
                    Ok(visit) => self
                        .answer_dialogs(visit.typed, true)
                        .await
                        .map(|()| (Some(Deed::Pressed(key.clone())), String::new()))?,
                    Err(error) => (None, error.to_string()),
                }
            }
            Act::Expect(text) | Act::ExpectNo(text) => {
                let since_opened = deeds.iter().rev().take_while(|deed| !matches!(deed, Deed::Opened(_)));
                let typed: Vec<_> = since_opened
                    .filter_map(|deed| if let Deed::Typed(_, text) = deed { Some(text) } else { None })
                    .collect();
                let source = text_pattern(text);
                let (deed, why_not) =
                    match (matches!(act, Act::Expect(_)), self.sight(&source, &typed).await?) {
                        (true, Sighting::Text) => (Some(Deed::SawText(source)), ""),
                        (true, Sighting::Name) => (Some(Deed::SawName(source)), ""),
                        (true, Sighting::Hidden) => {
                            (None, "the text is there, but faded, clipped or off the screen")
                        }
                        (true, Sighting::Nowhere) => (None, "the page doesn't show that text"),
                        (false, Sighting::Nowhere) => (Some(Deed::SawNo(source)), ""),
                        (false, Sighting::Hidden) => (Some(Deed::SawHidden(source)), ""),
                        (false, _) => (None, "the page still shows that text"),
                    };
                (deed, why_not.to_owned())
            }
            Act::ExpectUrl(path) => {
                let relative = path.strip_prefix(self.base.path()).unwrap_or(path).trim_matches('/');
                let source = format!(
                    "^https?://[^/]+{}(#/)?{}/?([?&]|#(?!/.)|$)",
                    escaped(self.base.path()),
                    escaped(relative.trim_start_matches("#/"))
                );
                let at = self.evaluate(&format!("(url => new RegExp({}).test(url) || url.slice(location.origin.length))(decodeURI(location.href))", json!(source))).await?;
                (
                    (at == true).then_some(Deed::WasAt(source)),
                    format!("the browser is at {}", at.as_str().unwrap_or_default()),
                )
            }
        };
        Ok(deed.map(|deed| deeds.push(deed)).ok_or(why_not))
    }

    async fn use_named(&self, name: &str, text: Option<&String>, deeds: &mut Vec<Deed>) -> Tried {
        let mut controls = self.controls(None).await?;
        if named(&controls, name, text.is_some()).is_empty() {
            // A long list is folded.
            controls = self.controls(Some(name)).await?;
        }
        let mut outcome =
            Err(format!("no {} has that name", if text.is_some() { "field" } else { "button or link" }));
        // The first may lie under a dialog that holds the second.
        for control in named(&controls, name, text.is_some()).into_iter().take(2) {
            let control = Control { asked_as: Some(name.to_owned()), ..control.clone() };
            outcome = self.use_control(&control, text, deeds).await?;
            if outcome.is_ok() {
                break;
            }
        }
        Ok(outcome)
    }

    async fn use_control(&self, control: &Control, text: Option<&String>, deeds: &mut Vec<Deed>) -> Tried {
        let (servers, selector) = (&self.session.servers, control.reference.clone());
        let (answer, deed) = match text {
            None => (
                servers.call(BrowserClick { selector, ..BrowserClick::default() }).await,
                Deed::Clicked(control.clone()),
            ),
            Some(text) => {
                let choose = BrowserSelect { selector: selector.clone(), values: vec![text.clone()] };
                let chosen = if control.role.ends_with("bobox") || control.role == "listbox" {
                    servers.call(choose).await.ok()
                } else {
                    None
                };
                match chosen {
                    Some(answer) => (Ok(answer), Deed::Selected(control.clone(), text.clone())),
                    None => {
                        let typing = BrowserType { selector, text: text.clone(), submit: false };
                        (servers.call(typing).await, Deed::Typed(control.clone(), text.clone()))
                    }
                }
            }
        };
        match answer {
            Ok(visit) => {
                deeds.push(deed);
                self.answer_dialogs(visit.typed, true).await.map(Ok)
            }
            Err(CallError::Failed(why)) => Ok(Err(without_refs(&why))),
            Err(other) => Err(other),
        }
    }

    async fn controls(&self, filter: Option<&str>) -> Result<Vec<Control>, CallError> {
        let wanted =
            GetInteractiveElements { filter: filter.map(str::to_owned), ..GetInteractiveElements::default() };
        Ok(controls_in(&self.session.servers.call(wanted).await?.typed.outline))
    }

    pub(super) async fn evaluate(&self, expression: &str) -> Result<serde_json::Value, CallError> {
        Ok(self
            .session
            .servers
            .call(BrowserEvaluate { expression: expression.to_owned() })
            .await?
            .typed
            .value)
    }
}

pub(super) fn judge(steps: &[AcceptanceStep], tour: &Tour, before: Option<&Tour>) -> CheckResult {
    let failures: Vec<_> =
        tour.flows.iter().filter_map(|flow| flow.failure.clone()).map(Problem::unplaced).collect();
    if !failures.is_empty() {
        return CheckResult::failed(Check::Acceptance, failures);
    }
    let mut widths: Vec<_> = tour.flows.iter().map(|flow| flow.screen.name()).collect();
    widths.dedup();
    let held_before =
        before.is_some_and(|before| !before.flows.is_empty() && !before.flows.iter().any(Flow::has_failed));
    let note = if held_before { "; they held before the change too" } else { "" };
    let detail = format!("{} at {} width{note}", count(steps.len(), "step"), widths.join(" and "));
    CheckResult::new(Check::Acceptance, CheckOutcome::Passed, detail)
}
