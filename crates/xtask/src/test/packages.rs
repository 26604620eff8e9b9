//! The workspace's packages, and which of them use which.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::Deserialize;

use crate::shell::{Run, command};

const SERVERS: &[&str] = &["frontagent-mcp-file", "frontagent-mcp-shell", "frontagent-mcp-web"];

/// Each pair is a package, and the packages whose programs its tests start. Cargo doesn't know of these uses.
const STARTS: [(&str, &[&str]); 5] = [
    ("frontagent", SERVERS),
    ("frontagent-studio", SERVERS),
    ("frontagent-example-skills", SERVERS),
    ("frontagent-mcp-web", &["frontagent-mcp-shell"]),
    ("xtask", &["frontagent", "frontagent-studio"]),
];

/// Folders that belong to a package although they are outside it.
const OUTLYING: [(&str, &str); 7] = [
    ("skills", "frontagent-skills"),
    ("sdd", "frontagent-sdd"),
    ("examples", "frontagent-testkit"),
    ("agent-skills", "frontagent"),
    ("action", "frontagent"),
    ("action.yml", "frontagent"),
    ("docs/tutorial.md", "frontagent"),
];

/// As `cargo metadata` prints them.
#[derive(Deserialize)]
pub(super) struct Packages {
    packages: Vec<Package>,
    workspace_root: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: PathBuf,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
}

/// The package that a file is part of.
pub(super) struct Owner<'a> {
    pub(super) package: &'a str,
    /// The file is in the package's `tests` folder, so no other package depends on it.
    pub(super) is_test: bool,
}

impl Packages {
    pub(super) fn of_workspace() -> anyhow::Result<Self> {
        let mut metadata = command("cargo metadata --no-deps --format-version=1");
        let printed = metadata.stderr(std::process::Stdio::inherit()).read()?;
        serde_json::from_str(&printed).context("cargo can't list the workspace's packages")
    }

    pub(super) fn names(&self) -> BTreeSet<String> {
        self.packages.iter().map(|package| package.name.clone()).collect()
    }

    /// `file` is relative to the repository.
    pub(super) fn owner_of(&self, file: &str) -> Option<Owner<'_>> {
        let path = self.workspace_root.join(file);
        for package in &self.packages {
            if let Some(folder) = package.manifest_path.parent()
                && let Ok(inside) = path.strip_prefix(folder)
            {
                return Some(Owner { package: &package.name, is_test: inside.starts_with("tests") });
            }
        }
        let (_, package) = OUTLYING.iter().find(|(folder, _)| Path::new(file).starts_with(folder))?;
        Some(Owner { package, is_test: false })
    }

    /// The package, and all that use it, however indirectly.
    pub(super) fn with_users(&self, name: &str) -> BTreeSet<String> {
        let mut found = BTreeSet::from([name.to_owned()]);
        let mut unvisited = vec![name];
        while let Some(used) = unvisited.pop() {
            for package in &self.packages {
                if package.uses(used) && found.insert(package.name.clone()) {
                    unvisited.push(&package.name);
                }
            }
        }
        found
    }
}

impl Package {
    fn uses(&self, other: &str) -> bool {
        let links_it = self.dependencies.iter().any(|dependency| dependency.name == other);
        let starts_it = STARTS.iter().any(|(user, started)| *user == self.name && started.contains(&other));
        links_it || starts_it
    }
}

#[test]
fn the_tables_name_packages_that_exist() {
    let names = Packages::of_workspace().unwrap().names();
    let mut named: Vec<&str> = OUTLYING.iter().map(|(_, package)| *package).collect();
    for (user, started) in STARTS {
        named.push(user);
        named.extend(started);
    }
    for name in named {
        assert!(names.contains(name), "{name} is no package");
    }
}
