//! The routes that a framework makes from the names of files, and those of a site of plain HTML.

use std::collections::BTreeSet;

use super::{Route, joined};
use crate::Manifest;
use crate::paths::{extension, file_name, is_test, stem};

const SCRIPTS: [&str; 6] = ["js", "jsx", "ts", "tsx", "md", "mdx"];
const NEXT_WRAPPERS: [&str; 6] = ["layout", "template", "loading", "error", "not-found", "default"];

pub(super) fn routes(files: &BTreeSet<String>, manifest: &Manifest) -> Vec<Route> {
    let mut routes = Vec::new();
    if manifest.declares("next") {
        let is_page = |name: &str| stem(name) == "page" && name.matches('.').count() == 1;
        let wraps = |name: &str| NEXT_WRAPPERS.contains(&stem(name));
        routes.extend(by_folder(files, &["app/", "src/app/"], is_page, wraps));
        routes.extend(by_file(files, &["pages/", "src/pages/"], &SCRIPTS));
    }
    if manifest.declares("@sveltejs/kit") {
        let wraps = |name: &str| name.starts_with("+layout") || name.starts_with("+error");
        routes.extend(by_folder(files, &["src/routes/"], |name| name.starts_with("+page"), wraps));
    }
    if ["nuxt", "unplugin-vue-router", "vite-plugin-pages"].iter().any(|package| manifest.declares(package)) {
        routes.extend(by_file(files, &["pages/", "app/pages/", "src/pages/"], &["vue"]));
    }
    if manifest.declares("astro") {
        routes.extend(by_file(files, &["src/pages/"], &["astro", "md", "mdx", "html"]));
    }
    routes
}

/// A folder is a route if it holds a page, and the wrappers of the folders above it render it too.
fn by_folder(
    files: &BTreeSet<String>,
    tops: &[&str],
    is_page: impl Fn(&str) -> bool,
    wraps: impl Fn(&str) -> bool,
) -> Vec<Route> {
    let wrappers: Vec<_> = files.iter().filter(|file| wraps(file_name(file))).collect();
    let mut routes = Vec::new();
    for file in files.iter().filter(|file| is_page(file_name(file))) {
        let Some(inside) = tops.iter().find_map(|top| folder_of(file).strip_prefix(top)) else { continue };
        let around = wrappers.iter().filter(|wrapper| file.starts_with(folder_of(wrapper)));
        routes.extend(route(inside, [file].into_iter().chain(around.copied())));
    }
    routes
}

/// Each file is a route. In Vue's routers, `users.vue` also wraps what `users/` holds.
fn by_file(files: &BTreeSet<String>, tops: &[&str], extensions: &[&str]) -> Vec<Route> {
    let mut routes = Vec::new();
    for file in files.iter().filter(|file| extensions.contains(&extension(file))) {
        let Some(inside) = tops.iter().find_map(|top| file.strip_prefix(top)) else { continue };
        if inside.starts_with("api/") || is_test(file_name(file)) {
            continue;
        }
        let path = &inside[..inside.len() - extension(file).len() - 1];
        let path =
            path.strip_suffix("index").filter(|rest| rest.is_empty() || rest.ends_with('/')).unwrap_or(path);
        let parents =
            file.match_indices('/').filter_map(|(at, _)| files.get(&format!("{}.vue", &file[..at])));
        routes.extend(route(path, [file].into_iter().chain(parents)));
    }
    routes
}

/// With its closing slash.
fn folder_of(file: &str) -> &str {
    &file[..file.len() - file_name(file).len()]
}

/// `None` for a private folder, and for one that only stands in for another route.
pub(super) fn route<'a>(path: &str, files: impl Iterator<Item = &'a String>) -> Option<Route> {
    let mut segments = Vec::new();
    for name in path.split('/').filter(|name| !name.is_empty()) {
        if name.starts_with('_') || name.starts_with("(.") {
            return None;
        }
        let is_group =
            name.starts_with('@') && !name.contains('[') || name.starts_with('(') && name.ends_with(')');
        if is_group {
            continue;
        }
        let parameter =
            name.split_once('[').map(|(_, rest)| rest.trim_start_matches('[').split([']', '=']).next());
        segments.push(match parameter.flatten() {
            None => name.to_owned(),
            Some(parameter) if parameter.starts_with("...") => "*".to_owned(),
            Some(parameter) if name.starts_with("[[") => format!(":{parameter}?"),
            Some(parameter) => format!(":{parameter}"),
        });
    }
    Some(Route {
        is_fallback: segments == ["*"],
        pattern: joined(&segments),
        files: files.cloned().collect(),
    })
}

/// Where the first page is in `src`, that is the folder that is served. Only the first page is surely no template.
fn html_pages_in_src(files: &BTreeSet<String>) -> Vec<Route> {
    let Some(first) = files.get("src/index.html") else { return Vec::new() };
    vec![Route { pattern: "/".to_owned(), files: vec![first.clone()], is_fallback: false }]
}

pub(super) fn html_pages(files: &BTreeSet<String>) -> Vec<Route> {
    if !files.contains("index.html") {
        return html_pages_in_src(files);
    }
    let is_source =
        |file: &str| ["src/", "dist/", "build/", "coverage/"].iter().any(|top| file.starts_with(top));
    let mut routes = Vec::new();
    for file in files.iter().filter(|file| extension(file) == "html" && !is_test(file) && !is_source(file)) {
        let path = file.strip_prefix("public/").unwrap_or(file);
        let path = if file_name(path) == "index.html" { folder_of(path) } else { path };
        routes.push(Route { pattern: format!("/{path}"), files: vec![file.clone()], is_fallback: false });
    }
    routes
}

#[cfg(test)]
mod tests {
    use crate::routes::tests;

    #[track_caller]
    fn check(package: &str, files: &str, expected: &[&str]) {
        let files: Vec<_> = files.split_whitespace().map(|file| (file, "")).collect();
        tests::check(package, &files, expected);
    }

    #[test]
    fn next_has_routes_by_folder_and_by_file() {
        check(
            "next",
            "app/layout.tsx app/(shop)/layout.tsx app/(shop)/cart/[id]/page.tsx app/page.tsx app/page.test.tsx
             app/_parts/page.tsx app/docs/[[...slug]]/page.mdx pages/old/index.tsx pages/_app.tsx pages/api/me.ts",
            &[
                "/ app/layout.tsx app/page.tsx",
                "/cart/:id app/(shop)/cart/[id]/page.tsx app/(shop)/layout.tsx app/layout.tsx",
                "/docs/* app/docs/[[...slug]]/page.mdx app/layout.tsx",
                "/old pages/old/index.tsx",
            ],
        );
    }

    #[test]
    fn sveltekit_nuxt_and_astro_have_theirs() {
        check(
            "@sveltejs/kit",
            "src/routes/+layout.ts src/routes/[[lang]]/[id=int]/+page.svelte src/routes/[[lang]]/[id=int]/+page.ts",
            &[
                "/:lang?/:id src/routes/+layout.ts src/routes/[[lang]]/[id=int]/+page.svelte src/routes/[[lang]]/[id=int]/+page.ts",
            ],
        );
        check(
            "nuxt",
            "pages/index.vue pages/users.vue pages/users/[id].vue",
            &[
                "/ pages/index.vue",
                "/users pages/users.vue",
                "/users/:id pages/users.vue pages/users/[id].vue",
            ],
        );
        check(
            "astro",
            "src/pages/reindex.astro src/pages/feed.xml.ts",
            &["/reindex src/pages/reindex.astro"],
        );
    }

    #[test]
    fn each_file_of_a_plain_site_is_a_page() {
        check(
            "vite",
            "index.html about.html blog/index.html src/mail.html",
            &["/ index.html", "/about.html about.html", "/blog/ blog/index.html"],
        );
    }
}
