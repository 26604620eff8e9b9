//! From a file's text to a [`Module`].

mod data;
mod exports;
mod imports;
mod script;

pub(crate) use exports::declared_names;
pub(crate) use script::source_type;

use crate::module::Module;
use crate::paths::{extension, is_script};
use crate::rules::placeholder;

/// Whether `check` reads this kind of file.
pub(crate) fn is_checked(path: &str) -> bool {
    is_script(path) || extension(path) == "json"
}

pub(crate) fn parse(path: &str, text: &str) -> Module {
    let source = text.trim_start_matches('\u{feff}');
    let mut module = Module::opaque();
    if is_script(path) {
        module = script::parse(path, source);
    } else {
        module.findings.extend(placeholder::in_lines(path, source));
        if extension(path) == "json" {
            module.findings.extend(data::json(path, source));
        }
    }
    Module { source: source.to_owned(), ..module }
}
