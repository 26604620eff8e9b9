//! The project as it is, beside its base.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use frontagent_guard::Manifest;
use frontagent_mcp_kit::file::is_lockfile;
use frontagent_mcp_kit::generated::is_generated;

use crate::tree::{Entry, Tree};

/// By path, what each file that may have changed held in the base. `None` for a file that the base lacks.
pub type Originals = BTreeMap<String, Option<Original>>;

#[derive(Debug, Clone)]
pub struct Original {
    /// A file that holds its content.
    pub copy: PathBuf,
    /// Its mode, where that is not the copy's own.
    pub mode: Option<u32>,
}

pub struct Change {
    pub tree: Tree,
    /// `None` where there can be no base.
    pub base: Option<Tree>,
    /// Those that were added, edited or deleted, apart from tools' output. With no base, all the files.
    pub files: Vec<String>,
    /// The base needs other packages than those that are installed.
    pub base_needs_install: bool,
}

impl Change {
    pub fn new(mut tree: Tree, originals: Option<&Originals>) -> Self {
        let Some(originals) = originals else {
            let files = tree.paths().map(str::to_owned).collect();
            return Self { tree, base: None, files, base_needs_install: false };
        };
        let mut base = tree.clone();
        let mut files = Vec::new();
        for (path, original) in originals {
            let key = tree.key_of(path);
            let then = original.as_ref().and_then(|original| {
                Some(Entry { mode: original.mode, ..Entry::of(original.copy.clone(), true)? })
            });
            let now = tree.files.get_mut(&key);
            if now.as_ref().map(|entry| &entry.hash) == then.as_ref().map(|entry| &entry.hash) {
                continue;
            }
            if let Some(now) = now {
                now.counts = true;
            }
            match then {
                Some(then) => base.files.insert(key, then),
                None => base.files.remove(&key),
            };
            if !is_generated(path) || path.contains("__generated__") {
                files.push(path.clone());
            }
        }
        // Code that was made from the new schema would give the base the change's own faults.
        if files.iter().any(|path| is_schema(path)) {
            base.files.retain(|path, entry| entry.counts || !path.contains("generated"));
        }
        let base_needs_install = needs_other_packages(&base, &tree, &files);
        Self { tree, base: Some(base), files, base_needs_install }
    }

    /// Returns the change as the package in `folder` sees it, with only those files, by their paths from the top, that
    /// `bears_on_it`. A new package has no base.
    pub fn seen_from(&self, folder: &str, bears_on_it: impl Fn(&str) -> bool) -> Self {
        let tree = self.tree.seen_from(folder);
        let mut base = self.base.as_ref().map(|base| base.seen_from(folder));
        base.take_if(|base| tree.has("package.json") && !base.has("package.json"));
        let mut files = Vec::new();
        for file in &self.files {
            let from_top = self.tree.key_of(file);
            if bears_on_it(&from_top) {
                files.push(tree.in_project(&from_top));
            }
        }
        Self { tree, base, files, base_needs_install: self.base_needs_install }
    }

    /// By its old path, the new path of each file that was moved, whether or not it was edited too.
    pub fn moves(&self) -> HashMap<String, String> {
        let Some(base) = &self.base else { return HashMap::new() };
        let name =
            |path: &str| path.rsplit('/').next().unwrap_or_default().split('.').next().map(str::to_owned);
        let hash = |tree: &Tree, path: &str| Some(tree.files.get(&tree.key_of(path))?.hash.clone());
        let added: Vec<_> = self.files.iter().filter(|path| !base.has(path)).collect();
        let deleted: Vec<_> = self.files.iter().filter(|path| !self.tree.has(path)).collect();
        let by_content: HashMap<_, _> = added.iter().map(|path| (hash(&self.tree, path), *path)).collect();
        let by_name: HashMap<_, _> = added.iter().map(|path| (name(path), *path)).collect();

        let mut moves = HashMap::new();
        for old in &deleted {
            let only_one = if added.len() == 1 && deleted.len() == 1 { added.first() } else { None };
            if let Some(new) = by_content.get(&hash(base, old)).or(by_name.get(&name(old))).or(only_one) {
                moves.insert((*old).clone(), (*new).clone());
            }
        }
        moves
    }
}

/// The base doesn't need other packages if the change only added some.
fn needs_other_packages(base: &Tree, tree: &Tree, changed: &[String]) -> bool {
    changed.iter().any(|path| {
        let Some(then) = base.text(path) else { return path.ends_with(".lockb") };
        let now = tree.text(path).unwrap_or_default();
        if is_lockfile(path) {
            return !holds_every_line(&now, &then);
        }
        let packages = |text: &str| Manifest::parse(text).unwrap_or_default().dependencies;
        path.ends_with("package.json") && {
            let now = packages(&now);
            packages(&then).iter().any(|(name, range)| now.get(name) != Some(range))
        }
    })
}

fn is_schema(path: &str) -> bool {
    [".graphql", ".gql", ".proto", ".prisma", "openapi", "swagger"].iter().any(|mark| path.contains(mark))
}

fn holds_every_line(text: &str, other: &str) -> bool {
    let mut counts = HashMap::<&str, i64>::new();
    for (lines, step) in [(text.lines(), 1), (other.lines(), -1)] {
        for line in lines {
            *counts.entry(line.trim().trim_end_matches(',')).or_default() += step;
        }
    }
    counts.values().all(|count| *count >= 0)
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use super::*;
    use crate::originals_in_git;

    fn change_of(project: &Project, folder: &str) -> Change {
        let root = project.path(folder).canonicalize().unwrap();
        let originals = originals_in_git(&root, None, &project.path("../originals")).unwrap();
        Change::new(Tree::read(&root), originals.as_ref())
    }

    #[test]
    fn edits_moves_and_untracked_files_are_the_change_and_output_is_not() {
        let project = Project::with(&[("a.ts", "1"), ("b.ts", "2"), ("c.ts", "3")]);
        project.commit();
        project.write(".git/info/exclude", "*.local\n");
        let before = change_of(&project, ".");
        project.write("notes.local", "Ignored");
        project.write("c.ts", "3");
        assert_eq!(change_of(&project, ".").tree.id(), before.tree.id());

        project.git("mv b.ts moved.ts");
        for path in ["a.ts", "new.ts", "dist/app.js"] {
            project.write(path, "4");
        }
        let change = change_of(&project, ".");
        assert_eq!(change.files, ["a.ts", "b.ts", "moved.ts", "new.ts"]);
        assert_eq!(change.moves(), [("b.ts".to_owned(), "moved.ts".to_owned())].into());
        assert_eq!(change.base.unwrap().id(), before.tree.id());
    }

    #[test]
    fn a_sibling_package_is_a_part_of_the_change() {
        let project = Project::with(&[
            ("pnpm-workspace.yaml", "packages: [apps/*]"),
            ("apps/web/package.json", "{}"),
            ("ui/b.ts", "2"),
        ]);
        project.commit();
        project.write("ui/b.ts", "3");
        let change = change_of(&project, "apps/web");
        assert_eq!(change.files, ["../../ui/b.ts"]);
        assert_eq!(change.base.unwrap().text("../../ui/b.ts").unwrap(), "2");
    }

    #[test]
    fn ignored_code_tells_two_trees_apart_and_is_not_the_bases_once_its_schema_has_changed() {
        let project = Project::with(&[("openapi.yaml", "1")]);
        project.commit();
        project.write(".git/info/exclude", "generated\n");
        project.write("generated/api.ts", "1");
        let before = change_of(&project, ".");
        assert!(before.base.unwrap().has("generated/api.ts"));
        project.write("generated/api.ts", "2");
        assert_ne!(change_of(&project, ".").tree.id(), before.tree.id());
        project.write("openapi.yaml", "2");
        assert!(!change_of(&project, ".").base.unwrap().has("generated/api.ts"));
    }

    #[test]
    fn the_base_needs_its_own_packages_unless_some_were_only_added() {
        let project = Project::with(&[("yarn.lock", "a@1\nb@1\n")]);
        project.commit();
        for (lockfile, needs_install) in [("a@1\nb@1\nc@1\n", false), ("a@2\nb@1\n", true)] {
            project.write("yarn.lock", lockfile);
            assert_eq!(change_of(&project, ".").base_needs_install, needs_install);
        }
    }
}
