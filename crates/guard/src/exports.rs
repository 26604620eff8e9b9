//! Everything that a module exports, through its `export *` statements and any cycle among them.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Guard;
use crate::module::{Exports, Module, NAMESPACE, Origin};
use crate::paths::{is_declarations, is_installed, normalized};

#[derive(Debug, Default)]
pub(crate) struct AllExports {
    pub(crate) names: BTreeSet<String>,
    /// For each name that is passed on, the file that does so.
    passed_on_by: FxHashMap<String, Arc<Path>>,
    /// There may be more.
    pub(crate) open: bool,
    /// A default import is the module itself.
    pub(crate) assigned: bool,
}

impl AllExports {
    pub(crate) fn may_have(&self, name: &str) -> bool {
        self.open || self.has(name)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.names.contains(name) || self.assigned && name == "default"
    }

    /// Of a `declare module`, whose parts `blocks` finds by name.
    pub(crate) fn declared<'e>(specifier: &str, blocks: impl Fn(&str) -> Vec<&'e Exports>) -> Self {
        let mut all = Self { assigned: true, ..Self::default() };
        let (mut queue, mut seen) = (vec![specifier], FxHashSet::default());
        while let Some(name) = queue.pop() {
            let parts = if seen.insert(name) { blocks(name) } else { continue };
            all.open |= parts.is_empty();
            for part in parts {
                all.open |= part.open;
                all.names.extend(part.names.iter().cloned());
                queue.extend(part.stars.iter().map(String::as_str));
            }
        }
        all
    }
}

impl Guard {
    /// What `specifier` offers, given that it led to `entry`.
    pub(crate) fn exports_as(&self, entry: &Path, specifier: &str) -> Arc<AllExports> {
        let module = self.module(entry);
        if !module.exports.open || module.ambient.blocks(specifier).is_empty() {
            return self.all_exports(entry);
        }
        // The types of some packages are one script that declares each of their modules.
        let declared = || Arc::new(AllExports::declared(specifier, |name| module.ambient.blocks(name)));
        self.caches.package_exports.get(&entry.join(specifier), declared)
    }

    pub(crate) fn all_exports(&self, entry: &Path) -> Arc<AllExports> {
        let cache = if is_installed(entry) { &self.caches.package_exports } else { &self.caches.own_exports };
        cache.get(entry, || Arc::new(self.gather_exports(entry)))
    }

    fn gather_exports(&self, entry: &Path) -> AllExports {
        let mut all = AllExports::default();
        let (mut queue, mut seen) = (VecDeque::from([entry.to_owned()]), FxHashSet::default());
        while let Some(path) = queue.pop_front() {
            if !seen.insert(path.clone()) {
                continue;
            }
            let (module, shared) = (self.module(&path), Arc::<Path>::from(path.as_path()));
            let exports = &module.exports;
            all.open |= exports.open;
            all.assigned |= exports.assigned && path == entry;
            for name in
                exports.names.iter().filter(|name| path == entry || all.assigned || *name != "default")
            {
                if all.names.insert(name.clone())
                    && matches!(exports.origins.get(name), Some(Origin::From { .. }))
                {
                    all.passed_on_by.insert(name.clone(), shared.clone());
                }
            }
            for specifier in &exports.stars {
                match self.entry(&path, specifier) {
                    Some(next) => queue.push_back(next),
                    None => all.open |= !self.is_missing(&path, specifier),
                }
            }
            if exports.assigned {
                self.add_merged(&mut all, &path, &module);
            }
        }
        all
    }

    /// What the files that an `export =` refers to add to it, as those of lodash do.
    fn add_merged(&self, all: &mut AllExports, path: &Path, module: &Module) {
        for other in &module.ambient.paths {
            let other = self.module(&normalized(&path.with_file_name("").join(other)));
            for declared in other.ambient.modules.iter().filter(|declared| declared.name.starts_with('.')) {
                let shapes = declared
                    .interfaces
                    .iter()
                    .filter(|(name, _)| Some(name) == module.exports.shape.as_ref());
                for part in shapes.map(|(_, members)| members).chain([&declared.exports]) {
                    all.open |= part.open;
                    all.names.extend(part.names.iter().cloned());
                }
            }
        }
    }

    /// If the export `name` is a whole module, the file and the specifier that import that module.
    pub(crate) fn module_behind(
        &self,
        from: &Path,
        specifier: &str,
        name: &str,
    ) -> Option<(PathBuf, String)> {
        let (mut from, mut specifier, mut name) = (from.to_owned(), specifier.to_owned(), name.to_owned());
        let mut seen = FxHashSet::default();
        while name != NAMESPACE {
            let entry =
                self.entry(&from, &specifier).filter(|entry| seen.insert((entry.clone(), name.clone())))?;
            let exports = self.all_exports(&entry);
            if name == "default" && exports.assigned && !exports.names.contains("default") {
                // Code may hang more on a CommonJS object than it shows; declarations list it all.
                return is_declarations(&entry.to_string_lossy()).then_some((from, specifier));
            }
            from = exports.passed_on_by.get(&name)?.to_path_buf();
            let Origin::From { specifier: next, name: there } =
                self.module(&from).exports.origins.get(&name)?.clone()
            else {
                return None;
            };
            (specifier, name) = (next, there);
        }
        Some((from, specifier))
    }
}
