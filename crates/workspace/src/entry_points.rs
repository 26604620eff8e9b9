//! The files that a package offers to others.

use serde_json::Value;

/// Returns the paths by which others import the package that has this package.json. They may hold a `*`.
pub(crate) fn entry_points(manifest: &str) -> Vec<String> {
    let manifest: Value = serde_json::from_str(frontagent_text::without_bom(manifest)).unwrap_or_default();
    let mut values = vec![&manifest["exports"]];
    if manifest["exports"].is_null() {
        values = ["main", "module", "types"].iter().map(|field| &manifest[field]).collect();
    }
    let mut paths = Vec::new();
    while let Some(value) = values.pop() {
        match value {
            Value::String(path) => paths.push(path.trim_start_matches("./").to_owned()),
            Value::Array(items) => values.extend(items),
            Value::Object(conditions) => values.extend(conditions.values()),
            _ => {}
        }
    }
    paths.retain(|path| path != "package.json");
    paths
}
