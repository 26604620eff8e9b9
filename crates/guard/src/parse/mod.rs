//! From a file's text to a [`Module`].

mod ambient;
mod assigned;
mod commonjs;
mod component;
mod data;
mod depth;
mod exports;
mod free_names;
mod imports;
mod markup;
mod page;
mod references;
mod script;
mod style;
mod stylesheet;
mod template;

pub(crate) use component::scripts_alone;
pub(crate) use data::data_value;
pub(crate) use depth::{is_too_nested, with_stack_for, worker_stack_bytes};
pub(crate) use exports::{declaration, declared_names, imported_name};
use frontagent_sdd::Spec;
use frontagent_text::without_bom;
pub(crate) use references::{Boundary, EnvUse, KeyUse, Link, References, Registered};
pub(crate) use script::{Script, source_type};
pub(crate) use style::{foreign_stylesheet, unparsed_styles};
pub(crate) use stylesheet::Stylesheet;

use crate::diagnostic::Finding;
use crate::limits::MAX_NESTING;
use crate::module::Module;
use crate::paths::{Kind, kind};
use crate::rules::placeholder;

/// A file of the project, with all that is wrong inside it.
pub(crate) fn parse(path: &str, text: &str, spec: &Spec) -> Module {
    let (source, kind) = (without_bom(text), kind(path));
    if kind != Kind::Other && source.contains('\0') {
        return Module::opaque_with(Finding::skipped("the file is binary"));
    }
    if matches!(kind, Kind::Script | Kind::Component | Kind::Page | Kind::Json)
        && depth::is_too_nested(source)
    {
        return Module::opaque_with(Finding::skipped(format!("brackets nest more than {MAX_NESTING} deep")));
    }
    let mut module = with_stack_for(source, || match kind {
        Kind::Script => script::parse(path, source, script::Block::whole(path), spec),
        Kind::Component => component::parse(path, source, spec),
        Kind::Page => page::parse(path, source, spec),
        Kind::Style => style::parse(path, source),
        Kind::Json => data::json(path, source),
        Kind::Yaml => data::yaml(source),
        Kind::Other => Module::opaque(),
    });
    if kind != Kind::Script {
        // Inside a script block, the syntax tree has had the last word.
        let in_lines = placeholder::in_lines(path, source);
        let judged: rustc_hash::FxHashSet<_> = module.findings.iter().map(|found| found.span.start).collect();
        module.findings.extend(in_lines.into_iter().filter(|found| !judged.contains(&found.span.start)));
    }
    Module { source: source.to_owned(), ..module }
}

/// A file of a package: only what it offers to others.
pub(crate) fn interface(path: &str, source: &str) -> Module {
    match kind(path) {
        Kind::Script => with_stack_for(source, || script::interface(path, source)),
        _ => Module::opaque(),
    }
}
