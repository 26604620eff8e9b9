//! Changes that turn a check green and mend nothing.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use frontagent_guard::Guard;
use frontagent_workspace::is_test_file;
use regex::Regex;

use crate::Exemption;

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
    pub(super) fn of_diff(path: &str, diff: &str) -> Self {
        let side =
            |sign| diff.lines().filter_map(|line| line.strip_prefix(sign)).collect::<Vec<_>>().join("\n");
        Self { path: path.to_owned(), removed: side('-'), added: side('+') }
    }
}

fn is_tool_config(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    ["tsconfig", "jsconfig", "vite.config", "vitest.config", "jest.config", "next.config"]
        .iter()
        .any(|start| name.starts_with(start))
}

/// How strictly a change is held to the checks.
#[derive(Default)]
pub(super) struct Rules {
    /// What the approved plan allows.
    pub(super) allowed: Vec<Exemption>,
    /// The aim is to mend something, which is when a test is tempting to remove.
    pub(super) keeps_tests: bool,
    /// The aim is to get a check to pass, so its config and its script must stay as strict.
    pub(super) keeps_setup: bool,
    /// The scripts that the checks run, by the path of their package.json and then by name.
    pub(super) check_scripts: BTreeMap<String, BTreeMap<String, String>>,
}

impl Rules {
    /// Says how `rewrites` weaken a check, if they do. All are counted together, so that moving a test is no loss.
    pub(super) fn objection(&self, rewrites: &[Rewrite]) -> Option<String> {
        if !self.allowed.contains(&Exemption::SilencedChecker)
            && let Some((1.., path)) =
                gain(rewrites, Guard::sees_imports, |text| SUPPRESSION.find_iter(text).count())
        {
            return Some(format!(
                "{path} gains a @ts-ignore or its like, which hides an error; fix the types instead"
            ));
        }
        if !self.allowed.contains(&Exemption::SkippedTests) {
            if let Some((1.., path)) = gain(rewrites, is_test_file, |text| count_in_code(&SKIP, text)) {
                return Some(format!("{path} would skip a test; fix the code that it tests instead"));
            }
            for what in [&TEST, &ASSERTION] {
                if self.keeps_tests
                    && let Some((..0, path)) = gain(rewrites, is_test_file, |text| count_in_code(what, text))
                {
                    return Some(format!(
                        "{path} loses a test or an assertion; fix the code that it tests instead"
                    ));
                }
            }
        }
        if !self.keeps_setup {
            return None;
        }
        if let Some((1.., path)) = gain(rewrites, is_tool_config, |text| count_in_code(&LOOSENING, text)) {
            return Some(format!("{path} would check less than it did; fix the code instead"));
        }
        for Rewrite { path, removed, added } in rewrites {
            for (name, script) in self.check_scripts.get(path).into_iter().flatten() {
                let entry =
                    format!("{}:{}", serde_json::json!(name), serde_json::json!(script)).replace(' ', "");
                let has_entry = |text: &str| text.replace(' ', "").contains(&entry);
                if has_entry(removed) && !has_entry(added) {
                    return Some(format!(
                        "the `{name}` script of {path} is one of the checks, and must stay as it is"
                    ));
                }
            }
        }
        None
    }
}

/// Returns by how much `count` rises over the files that it is about, and one file in which it goes that way.
fn gain(
    rewrites: &[Rewrite],
    is_about: fn(&str) -> bool,
    count: impl Fn(&str) -> usize,
) -> Option<(i64, &str)> {
    let mut gains = Vec::new();
    for file in rewrites.iter().filter(|file| is_about(&file.path)) {
        gains.push((count(&file.added) as i64 - count(&file.removed) as i64, file.path.as_str()));
    }
    let total: i64 = gains.iter().map(|(gain, _)| gain).sum();
    let (_, path) = gains.into_iter().find(|(gain, _)| gain.signum() == total.signum())?;
    Some((total, path))
}

fn count_in_code(what: &Regex, text: &str) -> usize {
    what.find_iter(&COMMENT.replace_all(text, "")).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_refused(rules: &Rules, diffs: &[(&str, &str)]) -> bool {
        rules
            .objection(&Vec::from_iter(diffs.iter().map(|(path, diff)| Rewrite::of_diff(path, diff))))
            .is_some()
    }

    #[test]
    fn only_the_plan_can_allow_a_skipped_test_or_a_silenced_checker() {
        let skip = [("a.test.ts", "-test('a', f)\n+test.skip('a', f)")];
        let silence = [("a.ts", "+// @ts-ignore")];
        assert!(is_refused(&Rules::default(), &skip) && is_refused(&Rules::default(), &silence));
        let may_skip =
            Rules { allowed: vec![Exemption::SkippedTests], keeps_tests: true, ..Rules::default() };
        assert!(!is_refused(&may_skip, &skip) && is_refused(&may_skip, &silence));
    }

    #[test]
    fn a_fix_may_move_a_test_but_not_lose_it() {
        let mending = Rules { keeps_tests: true, ..Rules::default() };
        let removal = ("a.test.ts", "-test('a', () => expect(a))");
        assert!(is_refused(&mending, &[removal]));
        assert!(!is_refused(&mending, &[removal, ("b.test.ts", "+test('a', () => expect(a))")]));
        assert!(!is_refused(&Rules::default(), &[removal]));
    }
}
