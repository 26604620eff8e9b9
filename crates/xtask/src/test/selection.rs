//! Which tests a change calls for.

use std::collections::BTreeSet;
use std::fmt;

use super::packages::Packages;
use super::suites::{SUITES, Suite};

/// The tests that run in each browser, or on each database, are in a module named for it.
const SECOND_BROWSER_AND_DATABASE: &str = "test(/(^|::)(firefox|postgres)::/)";

/// The code that has cargo features.
const LEAN_BUILD: [&str; 4] =
    ["apps/cli/src/", "apps/cli/Cargo.toml", "apps/cli/tests/lean.rs", "crates/rag/"];
const EVAL_TASKS: [&str; 2] = ["crates/xtask/eval/", "crates/xtask/src/eval/"];

/// What to run beyond the format and the lints.
pub(super) struct Selection {
    tests: Tests,
    pub(super) has_lean_build: bool,
    pub(super) has_eval_tasks: bool,
}

enum Tests {
    All,
    /// These packages' tests, on one browser and one database.
    Of {
        packages: BTreeSet<String>,
        left_out: Vec<&'static Suite>,
    },
}

impl Selection {
    pub(super) fn everything() -> Self {
        Self { tests: Tests::All, has_lean_build: true, has_eval_tasks: true }
    }

    /// `files` are relative to the repository.
    pub(super) fn for_change(files: &BTreeSet<String>, workspace: &Packages) -> Self {
        let mut packages = BTreeSet::new();
        for file in files {
            match workspace.owner_of(file) {
                Some(owner) if owner.is_test => packages.extend([owner.package.to_owned()]),
                Some(owner) => packages.extend(workspace.with_users(owner.package)),
                None if is_untested(file) => {}
                // A file of the whole workspace, such as the lockfile, can affect any test.
                None => {
                    let tests = Tests::Of { packages: workspace.names(), left_out: Vec::new() };
                    return Self { tests, ..Self::everything() };
                }
            }
        }
        let left_out = SUITES.iter().filter(|suite| !files.iter().any(|file| suite.is_about(file))).collect();
        let touches =
            |starts: &[&str]| files.iter().any(|file| starts.iter().any(|start| file.starts_with(start)));
        Self {
            tests: Tests::Of { packages, left_out },
            has_lean_build: touches(&LEAN_BUILD),
            has_eval_tasks: touches(&EVAL_TASKS),
        }
    }

    /// The tests as a nextest filterset, unless there are none.
    pub(super) fn filter(&self) -> Option<String> {
        let Tests::Of { packages, left_out } = &self.tests else {
            return Some("all()".to_owned());
        };
        if packages.is_empty() {
            return None;
        }
        let wanted: Vec<_> = packages.iter().map(|name| format!("package(={name})")).collect();
        let mut filter = format!("({}) - {SECOND_BROWSER_AND_DATABASE}", wanted.join(" | "));
        for suite in left_out {
            filter.push_str(&format!(" - ({})", suite.tests));
        }
        Some(filter)
    }
}

/// Says what is tested and what is not, so that a quick pass is not taken for a full one.
impl fmt::Display for Selection {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Tests::Of { packages, left_out } = &self.tests else {
            return writeln!(out, "==> Tests for this change: all");
        };
        if packages.is_empty() {
            return writeln!(out, "==> Tests for this change: none");
        }
        let packages: Vec<_> = packages.iter().map(String::as_str).collect();
        writeln!(out, "==> Tests for this change: {}", packages.join(", "))?;
        writeln!(
            out,
            "==> Left to the full `cargo xtask test`:\n    the repeats in Firefox and on PostgreSQL"
        )?;
        for suite in left_out {
            writeln!(out, "    {}", suite.name)?;
        }
        Ok(())
    }
}

/// No test reads these. The generated docs are checked whatever has changed.
fn is_untested(file: &str) -> bool {
    file.starts_with("docs/") || file.starts_with(".github/") || file.ends_with(".md")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn selection(files: &[&str]) -> Selection {
        let files = files.iter().map(|file| file.to_string()).collect();
        Selection::for_change(&files, &Packages::of_workspace().unwrap())
    }

    /// The packages without their prefix, and the names of the slow suites that run.
    fn chosen(files: &[&str]) -> (String, Vec<&'static str>) {
        let Tests::Of { packages, left_out } = selection(files).tests else { panic!("no change runs all") };
        let packages: Vec<_> = packages.iter().map(|name| name.trim_start_matches("frontagent-")).collect();
        let running = SUITES.iter().map(|suite| suite.name);
        let running = running.filter(|name| !left_out.iter().any(|suite| suite.name == *name));
        (packages.join(" "), running.collect())
    }

    #[test]
    fn a_change_reaches_each_package_that_links_or_starts_it() {
        for (file, packages) in [
            (
                "crates/guard/src/rules/placeholder.rs",
                "frontagent core example-skills game guard mcp-file studio verify workspace xtask",
            ),
            ("crates/mcp-shell/src/main.rs", "frontagent example-skills mcp-shell mcp-web studio xtask"),
            ("crates/documents/src/lib.rs", "documents studio xtask"),
            ("skills/performance/SKILL.md", "frontagent core example-skills game skills studio xtask"),
            ("examples/skills/src/main.rs", "example-skills"),
            ("crates/llm/tests/wires/openai.rs", "llm"),
        ] {
            assert_eq!(chosen(&[file]).0, packages, "{file}");
        }
    }

    #[test]
    fn a_slow_suite_runs_for_the_code_that_it_is_about() {
        assert_eq!(chosen(&["crates/core/src/secrets.rs"]).1, [""; 0]);
        assert_eq!(chosen(&["crates/core/src/verify/tour.rs"]).1, ["the proof in a browser"]);
        assert_eq!(
            chosen(&["apps/studio/src/launcher.rs", "crates/game/src/lib.rs"]).1,
            ["played games", "the app builder"]
        );
        assert_eq!(chosen(&["crates/testkit/src/lib.rs"]).1.len(), SUITES.len());
    }

    #[test]
    fn a_file_of_no_package_calls_for_all_of_them_unless_it_is_a_doc() {
        for file in ["Cargo.lock", ".config/nextest.toml", "crates/deleted/src/lib.rs"] {
            let (packages, suites) = chosen(&["README.md", file]);
            assert_eq!(packages.split(' ').count(), Packages::of_workspace().unwrap().names().len());
            assert_eq!(suites.len(), SUITES.len());
            assert!(selection(&[file]).has_lean_build && selection(&[file]).has_eval_tasks);
        }
        assert_eq!(selection(&["README.md", "docs/verify.png"]).filter(), None);
    }

    #[test]
    fn the_lean_build_and_the_eval_tasks_run_for_their_own_files() {
        for (file, expected) in [
            ("crates/core/src/run.rs", (false, false)),
            ("apps/cli/src/main.rs", (true, false)),
            ("crates/xtask/eval/projects/vue/index.html", (false, true)),
        ] {
            let selection = selection(&[file]);
            assert_eq!((selection.has_lean_build, selection.has_eval_tasks), expected, "{file}");
        }
    }

    #[test]
    fn only_the_full_run_has_the_second_browser_and_database() {
        assert_eq!(Selection::everything().filter().unwrap(), "all()");
        assert!(
            selection(&["Cargo.lock"])
                .filter()
                .unwrap()
                .ends_with(&format!(" - {SECOND_BROWSER_AND_DATABASE}"))
        );
    }
}
