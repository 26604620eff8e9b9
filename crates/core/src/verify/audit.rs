//! What is wrong with a page that shows no error. What makes it unusable fails the run; the rest is reported.

use frontagent_mcp_kit::web::AuditPage;
use serde::{Deserialize, Serialize};

use super::page::{without_address, without_refs};
use super::tour::{Tour, Tourist};
use crate::plan::Screen;
use crate::{Check, CheckOutcome, CheckResult, Problem};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct PageAudit {
    screen: Screen,
    moment: String,
    findings: Vec<Finding>,
    /// Why a part of it didn't run.
    gap: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Finding {
    kind: String,
    /// In elements or pixels. It is new if no page had as much before.
    amount: usize,
    is_grave: bool,
    what: String,
    examples: String,
}

impl Tourist<'_> {
    pub(super) async fn audit(&mut self, moment: &str) {
        let (mut findings, mut gap) = (Vec::new(), None);
        let examples = |elements: &[String]| {
            without_address(&without_refs(&elements[..elements.len().min(3)].join(", ")))
        };
        match self.session.servers.call(AuditPage {}).await {
            Err(error) => gap = Some(error.to_string()),
            Ok(answer) => {
                let audit = answer.typed;
                if audit.violations.is_none() {
                    gap = answer.text.lines().next().map(str::to_owned);
                }
                findings.extend(audit.violations.iter().flatten().map(|violation| Finding {
                    kind: violation.rule.clone(),
                    amount: violation.count,
                    is_grave: violation.impact == "critical",
                    what: format!("{} [{}]", violation.help, violation.rule),
                    examples: examples(&violation.elements),
                }));
                findings.extend((audit.overflow_px > 1).then(|| Finding {
                    kind: "overflow".to_owned(),
                    amount: audit.overflow_px as usize,
                    is_grave: true,
                    what: format!("The page is {} px wider than the screen", audit.overflow_px),
                    examples: examples(&audit.overflowing),
                }));
                findings.extend(audit.broken_images.chunks(1).map(|image| Finding {
                    kind: examples(image),
                    amount: 1,
                    is_grave: true,
                    what: "An image doesn't load".to_owned(),
                    examples: examples(image),
                }));
            }
        }
        self.tour.audits.push(PageAudit { screen: self.screen, moment: moment.to_owned(), findings, gap });
    }
}

pub(super) fn judge(tour: &Tour, before: Option<&Tour>) -> CheckResult {
    let (mut problems, mut lesser, mut told, mut old_kinds) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for audit in &tour.audits {
        let old_audits =
            before.iter().flat_map(|before| &before.audits).filter(|old| old.screen == audit.screen);
        let old: Vec<_> = old_audits.flat_map(|old| &old.findings).collect();
        for finding in audit.findings.iter() {
            if old.iter().any(|old| old.kind == finding.kind && old.amount >= finding.amount) {
                old_kinds.push(&finding.kind);
            } else if !told.contains(&&finding.kind) {
                told.push(&finding.kind);
                match finding.is_grave {
                    true => problems.push(Problem::unplaced(format!(
                        "{}, {} at {} width: {}",
                        finding.what,
                        audit.moment,
                        audit.screen.name(),
                        finding.examples
                    ))),
                    false => lesser.push(format!("\nnew, and worth a look: {}", finding.what)),
                }
            }
        }
    }
    if !problems.is_empty() {
        return CheckResult::failed(Check::Audit, problems);
    }
    if let Some(gap) = tour.audits.iter().find_map(|audit| audit.gap.clone()) {
        return CheckResult::new(Check::Audit, CheckOutcome::Unavailable, gap);
    }
    old_kinds.sort();
    old_kinds.dedup();
    let old = match old_kinds.len() {
        0 => String::new(),
        kinds => format!("; {} from before the run", frontagent_mcp_kit::text::count(kinds, "finding")),
    };
    let detail =
        format!("no new overflow, broken image or critical accessibility fault{old}{}", lesser.concat());
    CheckResult::new(Check::Audit, CheckOutcome::Passed, detail)
}
