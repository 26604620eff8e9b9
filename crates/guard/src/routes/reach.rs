//! Which routes a change can affect. Where the imports don't tell, it can affect them all.

use std::collections::{BTreeSet, HashSet};

use super::RouteTable;
use crate::Guard;
use crate::paths::{Kind, extension, file_name, is_declarations, kind};

/// Their files can be used with no import.
const AUTO_IMPORTERS: [&str; 3] = ["nuxt", "unplugin-vue-components", "unplugin-auto-import"];
const AUTO_IMPORTED_FOLDERS: [&str; 5] = ["components", "composables", "layouts", "stores", "utils"];
const TEST_MARKS: [&str; 8] = ["test", "tests", "spec", "stories", "cy", "cypress", "e2e", "snapshots"];
/// The starts of names that only the tools around an app read.
const TOOLING: [&str; 17] = [
    ".editorconfig",
    ".eslint",
    ".git",
    ".husky/",
    ".oxlint",
    ".prettier",
    ".storybook/",
    ".stylelint",
    ".vscode/",
    "LICENSE",
    "biome.json",
    "eslint.config.",
    "jest.config.",
    "playwright.config.",
    "sdd.y",
    "stylelint.config.",
    "vitest.config.",
];

#[derive(Debug, PartialEq)]
pub enum Reach {
    Everything,
    /// By their patterns.
    Routes(BTreeSet<String>),
}

impl Reach {
    pub fn includes(&self, pattern: &str) -> bool {
        match self {
            Self::Everything => true,
            Self::Routes(patterns) => patterns.contains(pattern),
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Routes(patterns) if patterns.is_empty())
    }
}

impl Guard {
    pub fn reach(&self, table: &RouteTable, changed: &[String]) -> Reach {
        let importers = self.importers_by_file();
        let manifest = self.manifest();
        let has_auto_imports = AUTO_IMPORTERS.iter().any(|package| manifest.declares(package));
        let mut reached = BTreeSet::new();
        let mut queue: Vec<&str> = changed.iter().map(String::as_str).collect();
        let mut seen: HashSet<&str> = queue.iter().copied().collect();
        while let Some(file) = queue.pop() {
            let routes: Vec<_> =
                table.routes.iter().filter(|route| route.files.iter().any(|own| own == file)).collect();
            let users = importers.get(file).map_or(&[][..], Vec::as_slice);
            let is_auto_imported =
                has_auto_imports && file.split('/').any(|name| AUTO_IMPORTED_FOLDERS.contains(&name));
            // Nothing that the guard can see uses it, so a config, a glob or a URL may.
            let is_loose = routes.is_empty()
                && users.iter().all(|user| is_beside_the_app(user))
                && !is_beside_the_app(file);
            // The guard reads the imports of only one HTML page, so a script of that page may serve others too.
            let is_entry = file_name(file) == "index.html"
                && (table.routes.len() == 1 || !changed.iter().any(|own| own == file));
            if is_loose
                || is_entry
                || is_auto_imported
                || changed.iter().any(|own| own == file) && self.has_global_style(file)
            {
                return Reach::Everything;
            }
            reached.extend(routes.iter().map(|route| route.pattern.clone()));
            for user in users {
                let is_handed_to_route = table.route_imports.contains(&(user.clone(), file.to_owned()));
                if !is_handed_to_route && seen.insert(user) {
                    queue.push(user);
                }
            }
        }
        // The guard can't read the imports of a page in Markdown.
        if !reached.is_empty() && changed.iter().any(|file| Self::sees_imports(file)) {
            let is_prose = |file: &String| ["mdx", "svx"].contains(&extension(file));
            let prose = table.routes.iter().filter(|route| route.files.iter().any(is_prose));
            reached.extend(prose.map(|route| route.pattern.clone()));
        }
        Reach::Routes(reached)
    }

    /// Once it has loaded, such a style applies to every page.
    fn has_global_style(&self, file: &str) -> bool {
        let module = self.module(&self.absolute(file));
        let is_unscoped = |tag: &str| {
            let attributes = tag.split('>').next().unwrap_or_default();
            !attributes.contains("scoped") && !attributes.contains("module")
        };
        module.source.contains(":global")
            || kind(file) == Kind::Style && !file.contains(".module.") && !file.contains(".component.")
            || extension(file) == "vue" && module.source.split("<style").skip(1).any(is_unscoped)
    }
}

/// A test, a document or a tool's settings, which no page loads.
fn is_beside_the_app(file: &str) -> bool {
    let file = file.trim_start_matches("../");
    let is_test = file.split(['/', '.']).any(|part| TEST_MARKS.contains(&part.trim_matches('_')));
    let is_document = extension(file) == "md"
        && (!file.contains('/') || ["README.md", "CHANGELOG.md"].contains(&file_name(file)));
    is_test || is_document || is_declarations(file) || TOOLING.iter().any(|start| file.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::routes::tests::guard_of;

    #[test]
    fn a_change_reaches_the_routes_that_use_it_and_a_shared_one_reaches_all() {
        let router =
            "import { A } from './A'\nimport { Both } from './Both'\nimport { isIn } from './session'
export const App = () => <><Both /><Routes><Route path='/a' element={<A><Both /></A>} />
  <Route path='/b' lazy={() => import('./B')} loader={isIn} /></Routes></>";
        let (_project, guard) = guard_of(
            "react-router",
            &[
                ("index.html", "<script type=module src=/main.tsx></script>"),
                ("main.tsx", "import './App'\nimport './en.json'"),
                ("App.tsx", router),
                ("A.tsx", "import './format'\nimport './a.module.css'\nimport './a.css'"),
                ("B.tsx", "import './format'"),
                ("B.test.tsx", "import './B'"),
                ("Both.tsx", ""),
                ("format.ts", ""),
                ("session.ts", ""),
                ("a.module.css", ""),
                ("a.css", ""),
                ("en.json", "{}"),
            ],
        );
        let table = guard.routes();
        for (file, expected) in [
            ("A.tsx", "/a"),
            ("a.module.css", "/a"),
            ("B.tsx", "/b"),
            ("session.ts", "/b"),
            ("format.ts", "/a /b"),
            ("B.test.tsx", ""),
            ("README.md", ""),
            ("Both.tsx", "all"),
            ("App.tsx", "all"),
            ("a.css", "all"),
            ("en.json", "all"),
            ("vite.config.ts", "all"),
            ("public/logo.svg", "all"),
            ("deleted.ts", "all"),
        ] {
            let found = match guard.reach(&table, &[file.to_owned()]) {
                Reach::Everything => "all".to_owned(),
                Reach::Routes(patterns) => Vec::from_iter(patterns).join(" "),
            };
            assert_eq!(found, expected, "{file}");
        }
    }
}
