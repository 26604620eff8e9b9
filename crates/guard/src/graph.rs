//! Who imports whom. Each file's edges are kept until that file, or the set of files, changes.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use frontagent_sdd::is_spec_name;
use rayon::prelude::*;

use crate::check::in_parallel;
use crate::guard::is_config;
use crate::module::Origin;
use crate::paths::is_declarations;
use crate::resolve::Target;
use crate::{Guard, package_name};

pub struct Imports {
    pub importer: String,
    pub files: Vec<String>,
    /// Those that it reaches by their names, and not as files of the project. They may be unbuilt, or not installed.
    pub packages: Vec<String>,
    /// One of its imports leads nowhere.
    pub is_dangling: bool,
}

#[derive(Default)]
pub(crate) struct Edges {
    /// Each imported file, and whether its exports are passed on.
    pub(crate) targets: Vec<(PathBuf, bool)>,
    /// An import leads nowhere, which a new file could change.
    pub(crate) dangling: bool,
}

impl Edges {
    /// Whether they still hold once the file `path` has come or gone. A new `a.ts` hides `a/index.ts`.
    pub(crate) fn outlives(&self, path: &Path) -> bool {
        let bare = path.with_extension("");
        !self.dangling && self.targets.iter().all(|(target, _)| !target.with_extension("").starts_with(&bare))
    }
}

impl Guard {
    /// The files whose diagnostics may differ now that `changed` have been written or deleted.
    pub fn affected_by(&self, changed: &[String]) -> BTreeSet<String> {
        if changed.iter().any(|file| is_config(file) || is_spec_name(file) || is_declarations(file)) {
            return self.files().clone();
        }
        let mut affected: BTreeSet<_> =
            self.importers(changed).into_iter().chain(changed.iter().cloned()).collect();
        if changed.iter().any(|file| !self.absolute(file).exists()) {
            let dangling = self.all_edges().into_iter().filter(|(_, edges)| edges.dangling);
            affected.extend(dangling.map(|(file, _)| file.clone()));
        }
        affected
    }

    fn all_edges(&self) -> Vec<(&String, Arc<Edges>)> {
        let sources = self.files().par_iter().filter(|file| Self::sees_imports(file));
        in_parallel(|| sources.map(|file| (file, self.edges(file))).collect())
    }

    /// The files that a change to the exports of `files` could break, through barrels too.
    pub fn importers(&self, files: &[String]) -> Vec<String> {
        let edges = self.all_edges();
        let mut importers_of = HashMap::<_, Vec<_>>::new();
        for (file, edges) in &edges {
            for (target, passes_on) in &edges.targets {
                importers_of.entry(target).or_default().push((*file, *passes_on));
            }
        }
        let mut queue: Vec<_> = files.iter().map(|file| self.absolute(file)).collect();
        let mut found = BTreeSet::new();
        while let Some(target) = queue.pop() {
            for (importer, passes_on) in importers_of.remove(&target).unwrap_or_default() {
                found.insert(importer.clone());
                queue.extend(passes_on.then(|| self.absolute(importer)));
            }
        }
        found.into_iter().collect()
    }

    /// For each file of the project, and each of another package that it uses, those that import it.
    pub(crate) fn importers_by_file(&self) -> HashMap<String, Vec<String>> {
        let mut importers = HashMap::<String, Vec<_>>::new();
        let mut queue: Vec<_> =
            self.all_edges().into_iter().rev().map(|(file, edges)| (file.clone(), edges)).collect();
        while let Some((file, edges)) = queue.pop() {
            for target in edges.targets.iter().filter_map(|(target, _)| self.relative(target)) {
                let is_new_sibling = target.starts_with("../") && !importers.contains_key(&target);
                if is_new_sibling && Self::sees_imports(&target) {
                    queue.push((target.clone(), self.edges(&target)));
                }
                importers.entry(target).or_default().push(file.clone());
            }
        }
        importers
    }

    /// Returns what each file imports.
    pub fn imports(&self) -> Vec<Imports> {
        let mut all = Vec::new();
        for (file, edges) in self.all_edges() {
            let path = self.absolute(file);
            let module = self.module(&path);
            let by_name =
                module.imports.iter().filter(|import| !matches!(self.target(&path, import), Target::File(_)));
            let packages = by_name.filter_map(|import| package_name(&import.specifier));
            all.push(Imports {
                importer: file.clone(),
                is_dangling: edges.dangling,
                files: edges.targets.iter().filter_map(|(target, _)| self.relative(target)).collect(),
                packages: packages.map(str::to_owned).collect(),
            });
        }
        all
    }

    fn edges(&self, file: &str) -> Arc<Edges> {
        self.caches.edges.get(file, || {
            let (path, mut edges) = (self.absolute(file), Edges::default());
            let module = self.module(&path);
            for import in &module.imports {
                let is_origin = |origin: &Origin| matches!(origin, Origin::From { specifier, .. } if *specifier == import.specifier);
                let passes_on = || import.re_export || module.exports.origins.values().any(is_origin);
                match self.target(&path, import) {
                    Target::File(target) => edges.targets.push((target, passes_on())),
                    target => edges.dangling |= target == Target::Missing,
                }
            }
            Arc::new(edges)
        })
    }
}
