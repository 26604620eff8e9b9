//! Which packages of a monorepo use which, and so which of them a change can break.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use frontagent_guard::{Guard, Manifest};
use frontagent_mcp_kit::file::is_lockfile;
use frontagent_mcp_kit::generated::is_generated;
use frontagent_mcp_kit::monorepo::Monorepo;

use crate::entry_points::entry_points;
use crate::{Change, Tree, is_test_file};

/// The folder of the top, which counts as a package here.
const TOP: &str = "";
/// Files at the top that no build, check or page depends on, by the starts of their names.
const INERT_AT_TOP: [&str; 15] = [
    ".changeset/",
    ".claude/",
    ".cursor/",
    ".husky/",
    ".vscode/",
    "docs/",
    ".git",
    ".editorconfig",
    ".dockerignore",
    "Dockerfile",
    "LICENSE",
    "LICENCE",
    "CODEOWNERS",
    "renovate",
    "sdd.y",
];

/// Packages are named by their folders.
pub struct PackageGraph<'a> {
    monorepo: &'a Monorepo,
    change: &'a Change,
    /// What each package uses directly. A file that lies in no package counts as the top's.
    uses: HashMap<&'a str, BTreeSet<&'a str>>,
    /// Each pair of a package and one that it uses only as source, as through an alias.
    source_uses: HashSet<(&'a str, &'a str)>,
    /// The files outside the packages that something imports.
    imported_at_top: HashSet<String>,
    /// The packages that the change can break.
    affected: BTreeSet<&'a str>,
}

/// One package, with the part of a change that bears on it.
pub struct PackageChange {
    /// Its path from the top, which is empty for the top itself.
    pub folder: String,
    pub root: PathBuf,
    pub change: Change,
    /// Another package uses it.
    pub is_used: bool,
    /// The packages that it uses through their output, and that must be built first. Each comes after those that it uses.
    pub builds: Vec<SiblingBuild>,
}

#[derive(Clone)]
pub struct SiblingBuild {
    pub folder: String,
    /// The scripts that build it. There may be none.
    pub scripts: Vec<String>,
    /// The files and folders in it that the build makes.
    pub(crate) outputs: BTreeSet<String>,
}

impl PackageChange {
    /// Returns the part of `change` that bears on the project at `root`, which is all of it outside a monorepo.
    pub fn of(root: &Path, monorepo: Option<&Monorepo>, change: Change) -> Self {
        let Some(monorepo) = monorepo else {
            return Self {
                folder: TOP.to_owned(),
                root: root.to_owned(),
                change,
                is_used: false,
                builds: Vec::new(),
            };
        };
        PackageGraph::new(monorepo, &change.seen_from(TOP, |_| true)).part_for(change.tree.folder())
    }
}

impl<'a> PackageGraph<'a> {
    /// `change` must be seen from the top.
    pub fn new(monorepo: &'a Monorepo, change: &'a Change) -> Self {
        let mut graph = Self {
            monorepo,
            change,
            uses: HashMap::new(),
            source_uses: HashSet::new(),
            imported_at_top: HashSet::new(),
            affected: BTreeSet::new(),
        };
        graph.read_uses();
        graph.find_affected();
        graph
    }

    /// Returns every folder, the top's last.
    pub fn folders(&self) -> Vec<&'a str> {
        self.monorepo.packages.iter().map(|package| package.folder.as_str()).chain([TOP]).collect()
    }

    pub fn is_affected(&self, folder: &str) -> bool {
        self.affected.contains(folder)
    }

    pub fn part_for(&self, folder: &'a str) -> PackageChange {
        let used = self.used_by(folder);
        let bears_on_it = |file: &str| {
            let owner = self.owner_of(file);
            owner == folder || used.contains(&owner) || self.bears_on_all(file)
        };
        let mut builds = Vec::new();
        for sibling in used.iter().filter(|sibling| **sibling != TOP) {
            let may_need_output = |user: &&str| {
                self.uses.get(user).is_some_and(|used| used.contains(sibling))
                    && !self.source_uses.contains(&(*user, *sibling))
            };
            if used.iter().chain([&folder]).any(may_need_output) {
                builds.extend(self.build_of(sibling));
            }
        }
        PackageChange {
            folder: folder.to_owned(),
            root: self.monorepo.path_of(folder),
            change: self.change.seen_from(folder, bears_on_it),
            is_used: self.uses.iter().any(|(user, used)| *user != TOP && used.contains(folder)),
            builds,
        }
    }

    fn owner_of(&self, file: &str) -> &'a str {
        self.monorepo.package_of(file).map_or(TOP, |package| &package.folder)
    }

    /// A package may import another that it doesn't declare, by a hoisted name or by an alias.
    fn read_uses(&mut self) {
        let packages = &self.monorepo.packages;
        let by_name: HashMap<_, _> = packages
            .iter()
            .filter_map(|package| Some((package.name.as_deref()?, &*package.folder)))
            .collect();
        for package in packages {
            let manifest = self.manifest_of(&package.folder);
            let declared = manifest.dependencies.keys().filter_map(|name| by_name.get(name.as_str()));
            self.uses.entry(&package.folder).or_default().extend(declared);
        }
        let entries: HashSet<_> =
            packages.iter().flat_map(|package| self.entries_of(&package.folder)).collect();
        let patterns: Vec<_> = entries.iter().filter_map(|entry| entry.split_once('*')).collect();
        let deleted = self.change.files.iter().filter(|file| !self.change.tree.has(file));
        let shrunk: BTreeSet<_> = deleted.map(|file| self.owner_of(file)).collect();
        let mut named_uses = HashSet::new();
        for imports in Guard::new(&self.monorepo.top, Arc::default()).imports() {
            let user = self.owner_of(&imports.importer);
            for file in imports.files {
                let owner = self.owner_of(&file);
                // A package may offer its source for the types, and its output for the code.
                let is_entry = || {
                    entries.contains(&file)
                        || patterns.iter().any(|(start, end)| file.starts_with(start) && file.ends_with(end))
                };
                if owner != user && is_entry() {
                    named_uses.insert((user, owner));
                }
                self.source_uses.insert((user, owner));
                if owner == TOP {
                    self.imported_at_top.insert(file);
                }
            }
            for used in imports.packages.iter().filter_map(|name| by_name.get(name.as_str())) {
                named_uses.insert((user, *used));
            }
            // An import of a file that the change has deleted no longer shows whose that was.
            if imports.is_dangling {
                self.source_uses.extend(shrunk.iter().map(|owner| (user, *owner)));
            }
        }
        for (user, used) in self.source_uses.union(&named_uses) {
            self.uses.entry(user).or_default().insert(used);
        }
        self.source_uses.retain(|pair| !named_uses.contains(pair));
        for (user, used) in &mut self.uses {
            used.remove(user);
        }
    }

    fn find_affected(&mut self) {
        let files = &self.change.files;
        if self.change.base.is_none() || files.iter().any(|file| self.bears_on_all(file)) {
            self.affected = self.folders().into_iter().collect();
            return;
        }
        let mut users = HashMap::<_, Vec<_>>::new();
        for (user, used) in &self.uses {
            for folder in used {
                users.entry(*folder).or_default().push(*user);
            }
        }
        let mut queue: Vec<_> = files.iter().map(|file| self.owner_of(file)).collect();
        while let Some(folder) = queue.pop() {
            if self.affected.insert(folder) {
                queue.extend(users.remove(folder).unwrap_or_default());
            }
        }
    }

    /// Whether it is a file of the top that any package may depend on with no import, such as a shared config.
    fn bears_on_all(&self, file: &str) -> bool {
        if self.owner_of(file) != TOP {
            return false;
        }
        // A lockfile that has only gained packages changes nothing for those that didn't ask for them.
        if is_lockfile(file) {
            return self.change.base_needs_install;
        }
        let is_inert = file.ends_with(".md")
            || is_test_file(file)
            || INERT_AT_TOP.iter().any(|start| file.starts_with(start));
        // The imports say whom a module bears on, though a config at the very top may be read in other ways too.
        let is_module = file.contains('/') && self.imported_at_top.contains(file);
        !is_inert && !is_module
    }

    /// Returns all that `folder` uses, however indirectly, each after those that it uses itself.
    fn used_by(&self, folder: &'a str) -> Vec<&'a str> {
        let mut order = Vec::new();
        self.add_used(folder, &mut BTreeSet::from([folder]), &mut order);
        order
    }

    fn add_used(&self, folder: &str, seen: &mut BTreeSet<&'a str>, order: &mut Vec<&'a str>) {
        for used in self.uses.get(folder).into_iter().flatten() {
            if seen.insert(used) {
                self.add_used(used, seen, order);
                order.push(used);
            }
        }
    }

    fn manifest_of(&self, folder: &str) -> Manifest {
        let text = self.change.tree.text(&format!("{folder}/package.json")).unwrap_or_default();
        Manifest::parse(&text).unwrap_or_default()
    }

    /// Returns its entry points, by their paths from the top.
    fn entries_of(&self, folder: &str) -> Vec<String> {
        let manifest = self.change.tree.text(&format!("{folder}/package.json")).unwrap_or_default();
        entry_points(&manifest).iter().map(|entry| format!("{folder}/{entry}")).collect()
    }

    /// Returns `None` if the package is used as source, or if its output is there and the change leaves it as it is.
    fn build_of(&self, folder: &str) -> Option<SiblingBuild> {
        let tree = &self.change.tree;
        let mut scripts: Vec<_> = self.manifest_of(folder).scripts.into_keys().collect();
        let has_one_build = scripts.iter().any(|name| name == "build");
        scripts.retain(|name| if has_one_build { name == "build" } else { name.starts_with("build:") });
        scripts.retain(|name| !name.contains("watch"));
        // Some packages commit their `dist`, which is outdated all the same.
        let is_output = |path: &str| !is_source(tree, path) || !scripts.is_empty() && is_generated(path);
        let entries = self.entries_of(folder);
        let outputs: Vec<_> = entries.iter().filter(|entry| is_output(entry)).collect();
        let is_missing = outputs.iter().any(|output| tree.files_matching(output).next().is_none());
        if outputs.is_empty() || !is_missing && !self.is_affected(folder) {
            return None;
        }
        // With no way to build it, only output that is there and has no source beside it can mislead.
        if scripts.is_empty() && (is_missing || outputs.len() < entries.len()) {
            return None;
        }
        let mut names = BTreeSet::new();
        for output in outputs {
            let name = output[folder.len() + 1..].split('/').next().unwrap_or_default();
            let is_plain = !["", ".", ".."].contains(&name) && !name.contains('*');
            if is_plain && is_output(&format!("{folder}/{name}/")) {
                names.insert(name.to_owned());
            }
        }
        Some(SiblingBuild { folder: folder.to_owned(), scripts, outputs: names })
    }
}

/// Whether git holds the entry point, or would.
fn is_source(tree: &Tree, entry: &str) -> bool {
    tree.files_matching(entry).any(|file| file.counts)
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use super::*;
    use crate::originals_in_git;

    /// `web` declares `ui`, which uses `tokens`. `docs` imports `tokens` without declaring it, and `admin` stands alone.
    fn shop() -> Project {
        let project = Project::with(&[
            ("package.json", r#"{ "workspaces": ["apps/*", "packages/*"] }"#),
            ("package-lock.json", "a\n"),
            ("apps/admin/package.json", "{}"),
            ("apps/docs/package.json", "{}"),
            ("apps/docs/main.ts", "import 'tokens'"),
            ("apps/web/package.json", r#"{ "dependencies": { "ui": "*" } }"#),
            ("packages/tokens/package.json", r#"{ "name": "tokens", "main": "index" }"#),
            ("packages/tokens/index.ts", ""),
            (
                "packages/ui/package.json",
                r#"{ "name": "ui", "exports": { "./*": "./dist/*.js" }, "scripts": { "build": "tsc" }, "dependencies": { "tokens": "*" } }"#,
            ),
        ]);
        project.commit();
        project.write(".git/info/exclude", "dist\n");
        project
    }

    fn with_graph<T>(project: &Project, read: impl FnOnce(&PackageGraph) -> T) -> T {
        let monorepo = Monorepo::around(project.root()).unwrap();
        let originals = originals_in_git(project.root(), None, &project.path("../originals")).unwrap();
        read(&PackageGraph::new(&monorepo, &Change::new(Tree::read(project.root()), originals.as_ref())))
    }

    #[test]
    fn a_change_affects_its_package_and_those_that_use_it_and_no_other() {
        let all = " apps/admin apps/docs apps/web packages/tokens packages/ui";
        for (file, text, expected) in [
            ("apps/admin/a.ts", "", "apps/admin"),
            ("packages/ui/a.ts", "", "apps/web packages/ui"),
            ("packages/tokens/a.ts", "", "apps/docs apps/web packages/tokens packages/ui"),
            ("README.md", "", ""),
            ("package-lock.json", "a\nb\n", ""),
            ("package-lock.json", "b\n", all),
            ("tsconfig.base.json", "{}", all),
            ("scripts/build.mjs", "", all),
        ] {
            let project = shop();
            project.write(file, text);
            let affected = with_graph(&project, |graph| Vec::from_iter(graph.affected.clone()).join(" "));
            assert_eq!(affected, expected, "{file}");
        }
    }

    #[test]
    fn a_deleted_file_affects_a_package_that_imported_it_by_its_path() {
        let project = shop();
        project.write("packages/ui/button.ts", "");
        project.write("apps/admin/main.ts", "import '../../packages/ui/button'");
        project.git("add -A && git commit -qm Button && git rm -q packages/ui/button.ts");
        assert!(with_graph(&project, |graph| graph.is_affected("apps/admin")));
    }

    #[test]
    fn output_is_built_though_the_types_come_from_the_source_and_git_holds_it() {
        let project = shop();
        let exports = r#""exports": { "types": "./index.ts", "default": "./dist/index.js" }"#;
        project.write(
            "packages/ui/package.json",
            format!(r#"{{ "name": "ui", {exports}, "scripts": {{ "build": "tsc" }} }}"#),
        );
        project.write("apps/web/main.ts", "import 'ui'");
        project.write("packages/ui/dist/index.js", "");
        project.git("add -Af && git commit -qm Built");
        project.write("packages/ui/index.ts", "");
        assert_eq!(with_graph(&project, |graph| graph.part_for("apps/web").builds.len()), 1);
    }

    #[test]
    fn a_package_sees_only_the_files_that_bear_on_it_under_its_own_names() {
        let project = shop();
        for file in ["apps/admin/a.ts", "apps/web/a.ts", "packages/tokens/index.ts"] {
            project.write(file, "1");
        }
        let change = with_graph(&project, |graph| graph.part_for("apps/web").change);
        assert_eq!(change.files, ["a.ts", "../../packages/tokens/index.ts"]);
        assert_eq!(change.base.unwrap().text("../../packages/tokens/index.ts").unwrap(), "");
    }

    #[test]
    fn a_sibling_is_built_if_its_output_is_missing_or_outdated() {
        let project = shop();
        let builds = || {
            let builds = with_graph(&project, |graph| graph.part_for("apps/web").builds);
            builds
                .into_iter()
                .map(|build| format!("{} {:?}", build.folder, build.scripts))
                .collect::<String>()
        };
        assert_eq!(builds(), r#"packages/ui ["build"]"#);
        project.write("packages/ui/dist/button.js", "");
        assert_eq!(builds(), "");
        project.write("packages/tokens/index.ts", "1");
        assert_eq!(builds(), r#"packages/ui ["build"]"#);

        project.write("packages/ui/button.ts", "");
        project.write("apps/web/main.ts", "import '../../packages/ui/button'");
        assert_eq!(builds(), "", "an app that imports the source needs no build");
    }
}
