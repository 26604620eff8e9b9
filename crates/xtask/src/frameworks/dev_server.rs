//! The dev server that a user would have running in the project.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Child;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use frontagent_platform::{Lineage, ProcessTree, request_exit};
use regex::Regex;

use super::framework::SECOND_PAGE;
use super::project::Project;
use crate::shell::{Run, command};

/// A first request waits for the page to be compiled.
const TIME_TO_ANSWER: Duration = Duration::from_secs(120);
const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// Dropping it ends the server, with all that it started.
pub(super) struct DevServer {
    npm: Child,
    lineage: Lineage,
    log: PathBuf,
}

impl DevServer {
    /// Starts the project's dev script, and waits until it serves the second page.
    pub(super) fn start(project: &Project, log: &Path) -> anyhow::Result<Self> {
        let output = File::create(log)?;
        // It stays in our process group, so that Ctrl-C reaches it. The mark finds its descendants.
        let lineage = Lineage::unique();
        let mut npm = project.command("npm");
        npm.args(["run", project.framework.dev_script]).envs([lineage.variable()]);
        npm.stdout(output.try_clone()?).stderr(output);
        let mut server = Self { npm: npm.spawn().context("can't start npm")?, lineage, log: log.to_owned() };
        server.wait_for_answer()?;
        Ok(server)
    }

    /// Fails if the server has ended, or doesn't serve the second page at the address that it first printed.
    pub(super) fn wait_for_answer(&mut self) -> anyhow::Result<()> {
        let address = Regex::new(r"http://(localhost|127\.0\.0\.1):\d+")?;
        let started = Instant::now();
        while started.elapsed() < TIME_TO_ANSWER {
            if let Some(status) = self.npm.try_wait()? {
                bail!("the dev server ended ({status}). See {}", self.log.display());
            }
            let printed = fs::read(&self.log)?;
            if let Some(origin) = address.find(&String::from_utf8_lossy(&printed))
                && serves_second_page(origin.as_str())?
            {
                return Ok(());
            }
            std::thread::sleep(POLL_INTERVAL);
        }
        bail!("the dev server didn't serve {SECOND_PAGE} in {TIME_TO_ANSWER:?}. See {}", self.log.display())
    }
}

impl Drop for DevServer {
    fn drop(&mut self) {
        if let Ok(None) = self.npm.try_wait() {
            request_exit(self.npm.id());
        }
        ProcessTree::of(self.lineage.clone()).terminate();
        let _ = self.npm.wait();
    }
}

fn serves_second_page(origin: &str) -> anyhow::Result<bool> {
    let mut curl =
        command("curl --silent --noproxy * --max-time 30 --output /dev/null --write-out %{http_code}");
    // A single-page app's server falls back to its index only for a request that wants HTML.
    curl.args(["--header", "Accept: text/html"]).arg(format!("{origin}{SECOND_PAGE}"));
    Ok(curl.read()? == "200")
}
