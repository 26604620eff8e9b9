//! The strict compiler options that a project has turned on, which a model must write for.

use std::path::Path;

use frontagent_text::without_bom;
use oxc_resolver::{ResolveOptions, Resolver};
use serde_json::{Map, Value};

/// A longer chain of `extends` is taken for a cycle.
const MOST_CONFIGS: usize = 16;

/// Each option, and how a prompt states it.
const STRICT_FLAGS: [(&str, &str); 5] = [
    ("strict", "strict"),
    ("verbatimModuleSyntax", "verbatimModuleSyntax (import types with `import type`)"),
    ("noUnusedLocals", "noUnusedLocals"),
    ("noUncheckedIndexedAccess", "noUncheckedIndexedAccess"),
    ("erasableSyntaxOnly", "erasableSyntaxOnly (no enums)"),
];

pub(crate) fn strict_flags(root: &Path) -> Vec<&'static str> {
    let resolver = Resolver::new(ResolveOptions {
        extensions: vec![".json".to_owned()],
        main_files: vec!["tsconfig".to_owned()],
        main_fields: vec!["tsconfig".to_owned()],
        ..ResolveOptions::default()
    });
    let configs = ["tsconfig.json", "tsconfig.app.json"].map(|name| options_of(&root.join(name), &resolver));
    let mut flags = Vec::new();
    for (option, stated) in STRICT_FLAGS {
        if configs.iter().any(|options| options.get(option) == Some(&Value::Bool(true))) {
            flags.push(stated);
        }
    }
    flags
}

/// oxc_resolver reads a tsconfig too, but keeps only the options that bear on resolving. So it only finds each base.
fn options_of(file: &Path, resolver: &Resolver) -> Map<String, Value> {
    let mut options = Map::new();
    let mut unread = vec![file.to_owned()];
    for _ in 0..MOST_CONFIGS {
        let Some(file) = unread.pop() else { break };
        let text = std::fs::read_to_string(&file).unwrap_or_default();
        let config: Value = jsonc_parser::parse_to_serde_value(without_bom(&text), &Default::default())
            .ok()
            .flatten()
            .unwrap_or_default();
        for (name, value) in config["compilerOptions"].as_object().into_iter().flatten() {
            options.entry(name).or_insert_with(|| value.clone());
        }
        // Of several bases the last wins, so it is read first.
        let bases =
            config["extends"].as_array().map_or(std::slice::from_ref(&config["extends"]), Vec::as_slice);
        for base in bases.iter().filter_map(Value::as_str) {
            if let Some(Ok(found)) = file.parent().map(|folder| resolver.resolve(folder, base)) {
                unread.push(found.into_path_buf());
            }
        }
    }
    options
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_comes_from_the_nearest_config_that_sets_it() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(folder.path().join("node_modules/base")).unwrap();
        for (path, text) in [
            (
                "tsconfig.json",
                "\u{feff}{ \"extends\": [\"base\", \"./team\"], // \"erasableSyntaxOnly\": true\r\n}",
            ),
            ("team.json", r#"{ "compilerOptions": { "noUnusedLocals": false } }"#),
            (
                "node_modules/base/tsconfig.json",
                r#"{ "compilerOptions": { "strict": true, "noUnusedLocals": true } }"#,
            ),
        ] {
            std::fs::write(folder.path().join(path), text).unwrap();
        }
        assert_eq!(strict_flags(folder.path()), ["strict"]);
    }
}
