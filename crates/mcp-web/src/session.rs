//! The browser that the tools share: started on first use, used in turns, and started again if it dies.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use anyhow::{Context, anyhow, bail};
use frontagent_mcp_kit::survey::PAGE_IS_DEAD;
use frontagent_mcp_kit::{Call, Outcome};
use futures::future::BoxFuture;
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

use crate::access::Access;
use crate::browser::Browser;
use crate::launch::LaunchOptions;
use crate::limits::LAUNCH_TIMEOUT;

pub(crate) struct Web {
    pub(crate) access: Arc<Access>,
    options: LaunchOptions,
    slot: Mutex<Slot>,
    closing: CancellationToken,
}

#[derive(Default)]
struct Slot {
    browser: Option<Arc<Browser>>,
    /// Where a browser was when it died.
    lost_url: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Needs {
    /// It may start one, and brings its own page.
    Browser,
    Page,
}

impl Web {
    pub(crate) fn new(access: Access, options: LaunchOptions) -> Self {
        Self { access: access.into(), options, slot: Mutex::default(), closing: CancellationToken::new() }
    }

    /// Runs `action` alone, until it ends, the client cancels or the server closes.
    /// If the browser has died before it did anything, it runs again in a new one.
    pub(crate) async fn in_turn<T, F: Future<Output = Outcome<T>>>(
        &self,
        call: &Call,
        needs: Needs,
        action: impl Fn(Arc<Browser>) -> F,
    ) -> Outcome<T> {
        tokio::select! {
            biased;
            () = self.closing.cancelled() => bail!("the server is shutting down"),
            () = call.cancelled() => bail!("cancelled"),
            outcome = async { self.attempt(&mut *self.slot.lock().await, needs, action).await } => outcome,
        }
    }

    async fn attempt<T, F: Future<Output = Outcome<T>>>(
        &self,
        slot: &mut Slot,
        needs: Needs,
        action: impl Fn(Arc<Browser>) -> F,
    ) -> Outcome<T> {
        if slot.browser.as_ref().is_some_and(|browser| browser.bidi.is_closed() || browser.tab().is_empty()) {
            slot.lose().await;
        }
        let mut may_retry = true;
        loop {
            let notice = self.ensure_running(slot, needs).await?;
            let browser = slot.browser.as_ref().context("No page is open. Call browser_navigate first")?;
            browser.has_acted.store(false, Ordering::Relaxed);
            let error = match action(browser.clone()).await {
                Ok(reply) => return Ok(reply.after(notice)),
                Err(error) => error,
            };
            if browser.responds().await {
                return Err(if let Some(notice) = notice { anyhow!("{notice}\n{error:#}") } else { error });
            }
            may_retry &= !browser.has_acted.load(Ordering::Relaxed);
            slot.lose().await;
            if !std::mem::take(&mut may_retry) {
                bail!("{PAGE_IS_DEAD}, so the browser was closed. The next call starts a new one");
            }
        }
    }

    /// Returns what the caller should know of a restart.
    async fn ensure_running(&self, slot: &mut Slot, needs: Needs) -> anyhow::Result<Option<String>> {
        if slot.browser.is_some() || needs == Needs::Page && slot.lost_url.is_none() {
            return Ok(None);
        }
        let launch =
            tokio::time::timeout(LAUNCH_TIMEOUT, Browser::launch(&self.options, self.access.clone()));
        let browser = slot.browser.insert(launch.await.context("The browser didn't start in time")??.into());
        let Some(url) = slot.lost_url.take() else { return Ok(None) };
        if let (Ok(url), Needs::Page) = (self.access.destination(&url), needs) {
            let mark = browser.mark();
            browser.open(&url).await.context("The browser was started again")?;
            drop(browser.settle(&mark, None, true).await);
        }
        Ok(Some("The browser had died, and was started again with no cookies or page state.".to_owned()))
    }

    /// Returns whether one was running.
    pub(crate) async fn close_browser(&self) -> bool {
        let mut slot = self.slot.lock().await;
        let was_running = slot.browser.is_some();
        slot.lose().await;
        slot.lost_url = None;
        was_running
    }

    pub(crate) async fn shut_down(&self) {
        self.closing.cancel();
        self.close_browser().await;
    }
}

impl Slot {
    async fn lose(&mut self) {
        let Some(browser) = self.browser.take() else { return };
        self.lost_url = Some(browser.state.borrow().last_url.clone());
        browser.end_remote_session().await;
        let _ = tokio::task::spawn_blocking(move || drop(browser)).await;
    }
}

/// A tool that works on the open page.
pub(crate) fn on_page<A, T, F>(
    handle: fn(Arc<Browser>, A) -> F,
) -> impl Fn(Arc<Web>, A, Call) -> BoxFuture<'static, Outcome<T>>
where
    A: Clone + Send + Sync + 'static,
    T: Send + 'static,
    F: Future<Output = Outcome<T>> + Send + 'static,
{
    move |web, args, call| {
        Box::pin(
            async move { web.in_turn(&call, Needs::Page, |browser| handle(browser, args.clone())).await },
        )
    }
}
