//! The spec's rules on packages, imports, and the names and places of files.

use super::*;

#[test]
fn packages_forbidden_and_required() {
    let project = declaring(&["moment", "moment-like", "react"]);
    project.write(
        "sdd.yaml",
        "techStack: { forbiddenPackages: [moment, '@mui/*'], requiredPackages: [react, zod] }",
    );
    let forbidden: &[&str] = &["sdd/forbidden-package"];
    judge(
        &project,
        &[
            (
                "package.json",
                &project.read("package.json"),
                &["requires the package `zod`", "forbids the package `moment`"],
            ),
            ("subpath.js", "import 'moment/locale/de'", forbidden),
            ("required.cjs", "require('moment')", forbidden),
            ("lazy.js", "import('@mui/material')", forbidden),
            ("moment.js", "import 'moment-like'\nexport const a = 'moment' // import 'moment'", &[]),
            ("own.js", "import './moment'", &[]),
        ],
    );
}

#[test]
fn a_forbidden_package_is_never_suggested() {
    let project = declaring(&["dayjs", "moment"]);
    project.write("sdd.yaml", "techStack: { forbiddenPackages: [moment] }");
    for import in ["import 'momnt'", "import 'date-fns'"] {
        project.write("a.js", import);
        let found = diagnostics(&project);
        let help = found.iter().find(|found| found["file"] == "a.js").map(|found| &found["help"]);
        assert_eq!(help.unwrap(), "install it, or do with `dayjs`");
    }
}

#[test]
fn boundaries_are_judged_by_where_an_import_leads() {
    let project = declaring(&["react", "axios"]);
    project.write("tsconfig.json", r#"{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }"#);
    project.write("sdd.yaml", "module_boundaries:\n- from: src/ui/*\n  can_import: [src/utils/*, src/types/*]\n- from: src/pages/*\n  cannot_import: [src/api/*, axios]");
    for file in ["src/api/v2/user.ts", "src/apis.ts", "src/utils/text.ts", "src/types.ts", "src/ui/Icon.ts"] {
        project.write(file, "");
    }
    let crossed: &[&str] = &["sdd/module-boundary"];
    judge(
        &project,
        &[
            (
                "src/ui/deep/Good.ts",
                "import 'react'\nimport '@/utils/text'\nimport '@/types'\nimport '../Icon'",
                &[],
            ),
            ("src/ui/Bad.ts", "import '@/apis'", crossed),
            ("src/pages/good.ts", "import '@/apis'\nimport '@/ui/Icon'", &[]),
            ("src/pages/aliased.ts", "import '@/api/v2/user'", crossed),
            ("src/pages/roundabout.ts", "import('../utils/../api/v2/user')", crossed),
            ("src/pages/package.ts", "import 'axios'", crossed),
        ],
    );
}

#[test]
fn the_deepest_directorys_rule_wins() {
    let project = declaring(&[]);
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

#[test]
fn assets_have_their_place_types_and_names() {
    let project = declaring(&[]);
    project.write("sdd.yaml", "assets_rules:\n  base_directory: src/assets\n  allowed_types: { images: [.png], icons: [svg] }\n  naming: { convention: kebab-case }");
    judge(
        &project,
        &[
            ("src/assets/icons/cart-full@2x.PNG", "", &[]),
            ("src/assets/index.ts", "", &[]),
            ("public/Favicon.ico", "", &[]),
            ("src/assets/CartFull.svg", "", &["name it `cart-full.svg`"]),
            ("src/assets/spin.gif", "", &["sdd/asset@1: `.gif` is not an allowed type"]),
            ("src/components/logo.svg", "", &["assets belong in `src/assets`"]),
        ],
    );
}

#[test]
fn only_the_spec_lowers_or_waives_a_rule() {
    let project = declaring(&[]);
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
