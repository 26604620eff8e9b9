//! `sdd/forbidden-pattern`: what the spec bans everywhere, or in one directory.

use frontagent_sdd::{Spec, covers_package};
use oxc::span::Span;
use regex::Regex;

use super::uses::{self, Root, Use, Uses};
use crate::Rule;
use crate::diagnostic::Finding;
use crate::globals::{is_runtime_global, is_word_part};
use crate::parse::Script;
use crate::paths::{Kind, kind};

const KEYWORDS: [&str; 4] = ["any", "debugger", "var", "enum"];
/// Words that only text can find, as they are neither names nor tracked as keywords.
const SYNTAX: [&str; 9] =
    ["class", "with", "namespace", "this", "null", "delete", "function", "switch", "unknown"];

/// What a pattern means.
enum Meaning<'p> {
    Comment(&'p str),
    /// A dotted name, whose last part may be `*`.
    Name {
        parts: Vec<&'p str>,
        must_be_called: bool,
    },
    /// These characters, outside strings and comments.
    Code,
    /// Also sought outside strings and comments.
    Regex(Regex),
}

fn meaning(pattern: &str) -> Meaning<'_> {
    let is_directive =
        ["@ts-", "eslint-", "oxlint-", "biome-", "prettier-"].iter().any(|start| pattern.starts_with(start));
    if pattern.starts_with("//")
        || pattern.starts_with("/*")
        || is_directive
        || ["TODO", "FIXME", "XXX", "HACK"].contains(&pattern)
    {
        return Meaning::Comment(pattern.trim_matches(['/', '*', ' ']));
    }
    let slashed = pattern.strip_prefix('/').and_then(|rest| rest.strip_suffix('/'));
    if let Some(Ok(regex)) = slashed.or(pattern.contains('\\').then_some(pattern)).map(Regex::new) {
        return Meaning::Regex(regex);
    }
    let name = pattern.trim_end_matches("()").trim_end_matches('(');
    let parts: Vec<_> = name.strip_prefix("window.").unwrap_or(name).split('.').collect();
    let is_word = |part: &&str| part.chars().all(is_word_part) || *part == "*";
    if parts.iter().all(is_word) && !SYNTAX.contains(&name) {
        return Meaning::Name { parts, must_be_called: name != pattern };
    }
    Meaning::Code
}

/// Each pattern that holds for `file`, with the message for a breach of it.
fn bans<'s>(spec: &'s Spec, file: &str) -> Vec<(&'s str, String)> {
    let everywhere = spec.quality.forbidden_patterns.iter().map(|pattern| (pattern, String::new()));
    let here = spec.directory_rule(file).into_iter().flat_map(|(rule, _)| {
        let new = rule.forbidden.iter().filter(|pattern| !spec.quality.forbidden_patterns.contains(pattern));
        new.map(|pattern| (pattern, format!(" in `{}`", rule.directory.as_str())))
    });
    everywhere
        .chain(here)
        .map(|(pattern, place)| (pattern.as_str(), format!("sdd.yaml forbids `{pattern}`{place}")))
        .collect()
}

fn breach(pattern: &str, message: &str, span: Span) -> Finding {
    let help = if pattern.ends_with("any") { "give it a real type, or `unknown`" } else { "do without it" };
    Finding::error(Rule::ForbiddenPattern, span, message).help(help)
}

pub(super) fn in_script(spec: &Spec, script: &Script) -> Vec<Finding> {
    let bans = bans(spec, script.path);
    if bans.is_empty() {
        return Vec::new();
    }
    let (uses, mut findings) = (uses::collect(script), Vec::new());
    let in_comment = |text: &str| {
        let comments = script.program.comments.iter().map(|comment| comment.span);
        // A directive works only where a comment starts with it; elsewhere it is being talked about.
        let says = |span: &Span| {
            let comment =
                span.source_text(script.source).trim_start_matches(['/', '*', ' ', '\t', '\r', '\n']);
            occurrences(comment, text).any(|found| found.start == 0 || !text.contains(['@', '-']))
        };
        comments.filter(says).collect()
    };
    for (pattern, message) in bans {
        let mut spans: Vec<Span> = match meaning(pattern) {
            Meaning::Comment(text) => in_comment(text),
            Meaning::Name { parts, must_be_called } => {
                let fits =
                    |found: &&Use| is_use_of(found, &parts) && (!must_be_called || found.arguments.is_some());
                uses.all.iter().filter(fits).map(|found| found.span).collect()
            }
            Meaning::Code => occurrences(&code_alone(script, &uses), pattern).collect(),
            Meaning::Regex(regex) => {
                let code = code_alone(script, &uses);
                let found = regex.find_iter(&code).filter(|found| !found.as_str().trim().is_empty());
                found.map(|found| Span::new(found.start() as u32, found.end() as u32)).collect()
            }
        };
        // An import is the one place to mend, however often its name is used.
        let imports = imports_of(script, pattern);
        if !imports.is_empty() {
            spans = imports;
        }
        findings.extend(spans.into_iter().map(|span| breach(pattern, &message, span)));
    }
    findings
}

fn imports_of(script: &Script, pattern: &str) -> Vec<Span> {
    let found = script.module.imports.iter().filter_map(|import| {
        let named = import.names.iter().find(|name| name.name == pattern && !KEYWORDS.contains(&pattern));
        covers_package(pattern, import.path()).then_some(import.span).or(named.map(|name| name.span))
    });
    found.collect()
}

fn is_use_of(found: &Use, parts: &[&str]) -> bool {
    let same = |(part, wanted): (&&str, &&str)| part == wanted || ["", "*"].contains(wanted);
    let ends_so =
        found.parts.len() >= parts.len() && found.parts.iter().rev().zip(parts.iter().rev()).all(same);
    let is_whole = found.parts.len() == parts.len();
    ends_so
        && match parts {
            [word] if KEYWORDS.contains(word) => found.root == Root::Keyword,
            // `api.fetch()` is not the global, but `node.innerHTML` is what `innerHTML` means.
            [first, ..] if is_runtime_global(first) => is_whole && found.root != Root::Other,
            _ => true,
        }
}

/// The source with its strings and comments blanked, byte for byte.
fn code_alone(script: &Script, uses: &Uses) -> String {
    let mut bytes = script.source.as_bytes().to_vec();
    for span in uses.texts.iter().copied().chain(script.program.comments.iter().map(|comment| comment.span)) {
        bytes[span.start as usize..span.end as usize].fill(b' ');
    }
    String::from_utf8(bytes).unwrap_or_default()
}

/// Where `pattern` stands in `text` as itself, and not as part of a longer word or operator.
fn occurrences<'t>(text: &'t str, pattern: &'t str) -> impl Iterator<Item = Span> + 't {
    let joins = |a: Option<char>, b: Option<char>| {
        a.zip(b).is_some_and(|(a, b)| is_word_part(a) && is_word_part(b) || "=!<>".contains(a) && b == '=')
    };
    let found = text.match_indices(pattern).map(|(at, _)| at).filter(move |at| {
        !joins(text[..*at].chars().next_back(), pattern.chars().next())
            && !joins(pattern.chars().next_back(), text[at + pattern.len()..].chars().next())
    });
    found.map(|at| Span::sized(at as u32, pattern.len() as u32))
}

/// Stylesheets and markup have no syntax tree here, so only patterns that no script could hold are sought in them.
pub(super) fn in_text(spec: &Spec, file: &str, source: &str) -> Vec<Finding> {
    let is_sought = |pattern: &str| match kind(file) {
        Kind::Style => pattern.starts_with(['!', '@']) && matches!(meaning(pattern), Meaning::Code),
        Kind::Component => ["v-html", "{@html", "@html", "set:html", "!important"].contains(&pattern),
        _ => false,
    };
    let is_commented = |span: &Span| {
        let line = source[..span.start as usize].rsplit('\n').next().unwrap_or_default();
        [("/*", "*/"), ("<!--", "-->")].iter().any(|(open, close)| line.rfind(open) > line.rfind(close))
            || line.trim_start().starts_with("//")
    };
    let mut findings = Vec::new();
    for (pattern, message) in bans(spec, file).into_iter().filter(|(pattern, _)| is_sought(pattern)) {
        let spans = occurrences(source, pattern)
            .take(crate::limits::MAX_HELPED_ERRORS)
            .filter(|span| !is_commented(span));
        findings.extend(spans.map(|span| breach(pattern, &message, span)));
    }
    findings
}

#[cfg(test)]
mod tests {
    use crate::fixture::{judge, with_spec};

    const BANNED: &[&str] = &["sdd/forbidden-pattern"];

    #[test]
    fn forbidden_patterns_mean_code_and_not_text() {
        let spec = "code_quality:\n  forbidden_patterns: [any, console.log, debugger, 'eval(', innerHTML, '// @ts-ignore', '==', '!important', v-html, '/for \\(\\w+ in/']";
        let near = "// Use any company; never console.log or eval( here, nor @ts-ignore
        const company = { any: 1, debugger: 2, eval() {}, innerHTMLText: 3 }
        company.eval(); Promise.any([company.any === 1]); console.error('console.log(a == b)', `debugger`, /innerHTML/)
        export const a = (console: { log(): void }) => <p title='any'>any == {console.log()}</p>";
        judge(
            &with_spec(spec),
            &[
                ("near.tsx", near, &[]),
                ("any.ts", "export let a: Array<any>", BANNED),
                (
                    "log.ts",
                    "console.log(1)\nwindow.console?.['log'](2)\nconst { log } = console",
                    &["@1", "@2", "@3"],
                ),
                ("debugger.ts", "debugger", BANNED),
                ("eval.ts", "eval ('1')", BANNED),
                ("html.ts", "document.body.innerHTML = ''", BANNED),
                ("ignore.ts", "//@ts-ignore: why\nexport {}", BANNED),
                ("regex.js", "let a\nfor (a in []) {}", &["sdd/forbidden-pattern@2"]),
                ("loose.ts", "export const a = 1 == 1", BANNED),
                ("a.css", "/* !important */\na { b: c !important }", &["sdd/forbidden-pattern@2"]),
                (
                    "A.vue",
                    "<template><p v-html='a' /></template>\n<script setup lang='ts'>\nlet a: any\n</script>",
                    &["@1", "@3"],
                ),
            ],
        );
    }

    #[test]
    fn a_directory_forbids_a_use_or_an_import() {
        judge(
            &with_spec("directory_structure: { ui: { forbidden: [fetch, axios, useEffect] } }"),
            &[
                ("api.ts", "export const api = { fetch }", &[]),
                (
                    "ui/near.ts",
                    "import { api } from '../api'\nconst refetch = (fetch: () => void) => fetch()\napi.fetch('fetch')",
                    &[],
                ),
                ("ui/call.ts", "fetch('/')\nglobalThis.fetch('/')", &["@1", "@2"]),
                ("ui/package.ts", "import get from 'axios/unsafe'\nget()", BANNED),
                ("ui/renamed.ts", "import { useEffect as after } from 'react'\nafter()", BANNED),
                ("ui/member.ts", "import React from 'react'\nReact.useEffect()", BANNED),
            ],
        );
    }
}
