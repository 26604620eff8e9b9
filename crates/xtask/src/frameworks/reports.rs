//! The parts of FrontAgent's JSON that the checks read.

use std::fmt;

use serde::Deserialize;

/// How many characters of a message a row shows. The log has all of it.
const EXCERPT_LENGTH: usize = 160;

/// What `doctor --json` prints.
#[derive(Deserialize)]
pub(super) struct DoctorReport {
    pub(super) checks: Vec<Finding>,
}

#[derive(Deserialize)]
pub(super) struct Finding {
    pub(super) name: String,
    pub(super) status: String,
    pub(super) detail: String,
}

/// What `verify --format json` prints.
#[derive(Deserialize)]
pub(super) struct VerifyReport {
    pub(super) status: String,
    checks: Vec<CheckResult>,
    #[serde(default)]
    pages: Vec<Page>,
}

#[derive(Deserialize)]
pub(super) struct CheckResult {
    check: String,
    outcome: String,
    #[serde(default)]
    detail: String,
    #[serde(default)]
    problems: Vec<Problem>,
}

#[derive(Deserialize)]
pub(super) struct Problem {
    pub(super) page: Option<String>,
    pub(super) file: Option<String>,
    pub(super) line: Option<usize>,
    pub(super) message: String,
}

#[derive(Deserialize)]
struct Page {
    path: String,
}

impl VerifyReport {
    fn result_of(&self, check: &str) -> Option<&CheckResult> {
        self.checks.iter().find(|result| result.check == check)
    }

    pub(super) fn has_outcome(&self, check: &str, outcome: &str) -> bool {
        self.result_of(check).is_some_and(|result| result.outcome == outcome)
    }

    pub(super) fn browser_problems(&self) -> &[Problem] {
        match self.result_of("browser") {
            Some(result) => &result.problems,
            None => &[],
        }
    }

    pub(super) fn saw_page(&self, path: &str) -> bool {
        self.pages.iter().any(|page| page.path == path)
    }
}

/// Shows the browser check, and each other check that went wrong.
impl fmt::Display for VerifyReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "status: {}", self.status)?;
        for result in &self.checks {
            let went_wrong = matches!(result.outcome.as_str(), "failed" | "unavailable");
            if !went_wrong && result.check != "browser" {
                continue;
            }
            write!(formatter, "\n{} {}: {}", result.check, result.outcome, excerpt(&result.detail))?;
            for problem in &result.problems {
                let file = problem.file.as_deref().unwrap_or("no file");
                match problem.line {
                    Some(line) => write!(formatter, "\n  {file}:{line}: ")?,
                    None => write!(formatter, "\n  {file}: ")?,
                }
                formatter.write_str(&excerpt(&problem.message))?;
            }
        }
        Ok(())
    }
}

fn excerpt(message: &str) -> String {
    message.lines().next().unwrap_or_default().chars().take(EXCERPT_LENGTH).collect()
}
