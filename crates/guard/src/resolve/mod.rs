//! What a specifier stands for, as the project's own tools would find it.

mod absence;
mod package;
mod web;

use std::path::{Path, PathBuf};

use nodejs_built_in_modules::is_nodejs_builtin_module;
use oxc_resolver::{ResolveOptions, ResolverGeneric, TsconfigDiscovery};

use crate::disk::Disk;
use crate::module::{Import, ImportKind};
use crate::paths::{is_installed, is_typed, normalized, stem};
use crate::scope::Scope;
use crate::{Guard, package_name};

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Target {
    /// Reached by a path, an alias or a workspace.
    File(PathBuf),
    Package {
        name: String,
        entry: Entry,
    },
    Builtin,
    /// Certainly nothing.
    Missing,
    /// A virtual module, a generated file, or anything else that can't be looked at.
    Unknown,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Entry {
    /// Its type declarations, or else its code.
    File(PathBuf),
    NotInstalled,
    NoSuchPath,
    Unknown,
}

pub(crate) struct Resolvers {
    /// With the conditions that TypeScript has for a bundler.
    pub(crate) usual: ResolverGeneric<Disk>,
    /// With every condition that some tool has.
    pub(crate) lenient: ResolverGeneric<Disk>,
    /// With those that a stylesheet's `@import` has.
    pub(crate) styles: ResolverGeneric<Disk>,
}

impl Resolvers {
    pub(crate) fn over(disk: Disk) -> Self {
        let list = |items: &str| items.split(' ').map(str::to_owned).collect::<Vec<_>>();
        let options = ResolveOptions {
            tsconfig: Some(TsconfigDiscovery::Auto),
            extensions: list(".ts .tsx .js .jsx .mjs .mts .cjs .json .d.ts .vue"),
            extension_alias: vec![
                (".js".into(), list(".ts .tsx .js .jsx .d.ts")),
                (".jsx".into(), list(".tsx .jsx")),
                (".mjs".into(), list(".mts .mjs .d.mts")),
                (".cjs".into(), list(".cts .cjs .d.cts")),
            ],
            condition_names: list("import"),
            main_fields: list("main module"),
            node_path: false,
            ..ResolveOptions::default()
        };
        let condition_names =
            list("import require browser node module svelte solid source development style sass less");
        let usual = ResolverGeneric::new_with_file_system(disk, options.clone());
        let main_fields = list("module browser svelte style main");
        let for_styles = ResolveOptions {
            condition_names: list("style sass import"),
            main_fields: list("style sass main"),
            extensions: list(".css .scss"),
            ..options.clone()
        };
        Self {
            styles: usual.clone_with_options(for_styles),
            lenient: usual.clone_with_options(ResolveOptions { condition_names, main_fields, ..options }),
            usual,
        }
    }

    /// The file that would run.
    pub(crate) fn code(&self, from: &Path, specifier: &str) -> Option<PathBuf> {
        let folder = from.parent()?;
        let found =
            self.usual.resolve(folder, specifier).or_else(|_| self.lenient.resolve(folder, specifier));
        Some(found.ok()?.into_path_buf())
    }

    /// The file that the compiler would read.
    pub(crate) fn types(&self, from: &Path, specifier: &str) -> Option<PathBuf> {
        let found = self.usual.resolve_dts(from, specifier).ok()?;
        // For a subpath with no types of its own, the resolver answers with the package's main entry.
        let package =
            package_name(specifier).filter(|package| *package != specifier && is_installed(found.path()));
        let has_exports = found.package_json().is_some_and(|manifest| manifest.exports().is_some());
        let is_main =
            |package| self.usual.resolve_dts(from, package).is_ok_and(|main| main.path() == found.path());
        if !has_exports
            && package.is_some_and(is_main)
            && !specifier.ends_with(stem(&found.path().to_string_lossy()))
        {
            return self.code(from, specifier);
        }
        Some(found.into_path_buf())
    }
}

impl Guard {
    pub(crate) fn target(&self, from: &Path, import: &Import) -> Target {
        match import.kind {
            ImportKind::Script => self.resolve(from, import.path()),
            ImportKind::Stylesheet => self.resolve_stylesheet(from, import.path()),
            ImportKind::Url => self.resolve_url(from, import.path()),
        }
    }

    /// The file whose exports `specifier` gives, where that is known. `from` may be a package's file.
    pub(crate) fn entry(&self, from: &Path, specifier: &str) -> Option<PathBuf> {
        if is_installed(from) {
            return if is_typed(from) {
                self.resolvers.types(from, specifier)
            } else {
                self.resolvers.code(from, specifier)
            };
        }
        match self.resolve(from, specifier) {
            Target::File(path) | Target::Package { entry: Entry::File(path), .. } => Some(path),
            _ => None,
        }
    }

    /// A path in the project that certainly leads nowhere, and so exports nothing.
    pub(crate) fn is_missing(&self, from: &Path, specifier: &str) -> bool {
        !is_installed(from) && is_relative(specifier) && self.resolve(from, specifier) == Target::Missing
    }

    pub(crate) fn resolve(&self, from: &Path, specifier: &str) -> Target {
        if specifier.starts_with("node:") {
            return if is_nodejs_builtin_module(specifier) { Target::Builtin } else { Target::Missing };
        }
        if specifier.contains([':', '!', '?', '*']) || specifier.starts_with("//") {
            return Target::Unknown;
        }
        if is_relative(specifier) {
            // The second try is for tsconfig's `rootDirs`.
            let found = self.resolvers.code(from, specifier);
            let found = found
                .or_else(|| Some(self.resolvers.usual.resolve_file(from, specifier).ok()?.into_path_buf()));
            return self.found_or_absent(
                from,
                found,
                &[normalized(&from.with_file_name("").join(specifier))],
            );
        }
        let scope = self.scope(from);
        let find = |path: &Path| {
            let path = path.to_str()?;
            let types = is_installed(path.as_ref()).then(|| self.resolvers.types(from, path)).flatten();
            types.or_else(|| self.resolvers.code(from, path))
        };
        if let Some(target) = self.through_alias(from, &scope, specifier, find) {
            return target;
        }
        if specifier.starts_with('/') {
            return self.resolve_from_root(from, &scope, specifier, find);
        }
        match package_name(specifier) {
            Some(name) if is_nodejs_builtin_module(name) && !scope.declares(name) => {
                if is_nodejs_builtin_module(specifier) {
                    Target::Builtin
                } else {
                    Target::Missing
                }
            }
            Some(name) => self.resolve_package(from, &scope, name, specifier),
            None if specifier.starts_with('#') => self.resolve_private(from, &scope, specifier),
            None if self.has_unknown_aliases(from) => Target::Unknown,
            None if specifier.starts_with("@/") || specifier.starts_with("~/") => Target::Missing,
            None => Target::Unknown,
        }
    }

    /// `None` if no alias of the bundler or of tsconfig has a say.
    fn through_alias(
        &self,
        from: &Path,
        scope: &Scope,
        specifier: &str,
        find: impl Fn(&Path) -> Option<PathBuf>,
    ) -> Option<Target> {
        let bundled = scope.config.expand(specifier);
        let tsconfig = self.resolvers.usual.find_tsconfig(from).ok().flatten();
        let mut candidates = Vec::from_iter(bundled.clone().flatten());
        candidates
            .extend(tsconfig.iter().flat_map(|config| config.resolve_path_alias_or_base_url(specifier)));
        let found = candidates.iter().find_map(|candidate| find(candidate));
        if found.is_some() || bundled.as_ref().is_some_and(Option::is_some) {
            return Some(self.found_or_absent(from, found, &candidates));
        }
        let options = tsconfig.as_ref().map(|config| &config.compiler_options);
        let mut patterns =
            options.and_then(|options| options.paths.as_ref()).into_iter().flat_map(|paths| paths.keys());
        let is_alias = patterns.any(|pattern| pattern != "*" && matches_pattern(pattern, specifier));
        let base = options.and_then(|options| options.base_url.as_ref());
        let is_under_base = base
            .zip(specifier.split_once('/'))
            .is_some_and(|(base, (first, _))| !first.is_empty() && base.join(first).is_dir());
        // As in TypeScript, a package comes next, even under a pattern such as `@*`.
        let is_package = || {
            package_name(specifier).is_some_and(|name| {
                scope.declares(name)
                    || is_nodejs_builtin_module(specifier)
                    || self.installed(&scope.folder, name).is_some()
            })
        };
        if (is_alias || is_under_base) && !is_package() {
            return Some(self.found_or_absent(from, None, &candidates));
        }
        bundled.map(|_| Target::Unknown)
    }

    /// An entry of `imports` in package.json.
    fn resolve_private(&self, from: &Path, scope: &Scope, specifier: &str) -> Target {
        match self.resolvers.code(from, specifier).or_else(|| self.resolvers.types(from, specifier)) {
            Some(path) if is_installed(&path) => Target::Unknown,
            None if self.has_unknown_aliases(from) || scope.manifests.is_empty() => Target::Unknown,
            found => self.found_or_absent(from, found, &[]),
        }
    }

    /// Some aliases are computed, or are in a tsconfig that can't be read.
    pub(crate) fn has_unknown_aliases(&self, from: &Path) -> bool {
        self.scope(from).config.has_unknown_aliases || self.tsconfig_fault(from).is_some()
    }

    /// The tsconfig for `from` that can't be read whole, and why.
    pub(crate) fn tsconfig_fault(&self, from: &Path) -> Option<(PathBuf, &'static str)> {
        match self.resolvers.usual.find_tsconfig(from) {
            Ok(config) => {
                let config = config?;
                let fault = config.diagnostics().first()?;
                Some((fault.path.clone(), "extends or refers to one that is missing or broken"))
            }
            Err(oxc_resolver::ResolveError::TsconfigLoadFailed { path, .. }) => Some((path, "can't be read")),
            Err(_) => Some((self.scope(from).folder.join("tsconfig.json"), "can't be read")),
        }
    }
}

pub(crate) fn is_relative(specifier: &str) -> bool {
    matches!(specifier.split('/').next(), Some("." | ".."))
}

/// A pattern with at most one `*`, as tsconfig, `exports` and `declare module` have them.
pub(crate) fn matches_pattern(pattern: &str, text: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => text.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => pattern == text,
    }
}
