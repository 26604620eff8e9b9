use anyhow::{Context, anyhow, ensure};
use frontagent_guard::{Item, Prop, structure};
use frontagent_mcp_kit::file::{CheckCode, Checked, GetAst};
use frontagent_mcp_kit::{Call, Outcome, Reply};
use frontagent_text::count;
use serde_json::Value;

use crate::Workspace;
use crate::gate::Project;
use crate::limits::MAX_DIAGNOSTICS;

pub(crate) fn get_ast(workspace: &Workspace, args: GetAst, _: &Call) -> Outcome<Value> {
    let place = workspace.roots.locate(&args.path)?;
    let (path, bytes) = (place.name(), place.read_existing()?);
    let text = str::from_utf8(&bytes).with_context(|| format!("{path} is not UTF-8 text"))?;
    let found =
        structure(&path, text).map_err(|why| anyhow!("Can't outline {path}: {why}. Use read_file"))?;

    let section = |title: &str, items: &[Item], detail: fn(&Item) -> String| {
        let lines = items.iter().map(|item| {
            let end = if item.end_line > item.line { format!("-{}", item.end_line) } else { String::new() };
            format!("  {}{end} {}{}\n", item.line, item.name, detail(item))
        });
        if items.is_empty() { String::new() } else { format!("{title}:\n{}", lines.collect::<String>()) }
    };
    let parts = |item: &Item| in_braces(&item.parts);
    let text = [
        section("imports", &found.imports, parts),
        section("exports", &found.exports, parts),
        section("components", &found.components, |item| {
            in_braces(&Vec::from_iter(item.props.iter().map(prop)))
        }),
        section("functions", &found.functions, |item| format!("({})", item.parts.join(", "))),
        section("classes", &found.classes, parts),
        section("types", &found.types, parts),
    ]
    .concat();
    let text = if text.is_empty() { format!("{path} imports, exports and declares nothing.") } else { text };
    Ok(Reply::new(text, serde_json::to_value(found)?))
}

fn in_braces(parts: &[String]) -> String {
    if parts.is_empty() { String::new() } else { format!(" {{ {} }}", parts.join(", ")) }
}

fn prop(Prop { name, type_text, optional }: &Prop) -> String {
    let type_text = type_text.as_ref().map(|text| format!(": {text}")).unwrap_or_default();
    format!("{name}{}{type_text}", if *optional { "?" } else { "" })
}

pub(crate) fn check_code(workspace: &Workspace, args: CheckCode, _: &Call) -> Outcome<Checked> {
    let place = workspace.roots.locate(&args.path)?;
    let mut project = Project::around(&place)?;
    let (file, is_folder) = (project.file(&place), place.absolute().is_dir());
    let guard = &mut project.guard;
    ensure!(!is_folder || args.content.is_none(), "{} is a folder, so it can't have content", place.name());
    ensure!(
        is_folder || guard.covers(&file),
        "The guard has no rule for {}, so it was not checked",
        place.name()
    );

    let mut files = vec![file.clone()];
    let diagnostics = if let Some(content) = &args.content {
        let broken_importers = guard.preview(&file, content).broken_importers;
        [guard.check_change(&file), guard.check_proposed(&file, content), broken_importers].concat()
    } else if is_folder {
        files = guard.sources();
        files.retain(|source| std::path::Path::new(source).starts_with(&file));
        guard.check(&files)
    } else {
        place.read_existing()?;
        guard.check(&files)
    };
    let findings = project.findings(diagnostics);
    let errors = findings.diagnostics.iter().filter(|found| found.is_error()).count();
    let text =
        format!("{} in {}.\n{}", count(errors, "error"), count(files.len(), "file"), findings.listed());
    let truncated = findings.diagnostics.len() > MAX_DIAGNOSTICS;
    Ok(Reply::new(text.trim_end(), Checked { diagnostics: findings.typed(), truncated }))
}
