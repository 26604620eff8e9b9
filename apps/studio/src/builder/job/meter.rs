//! What one piece of work spends on the model, and how the model has failed it.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex};

use frontagent_llm::{ModelError, Request, Usage};
use frontagent_mcp_kit::locked;
use futures::FutureExt;
use futures::future::BoxFuture;

use crate::db::counted;
use crate::error::{Answer, Refusal};
use crate::platform::Platform;

/// A prompt is charged before it is sent, so that requests side by side can't pass a limit together, and one that
/// is stopped still counts.
pub(super) struct Meter {
    platform: Arc<Platform>,
    user: String,
    project: String,
    spent: AtomicI64,
    failures: Mutex<Failures>,
}

#[derive(Default)]
struct Failures {
    limit: Option<Refusal>,
    /// By purpose and step, the requests that have failed and not succeeded since.
    open: BTreeMap<(&'static str, Option<String>), Refusal>,
    /// The words of every failure.
    texts: Vec<String>,
}

impl Meter {
    pub(super) fn new(platform: &Arc<Platform>, user: &str, project: &str) -> Self {
        Self {
            platform: platform.clone(),
            user: user.to_owned(),
            project: project.to_owned(),
            spent: AtomicI64::new(0),
            failures: Mutex::default(),
        }
    }

    pub(super) async fn admit(&self, prompt_tokens: u64) -> Answer<()> {
        self.charge(counted(prompt_tokens), 0).await?;
        let Err(refusal) = self.platform.allowance.ensure_tokens(&self.user, Some(&self.project), 0).await
        else {
            return Ok(());
        };
        self.charge(-counted(prompt_tokens), 0).await?;
        locked(&self.failures).limit = Some(refusal.clone());
        Err(refusal)
    }

    /// Puts what the endpoint counted in the place of the estimate.
    pub(super) async fn settle(&self, prompt_tokens: u64, spent: Usage) -> Answer<()> {
        self.charge(counted(spent.input_tokens) - counted(prompt_tokens), counted(spent.output_tokens)).await
    }

    pub(super) fn spent(&self) -> i64 {
        self.spent.load(Ordering::Relaxed)
    }

    /// Returns why the work went without a reply that it asked for, if it did. That is no fault of what it made.
    pub(super) fn outage(&self) -> Option<Refusal> {
        let failures = locked(&self.failures);
        failures.limit.as_ref().or(failures.open.values().next()).cloned()
    }

    /// Whether `text` passes on a failure of the model, whose words are only for the admin.
    pub(super) fn is_quoted_in(&self, text: &str) -> bool {
        locked(&self.failures).texts.iter().any(|failure| text.contains(failure))
    }

    async fn charge(&self, input: i64, output: i64) -> Answer<()> {
        self.spent.fetch_add(input + output, Ordering::Relaxed);
        self.platform.db.spend(&self.user, 0, input, output).await?;
        Ok(self.platform.db.spend_on(&self.project, input + output).await?)
    }
}

impl frontagent_llm::Meter for Meter {
    fn admit(&self, prompt_tokens: u64) -> BoxFuture<'_, Result<(), String>> {
        async move { self.admit(prompt_tokens).await.map_err(|refusal| refusal.error) }.boxed()
    }

    fn settle(&self, prompt_tokens: u64, spent: Usage) -> BoxFuture<'_, ()> {
        self.settle(prompt_tokens, spent).map(drop).boxed()
    }

    fn record_outcome(&self, request: &Request, error: Option<&ModelError>) {
        let failures = &mut *locked(&self.failures);
        let key = (request.purpose, request.step.clone());
        match error {
            Some(error) => {
                failures.texts.push(error.to_string());
                failures.open.insert(key, Refusal::of_model(error));
            }
            None => drop(failures.open.remove(&key)),
        }
    }
}
