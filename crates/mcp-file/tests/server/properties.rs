use std::cell::RefCell;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::serve;

fn runner() -> TestRunner {
    let seeded = ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    TestRunner::new(seeded)
}

fn change(path: impl Strategy<Value = String> + Clone) -> impl Strategy<Value = (&'static str, Value)> {
    let text = "[abé $&\t]{0,3}(\r?\n[ab]{0,2}){0,2}";
    (0..6, path.clone(), path, text, text, 0..4_usize).prop_map(|(kind, path, other, old, new, line)| match kind {
        0 => ("create_file", json!({ "path": path, "content": new, "overwrite": true })),
        1 => ("apply_patch", json!({ "path": path, "edits": [{ "oldText": old, "newText": new, "replaceAll": true }] })),
        2 => ("apply_patch", json!({ "path": path, "patches": [{ "operation": "replace", "startLine": line, "content": new }] })),
        3 => ("apply_patch", json!({ "path": path, "diff": format!("@@ -{line},0 +{line},1 @@\n+{}", new.replace('\n', "\n+")) })),
        4 => ("move_file", json!({ "from": path, "to": other, "overwrite": true })),
        _ => ("delete_file", json!({ "path": path, "recursive": true })),
    })
}

#[test]
fn changes_rolled_back_in_reverse_leave_every_byte_as_it_was() {
    let (project, client) = serve(&[("dir/b.txt", "b\n")]);
    let client = RefCell::new(client);
    let paths =
        prop::sample::select(["a.txt", "a.txt", "dir", "dir/b.txt", "new/c.txt"].map(str::to_owned).to_vec());
    let cases = ("(\u{feff})?([abé ]{0,3}\r?\n){0,4}a?", prop::collection::vec(change(paths), 1..5));
    let outcome = runner().run(&cases, |(text, changes)| {
        let mut client = client.borrow_mut();
        project.write("a.txt", text);
        let mut steps = Vec::new();
        for (tool, arguments) in changes {
            let (before, id) = (project.contents(), client.begin(tool, arguments));
            match client.finish(id) {
                refused if refused.is_error => {
                    prop_assert_eq!(project.contents(), before, "{}", refused.text)
                }
                done => steps.push((before, done.typed)),
            }
        }
        for (before, done) in steps.into_iter().rev() {
            client.call("rollback", json!({ "snapshotId": done["snapshotId"] }));
            prop_assert_eq!(project.contents(), before);
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn no_path_in_any_tool_reaches_outside_the_root() {
    let (project, client) = serve(&[("src/a.txt", "a"), ("../app-twin/secret", "hush\n")]);
    let client = RefCell::new(client);
    let parts = prop::sample::select(vec![
        "..", ".", "src", "new", "out", "up", "leak", "loose", "app", "app-twin", "secret",
    ]);
    let separator = prop::sample::select(vec!["/", "//", "\\"]);
    let paths =
        (prop::collection::vec(parts, 1..5), separator).prop_map(|(parts, separator)| parts.join(separator));
    let outcome = runner().run(&(change(paths.clone()), paths), |((tool, arguments), path)| {
        let mut client = client.borrow_mut();
        for (link, target) in
            [("out", "../app-twin"), ("up", ".."), ("leak", "../app-twin/secret"), ("loose", "../new")]
        {
            if !project.has(link) {
                project.link(link, target);
            }
        }
        for (tool, arguments) in [
            (tool, arguments),
            ("read_file", json!({ "path": path })),
            ("search_code", json!({ "path": path, "query": "hus" })),
        ] {
            let id = client.begin(tool, arguments);
            prop_assert!(!client.finish(id).text.contains("hush"));
        }
        prop_assert_eq!(project.read("../app-twin/secret"), "hush\n");
        prop_assert_eq!(
            ["..", "../app-twin"].map(|folder| project.path(folder).read_dir().unwrap().count()),
            [2, 1]
        );
        Ok(())
    });
    outcome.unwrap();
}
