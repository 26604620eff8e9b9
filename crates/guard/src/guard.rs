//! The guard's view of one project, and keeping that view current.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use frontagent_sdd::Spec;
use oxc::span::Span;
use oxc_resolver::{FileSystem, ResolverGeneric};
use rayon::prelude::*;

use crate::bundler::BundlerConfig;
use crate::diagnostic::{Finding, locate};
use crate::disk::{Disk, Proposal};
use crate::graph::Edges;
use crate::limits::MAX_SOURCE_BYTES;
use crate::memo::Memo;
use crate::module::Module;
use crate::paths::file_name;
use crate::{Diagnostic, Manifest, Rule, Severity, parse, resolve, rules};

/// Paths in and out are relative to the project, with `/`.
pub struct Guard {
    pub(crate) root: PathBuf,
    pub(crate) spec: Arc<Spec>,
    pub(crate) disk: Disk,
    pub(crate) resolver: ResolverGeneric<Disk>,
    pub(crate) promised_packages: BTreeSet<String>,
    pub(crate) edges: Memo<String, Arc<Edges>>,
    files: OnceLock<BTreeSet<String>>,
    modules: Memo<PathBuf, Arc<Module>>,
    manifests: Memo<PathBuf, Option<Arc<Manifest>>>,
    bundler_configs: Memo<PathBuf, Arc<BundlerConfig>>,
}

impl Guard {
    /// `root` must be canonical. Nothing is read until it is needed.
    pub fn new(root: &Path, spec: Arc<Spec>) -> Self {
        Self::over(root, spec, Disk::default(), BTreeSet::new())
    }

    fn over(root: &Path, spec: Arc<Spec>, disk: Disk, promised_packages: BTreeSet<String>) -> Self {
        Self {
            root: root.to_owned(),
            spec,
            resolver: resolve::resolver(disk.clone()),
            disk,
            promised_packages,
            edges: Memo::default(),
            files: OnceLock::new(),
            modules: Memo::default(),
            manifests: Memo::default(),
            bundler_configs: Memo::default(),
        }
    }

    /// Every file that git doesn't ignore, and the proposed ones.
    pub fn files(&self) -> &BTreeSet<String> {
        self.files.get_or_init(|| {
            let in_repository = self.root.ancestors().any(|folder| folder.join(".git").exists());
            let mut walk = ignore::WalkBuilder::new(&self.root);
            walk.ignore(false).require_git(in_repository).parents(in_repository);
            let entries = walk.filter_entry(|entry| entry.file_name() != "node_modules").build().flatten();
            let on_disk = entries.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
            let paths = on_disk.map(ignore::DirEntry::into_path).chain(self.disk.proposed_paths());
            paths.filter_map(|path| self.relative(&path)).collect()
        })
    }

    /// Whether `check` has anything to say about this kind of file.
    pub fn reads(file: &str) -> bool {
        parse::is_checked(file)
    }

    /// Every file that `check` reads.
    pub fn sources(&self) -> Vec<String> {
        self.files().iter().filter(|file| Self::reads(file)).cloned().collect()
    }

    pub fn check(&self, files: &[String]) -> Vec<Diagnostic> {
        files.par_iter().flat_map_iter(|file| self.check_file(file)).collect()
    }

    /// Treats `file` as existing, with these exports as well as any that it has, until it is [`Self::changed`].
    pub fn promise(&mut self, file: &str, exports: Vec<String>) {
        self.propose(file, Some(Proposal::Promised(exports)));
    }

    /// Treats a package as declared, until [`Self::reset`].
    pub fn promise_package(&mut self, package: &str) {
        self.promised_packages.insert(package.to_owned());
    }

    /// Reads `file` from the disk again.
    pub fn changed(&mut self, file: &str) {
        self.propose(file, None);
    }

    /// Reads everything from the disk again, and keeps the promises.
    pub fn refresh(&mut self) {
        *self = Self::over(
            &self.root,
            self.spec.clone(),
            self.disk.clone(),
            std::mem::take(&mut self.promised_packages),
        );
    }

    /// Reads everything from the disk again, and drops the promises.
    pub fn reset(&mut self) {
        *self = Self::new(&self.root, self.spec.clone());
    }

    /// The port in the Vite config at the project's root.
    pub fn vite_port(&self) -> Option<u16> {
        self.bundler_config(&self.root.join("package.json")).port
    }

    /// The installed version of a package, as the project's root sees it.
    pub fn installed_version(&self, package: &str) -> Option<String> {
        let mut folders = self.root.ancestors().map(|folder| folder.join("node_modules").join(package));
        folders.find_map(|folder| self.manifest_in(&folder))?.version.clone()
    }

    pub(crate) fn check_file(&self, file: &str) -> Vec<Diagnostic> {
        let module = self.module(&self.root.join(file));
        locate(file, &module.source, rules::run(self, file, &module))
    }

    /// Returns the proposal that was there before.
    pub(crate) fn propose(&mut self, file: &str, proposal: Option<Proposal>) -> Option<Proposal> {
        let path = self.root.join(file);
        let previous = self.disk.propose(&path, proposal);
        let name = file_name(file);
        if name == "package.json" || name.contains("config.") || name.starts_with("tsconfig") {
            self.refresh();
            return previous;
        }
        self.modules.forget(&path);
        self.edges.forget(file);
        let exists = self.disk.is_file(&path);
        let known = self.files.get_mut();
        if known.is_none_or(|files| if exists { files.insert(file.to_owned()) } else { files.remove(file) }) {
            self.resolver.clear_cache();
            self.edges
                .retain(|edges| !edges.dangling && edges.targets.iter().all(|(target, _)| *target != path));
        }
        previous
    }

    pub(crate) fn relative(&self, path: &Path) -> Option<String> {
        Some(path.strip_prefix(&self.root).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
    }

    pub(crate) fn module(&self, path: &Path) -> Arc<Module> {
        self.modules.get(path, || {
            let Some(Proposal::Promised(names)) = self.disk.proposal(path) else {
                return Arc::new(self.read_module(path));
            };
            let mut module = if path.is_file() { self.read_module(path) } else { Module::default() };
            module.exports.open |= names.is_empty();
            module.exports.names.extend(names);
            Arc::new(module)
        })
    }

    fn read_module(&self, path: &Path) -> Module {
        let skipped = |why: String| {
            let note = Finding::error(Rule::Skipped, Span::default(), format!("not checked: {why}"));
            Module { findings: vec![note.at_level(Severity::Note)], ..Module::opaque() }
        };
        let file = self.relative(path).unwrap_or_else(|| path.to_string_lossy().into_owned());
        if let Some(Proposal::Text(text)) = self.disk.proposal(path) {
            return parse::parse(&file, &text);
        }
        if path.metadata().is_ok_and(|file| file.len() > MAX_SOURCE_BYTES) {
            return skipped(format!("the file is over the limit of {MAX_SOURCE_BYTES} bytes"));
        }
        match std::fs::read_to_string(path) {
            Ok(text) => parse::parse(&file, &text),
            Err(error) => skipped(error.to_string()),
        }
    }

    fn manifest_in(&self, folder: &Path) -> Option<Arc<Manifest>> {
        self.manifests.get(folder, || {
            Manifest::parse(&self.disk.read_to_string(&folder.join("package.json")).ok()?).ok().map(Arc::new)
        })
    }

    /// Each `package.json` above `file` with its folder, nearest first.
    pub(crate) fn manifests_above<'a>(
        &self,
        file: &'a Path,
    ) -> impl Iterator<Item = (&'a Path, Arc<Manifest>)> {
        file.ancestors().skip(1).filter_map(|folder| Some((folder, self.manifest_in(folder)?)))
    }

    /// The configs that stand beside the `package.json` nearest to `file`.
    pub(crate) fn bundler_config(&self, file: &Path) -> Arc<BundlerConfig> {
        let nearest = self.manifests_above(file).next().map(|(folder, _)| folder);
        let folder = nearest.filter(|folder| folder.starts_with(&self.root)).unwrap_or(&self.root);
        self.bundler_configs.get(folder, || {
            let on_disk = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
            let proposed =
                self.disk.proposed_paths().into_iter().filter(|path| path.parent() == Some(folder));
            let mut config = BundlerConfig::default();
            for path in on_disk.chain(proposed).collect::<BTreeSet<_>>() {
                let name = path
                    .file_name()
                    .and_then(|name| name.to_str())
                    .filter(|name| BundlerConfig::is_config(name));
                if let Some(name) = name
                    && let Ok(source) = self.disk.read_to_string(&path)
                {
                    config.add(folder, name, &source);
                }
            }
            Arc::new(config)
        })
    }
}
