//! The body of a pull request: what was asked, what changed, and what was and was not checked.

use frontagent_mcp_kit::file::holds_secrets;
use frontagent_text::{count, diff_size, inert_markdown as text, shorten};

use crate::context::Context;
use crate::limits::MAX_LISTED_FILES;
use crate::verify::Verification;
use crate::{CheckOutcome, Error, Plan};

pub(super) async fn describe(
    context: &Context,
    plan: &Plan,
    verification: &Verification,
) -> Result<String, Error> {
    let mut lines = vec![
        format!("## {}", text(&plan.summary)),
        String::new(),
        format!("> {}", text(&shorten(&context.options.task, 2_000))),
    ];

    lines.extend(["", "| Check | Result | Detail |", "| --- | --- | --- |"].map(String::from));
    for result in verification.completed(&context.options) {
        let outcome = match result.outcome {
            CheckOutcome::Passed => "Passed",
            CheckOutcome::FailedBefore => "Fails as before",
            _ => "Not checked",
        };
        lines.push(format!(
            "| {} | {outcome} | {} |",
            result.check.name(),
            text(&shorten(&result.detail, 400))
        ));
    }
    let acceptance = context.log.progress().acceptance();
    if !acceptance.is_empty() && context.options.verify {
        lines.extend(["", "### Confirmed in the browser", ""].map(String::from));
        lines.extend(
            acceptance
                .iter()
                .zip(1..)
                .map(|(step, number): (_, usize)| format!("{number}. {}", text(&step.to_string()))),
        );
    }

    let mut diffs = context.workspace.changes().await?.diffs;
    diffs.retain(|file| !holds_secrets(&file.path));
    lines.extend([String::new(), format!("### {}", count(diffs.len(), "file")), String::new()]);
    lines.extend(
        diffs
            .iter()
            .take(MAX_LISTED_FILES)
            .map(|file| format!("- {} ({})", text(&file.path), diff_size(&file.diff))),
    );
    let run_id = context.log.run_id();
    let attempts = count(context.log.progress().attempts.len(), "recovery attempt");
    let usage = context.log.usage();
    let tokens = usage.input_tokens + usage.output_tokens;
    lines.push(format!("\nFrontAgent run `{run_id}`: {attempts}, {tokens} tokens. `frontagent show {run_id} --html` has the screenshots.\n"));
    Ok(lines.join("\n"))
}
