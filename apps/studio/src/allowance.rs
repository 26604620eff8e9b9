//! The admin's limits on tokens, for each user in a month and for each project in all.

use std::sync::Mutex;
use std::sync::atomic::{AtomicI64, Ordering};

use frontagent_llm::Usage;
use frontagent_mcp_kit::locked;
use futures::FutureExt;
use futures::future::BoxFuture;

use crate::db::counted;
use crate::error::{Answer, Code, Refusal};
use crate::studio::{Shared, Studio};

impl Studio {
    /// Refuses unless there is room for `more`.
    pub(crate) async fn ensure_allowance(&self, user: &str, project: Option<&str>, more: i64) -> Answer<()> {
        let stored = &self.config().stored;
        let refusal = |whose: &str, limit: i64| {
            format!("{whose} limit of {limit} tokens is reached. The admin can raise it")
        };
        if stored.user_token_limit > 0 {
            let fits = self.db.tokens_this_month(user).await? + more <= stored.user_token_limit;
            Code::TokenLimit.unless(fits, refusal("your monthly", stored.user_token_limit))?;
        }
        if let Some(project) = project.filter(|_| stored.project_token_limit > 0) {
            let spent = self.db.project(project, None).await?.map_or(0, |project| project.tokens);
            Code::TokenLimit.unless(
                spent + more <= stored.project_token_limit,
                refusal("this project's", stored.project_token_limit),
            )?;
        }
        Ok(())
    }
}

/// Counts the requests of one piece of work on a project. A prompt is charged before it is sent, so that
/// requests side by side can't pass a limit together, and one that is stopped still counts.
pub(crate) struct Meter {
    studio: Shared,
    user: String,
    project: String,
    spent: AtomicI64,
    refusal: Mutex<Option<Refusal>>,
}

impl Meter {
    pub(crate) fn new(studio: &Shared, user: &str, project: &str) -> Self {
        let (studio, user, project) = (studio.clone(), user.to_owned(), project.to_owned());
        Self { studio, user, project, spent: 0.into(), refusal: None.into() }
    }

    pub(crate) async fn admit(&self, prompt_tokens: u64) -> Answer<()> {
        self.charge(counted(prompt_tokens), 0).await?;
        let Err(refusal) = self.studio.ensure_allowance(&self.user, Some(&self.project), 0).await else {
            return Ok(());
        };
        self.charge(-counted(prompt_tokens), 0).await?;
        Err(locked(&self.refusal).insert(refusal).clone())
    }

    /// Puts what the endpoint counted in the place of the estimate.
    pub(crate) async fn settle(&self, prompt_tokens: u64, spent: Usage) -> Answer<()> {
        self.charge(counted(spent.input_tokens) - counted(prompt_tokens), counted(spent.output_tokens)).await
    }

    pub(crate) fn spent(&self) -> i64 {
        self.spent.load(Ordering::Relaxed)
    }

    /// Why a request was not admitted, if one wasn't.
    pub(crate) fn refusal(&self) -> Option<Refusal> {
        locked(&self.refusal).clone()
    }

    async fn charge(&self, input: i64, output: i64) -> Answer<()> {
        self.spent.fetch_add(input + output, Ordering::Relaxed);
        self.studio.db.spend(&self.user, 0, input, output).await?;
        Ok(self.studio.db.spend_on(&self.project, input + output).await?)
    }
}

impl frontagent_llm::Meter for Meter {
    fn admit(&self, prompt_tokens: u64) -> BoxFuture<'_, Result<(), String>> {
        async move { self.admit(prompt_tokens).await.map_err(|refusal| refusal.error) }.boxed()
    }

    fn settle(&self, prompt_tokens: u64, spent: Usage) -> BoxFuture<'_, ()> {
        self.settle(prompt_tokens, spent).map(drop).boxed()
    }
}
