//! Whether a path in a link leads to a page.

use super::{Route, RouteTable, segments};
use crate::Guard;
use crate::messages::is_language;
use crate::paths::{extension, file_name, is_script, is_test, stem};
use crate::scope::Scope;

/// With any of these an app has paths that its files and its router's list don't show.
const ADD_ROUTES: [&str; 12] = [
    "addRoute(",
    "addRoutes(",
    "patchRoutesOnNavigation",
    "NextResponse.rewrite(",
    "extendPages",
    "pages:extend",
    "routeRules",
    "pathnames",
    "export const reroute",
    "export function reroute",
    "flatRoutes(",
    "pageExtensions",
];
const LANGUAGE_PARAMETERS: [&str; 7] =
    [":country", ":countryCode", ":region", ":locale", ":lang", ":lng", ":language"];

pub(crate) struct Destinations {
    routes: Vec<Route>,
    /// So many of the first routes are pages, which are worth suggesting.
    pages: usize,
    base: String,
    /// The starts of the paths that a config or a server answers.
    others: Vec<String>,
}

/// Whether a file with this name or text may change which paths exist.
pub(crate) fn may_route(file: &str, source: &str) -> bool {
    file.contains("middleware")
        || ["path", "oute", "rewrite", "alias", "params"].iter().any(|word| source.contains(word))
}

impl Guard {
    /// Returns `None` if the app may have routes that can't be read.
    pub(crate) fn destinations(&self) -> Option<&Destinations> {
        self.caches.references.destinations.get_or_init(|| self.read_destinations()).as_ref()
    }

    fn read_destinations(&self) -> Option<Destinations> {
        let scope = self.scope(&self.root.join("package.json"));
        let makes_pages =
            ["@nuxt/content", "@astrojs/starlight", "nextra", "@nuxtjs/i18n", "@inlang/paraglide-js"];
        if scope.declares_any(&makes_pages)
            || scope.config.mentions("i18n") && scope.declares_any(&["next", "nuxt", "astro"])
            || self.has_nuxt_layers(&scope)
        {
            return None;
        }
        let RouteTable { mut routes, base, has_computed_paths, parents, .. } = self.route_table();
        if has_computed_paths
            || routes.iter().all(|route| route.files.iter().any(|file| extension(file) == "html"))
        {
            return None;
        }
        let mut others = Vec::new();
        for (file, module) in self.app_sources() {
            if ADD_ROUTES.iter().any(|way| module.source.contains(way)) {
                return None;
            }
            let is_config = !file.contains('/') && file.contains(".config.")
                || ["middleware", "proxy", "hooks"].contains(&stem(file));
            let names_paths = ["alias:", "definePageMeta("].iter().any(|word| module.source.contains(word));
            if is_config || names_paths {
                others.extend(paths_in(&module.source));
            }
        }
        if scope.declares("next")
            && (scope.config.mentions("rewrites") || scope.config.mentions("redirects"))
            && others.contains(&String::new())
        {
            return None;
        }
        for host_config in ["vercel.json", "netlify.toml", "firebase.json"] {
            others.extend(paths_in(&self.text_of(&self.root.join(host_config)).unwrap_or_default()));
        }
        others.retain(|start| !start.is_empty());
        routes.retain(|route| !self.is_not_found_page(route));
        let pages = routes.len();
        routes.extend(parents);
        routes.extend(self.files().iter().filter_map(|file| endpoint(file, &scope)));
        Some(Destinations { routes, pages, base, others })
    }

    /// A layer brings pages and public files of its own.
    pub(crate) fn has_nuxt_layers(&self, scope: &Scope) -> bool {
        scope.declares("nuxt") && (scope.config.mentions("extends") || scope.folder.join("layers").is_dir())
    }

    /// A page such as `[...slug]` that reads its parameters shows real content for them.
    fn is_not_found_page(&self, route: &Route) -> bool {
        let reads_parameters = |file: &String| {
            let is_named_so = ["404", "notfound"]
                .iter()
                .any(|name| file.to_lowercase().replace(['-', '_'], "").contains(name));
            let source = &self.module(&self.absolute(file)).source;
            let uses_its_path =
                ["params", "Params", "query", ".path"].iter().any(|word| source.contains(word));
            !is_named_so
                && (file.contains("[[")
                    || file.contains('[') && uses_its_path
                    || file_name(file).starts_with('$') && uses_its_path)
        };
        route.is_fallback && !route.files.iter().any(reads_parameters)
    }
}

/// Returns each quoted path of a script, up to its first parameter or pattern. That leaves "" for one that takes all.
fn paths_in(source: &str) -> Vec<String> {
    let quoted = source
        .split(['"', '\'', '`'])
        .filter(|text| text.starts_with('/') && text.len() > 1 && !text.starts_with("//"));
    let start = |path: &str| {
        path.split([':', '(', '*', '$', '[']).next().unwrap_or_default().trim_end_matches('/').to_owned()
    };
    quoted.map(start).collect()
}

/// Returns the route of a file that answers requests with no page.
pub(crate) fn endpoint(file: &str, scope: &Scope) -> Option<Route> {
    let inside = file.strip_prefix("src/").unwrap_or(file);
    let (top, path) = inside.split_once('/')?;
    let path = match (top, stem(file)) {
        _ if is_test(file) => return None,
        ("app", "route") | ("routes", "+server") => path.rsplit_once('/').map_or("", |(folder, _)| folder),
        ("public" | "static", _) if extension(file) == "html" => {
            path.trim_end_matches(".html").trim_end_matches("index")
        }
        ("pages", _) if is_script(file) && scope.declares("astro") => path.rsplit_once('.')?.0,
        ("server", _) => path.strip_prefix("routes/")?.split('.').next()?,
        _ => return None,
    };
    super::folders::route(path, std::iter::empty())
}

impl Destinations {
    /// If `is_partial`, the path goes on with something that is computed.
    pub(crate) fn may_have(&self, path: &str, is_partial: bool) -> bool {
        let plain = path.split(['?', '#']).next().unwrap_or_default();
        let is_partial = is_partial && plain.len() == path.len();
        let is_for_server =
            ["/api/", "/auth/", "/_", "/404", "/500"].iter().any(|start| plain.starts_with(start))
                || file_name(plain).contains('.');
        if plain == "/" || is_for_server || self.others.iter().any(|start| plain.starts_with(start.as_str()))
        {
            return true;
        }
        let in_base = plain.strip_prefix(&self.base).unwrap_or(plain);
        self.routes.iter().any(|route| {
            let pattern = segments(&route.pattern);
            // A middleware adds the language to a path that has none.
            let after_language = pattern
                .split_first()
                .filter(|(first, _)| LANGUAGE_PARAMETERS.contains(first))
                .map(|(_, rest)| rest);
            let fits = |pattern: &[&str]| {
                [plain, in_base].iter().any(|path| {
                    if is_partial {
                        may_go_on(pattern, path)
                    } else {
                        super::matches(pattern, &segments(path))
                    }
                })
            };
            let lacks_language = after_language.is_some()
                && segments(in_base).first().is_some_and(|first| first.len() > 3 && !is_language(first));
            fits(&pattern) && !lacks_language || after_language.is_some_and(fits)
        })
    }

    pub(crate) fn patterns(&self) -> impl Iterator<Item = &str> {
        self.routes[..self.pages].iter().map(|route| route.pattern.as_str())
    }
}

/// Whether some path that starts with `start` matches `pattern`.
fn may_go_on(pattern: &[&str], start: &str) -> bool {
    let (whole, last) = start.rsplit_once('/').unwrap_or_default();
    let whole = segments(whole);
    (0..=pattern.len()).any(|taken| {
        let next = pattern.get(taken).copied();
        let fits_last = next.is_some_and(|next| {
            next.starts_with([':', '*']) || next.to_lowercase().starts_with(&last.to_lowercase())
        });
        (fits_last || pattern[..taken].contains(&"*")) && super::matches(&pattern[..taken], &whole)
    })
}
