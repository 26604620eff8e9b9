//! `sdd/jsdoc`: an exported function or class with no comment to say what it is for.

use frontagent_sdd::Spec;
use rustc_hash::FxHashSet;

use super::top_level::{Sort, items};
use crate::Rule;
use crate::diagnostic::Finding;
use crate::parse::Script;
use crate::paths::{is_declarations, is_test};

pub(super) fn check(spec: &Spec, script: &Script) -> Vec<Finding> {
    if !spec.quality.require_jsdoc || is_test(script.path) || is_declarations(script.path) {
        return Vec::new();
    }
    let says_something = |text: &str| text.starts_with("/**") && text.contains(char::is_alphanumeric);
    let comments = script
        .program
        .comments
        .iter()
        .filter(|comment| says_something(comment.span.source_text(script.source)));
    let documented: FxHashSet<_> = comments.map(|comment| comment.attached_to).collect();
    let mut public = items(script);
    public.retain(|item| item.is_exported && matches!(item.sort, Sort::Function | Sort::Class));
    // One comment serves all the overloads of a function.
    let bare = public
        .chunk_by(|a, b| a.name == b.name)
        .filter(|overloads| overloads.iter().all(|item| !documented.contains(&item.start)));
    let finding = |item: &super::top_level::Item| {
        Finding::error(Rule::Jsdoc, item.span, format!("the export `{}` has no JSDoc comment", item.name))
            .help("put `/** What it does. */` above it")
    };
    bare.map(|overloads| finding(&overloads[0])).collect()
}

#[cfg(test)]
mod tests {
    use crate::fixture::{judge, with_spec};

    #[test]
    fn exports_have_jsdoc() {
        let bare: &[&str] = &["sdd/jsdoc"];
        judge(
            &with_spec("code_quality: { require_jsdoc: yes }"),
            &[
                (
                    "near.ts",
                    "/** A. */\nexport function a(b: 1): void\nexport function a() {}\n/** C. */\nconst c = () => 1\nexport default c\n/** E. */\n@inner\nexport class E {}\nfunction inner() {}\nexport const d = 1",
                    &[],
                ),
                ("line.ts", "// Not JSDoc\nexport const a = () => 1", bare),
                ("listed.ts", "class A {}\nexport { A }", bare),
                ("empty.ts", "/** */\nexport default function () {}", bare),
            ],
        );
    }
}
