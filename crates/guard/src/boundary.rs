//! Which files of a Next app run on the server alone, and which can't run anywhere else.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::Guard;
use crate::module::{Import, ImportKind, Module};
use crate::parse::Boundary;
use crate::paths::{file_name, is_script, is_test, stem};
use crate::resolve::Target;

const SERVER_ENTRIES: [&str; 6] = ["page", "layout", "template", "loading", "not-found", "default"];
/// Next has no stand-in for these in the browser.
const SERVER_MODULES: [&str; 8] =
    ["server-only", "next/headers", "fs", "fs/promises", "child_process", "net", "tls", "dns"];

#[derive(Default)]
pub(crate) struct Sides {
    /// Each file that is rendered on the server, with the page or layout that leads to it.
    pub(crate) on_server: HashMap<PathBuf, String>,
    /// Each file that needs the server, with the file that imports a server's module, and that module.
    pub(crate) needs_server: HashMap<PathBuf, (String, String)>,
}

/// Whether the import is left once the types are stripped, and runs whenever the file does.
pub(crate) fn runs(import: &Import, module: &Module) -> bool {
    let is_used = import.names.is_empty() || import.names.iter().any(|name| name.used);
    let is_static = !module.source[..import.span.start as usize - 1].trim_end().ends_with('(');
    import.kind == ImportKind::Script && !import.type_only && is_used && is_static
}

pub(crate) fn is_server_module(specifier: &str) -> bool {
    SERVER_MODULES.contains(&specifier.trim_start_matches("node:"))
}

impl Guard {
    /// Whether Next's app router renders this file by its name.
    pub(crate) fn is_server_entry(&self, path: &Path) -> bool {
        let scope = self.scope(path);
        let Some(file) = path.strip_prefix(&scope.folder).ok().and_then(Path::to_str) else { return false };
        scope.declares("next")
            && (file.starts_with("app/") || file.starts_with("src/app/"))
            && is_script(file)
            && SERVER_ENTRIES.contains(&stem(file))
            && file_name(file).matches('.').count() == 1
            && !file.contains("/_")
    }

    pub(crate) fn sides(&self) -> &Sides {
        self.caches.references.sides.get_or_init(|| {
            let mut sides = Sides::default();
            let files = self.files().iter().filter(|file| is_script(file) && !is_test(file));
            let mut importers = HashMap::<PathBuf, Vec<PathBuf>>::new();
            let mut imported = HashMap::<PathBuf, Vec<PathBuf>>::new();
            let mut entries = Vec::new();
            let mut needing = Vec::new();
            for file in files {
                let path = self.absolute(file);
                let module = self.module(&path);
                // A file of server actions is only called from afar.
                if module.references.boundary == Some(Boundary::Server) {
                    continue;
                }
                for import in module.imports.iter().filter(|import| runs(import, &module)) {
                    if is_server_module(import.path()) {
                        needing.push((path.clone(), (file.clone(), import.specifier.clone())));
                    // A bundler may take from a barrel only what is asked of it.
                    } else if (!import.re_export || self.is_server_entry(&path))
                        && let Target::File(target) = self.target(&path, import)
                    {
                        importers.entry(target.clone()).or_default().push(path.clone());
                        imported.entry(path.clone()).or_default().push(target);
                    }
                }
                if self.is_server_entry(&path) {
                    entries.push((path, file.clone()));
                }
            }
            sides.on_server = self.spread(entries, &imported);
            sides.needs_server = self.spread(needing, &importers);
            sides
        })
    }

    /// Hands each file's cause on to its `neighbours`, as far as the first client component.
    fn spread<T: Clone>(
        &self,
        mut waiting: Vec<(PathBuf, T)>,
        neighbours: &HashMap<PathBuf, Vec<PathBuf>>,
    ) -> HashMap<PathBuf, T> {
        let mut reached = HashMap::new();
        waiting.reverse();
        while let Some((path, cause)) = waiting.pop() {
            if reached.contains_key(&path) || self.module(&path).references.boundary.is_some() {
                continue;
            }
            waiting.extend(
                neighbours.get(&path).into_iter().flatten().map(|next| (next.clone(), cause.clone())),
            );
            reached.insert(path, cause);
        }
        reached
    }
}
