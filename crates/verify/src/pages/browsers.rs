//! The browsers that visit pages side by side. Each is an `mcp-web` of its own, and starts at its first use.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use frontagent_mcp_kit::client::{CallError, Servers};
use frontagent_mcp_kit::web::BrowserNavigate;
use futures::StreamExt;
use futures::stream::FuturesUnordered;

use super::site::Site;
use crate::context::Context;

/// About the time that a browser takes to start.
const START_TIME: Duration = Duration::from_millis(1500);

pub(super) struct Browsers {
    all: Vec<Arc<Servers>>,
    /// How many of them have been started.
    used: AtomicUsize,
}

impl Browsers {
    pub(super) fn new(context: &Context, count: usize) -> Self {
        let options = context.options;
        let pool = context.places.pool;
        let all = match &options.webdriver {
            // A Grid makes a second session wait for a free place, which may never come while the first is held.
            Some(url) => vec![pool.browser_in(&options.root, vec![format!("--webdriver={url}")])],
            None => (0..count).map(|_| pool.browser_in(&options.root, Vec::new())).collect(),
        };
        Self { all, used: AtomicUsize::new(1) }
    }

    pub(super) fn count(&self) -> usize {
        self.all.len()
    }

    /// The one that signs in and follows steps.
    pub(super) fn first(&self) -> &Arc<Servers> {
        &self.all[0]
    }

    pub(super) async fn start_first(&self) -> Result<(), CallError> {
        self.first().call(BrowserNavigate { url: "about:blank".to_owned() }).await.map(drop)
    }

    /// The results are in the order of the jobs.
    pub(super) async fn for_each<'a, J, T, F>(
        &'a self,
        site: &Site,
        jobs: &'a [J],
        work: impl Fn(&'a Servers, &'a J) -> F,
    ) -> Vec<T>
    where
        F: Future<Output = T>,
    {
        // A sign-in that lives in IndexedDB can't be handed to another browser.
        let wanted = if site.storage.has_databases { 1 } else { jobs.len() };
        let next = AtomicUsize::new(0);
        let mut workers = FuturesUnordered::new();
        for (number, browser) in self.all.iter().take(wanted).enumerate() {
            let next = &next;
            let work = &work;
            workers.push(async move {
                // A few quick jobs are done before another browser could help.
                if number >= self.used.load(Ordering::Relaxed) {
                    tokio::time::sleep(START_TIME).await;
                }
                let mut done = Vec::new();
                loop {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    let Some(job) = jobs.get(index) else { return done };
                    self.used.fetch_max(number + 1, Ordering::Relaxed);
                    done.push((index, work(browser, job).await));
                }
            });
        }
        let mut results = Vec::new();
        while results.len() < jobs.len()
            && let Some(done) = workers.next().await
        {
            results.extend(done);
        }
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
