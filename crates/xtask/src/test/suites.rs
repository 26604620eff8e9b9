//! The slow suites, which drive browsers and dev servers and take most of a full run's time.
//!
//! They start the whole product, so by dependencies alone almost any edit would call for all of them. `--changed`
//! runs a suite only when a changed file is among those that the suite is there to test.

/// Tests that `--changed` runs or leaves together.
pub(super) struct Suite {
    pub(super) name: &'static str,
    /// A nextest filterset.
    pub(super) tests: &'static str,
    /// The start of each path whose change calls for it.
    about: &'static [&'static str],
}

/// All suites rely on these.
const FIXTURES: [&str; 6] = [
    "crates/testkit/",
    "examples/shop/",
    "examples/game/",
    "apps/cli/tests/cli/fixtures.rs",
    "apps/studio/tests/studio/fixtures.rs",
    "apps/studio/tests/studio/client.rs",
];

pub(super) static SUITES: [Suite; 6] = [
    Suite {
        name: "the proof in a browser",
        // The exception is a whole run on a real app, which every change that reaches `frontagent` gets.
        tests: "package(=frontagent) & test(/^(proof|verify|verify_command|dev_server|eyes|pick|tutorial)::/) - test(a_type_error_and_then_an_exception)",
        about: &[
            "crates/core/src/verify/",
            "crates/verify/",
            "crates/workspace/",
            "crates/guard/src/routes/",
            "crates/core/src/heal.rs",
            "crates/core/src/tools/browser.rs",
            "crates/mcp-kit/src/web.rs",
            "crates/mcp-shell/src/",
            "crates/mcp-web/src/",
            "crates/core/src/chat/pick.rs",
            "apps/cli/tests/cli/eyes.rs",
            "apps/cli/tests/cli/pick.rs",
            "apps/cli/tests/cli/tutorial.rs",
            "docs/tutorial.md",
            "apps/cli/tests/cli/proof.rs",
            "apps/cli/src/commands/verify.rs",
            "apps/cli/src/render/verify/",
            "apps/cli/src/render/html/",
            "apps/cli/tests/cli/verify",
            "apps/cli/tests/cli/dev_server.rs",
        ],
    },
    Suite {
        name: "new projects",
        tests: "package(=frontagent) & test(an_empty_folder_becomes_a_working_project)",
        about: &["crates/core/templates/", "crates/core/src/run/template.rs", "apps/cli/tests/cli/tasks.rs"],
    },
    Suite {
        name: "the servers under load and under official clients",
        tests: "package(=frontagent) & test(/^servers::.*(official|ten_thousand)/)",
        about: &["crates/mcp-", "crates/platform/", "apps/cli/tests/cli/servers.rs"],
    },
    Suite {
        name: "played games",
        tests: "test(/^(game::play|browser::games|builder::games)::/)",
        about: &[
            "crates/game/",
            "crates/core/src/serve.rs",
            "apps/cli/src/commands/game.rs",
            "apps/cli/src/render/game.rs",
            "apps/cli/tests/cli/game/",
            "apps/studio/src/builder/games.rs",
            "apps/studio/src/builder/job/game.rs",
            "apps/studio/src/routes/projects/games.rs",
            "apps/studio/web/",
            "apps/studio/tests/studio/builder/",
            "apps/studio/tests/studio/browser/",
        ],
    },
    Suite {
        name: "the app builder",
        tests: "package(=frontagent-studio) & test(/^(builder|browser::building)::/) - test(/^builder::games::/)",
        about: &[
            "crates/workspace/src/environment.rs",
            "crates/core/templates/",
            "crates/mcp-shell/src/sandbox/",
            "apps/studio/src/allowance.rs",
            "apps/studio/src/builder/",
            "apps/studio/src/cluster.rs",
            "apps/studio/src/confined.rs",
            "apps/studio/src/launcher.rs",
            "apps/studio/src/db/",
            "apps/studio/src/routes/projects/",
            "apps/studio/migrations/",
            "apps/studio/templates/",
            "apps/studio/web/",
            "apps/studio/tests/studio/builder/",
            "apps/studio/tests/studio/browser/",
        ],
    },
    Suite {
        name: "the studio's pages",
        tests: "package(=frontagent-studio) & test(/^browser::/) - test(/^browser::(building|games)::/)",
        about: &[
            "apps/studio/build.rs",
            "apps/studio/src/reply/",
            "apps/studio/src/routes/",
            "apps/studio/src/types/",
            "apps/studio/web/",
            "apps/studio/tests/studio/browser/",
        ],
    },
];

impl Suite {
    pub(super) fn is_about(&self, file: &str) -> bool {
        self.about.iter().chain(&FIXTURES).any(|start| file.starts_with(start))
    }
}

#[test]
fn each_path_starts_that_of_a_file_that_exists() {
    use crate::shell::{Run, command};

    let files = command("git ls-files --cached --others --exclude-standard").read().unwrap();
    for start in SUITES.iter().flat_map(|suite| suite.about).chain(&FIXTURES) {
        assert!(files.lines().any(|file| file.starts_with(start)), "no file's path starts with {start}");
    }
}
