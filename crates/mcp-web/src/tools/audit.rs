use std::sync::Arc;

use anyhow::bail;
use frontagent_mcp_kit::web::{Audit, AuditPage, Violation};
use frontagent_mcp_kit::{Outcome, Reply};
use frontagent_text::count;

use crate::axe;
use crate::browser::Browser;
use crate::limits::MAX_REREADS;

/// The bounds of "good" among the Core Web Vitals.
const GOOD_LCP_MS: f64 = 2_500.0;
const GOOD_CLS: f64 = 0.1;

pub(crate) async fn audit_page(browser: Arc<Browser>, _: AuditPage) -> Outcome<Audit> {
    let mut audit: Audit = browser.read(&browser.tab(), "measure").await?.result;
    let mut lines = Vec::new();
    match violations(&browser).await {
        Err(error) => lines.push(format!("Accessibility: NOT CHECKED, {error:#}")),
        Ok(mut found) => {
            found.sort_by_key(|one| {
                ["critical", "serious", "moderate", "minor"].iter().position(|it| *it == one.impact)
            });
            lines.push(format!("Accessibility, frames aside: {} broken", count(found.len(), "rule")));
            for Violation { rule, impact, help, count: places, elements } in &found {
                lines.push(format!("  {impact}: {help} [{rule}], {}", count(*places, "element")));
                lines.extend(elements.iter().map(|element| format!("    {element}")));
            }
            audit.violations = Some(found);
        }
    }
    let listed = |items: &[String]| items.iter().map(|item| format!("\n  {item}")).collect::<String>();
    lines.push(match audit.overflow_px {
        0 => "Horizontal overflow: none".to_owned(),
        pixels => format!("Horizontal overflow: {pixels} px{}", listed(&audit.overflowing)),
    });
    lines.push(format!("Broken images: {}{}", audit.broken_images.len(), listed(&audit.broken_images)));
    let judged = |value: Option<f64>, good: f64, show: fn(f64) -> String| match value {
        Some(value) if value <= good => format!("{} (good)", show(value)),
        Some(value) => format!("{} (good is at most {})", show(value), show(good)),
        None => "not measured by this browser on this page".to_owned(),
    };
    lines.push(format!("LCP: {}", judged(audit.lcp_ms, GOOD_LCP_MS, |time| format!("{time:.0} ms"))));
    lines.push(format!("CLS: {}", judged(audit.cls, GOOD_CLS, |shift| format!("{shift:.3}"))));
    Ok(Reply::new(lines.join("\n"), audit))
}

async fn violations(browser: &Browser) -> anyhow::Result<Vec<Violation>> {
    let tab = browser.tab();
    // A reload takes axe-core with it.
    for _ in 0..MAX_REREADS {
        if let Some(found) = browser.read(&tab, "accessibility").await?.result {
            return Ok(found);
        }
        axe::load(browser).await?;
    }
    bail!("axe-core didn't load")
}
