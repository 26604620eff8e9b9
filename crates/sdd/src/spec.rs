//! The rules of a spec, and the questions that they answer.

use crate::tree::Yaml;
use crate::{Convention, FilePattern, PathGlob};

/// The default is a project with no `sdd.yaml`: nothing is forbidden.
#[derive(Debug, Clone, Default)]
pub struct Spec {
    pub forbidden_packages: Vec<String>,
    pub required_packages: Vec<String>,
    pub directories: Vec<DirectoryRule>,
    pub boundaries: Vec<Boundary>,
    pub naming: Naming,
    pub quality: Quality,
    pub assets: Option<AssetRules>,
    pub design: Design,
    pub protected: Vec<PathGlob>,
    pub require_approval: Vec<ApprovalRule>,
    pub enforcement: Enforcement,
    pub(crate) document: Option<Yaml>,
}

#[derive(Debug, Clone)]
pub struct DirectoryRule {
    pub directory: PathGlob,
    pub pattern: Option<FilePattern>,
    pub max_lines: Option<usize>,
    pub max_depth: Option<usize>,
    pub forbidden: Vec<String>,
    pub required_exports: Vec<String>,
    pub must_be_pure: bool,
}

#[derive(Debug, Clone)]
pub struct Boundary {
    pub from: PathGlob,
    /// `None` sets no limit.
    pub can_import: Option<Vec<PathGlob>>,
    pub cannot_import: Vec<PathGlob>,
}

#[derive(Debug, Clone, Default)]
pub struct Naming {
    pub components: Option<Convention>,
    pub hooks: Option<Convention>,
    pub utils: Option<Convention>,
    pub constants: Option<Convention>,
    pub interfaces: Option<Convention>,
    pub type_aliases: Option<Convention>,
    pub enums: Option<Convention>,
}

#[derive(Debug, Clone, Default)]
pub struct Quality {
    pub max_file_lines: Option<usize>,
    pub max_function_lines: Option<usize>,
    pub max_parameters: Option<usize>,
    pub require_jsdoc: bool,
    pub forbidden_patterns: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct AssetRules {
    pub base_directory: Option<PathGlob>,
    /// In lower case, with no dot. None means any.
    pub allowed_types: Vec<String>,
    pub naming: Option<Convention>,
}

#[derive(Debug, Clone, Default)]
pub struct Design {
    pub forbid_raw_colors: bool,
    pub forbid_arbitrary_values: bool,
}

#[derive(Debug, Clone)]
pub struct ApprovalRule {
    pub pattern: PathGlob,
    pub reason: Option<String>,
}

/// Where rules don't apply, and which only warn. Rules go by their names without `sdd/`.
#[derive(Debug, Clone, Default)]
pub struct Enforcement {
    pub(crate) exclude: Vec<PathGlob>,
    pub(crate) warnings: Vec<String>,
    pub(crate) errors: Vec<String>,
    pub(crate) excluded_by_rule: Vec<(String, PathGlob)>,
}

impl Enforcement {
    pub fn excludes(&self, path: &str) -> bool {
        self.exclude.iter().any(|pattern| pattern.matches(path))
    }

    pub fn waives(&self, rule: &str, path: &str) -> bool {
        let rule = rule.trim_start_matches("sdd/");
        self.excluded_by_rule.iter().any(|(name, pattern)| name == rule && pattern.matches(path))
    }

    pub fn raises(&self, rule: &str) -> bool {
        self.errors.iter().any(|name| name == rule)
    }

    pub fn only_warns(&self, rule: &str) -> bool {
        self.warnings.iter().any(|name| name == rule.trim_start_matches("sdd/"))
    }
}

impl Spec {
    /// The pattern that protects `path`, if one does.
    pub fn protection(&self, path: &str) -> Option<&PathGlob> {
        self.protected.iter().find(|pattern| pattern.matches(path))
    }

    pub fn approval_rule(&self, path: &str) -> Option<&ApprovalRule> {
        self.require_approval.iter().find(|rule| rule.pattern.matches(path))
    }

    pub fn forbids_package(&self, specifier: &str) -> Option<&str> {
        self.forbidden_packages.iter().map(String::as_str).find(|entry| covers_package(entry, specifier))
    }

    /// The rule of the deepest directory that holds `path`, and how many folders lie between the two.
    pub fn directory_rule(&self, path: &str) -> Option<(&DirectoryRule, usize)> {
        let holding = self.directories.iter().filter_map(|rule| Some((rule, rule.directory.depth_of(path)?)));
        holding.min_by_key(|(rule, depth)| (*depth, rule.directory.as_str().contains('*')))
    }
}

/// An entry names a package, one of its subpaths, or with a final `*` a family such as `@mui/*`.
pub fn covers_package(entry: &str, specifier: &str) -> bool {
    let start = entry.trim_end_matches('*');
    specifier.split_at_checked(start.len()).is_some_and(|(head, rest)| {
        head.eq_ignore_ascii_case(start) && (start != entry || rest.is_empty() || rest.starts_with('/'))
    })
}
