//! `package.json`.

use std::collections::BTreeMap;

use frontagent_text::without_bom;
use serde_json::Value;

const DEPENDENCY_FIELDS: [&str; 4] =
    ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

#[derive(Debug, Clone, Default)]
pub struct Manifest {
    pub name: Option<String>,
    pub version: Option<String>,
    /// Of every kind, each with its version range.
    pub dependencies: BTreeMap<String, String>,
    pub scripts: BTreeMap<String, String>,
    pub package_manager: Option<String>,
    /// The names under `dependencies` alone.
    pub(crate) runtime_dependencies: Vec<String>,
    pub(crate) exports: Value,
    pub(crate) has_workspaces: bool,
}

impl Manifest {
    /// Like npm, it passes over a field of the wrong type.
    pub fn parse(text: &str) -> Result<Self, serde_json::Error> {
        let mut json: Value = serde_json::from_str(without_bom(text))?;
        let exports = json.get_mut("exports").map(Value::take).unwrap_or_default();
        let text = |field: &str| json[field].as_str().map(str::to_owned);
        let table = |field: &str| {
            let entries = json[field].as_object().into_iter().flatten();
            entries
                .filter_map(|(key, value)| Some((key.clone(), value.as_str()?.to_owned())))
                .collect::<BTreeMap<_, _>>()
        };
        Ok(Self {
            name: text("name"),
            version: text("version"),
            dependencies: DEPENDENCY_FIELDS.into_iter().flat_map(table).collect(),
            runtime_dependencies: table("dependencies").into_keys().collect(),
            scripts: table("scripts"),
            package_manager: text("packageManager"),
            has_workspaces: !json["workspaces"].is_null(),
            exports,
        })
    }

    pub fn declares(&self, package: &str) -> bool {
        self.dependencies.contains_key(package)
    }

    /// The paths that `exports` offers, such as `.` and `./locale/*`. `None` if it has no such field.
    pub(crate) fn subpaths(&self) -> Option<Vec<&str>> {
        let keys = self.exports.as_object().into_iter().flat_map(|exports| exports.keys());
        let subpaths: Vec<_> = keys.map(String::as_str).filter(|key| key.starts_with('.')).collect();
        (!self.exports.is_null()).then(|| if subpaths.is_empty() { vec!["."] } else { subpaths })
    }
}

/// `@scope/name` of `@scope/name/deep`. `None` for what can't be a package, such as `@/lib` or `$app`.
pub fn package_name(specifier: &str) -> Option<&str> {
    let scoped = specifier.starts_with('@');
    let end = specifier.match_indices('/').nth(usize::from(scoped)).map_or(specifier.len(), |(at, _)| at);
    let name = &specifier[..end];
    let valid = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c))
    };
    (name.strip_prefix('@').unwrap_or(name).split('/').all(valid) && scoped == name.contains('/'))
        .then_some(name)
}

/// The package that holds the types of one that has none.
pub(crate) fn types_package(package: &str) -> String {
    format!("@types/{}", package.trim_start_matches('@').replace('/', "__"))
}
