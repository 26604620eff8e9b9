//! Holding the guard's diagnostics to what a test expects of each file.

use serde_json::Value;

/// A file, its text, and a part of each error or warning that it must get, in order.
///
/// Each part is looked for in `SEVERITY RULE@LINE: MESSAGE; HELP`.
pub type Case<'c> = (&'c str, &'c str, &'c [&'c str]);

/// Fails unless each case's file has just its errors and warnings, and no other file has any.
#[track_caller]
pub fn assert_findings(mut diagnostics: Vec<Value>, cases: &[Case]) {
    diagnostics.retain(|found| found["severity"] != "note");
    let mut wrong = Vec::new();
    for (file, _, expected) in cases {
        let in_file = diagnostics.extract_if(.., |found| found["file"] == *file);
        let got: Vec<_> = in_file.map(|found| one_line(&found)).collect();
        if got.len() != expected.len() || got.iter().zip(*expected).any(|(got, part)| !got.contains(part)) {
            wrong.push(format!("{file}: expected {expected:?}, got {got:?}"));
        }
    }
    for found in diagnostics {
        wrong.push(format!("{}: unexpected {}", found["file"], one_line(&found)));
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

fn one_line(found: &Value) -> String {
    let text = |key: &str| found[key].as_str().unwrap_or_default();
    format!("{} {}@{}: {}; {}", text("severity"), text("rule"), found["line"], text("message"), text("help"))
}
