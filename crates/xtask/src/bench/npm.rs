//! Installing npm packages in the user's cache.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::shell::{Run, cache, command, say};

/// The cache folder `name`, whose `node_modules` holds `dependencies`.
pub(super) fn installed(name: &str, dependencies: Value) -> anyhow::Result<PathBuf> {
    let (folder, manifest) =
        (cache(name)?, format!("{:#}\n", json!({ "type": "module", "dependencies": dependencies })));
    let stamp = folder.join("node_modules/.installed-from");
    if fs::read_to_string(&stamp).ok().as_ref() != Some(&manifest) {
        say(&format!("Installing npm packages in {}", folder.display()));
        fs::write(folder.join("package.json"), &manifest)?;
        command("npm install --no-audit --no-fund --ignore-scripts").current_dir(&folder).run()?;
        fs::write(stamp, manifest)?;
    }
    Ok(folder)
}
