//! A model's claim becomes a finding only if the program can find the place that it names.

use frontagent_text::{shorten, without_bom};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Severity;
use crate::context::Context;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Claim {
    file: String,
    line: i64,
    #[serde(default)]
    code: String,
    message: String,
    #[serde(default)]
    fix: String,
    #[schemars(extend("enum" = ["quality", "performance", "accessibility", "security"]))]
    category: String,
    #[schemars(extend("enum" = ["error", "warning", "note"]))]
    severity: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub severity: Severity,
    /// One of the four that are scored.
    pub category: String,
    pub file: String,
    pub line: usize,
    /// What that line holds.
    pub code: String,
    pub message: String,
    pub fix: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Dropped {
    pub message: String,
    pub reason: String,
}

pub(super) fn place(context: &Context, claim: Claim) -> Result<Finding, Dropped> {
    let dropped = |reason| Dropped { message: claim.message.clone(), reason };
    let (file, text) = context
        .project()
        .path(&claim.file)
        .ok()
        .zip(context.project().read_for_prompt(&claim.file))
        .ok_or_else(|| dropped(format!("there is no file {}", claim.file)))?;
    let text = context.secrets().hide_by_line(without_bom(&text));
    let lines: Vec<_> = text.lines().collect();
    let named = usize::try_from(claim.line).ok().filter(|line| (1..=lines.len()).contains(line));
    let named = named.ok_or_else(|| dropped(format!("{file} has no line {}", claim.line)))?;

    // Models count badly and quote well.
    let quote =
        squeezed(without_margin(claim.code.lines().find(|line| !line.trim().is_empty()).unwrap_or_default()));
    let holds = |line: &usize| squeezed(lines[line - 1]).contains(quote.trim_end_matches('…'));
    let line = (1..=lines.len()).filter(holds).min_by_key(|line| line.abs_diff(named));
    let line =
        line.ok_or_else(|| dropped(format!("{file} doesn't hold `{}`", shorten(claim.code.trim(), 80))))?;
    let category = claim.category.to_lowercase();
    Ok(Finding {
        severity: serde_json::from_value(claim.severity.to_lowercase().into()).unwrap_or(Severity::Warning),
        category: if ["performance", "accessibility", "security"].contains(&category.as_str()) {
            category
        } else {
            "quality".to_owned()
        },
        file: file.to_string(),
        line,
        code: shorten(lines[line - 1].trim_end(), 200),
        message: claim.message.trim().to_owned(),
        fix: claim.fix.trim().to_owned(),
    })
}

/// The diff's own `+12|`.
fn without_margin(quote: &str) -> &str {
    let is_margin = |margin: &str| margin.trim_start_matches(['+', ' ']).parse::<usize>().is_ok();
    quote.split_once('|').filter(|(margin, _)| is_margin(margin)).map_or(quote, |(_, code)| code)
}

fn squeezed(code: &str) -> String {
    code.replace(char::is_whitespace, "").replace('\'', "\"")
}
