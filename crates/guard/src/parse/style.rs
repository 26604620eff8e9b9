//! CSS, SCSS and Less: what they import and link to. Their dialects differ too much to judge more than braces.

use std::sync::LazyLock;

use oxc::span::Span;
use regex::bytes::{Regex, RegexBuilder};

use super::stylesheet;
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
    let whole = Span::sized(0, source.len() as u32);
    let mut module = scan(source, whole, extension(path));
    stylesheet::read(source, whole, extension(path), &mut module.stylesheet, &mut module.references);
    module
}

/// Reads a stylesheet that is not checked itself, such as a package's.
pub(crate) fn foreign_stylesheet(path: &str, source: &str) -> Module {
    if ["sass", "styl"].contains(&extension(path)) { unparsed_styles(source) } else { parse(path, source) }
}

/// Takes every `.name` of a text for a class, and every `--name` outside `var()` for a variable that is set.
pub(crate) fn unparsed_styles(source: &str) -> Module {
    let mut module = Module::opaque();
    module.stylesheet.add_selector(source);
    module.references.add_variables(source, Span::sized(0, source.len() as u32));
    module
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

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use crate::fixture::judge;

    #[test]
    fn stylesheets_and_their_links() {
        let project = Project::declaring(&["vite", "theme"]);
        project.install("theme", "", &[("scss/_grid.scss", "")]);
        project.write("public/font.woff2", "");
        project.write("src/bg.png", "");
        judge(
            &project,
            &[
                ("src/_vars.scss", "", &[]),
                (
                    "src/good.scss",
                    "@use 'sass:math';\n@use 'vars' with ($a: 'text');\n@import 'theme/scss/grid', '~theme/scss/grid';\n// @import 'gone'; don't\na { b: url(#{$dir}/x.png); c: url($image) }",
                    &[],
                ),
                (
                    "src/good.css",
                    "@import 'theme' layer(base);\n@import url(https://example.com/a.css);\n/* url(gone.png) */\na { b: url(bg.png?v=1), url('/font.woff2#x'), url(data:image/png;base64,AA==), url(#clip); content: 'url(gone.png) {' }",
                    &[],
                ),
                (
                    "src/bad.css",
                    "@import './gone.css';\na { b: url(\"./BG.png\") }\nb { c: url(/gone.woff2) }",
                    &["unresolved-import@1", "did you mean `./bg.png`?", "unresolved-import@3"],
                ),
                (
                    "src/bad.scss",
                    "@forward 'var';\n@use 'theme/scss/gone';",
                    &["unresolved-import@1", "unresolved-import@2"],
                ),
                ("src/cut.css", "a { color: red", &["never closed"]),
            ],
        );
    }
}
