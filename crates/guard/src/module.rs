//! What is kept of a file after parsing it.

use std::collections::BTreeSet;

use oxc::span::Span;

use crate::diagnostic::Finding;

#[derive(Debug, Default)]
pub(crate) struct Module {
    /// Without a byte order mark. Spans count from here.
    pub(crate) source: String,
    pub(crate) imports: Vec<Import>,
    pub(crate) exports: Exports,
    /// Each use of a name that the file neither declares nor imports.
    pub(crate) free_names: Vec<(String, Span)>,
    /// Where a new import can go.
    pub(crate) first_statement: u32,
    /// What the file shows without looking at any other.
    pub(crate) findings: Vec<Finding>,
}

impl Module {
    /// A file of which nothing is known.
    pub(crate) fn opaque() -> Self {
        Self { exports: Exports { open: true, ..Exports::default() }, ..Self::default() }
    }
}

#[derive(Debug)]
pub(crate) struct Import {
    pub(crate) specifier: String,
    /// Inside the quotes.
    pub(crate) span: Span,
    pub(crate) names: Vec<ImportedName>,
    /// What stands between `import` and `from`, if it is one name that isn't renamed.
    pub(crate) sole_clause: Option<Span>,
    pub(crate) type_only: bool,
    /// The file passes on what it imports here.
    pub(crate) re_export: bool,
    /// Inside `try`, where a missing module may be expected.
    pub(crate) optional: bool,
}

impl Import {
    pub(crate) fn new(specifier: &str, span: Span) -> Self {
        let specifier = specifier.to_owned();
        Self {
            specifier,
            span,
            names: Vec::new(),
            sole_clause: None,
            type_only: false,
            re_export: false,
            optional: false,
        }
    }
}

#[derive(Debug)]
pub(crate) struct ImportedName {
    /// As the other module calls it; `default` for a default import.
    pub(crate) name: String,
    pub(crate) local: String,
    pub(crate) span: Span,
    pub(crate) used: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Exports {
    pub(crate) names: BTreeSet<String>,
    /// The specifiers of `export * from`.
    pub(crate) stars: Vec<String>,
    /// What the default export is called inside the file.
    pub(crate) default_name: Option<String>,
    /// It may export more than is listed.
    pub(crate) open: bool,
    /// Top-level values that aren't exported by name.
    pub(crate) private: Vec<String>,
}
