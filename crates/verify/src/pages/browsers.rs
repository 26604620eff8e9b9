//! The browsers that visit pages side by side. Each is an `mcp-web` of its own, and starts at its first use.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use frontagent_mcp_kit::client::{CallError, Servers};
use frontagent_mcp_kit::web::BrowserNavigate;
use futures::future::join_all;

use super::site::Site;
use crate::context::Context;
use crate::limits::MAX_BROWSERS;

/// Starting a browser takes about as long as this many jobs.
const JOBS_FOR_A_BROWSER: usize = 3;

pub(super) struct Browsers(Vec<Arc<Servers>>);

impl Browsers {
    pub(super) fn new(context: &Context) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self(
            (0..cores.min(MAX_BROWSERS))
                .map(|_| context.places.pool.servers_in(&context.options.root))
                .collect(),
        )
    }

    /// The one that signs in and follows steps.
    pub(super) fn first(&self) -> &Servers {
        &self.0[0]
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
        let wanted = if site.storage.has_databases { 1 } else { jobs.len().div_ceil(JOBS_FOR_A_BROWSER) };
        let next = AtomicUsize::new(0);
        let mut workers = Vec::new();
        for browser in self.0.iter().take(wanted) {
            let next = &next;
            let work = &work;
            workers.push(async move {
                let mut done = Vec::new();
                loop {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    let Some(job) = jobs.get(index) else { return done };
                    done.push((index, work(browser, job).await));
                }
            });
        }
        let mut results: Vec<_> = join_all(workers).await.into_iter().flatten().collect();
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
