//! The browser's tabs, frames and dialogs, folded from BiDi events.

use std::collections::HashMap;

use frontagent_mcp_kit::web::Dialog;
use frontagent_text::shorten;
use serde_json::{Value, json};

use crate::access::Access;
use crate::bidi::Command;
use crate::journal::Journal;
use crate::limits::{MAX_FRAMES, MAX_MESSAGE_BYTES};
use crate::traffic::{Traffic, Verdict};

pub(crate) const EVENTS: [&str; 4] = ["browsingContext", "input", "log", "network"];

#[derive(Default)]
pub(crate) struct State {
    pub(crate) contexts: HashMap<String, Context>,
    /// In the order in which they opened.
    pub(crate) tabs: Vec<String>,
    pub(crate) current: String,
    /// Each with the context that opened it.
    pub(crate) dialogs: Vec<(String, Dialog)>,
    pub(crate) journal: Journal,
    /// Something that an action did and the page doesn't show.
    pub(crate) aside: Option<String>,
    /// Of the current tab. It outlives the tab, for a new browser to go back to.
    pub(crate) last_url: String,
    pub(crate) traffic: Traffic,
    /// By origin, the preload script that fills its storage, until a page of that origin has loaded.
    pub(crate) storage_scripts: HashMap<String, String>,
}

/// What an event calls for.
pub(crate) enum Reaction {
    Send(Command),
    /// The request is held or sent, as its body decides.
    JudgeBody,
}

#[derive(Default)]
pub(crate) struct Context {
    pub(crate) parent: Option<String>,
    pub(crate) url: String,
    /// The journal's clock when a navigation began that hasn't ended.
    loading_since: Option<u64>,
    /// How often its document has been replaced.
    pub(crate) replacements: u64,
}

impl State {
    pub(crate) fn observe(&mut self, access: &Access, method: &str, event: &Value) -> Option<Reaction> {
        let id = event["context"].as_str().or(event["source"]["context"].as_str()).unwrap_or_default();
        let tab = self
            .lineage(id)
            .last()
            .filter(|tab| self.contexts.contains_key(*tab))
            .unwrap_or(&self.current)
            .to_owned();
        match method.split_once('.')? {
            ("log", _) => self.journal.log(&tab, event),
            ("network", step) => {
                let refusal = event["request"]["url"].as_str().and_then(|url| access.check(url).err());
                self.journal.request(&tab, step, event, refusal.as_ref().map(ToString::to_string));
                if event["isBlocked"] == true {
                    return Some(self.release(&event["request"], refusal.is_some()));
                }
            }
            (_, "fileDialogOpened") => {
                self.aside = Some("It asked for a file. Use browser_upload.".to_owned())
            }
            (_, "contextCreated") => self.add(event),
            (_, "contextDestroyed") => self.remove(id),
            (_, "userPromptOpened")
                if event["handler"].as_str().is_none_or(|handler| handler == "ignore") =>
            {
                let text = |key: &str| shorten(event[key].as_str().unwrap_or_default(), MAX_MESSAGE_BYTES);
                self.dialogs.push((id.to_owned(), Dialog { kind: text("type"), message: text("message") }));
            }
            (_, "userPromptClosed") => self.dialogs.retain(|(context, _)| context != id),
            (_, step) => return self.navigated(access, id, &tab, step, event).map(Reaction::Send),
        }
        None
    }

    fn release(&mut self, request: &Value, is_refused: bool) -> Reaction {
        let id = json!({ "request": request["request"] });
        if is_refused {
            return Reaction::Send(("network.failRequest", id));
        }
        let verdict = self.traffic.verdict(request);
        self.journal.set_handling(&request["request"], verdict.handling());
        match verdict {
            Verdict::Send => Reaction::Send(("network.continueRequest", id)),
            Verdict::Answer(command) => Reaction::Send(command),
            Verdict::DependsOnBody => Reaction::JudgeBody,
        }
    }

    pub(crate) fn add(&mut self, info: &Value) {
        let text = |key: &str| info[key].as_str().map(str::to_owned);
        let Some(id) = text("context").filter(|id| !self.contexts.contains_key(id)) else { return };
        let context =
            Context { parent: text("parent"), url: text("url").unwrap_or_default(), ..Context::default() };
        self.tabs.extend(context.parent.is_none().then(|| id.clone()));
        if self.current.is_empty() {
            self.current.clone_from(&id);
        }
        self.contexts.insert(id, context);
    }

    pub(crate) fn remove(&mut self, id: &str) {
        let inside = |other: &String| self.lineage(other).any(|outer| outer == id);
        let gone: Vec<_> = self.contexts.keys().filter(|other| inside(other)).cloned().collect();
        self.contexts.retain(|other, _| !gone.contains(other));
        self.dialogs.retain(|(other, _)| !gone.contains(other));
        self.tabs.retain(|tab| tab != id);
        self.journal.forget(id);
        gone.iter().for_each(|context| self.journal.abandon_requests(context));
        if self.current == id {
            self.current = self.tabs.last().cloned().unwrap_or_default();
        }
    }

    fn navigated(
        &mut self,
        access: &Access,
        id: &str,
        tab: &str,
        step: &str,
        event: &Value,
    ) -> Option<Command> {
        let (url, now) = (event["url"].as_str().unwrap_or_default(), self.journal.tick());
        let context = self.contexts.get_mut(id)?;
        match step {
            "navigationStarted" => context.loading_since = Some(now),
            "historyUpdated" | "navigationCommitted" | "domContentLoaded" => context.url = url.to_owned(),
            "load" | "fragmentNavigated" => (context.url, context.loading_since) = (url.to_owned(), None),
            "navigationFailed" | "downloadWillBegin" => context.loading_since = None,
            _ => {}
        }
        if step == "downloadWillBegin" {
            let name = shorten(event["suggestedFilename"].as_str().unwrap_or_default(), 200);
            self.aside = Some(format!("A download began, named {name:?}. It is not kept."));
        }
        // Firefox puts a page of its own in the place of one that crashed.
        if id == self.current && !context.url.starts_with("about:") {
            self.last_url.clone_from(&context.url);
        }
        if step == "navigationCommitted" {
            context.replacements += 1;
            self.journal.abandon_requests(id);
            // What a page sends as it loads is never held.
            if id == self.current {
                self.traffic.hold_except = None;
            }
        }
        if step == "domContentLoaded"
            && id == tab
            && let Ok(url) = url::Url::parse(url)
            && let Some(script) = self.storage_scripts.remove(&url.origin().ascii_serialization())
        {
            return Some(("script.removePreloadScript", json!({ "script": script })));
        }
        // Not every browser lets a request for a file be stopped, so the page that came of it is left.
        let refusal =
            access.check(url).err().filter(|_| step == "navigationCommitted" && !url.starts_with("http"))?;
        self.journal.error(tab, format!("Blocked {url}: {refusal}"));
        Some(("browsingContext.navigate", json!({ "context": id, "url": "about:blank" })))
    }

    /// A context, and those that it is inside.
    pub(crate) fn lineage<'a>(&'a self, id: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::successors(Some(id), |id| self.contexts.get(*id)?.parent.as_deref())
    }

    /// The current tab, and then its frames.
    pub(crate) fn documents(&self) -> Vec<String> {
        let mut ids: Vec<_> =
            self.contexts.keys().filter(|id| self.lineage(id).last() == Some(&self.current)).collect();
        ids.sort_by_key(|id| (self.lineage(id).count(), *id));
        ids.into_iter().take(MAX_FRAMES + 1).cloned().collect()
    }

    pub(crate) fn is_loading_since(&self, mark: u64) -> bool {
        self.documents().iter().any(|id| self.contexts[id].loading_since > Some(mark))
    }

    pub(crate) fn url_of(&self, id: &str) -> String {
        self.contexts.get(id).map(|context| context.url.clone()).unwrap_or_default()
    }
}
