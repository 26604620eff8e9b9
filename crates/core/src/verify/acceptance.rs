//! A plan's `open` and `expect` steps. One that needs a click or typing is reported as not run.

use super::browser::Page;
use crate::{Check, CheckOutcome, CheckResult, Plan};

/// The pages to open: the first, then each that the plan names.
pub(super) fn paths(plan: &Plan) -> Vec<String> {
    let opened = plan.acceptance.iter().filter_map(|step| step.get("open")?.as_str());
    std::iter::once("/").chain(opened).map(str::to_owned).collect()
}

/// `pages` are those of [`paths`], or none if the browser couldn't show them.
pub(super) fn judge(plan: &Plan, pages: &[Page]) -> CheckResult {
    let result = |outcome, detail: String| CheckResult::new(Check::Acceptance, outcome, detail);
    let mut pages = pages.iter();
    let Some(mut page) = pages.next() else {
        return result(CheckOutcome::Unavailable, "no page could be opened".to_owned());
    };
    for step in &plan.acceptance {
        if step.get("open").is_some_and(|path| path.is_string()) {
            page = pages.next().unwrap_or(page);
        } else if let Some(text) = step.get("expect").and_then(|text| text.as_str()) {
            if !page.outline.replace("\\\"", "\"").to_lowercase().contains(&text.to_lowercase()) {
                return result(
                    CheckOutcome::Failed,
                    format!("The page at {} doesn't show \"{text}\".", page.url.path()),
                );
            }
        } else {
            let step = serde_json::Value::Object(step.clone());
            return result(
                CheckOutcome::Unavailable,
                format!("{step} and the steps after it were not run: only open and expect can be"),
            );
        }
    }
    result(CheckOutcome::Passed, frontagent_mcp_kit::text::count(plan.acceptance.len(), "step"))
}
