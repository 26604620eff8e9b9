//! The routes that a router is given in code, joined across the files that declare them.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::syntax::{self, Declared, RouterFile, Uses};
use super::{Route, RouteTable, joined, pattern, segments};
use crate::limits::MAX_ROUTE_DEPTH;
use crate::module::Module;
use crate::paths::is_script;
use crate::resolve::Target;
use crate::{Guard, Manifest};

const ROUTERS: [&str; 10] = [
    "react-router",
    "react-router-dom",
    "@tanstack/react-router",
    "@tanstack/solid-router",
    "@tanstack/vue-router",
    "vue-router",
    "@angular/router",
    "@solidjs/router",
    "wouter",
    "preact-iso",
];

pub(super) fn has_router(manifest: &Manifest) -> bool {
    ROUTERS.iter().any(|router| manifest.declares(router))
}

pub(super) fn add_routes(guard: &Guard, table: &mut RouteTable) {
    static MAY_DECLARE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"\bpath\s*[:,]|<Route\b|\bindex: true|getParentRoute|@react-router/dev/routes")
    });
    add_file_routes(guard, table);
    let mut files = BTreeMap::new();
    for (file, module) in guard.app_sources().filter(|(file, _)| is_script(file) && !file.contains(".gen.")) {
        if MAY_DECLARE.is_match(&module.source) {
            let declared = syntax::read(file, &module.source);
            files.insert(file.as_str(), (module, declared));
        }
    }
    let routers = Routers { guard, files };

    // A list that another route takes for its children has no paths of its own.
    let mut nested = HashSet::new();
    for (file, _, route) in routers.outermost() {
        routers.note_nested(file, route, &mut nested);
    }
    for (file, _, route) in routers.outermost() {
        if !nested.contains(&std::ptr::from_ref(route)) {
            routers.add(file, route, &Parent::default(), table);
        }
    }
    for (file, (_, declared)) in &routers.files {
        for shared in routers.files_used(file, &declared.other_uses) {
            table.route_imports.remove(&((*file).to_owned(), shared));
        }
    }
}

/// TanStack Router's files each name their own place, such as `/_auth/users/$id`.
fn add_file_routes(guard: &Guard, table: &mut RouteTable) {
    static PLACE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"create(?:Lazy)?FileRoute\(\s*['"`]([^'"`]*)['"`]"#));
    let mut places = Vec::new();
    for (file, module) in guard.app_sources() {
        places.extend(PLACE.captures(&module.source).map(|found| (found[1].to_owned(), file)));
    }
    let generated = guard.files().iter().find(|file| file.contains("routeTree.gen."));
    for (place, file) in &places {
        table.route_imports.extend(generated.map(|tree| (tree.clone(), (*file).clone())));
        let is_pathless = |segment: &&str| segment.starts_with(['_', '(']);
        let mut parts = segments(place);
        if !place.ends_with('/') && parts.last().is_some_and(is_pathless) {
            continue;
        }
        parts.retain(|segment| !is_pathless(segment));
        let parts: Vec<_> =
            parts.into_iter().map(|segment| usual_segment(segment.trim_end_matches('_'))).collect();
        let wraps = |outer: &str| !outer.ends_with('/') && place.starts_with(&format!("{outer}/"));
        let layouts = places.iter().filter(|(outer, _)| wraps(outer)).map(|(_, layout)| *layout);
        let files = [*file].into_iter().chain(layouts).cloned().collect();
        table.add(Route { is_fallback: parts == ["*"], pattern: joined(&parts), files });
    }
}

/// One router's way to write a parameter, as a [`Route`] writes it.
fn usual_segment(segment: &str) -> String {
    let name: String = segment
        .chars()
        .skip_while(|letter| !letter.is_alphabetic())
        .take_while(|letter| letter.is_alphanumeric() || *letter == '_')
        .collect();
    if ["$", "**"].contains(&segment)
        || segment.starts_with('*')
        || segment.contains("(.*)")
        || segment.ends_with(['*', '+'])
    {
        "*".to_owned()
    } else if segment.starts_with("{-$") || segment.starts_with(':') && segment.ends_with('?') {
        format!(":{name}?")
    } else if segment.contains(['$', ':']) {
        format!(":{name}")
    } else {
        segment.to_owned()
    }
}

#[derive(Default)]
struct Parent {
    segments: Vec<String>,
    files: Vec<String>,
    depth: usize,
}

struct Routers<'g> {
    guard: &'g Guard,
    files: BTreeMap<&'g str, (Arc<Module>, RouterFile)>,
}

impl Routers<'_> {
    /// Each route that is inside no other in its file, with that file and the variable that holds it.
    fn outermost(&self) -> impl Iterator<Item = (&str, Option<&str>, &Declared)> {
        self.files.iter().flat_map(|(file, (_, declared))| {
            declared.routes.iter().map(|(variable, route)| (*file, variable.as_deref(), route))
        })
    }

    fn note_nested(&self, file: &str, route: &Declared, nested: &mut HashSet<*const Declared>) {
        nested.extend(self.included(file, route).into_iter().map(|(_, other)| std::ptr::from_ref(other)));
        for child in &route.children {
            self.note_nested(file, child, nested);
        }
    }

    /// Its children that are declared elsewhere.
    fn included(&self, file: &str, route: &Declared) -> Vec<(&str, &Declared)> {
        let mut loaded = Vec::new();
        if route.loads_children || route.path.as_ref().is_some_and(|path| path.ends_with("/*")) {
            loaded = self.files_used(file, &route.uses);
            // An Angular module keeps its routes in a file beside it.
            let beside = loaded.iter().flat_map(|module| self.guard.outline(module).imports);
            loaded.extend(beside.filter(|import| import.contains("rout")).collect::<Vec<_>>());
        }
        let own_variable =
            self.outermost().find(|(_, _, other)| std::ptr::eq(*other, route)).and_then(|found| found.1);
        let named: Vec<_> = route.child_names.iter().map(|name| (name, self.origin_of(file, name))).collect();

        let is_child = |other_file: &str, variable: Option<&str>, other: &Declared| {
            let is_named = named.iter().any(|(name, origin)| match origin {
                Some((origin, export)) => {
                    origin == other_file && (export == "default" || variable == Some(export))
                }
                None => other_file == file && variable == Some(name),
            });
            let names_it = other.parent_name.as_deref().is_some_and(|parent| Some(parent) == own_variable);
            is_named || names_it || other_file != file && loaded.iter().any(|one| one == other_file)
        };
        let children =
            self.outermost().filter(|(other_file, variable, other)| is_child(other_file, *variable, other));
        children.map(|(other_file, _, other)| (other_file, other)).collect()
    }

    fn add(&self, file: &str, route: &Declared, parent: &Parent, table: &mut RouteTable) {
        if route.path.is_none() || parent.depth >= MAX_ROUTE_DEPTH {
            table.has_computed_paths = true;
            return;
        }
        let path = route.path.as_deref().unwrap_or_default();
        // TanStack's paths start with a slash, and are relative all the same.
        let is_absolute = path.starts_with('/') && route.parent_name.is_none();
        let mut parts = if is_absolute { Vec::new() } else { parent.segments.clone() };
        parts.extend(segments(path).into_iter().map(usual_segment));
        let mut files = self.files_used(file, &route.uses);
        table.route_imports.extend(files.iter().map(|used| (file.to_owned(), used.clone())));
        files.extend_from_slice(&parent.files);

        let included = self.included(file, route);
        if !included.is_empty() {
            parts.pop_if(|last| last == "*");
        }
        // A path that only groups its children has no page of its own.
        let has_children = !included.is_empty() || !route.children.is_empty();
        if route.is_page && (!has_children || files.len() > parent.files.len() && !route.loads_children) {
            let is_fallback = parts.last().is_some_and(|last| last == "*") && segments(path).len() == 1;
            table.add(Route { pattern: joined(&parts), files: files.clone(), is_fallback });
        } else if route.is_page {
            table.parents.push(Route { pattern: joined(&parts), files: Vec::new(), is_fallback: false });
        }
        let own = Parent { segments: parts, files, depth: parent.depth + 1 };
        for (child_file, child) in route.children.iter().map(|child| (file, child)).chain(included) {
            self.add(child_file, child, &own, table);
        }
    }

    /// The project's files behind these names and `import()`s.
    fn files_used(&self, file: &str, uses: &Uses) -> Vec<String> {
        let lazy = &self.files[file].1.lazy;
        let specifiers =
            uses.specifiers.iter().chain(uses.names.iter().filter_map(|name| lazy.get(name)).flatten());
        let loaded = specifiers.filter_map(|specifier| self.resolved(file, specifier));
        loaded.chain(uses.names.iter().filter_map(|name| Some(self.origin_of(file, name)?.0))).collect()
    }

    /// The file from which `name` is imported, and its name there.
    fn origin_of(&self, file: &str, name: &str) -> Option<(String, String)> {
        self.files[file].0.imports.iter().find_map(|import| {
            let imported = import.names.iter().find(|imported| imported.local == name)?;
            Some((self.resolved(file, import.path())?, imported.name.clone()))
        })
    }

    fn resolved(&self, file: &str, specifier: &str) -> Option<String> {
        let Target::File(path) = self.guard.resolve(&self.guard.absolute(file), specifier) else {
            return None;
        };
        self.guard.relative(&path)
    }
}

#[cfg(test)]
mod tests {
    use crate::routes::tests::check;

    #[test]
    fn react_routers_objects_elements_and_calls_are_read() {
        let objects = "import { Shell } from './Shell'\nimport { admin } from './admin'
const Cart = lazy(() => import('./Cart'))\nconst paths = { cart: 'cart/:id' }
const menu = [{ path: '/menu', children: [{ path: 'entry', title: 'No route' }] }]
createBrowserRouter([{ Component: Shell, children: [
  { index: true, element: <p /> }, { path: paths.cart, element: <Cart /> }, { path: computed(), element: <p /> },
  { path: 'admin', children: [...admin] }, { path: '*', element: <p /> } ] }])";
        let admin = "export const admin = [{ path: 'users', lazy: () => import('./Users') }]";
        check(
            "react-router",
            &[
                ("a.tsx", objects),
                ("admin.ts", admin),
                ("Shell.tsx", ""),
                ("Cart.tsx", ""),
                ("Users.tsx", ""),
            ],
            &[
                "/ Shell.tsx",
                "/* Shell.tsx",
                "/admin/users Shell.tsx Users.tsx",
                "/cart/:id Cart.tsx Shell.tsx",
            ],
        );

        let elements = "import Help from './Help'\nexport const App = () => <Routes><Route path='/'>
  <Route index element={<p />} /><Route path='help/*' element={<Help />} /></Route></Routes>";
        let help = "export default () => <Routes><Route path='faq' element={<p />} /></Routes>";
        check(
            "react-router-dom",
            &[("App.tsx", elements), ("Help.tsx", help)],
            &["/", "/help Help.tsx", "/help/faq Help.tsx"],
        );

        let calls = "import { index } from '@react-router/dev/routes'
export default [index('home.tsx'), ...prefix('shop', [route(':id', './item.tsx')])]";
        check(
            "react-router",
            &[("app/routes.ts", calls), ("app/home.tsx", ""), ("app/item.tsx", "")],
            &["/ app/home.tsx", "/shop/:id app/item.tsx"],
        );
    }

    #[test]
    fn tanstacks_files_and_code_are_read() {
        let file = |place: &str| format!("export const Route = createFileRoute('{place}')({{}})");
        let texts = ["/_auth", "/_auth/", "/_auth/users_/$id", "/(open)/about"].map(file);
        let files: Vec<_> =
            ["a.ts", "b.ts", "c.ts", "d.ts"].into_iter().zip(texts.iter().map(String::as_str)).collect();
        check("@tanstack/react-router", &files, &["/ a.ts b.ts", "/about d.ts", "/users/:id a.ts c.ts"]);

        let code = "import List from './List'
const posts = createRoute({ getParentRoute: () => root, path: '/posts', component: List })
const post = createRoute({ getParentRoute: () => posts, path: '/$id', component: () => null })";
        check(
            "@tanstack/react-router",
            &[("a.ts", code), ("List.ts", "")],
            &["/posts List.ts", "/posts/:id List.ts"],
        );
    }

    #[test]
    fn vues_and_angulars_routes_are_read() {
        let vue = "export default { path: '/', redirect: '/a', children: [
  { path: '/a/:id(\\\\d+)', component: () => import('./A.vue') }, { path: '/:all(.*)*', redirect: '/' } ] } satisfies Route";
        check("vue-router", &[("r.ts", vue), ("A.vue", "")], &["/*", "/a/:id A.vue"]);

        let top = "export const routes: Routes = [{ path: 'shop', loadChildren: () => import('./shop').then((m) => m.routes) }]";
        let shop = "export const routes = [{ path: '', loadComponent: () => import('./list') }, { path: '**', redirectTo: '' }]";
        check(
            "@angular/router",
            &[("app.ts", top), ("shop.ts", shop), ("list.ts", "")],
            &["/shop list.ts shop.ts", "/shop/* shop.ts"],
        );
    }
}
