//! The page in a real browser: no new console error, no error overlay, and not blank.

use std::path::PathBuf;
use std::sync::LazyLock;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use frontagent_mcp_kit::client::CallError;
use frontagent_mcp_kit::shell::StopCommand;
use frontagent_mcp_kit::text::{count, shorten};
use frontagent_mcp_kit::web::{
    BrowserDialog, BrowserNavigate, BrowserScreenshot, ConsoleMessage, GetConsoleMessages, GetPageStructure,
    Level,
};
use regex::Regex;
use url::Url;

use super::newly;
use crate::limits::{MAX_DIALOGS, MAX_FAILURE_BYTES};
use crate::session::{DiskTurn, Session};
use crate::{Check, CheckOutcome, CheckResult, Error};

pub(super) struct Page {
    pub(super) url: Url,
    pub(super) outline: String,
    errors: Vec<String>,
    blank: bool,
}

pub(super) struct Look {
    seen: Seen,
    pub(super) screenshot: Option<PathBuf>,
}

enum Seen {
    Pages(Vec<Page>),
    NoBrowser(String),
    /// The dev server didn't start, or the page didn't load.
    NoPage(String),
}

impl Session {
    /// Serves the project and opens each of `paths`.
    pub(super) async fn look(
        &self,
        turn: &DiskTurn<'_>,
        dev: &str,
        paths: &[String],
        photograph: bool,
    ) -> Result<Look, Error> {
        let blank = BrowserNavigate { url: "about:blank".to_owned() };
        self.begin_command(turn, dev).await?;
        let (browser, server) = tokio::join!(self.servers.call(blank.clone()), self.start_dev_server(dev));
        let (id, url) = server?;
        let mut look = Look { seen: Seen::Pages(Vec::new()), screenshot: None };
        look.seen = match (browser, url) {
            (Err(error), _) => Seen::NoBrowser(error.to_string()),
            (_, Err(why)) => Seen::NoPage(why),
            (Ok(_), Ok(url)) => {
                let pages = self.open_pages(&url, paths).await;
                if photograph && pages.is_ok() {
                    look.screenshot = self.photograph().await?;
                }
                // A page left open would keep reconnecting to the next dev server.
                drop(self.servers.call(blank).await);
                pages.map_or_else(|error| Seen::NoPage(error.to_string()), Seen::Pages)
            }
        };
        self.servers.call(StopCommand { id }).await?;
        self.mention_revert(dev, self.end_command(true).await?)?;
        Ok(look)
    }

    async fn open_pages(&self, base: &Url, paths: &[String]) -> Result<Vec<Page>, CallError> {
        let mut pages = Vec::new();
        for path in paths {
            let url =
                base.join(&format!("./{}", path.trim_start_matches('/'))).unwrap_or_else(|_| base.clone());
            let mut visit = self.servers.call(BrowserNavigate { url: url.to_string() }).await?.typed;
            // A page can't be read until its dialogs are answered. One that keeps asking fails the next call.
            for _ in 0..MAX_DIALOGS {
                if visit.dialog.is_some() {
                    visit = self.servers.call(BrowserDialog::default()).await?.typed;
                }
            }
            let structure = self.servers.call(GetPageStructure::default()).await?.typed;
            let messages =
                self.servers.call(GetConsoleMessages { level: Some(Level::Error) }).await?.typed.messages;
            // Vite answers so while it bundles a new dependency, and then reloads the page.
            let lasting = messages.iter().filter(|message| {
                !(message.text.contains("/.vite/deps/") && message.text.ends_with("(504)"))
            });
            let errors = structure.overlay.into_iter().chain(lasting.map(described));
            let errors = errors.map(|error| error.replace(&format!("{}/", self.project.root.display()), ""));
            let mut errors: Vec<_> = errors.map(|error| without_address(&error)).collect();
            errors.dedup();
            pages.push(Page {
                url,
                outline: without_refs(&structure.outline),
                errors,
                blank: structure.blank,
            });
        }
        Ok(pages)
    }

    async fn photograph(&self) -> Result<Option<PathBuf>, Error> {
        let save = async {
            let shot = self
                .servers
                .call(BrowserScreenshot { full_page: true, selector: None })
                .await
                .map_err(|e| e.to_string())?;
            let png =
                BASE64_STANDARD.decode(shot.png_base64.unwrap_or_default()).map_err(|e| e.to_string())?;
            self.host
                .journal
                .attach(self.run_id.as_deref().unwrap_or_default(), "screenshot.png", &png)
                .map_err(|e| e.to_string())
        };
        match save.await {
            Ok(path) => Ok(Some(path)),
            Err(why) => self.notice(format!("no screenshot was taken: {why}")).map(|()| None),
        }
    }
}

impl Look {
    pub(super) fn pages(&self) -> &[Page] {
        if let Seen::Pages(pages) = &self.seen { pages } else { &[] }
    }

    pub(super) fn into_baseline(self) -> Option<Result<Vec<Page>, String>> {
        match self.seen {
            Seen::Pages(pages) => Some(Ok(pages)),
            Seen::NoPage(why) => Some(Err(why)),
            Seen::NoBrowser(_) => None,
        }
    }

    pub(super) fn judge(&self, before: Option<&Result<Vec<Page>, String>>) -> CheckResult {
        let result = |outcome, detail: &str| {
            CheckResult::new(Check::Browser, outcome, shorten(detail, MAX_FAILURE_BYTES))
        };
        let pages = match (&self.seen, before) {
            (Seen::NoBrowser(why), _) | (Seen::NoPage(why), Some(Err(_))) => {
                return result(CheckOutcome::Unavailable, why);
            }
            (Seen::NoPage(why), _) => return result(CheckOutcome::Failed, why),
            (Seen::Pages(pages), _) => pages,
        };
        let mut shown = Vec::new();
        for (index, page) in pages.iter().enumerate() {
            let old = before.and_then(|before| before.as_ref().ok()?.get(index));
            // A blank page is never a success, so its old errors count too.
            let old_errors = old.filter(|_| !page.blank).map_or(&[][..], |old| &old.errors);
            let mut faults: Vec<_> =
                page.errors.iter().filter(|error| !old_errors.contains(error)).cloned().collect();
            faults.extend(page.blank.then(|| "The page is blank.".to_owned()));
            if !faults.is_empty() {
                return result(
                    CheckOutcome::Failed,
                    &format!("In the browser, at {}:\n{}", page.url.path(), faults.join("\n")),
                );
            }
            let errors = if page.errors.is_empty() {
                "no console error".to_owned()
            } else {
                format!("{} from before the run", count(page.errors.len(), "console error"))
            };
            shown.push(format!(
                "{}: {errors}{}",
                page.url,
                old.map(|old| change_in_text(old, page)).unwrap_or_default()
            ));
        }
        result(CheckOutcome::Passed, &shown.join("\n"))
    }
}

/// Evidence that the change shows, or a hint that it doesn't.
fn change_in_text(old: &Page, new: &Page) -> String {
    let lines = |page: &Page| {
        page.outline
            .lines()
            .map(str::trim)
            .filter(|line| !line.ends_with(':'))
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let (old, new) = (lines(old), lines(new));
    let listed = |label: &str, lines: Vec<&String>| {
        let more = if lines.len() > 1 {
            format!(" (and {} more)", count(lines.len() - 1, "line"))
        } else {
            String::new()
        };
        lines.first().map(|first| format!("\n{label}: {}{more}", shorten(first, 80))).unwrap_or_default()
    };
    let changes = listed("new on the page", newly(&old, &new, String::clone))
        + &listed("gone from the page", newly(&new, &old, String::clone));
    if changes.is_empty() { "\nthe page's text is as it was".to_owned() } else { changes }
}

/// The message and the first of the project's own files on its stack. Without the line, which an edit may move.
fn described(message: &ConsoleMessage) -> String {
    let own = message.stack.iter().find(|frame| !frame.contains("node_modules") && !frame.contains("/@"));
    let file = own
        .and_then(|frame| frame.rsplitn(3, ':').last())
        .map(|url| format!(" (in {url})"))
        .unwrap_or_default();
    let text: Vec<_> = message
        .text
        .lines()
        .filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with("at "))
        .collect();
    format!("{}{file}", shorten(&text.join(" "), 600))
}

/// Ports and cache keys differ from one start of the dev server to the next.
fn without_address(text: &str) -> String {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"https?://(localhost|127\.0\.0\.1|\[::1\]):[0-9]+/|\?[tv]=[0-9a-f]+").expect("valid")
    });
    ADDRESS.replace_all(text, "").into_owned()
}

/// References differ from one visit to the next.
fn without_refs(outline: &str) -> String {
    static REFERENCE: LazyLock<Regex> = LazyLock::new(|| Regex::new(" ref=e[0-9]+").expect("valid"));
    REFERENCE.replace_all(outline, "").into_owned()
}
