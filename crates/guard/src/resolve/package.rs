//! Packages: installed, or in the same workspace.

use std::path::{Path, PathBuf};

use super::{Entry, Target, matches_pattern};
use crate::manifest::types_package;
use crate::paths::{file_name, is_installed};
use crate::scope::Scope;
use crate::{Guard, Manifest};

impl Guard {
    pub(super) fn resolve_package(&self, from: &Path, scope: &Scope, name: &str, specifier: &str) -> Target {
        // Every file of a package sees the same packages, and a large project asks often.
        let key = (scope.folder.clone(), specifier.to_owned());
        self.caches.packages.get(&key, || {
            let package = |entry| Target::Package { name: name.to_owned(), entry };
            match self.resolvers.types(from, specifier).or_else(|| self.resolvers.code(from, specifier)) {
                Some(path) if is_installed(&path) => package(Entry::File(path)),
                // What a workspace package has built may be older than its source.
                Some(path) if self.is_generated(&path) => Target::Unknown,
                Some(path) => Target::File(path),
                None => match self.installed(&scope.folder, name) {
                    Some(folder) => package(self.absent_entry(&folder, &specifier[name.len()..])),
                    None if self.installed(&scope.folder, &types_package(name)).is_some() => {
                        package(Entry::Unknown)
                    }
                    None => self.in_workspace(scope, name, specifier).unwrap_or(package(Entry::NotInstalled)),
                },
            }
        })
    }

    /// The folder of a package, as Node would find it from `folder`.
    pub(crate) fn installed(&self, folder: &Path, package: &str) -> Option<PathBuf> {
        let mut places = folder.ancestors().map(|above| above.join("node_modules").join(package));
        places.find(|place| self.manifest_in(place).is_some())
    }

    /// Why `subpath` of the package in `folder` led to no file.
    fn absent_entry(&self, folder: &Path, subpath: &str) -> Entry {
        let Some(manifest) = self.manifest_in(folder) else { return Entry::Unknown };
        let real = folder.canonicalize().unwrap_or(folder.to_owned());
        let wanted = format!(".{subpath}");
        let is_missing = match manifest.subpaths() {
            Some(offered) if offered.contains(&wanted.as_str()) => false,
            Some(offered) if !offered.iter().any(|key| matches_pattern(key, &wanted)) => {
                !offered.iter().any(|key| key.ends_with('/') && wanted.starts_with(key))
            }
            Some(_) => is_installed(&real) || !is_built(&manifest),
            None => {
                !subpath.is_empty() && (is_installed(&real) || !self.is_generated(&real.join(&wanted[2..])))
            }
        };
        if is_missing { Entry::NoSuchPath } else { Entry::Unknown }
    }

    /// A sibling package that no install has linked yet.
    fn in_workspace(&self, scope: &Scope, name: &str, specifier: &str) -> Option<Target> {
        // npm and Yarn link every sibling; pnpm only those that are declared.
        if !scope.declares(name) && !scope.manifests.iter().any(|manifest| manifest.has_workspaces) {
            return None;
        }
        let (folder, manifest) =
            self.own_packages().find(|(_, manifest)| manifest.name.as_deref() == Some(name))?;
        let (inside, subpath) = (folder.join("package.json"), &specifier[name.len()..]);
        let own_name = if manifest.exports.is_null() { format!(".{subpath}") } else { specifier.to_owned() };
        Some(
            match self.resolvers.types(&inside, &own_name).or_else(|| self.resolvers.code(&inside, &own_name))
            {
                Some(path) if self.is_generated(&path) => Target::Unknown,
                Some(path) => Target::File(path),
                None => Target::Package { name: name.to_owned(), entry: self.absent_entry(&folder, subpath) },
            },
        )
    }

    /// Each package.json of the project, with its folder.
    pub(crate) fn own_packages(&self) -> impl Iterator<Item = (PathBuf, std::sync::Arc<Manifest>)> {
        let manifests = self.files().iter().filter(|file| file_name(file) == "package.json");
        manifests.filter_map(|file| {
            let folder = self.absolute(file).parent()?.to_owned();
            self.manifest_in(&folder).map(|manifest| (folder, manifest))
        })
    }
}

/// Its `exports` lead to files that only a build makes.
fn is_built(manifest: &Manifest) -> bool {
    let exports = manifest.exports.to_string();
    ["./dist/", "./build/", "./lib/", "./out/"].iter().any(|output| exports.contains(output))
}
