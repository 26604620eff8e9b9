//! `sdd/file-name`, `sdd/max-depth`, `sdd/max-file-lines` and `sdd/required-export`.

use frontagent_sdd::{DirectoryRule, FilePattern, Spec};
use oxc::span::Span;

use crate::Rule;
use crate::diagnostic::Finding;
use crate::paths::{Kind, extension, file_name, is_code, is_declarations, is_test, kind, stem};
use crate::rules::Subject;

pub(super) fn applies(spec: &Spec, file: &str) -> bool {
    spec.directory_rule(file).is_some_and(|(rule, _)| rule.pattern.is_some() || rule.max_depth.is_some())
}

pub(super) fn of_path(spec: &Spec, file: &str) -> Vec<Finding> {
    let Some((rule, depth)) = spec.directory_rule(file) else { return Vec::new() };
    let too_deep = rule.max_depth.filter(|limit| depth > *limit).map(|limit| {
        let message =
            format!("the limit on levels of subfolders in `{}` is {limit}", rule.directory.as_str());
        Finding::error(Rule::MaxDepth, Span::default(), message)
            .help(format!("this file is {depth} down; move it up"))
    });
    name(file, rule).into_iter().chain(too_deep).collect()
}

pub(super) fn of_content(subject: &Subject) -> Vec<Finding> {
    let directory = subject.guard.spec.directory_rule(subject.file).map(|(rule, _)| rule);
    length(subject, directory)
        .into_iter()
        .chain(directory.into_iter().flat_map(|rule| exports(subject, rule)))
        .collect()
}

fn length(subject: &Subject, directory: Option<&DirectoryRule>) -> Option<Finding> {
    let limit = directory.and_then(|rule| rule.max_lines).or(subject.guard.spec.quality.max_file_lines)?;
    let lines = subject.module.source.trim_end().lines().count();
    (lines > limit && (is_code(subject.file) || kind(subject.file) == Kind::Style)).then(|| {
        Finding::error(Rule::MaxFileLines, Span::default(), format!("the file is longer than {limit} lines"))
            .help(format!("it has {lines}; move a part of it to a file of its own"))
    })
}

fn name(file: &str, rule: &DirectoryRule) -> Option<Finding> {
    let (name, stem) = (file_name(file), stem(file));
    // Tools and routers dictate these names.
    let is_dictated = stem == "index" || !name.starts_with(char::is_alphanumeric) || is_declarations(file);
    if is_dictated || ["md", "txt", "snap"].contains(&extension(file)) {
        return None;
    }
    let (expected, help) = match rule.pattern.as_ref()? {
        FilePattern::Case(case) if !case.fits(stem) => {
            (format!("be {case}"), format!("name it `{}{}`", case.respell(stem), &name[stem.len()..]))
        }
        FilePattern::Glob(glob) if is_code(file) && !is_test(file) && !glob.is_match(name) => {
            (format!("match `{}`", glob.glob()), "rename it, or move it to another folder".to_owned())
        }
        _ => return None,
    };
    let message = format!("file names in `{}` must {expected}", rule.directory.as_str());
    Some(Finding::error(Rule::FileName, Span::default(), message).help(help))
}

fn exports(subject: &Subject, rule: &DirectoryRule) -> Vec<Finding> {
    let file = subject.file;
    // A barrel passes on what its neighbours export.
    let is_barrel = || stem(file) == "index" && subject.module.imports.iter().any(|import| import.re_export);
    if rule.required_exports.is_empty()
        || !is_code(file)
        || is_test(file)
        || is_declarations(file)
        || is_barrel()
    {
        return Vec::new();
    }
    let exports = subject.guard.all_exports(&subject.path);
    let missing = rule.required_exports.iter().filter(|name| !exports.may_have(name)).map(|name| {
        let (what, help) = match name.as_str() {
            "default" => ("a default export".to_owned(), "add `export default`".to_owned()),
            name => (format!("an export `{name}`"), format!("export `{name}` by name")),
        };
        let message = format!("each file in `{}` must have {what}", rule.directory.as_str());
        Finding::error(Rule::RequiredExport, Span::default(), message).help(help)
    });
    missing.collect()
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use crate::fixture::judge;

    #[test]
    fn the_deepest_directorys_rule_wins() {
        let project = Project::declaring(&[]);
        let spec = "code_quality: { max_file_lines: 1 }
directory_structure:
  src/components: { pattern: PascalCase, max_lines: 2, max_depth: 1, required_exports: [default] }
  src/components/ui: { pattern: kebab-case }
  src/hooks: { pattern: 'use*.ts' }";
        project.write("sdd.yaml", spec);
        const DEFAULT: &str = "export default 1";
        judge(
            &project,
            &[
                ("src/components/cart/Card.tsx", "const a = 1\r\nexport default a\r\n\r\n", &[]),
                ("src/components/Card.test.tsx", "", &[]),
                ("src/components/index.ts", "export * from './cart/Card'", &[]),
                ("src/components/README.md", "", &[]),
                ("src/components/ui/icon-button.tsx", "", &[]),
                ("src/components/ui/IconButton.tsx", "", &["name it `icon-button.tsx`"]),
                ("src/components/my_card.tsx", DEFAULT, &["sdd/file-name"]),
                ("src/components/a/b/Deep.tsx", DEFAULT, &["sdd/max-depth"]),
                (
                    "src/components/Long.tsx",
                    "const a = 1\n\nexport default a",
                    &["longer than 2 lines; it has 3"],
                ),
                ("src/components/Named.tsx", "export const Named = 1", &["sdd/required-export"]),
                ("src/hooks/useCart.ts", "", &[]),
                ("src/hooks/cart.ts", "", &["must match `use*.ts`"]),
                ("src/components-old/long.ts", "1\n2", &["sdd/max-file-lines"]),
                ("src/data.json", "[\n1\n]", &[]),
            ],
        );
    }
}
