//! JSON.

use jsonc_parser::{CollectOptions, ParseOptions};
use oxc::span::Span;

use crate::Rule;
use crate::diagnostic::Finding;
use crate::paths::file_name;

pub(crate) fn json(path: &str, source: &str) -> Option<Finding> {
    // Many tools take comments in their own JSON; npm never does.
    let lenient = file_name(path) != "package.json";
    let options = ParseOptions { allow_comments: lenient, allow_trailing_commas: lenient, ..STRICT };
    let error = jsonc_parser::parse_to_ast(source, &CollectOptions::default(), &options).err()?;
    let span = Span::new(error.range().start as u32, error.range().end as u32);
    Some(Finding::error(Rule::Syntax, span, error.kind().to_string()))
}

const STRICT: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_trailing_commas: false,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
};
