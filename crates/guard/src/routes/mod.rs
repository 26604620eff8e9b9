//! The app's routes, read from its folders and its code, and which of them a change can reach.

mod declared;
mod destinations;
mod folders;
mod reach;
mod syntax;

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use regex::Regex;

pub(crate) use self::destinations::{Destinations, endpoint, may_route};
pub use self::reach::Reach;
use crate::Guard;
use crate::module::Module;
use crate::paths::{is_code, is_test};

/// One page, or with parameters a family of pages.
#[derive(Debug, Clone, PartialEq)]
pub struct Route {
    /// Such as `/orders/:id`. `:id?` may be left out, and `*` stands for any number of segments.
    pub pattern: String,
    /// Those that render it: the page's own and its layouts'.
    pub files: Vec<String>,
    /// It answers for every path that no other route has, as a "not found" page does.
    pub is_fallback: bool,
}

/// Where the router keeps the path.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum History {
    #[default]
    Path,
    Hash,
    /// The code names both, so only the running app can tell.
    Either,
}

/// It may lack routes that the app adds as it runs.
#[derive(Debug, Default)]
pub struct RouteTable {
    pub routes: Vec<Route>,
    /// What the router puts before each path, such as `/shop`. Empty if nothing.
    pub base: String,
    pub history: History,
    /// Some route's path is computed, so that it is not in the table.
    has_computed_paths: bool,
    /// The routes that only wrap their children. A link may lead to one all the same.
    parents: Vec<Route>,
    /// Each pair of a router's file and a file that it imports only to hand to a route.
    route_imports: HashSet<(String, String)>,
}

impl Route {
    pub fn matches(&self, path: &str) -> bool {
        let path = path.split(['?', '#']).next().unwrap_or_default();
        matches(&segments(&self.pattern), &segments(path))
    }

    /// Its path, if it needs no parameter.
    pub fn plain_path(&self) -> Option<String> {
        let mut required = segments(&self.pattern);
        required.retain(|segment| !segment.ends_with('?'));
        let is_plain = required.iter().all(|segment| !segment.starts_with([':', '*']));
        is_plain.then(|| joined(&required))
    }
}

impl RouteTable {
    /// The most specific route for `path`.
    pub fn find(&self, path: &str) -> Option<&Route> {
        let looseness = |route: &&Route| (route.pattern.contains('*'), route.pattern.matches(':').count());
        self.routes.iter().filter(|route| route.matches(path)).min_by_key(looseness)
    }

    fn add(&mut self, route: Route) {
        match self.routes.iter_mut().find(|known| known.pattern == route.pattern) {
            Some(known) => known.files.extend(route.files),
            None => self.routes.push(route),
        }
    }
}

impl Guard {
    pub fn routes(&self) -> RouteTable {
        // That parses every file side by side, which the table's loops would do one by one.
        self.importers_by_file();
        self.route_table()
    }

    fn route_table(&self) -> RouteTable {
        let manifest = self.manifest();
        let mut table = RouteTable::default();
        for route in folders::routes(self.files(), &manifest) {
            table.add(route);
        }
        if declared::has_router(&manifest) {
            declared::add_routes(self, &mut table);
        }
        if table.routes.is_empty() {
            table.routes = folders::html_pages(self.files());
        }
        table.routes.sort_by(|a, b| a.pattern.cmp(&b.pattern));
        self.read_addressing(&mut table);
        table
    }

    /// The project's own code, with each file's text.
    fn app_sources(&self) -> impl Iterator<Item = (&String, Arc<Module>)> {
        let files =
            self.files().iter().filter(|file| is_code(file) && !is_test(file) && !file.starts_with("../"));
        files.map(|file| (file, self.module(&self.absolute(file))))
    }

    fn read_addressing(&self, table: &mut RouteTable) {
        static HASH: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"\b(createHashRouter|createWebHashHistory|createHashHistory|withHashLocation)\(|<HashRouter|(useHash|hashMode): true",
            )
        });
        static PATH: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"\b(createBrowserRouter|createWebHistory|createBrowserHistory)\(|<BrowserRouter")
        });
        static BASE_IN_CODE: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r#"(?:\b(?:basename|basepath)\s*[:=]\s*\{?|createWebHistory\()\s*['"](/[^'"]*)['"]"#)
        });
        static BASE_IN_CONFIG: LazyLock<Regex> =
            LazyLock::new(|| pattern(r#"\b(?:basePath|baseURL|base)\s*:\s*['"](/[^'"]*)['"]"#));

        let mut has_hash = false;
        let mut has_path = false;
        for (file, module) in self.app_sources() {
            // Most apps need only some of the patterns, each of which takes a while to compile.
            let mentions = |words: &[&str]| words.iter().any(|word| module.source.contains(word));
            has_hash |= mentions(&["Hash", "hashMode"]) && HASH.is_match(&module.source);
            has_path |= mentions(&["Browser", "WebHistory"]) && PATH.is_match(&module.source);
            let is_config = ["next", "nuxt", "svelte", "astro"]
                .iter()
                .any(|tool| file.starts_with(&format!("{tool}.config.")));
            let base = if is_config { &BASE_IN_CONFIG } else { &BASE_IN_CODE };
            if (is_config || mentions(&["basename", "basepath", "WebHistory"]))
                && let Some(found) = base.captures(&module.source)
            {
                table.base = found[1].trim_end_matches('/').to_owned();
            }
        }
        table.history = match (has_hash, has_path) {
            (true, true) => History::Either,
            (true, false) => History::Hash,
            (false, _) => History::Path,
        };
    }
}

/// With Unicode's word boundaries, a search slows down many times in a file that has any letter beyond ASCII.
fn pattern(text: &str) -> Regex {
    Regex::new(&text.replace(r"\b", r"(?-u:\b)").replace(r"\s", r"(?-u:\s)")).expect("valid")
}

fn segments(path: &str) -> Vec<&str> {
    path.split('/').filter(|segment| !segment.is_empty()).collect()
}

fn joined(segments: &[impl AsRef<str>]) -> String {
    let parts: Vec<_> = segments.iter().map(AsRef::as_ref).collect();
    format!("/{}", parts.join("/"))
}

fn matches(pattern: &[&str], path: &[&str]) -> bool {
    let Some((first, rest)) = pattern.split_first() else { return path.is_empty() };
    if *first == "*" {
        return (0..=path.len()).any(|taken| matches(rest, &path[taken..]));
    }
    if first.ends_with('?') && matches(rest, path) {
        return true;
    }
    let Some((segment, later)) = path.split_first() else { return false };
    (first.starts_with(':') || first.trim_end_matches('?').eq_ignore_ascii_case(segment))
        && matches(rest, later)
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    pub(super) fn guard_of(package: &str, files: &[(&str, &str)]) -> (Project, Guard) {
        let project = Project::declaring(&[package]);
        for (path, text) in files {
            project.write(path, text);
        }
        let guard = Guard::new(project.root(), Arc::default());
        (project, guard)
    }

    /// Each route is `PATTERN FILE…`, with the files in order of their names.
    #[track_caller]
    pub(super) fn check(package: &str, files: &[(&str, &str)], expected: &[&str]) {
        let mut found = Vec::new();
        for mut route in guard_of(package, files).1.routes().routes {
            route.files.sort();
            route.files.dedup();
            found.push(format!("{} {}", route.pattern, route.files.join(" ")).trim_end().to_owned());
        }
        assert_eq!(found, expected);
    }

    fn route(pattern: &str) -> Route {
        Route { pattern: pattern.to_owned(), files: Vec::new(), is_fallback: false }
    }

    #[test]
    fn a_path_finds_its_most_specific_route() {
        let routes = ["/*", "/:lang?/about", "/orders/:id", "/orders/new"].map(route).into();
        let table = RouteTable { routes, ..RouteTable::default() };
        for (path, pattern) in [
            ("/orders/new/", "/orders/new"),
            ("/orders/7?tab=2", "/orders/:id"),
            ("/about", "/:lang?/about"),
            ("/de/about", "/:lang?/about"),
            ("/orders", "/*"),
        ] {
            assert_eq!(table.find(path).unwrap().pattern, pattern);
        }
        let plain: Vec<_> = table.routes.iter().filter_map(Route::plain_path).collect();
        assert_eq!(plain, ["/about", "/orders/new"]);
    }

    #[test]
    fn the_base_path_and_the_history_are_read() {
        for (package, file, text, base, history) in [
            ("react-router", "src/main.tsx", "<BrowserRouter basename='/shop/' />", "/shop", History::Path),
            ("vue-router", "src/router.ts", "createWebHashHistory()", "", History::Hash),
            (
                "vue-router",
                "src/router.ts",
                "a ? createWebHashHistory() : createWebHistory()",
                "",
                History::Either,
            ),
            ("next", "next.config.mjs", "export default { basePath: '/docs' }", "/docs", History::Path),
            ("next", "lib/api.ts", "create({ baseURL: '/api' })", "", History::Path),
        ] {
            let table = guard_of(package, &[(file, text)]).1.routes();
            assert_eq!((table.base.as_str(), table.history), (base, history), "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_routes_plain_path_matches_it(pattern in r"(/(a|b|:x|:y\?|\*)){0,5}") {
            let route = route(&pattern);
            prop_assert!(route.plain_path().is_none_or(|path| route.matches(&path)));
        }
    }
}
