//! What is kept of a file after parsing it.

use std::collections::BTreeSet;

use oxc::span::Span;
use rustc_hash::FxHashMap;

use crate::diagnostic::Finding;
use crate::parse::{References, Stylesheet};

/// Stands for the whole module among imported names.
pub(crate) const NAMESPACE: &str = "*";

#[derive(Debug, Default)]
pub(crate) struct Module {
    /// Without a byte order mark. Spans count from here. Empty for a package's file.
    pub(crate) source: String,
    pub(crate) imports: Vec<Import>,
    pub(crate) exports: Exports,
    pub(crate) ambient: Ambient,
    /// The first use, of each kind, of each name that the file neither declares nor imports.
    pub(crate) free_names: Vec<FreeName>,
    /// The names that it declares, with a space after each.
    pub(crate) bindings: String,
    pub(crate) is_typescript: bool,
    pub(crate) references: References,
    /// Of a stylesheet, or of a component's styles.
    pub(crate) stylesheet: Stylesheet,
    /// What the file shows without looking at any other.
    pub(crate) findings: Vec<Finding>,
}

impl Module {
    /// A file of which nothing is known.
    pub(crate) fn opaque() -> Self {
        Self { exports: Exports { open: true, ..Exports::default() }, ..Self::default() }
    }

    pub(crate) fn opaque_with(finding: Finding) -> Self {
        Self { findings: vec![finding], ..Self::opaque() }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) enum ImportKind {
    #[default]
    Script,
    /// `@import`, `@use` or `@forward`.
    Stylesheet,
    /// `url()` in a stylesheet, or a script or style that a page names.
    Url,
}

#[derive(Debug, Default)]
pub(crate) struct Import {
    pub(crate) specifier: String,
    /// Inside the quotes.
    pub(crate) span: Span,
    pub(crate) kind: ImportKind,
    pub(crate) names: Vec<ImportedName>,
    /// What stands between `import` and `from`, if it is one name that isn't renamed.
    pub(crate) sole_clause: Option<Span>,
    /// Nothing of it is left once the types are stripped.
    pub(crate) type_only: bool,
    /// The file passes on what it imports here.
    pub(crate) re_export: bool,
    /// A missing module may be expected, as inside `try`.
    pub(crate) optional: bool,
    /// A page names it in a `<link rel="stylesheet">`.
    pub(crate) is_stylesheet_link: bool,
}

impl Import {
    pub(crate) fn new(specifier: &str, span: Span) -> Self {
        Self { specifier: specifier.to_owned(), span, ..Self::default() }
    }

    /// The specifier without its query.
    pub(crate) fn path(&self) -> &str {
        let ends = if self.kind == ImportKind::Script { &['?'][..] } else { &['?', '#'] };
        self.specifier.split(ends).next().unwrap_or_default()
    }
}

#[derive(Debug)]
pub(crate) struct ImportedName {
    /// As the other module calls it; `default` for a default import, or [`NAMESPACE`].
    pub(crate) name: String,
    pub(crate) local: String,
    pub(crate) span: Span,
    pub(crate) used: bool,
    /// Each `local.member` that the file counts on.
    pub(crate) members: Vec<(String, Span)>,
}

impl ImportedName {
    pub(crate) fn new(name: &str, local: &str, span: Span) -> Self {
        Self { name: name.to_owned(), local: local.to_owned(), span, used: true, members: Vec::new() }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Usage {
    Value,
    Call,
    Component,
    Type,
}

#[derive(Debug)]
pub(crate) struct FreeName {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) usage: Usage,
    /// Where an import of it can go.
    pub(crate) import_at: Option<u32>,
}

#[derive(Debug, Default, Clone)]
pub(crate) struct Exports {
    pub(crate) names: BTreeSet<String>,
    /// For the names that aren't plain values of this file.
    pub(crate) origins: FxHashMap<String, Origin>,
    /// The specifiers of `export * from`.
    pub(crate) stars: Vec<String>,
    /// What the default export is called inside the file.
    pub(crate) default_name: Option<String>,
    /// It may export more than is listed.
    pub(crate) open: bool,
    /// By `export =` or CommonJS, so a default import is the module itself.
    pub(crate) assigned: bool,
    /// The interface whose members an `export =` gives. Other files may add to it.
    pub(crate) shape: Option<String>,
    /// Top-level values that aren't exported by name.
    pub(crate) private: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Origin {
    Type,
    /// An export, or the [`NAMESPACE`], of another module.
    From {
        specifier: String,
        name: String,
    },
}

/// What a file declares for all the others.
#[derive(Debug, Default)]
pub(crate) struct Ambient {
    pub(crate) values: Vec<String>,
    pub(crate) types: Vec<String>,
    pub(crate) modules: Vec<DeclaredModule>,
    /// Of `/// <reference path>`.
    pub(crate) paths: Vec<String>,
    /// Of `/// <reference types>`.
    pub(crate) packages: Vec<String>,
    /// It loads a classic script, which may define any global.
    pub(crate) loads_scripts: bool,
}

impl Ambient {
    /// The exports of each `declare module` of this name.
    pub(crate) fn blocks(&self, name: &str) -> Vec<&Exports> {
        self.modules.iter().filter(|module| module.name == name).map(|module| &module.exports).collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        let lists = [&self.values, &self.types, &self.paths, &self.packages];
        lists.iter().all(|list| list.is_empty()) && self.modules.is_empty() && !self.loads_scripts
    }
}

/// `declare module "name" { … }`
#[derive(Debug)]
pub(crate) struct DeclaredModule {
    pub(crate) name: String,
    pub(crate) exports: Exports,
    /// Where it adds to a sibling file: each interface, with its members as exports.
    pub(crate) interfaces: Vec<(String, Exports)>,
}
