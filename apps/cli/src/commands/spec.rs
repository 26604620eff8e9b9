//! `validate` and `prompt`.

use std::path::{Path, PathBuf};

use anyhow::Context;
use console::Style;
use frontagent_core::Severity;
use frontagent_sdd::{Problem, Spec, SpecError, find_spec};
use frontagent_text::{count, without_bom};

use crate::args::{PromptArgs, ValidateArgs};
use crate::{Exit, render};

fn spec_file(project: &Path, given: Option<PathBuf>) -> anyhow::Result<PathBuf> {
    let found = given.map(|file| project.join(file)).or_else(|| find_spec(project));
    let found = found.context("this project has no sdd.yaml. `frontagent init` writes one")?;
    Ok(found.strip_prefix(".").map(Path::to_owned).unwrap_or(found))
}

pub(crate) fn prompt(project: &Path, args: PromptArgs) -> anyhow::Result<Exit> {
    let spec = Spec::load(&spec_file(project, args.sdd)?)?;
    render::print(&render::plain(&spec.for_prompt(|_| true)));
    Ok(Exit::Done)
}

pub(crate) fn validate(project: &Path, args: ValidateArgs) -> anyhow::Result<Exit> {
    let path = spec_file(project, args.file)?;
    let name = path.strip_prefix(project).unwrap_or(&path).display().to_string();
    let show = |problems: &[Problem], severity| {
        let source = std::fs::read_to_string(&path).unwrap_or_default();
        let lines: Vec<_> = without_bom(&source).lines().collect();
        problems.iter().for_each(|problem| render::print(&render::problem(problem, severity, &name, &lines)));
    };
    let survey = match Spec::load(&path) {
        Err(SpecError::Invalid { problems, .. }) => {
            show(&problems, Severity::Error);
            anyhow::bail!("{name} has {}", count(problems.len(), "error"));
        }
        loaded => loaded?.survey(),
    };
    show(&survey.doubts, Severity::Warning);
    let (green, grey) = (Style::new().green(), Style::new().dim());
    for (label, look, keys) in [("Enforced", &green, &survey.enforced), ("Advice", &grey, &survey.advice)] {
        if !keys.is_empty() {
            render::print(&render::labelled(label, look, &by_section(keys)));
        }
    }
    let warnings = if survey.doubts.is_empty() {
        String::new()
    } else {
        format!(", with {}", count(survey.doubts.len(), "warning"))
    };
    render::print(&render::labelled("Valid", &green, &format!("{name}{warnings}")));
    Ok(Exit::Done)
}

fn by_section(keys: &[(String, String)]) -> String {
    let mut sections: Vec<(&str, Vec<&str>)> = Vec::new();
    for (section, key) in keys {
        match sections.iter_mut().find(|(name, _)| name == section && !name.is_empty()) {
            Some((_, keys)) => keys.push(key),
            None => sections.push((section, vec![key])),
        }
    }
    let line = |(section, keys): &(&str, Vec<&str>)| {
        format!("{section}: {}", keys.join(", ")).trim_start_matches(": ").to_owned()
    };
    sections.iter().map(line).collect::<Vec<_>>().join("\n")
}
