//! Changes that turn a check green and mend nothing.

use std::sync::LazyLock;

use regex::Regex;

use crate::session::Session;
use crate::{Check, FileDiff, TaskType};

/// What a change takes out of a file, and what it puts in.
pub(crate) struct Rewrite {
    pub(crate) path: String,
    pub(crate) removed: String,
    pub(crate) added: String,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("valid")
}

static SUPPRESSION: LazyLock<Regex> = LazyLock::new(|| pattern("@ts-(ignore|nocheck|expect-error)"));
static TEST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(^|[^.\w])(it|test)(\.(each|for|concurrent))?\s*[(`]"));
static ASSERTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(expect|assert)\b(\.\w+)*\s*\("));
static SKIP: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"\b(it|test|describe|t)(\.\w+)*\.(skip|skipIf|runIf|only|todo|fails|failing|fixme)\b",
        r"\bx(it|test|describe)\s*\(",
        r#"\b(it|test|describe)\(.*?['"`],\s*\{\s*(skip|todo)\s*:"#,
    ];
    pattern(&forms.join("|"))
});
static LOOSENING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#""(strict\w*|no(Implicit|Unused|Unchecked)\w+|checkJs)"\s*:\s*false|\b(noCheck|exclude|testPathIgnorePatterns|ignoreBuildErrors)\b|\.(test|spec)\."#,
    )
});
static COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^\s*(//.*|/\*(?s:.*?)\*/)"));

impl Rewrite {
    pub(crate) fn of_diff(file: &FileDiff) -> Self {
        let side = |sign| {
            file.diff.lines().filter_map(|line| line.strip_prefix(sign)).collect::<Vec<_>>().join("\n")
        };
        Self { path: file.path.clone(), removed: side('-'), added: side('+') }
    }
}

pub(crate) fn is_test_file(path: &str) -> bool {
    path.contains(".test.")
        || path.contains(".spec.")
        || path.split('/').any(|part| ["test", "tests", "__tests__"].contains(&part))
}

fn is_tool_config(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    ["tsconfig", "jsconfig", "vite.config", "vitest.config", "jest.config", "next.config"]
        .iter()
        .any(|start| name.starts_with(start))
}

impl Session {
    /// The run's aim is then to get a check to pass, which is when these shortcuts tempt.
    pub(crate) fn must_keep_checks(&self) -> bool {
        self.task.kind == TaskType::Debug || self.progress().is_mending()
    }

    /// Counted over all the files, so that moving a test is no loss.
    pub(crate) fn weakening(&self, rewrites: &[Rewrite]) -> Option<String> {
        let gain = |what: &Regex, is_about: fn(&str) -> bool, with_comments: bool| {
            let count = |text: &str| {
                what.find_iter(&if with_comments { text.into() } else { COMMENT.replace_all(text, "") })
                    .count() as i64
            };
            let gains = rewrites
                .iter()
                .filter(|file| is_about(&file.path))
                .map(|file| (count(&file.added) - count(&file.removed), &file.path));
            let gains: Vec<_> = gains.collect();
            let total: i64 = gains.iter().map(|(gain, _)| gain).sum();
            gains.into_iter().find(|(gain, _)| gain.signum() == total.signum()).map(|(_, path)| (total, path))
        };
        let is_asked_for = SUPPRESSION.is_match(&self.task.text);
        if let Some((1.., path)) =
            gain(&SUPPRESSION, frontagent_guard::Guard::sees_imports, true).filter(|_| !is_asked_for)
        {
            return Some(format!(
                "{path} gains a @ts-ignore or its like, which hides an error; fix the types instead"
            ));
        }
        let may_skip =
            ["skip", "todo", "跳过"].iter().any(|word| self.task.text.to_lowercase().contains(word))
                && !self.must_keep_checks();
        if let Some((1.., path)) = gain(&SKIP, is_test_file, false).filter(|_| !may_skip) {
            return Some(format!("{path} would skip a test; fix the code that it tests instead"));
        }
        if !self.must_keep_checks() {
            return None;
        }
        if let Some((..0, path)) =
            [&TEST, &ASSERTION].iter().filter_map(|what| gain(what, is_test_file, false)).min()
        {
            return Some(format!("{path} loses a test or an assertion; fix the code that it tests instead"));
        }
        // A broken build may well be its config's fault.
        let is_to_mend = self.checks_to_mend().iter().any(|check| *check != Check::Build);
        let progress = self.progress();
        if !progress.is_mending() && !is_to_mend {
            return None;
        }
        if let Some((1.., path)) = gain(&LOOSENING, is_tool_config, false) {
            return Some(format!("{path} would check less than it did; fix the code instead"));
        }
        let manifest = rewrites.iter().find(|file| file.path == "package.json")?;
        let dropped = |(name, script): &(&String, &String)| {
            let entry = format!("{}:{}", serde_json::json!(name), serde_json::json!(script)).replace(' ', "");
            manifest.removed.replace(' ', "").contains(&entry)
                && !manifest.added.replace(' ', "").contains(&entry)
        };
        let (name, _) = progress.baseline.as_ref()?.check_scripts.iter().find(dropped)?;
        Some(format!("the `{name}` script of package.json is one of the checks, and must stay as it is"))
    }
}
