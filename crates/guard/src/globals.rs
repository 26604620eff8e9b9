//! The names that a runtime, a compiler or a test runner defines.

use javascript_globals::GLOBALS;
use oxc::ast::ast::Expression;

const RUNTIMES: [&str; 6] = ["builtin", "browser", "node", "worker", "serviceworker", "audioworklet"];
const OTHER_HOSTS: [&str; 3] = ["webextensions", "bun", "amd"];
const TEST_RUNNERS: [&str; 5] = ["jest", "vitest", "mocha", "jasmine", "qunit"];

fn is_in(tables: &[&str], name: &str) -> bool {
    tables.iter().filter_map(|table| GLOBALS.get(table)).any(|table| table.contains_key(name))
}

/// Any one file may run in a browser, a worker or Node.
pub(crate) fn is_runtime_global(name: &str) -> bool {
    is_in(&RUNTIMES, name) || ["arguments", "const", "intrinsic", "this"].contains(&name)
}

/// TypeScript would want a declaration for these; JavaScript just uses them.
pub(crate) fn is_host_global(name: &str) -> bool {
    is_in(&OTHER_HOSTS, name)
        || ["Deno", "__DEV__", "wx", "uni", "graphql", "webkitAudioContext", "webkitSpeechRecognition"]
            .contains(&name)
        || name.starts_with("__webpack_")
}

pub(crate) fn is_test_global(name: &str) -> bool {
    is_in(&TEST_RUNNERS, name)
        || ["cy", "Cypress", "page", "browser", "$", "$$", "element", "by", "device"].contains(&name)
}

/// What the compiler of a component with this extension supplies.
pub(crate) fn is_macro(extension: &str, name: &str) -> bool {
    match extension {
        "vue" => is_in(&["vue"], name),
        "astro" => ["Astro", "Fragment"].contains(&name),
        _ => false,
    }
}

pub(crate) fn is_rune(name: &str) -> bool {
    is_in(&["svelte"], name)
}

pub(crate) fn is_global_object(expression: &Expression) -> bool {
    let name = expression.get_identifier_reference().map(|id| id.name.as_str());
    matches!(name, Some("window" | "globalThis" | "self" | "global"))
}

pub(crate) fn is_hook_name(name: &str) -> bool {
    name.strip_prefix("use").is_some_and(|rest| rest.starts_with(char::is_uppercase))
}

pub(crate) fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}
