//! Carrying out one step on the open page.

use frontagent_mcp_kit::client::{CallError, Servers};
use frontagent_mcp_kit::survey::{
    CheckExpectation, DragElement, Expectation, FindTarget, Purpose, Sighting, Target,
};
use frontagent_mcp_kit::web::{
    BrowserClick, BrowserDialog, BrowserEvaluate, BrowserHover, BrowserNavigate, BrowserPressKey,
    BrowserSelect, BrowserType, BrowserUpload, Visit,
};
use serde_json::json;

use crate::limits::MAX_DIALOGS;
use crate::steps::pattern::{text_pattern, url_pattern, words_pattern};
use crate::steps::{Action, Performed};

pub(super) struct Performer<'a> {
    pub(super) browser: &'a Servers,
    /// The path under which the app is served.
    pub(super) base_path: &'a str,
    /// What the steps have typed on this page, which proves nothing by standing in its field.
    pub(super) typed: &'a [String],
}

/// `CallError::Failed` says why the step doesn't hold yet, and may be tried again.
type Attempt = Result<Performed, CallError>;

fn not_yet<T>(why: impl Into<String>) -> Result<T, CallError> {
    Err(CallError::Failed(why.into()))
}

impl Performer<'_> {
    pub(super) async fn attempt(&self, action: &Action) -> Attempt {
        let targets = match action {
            Action::Click(words) => vec![self.click(words, Purpose::Any).await?],
            Action::Hover(words) => {
                let target = self.find(words, Purpose::Any).await?.remove(0);
                self.answer(
                    self.browser.call(BrowserHover { selector: target.reference.clone() }).await?.typed,
                )
                .await?;
                vec![target]
            }
            Action::Drag { target, to } => {
                let from = self.find(target, Purpose::Any).await?.remove(0);
                let to = self.find(to, Purpose::Any).await?.remove(0);
                let drag = DragElement { from: from.reference.clone(), to: to.reference.clone() };
                self.answer(self.browser.call(drag).await?.typed).await?;
                vec![from, to]
            }
            Action::Upload { target, path } => {
                let target = self.find(target, Purpose::Upload).await?.remove(0);
                let upload = BrowserUpload { selector: target.reference.clone(), paths: vec![path.clone()] };
                self.answer(self.browser.call(upload).await?.typed).await?;
                vec![target]
            }
            Action::Press(key) => {
                self.answer(
                    self.browser.call(BrowserPressKey { key: key.clone(), selector: None }).await?.typed,
                )
                .await?;
                Vec::new()
            }
            Action::Back | Action::Reload => {
                let url = if *action == Action::Back { "back" } else { "reload" }.to_owned();
                self.answer(self.browser.call(BrowserNavigate { url }).await?.typed).await?;
                Vec::new()
            }
            Action::ExpectUrl(path) => {
                let test = format!("new RegExp({}).test(url)", json!(url_pattern(self.base_path, path)));
                let expression =
                    format!("(url => {test} || url.slice(location.origin.length))(decodeURI(location.href))");
                if let Some(other) =
                    self.browser.call(BrowserEvaluate { expression }).await?.typed.value.as_str()
                {
                    return not_yet(format!("the browser is at {other}"));
                }
                Vec::new()
            }
            expectation => return self.check(expectation).await,
        };
        Ok(Performed::of(action, targets))
    }

    /// Fills a field, or picks an option of a select, native or custom. `picks` is false if the next step does that itself.
    pub(super) async fn fill(&self, action: &Action, field: &str, text: &str, picks: bool) -> Attempt {
        let target = self.find(field, Purpose::Typing).await?.remove(0);
        let selector = target.reference.clone();
        let mut option = None;
        if target.tag == "select" {
            self.answer(
                self.browser.call(BrowserSelect { selector, values: vec![text.to_owned()] }).await?.typed,
            )
            .await?;
        } else if target.is_editable || !["combobox", "listbox", "button"].contains(&target.role.as_str()) {
            self.answer(
                self.browser
                    .call(BrowserType { selector, text: text.to_owned(), submit: false })
                    .await?
                    .typed,
            )
            .await?;
            let offered = if picks && target.role == "combobox" {
                self.find(text, Purpose::Option).await.ok()
            } else {
                None
            };
            if offered.is_some_and(|options| options[0].name.eq_ignore_ascii_case(text)) {
                option = Some(self.click(text, Purpose::Option).await?);
            }
        } else {
            // An earlier try may have left the list open.
            if self.find(text, Purpose::Option).await.is_err() {
                self.browser.call(BrowserClick { selector, ..BrowserClick::default() }).await?;
            }
            option = Some(self.click(text, Purpose::Option).await?);
        }
        Ok(Performed::of(action, [target].into_iter().chain(option).collect()))
    }

    pub(super) async fn click(&self, words: &str, purpose: Purpose) -> Result<Target, CallError> {
        let mut outcome = not_yet("");
        // The first may lie under a dialog that holds the second.
        for target in self.find(words, purpose).await?.into_iter().take(2) {
            match self
                .browser
                .call(BrowserClick { selector: target.reference.clone(), ..BrowserClick::default() })
                .await
            {
                Ok(visit) => return self.answer(visit.typed).await.map(|()| target),
                Err(error) => outcome = Err(error),
            }
        }
        outcome
    }

    /// It is never empty.
    async fn find(&self, words: &str, purpose: Purpose) -> Result<Vec<Target>, CallError> {
        let found = self.browser.call(FindTarget { target: words.to_owned(), purpose }).await?.typed;
        match purpose {
            _ if !found.is_empty() => Ok(found),
            Purpose::Typing => not_yet("no field has that name"),
            Purpose::Option => not_yet("the list has no such option"),
            _ => not_yet(format!("no control has the name \"{words}\", and no element shows that text")),
        }
    }

    /// A page can't be read until its dialogs are answered. One that keeps asking fails the next call.
    async fn answer(&self, mut visit: Visit) -> Result<(), CallError> {
        for _ in 0..MAX_DIALOGS {
            if visit.dialog.is_some() {
                visit = self.browser.call(BrowserDialog { accept: true, text: None }).await?.typed;
            }
        }
        Ok(())
    }

    async fn check(&self, action: &Action) -> Attempt {
        let typed = self.typed.to_vec();
        let expectation = match action.clone() {
            Action::Expect { text, within } | Action::ExpectNo { text, within } => {
                let loose = Some(words_pattern(&text));
                Expectation::Text {
                    pattern: text_pattern(&text),
                    flags: "i".to_owned(),
                    loose,
                    within,
                    typed,
                }
            }
            Action::ExpectMatch { pattern, within } => {
                Expectation::Text { pattern, flags: "m".to_owned(), loose: None, within, typed }
            }
            Action::ExpectCount { target, count } => Expectation::Count { target, count },
            Action::ExpectStyle { target, css } => Expectation::Style { target, css },
            Action::ExpectBox { target, width, height } => Expectation::Size { target, width, height },
            Action::ExpectPlace { target, relation, other } => Expectation::Place { target, relation, other },
            Action::ExpectState { target, value, flags } => Expectation::State { target, value, flags },
            _ => return Ok(Performed::of(action, Vec::new())),
        };
        let finding = self.browser.call(CheckExpectation { expectation }).await?.typed;
        let why_not = match (action, finding.sighting) {
            (Action::ExpectNo { .. }, Some(Sighting::Hidden | Sighting::Nowhere)) => None,
            (Action::ExpectNo { .. }, Some(_)) => Some("the page still shows that text".to_owned()),
            _ => finding.why_not,
        };
        match why_not {
            Some(why) => not_yet(why),
            None => {
                Ok(Performed { action: action.clone(), targets: finding.targets, sighting: finding.sighting })
            }
        }
    }
}
