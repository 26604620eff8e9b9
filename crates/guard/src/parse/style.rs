//! CSS, SCSS and Less: what they import and link to. Their dialects differ too much to judge more than braces.

use std::sync::LazyLock;

use oxc::span::Span;
use regex::bytes::{Regex, RegexBuilder};

use crate::Rule;
use crate::diagnostic::Finding;
use crate::module::{Import, ImportKind, Module};
use crate::paths::extension;

/// Comments, strings and escapes are tokens so that nothing inside them is taken for one.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let string = r#""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"#;
    let url = format!(r#"\burl\(\s*(?:{string}|[^"'()\s]*)\s*\)"#);
    let pattern = format!(
        r"/\*.*?(?:\*/|\z)|//|{url}|{string}|@(?:import|use|forward|reference|supports)\b|\\.|[{{}};,(]"
    );
    RegexBuilder::new(&pattern)
        .unicode(false)
        .dot_matches_new_line(true)
        .case_insensitive(true)
        .build()
        .expect("valid")
});

pub(super) fn parse(path: &str, source: &str) -> Module {
    scan(source, Span::sized(0, source.len() as u32), extension(path))
}

pub(super) fn scan(source: &str, part: Span, language: &str) -> Module {
    let (mut module, mut open_braces) = (Module::opaque(), Vec::new());
    let (text, mut at) = (&source.as_bytes()[..part.end as usize], part.start as usize);
    let (mut in_import, mut expects_import) = (false, false);
    while let Some(token) = TOKEN.find_at(text, at) {
        at = token.end();
        let span = Span::new(token.start() as u32, token.end() as u32);
        match token.as_bytes() {
            b"//" if language != "css" => at += text[at..].iter().take_while(|byte| **byte != b'\n').count(),
            b"@supports" => at += text[at..].iter().take_while(|byte| !b"{;".contains(byte)).count(),
            [b'@', ..] => (in_import, expects_import) = (true, true),
            b"," => expects_import = in_import && language == "scss",
            b"{" => open_braces.push(span),
            b"}" if open_braces.pop().is_none() && module.findings.is_empty() => {
                module.findings.push(Finding::error(Rule::Syntax, span, "this `}` closes nothing"));
            }
            b";" | b"(" | b"}" => (in_import, expects_import) = (false, false),
            // Sass has functions such as `image-url()`.
            [b'u' | b'U', ..] if !text[..token.start()].ends_with(b"-") => {
                let kind = if expects_import { ImportKind::Stylesheet } else { ImportKind::Url };
                module.imports.extend(link(
                    source,
                    span.shrink_left("url(".len() as u32).shrink_right(1),
                    kind,
                ));
                expects_import = false;
            }
            [b'"' | b'\'', ..] if expects_import => {
                module.imports.extend(link(source, span, ImportKind::Stylesheet));
                expects_import = false;
            }
            _ => {}
        }
    }
    module
        .findings
        .extend(open_braces.pop().map(|span| Finding::error(Rule::Syntax, span, "this `{` is never closed")));
    module
}

/// `None` for a target that is computed.
fn link(source: &str, span: Span, kind: ImportKind) -> Option<Import> {
    let is_wrapping = |c: char| c.is_whitespace() || c == '"' || c == '\'';
    let written = span.source_text(source);
    let target = written.trim_matches(is_wrapping);
    let is_computed = target.contains(['{', '\\', '*', '%', '+'])
        || target.starts_with(['$', '@']) && !target.contains('/')
        || target.contains(".$");
    let start = span.end - written.trim_start_matches(is_wrapping).len() as u32;
    (!target.is_empty() && !target.starts_with('#') && !is_computed)
        .then(|| Import { kind, ..Import::new(target, Span::sized(start, target.len() as u32)) })
}
