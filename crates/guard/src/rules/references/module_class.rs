//! `unknown-class`: a member of a CSS module that its stylesheet lacks.

use heck::ToLowerCamelCase;

use super::did_you_mean;
use crate::Rule;
use crate::diagnostic::Finding;
use crate::paths::{Kind, file_name, kind};
use crate::resolve::Target;
use crate::rules::{Subject, quoted};

/// Every object has these methods, so they are no classes.
const OBJECT_METHODS: [&str; 6] =
    ["hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString", "toString", "valueOf"];

pub(super) fn check(subject: &Subject) -> Vec<Finding> {
    let Subject { guard, module, scope, .. } = subject;
    // Vite and Next keep each name as it is written, unless they are told otherwise.
    let has_camel_case = !scope.declares_any(&["vite", "next"])
        || ["localsConvention", "exportLocalsConvention"].iter().any(|key| scope.config.mentions(key));
    let mut findings = Vec::new();
    for (specifier, span) in &module.references.module_classes {
        let Target::File(path) = guard.resolve(&subject.path, specifier) else { continue };
        let styles = guard.module(&path);
        let sheet = &styles.stylesheet;
        let is_promised = !path.is_file() && styles.source.is_empty();
        if kind(specifier) != Kind::Style || sheet.may_have_more || is_promised || !styles.findings.is_empty()
        {
            continue;
        }
        let may_add_rules = |used: &String| {
            let Some(used) = guard.find_stylesheet(&path, used) else { return !used.starts_with("sass:") };
            let used = &guard.stylesheet(&used).stylesheet;
            !used.classes.is_empty()
                || used.may_have_more
                || used.used_sheets.iter().any(|next| !next.starts_with("sass:"))
        };
        if sheet.used_sheets.iter().any(may_add_rules) {
            continue;
        }
        let name = span.source_text(&module.source);
        if OBJECT_METHODS.contains(&name) {
            continue;
        }
        let is_it = |own: &String| {
            own == name
                || has_camel_case && own.to_lower_camel_case() == name
                || own.strip_suffix('*').is_some_and(|start| name.starts_with(start))
        };
        let plain = |text: &str| text.replace(['-', '_'], "").to_lowercase();
        let is_nested = sheet.class_endings.iter().any(|ending| plain(name).ends_with(&plain(ending)));
        if is_nested || sheet.classes.iter().chain(&sheet.other_names).any(is_it) {
            continue;
        }
        let mut classes: Vec<_> = sheet.classes.iter().map(String::as_str).collect();
        classes.sort_unstable();
        classes.dedup();
        let score = |class: &&str| (strsim::jaro_winkler(&plain(class), &plain(name)) * 100.0) as u32;
        let help = match classes.iter().copied().max_by_key(score) {
            Some(meant) if score(&meant) >= 80 => did_you_mean(meant),
            Some(_) => format!("it has {}", quoted(classes)),
            None => "add it there".to_owned(),
        };
        let message = format!("{} has no class `{name}`", file_name(specifier));
        findings.push(Finding::reference(Rule::UnknownClass, *span, message).pending().help(help));
    }
    findings
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use crate::fixture::judge;

    #[test]
    fn a_css_module_has_the_names_that_its_stylesheet_writes() {
        let card = "/* .gone {} */\n.card, .heading:hover > .sub-title { width: 1.5rem }\n.list { &-wide { top: 0 } }\n@keyframes spin {}\n:export { gap: 1px }";
        let right = "import s from './a.module.scss'\nimport more from './b.module.scss'\nexport const a = (n) => [s.card, s['sub-title'], s['list-wide'], s.spin, s.gap, s[n], more.any, s.hasOwnProperty(n), s.toString()]";
        let wrong = "import s from './a.module.scss'\nexport const a = [s.header, s.subTitle, s['gone']]";
        judge(
            &Project::declaring(&["vite"]),
            &[
                ("a.module.scss", card, &[]),
                ("b.module.scss", "@include buttons;", &[]),
                ("right.ts", right, &[]),
                (
                    "wrong.ts",
                    wrong,
                    &[
                        "warning unknown-class@2: a.module.scss has no class `header`; did you mean `heading`?",
                        "`sub-title`",
                        "it has `card`",
                    ],
                ),
            ],
        );
    }

    #[test]
    fn sass_may_give_a_module_classes_that_it_does_not_spell_out() {
        for styles in [
            ".card { @include more; }",
            "@use './shared';",
            ".card { &Title { top: 0 } }",
            "@value gap, cardTitle from './shared.scss';",
        ] {
            let script = "import styles from './a.module.scss'\nstyles.cardTitle";
            let files = [("shared.scss", ".cardTitle {}"), ("a.module.scss", styles), ("a.ts", script)];
            judge(&Project::declaring(&["vite"]), &files.map(|(file, text)| (file, text, &[][..])));
        }
    }
}
