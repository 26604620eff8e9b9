//! Everything that a module exports, through its `export *` statements and any cycle among them.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use crate::Guard;
use crate::resolve::Target;

#[derive(Debug, Default)]
pub(crate) struct AllExports {
    pub(crate) names: BTreeSet<String>,
    /// There may be more.
    pub(crate) open: bool,
}

impl AllExports {
    pub(crate) fn may_have(&self, name: &str) -> bool {
        self.open || self.names.contains(name)
    }
}

impl Guard {
    pub(crate) fn all_exports(&self, entry: &Path) -> AllExports {
        let mut all = AllExports::default();
        let (mut queue, mut seen) = (vec![entry.to_owned()], HashSet::new());
        while let Some(path) = queue.pop() {
            if !seen.insert(path.clone()) {
                continue;
            }
            let module = self.module(&path);
            all.open |= module.exports.open;
            all.names.extend(
                module.exports.names.iter().filter(|name| path == entry || *name != "default").cloned(),
            );
            for specifier in &module.exports.stars {
                match self.resolve(&path, specifier) {
                    Target::File(next) => queue.push(next),
                    _ => all.open = true,
                }
            }
        }
        all
    }
}
