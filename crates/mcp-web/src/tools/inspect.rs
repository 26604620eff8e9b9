//! `inspect_element`: an element's box, the rules that style it, and the code that rendered it.

use std::sync::Arc;

use frontagent_mcp_kit::inspection::{Inspection, StyleRule};
use frontagent_mcp_kit::limits::PAGE_BYTES;
use frontagent_mcp_kit::web::InspectElement;
use frontagent_mcp_kit::{Outcome, Reply};
use frontagent_text::shorten;
use serde_json::json;

use crate::browser::Browser;
use crate::lines::line_of_rule;
use crate::vue_template::{Rendering, line_of_tag};

pub(crate) async fn inspect_element(browser: Arc<Browser>, args: InspectElement) -> Outcome<Inspection> {
    let found = browser.on_element("inspect", &args.selector, json!({})).await?;
    let vue: Option<Rendering> = serde_json::from_value(found.answer.result["vue"].clone())?;
    let mut inspection: Inspection = serde_json::from_value(found.answer.result)?;
    let sources = &browser.sources;
    sources.map_frames(inspection.sources.iter_mut().collect()).await;
    // Vue names only the component's file.
    if let Some(vue) = vue
        && let Some(file) = inspection.sources.first()
        && let Some((name, text)) = sources.read_own_file(file).await
        && let Some(line) = line_of_tag(&text, &vue)
    {
        inspection.sources[0] = format!("{name}:{line}");
    }
    for source in &mut inspection.sources {
        *source = sources.relative(source);
    }
    for rule in &mut inspection.rules {
        rule.source = source_of(&browser, rule).await;
    }
    Ok(Reply::new(shorten(&in_words(&inspection), PAGE_BYTES), inspection))
}

/// A rule that a tool has generated, such as one of Tailwind's, has a file and no line.
async fn source_of(browser: &Browser, rule: &StyleRule) -> Option<String> {
    let sources = &browser.sources;
    if rule.sheet.is_empty() {
        return None;
    }
    let find = |text: &str| line_of_rule(text, &rule.selector, rule.occurrence);
    let mut own = sources.read_own_file(&rule.sheet).await;
    if own.is_none() {
        let Some(place) = sources.place_in_served(&rule.sheet, find).await else {
            return Some(sources.relative(&rule.sheet));
        };
        // A map may count the lines of what PostCSS made of a file, so only its name is trusted.
        own = sources.read_own_file(place.rsplit_once(':')?.0).await;
        if own.is_none() {
            return Some(place);
        }
    }
    let (name, text) = own?;
    Some(match find(&text) {
        Some((line, _)) => format!("{name}:{line}"),
        None => format!("generated from {name}"),
    })
}

fn in_words(inspection: &Inspection) -> String {
    let Inspection { name, bounds, classes, component, .. } = inspection;
    let mut lines = vec![name.clone()];
    if !classes.is_empty() {
        lines.push(format!("Classes: {classes}"));
    }
    if let Some((first, outer)) = inspection.sources.split_first() {
        let by = if component.is_empty() { String::new() } else { format!(" by {component}") };
        let within = if outer.is_empty() { String::new() } else { format!(", within {}", outer.join(", ")) };
        lines.push(format!("Rendered{by} at {first}{within}"));
    } else {
        let by = if component.is_empty() {
            "The page".to_owned()
        } else {
            format!("Rendered by {component}, which")
        };
        lines.push(format!("{by} names no source line. Search the code for its classes or its text."));
    }
    let hidden = if inspection.is_visible { "" } else { ", hidden" };
    lines.push(format!(
        "Box: {:.0} × {:.0} at {:.0}, {:.0}{hidden}",
        bounds.width, bounds.height, bounds.x, bounds.y
    ));
    let computed: Vec<_> =
        inspection.computed.iter().map(|(name, value)| format!("{name}: {value}")).collect();
    lines.push(format!("Computed: {}", computed.join("; ")));
    lines.push(if inspection.rules.is_empty() { "No rule styles it." } else { "Rules that win:" }.to_owned());
    for rule in &inspection.rules {
        let conditions: String = rule.conditions.iter().map(|condition| format!("{condition} ")).collect();
        let mut line = format!(
            "{conditions}{} {{ {} }}",
            shorten(&rule.selector, 200),
            shorten(&rule.declarations, 400)
        );
        if let Some(source) = &rule.source {
            line += &format!(" {source}");
        }
        if let Some(tag) = &rule.inherited_from {
            line += &format!(", inherited from <{tag}>");
        }
        lines.push(line);
    }
    for sheet in &inspection.unread_sheets {
        lines.push(format!("[{sheet} is of another origin, so its rules can't be read.]"));
    }
    lines.join("\n")
}
