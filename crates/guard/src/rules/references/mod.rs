//! The rules for what no compiler checks: names in strings and templates that lead to nothing.

mod client_boundary;
mod missing_asset;
mod missing_translation;
mod module_class;
mod template_name;
mod undefined_variable;
mod unknown_class;
mod unknown_env;
mod unknown_route;

use super::Subject;
use crate::diagnostic::Finding;
use crate::paths::is_test;

const RULES: [fn(&Subject) -> Vec<Finding>; 9] = [
    unknown_class::check,
    module_class::check,
    undefined_variable::check,
    missing_translation::check,
    unknown_route::check,
    missing_asset::check,
    unknown_env::check,
    client_boundary::check,
    template_name::check,
];

pub(super) fn check(subject: &Subject) -> Vec<Finding> {
    // Tests and stories make up their own classes, routes and files. What is public is served as it is.
    let is_served = subject
        .path
        .strip_prefix(&subject.scope.folder)
        .is_ok_and(|own| own.starts_with("public") || own.starts_with("static"));
    if is_test(subject.file) || is_served {
        return Vec::new();
    }
    RULES.iter().flat_map(|rule| rule(subject)).collect()
}

fn did_you_mean(meant: &str) -> String {
    format!("did you mean `{meant}`?")
}

/// Returns the candidate that `wanted` may be a slip for, or failing that the one that shares most of its words.
fn likeliest<'a>(wanted: &str, candidates: &[&'a str]) -> Option<&'a str> {
    if let Some(near) = super::nearest(wanted, candidates.iter().copied()).first() {
        return Some(near);
    }
    let words = |text: &'_ str| -> Vec<String> {
        text.split(|letter: char| !letter.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(str::to_lowercase)
            .collect()
    };
    let wanted = words(wanted);
    let mut best = None;
    for candidate in candidates {
        let own = words(candidate);
        let shared = own.iter().filter(|word| wanted.contains(word)).count();
        let share = shared as f64 / own.len().max(wanted.len()).max(1) as f64;
        if share >= 0.5 && best.is_none_or(|(most, _)| share > most) {
            best = Some((share, *candidate));
        }
    }
    best.map(|(_, candidate)| candidate)
}

/// Whether so many of a project's references lead nowhere that the guard must be looking in the wrong place.
fn mostly_fail(outcomes: impl Iterator<Item = bool>) -> bool {
    const FEWEST: usize = 10;
    let outcomes: Vec<_> = outcomes.collect();
    outcomes.len() >= FEWEST && 2 * outcomes.iter().filter(|is_found| **is_found).count() < outcomes.len()
}
