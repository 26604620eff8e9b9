//! The project's files and exports by name, for saying what was probably meant.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::Guard;
use crate::memo::Memo;
use crate::module::{NAMESPACE, Origin};
use crate::paths::{file_name, importable, is_code, is_test, stem};
use crate::rules::nearest;

#[derive(Default)]
pub(crate) struct FileIndex {
    /// By the last part of an import, in lower case.
    files: FxHashMap<String, Vec<String>>,
    similar: Memo<String, Option<String>>,
}

fn key(name: &str) -> String {
    let name = file_name(importable(name)).trim_start_matches('_');
    let bare = [".vue", ".svelte", ".astro", ".scss"].iter().find_map(|ending| name.strip_suffix(ending));
    bare.unwrap_or(name).to_lowercase()
}

impl FileIndex {
    pub(crate) fn named(&self, name: &str) -> &[String] {
        self.files.get(&key(name)).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn named_like(&self, name: &str) -> &[String] {
        let closest =
            || nearest(&key(name), self.files.keys().map(String::as_str)).first().map(ToString::to_string);
        self.similar.get(name, closest).and_then(|key| self.files.get(&key)).map_or(&[], Vec::as_slice)
    }
}

/// Where a name can be imported from.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Provider {
    /// A project file, or else a package.
    pub(crate) file: Option<String>,
    /// How some file imports it already, unless that is a relative path.
    pub(crate) specifier: Option<String>,
    /// As it is called there.
    pub(crate) export: String,
    pub(crate) is_type: bool,
    /// How many files import it from there.
    pub(crate) uses: usize,
}

#[derive(Default)]
pub(crate) struct NameIndex(FxHashMap<String, Vec<Provider>>);

impl NameIndex {
    pub(crate) fn providers(&self, name: &str) -> &[Provider] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    fn add(&mut self, name: &str, new: Provider) {
        let known = self.0.entry(name.to_owned()).or_default();
        let is_same = |old: &&mut Provider| {
            old.export == new.export
                && old.file == new.file
                && (new.file.is_some() || old.specifier == new.specifier)
        };
        // A name that hundreds of files export, such as `Props`, has no one answer.
        match known.iter_mut().take(32).find(is_same) {
            Some(old) => {
                old.uses += new.uses;
                old.is_type |= new.is_type;
                old.specifier = old.specifier.take().or(new.specifier);
            }
            None => known.push(new),
        }
    }
}

impl Guard {
    pub(crate) fn index(&self) -> &FileIndex {
        self.caches.file_index.get_or_init(|| {
            let mut index = FileIndex::default();
            self.files().iter().for_each(|file| index.files.entry(key(file)).or_default().push(file.clone()));
            index
        })
    }

    pub(crate) fn names(&self) -> &NameIndex {
        self.caches.name_index.get_or_init(|| {
            let mut index = NameIndex::default();
            for file in self.files().iter().filter(|file| is_code(file)) {
                let module = self.module(&self.absolute(file));
                if !is_test(file) {
                    index_exports(&mut index, file, &module);
                }
                self.index_imports(&mut index, file, &module);
            }
            index
        })
    }

    fn index_imports(&self, index: &mut NameIndex, file: &str, module: &Arc<crate::module::Module>) {
        let path = self.absolute(file);
        for import in module.imports.iter().filter(|import| !import.re_export && !import.names.is_empty()) {
            let Some(entry) = self.entry(&path, &import.specifier) else { continue };
            let exports = self.exports_as(&entry, &import.specifier);
            let own_file = self.relative(&entry).filter(|_| !crate::paths::is_installed(&entry));
            let specifier = (!import.specifier.starts_with('.')).then(|| import.specifier.clone());
            let is_real = |name: &str| name == NAMESPACE || exports.may_have(name);
            for name in import
                .names
                .iter()
                .filter(|name| is_real(&name.name) && (own_file.is_some() || specifier.is_some()))
            {
                let (file, specifier, export) = (own_file.clone(), specifier.clone(), name.name.clone());
                index.add(&name.local, Provider { file, specifier, export, is_type: false, uses: 1 });
            }
        }
    }
}

fn index_exports(index: &mut NameIndex, file: &str, module: &crate::module::Module) {
    let exports = &module.exports;
    // A component's other exports are mostly its props.
    let listed = exports.names.iter().filter(|name| crate::paths::is_script(file) || *name == "default");
    for export in listed {
        let origin = exports.origins.get(export);
        let name = match export.as_str() {
            _ if matches!(origin, Some(Origin::From { .. })) => continue,
            "default" => exports.default_name.as_deref().unwrap_or(stem(importable(file))),
            name => name,
        };
        let is_type = origin == Some(&Origin::Type);
        index.add(
            name,
            Provider {
                file: Some(file.to_owned()),
                specifier: None,
                export: export.clone(),
                is_type,
                uses: 0,
            },
        );
    }
}
