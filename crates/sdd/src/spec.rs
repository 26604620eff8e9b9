//! The rules of a spec, and the questions that they answer.

use crate::PathGlob;
use crate::tree::Yaml;

/// The default is a project with no `sdd.yaml`: nothing is forbidden.
#[derive(Debug, Clone, Default)]
pub struct Spec {
    pub forbidden_packages: Vec<String>,
    pub protected: Vec<PathGlob>,
    pub require_approval: Vec<ApprovalRule>,
    pub(crate) document: Option<Yaml>,
}

#[derive(Debug, Clone)]
pub struct ApprovalRule {
    pub pattern: PathGlob,
    pub reason: Option<String>,
}

impl Spec {
    /// The pattern that protects `path`, if one does.
    pub fn protection(&self, path: &str) -> Option<&PathGlob> {
        self.protected.iter().find(|pattern| pattern.matches(path))
    }

    pub fn approval_rule(&self, path: &str) -> Option<&ApprovalRule> {
        self.require_approval.iter().find(|rule| rule.pattern.matches(path))
    }

    /// An entry names a package, one of its subpaths, or with a final `*` a family such as `@mui/*`.
    pub fn forbids_package(&self, specifier: &str) -> Option<&str> {
        let specifier = specifier.to_lowercase();
        let covers = |entry: &&String| match entry.to_lowercase().strip_suffix('*') {
            Some(family) => specifier.starts_with(family),
            None => specifier
                .strip_prefix(&entry.to_lowercase())
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/')),
        };
        self.forbidden_packages.iter().find(covers).map(String::as_str)
    }
}
