//! Which crate may use which.

use std::process::Command;

use serde_json::Value;

const LIBRARIES: &str =
    "agent core documents game guard llm manual mcp-kit rag sdd settings skills verify workspace";

/// Each crate, and those of ours that it may use outside its tests, besides `text`.
const MAY_USE: [(&str, &str); 25] = [
    ("text", ""),
    ("sdd", ""),
    ("llm", ""),
    ("platform", ""),
    ("mcp-kit", "platform"),
    ("manual", ""),
    ("documents", ""),
    ("agent", "llm"),
    ("guard", "sdd"),
    ("rag", "llm mcp-kit"),
    ("skills", "llm"),
    ("mcp-file", "mcp-kit manual guard sdd"),
    ("mcp-shell", "mcp-kit manual"),
    ("mcp-web", "mcp-kit manual"),
    ("workspace", "sdd guard mcp-kit"),
    ("verify", "sdd guard mcp-kit workspace"),
    ("core", "agent sdd guard llm mcp-kit skills verify workspace"),
    ("settings", "llm"),
    ("game", "core llm mcp-kit settings workspace"),
    ("frontagent", LIBRARIES),
    ("studio", LIBRARIES),
    ("testkit", LIBRARIES),
    ("xtask", "platform"),
    ("docgen", "sdd mcp-kit"),
    ("example-skills", "core"),
];

/// Each takes minutes to build, so it stays behind one crate.
const HEAVY: [(&str, &str); 7] = [
    ("candle-core", "rag"),
    ("tantivy", "rag"),
    ("sqlx", "studio"),
    ("calamine", "documents"),
    ("pdf-extract", "documents"),
    ("resvg", "game"),
    ("fantoccini", "mcp-web"),
];

fn short_name(package: &Value) -> &str {
    package["name"].as_str().unwrap().trim_start_matches("frontagent-")
}

#[test]
fn no_crate_uses_one_that_it_may_not() {
    let output = Command::new(env!("CARGO")).args(["metadata", "--no-deps", "--format-version=1"]).output();
    let metadata: Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    assert_eq!(packages.len(), MAY_USE.len(), "each crate has one row in MAY_USE");

    let mut breaches = Vec::new();
    for package in packages {
        let user = short_name(package);
        let (_, allowed) = MAY_USE.iter().find(|(name, _)| *name == user).expect(user);
        for dependency in package["dependencies"].as_array().unwrap().iter().filter(|it| it["kind"] != "dev")
        {
            let used = short_name(dependency);
            let may = if dependency["path"].is_string() {
                used == "text" || allowed.split(' ').any(|name| name == used)
            } else {
                HEAVY.iter().all(|(heavy, owner)| *heavy != used || *owner == user)
            };
            breaches.extend((!may).then(|| format!("{user} uses {used}")));
        }
    }
    assert_eq!(breaches, [""; 0]);
}
