//! The workspaces of npm, pnpm, Yarn, Bun and Nx, and how one package names the files of another.
//!
//! A file outside a package is always named by way of the top, as in `../../apps/admin/main.ts`, so each file has one name.

use std::path::{Component, Path, PathBuf};

use frontagent_text::without_bom;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Deserialize;
use serde_json::Value;

use crate::generated::is_generated;
use crate::limits::MAX_PACKAGE_DEPTH;

#[derive(Debug, Clone)]
pub struct Monorepo {
    pub top: PathBuf,
    /// They are in the order of their folders. The top is not among them.
    pub packages: Vec<Package>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Package {
    /// Its path from the top, such as `apps/web`.
    pub folder: String,
    pub name: Option<String>,
}

impl Monorepo {
    /// Returns the one that `root` is the top or a package of. `root` must be canonical.
    pub fn around(root: &Path) -> Option<Self> {
        for top in root.ancestors() {
            let packages = packages_under(top);
            let is_own = top == root || packages.iter().any(|package| top.join(&package.folder) == root);
            if is_own && !packages.is_empty() {
                return Some(Self { top: top.to_owned(), packages });
            }
            if top.join(".git").exists() {
                break;
            }
        }
        None
    }

    /// Returns the absolute path of a package's folder, or for an empty one the top's.
    pub fn path_of(&self, folder: &str) -> PathBuf {
        path_of(folder, &self.top)
    }

    /// Returns the absolute path of each package, and then the top's.
    pub fn folders(&self) -> Vec<PathBuf> {
        let packages = self.packages.iter().map(|package| self.top.join(&package.folder));
        packages.chain([self.top.clone()]).collect()
    }

    pub fn package_named(&self, name: &str) -> Option<&Package> {
        self.packages.iter().find(|package| package.name.as_deref() == Some(name))
    }

    /// Returns the innermost package that holds this path from the top.
    pub fn package_of(&self, path: &str) -> Option<&Package> {
        Path::new(path).ancestors().find_map(|folder| {
            let folder = folder.to_str()?;
            let index = self.packages.binary_search_by(|package| package.folder.as_str().cmp(folder));
            Some(&self.packages[index.ok()?])
        })
    }
}

/// Returns the top of the monorepo that `root` is a package of, or else `root` itself.
pub fn top_of(root: &Path) -> PathBuf {
    match Monorepo::around(root) {
        Some(monorepo) => monorepo.top,
        None => root.to_owned(),
    }
}

/// Returns what the project at `root` calls the absolute `path`, or `None` if that lies outside `top`.
pub fn name_of(path: &Path, root: &Path, top: &Path) -> Option<String> {
    if let Ok(inside) = path.strip_prefix(root) {
        return inside.to_str().map(str::to_owned);
    }
    let from_top = path.strip_prefix(top).ok()?.to_str()?;
    let depth = root.strip_prefix(top).ok()?.components().count();
    Some(format!("{}{from_top}", "../".repeat(depth)).trim_end_matches('/').to_owned())
}

/// Returns the absolute path of what the project at `root` calls `name`. No link is followed.
pub fn path_of(name: impl AsRef<Path>, root: &Path) -> PathBuf {
    let mut path = root.to_owned();
    for part in name.as_ref().components() {
        match part {
            Component::ParentDir => drop(path.pop()),
            Component::CurDir => {}
            part => path.push(part),
        }
    }
    path
}

fn packages_under(top: &Path) -> Vec<Package> {
    let patterns = declared_patterns(top);
    let is_nx = top.join("nx.json").is_file();
    let (excluded, included): (Vec<_>, Vec<_>) =
        patterns.iter().map(String::as_str).partition(|pattern| pattern.starts_with('!'));
    let mut depth = if is_nx { MAX_PACKAGE_DEPTH } else { 0 };
    for pattern in &included {
        let needed = if pattern.contains("**") { MAX_PACKAGE_DEPTH } else { pattern.split('/').count() };
        depth = depth.max(needed);
    }
    if depth == 0 {
        return Vec::new();
    }
    let included = glob_set(&included);
    let excluded = glob_set(&excluded);

    let mut packages = Vec::new();
    for folder in folders_under(top, depth) {
        let path = top.join(&folder);
        let is_listed =
            included.is_match(&folder) && !excluded.is_match(&folder) && path.join("package.json").is_file();
        if is_listed || is_nx && path.join("project.json").is_file() {
            let name = json_in(&path.join("package.json"))["name"].as_str().map(str::to_owned);
            packages.push(Package { folder, name });
        }
    }
    packages.sort_by(|a, b| a.folder.cmp(&b.folder));
    packages
}

fn declared_patterns(top: &Path) -> Vec<String> {
    #[derive(Deserialize)]
    struct PnpmWorkspace {
        packages: Vec<String>,
    }
    if let Ok(text) = std::fs::read_to_string(top.join("pnpm-workspace.yaml"))
        && let Ok(PnpmWorkspace { packages }) = serde_saphyr::from_str(without_bom(&text))
    {
        return packages;
    }
    let manifest = json_in(&top.join("package.json"));
    let workspaces = &manifest["workspaces"];
    // Yarn and Bun also take an object that holds the list.
    let list = workspaces.as_array().or(workspaces["packages"].as_array());
    list.into_iter().flatten().filter_map(Value::as_str).map(str::to_owned).collect()
}

/// A file that is missing or broken counts as empty. The guard says what is wrong with it.
pub fn json_in(file: &Path) -> Value {
    let text = std::fs::read_to_string(file).unwrap_or_default();
    serde_json::from_str(without_bom(&text)).unwrap_or_default()
}

fn glob_set(patterns: &[&str]) -> GlobSet {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let pattern = pattern.trim_start_matches('!').replace('\\', "/");
        let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
        // To a package manager, `tools/**` stands for `tools` itself too.
        for spelling in [pattern, pattern.trim_end_matches("/**")] {
            if let Ok(glob) = GlobBuilder::new(spelling).literal_separator(true).build() {
                set.add(glob);
            }
        }
    }
    set.build().unwrap_or_default()
}

/// Returns their paths from `top`. Installed packages, tools' output and links are left out.
fn folders_under(top: &Path, depth: usize) -> Vec<String> {
    let mut found = Vec::new();
    let mut queue = vec![(String::new(), 0)];
    while let Some((parent, level)) = queue.pop() {
        for entry in top.join(&parent).read_dir().into_iter().flatten().flatten() {
            let Ok(name) = entry.file_name().into_string() else { continue };
            let is_skipped = name.starts_with('.') || name == "node_modules" || is_generated(&name);
            if is_skipped || !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                continue;
            }
            let folder = format!("{parent}{name}");
            if level + 1 < depth {
                queue.push((format!("{folder}/"), level + 1));
            }
            found.push(folder);
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn lay_out(files: &[(&str, &str)]) -> tempfile::TempDir {
        let top = tempfile::tempdir().unwrap();
        let manifests = ["apps/web", "apps/old", "apps/web/fixtures/tiny", "ui", "apps/web/node_modules/a"]
            .map(|folder| format!("{folder}/package.json"));
        let empty = manifests.iter().map(|path| (path.as_str(), "{}"));
        for (path, text) in empty.chain(files.iter().copied()) {
            let path = top.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        top
    }

    fn folders(root: &Path) -> Vec<String> {
        let packages = Monorepo::around(root).map(|monorepo| monorepo.packages).unwrap_or_default();
        packages.into_iter().map(|package| package.folder).collect()
    }

    #[test]
    fn each_tools_list_gives_the_same_packages_from_the_top_and_from_inside() {
        for files in [
            &[("package.json", r#"{ "workspaces": ["apps/*", "./ui/", "!apps/old"] }"#)][..],
            &[("package.json", "\u{feff}{ \"workspaces\": { \"packages\": [\"apps\\\\web\", \"ui/**\"] } }")],
            &[(
                "pnpm-workspace.yaml",
                "\u{feff}packages:\r\n  - 'apps/*' # Apps\r\n  - ui\r\n  - '!**/old'\r\n",
            )],
            &[("nx.json", "{}"), ("apps/web/project.json", "{}"), ("ui/project.json", "{}")],
        ] {
            let top = lay_out(files);
            assert_eq!(folders(top.path()), ["apps/web", "ui"], "{files:?}");
            assert_eq!(top_of(&top.path().join("apps/web")), top.path());
            // A folder that the list leaves out is a project of its own.
            assert!(folders(&top.path().join("apps/old")).is_empty());
        }
    }

    #[test]
    fn a_file_of_settings_alone_makes_no_monorepo_and_a_repository_is_no_package() {
        assert!(folders(lay_out(&[("pnpm-workspace.yaml", "allowBuilds: {}")]).path()).is_empty());
        let top = lay_out(&[("package.json", r#"{ "workspaces": ["ui"] }"#), ("ui/.git", "")]);
        assert!(folders(&top.path().join("ui")).is_empty());
    }

    #[test]
    fn a_file_belongs_to_the_innermost_package() {
        let top = lay_out(&[("package.json", r#"{ "workspaces": ["apps/**"] }"#)]);
        let monorepo = Monorepo::around(top.path()).unwrap();
        let owner = |path| monorepo.package_of(path).map(|package| package.folder.as_str());
        assert_eq!(owner("apps/web/fixtures/tiny/a.ts"), Some("apps/web/fixtures/tiny"));
        assert_eq!(owner("apps/web/fixtures/a.ts"), Some("apps/web"));
        assert_eq!(owner("apps/website/a.ts"), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_path_has_a_name_exactly_if_it_is_under_the_top(given in "((\\.\\.|\\.|apps|web|top)/){0,6}a") {
            let top = Path::new("/top");
            let root = Path::new("/top/apps/web");
            let path = path_of(&given, root);
            let name = name_of(&path, root, top);
            prop_assert_eq!(name.is_some(), path.starts_with(top));
            if let Some(name) = name {
                prop_assert_eq!(path_of(name, root), path);
            }
        }
    }
}
