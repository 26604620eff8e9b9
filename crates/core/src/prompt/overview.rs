//! The app in outline, for a first prompt: its packages, routes, design tokens and shared components.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use frontagent_guard::{Guard, RouteTable};
use frontagent_llm::TokenBudget;
use frontagent_mcp_kit::monorepo::path_of;
use frontagent_text::{shorten, single_spaced};
use frontagent_workspace::Scan;
use regex::Regex;

use super::ranking::RankedFile;
use super::text::{paragraphs, section};
use super::{guidance, skills};
use crate::context::Context;
use crate::limits::{MAX_LISTED_COMPONENTS, SECTION_SHARE};

/// Returns an agent's system prompt: its `role`, and then what holds for the project whatever the task.
pub(crate) fn instructions(context: &Context, role: &str, files: &[RankedFile]) -> String {
    let share = || context.budget(SECTION_SHARE);
    paragraphs([
        role.to_owned(),
        include_str!("acceptance.md").to_owned(),
        packages(context),
        guidance::rules(context, share()),
        guidance::lessons(context.project(), share()),
        skills::catalogue(context, share()),
        outline(context, files, share()),
    ])
}

pub(crate) fn packages(context: &Context) -> String {
    let scan = context.workspace.scan();
    let guard = context.workspace.guard();
    let mut text = format!("{} Its package manager is {}.", scan.description(), scan.package_manager);
    let mut versions = Vec::new();
    for (name, range) in
        scan.manifest.dependencies.iter().filter(|(name, _)| !name.starts_with("@types/")).take(200)
    {
        versions.push(format!("{name} {}", guard.installed_version(name).as_ref().unwrap_or(range)));
    }
    if !versions.is_empty() {
        text += &format!(" Its packages: {}.", versions.join(", "));
    }
    if !scan.strict_flags.is_empty() {
        text += &format!(" Its tsconfig turns on {}.", scan.strict_flags.join(", "));
    }
    text
}

fn outline(context: &Context, files: &[RankedFile], mut budget: TokenBudget) -> String {
    // A task changes their order, and this part must stay the same for a provider to cache it.
    let mut files = Vec::from_iter(files);
    files.sort_by_key(|file| (Reverse(file.importers.len()), &file.path));
    let sections = [
        ("The other packages of this monorepo, which you may read and change too", other_packages(context)),
        ("Routes, each with the file of its page", routes(context)),
        ("Design tokens. Use these, and not new values", design_tokens(context, &files)),
        ("Shared components, with their props", components(context, &files)),
    ];
    let mut parts = Vec::new();
    for (index, (title, lines)) in sections.iter().enumerate() {
        let mut share = budget.share(sections.len() - index);
        parts.push(section(title, lines, &mut share));
        budget.regain(share);
    }
    paragraphs(parts)
}

/// The apps come first, then what the project declares, as the list may be cut short.
fn other_packages(context: &Context) -> Vec<String> {
    let own = context.workspace.scan();
    let scans = context.workspace.other_scans();
    let mut scans = Vec::from_iter(scans.iter());
    let is_declared =
        |scan: &Scan| scan.manifest.name.as_ref().is_some_and(|name| own.manifest.declares(name));
    scans.sort_by_key(|(_, scan)| Reverse((scan.has_page, is_declared(scan))));
    let mut lines = Vec::new();
    for (folder, scan) in scans {
        let mut line = format!("{folder}: {}", scan.manifest.name.as_deref().unwrap_or("no name"));
        if scan.has_page {
            line += &format!(", an app ({}). To see its /cart, open {folder}/cart", scan.stack.join(", "));
        }
        lines.push(line);
    }
    lines
}

fn routes(context: &Context) -> Vec<String> {
    let project = context.project();
    let mut lines = route_lines(&context.workspace.guard().routes(), "");
    if context.workspace.scan().has_page {
        return lines;
    }
    for (folder, _) in context.workspace.apps() {
        let guard = Guard::new(&path_of(&folder, &project.root), Default::default()).within(project.top());
        lines.extend(route_lines(&guard.routes(), &folder));
    }
    lines
}

fn route_lines(table: &RouteTable, folder: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for route in table.routes.iter().filter(|route| !route.is_fallback) {
        let file = Path::new(folder).join(route.files.first().map_or("", String::as_str));
        lines.push(format!("{folder}{} {}", route.pattern, file.display()));
    }
    lines
}

/// Returns the variables of the global stylesheets, each with its first value, and the theme of a Tailwind config.
fn design_tokens(context: &Context, files: &[&RankedFile]) -> Vec<String> {
    static VARIABLE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)(?:^|[{;])\s*((?:--|\$)[\w-]+)\s*:\s*([^;{}]+)").expect("valid"));
    let mut lines = Vec::new();
    let mut names = HashSet::new();
    for file in files {
        let path = &file.path;
        let is_stylesheet = [".css", ".scss"].iter().any(|ending| path.ends_with(ending));
        let is_global = is_stylesheet && !path.contains(".module.") && !path.contains(".min.");
        if !is_global && !path.starts_with("tailwind.config.") {
            continue;
        }
        let Some(text) = context.project().read_for_prompt(path) else { continue };
        let mut tokens = Vec::new();
        if is_global {
            for found in VARIABLE.captures_iter(&text).filter(|found| names.insert(found[1].to_owned())) {
                tokens.push(format!("{}: {}", &found[1], shorten(&single_spaced(&found[2]), 80)));
            }
        } else if let Some((_, theme)) = text.split_once("theme:") {
            tokens.push(shorten(&single_spaced(theme), 4_000));
        }
        if !tokens.is_empty() {
            lines.push(format!("In {path}:"));
            lines.extend(tokens.chunks(8).map(|some| some.join("; ")));
        }
    }
    lines
}

/// `files` are in the order of how much they are imported.
fn components(context: &Context, files: &[&RankedFile]) -> Vec<String> {
    let is_shared = |file: &&&RankedFile| {
        let is_component =
            [".tsx", ".jsx", ".vue", ".svelte", ".astro"].iter().any(|ending| file.path.ends_with(ending));
        let is_test = file.path.contains(".test.") || file.path.contains(".stories.");
        is_component && !is_test && (file.importers.len() > 1 || file.path.contains("components/"))
    };
    let guard = context.workspace.guard();
    let mut lines = Vec::new();
    for file in files.iter().filter(is_shared).take(MAX_LISTED_COMPONENTS) {
        let mut props = guard.signatures(&file.path);
        if props.is_empty() {
            props = props_in_script(&context.project().read_for_prompt(&file.path).unwrap_or_default());
        }
        lines.push(format!("{} {}", file.path, shorten(&single_spaced(&props), 700)));
    }
    lines
}

/// Returns the statements by which a Vue, Svelte or Astro component declares its props.
fn props_in_script(source: &str) -> String {
    static PROPS: LazyLock<Regex> = LazyLock::new(|| {
        // Each allows one level of braces inside its own.
        let braces = r"\{(?:[^{}]|\{[^{}]*\})*\}";
        let forms = [
            format!(r"(?:interface|type) \w*Props\b[^{{\n]*{braces}"),
            format!(r"defineProps(?:<{braces}>|\({braces}\)|\(\[[^\]]*\]\)|<\w+>)"),
            format!(r"let {braces}(?:: (?:\w+|{braces}))? = \$props\(\)"),
            format!(r"\bprops: {braces}"),
            r"export let [^\n]*".to_owned(),
        ];
        Regex::new(&forms.join("|")).expect("valid")
    });
    static LINE_COMMENT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m)(^|\s)//.*").expect("valid"));
    // On one line, a comment would swallow all that follows it.
    let source = LINE_COMMENT.replace_all(source, "");
    PROPS.find_iter(&source).map(|found| found.as_str()).collect::<Vec<_>>().join("; ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_components_props_are_found_in_each_way_of_declaring_them() {
        for props in [
            "defineProps<{ size: { wide: boolean } }>",
            "defineProps({ size: { type: Number } })",
            "defineProps(['size'])",
            "interface Props { size: number }",
            "let { size = 1 }: { size?: number } = $props()",
            "export let size = 1",
        ] {
            assert_eq!(props_in_script(&format!("<script>\nlet {{ a }} = b\n{props}\n</script>")), props);
        }
    }
}
