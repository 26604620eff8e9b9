//! The projects and peers that the benchmark uses, kept in the user's cache.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde_json::json;

use crate::bench::npm::installed;

pub(super) const TYPESCRIPT: &str = "5.9.3";
pub(super) const NATIVE_TYPESCRIPT: &str = "7.1.2";
pub(super) const OXLINT: &str = "1.99.0";
pub(super) const BIOME: &str = "2.6.12";

/// The `node_modules` that holds them.
pub(super) fn peers() -> anyhow::Result<PathBuf> {
    let native = format!("npm:typescript@{NATIVE_TYPESCRIPT}");
    let peers =
        json!({ "typescript": TYPESCRIPT, "typescript7": native, "oxlint": OXLINT, "@biomejs/biome": BIOME });
    Ok(installed("bench-peers", peers)?.join("node_modules"))
}

/// A React app of at least `lines` lines, whose features each use the one before.
pub(super) fn generate(lines: usize) -> anyhow::Result<PathBuf> {
    let packages = json!({
        "@types/lodash": "4.17.13", "@types/react": "18.3.12", "date-fns": "4.1.0", "lodash": "4.17.21",
        "lucide-react": "0.344.0", "react": "18.3.1", "react-dom": "18.3.1", "react-router-dom": "6.28.0",
        "typescript": TYPESCRIPT, "zod": "3.23.8",
    });
    let root = installed("bench-app", packages)?;
    let options = json!({
        "target": "ES2022", "module": "ESNext", "moduleResolution": "bundler", "jsx": "react-jsx", "strict": true,
        "skipLibCheck": true, "paths": { "@/*": ["./src/*"] },
    });
    fs::write(
        root.join("tsconfig.json"),
        json!({ "compilerOptions": options, "include": ["src"] }).to_string(),
    )?;
    let _ = fs::remove_dir_all(root.join("src"));
    let template = include_str!("feature.txt");
    let lines_each = template.lines().filter(|line| !line.starts_with("--- ")).count();
    for number in 0..lines.div_ceil(lines_each) {
        let previous = number.checked_sub(1).unwrap_or(1);
        let feature = template
            .replace("Thing", &format!("Thing{number}"))
            .replace("thingSchema", &format!("thing{number}Schema"))
            .replace("Previous", &format!("Thing{previous}"))
            .replace("previous", &format!("thing{previous}"));
        let folder = root.join(format!("src/features/thing{number}"));
        fs::create_dir_all(&folder)?;
        for (name, text) in feature.split("--- ").filter_map(|file| file.split_once('\n')) {
            fs::write(folder.join(name), text)?;
        }
    }
    Ok(root)
}

/// The files that are neither hidden nor packages, relative to `root`.
pub(super) fn files(root: &Path) -> anyhow::Result<Vec<String>> {
    let (mut files, mut folders) = (Vec::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(&folder).with_context(|| format!("can't read {}", folder.display()))? {
            let (name, path) = entry.map(|entry| (entry.file_name(), entry.path()))?;
            let is_hidden = name.to_string_lossy().starts_with('.');
            if is_hidden || name == "node_modules" || name == "dist" || path.is_symlink() {
                continue;
            } else if path.is_dir() {
                folders.push(path);
            } else {
                files.push(path.strip_prefix(root)?.to_string_lossy().into_owned());
            }
        }
    }
    files.sort();
    Ok(files)
}

pub(super) fn typescript_files(root: &Path) -> anyhow::Result<Vec<String>> {
    let is_source =
        |file: &String| file.ends_with(".tsx") || file.ends_with(".ts") && !file.ends_with(".d.ts");
    Ok(files(root)?.into_iter().filter(is_source).collect())
}

/// A copy to break, which shares the packages and generated folders of `root`.
pub(super) fn scratch_copy(root: &Path) -> anyhow::Result<tempfile::TempDir> {
    let copy = tempfile::Builder::new().prefix("frontagent-bench-").tempdir()?;
    for file in files(root)? {
        let to = copy.path().join(&file);
        fs::create_dir_all(to.parent().unwrap_or(&to))?;
        fs::copy(root.join(file), to)?;
    }
    for shared in
        ["node_modules", ".next", ".nuxt", ".svelte-kit"].iter().filter(|name| root.join(name).exists())
    {
        std::os::unix::fs::symlink(root.join(shared), copy.path().join(shared))?;
    }
    if root.join(".gitignore").is_file() {
        fs::copy(root.join(".gitignore"), copy.path().join(".gitignore"))?;
    }
    Ok(copy)
}
