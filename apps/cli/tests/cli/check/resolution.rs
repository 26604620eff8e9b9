use frontagent_testkit::Project;

use super::*;

const MISSING: &[&str] = &["unresolved-import"];

#[test]
fn tsconfig_paths_hold_through_extends_and_references() {
    let project = declaring(&[]);
    judge(
        &project,
        &[
            ("tsconfig.json", r#"{ "files": [], "references": [{ "path": "./tsconfig.app.json" }] }"#, &[]),
            (
                "tsconfig.app.json",
                r#"{ "extends": "./tsconfig.base.json", "include": ["src"], } // ours"#,
                &[],
            ),
            (
                "tsconfig.base.json",
                r#"{ "compilerOptions": { "baseUrl": "src", "paths": { "@ui/*": ["ui/*"] } } }"#,
                &[],
            ),
            ("src/ui/Button.ts", "export const Button = 1", &[]),
            (
                "src/good.ts",
                "export * from '@ui/Button'\nexport * from 'ui/Button'\nexport * from './ui/Button.js'",
                &[],
            ),
            ("src/alias.ts", "export { Button } from '@ui/Buton'", &["did you mean `@ui/Button`?"]),
            ("src/base.ts", "export * from 'ui/Card'", MISSING),
            ("src/case.ts", "export * from './ui/button'", &["did you mean `./ui/Button`?"]),
            ("src/no-alias.ts", "export * from '~/ui/Button'", MISSING),
        ],
    );
}

#[test]
fn jsconfig_and_the_imports_field_are_followed() {
    judge(
        &Project::with(&[]),
        &[
            ("package.json", r##"{ "imports": { "#lib/*": "./lib/*.js" } }"##, &[]),
            ("jsconfig.json", r#"{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }"#, &[]),
            ("lib/a.js", "export const a = 1", &[]),
            ("good.js", "export { a } from '@/lib/a'\nexport { a as b } from '#lib/a'", &[]),
            ("bad.js", "import '@/lib/b'\nimport '#lib/b'", &["unresolved-import@1", "unresolved-import@2"]),
        ],
    );
}

#[test]
fn vite_aliases_are_read_without_running_the_config() {
    let config = "import path from 'node:path'
        const source = path.resolve(__dirname, 'src')
        export default { resolve: { alias: [
          { find: '@parts', replacement: path.join(source, 'parts') },
          { find: /^~\\//, replacement: `${source}/` },
          { find: 'legacy', replacement: process.env.LEGACY },
        ] } }";
    judge(
        &declaring(&[]),
        &[
            ("vite.config.js", config, &[]),
            ("src/parts/a.js", "export const a = 1", &[]),
            ("src/good.js", "import '@parts/a'\nimport '~/parts/a'\nimport 'legacy/anything'", &[]),
            (
                "src/bad.js",
                "import '@parts/b'\nimport { b } from '~/parts/a'",
                &["unresolved-import@1", "missing-export@2"],
            ),
        ],
    );
}

#[test]
fn computed_aliases_silence_only_what_could_be_one() {
    judge(
        &declaring(&[]),
        &[
            ("vite.config.js", "export default { resolve: { alias: JSON.parse(process.env.A) } }", &[]),
            ("src/parts/card.js", "", &[]),
            ("src/good.js", "import 'parts/card'\nimport '@/whatever'", &[]),
            ("src/bad.js", "import 'framer-motion'", &["undeclared-package"]),
        ],
    );
}

#[test]
fn a_package_offers_what_its_exports_field_says() {
    let project = declaring(&["kit", "old"]);
    let exports =
        r#""exports": { ".": "./a.js", "./server": { "node": "./a.js" }, "./icons/*": "./icons/*.js" }"#;
    install(&project, "kit", exports, &[("a.js", ""), ("hidden.js", ""), ("icons/x.js", "")]);
    install(&project, "old", "", &[("index.js", ""), ("debounce.js", "")]);
    install(&project, "transitive", "", &[("index.js", "")]);
    judge(
        &project,
        &[
            (
                "good.js",
                "import 'kit'\nimport 'kit/server'\nimport 'kit/icons/x'\nimport 'old/debounce'",
                &[],
            ),
            ("hidden.js", "import 'kit/hidden.js'", &["it offers `kit`, `kit/server`"]),
            ("icon.js", "import 'kit/icons/y'", MISSING),
            ("typo.js", "import 'old/debonce'", &["did you mean `old/debounce`?"]),
            ("borrowed.js", "import 'transitive'", &["only installed because another package needs it"]),
            ("optional.js", "try { require('fsevents') } catch {}", &[]),
        ],
    );
}

#[test]
fn workspaces_resolve_whether_or_not_they_are_linked() {
    for (root, linked) in [(r#"{ "workspaces": ["packages/*"] }"#, false), ("{}", false), ("{}", true)] {
        let project = Project::with(&[("package.json", root)]);
        if linked {
            project.link("packages/web/node_modules/@our/ui", "../../../ui");
        }
        judge(
            &project,
            &[
                (
                    "packages/ui/package.json",
                    r#"{ "name": "@our/ui", "exports": { ".": "./src/index.ts" } }"#,
                    &[],
                ),
                ("packages/ui/src/index.ts", "export const Button = 1", &[]),
                ("packages/web/package.json", r#"{ "dependencies": { "@our/ui": "workspace:*" } }"#, &[]),
                ("packages/web/good.ts", "export { Button } from '@our/ui'", &[]),
                (
                    "packages/web/bad.ts",
                    "export { Card } from '@our/ui'\nimport '@our/ui/card'",
                    &["missing-export@1", "unresolved-import@2"],
                ),
            ],
        );
    }
}

#[test]
fn assets_virtual_modules_and_built_ins() {
    let project = declaring(&["vite"]);
    project.write(".gitignore", "*.gen.ts\ngenerated/\n");
    judge(
        &project,
        &[
            ("public/logo.svg", "<svg/>", &[]),
            ("src/a.svg", "<svg/>", &[]),
            (
                "src/env.d.ts",
                "declare module '*.png'\ndeclare module 'icons/*'\ndeclare module 'virtual:info' { export const at: string }",
                &[],
            ),
            (
                "src/good.ts",
                "import a from './a.svg?raw'\nimport b from '/logo.svg'\nimport c from 'icons/home'\nimport { at } from 'virtual:info'\nimport { any } from 'virtual:other'",
                &[],
            ),
            ("src/node.ts", "import 'fs/promises'\nimport 'node:test'", &[]),
            ("src/unbuilt.ts", "import './routes.gen'\nimport './generated/client'", &[]),
            (
                "src/image.ts",
                "import a from './hero.png?url'\nimport b from '/gone.svg'",
                &["unresolved-import@1", "unresolved-import@2"],
            ),
            ("src/virtual.ts", "import { when } from 'virtual:info'", &["missing-export"]),
            (
                "src/invented.ts",
                "import 'node:fetch'\nimport 'fs/magic'",
                &["Node has no module", "unresolved-import@2"],
            ),
        ],
    );
}

#[test]
fn packages_that_arent_installed_get_one_note() {
    let project = declaring(&["react", "zod"]);
    project.write("a.ts", "import { anything } from 'react'\nimport 'zod/v4'\nexport let a: React.FC");
    project.write("b.ts", "export { z } from 'zod'");
    let found = diagnostics(&project);
    assert_eq!(found.len(), 1, "{found:?}");
    assert_eq!((&found[0]["severity"], &found[0]["file"]), (&"note".into(), &"package.json".into()));
}

#[test]
fn what_a_host_or_a_tool_supplies_is_no_error() {
    let project = declaring(&["next", "webpack"]);
    install(&project, "hoisted", "", &[("index.js", "")]);
    project.write(".npmrc", "shamefully-hoist = true\r\n");
    judge(
        &project,
        &[
            ("webpack.config.js", "module.exports = { resolve: { alias: {}, modules: ['src'] } }", &[]),
            (
                "index.html",
                r#"<script type=importmap>{ "imports": { "three": "//a", "three/": "//a/" } }</script><script src=/_host/a.js></script>"#,
                &[],
            ),
            ("src/parts/Card.ts", "export {}", &[]),
            ("src/more.ts", "export {}\ndeclare module './parts/Card' { interface Extra {} }", &[]),
            (
                "src/a.ts",
                "import 'three'\nimport 'three/addons'\nimport 'parts/Card'\nimport 'hoisted'\nimport '../.next/types/routes.d.ts'\nimport type { Extra } from './parts/Card'",
                &[],
            ),
            ("src/a.scss", "a { b: image-url('a.png') }\n@supports (mask: url(a.svg)) {}", &[]),
            ("src/stale.d.ts", "import './gone'", &["warning unresolved-import"]),
        ],
    );
}

#[test]
fn a_siblings_package_is_within_reach_only_where_it_is_hoisted() {
    for (root, level) in [(r#"{ "workspaces": ["*"] }"#, "warning"), ("{}", "error")] {
        judge(
            &Project::with(&[("package.json", root)]),
            &[
                ("ui/package.json", r#"{ "dependencies": { "clsx": "1" } }"#, &[]),
                ("web/package.json", "{}", &[]),
                ("web/a.js", "import 'clsx'", &[&format!("{level} undeclared-package")]),
            ],
        );
    }
}
