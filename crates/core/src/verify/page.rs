//! A page passes with no new console error, no error overlay, and something on it.

use std::sync::LazyLock;

use frontagent_mcp_kit::client::CallError;
use frontagent_mcp_kit::text::{count, shorten};
use frontagent_mcp_kit::web::{ConsoleMessage, GetConsoleMessages, GetPageStructure, Level};
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::newly;
use super::output::{Reported, located};
use super::tour::{Look, Tour, Tourist};
use crate::limits::MAX_FAILURE_BYTES;
use crate::plan::Screen;
use crate::{Check, CheckOutcome, CheckResult, Problem};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Page {
    scene: String,
    screen: Screen,
    outline: String,
    pub(super) blank: bool,
}

impl Page {
    pub(super) fn is_of(&self, scene: &str, screen: Screen) -> bool {
        self.scene == scene && self.screen == screen
    }
}

impl Tourist<'_> {
    pub(super) async fn inspect(&mut self, scene: &str) -> Result<(), CallError> {
        let structure = self.session.servers.call(GetPageStructure::default()).await?.typed;
        let (moment, screen) = (format!("at {scene}"), self.screen);
        if let Some(overlay) = &structure.overlay {
            self.note_error(&moment, overlay, None);
        }
        self.collect_errors(&moment).await?;
        if !structure.blank && !self.tour.pages.iter().any(|page| page.is_of(scene, screen)) {
            self.audit(&moment).await;
        }
        self.tour.pages.push(Page {
            scene: scene.to_owned(),
            screen,
            outline: without_refs(&structure.outline),
            blank: structure.blank,
        });
        Ok(())
    }

    /// Once the user has done something, a server's refusal may be the very thing that is being shown.
    pub(super) async fn collect_errors(&mut self, moment: &str) -> Result<(), CallError> {
        let console =
            self.session.servers.call(GetConsoleMessages { level: Some(Level::Error) }).await?.typed;
        for message in console.messages {
            // Vite answers so while it bundles a new dependency, and then reloads the page.
            let is_passing = message.text.contains("/.vite/deps/") && message.text.ends_with("(504)");
            let is_refusal = message.text.starts_with("Failed to load")
                && ["(400)", "(401)", "(403)", "(409)", "(422)"]
                    .iter()
                    .any(|status| message.text.ends_with(status));
            if !(is_passing || self.has_acted && is_refusal) {
                self.note_error(moment, &one_line(&message), own_frame(&message));
            }
        }
        Ok(())
    }

    fn note_error(&mut self, moment: &str, text: &str, frame: Option<&str>) {
        let root = &self.session.project.root;
        let (said, frame) = (
            located(&without_address(text), root),
            frame.map(|frame| located(&without_address(frame), root)),
        );
        let key = format!(
            "{} {}",
            said.message,
            frame.as_ref().and_then(|frame| frame.file.as_deref()).unwrap_or_default()
        );
        if self.tour.errors.iter().any(|old| old.key == key) {
            return;
        }
        let place = frame.as_ref().map(|frame| format!(" (in {})", frame.message)).unwrap_or_default();
        let message = format!("In the browser, {moment}: {}{place}", said.message);
        self.tour.errors.push(Reported { key, problem: Problem { message, ..frame.unwrap_or(said) } });
    }
}

impl Look {
    pub(super) fn judge(&self, before: Option<&Self>) -> CheckResult {
        let tour = match (self, before) {
            (Self::NoBrowser(why), _) | (Self::NoPage(why), Some(Self::NoPage(_))) => {
                return CheckResult::new(
                    Check::Browser,
                    CheckOutcome::Unavailable,
                    shorten(why, MAX_FAILURE_BYTES),
                );
            }
            (Self::NoPage(why), _) => {
                return CheckResult::failed(Check::Browser, vec![Problem::unplaced(why)]);
            }
            (Self::Toured(tour), _) => tour,
        };
        let (before, blank) = (before.and_then(Self::tour), tour.pages.iter().find(|page| page.blank));
        // A blank page is never a success, so its old errors count too.
        let old_errors = before.filter(|_| blank.is_none()).map_or(&[][..], |old| &old.errors);
        let new_errors = newly(old_errors, &tour.errors, |error| error.key.clone());
        let mut problems: Vec<_> = new_errors.into_iter().map(|error| error.problem.clone()).collect();
        problems.extend(blank.map(|page| {
            Problem::unplaced(format!(
                "The page is blank at {}, at {} width.",
                page.scene,
                page.screen.name()
            ))
        }));
        if !problems.is_empty() {
            return CheckResult::failed(Check::Browser, problems);
        }
        let errors = match tour.errors.len() {
            0 => "no console error".to_owned(),
            old => format!("{} from before the run", count(old, "console error")),
        };
        let change = before.map(|before| change_in_text(before, tour)).unwrap_or_default();
        CheckResult::new(Check::Browser, CheckOutcome::Passed, format!("{}: {errors}{change}", tour.base))
    }
}

/// Evidence that the change shows, or a hint that it doesn't.
fn change_in_text(old: &Tour, new: &Tour) -> String {
    // Pages share their header, say, so a line counts as often as any one page has it.
    let lines = |tour: &Tour| {
        let mut all: Vec<String> = Vec::new();
        for page in tour.pages.iter().filter(|page| page.screen == Screen::Desktop) {
            let own: Vec<_> = page
                .outline
                .lines()
                .map(str::trim)
                .filter(|line| !line.ends_with(':'))
                .map(str::to_owned)
                .collect();
            all.extend(newly(&all, &own, String::clone).into_iter().cloned().collect::<Vec<_>>());
        }
        all
    };
    let (old, new) = (lines(old), lines(new));
    let listed = |label: &str, lines: Vec<&String>| {
        let more = if lines.len() > 1 {
            format!(" (and {})", count(lines.len() - 1, "other line"))
        } else {
            String::new()
        };
        lines.first().map(|first| format!("\n{label}: {}{more}", shorten(first, 80))).unwrap_or_default()
    };
    let changes = listed("new on the page", newly(&old, &new, String::clone))
        + &listed("gone from the page", newly(&new, &old, String::clone));
    if changes.is_empty() { "\nthe page's text is as it was".to_owned() } else { changes }
}

fn own_frame(message: &ConsoleMessage) -> Option<&str> {
    message
        .stack
        .iter()
        .map(String::as_str)
        .find(|frame| !frame.contains("node_modules") && !frame.contains("/@"))
}

fn one_line(message: &ConsoleMessage) -> String {
    let lines =
        message.text.lines().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with("at "));
    shorten(&lines.collect::<Vec<_>>().join(" "), 600)
}

/// Ports and cache keys differ from one start of the dev server to the next.
pub(super) fn without_address(text: &str) -> String {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"https?://(localhost|127\.0\.0\.1|\[::1\]):[0-9]+/|\?[tv]=[0-9a-f]+").expect("valid")
    });
    ADDRESS.replace_all(text, "").into_owned()
}

/// References differ from one visit to the next.
pub(super) fn without_refs(outline: &str) -> String {
    static REFERENCE: LazyLock<Regex> = LazyLock::new(|| Regex::new(" ref=e[0-9]+").expect("valid"));
    REFERENCE.replace_all(outline, "").into_owned()
}
