//! The guard's view of one project, and keeping that view current.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use frontagent_sdd::Spec;
use frontagent_text::without_bom;
use ignore::gitignore::Gitignore;
use oxc_resolver::FileSystem;
use regex::Regex;

use crate::declared::Declared;
use crate::diagnostic::Finding;
use crate::disk::{Disk, Proposal};
use crate::exports::AllExports;
use crate::graph::Edges;
use crate::index::{FileIndex, NameIndex};
use crate::limits::{MAX_PACKAGE_FILE_BYTES, MAX_SOURCE_BYTES};
use crate::memo::Memo;
use crate::module::Module;
use crate::paths::{Kind, file_name, is_installed, is_typed, kind, normalized};
use crate::references::ReferenceCaches;
use crate::resolve::{Resolvers, Target};
use crate::scope::Scope;
use crate::walk::Listing;
use crate::{Manifest, Rule, parse};

/// Paths in and out are relative to the project, with `/`.
pub struct Guard {
    pub(crate) root: PathBuf,
    /// The top of the monorepo whose other files it follows imports into, or else the root.
    pub(crate) top: PathBuf,
    pub(crate) spec: Arc<Spec>,
    pub(crate) disk: Disk,
    pub(crate) resolvers: Resolvers,
    pub(crate) promised_packages: BTreeSet<String>,
    pub(crate) caches: Caches,
}

#[derive(Default)]
pub(crate) struct Caches {
    // These stand until a config changes.
    pub(crate) repository: OnceLock<Option<PathBuf>>,
    manifests: Memo<PathBuf, Option<Arc<Manifest>>>,
    pub(crate) scopes: Memo<PathBuf, Arc<Scope>>,
    pub(crate) scope_of_folder: Memo<PathBuf, Arc<Scope>>,
    pub(crate) ignore_rules: Memo<PathBuf, Arc<Gitignore>>,
    pub(crate) package_exports: Memo<PathBuf, Arc<AllExports>>,
    pub(crate) package_stylesheets: Memo<PathBuf, Arc<Module>>,
    pub(crate) package_variables: Memo<PathBuf, Arc<BTreeSet<String>>>,
    // These follow each file.
    pub(crate) references: ReferenceCaches,
    pub(crate) listing: OnceLock<Listing>,
    modules: Memo<PathBuf, Arc<Module>>,
    pub(crate) edges: Memo<String, Arc<Edges>>,
    pub(crate) packages: Memo<(PathBuf, String), Target>,
    pub(crate) own_exports: Memo<PathBuf, Arc<AllExports>>,
    pub(crate) declared: Mutex<Declared>,
    pub(crate) file_index: OnceLock<FileIndex>,
    pub(crate) name_index: OnceLock<NameIndex>,
}

impl Guard {
    /// `root` must be canonical. Nothing is read until it is needed.
    pub fn new(root: &Path, spec: Arc<Spec>) -> Self {
        let disk = Disk::default();
        Self {
            root: root.to_owned(),
            top: root.to_owned(),
            spec,
            resolvers: Resolvers::over(disk.clone()),
            disk,
            promised_packages: BTreeSet::new(),
            caches: Caches::default(),
        }
    }

    /// Lets it judge and follow the files of the other packages under `top`, such as `../../packages/ui/index.ts`.
    pub fn within(self, top: &Path) -> Self {
        Self { top: top.to_owned(), ..self }
    }

    /// Returns the project's package.json. Under Nx the top's lists the packages for all projects, so those are added.
    pub fn manifest(&self) -> Manifest {
        let mut manifest = self.manifest_in(&self.root).as_deref().cloned().unwrap_or_default();
        if self.root != self.top
            && self.top.join("nx.json").is_file()
            && let Some(shared) = self.manifest_in(&self.top)
        {
            let has_config = |tool: &str| {
                ["js", "mjs", "ts"]
                    .iter()
                    .any(|ending| self.root.join(format!("{tool}.config.{ending}")).is_file())
            };
            for (package, range) in &shared.dependencies {
                let is_for_another_app = match package.as_str() {
                    "next" | "nuxt" | "astro" => !has_config(package),
                    "@sveltejs/kit" => !has_config("svelte"),
                    "@react-router/dev" => !has_config("react-router"),
                    "@rsbuild/core" => !has_config("rsbuild"),
                    _ => false,
                };
                if !is_for_another_app {
                    manifest.dependencies.entry(package.clone()).or_insert_with(|| range.clone());
                }
            }
        }
        manifest
    }

    /// Treats `file` as existing, with these exports as well as any that it has, until it is [`Self::changed`].
    pub fn promise(&mut self, file: &str, exports: Vec<String>) {
        self.propose(file, Some(Proposal::Promised(exports)));
    }

    /// Treats `file` as holding `text`, until it is [`Self::changed`].
    pub fn assume(&mut self, file: &str, text: &str) {
        self.propose(file, Some(Proposal::Text(text.into())));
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
        (self.resolvers, self.caches) = (Resolvers::over(self.disk.clone()), Caches::default());
    }

    /// Reads everything from the disk again, and drops the promises.
    pub fn reset(&mut self) {
        *self = Self::new(&self.root, self.spec.clone()).within(&self.top);
    }

    /// The port in the Vite config at the project's root.
    pub fn vite_port(&self) -> Option<u16> {
        self.scope(&self.root.join("package.json")).config.port
    }

    /// The installed version of a package, as the project's root sees it.
    pub fn installed_version(&self, package: &str) -> Option<String> {
        self.manifest_in(&self.installed(&self.root, package)?)?.version.clone()
    }

    /// A package of the same monorepo may have no version.
    pub fn is_installed(&self, package: &str) -> bool {
        self.installed(&self.root, package).is_some()
    }

    /// Returns the proposal that was there before.
    pub(crate) fn propose(&mut self, file: &str, proposal: Option<Proposal>) -> Option<Proposal> {
        let path = self.absolute(file);
        let previous = self.disk.propose(&path, proposal);
        if is_config(file) {
            self.refresh();
            return previous;
        }
        let old = self.caches.modules.take(&path);
        self.caches.edges.take(file);
        self.caches.own_exports = Memo::default();
        self.caches.name_index.take();
        let exists = self.disk.is_file(&path);
        let known = self.caches.listing.get_mut().map(|listing| &mut listing.files);
        let is_added_or_removed =
            known.is_none_or(|files| if exists { files.insert(file.to_owned()) } else { files.remove(file) });
        let new_text = self.text_of(&path).unwrap_or_default();
        let old_text = old.as_ref().map_or("", |old| &old.source);
        self.caches.references.forget(file, &path, &[old_text, &new_text], is_added_or_removed);
        if is_added_or_removed {
            self.resolvers.usual.clear_cache();
            self.caches.file_index.take();
            self.caches.packages.retain(|target| {
                matches!(target, Target::Package { entry: crate::resolve::Entry::File(_), .. })
            });
            self.caches.edges.retain(|edges| edges.outlives(&path));
        }
        if self.caches.declared.get_mut().unwrap_or_else(PoisonError::into_inner).is_started
            && old.into_iter().chain([self.module(&path)]).any(|module| !module.ambient.is_empty())
        {
            self.caches.declared = Mutex::default();
        }
        previous
    }

    pub(crate) fn relative(&self, path: &Path) -> Option<String> {
        let text = |path: &Path| Some(path.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"));
        if let Ok(inside) = path.strip_prefix(&self.root) {
            return text(inside);
        }
        let from_top = text(path.strip_prefix(&self.top).ok()?)?;
        let depth = self.root.strip_prefix(&self.top).ok()?.components().count();
        Some("../".repeat(depth) + &from_top)
    }

    pub(crate) fn absolute(&self, file: &str) -> PathBuf {
        let path = self.root.join(file);
        if file.starts_with("../") { normalized(&path) } else { path }
    }

    pub(crate) fn module(&self, path: &Path) -> Arc<Module> {
        self.caches.modules.get(path, || {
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
        let Some(file) = self.relative(path).filter(|file| !is_installed(format!("/{file}").as_ref())) else {
            let text = read_up_to(path, MAX_PACKAGE_FILE_BYTES);
            return text
                .map_or_else(|_| Module::opaque(), |text| parse::interface(&path.to_string_lossy(), &text));
        };
        let text = match self.disk.proposal(path) {
            Some(Proposal::Text(text)) if text.len() as u64 > MAX_SOURCE_BYTES => Err(over(MAX_SOURCE_BYTES)),
            Some(Proposal::Text(text)) => Ok(text.to_string()),
            _ if kind(&file) == Kind::Other && crate::paths::is_media(&file) => return Module::opaque(),
            _ => read_up_to(path, MAX_SOURCE_BYTES),
        };
        match text {
            Ok(text) => {
                let module = parse::parse(&file, &text, &self.spec);
                if self.is_typed_with_flow(path, &file, &module) {
                    return Module::opaque_with(Finding::skipped("the file is typed with Flow"));
                }
                module
            }
            Err(_) if kind(&file) == Kind::Other => Module::opaque(),
            Err(why) => Module::opaque_with(Finding::skipped(why)),
        }
    }

    /// Where a project uses Flow, a file needs no `@flow` to have types, which read as syntax errors.
    fn is_typed_with_flow(&self, path: &Path, file: &str, module: &Module) -> bool {
        static TYPES: LazyLock<Regex> = LazyLock::new(|| {
            let declaration = r"(?m)^\s*(import\s+(\{\s*)?type(of)?|(export\s+)?(default\s+)?(opaque\s+)?(type|interface|declare|component|hook|enum))\s";
            let annotation = r"\)\s*:\s*\??[\w{]|[(,]\s*\w+\??\s*:\s*\??[A-Za-z][\w.<>\[\]]*\s*[)=]|\b(const|let|var)\s+\w+\s*:";
            Regex::new(&format!("{declaration}|{annotation}")).expect("valid")
        });
        let has_syntax_error = module.findings.iter().any(|found| found.rule == Rule::Syntax);
        if !has_syntax_error || kind(file) != Kind::Script || is_typed(path) {
            return false;
        }
        let packages = ["flow-bin", "@babel/preset-flow", "@babel/plugin-transform-flow-strip-types"];
        let has_config = path.ancestors().any(|folder| folder.join(".flowconfig").is_file());
        (has_config || self.scope(path).declares_any(&packages)) && TYPES.is_match(&module.source)
    }

    /// Returns the text of any file, as proposed if it is, with no byte order mark.
    pub(crate) fn text_of(&self, path: &Path) -> Option<String> {
        match self.disk.proposal(path) {
            Some(Proposal::Text(text)) => Some(without_bom(&text).to_owned()),
            _ => Some(without_bom(&read_up_to(path, MAX_PACKAGE_FILE_BYTES).ok()?).to_owned()),
        }
    }

    pub(crate) fn manifest_in(&self, folder: &Path) -> Option<Arc<Manifest>> {
        self.caches.manifests.get(folder, || {
            Manifest::parse(&self.disk.read_to_string(&folder.join("package.json")).ok()?).ok().map(Arc::new)
        })
    }
}

/// A file that changes what other files mean.
pub(crate) fn is_config(file: &str) -> bool {
    let name = file_name(file);
    ["package.json", ".gitignore"].contains(&name)
        || name.ends_with(".json") && (name.starts_with("tsconfig") || name.starts_with("jsconfig"))
        || crate::bundler::BundlerConfig::is_config(name)
}

fn over(limit: u64) -> String {
    format!("the file is over the limit of {limit} bytes")
}

fn read_up_to(path: &Path, limit: u64) -> Result<String, String> {
    match path.metadata() {
        Ok(file) if file.len() > limit => Err(over(limit)),
        Ok(file) if !file.is_file() => Err("it is not a regular file".to_owned()),
        _ => std::fs::read_to_string(path).map_err(|error| match error.kind() {
            std::io::ErrorKind::InvalidData => "the file is binary, or not saved as UTF-8".to_owned(),
            _ => error.to_string(),
        }),
    }
}
