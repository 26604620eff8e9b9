//! JSON and YAML.

use jsonc_parser::ast::Value;
use jsonc_parser::{CollectOptions, ParseOptions};
use oxc::span::Span;

use crate::Rule;
use crate::diagnostic::Finding;
use crate::module::Module;
use crate::paths::{extension, file_name};

/// Tools that take comments in their JSON, by how the file's name starts.
const TAKE_COMMENTS: [&str; 17] = [
    "tsconfig",
    "jsconfig",
    "tslint",
    "turbo",
    "biome",
    "deno",
    "nx.",
    "project.",
    "angular",
    "ng-package",
    "api-extractor",
    "typedoc",
    "rush",
    "devcontainer",
    "cspell",
    "wrangler",
    "renovate",
];

fn takes_comments(path: &str) -> bool {
    let name = file_name(path);
    let is_app_data = path.split('/').any(|folder| ["src", "public", "static"].contains(&folder));
    let is_tool_config = name.contains("config") || path.split('/').any(|part| part.starts_with('.'));
    name.ends_with(".jsonc")
        || TAKE_COMMENTS[..2].iter().any(|tool| name.contains(tool))
        || !is_app_data && (is_tool_config || TAKE_COMMENTS.iter().any(|tool| name.starts_with(tool)))
        // The pages and manifest of a uni-app.
        || name == "pages.json"
}

pub(super) fn json(path: &str, source: &str) -> Module {
    let lenient =
        takes_comments(path) || source.contains("\"compilerOptions\"") && !path.ends_with("package.json");
    let options = ParseOptions { allow_comments: lenient, allow_trailing_commas: lenient, ..STRICT };
    match jsonc_parser::parse_to_ast(source, &CollectOptions::default(), &options).map(|parsed| parsed.value)
    {
        Ok(Some(Value::Object(object))) => {
            let mut module = Module::default();
            module
                .exports
                .names
                .extend(object.properties.iter().map(|property| property.name.as_str().to_owned()));
            module.exports.names.insert("default".to_owned());
            module
        }
        Ok(_) => Module::opaque(),
        Err(error) => {
            let span = Span::new(error.range().start as u32, error.range().end as u32);
            Module::opaque_with(Finding::error(Rule::Syntax, span, error.kind().to_string()))
        }
    }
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

pub(super) fn yaml(source: &str) -> Module {
    let Some(error) = granit_parser::Parser::new_from_str(source).find_map(Result::err) else {
        return Module::opaque();
    };
    // A template, as of Helm, is YAML only once it is filled in.
    if ["{{", "{%", "<%"].iter().any(|mark| source.contains(mark)) {
        return Module::opaque_with(Finding::skipped("the file looks like a template"));
    }
    let at = error.marker().byte_offset().unwrap_or_default();
    Module::opaque_with(Finding::error(Rule::Syntax, Span::sized(at as u32, 1), error.info()))
}

/// Returns what a JSON or YAML file holds.
pub(crate) fn data_value(path: &str, source: &str) -> Option<serde_json::Value> {
    match extension(path) {
        _ if super::is_too_nested(source) => None,
        "yaml" | "yml" => serde_saphyr::from_str(source).ok(),
        _ => jsonc_parser::parse_to_serde_value(source, &ParseOptions::default()).ok()?,
    }
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use crate::fixture::judge;

    #[test]
    fn json_takes_comments_only_where_its_tool_does() {
        const LOOSE: &str = "\u{feff}{\r\n  // why\r\n  \"a\": 1,\r\n}";
        judge(
            &Project::declaring(&[]),
            &[
                ("tsconfig.node.json", LOOSE, &[]),
                ("turbo.json", LOOSE, &[]),
                ("a.jsonc", LOOSE, &[]),
                ("src/config.json", LOOSE, &["syntax@2"]),
                ("other/package.json", LOOSE, &["syntax@2"]),
                ("good.yaml", "\u{feff}a: &a !Ref b\r\n---\r\nc: [1]\r\n", &[]),
                ("bad.yml", "a: 1\n\tb: [\n", &["syntax"]),
            ],
        );
    }
}
