//! Who imports whom. Each file's edges are kept until that file, or the set of files, changes.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use crate::Guard;
use crate::parse::is_checked;
use crate::resolve::Target;

#[derive(Default)]
pub(crate) struct Edges {
    /// Each imported file, and whether its exports are passed on.
    pub(crate) targets: Vec<(PathBuf, bool)>,
    /// An import leads nowhere, which a new file could change.
    pub(crate) dangling: bool,
}

impl Guard {
    /// The files that a change to the exports of `files` could break, through barrels too.
    pub fn importers(&self, files: &[String]) -> Vec<String> {
        let sources = self.files().par_iter().filter(|file| is_checked(file));
        let edges: Vec<_> = sources.map(|file| (file, self.edges(file))).collect();
        let mut importers_of = HashMap::<_, Vec<_>>::new();
        for (file, edges) in &edges {
            for (target, passes_on) in &edges.targets {
                importers_of.entry(target).or_default().push((*file, *passes_on));
            }
        }
        let mut queue: Vec<_> = files.iter().map(|file| self.root.join(file)).collect();
        let mut found = BTreeSet::new();
        while let Some(target) = queue.pop() {
            for (importer, passes_on) in importers_of.remove(&target).unwrap_or_default() {
                found.insert(importer.clone());
                queue.extend(passes_on.then(|| self.root.join(importer)));
            }
        }
        found.into_iter().collect()
    }

    fn edges(&self, file: &str) -> Arc<Edges> {
        self.edges.get(file, || {
            let (path, mut edges) = (self.root.join(file), Edges::default());
            for import in &self.module(&path).imports {
                match self.resolve(&path, &import.specifier) {
                    Target::File(target) => edges.targets.push((target, import.re_export)),
                    target => edges.dangling |= target == Target::Missing,
                }
            }
            Arc::new(edges)
        })
    }
}
