//! Finding each error, and its place, in what compilers, bundlers and test runners print.

use std::sync::LazyLock;

use frontagent_text::shorten;
use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::{Locator, Problem};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Reported {
    /// What stays the same while the error does: never its line, which an edit may move.
    pub(super) key: String,
    pub(super) problem: Problem,
}

impl Reported {
    pub(super) fn identity(&self) -> String {
        format!("{} {}", self.problem.file.as_deref().unwrap_or_default(), self.key)
    }
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("valid")
}

/// Of tsc, vue-tsc and svelte-check, each with the lines that explain it.
pub(super) fn type_errors(log: &str, locator: &Locator) -> Vec<Reported> {
    static ERROR: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"(?m)^.*?(error TS.*)(?:\n  .*)*|^[0-9]+ ERROR "[^"]+" [0-9:]+ (.*)|^\S+:[0-9]+:[0-9]+\n(?:Error|Type error): (.*)"#,
        )
    });
    let reported = |found: regex::Captures| {
        // An error spells out a type, which any change to that type rewords.
        let words = found.iter().skip(1).flatten().next().map_or("", |words| words.as_str());
        let key = words.split('\'').filter(|part| !part.contains(['{', '|'])).collect::<Vec<_>>().join("'");
        let text = if found.get(2).is_some() {
            found[0].trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ')
        } else {
            &found[0]
        };
        Reported { key, problem: locator.locate(text) }
    };
    ERROR.captures_iter(log).map(reported).collect()
}

/// Of Vitest, Jest, Mocha, Bun and `node --test`, each by its name.
pub(super) fn failed_tests(log: &str, locator: &Locator) -> Vec<Reported> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^\s*(?:FAIL  (?<vitest>.+)|● (?<jest>.+)|not ok [0-9]+ - (?<tap>.+)|✖ (?<node>.+?) \([0-9.]+m?s\)|\(fail\) (?<bun>.+?)(?: \[[0-9.]+m?s\])?|[0-9]+\) (?<mocha>.+)|⎯+ (?<stray>Unhandled Rejection|Uncaught Exception) ⎯+)$",
        )
    });
    static END: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^\s*(⎯⎯|\.\.\.$|Test Suites:|FAIL |PASS |\(pass\) |✔ |▶ |ℹ |[0-9]+ (passing|pass)\b)")
    });
    let log = locator.shorten_paths(log);
    let lines: Vec<_> = log.lines().collect();
    let is_boundary = |line: &&&str| NAME.is_match(line) || END.is_match(line);
    let (mut failures, mut is_summary) = (Vec::<Reported>::new(), false);
    for (at, line) in lines.iter().enumerate() {
        // Mocha names each failure as it runs, and again with its cause at the end.
        is_summary |= line.trim_end().ends_with(" failing");
        let Some(found) = NAME.captures(line).filter(|found| found.name("mocha").is_none() || is_summary)
        else {
            continue;
        };
        let name = found.iter().skip(1).flatten().next().map_or("", |name| name.as_str());
        let cause: Vec<_> = match found.name("bun") {
            Some(_) => lines[at - lines[..at].iter().rev().take_while(|line| !is_boundary(line)).count()..at]
                .to_vec(),
            None => lines[at + 1..].iter().take_while(|line| !is_boundary(line)).copied().collect(),
        };
        let is_noise = |line: &&str| {
            line.trim().is_empty()
                || ["node_modules", "node:", "duration_ms", "failureType", "---"]
                    .iter()
                    .any(|sign| line.contains(sign))
        };
        if name == "Console"
            || line.contains("# TODO")
            || cause.iter().any(|line| line.contains("subtestsFailed"))
        {
            continue;
        }
        let cause: Vec<_> = cause.into_iter().filter(|line| !is_noise(line)).map(str::trim).collect();
        let key = match found.name("mocha").or(found.name("stray")) {
            Some(_) => format!("{name} {}", cause.first().unwrap_or(&"")),
            // Vitest's starts with the file, which may be moved.
            None => {
                found.name("vitest").and(name.split_once(" > ")).map_or(name, |(_, rest)| rest).to_owned()
            }
        };
        let problem = locator.locate(&shorten(&format!("Test failed: {name}\n{}", cause.join("\n")), 900));
        if failures.iter().all(|old| old.problem != problem) {
            failures.push(Reported { key, problem });
        }
    }
    failures
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn project() -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(folder.path().join("src/(shop)")).unwrap();
        ["src/cart.ts", "src/(shop)/cart.ts"]
            .iter()
            .for_each(|file| std::fs::write(folder.path().join(file), "").unwrap());
        folder
    }

    fn check(read: fn(&str, &Locator) -> Vec<Reported>, log: &str, key: &str, told: &str) {
        let folder = project();
        let found = read(&log.replace("ROOT", folder.path().to_str().unwrap()), &Locator::new(folder.path()));
        let [Reported { key: own, problem }] = &found[..] else { panic!("{found:#?} in {log}") };
        assert_eq!((own.as_str(), problem.line), (key, Some(8)), "{log}");
        assert!(
            problem.file.as_ref().unwrap().ends_with("cart.ts") && problem.message.contains(told),
            "{problem:?}"
        );
    }

    #[test]
    fn a_type_error_is_found_with_its_place() {
        check(
            type_errors,
            "src/cart.ts(8,1): error TS2339: No 'a' on '{ id: 1 }'.",
            "error TS2339: No 'a' on '.",
            "id",
        );
        check(
            type_errors,
            "> tsc\nsrc/(shop)/cart.ts(8,7): error TS2322: No.\n  Why not.\nFound 1 error.",
            "error TS2322: No.",
            "Why not",
        );
        check(
            type_errors,
            "17 WARNING \"src/cart.ts\" 1:3 \"Hm\"\n17 ERROR \"src/cart.ts\" 8:9 \"No.\"",
            "\"No.\"",
            "No.",
        );
        check(
            type_errors,
            "ROOT/src/cart.ts:1:3\nWarn: Hm\n\nROOT/src/cart.ts:8:9\nError: No. (ts)\n",
            "No. (ts)",
            "No.",
        );
    }

    #[test]
    fn a_failed_test_is_found_with_its_cause_and_place() {
        for (log, key) in [
            (
                " FAIL  src/cart.ts > adds\nAssertionError: 4 is not 3\n ❯ src/cart.ts:8:27\n⎯⎯⎯[1/1]⎯\n Tests 1 failed",
                "adds",
            ),
            (
                "FAIL src/cart.ts\n  ● cart › adds\n\n    4 is not 3\n      at Object.toBe (src/cart.ts:8:27)\nTest Suites: 1 failed",
                "cart › adds",
            ),
            (
                "  not ok 2 - adds\n  location: 'ROOT/src/cart.ts:8:3'\n  error: '4 is not 3'\n  ...\nnot ok 1 - cart\n  failureType: 'subtestsFailed'\n  ...",
                "adds",
            ),
            (
                "  ✖ adds (1.6ms)\n    4 is not 3\n        at x (file://ROOT/src/cart.ts:8:12)\nℹ tests 1",
                "adds",
            ),
            (
                "(pass) sums\nerror: 4 is not 3\n      at <anonymous> (ROOT/src/cart.ts:8:27)\n(fail) cart > adds [8.66ms]\n 1 pass",
                "cart > adds",
            ),
            (
                "    1) adds\n  0 passing\n  1 failing\n  1) cart\n       adds:\n  4 is not 3\n at Context.<anonymous> (src/cart.ts:8:12)",
                "cart adds:",
            ),
        ] {
            check(failed_tests, log, key, "4 is not 3");
        }
        let stray = "⎯⎯⎯⎯ Unhandled Rejection ⎯⎯⎯⎯\nError: boom\n ❯ src/cart.ts:8:1\n⎯⎯⎯⎯";
        check(failed_tests, stray, "Unhandled Rejection Error: boom", "boom");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn only_a_file_of_the_project_is_ever_named(log in r"(\(fail\) |● |not ok 1 - |error TS|\.\./|/|src/cart\.ts|:|\(|8|é| |\n)*") {
            let folder = project();
            let locator = Locator::new(folder.path());
            for found in failed_tests(&log, &locator).into_iter().chain(type_errors(&log, &locator)) {
                prop_assert!(found.problem.file.is_none_or(|file| file == "src/cart.ts"));
            }
        }
    }
}
