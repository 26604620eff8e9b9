//! Ambient declarations: the globals and modules that some file declares for all the others.
//!
//! They may be anywhere in the packages' types, so the search reads only until it has its answer, and keeps its place.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, MutexGuard, PoisonError};

use frontagent_text::without_bom;
use oxc_resolver::FileSystem;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Guard;
use crate::limits::MAX_AMBIENT_FILES;
use crate::module::{Exports, Module};
use crate::paths::{Kind, file_name, importable, is_declarations, is_installed, is_typed, kind, normalized};
use crate::resolve::matches_pattern;

/// How far a search goes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    /// The project's files, and the types that it or its tsconfig names.
    Named,
    /// TypeScript's own library too, and all that any import brings in.
    Everything,
}

#[derive(Default)]
pub(crate) struct Declared {
    pub(crate) values: FxHashSet<String>,
    pub(crate) types: FxHashSet<String>,
    modules: FxHashMap<String, Vec<Arc<Module>>>,
    patterns: Vec<String>,
    pub(crate) loads_scripts: bool,
    pub(crate) has_library: bool,
    /// Types that the project names aren't there, or there are too many to read.
    pub(crate) is_incomplete: bool,
    pub(crate) is_started: bool,
    has_queued_imports: bool,
    seen: FxHashSet<PathBuf>,
    named: VecDeque<PathBuf>,
    library: VecDeque<PathBuf>,
    imported: VecDeque<PathBuf>,
}

impl Declared {
    /// A pattern such as `*.svg` gives types to files, and doesn't say that they exist.
    pub(crate) fn has_module(&self, specifier: &str) -> bool {
        self.modules.contains_key(specifier)
            || self
                .patterns
                .iter()
                .any(|pattern| !pattern.starts_with('*') && matches_pattern(pattern, specifier))
    }

    pub(crate) fn blocks<'s>(&'s self, specifier: &str) -> Vec<&'s Exports> {
        let declaring = self.modules.get(specifier).into_iter().flatten();
        declaring.flat_map(|module| module.ambient.blocks(specifier)).collect()
    }

    /// Whether a `declare module` with a path that may lead to `file` adds the export `name`.
    pub(crate) fn adds_to(&self, file: &str, name: &str) -> bool {
        let leads_there = |path: &&String| file_name(importable(path)) == file_name(importable(file));
        self.modules
            .keys()
            .filter(leads_there)
            .flat_map(|path| self.blocks(path))
            .any(|block| block.names.contains(name))
    }

    fn add(&mut self, module: &Arc<Module>) {
        let ambient = &module.ambient;
        self.values.extend(ambient.values.iter().cloned());
        self.types.extend(ambient.types.iter().cloned());
        self.loads_scripts |= ambient.loads_scripts;
        for declared in &ambient.modules {
            if declared.name.contains('*') {
                self.patterns.push(declared.name.clone());
            } else {
                self.modules.entry(declared.name.clone()).or_default().push(module.clone());
            }
        }
    }
}

impl Guard {
    /// The declarations, read until `is_enough` or to the end of `reach`.
    pub(crate) fn declared(
        &self,
        from: &Path,
        reach: Reach,
        is_enough: impl Fn(&Declared) -> bool,
    ) -> MutexGuard<'_, Declared> {
        let mut declared = self.caches.declared.lock().unwrap_or_else(PoisonError::into_inner);
        if !std::mem::replace(&mut declared.is_started, true) {
            self.own_scripts().for_each(|path| self.read_declarations(&mut declared, path, true));
        }
        self.queue_types_of(&mut declared, from);
        let mut has_queued = false;
        while !is_enough(&declared) {
            if declared.seen.len() > MAX_AMBIENT_FILES + self.files().len() {
                declared.is_incomplete = true;
                break;
            }
            if let Some(path) = declared.named.pop_front() {
                self.read_declarations(&mut declared, path, true);
            } else if reach == Reach::Named {
                break;
            } else if let Some(path) = declared.library.pop_front().or_else(|| declared.imported.pop_front())
            {
                self.read_declarations(&mut declared, path, false);
            } else if !std::mem::replace(&mut has_queued, true) {
                // `from` may have changed since the others were queued.
                let others =
                    (!std::mem::replace(&mut declared.has_queued_imports, true)).then(|| self.own_scripts());
                for path in others.into_iter().flatten().chain([from.to_owned()]) {
                    declared.imported.extend(self.typed_imports(&path, &self.module(&path)));
                }
            } else {
                break;
            }
        }
        declared
    }

    fn own_scripts(&self) -> impl Iterator<Item = PathBuf> {
        let scripts = self
            .files()
            .iter()
            .filter(|file| matches!(kind(file), Kind::Script | Kind::Component | Kind::Page));
        scripts.map(|file| self.absolute(file))
    }

    fn typed_imports(&self, path: &Path, module: &Module) -> Vec<PathBuf> {
        let entries = module.imports.iter().filter_map(|import| self.entry(path, &import.specifier));
        entries.filter(|entry| is_typed(entry)).collect()
    }

    fn read_declarations(&self, declared: &mut Declared, path: PathBuf, is_named: bool) {
        if !declared.seen.insert(path.clone()) {
            return;
        }
        let module = self.module(&path);
        declared.add(&module);
        let mut referenced: Vec<_> = module
            .ambient
            .paths
            .iter()
            .map(|other| normalized(&path.with_file_name("").join(other)))
            .collect();
        referenced.extend(
            module.ambient.packages.iter().filter_map(|package| self.resolvers.types(&path, package)),
        );
        if is_installed(&path) {
            declared.imported.extend(self.typed_imports(&path, &module));
        } else if is_declarations(&path.to_string_lossy()) {
            referenced.extend(self.typed_imports(&path, &module));
        }
        referenced.retain(|other| !declared.seen.contains(other));
        if is_named { &mut declared.named } else { &mut declared.imported }.extend(referenced);
    }

    /// What the compiler loads for `from` without any import.
    fn queue_types_of(&self, declared: &mut Declared, from: &Path) {
        if let Ok(Some(config)) = self.resolvers.usual.find_tsconfig(from)
            && declared.seen.insert(config.path().to_owned())
        {
            let listed = config
                .files
                .iter()
                .chain(&config.include)
                .flatten()
                .map(|path| config.directory().join(path));
            declared
                .named
                .extend(listed.filter(|path| is_declarations(&path.to_string_lossy()) && path.is_file()));
            let files =
                std::iter::once(config.path()).chain(config.extended_paths().iter().map(PathBuf::as_path));
            for package in files.flat_map(|file| self.listed_types(file)) {
                let found = self.resolvers.types(config.path(), &package);
                declared.is_incomplete |=
                    found.is_none() && !["node", "vite/client"].contains(&package.as_str());
                declared.named.extend(found);
            }
        }
        let folder = &self.scope(from).folder;
        if !declared.seen.insert(folder.clone()) {
            return;
        }
        // Generated declarations are often ignored by git, and so not among the project's files.
        for place in [
            "",
            "src",
            "types",
            "typings",
            "src/types",
            "src/typings",
            ".nuxt",
            ".astro",
            ".svelte-kit",
            ".wxt",
        ] {
            declared.named.extend(declarations_in(&folder.join(place)));
        }
        let inside = folder.join("package.json");
        // What Astro's generated types would refer to.
        declared.named.extend(
            self.installed(folder, "astro").and_then(|_| self.resolvers.types(&inside, "astro/client")),
        );
        for types in folder.ancestors().flat_map(|above| entries(&above.join("node_modules/@types"))) {
            declared.named.extend(self.resolvers.types(&inside, &types.to_string_lossy()));
        }
        if let Some(library) = self.typescript_library(folder).filter(|_| !declared.has_library) {
            declared.has_library = true;
            // Its most used types come first, so that most searches end there.
            declared.named.push_front(library.join("lib.es5.d.ts"));
            let rest = declarations_in(&library).filter(|path| path.to_string_lossy().contains("/lib/lib."));
            declared.library.extend(rest);
        }
    }

    fn listed_types(&self, tsconfig: &Path) -> Vec<String> {
        let text = self.disk.read_to_string(tsconfig).unwrap_or_default();
        let json = jsonc_parser::parse_to_serde_value(without_bom(&text), &Default::default());
        let json: serde_json::Value = json.ok().flatten().unwrap_or_default();
        let listed = json["compilerOptions"]["types"].as_array().into_iter().flatten();
        listed.filter_map(|package| Some(package.as_str().filter(|name| *name != "*")?.to_owned())).collect()
    }

    /// The native compiler keeps its library in a package for the platform.
    fn typescript_library(&self, folder: &Path) -> Option<PathBuf> {
        let compiler = self.installed(folder, "typescript")?.canonicalize().ok()?;
        let native = compiler.ancestors().flat_map(|above| entries(&above.join("node_modules/@typescript")));
        let packages = std::iter::once(compiler.clone()).chain(native);
        packages.map(|package| package.join("lib")).find(|library| library.join("lib.es5.d.ts").is_file())
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn declarations_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    entries(folder).into_iter().filter(|path| is_declarations(&path.to_string_lossy()))
}
