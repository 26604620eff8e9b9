//! The rules of `sdd.yaml`. A message holds no count, so that an old breach stays the same one as its file changes.

mod asset;
mod boundary;
mod design_token;
mod file_shape;
mod forbidden_pattern;
mod function_size;
mod impure;
mod jsdoc;
mod naming;
mod packages;
mod top_level;
mod uses;

use frontagent_sdd::{Spec, is_spec_name};
use oxc::span::Span;

use super::Subject;
use crate::diagnostic::Finding;
use crate::module::Import;
use crate::parse::Script;
use crate::resolve::Target;
use crate::{Rule, Severity};

/// Whether a rule is about this file's name or place, whatever it holds.
pub(crate) fn judges_path(spec: &Spec, file: &str) -> bool {
    asset::applies(spec, file) || file_shape::applies(spec, file)
}

pub(crate) fn in_path(spec: &Spec, file: &str) -> Vec<Finding> {
    [file_shape::of_path(spec, file), asset::check(spec, file)].concat()
}

pub(super) fn in_file(subject: &Subject) -> Vec<Finding> {
    let spec = &subject.guard.spec;
    let mut findings = in_path(spec, subject.file);
    findings.extend(file_shape::of_content(subject));
    findings.extend(packages::in_manifest(subject));
    findings.extend(design_token::check(subject));
    findings.extend(forbidden_pattern::in_text(spec, subject.file, &subject.module.source));
    if is_spec_name(subject.file) {
        findings.extend(slips(&subject.module.source));
    }
    findings
}

pub(super) fn in_import(subject: &Subject, import: &Import, target: &Target) -> Option<Finding> {
    packages::in_import(subject, import, target).or_else(|| boundary::check(subject, import, target))
}

pub(crate) fn in_script(spec: &Spec, script: &Script) -> Vec<Finding> {
    let rules =
        [forbidden_pattern::in_script, function_size::check, impure::check, jsdoc::check, naming::check];
    rules.into_iter().flat_map(|rule| rule(spec, script)).collect()
}

pub(crate) fn in_change(spec: &Spec, file: &str) -> Option<Finding> {
    if let Some(pattern) = spec.protection(file) {
        let message = format!("sdd.yaml protects `{}` from any change", pattern.as_str());
        return Some(
            Finding::error(Rule::Protected, Span::default(), message).help("keep the file as it was"),
        );
    }
    let rule = spec.approval_rule(file)?;
    let message = format!("a change to `{}` needs approval", rule.pattern.as_str());
    let help = rule.reason.clone().unwrap_or("have it approved, or keep the file as it was".to_owned());
    Some(Finding::error(Rule::NeedsApproval, Span::default(), message).help(help))
}

/// A misspelt key is a rule that silently doesn't hold.
fn slips(source: &str) -> Vec<Finding> {
    let doubts = Spec::parse(source).map(|spec| spec.survey().doubts).unwrap_or_default();
    let finding = |doubt: frontagent_sdd::Problem| {
        let line = source.split_inclusive('\n').take(doubt.line - 1).map(str::len).sum::<usize>();
        let span = Span::sized((line + doubt.column - 1) as u32, 1);
        Finding::error(Rule::Syntax, span, doubt.message).at_level(Severity::Warning)
    };
    doubts.into_iter().map(finding).collect()
}
