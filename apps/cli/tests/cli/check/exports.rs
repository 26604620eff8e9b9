use super::*;

const MISSING: &[&str] = &["missing-export"];

#[test]
fn real_packages_are_held_to_their_installed_types() {
    judge(
        &shop(),
        &[
            (
                "src/good.tsx",
                "import React, * as All from 'react'\nimport { ShoppingCart, type LucideIcon } from 'lucide-react'\nexport const a: React.FC = () => <All.Suspense>{React.useId()}<ShoppingCart /></All.Suspense>\nexport type B = LucideIcon",
                &[],
            ),
            ("src/icon.ts", "export { ShopingCart } from 'lucide-react'", &["did you mean `ShoppingCart`?"]),
            ("src/hook.ts", "export { useFetch } from 'react'", &["has no export `useFetch`"]),
            ("src/member.ts", "import React from 'react'\nReact.useStat(0)", &["did you mean `useState`?"]),
            ("src/elsewhere.ts", "export { createRoot } from 'react-dom'", &["from 'react-dom/client'"]),
        ],
    );
}

#[test]
fn barrels_cycles_and_namespaces() {
    judge(
        &declaring(&[]),
        &[
            ("a.ts", "export * from './b'\nexport const a = 1\nexport default 1", &[]),
            ("b.ts", "export * from './a'\nexport * as tools from './tools'", &[]),
            ("tools.ts", "export const saw = 1\nexport interface Kit {}", &[]),
            ("data.json", r#"{ "title": "x" }"#, &[]),
            (
                "good.ts",
                "import { a, tools } from './b'\nimport { title } from './data.json'\nconst { saw } = tools\nlet kit: tools.Kit",
                &[],
            ),
            ("default.ts", "import b from './b'", &["has no default export"]),
            ("torn.ts", "export * from './gone'", &["unresolved-import"]),
            ("through-torn.ts", "import { a } from './torn'", MISSING),
            ("ring.ts", "import { c } from './a'", MISSING),
            ("member.ts", "import { tools } from './a'\ntools.drill", &["tools.ts has no export `drill`"]),
            ("type.ts", "import * as tools from './tools'\nlet a: tools.Box", MISSING),
            ("lazy.ts", "export const { drill } = await import('./tools')", MISSING),
            ("key.ts", "import { name } from './data.json'", MISSING),
            ("probe.js", "import * as tools from './tools'\nif (tools.drill) tools.drill()", &[]),
        ],
    );
}

#[test]
fn declarations_in_each_of_their_styles() {
    let project = declaring(&["dash", "server", "script", "loose", "late"]);
    install(&project, "dash", "", &[("index.js", "module.exports = make()")]);
    install(
        &project,
        "@types/dash",
        "",
        &[
            (
                "index.d.ts",
                "/// <reference path='./more.d.ts' />\nexport = _\ndeclare const _: _.Static\ndeclare namespace _ { interface Static {} }",
            ),
            (
                "more.d.ts",
                "import _ = require('./index')\ndeclare module './index' { interface Static { debounce(): void } }",
            ),
        ],
    );
    install(
        &project,
        "server",
        "",
        &[(
            "index.d.ts",
            "declare function s(): void\ndeclare namespace s { function json(): void }\nexport = s",
        )],
    );
    install(
        &project,
        "script",
        "",
        &[("index.d.ts", "declare module 'script' { export function mount(): void }")],
    );
    install(&project, "loose", "", &[("index.d.ts", "export const a: 1\ninterface Unlisted {}")]);
    install(
        &project,
        "late",
        "",
        &[
            ("plain.js", "export const b = 1"),
            ("index.d.ts", "export const a: 1"),
            ("index.js", "export const a = 1, untyped = 2"),
        ],
    );
    judge(
        &project,
        &[
            ("extra.d.ts", "export {}\ndeclare module 'loose' { export const added: 1 }", &[]),
            (
                "good.ts",
                "import _, { debounce } from 'dash'\nimport server, { json } from 'server'\nimport { mount } from 'script'\nimport { Unlisted, added } from 'loose'\nimport { untyped } from 'late'\nimport { b } from 'late/plain'\n_.debounce.call(server.bind)",
                &[],
            ),
            (
                "dash.ts",
                "import { debounced } from 'dash'",
                &["dash 1.0.0 has no export `debounced`; did you mean `debounce`?"],
            ),
            ("server.ts", "import server from 'server'\nserver.yaml()", MISSING),
            ("script.ts", "import { render } from 'script'", MISSING),
            ("late.ts", "import late from 'late'", &["has no default export"]),
        ],
    );
}

#[test]
fn a_package_with_no_types_is_held_to_its_code() {
    let project = declaring(&["esm", "cjs", "dynamic"]);
    install(
        &project,
        "esm",
        "",
        &[("index.js", "export * from './more.js'"), ("more.js", "export const a = 1")],
    );
    install(
        &project,
        "cjs",
        "",
        &[
            ("index.js", "module.exports = require('./more')"),
            ("more.js", "exports.a = 1\nObject.defineProperty(exports, 'b', {})"),
        ],
    );
    install(&project, "dynamic", "", &[("index.js", "exports.a = 1\nfill(exports)")]);
    judge(
        &project,
        &[
            (
                "good.js",
                "import { a } from 'esm'\nimport whole, { a as c, b } from 'cjs'\nimport { any } from 'dynamic'\nwhole.later",
                &[],
            ),
            ("esm.js", "import { b } from 'esm'", MISSING),
            ("cjs.js", "import { c } from 'cjs'", MISSING),
        ],
    );
}
