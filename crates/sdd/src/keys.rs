//! Every key that has a meaning. `validate` and the JSON Schema both read this table.

/// The rules that `enforcement.rules` can name.
pub const RULE_NAMES: [&str; 30] = [
    "syntax",
    "unresolved-import",
    "undeclared-package",
    "missing-export",
    "undefined-name",
    "placeholder",
    "unknown-class",
    "undefined-variable",
    "missing-translation",
    "unknown-route",
    "missing-asset",
    "unknown-env",
    "client-boundary",
    "forbidden-package",
    "required-package",
    "module-boundary",
    "file-name",
    "naming",
    "max-file-lines",
    "max-function-lines",
    "max-parameters",
    "max-depth",
    "forbidden-pattern",
    "required-export",
    "impure",
    "jsdoc",
    "asset",
    "design-token",
    "protected",
    "needs-approval",
];

pub(crate) struct Key {
    pub(crate) name: &'static str,
    pub(crate) shape: Shape,
    pub(crate) meaning: &'static str,
}

pub(crate) enum Shape {
    /// Only the model reads it.
    Advice,
    Text,
    List,
    /// A list, or a map of lists.
    Groups,
    Count,
    Flag,
    FilePattern,
    /// A convention, or these keys.
    Convention(&'static [Key]),
    Section(&'static [Key]),
    /// These keys, under names that the user chooses.
    Named(&'static [Key]),
    Entries(&'static [Key]),
    Levels,
}

const fn key(name: &'static str, shape: Shape, meaning: &'static str) -> Key {
    Key { name, shape, meaning }
}

const CASE: Shape = Shape::Convention(&[]);

pub(crate) const SECTIONS: &[Key] = &[
    key("spec_version", Shape::Count, "The version of this format: 1"),
    key("project", Shape::Section(PROJECT), "What the project is"),
    key("tech_stack", Shape::Section(STACK), "What it is built with"),
    key(
        "directory_structure",
        Shape::Named(DIRECTORY),
        "Rules for each folder. The deepest that matches wins",
    ),
    key("module_boundaries", Shape::Entries(BOUNDARY), "Which folders may import which"),
    key("naming_conventions", Shape::Section(NAMING), "How names in code are spelt"),
    key("code_quality", Shape::Section(QUALITY), "Limits and bans for all code"),
    key("assets_rules", Shape::Section(ASSETS), "Where images, fonts and media go"),
    key("design", Shape::Section(DESIGN), "Where a design token must be used"),
    key("modification_rules", Shape::Section(MODIFICATION), "What a run may change"),
    key("enforcement", Shape::Section(ENFORCEMENT), "Where rules don't apply, and which only warn"),
];

const PROJECT: &[Key] = &[
    key("name", Shape::Advice, "Its name"),
    key("type", Shape::Advice, "Its kind, such as spa"),
    key("description", Shape::Advice, "What it is for"),
];

const STACK: &[Key] = &[
    key("framework", Shape::Advice, "Such as react"),
    key("version", Shape::Advice, "The framework's version"),
    key("language", Shape::Advice, "Such as typescript"),
    key("styling", Shape::Advice, "Such as tailwindcss"),
    key("state_management", Shape::Advice, "Such as zustand"),
    key("forbidden_packages", Shape::List, "Never imported or depended on. `@scope/*` names a family"),
    key("required_packages", Shape::List, "Must be in package.json"),
];

const DIRECTORY: &[Key] = &[
    key("pattern", Shape::FilePattern, "File names: a case such as PascalCase, or a glob such as use*.ts"),
    key("max_lines", Shape::Count, "Lines in a file, in place of max_file_lines"),
    key("max_depth", Shape::Count, "Levels of subfolders"),
    key("forbidden", Shape::List, "Names and packages that files here may not use or import"),
    key("required_exports", Shape::List, "What each file here exports; `default` is the default export"),
    key("must_be_pure", Shape::Flag, "No I/O, clock, randomness, hooks or module state"),
];

const BOUNDARY: &[Key] = &[
    key("from", Shape::List, "The files that this entry is about"),
    key("can_import", Shape::List, "The only other project files that they may import"),
    key("cannot_import", Shape::List, "Files and packages that they may not import"),
];

const NAMING: &[Key] = &[
    key("components", CASE, "Functions that render JSX"),
    key("hooks", CASE, "Such as camelCase with 'use' prefix"),
    key("utils", CASE, "Functions exported from utils, lib or helpers"),
    key("constants", CASE, "Top-level constants that hold a literal"),
    key("types", Shape::Convention(TYPES), "Interfaces, type aliases and enums"),
];

const TYPES: &[Key] = &[
    key("interface", CASE, "Interfaces"),
    key("type_alias", CASE, "Type aliases"),
    key("enum", CASE, "Enums"),
];

const QUALITY: &[Key] = &[
    key("max_file_lines", Shape::Count, "Lines in a code or style file"),
    key("max_function_lines", Shape::Count, "Lines in a function"),
    key("max_parameters", Shape::Count, "Parameters of a function"),
    key("require_jsdoc", Shape::Flag, "Exported functions and classes have a /** */ comment"),
    key("forbidden_patterns", Shape::List, "Such as any, console.log, eval( or // @ts-ignore"),
];

const ASSETS: &[Key] = &[
    key("base_directory", Shape::Text, "The folder that holds them"),
    key("allowed_types", Shape::Groups, "Their extensions, as a list or in named groups"),
    key("naming", Shape::Convention(&[key("convention", CASE, "Such as kebab-case")]), "Their file names"),
];

const DESIGN: &[Key] = &[
    key(
        "forbid_raw_colors",
        Shape::Flag,
        "A colour such as #1d4ed8 is written only where a token is defined",
    ),
    key("forbid_arbitrary_values", Shape::Flag, "No Tailwind class has a value of its own, as w-[13px] has"),
];

const MODIFICATION: &[Key] = &[
    key("protected_files", Shape::List, "No run changes these"),
    key("protected_directories", Shape::List, "No run changes anything in these"),
    key("require_approval", Shape::Entries(APPROVAL), "A run asks before it changes these"),
];

const APPROVAL: &[Key] =
    &[key("pattern", Shape::List, "The paths"), key("reason", Shape::Text, "Shown with the question")];

const ENFORCEMENT: &[Key] = &[
    key("exclude", Shape::List, "Paths that aren't checked"),
    key("rules", Shape::Levels, "For each rule, `warning` or `error`, or a map of `level` and `exclude`"),
];
