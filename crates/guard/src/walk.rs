//! Which files a project has.

use std::collections::BTreeSet;
use std::path::Path;

use crate::Guard;
use crate::paths::{Kind, file_name, kind};
use crate::rules::sdd;

#[derive(Default)]
pub(crate) struct Listing {
    pub(crate) files: BTreeSet<String>,
    /// Never followed, as one may lead out of the project or in a circle.
    pub(crate) links: Vec<String>,
}

impl Guard {
    /// Every file that is neither hidden nor ignored by git, and the proposed ones.
    pub fn files(&self) -> &BTreeSet<String> {
        &self.listing().files
    }

    pub(crate) fn listing(&self) -> &Listing {
        self.caches.listing.get_or_init(|| {
            let in_repository = self.repository().join(".git").exists();
            let mut walk = ignore::WalkBuilder::new(&self.root);
            walk.ignore(false).require_git(in_repository).parents(in_repository);
            let mut listing = Listing::default();
            for entry in walk.filter_entry(|entry| entry.file_name() != "node_modules").build().flatten() {
                match entry.file_type() {
                    Some(kind) if kind.is_file() => listing.files.extend(self.relative(entry.path())),
                    Some(kind) if kind.is_symlink() => listing.links.extend(self.relative(entry.path())),
                    _ => {}
                }
            }
            listing.files.extend(self.disk.proposed_paths().iter().filter_map(|path| self.relative(path)));
            listing.links.sort();
            listing
        })
    }

    /// The root of the git repository, or else of the project.
    pub(crate) fn repository(&self) -> &Path {
        let find = || self.root.ancestors().find(|folder| folder.join(".git").exists()).map(Path::to_owned);
        self.caches.repository.get_or_init(find).as_deref().unwrap_or(&self.root)
    }

    /// Whether the guard sees the imports of this kind of file.
    pub fn sees_imports(file: &str) -> bool {
        matches!(kind(file), Kind::Script | Kind::Component | Kind::Page | Kind::Style)
    }

    /// Whether `check` has anything to say about this file.
    pub fn covers(&self, file: &str) -> bool {
        let name = file_name(file);
        let is_output = name.contains("-lock.") || name.contains(".min.") || name == "npm-shrinkwrap.json";
        (kind(file) != Kind::Other && !is_output || sdd::judges_path(&self.spec, file))
            && !self.spec.enforcement.excludes(file)
    }

    /// Every file that `check` covers.
    pub fn sources(&self) -> Vec<String> {
        self.files().iter().filter(|file| self.covers(file)).cloned().collect()
    }
}
