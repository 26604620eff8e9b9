//! Calls into the script that runs in every document, and finding the document that holds an element.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use frontagent_mcp_kit::locked;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::Instant;

use crate::bidi::Rejected;
use crate::browser::{Browser, Stalled};
use crate::limits::MAX_REREADS;

/// Each after those that it imports.
const MODULES: [&str; 24] = [
    include_str!("page/dom.js"),
    include_str!("page/refs.js"),
    include_str!("page/roles.js"),
    include_str!("page/walk.js"),
    include_str!("page/overlay.js"),
    include_str!("page/snapshot.js"),
    include_str!("page/activity.js"),
    include_str!("page/console.js"),
    include_str!("page/actions.js"),
    include_str!("page/audit.js"),
    include_str!("page/vue.js"),
    include_str!("page/origin.js"),
    include_str!("page/cascade.js"),
    include_str!("page/inspect.js"),
    include_str!("page/sight.js"),
    include_str!("page/targets.js"),
    include_str!("page/expect.js"),
    include_str!("page/faults.js"),
    include_str!("page/boxes.js"),
    include_str!("page/openers.js"),
    include_str!("page/survey.js"),
    include_str!("page/picker.js"),
    include_str!("page/pick.js"),
    include_str!("page/main.js"),
];

/// The functions that may give out references.
const NUMBERING: [&str; 8] = [
    "accessibility",
    "aimAtOpener",
    "changes",
    "checkExpectation",
    "findTarget",
    "measure",
    "pollPick",
    "snapshot",
];
/// It outlives a browser, so that an old reference can never name a new element.
static NEXT_REF: AtomicU64 = AtomicU64::new(1);

/// The modules as one function, which does nothing in a document that has them.
pub(crate) fn installer() -> String {
    let mut script = "() => { 'use strict'; if (Symbol.for('mcp-web') in window) return;\n".to_owned();
    let mut in_import = false;
    for line in MODULES.iter().flat_map(|module| module.lines()) {
        in_import |= line.starts_with("import ");
        script.extend([if in_import { "" } else { line.trim_start_matches("export ") }, "\n"]);
        in_import &= !line.ends_with(".js'");
    }
    script + "}"
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Answer<T> {
    pub(crate) result: T,
    pub(crate) url: String,
    pub(crate) title: String,
    /// Windows and elements, as the protocol names them.
    #[serde(skip)]
    pub(crate) handles: Vec<Value>,
}

impl<T> Answer<T> {
    pub(crate) fn frame(&self, index: usize) -> Option<&str> {
        self.handles.get(index)?["value"]["context"].as_str()
    }
}

/// The page's own word that a call can't succeed.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Refusal(String);

/// An element that was ready, and what the page's function said of it.
pub(crate) struct Found {
    pub(crate) context: String,
    pub(crate) answer: Answer<Value>,
}

impl Found {
    pub(crate) fn name(&self) -> &str {
        self.answer.result["name"].as_str().unwrap_or_default()
    }
}

/// A document that is replaced while it is being read gives way to the next one.
pub(crate) async fn despite_reloads<T, F>(read: impl Fn() -> F) -> anyhow::Result<T>
where
    F: Future<Output = anyhow::Result<T>>,
{
    // Tries are counted, not time: one can wait on a busy page for longer than a page has to settle.
    for _ in 0..MAX_REREADS {
        match read().await {
            Err(error) if error.is::<Rejected>() => tokio::time::sleep(RETRY_INTERVAL).await,
            outcome => return outcome,
        }
    }
    read().await
}

impl Browser {
    /// For a function of the tab's own document that can be called again without harm.
    pub(crate) async fn read<T: DeserializeOwned>(&self, tab: &str, name: &str) -> anyhow::Result<Answer<T>> {
        despite_reloads(|| self.call(tab, name, json!({}))).await
    }

    /// Arguments travel as data, never as source.
    pub(crate) async fn call<T: DeserializeOwned>(
        &self,
        context: &str,
        name: &str,
        request: Value,
    ) -> anyhow::Result<Answer<T>> {
        self.call_with(context, name, &request.to_string(), json!({ "type": "undefined" })).await
    }

    pub(crate) async fn call_with<T: DeserializeOwned>(
        &self,
        context: &str,
        name: &str,
        request: &str,
        value: Value,
    ) -> anyhow::Result<Answer<T>> {
        // If the answer is lost, so are the numbers that the page may have used.
        let numbers = NUMBERING.contains(&name);
        let first_ref = NEXT_REF.fetch_add(if numbers { 100_000 } else { 0 }, Ordering::Relaxed);
        let text = |text: &str| json!({ "type": "string", "value": text });
        let arguments = json!([text(name), text(request), { "type": "number", "value": first_ref }, value]);
        let call = "(...all) => window[Symbol.for('mcp-web')]?.(...all)";
        let mut answer = self.run(context, call, &arguments).await?;
        if answer["type"] == "undefined" {
            self.run(context, &installer(), &json!([])).await?;
            answer = self.run(context, call, &arguments).await?;
        }
        let mut parts = answer["value"].as_array_mut().map(std::mem::take).unwrap_or_default().into_iter();
        let body = parts.next().context("the page gave no answer")?;
        let mut body: Value = serde_json::from_str(body["value"].as_str().unwrap_or_default())?;
        if let Some(next_ref) = body["nextRef"].as_u64().filter(|_| numbers) {
            NEXT_REF.store(next_ref.max(first_ref), Ordering::Relaxed);
            let mut owners = locked(&self.ref_owners);
            owners.retain(|_, owner| self.state.borrow().contexts.contains_key(owner));
            if next_ref > first_ref && owners.last_key_value().is_none_or(|(_, last)| last != context) {
                owners.insert(first_ref, context.to_owned());
            }
        }
        self.access
            .check(body["url"].as_str().unwrap_or_default())
            .map_err(|why| Refusal(why.to_string()))?;
        if let Some(refusal) = body["refusal"].as_str() {
            bail!(Refusal(refusal.to_owned()));
        }
        // JSON leaves out a result that is undefined.
        body.as_object_mut().map(|body| body.entry("result").or_insert(Value::Null));
        Ok(Answer { handles: parts.collect(), ..serde_json::from_value(body)? })
    }

    pub(crate) async fn run(
        &self,
        context: &str,
        function: &str,
        arguments: &Value,
    ) -> anyhow::Result<Value> {
        let call = json!({
            "functionDeclaration": function,
            "arguments": arguments,
            "target": { "context": context },
            "awaitPromise": true,
            "serializationOptions": { "maxObjectDepth": 1 },
        });
        value_of(self.command("script.callFunction", call).await?)
    }

    /// The documents in which to look, and the selector as the page takes it.
    pub(crate) fn places_for(&self, selector: &str) -> anyhow::Result<(Vec<String>, String)> {
        let bare = selector.trim().trim_start_matches('[').trim_end_matches(']').trim_start_matches("ref=");
        let number = bare.strip_prefix('e').and_then(|number| number.parse::<u64>().ok());
        let state = self.state.borrow();
        let Some(number) = number else { return Ok((state.documents(), selector.to_owned())) };
        let owner = locked(&self.ref_owners).range(..=number).next_back().map(|(_, owner)| owner.clone());
        let tab = owner
            .as_deref()
            .and_then(|owner| state.lineage(owner).last())
            .filter(|tab| state.contexts.contains_key(*tab));
        ensure!(tab.is_some(), "ref=e{number} is stale: its page is gone. Take a new snapshot");
        ensure!(
            tab == Some(&state.current),
            "ref=e{number} is stale, or in another tab. Take a new snapshot, or see browser_tabs"
        );
        Ok((Vec::from_iter(owner), format!("ref=e{number}")))
    }

    /// One try of a page's function on an element. The inner error says what it is waiting for.
    pub(crate) async fn try_element(
        &self,
        name: &str,
        selector: &str,
        mut request: Value,
    ) -> anyhow::Result<Result<Found, String>> {
        let (contexts, selector) = self.places_for(selector)?;
        request["selector"] = json!(selector);
        let mut waiting = None;
        for context in contexts {
            let answer = match self.call::<Value>(&context, name, request.clone()).await {
                Err(error) if error.is::<Refusal>() || error.is::<Stalled>() || self.bidi.is_closed() => {
                    return Err(error);
                }
                // The document is being replaced.
                Err(error) => {
                    waiting.get_or_insert(format!("The page can't be read ({error})"));
                    continue;
                }
                Ok(answer) => answer,
            };
            match answer.result["waiting"].as_str() {
                Some(why) => drop(waiting.get_or_insert(why.to_owned())),
                None if answer.result.is_null() => {}
                None => return Ok(Ok(Found { context, answer })),
            }
        }
        Ok(Err(waiting.unwrap_or(format!("Nothing matches {selector}"))))
    }

    /// Tries until the element is there and ready.
    pub(crate) async fn on_element(
        &self,
        name: &str,
        selector: &str,
        request: Value,
    ) -> anyhow::Result<Found> {
        let deadline = Instant::now() + crate::limits::ELEMENT_TIMEOUT;
        loop {
            match self.try_element(name, selector, request.clone()).await? {
                Ok(found) => return Ok(found),
                Err(why) if Instant::now() >= deadline => bail!("{why}. See get_page_structure"),
                Err(_) => tokio::time::sleep(RETRY_INTERVAL).await,
            }
        }
    }
}

pub(crate) const RETRY_INTERVAL: Duration = Duration::from_millis(40);

/// What a script gave, or what it threw.
pub(crate) fn value_of(mut evaluated: Value) -> anyhow::Result<Value> {
    if let Some(exception) = evaluated["exceptionDetails"]["text"].as_str() {
        bail!("The script threw {exception}");
    }
    Ok(evaluated["result"].take())
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use regex::Regex;

    use super::*;

    /// Once the modules are joined, a later function would take an earlier one's place with no error.
    #[test]
    fn no_two_modules_have_a_function_of_one_name() {
        let function = Regex::new(r"(?m)^(?:async )?function\*? (\w+)").unwrap();
        let script = installer();
        let mut names = HashSet::new();
        for found in function.captures_iter(&script) {
            assert!(names.insert(found[1].to_owned()), "two modules have `{}`", &found[1]);
        }
        assert!(names.contains("answer"));
    }
}
