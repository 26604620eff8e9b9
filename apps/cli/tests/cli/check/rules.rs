//! The rules as a user meets them. Each rule's own cases are beside it, in `crates/guard`.

use super::*;

const SPEC: &str = "
tech_stack: { forbidden_packages: [moment], required_packages: [zod] }
code_quality: { forbidden_patterns: [debugger], max_function_lines: 2, max_parameters: 1, require_jsdoc: yes }
naming_conventions: { constants: SCREAMING_SNAKE_CASE }
assets_rules: { base_directory: src/assets }
module_boundaries: [{ from: ui/*, cannot_import: [api/*] }]
directory_structure:
  pure: { must_be_pure: true }
  ui: { pattern: PascalCase, max_lines: 2, max_depth: 1, required_exports: [default] }
";

#[test]
fn each_rule_on_a_files_name_or_text_is_reported_under_its_name() {
    let project = Project::declaring(&[]);
    project.write("sdd.yaml", SPEC);
    judge(
        &project,
        &[
            ("package.json", "{}", &["sdd/required-package"]),
            ("api/user.ts", "export {}", &[]),
            ("syntax.ts", "(", &["error syntax"]),
            ("import.ts", "import './gone'", &["unresolved-import"]),
            ("package.ts", "import 'invented'", &["undeclared-package"]),
            ("export.ts", "export { name } from './api/user'", &["missing-export"]),
            ("name.ts", "export default invented", &["undefined-name"]),
            ("gap.ts", "// ... rest of the code unchanged", &["error placeholder"]),
            ("banned.ts", "import 'moment'", &["sdd/forbidden-package"]),
            ("pattern.ts", "debugger", &["sdd/forbidden-pattern"]),
            ("long.ts", "function a() {\n\n}", &["sdd/max-function-lines"]),
            ("wide.ts", "function a(b: 1, c: 1) {}", &["sdd/max-parameters"]),
            ("bare.ts", "export function a() {}", &["sdd/jsdoc"]),
            ("constant.ts", "const maxItems = 2", &["sdd/naming"]),
            ("src/logo.svg", "", &["sdd/asset"]),
            ("pure/now.ts", "export default Date.now()", &["sdd/impure"]),
            ("ui/User.ts", "import '../api/user'\nexport default 1", &["sdd/module-boundary"]),
            ("ui/my_card.ts", "export default 1", &["sdd/file-name"]),
            ("ui/Long.ts", "1\n2\nexport default 3", &["sdd/max-file-lines"]),
            ("ui/a/b/Deep.ts", "export default 1", &["sdd/max-depth"]),
            ("ui/Empty.ts", "export {}", &["sdd/required-export"]),
        ],
    );
}

#[test]
fn each_rule_on_references_is_reported_under_its_name_as_a_warning() {
    let project = Project::declaring(&["next", "next-intl", "react"]);
    project.install("next", "", &[("link.js", "export default 1")]);
    project.install("next-intl", "", &[("index.js", "export const useTranslations = 1")]);
    project.install("react", "", &[("index.js", "export const useState = 1")]);
    let key = "import { useTranslations } from 'next-intl'\nconst t = useTranslations()\nt('b')";
    judge(
        &project,
        &[
            ("messages/en.json", r#"{ "a": "A" }"#, &[]),
            ("a.module.css", "a { top: var(--gone) }", &["warning undefined-variable"]),
            ("class.ts", "import styles from './a.module.css'\nstyles.gone", &["warning unknown-class"]),
            ("key.ts", key, &["warning missing-translation"]),
            (
                "link.tsx",
                "import Link from 'next/link'\nvoid <Link href='/gone' />",
                &["warning unknown-route"],
            ),
            ("image.tsx", "export default <img src='/gone.png' />", &["warning missing-asset"]),
            ("env.ts", "'use client'\nexport default process.env.TOKEN", &["warning unknown-env"]),
            ("app/page.tsx", "import { useState } from 'react'\nuseState()", &["warning client-boundary"]),
            ("A.svelte", "{gone}", &["warning undefined-name"]),
        ],
    );
    project.frontagent(&["check"]).exits(0);
}

#[test]
fn only_the_spec_lowers_or_waives_a_rule() {
    let project = Project::declaring(&[]);
    let spec = "code_quality: { forbidden_patterns: [debugger], max_parameters: 0 }
enforcement:
  exclude: [legacy]
  rules:
    sdd/max-parameters: warning
    forbidden_pattern: { exclude: ['*.test.ts'] }";
    project.write("sdd.yaml", spec);
    judge(
        &project,
        &[
            ("legacy/a.ts", "debugger; import './gone'", &[]),
            ("a.test.ts", "debugger", &[]),
            ("wide.ts", "export const a = (b: 1) => b", &["warning sdd/max-parameters"]),
        ],
    );
    project.frontagent(&["check"]).exits(0);
    judge(
        &project,
        &[
            ("wide.ts", "", &[]),
            (
                "a.ts",
                "/* eslint-disable */\n// @ts-ignore\ndebugger // frontagent-disable-line",
                &["error sdd/forbidden-pattern@3"],
            ),
        ],
    );
}
