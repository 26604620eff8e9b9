//! The links of stylesheets and pages, where a bare name is a path and `/` is the site's root.

use std::path::{Path, PathBuf};

use super::{Entry, Target, is_relative};
use crate::paths::{file_name, normalized};
use crate::scope::Scope;
use crate::{Guard, package_name};

fn is_remote(link: &str) -> bool {
    link.contains(':') || link.starts_with("//") || link.is_empty()
}

/// webpack marks what isn't a path with `~`.
fn without_tilde(link: &str) -> &str {
    link.strip_prefix('~').filter(|rest| !rest.starts_with('/')).unwrap_or(link)
}

impl Guard {
    pub(super) fn resolve_stylesheet(&self, from: &Path, link: &str) -> Target {
        if is_remote(link) {
            return Target::Unknown;
        }
        let find = |path: &Path| spellings(path).into_iter().find(|path| self.disk.is_file(path));
        let (scope, beside) = (self.scope(from), normalized(&from.with_file_name("").join(link)));
        let found = find(&beside).filter(|_| !link.starts_with('/'));
        if found.is_some() || is_relative(link) {
            return self.found_or_absent(from, found, &spellings(&beside));
        }
        let link = without_tilde(link);
        if let Some(target) = self.through_alias(from, &scope, link, find) {
            return target;
        }
        if link.starts_with('/') {
            return self.resolve_from_root(from, &scope, link, find);
        }
        if let Some(found) = find(&scope.folder.join(link)) {
            return Target::File(found);
        }
        let has_load_paths =
            ["loadPaths", "includePaths", "paths"].iter().any(|key| scope.config.mentions(key))
                || scope.declares("@angular/core");
        match package_name(link) {
            Some(name)
                if scope.declares(name)
                    || link.starts_with('@')
                    || self.installed(&scope.folder, name).is_some() =>
            {
                Target::Package { name: name.to_owned(), entry: self.stylesheet_in(from, &scope, name, link) }
            }
            _ if has_load_paths || self.has_unknown_aliases(from) || link.starts_with('#') => Target::Unknown,
            _ => self.found_or_absent(from, None, &spellings(&beside)),
        }
    }

    /// Returns the file that `link` loads, also where that is inside a package.
    pub(crate) fn find_stylesheet(&self, from: &Path, link: &str) -> Option<PathBuf> {
        if let Target::File(path) = self.resolve_stylesheet(from, link) {
            return Some(path);
        }
        let link = without_tilde(link).trim_start_matches("node_modules/");
        let name = package_name(link)?;
        let inside = self.installed(from.parent()?, name)?.join(link[name.len()..].trim_start_matches('/'));
        let exported =
            self.resolvers.styles.resolve(from.parent()?, link).ok().map(|found| found.into_path_buf());
        exported.or_else(|| spellings(&inside).into_iter().find(|path| path.is_file()))
    }

    fn stylesheet_in(&self, from: &Path, scope: &Scope, name: &str, link: &str) -> Entry {
        let Some(folder) = self.installed(&scope.folder, name) else { return Entry::NotInstalled };
        let inside = spellings(&folder.join(link[name.len()..].trim_start_matches('/')));
        let is_there = link == name
            || !folder.canonicalize().is_ok_and(|real| crate::paths::is_installed(&real))
            || inside.iter().any(|path| path.is_file())
            || spellings(link.as_ref())
                .iter()
                .any(|link| self.resolvers.code(from, &link.to_string_lossy()).is_some());
        if is_there { Entry::Unknown } else { Entry::NoSuchPath }
    }

    pub(super) fn resolve_url(&self, from: &Path, link: &str) -> Target {
        if is_remote(link) {
            return Target::Unknown;
        }
        let scope = self.scope(from);
        let is_page = from.extension().is_some_and(|kind| kind == "html");
        // A dev server gives `main.js` for `main.ts`.
        let find = |path: &Path| match self.disk.is_file(path) {
            true => Some(path.to_owned()),
            false => self.resolvers.code(from, path.to_str().filter(|_| is_page)?),
        };
        let beside = normalized(&from.with_file_name("").join(link.trim_start_matches('/')));
        if let Some(found) = find(&beside).filter(|_| is_page || !link.starts_with('/')) {
            return self.found_or_absent(from, Some(found), &[]);
        }
        let bare = without_tilde(link);
        let target =
            match (!is_relative(link)).then(|| self.through_alias(from, &scope, bare, find)).flatten() {
                Some(target) => target,
                None if link.starts_with('/') || is_page => self.resolve_from_root(from, &scope, link, find),
                None if package_name(bare).is_some_and(|name| scope.declares(name)) => Target::Unknown,
                None if link.starts_with(['~', '@']) && self.has_unknown_aliases(from) => Target::Unknown,
                None => self.found_or_absent(from, None, std::slice::from_ref(&beside)),
            };
        // Sass and Less leave a partial's links to the file that includes it, and these tools write a page's bundle.
        let is_partial = from.extension().is_some_and(|kind| kind == "scss" || kind == "less");
        let is_elsewhere = || is_partial && !self.index().named(file_name(link)).is_empty();
        let is_bundle =
            is_page && scope.declares_any(&["webpack", "rollup", "esbuild"]) && !scope.declares("vite");
        if target == Target::Missing && (is_bundle || self.is_generated(&beside) || is_elsewhere()) {
            Target::Unknown
        } else {
            target
        }
    }

    /// A path that starts at the site's root, which serves the package's folder and its public one.
    pub(super) fn resolve_from_root(
        &self,
        from: &Path,
        scope: &Scope,
        link: &str,
        find: impl Fn(&Path) -> Option<PathBuf>,
    ) -> Target {
        let roots = ["", "public", "static", "src"].map(|root| scope.folder.join(root));
        let candidates = roots.map(|root| normalized(&root.join(link.trim_start_matches('/'))));
        let found = candidates.iter().find_map(|path| find(path));
        let is_moved = ["root", "publicDir", "base", "basePath", "rewrites", "targets"]
            .iter()
            .any(|key| scope.config.mentions(key));
        let serves_files = scope.declares_any(&["vite", "next", "astro", "nuxt", "react-scripts"])
            || scope.folder.join("public").is_dir()
            || scope.folder.join("index.html").is_file();
        if found.is_none()
            && (is_moved
                || !serves_files
                || ["/@", "/_", "/.", "/cdn-cgi/"].iter().any(|of_host| link.starts_with(of_host)))
        {
            return Target::Unknown;
        }
        self.found_or_absent(from, found, &candidates)
    }
}

/// The files that a stylesheet's import may mean.
fn spellings(path: &Path) -> Vec<PathBuf> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stems = [name.to_string(), format!("_{name}"), format!("{name}/index"), format!("{name}/_index")];
    let endings = ["", ".css", ".scss", ".sass", ".less", ".pcss", ".styl"];
    stems
        .iter()
        .flat_map(|stem| endings.map(|ending| path.with_file_name(format!("{stem}{ending}"))))
        .collect()
}
