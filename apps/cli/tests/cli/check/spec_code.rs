//! The spec's rules on what code says.

use super::*;

fn under(spec: &str) -> Project {
    let project = declaring(&["react", "axios"]);
    project.write("sdd.yaml", spec);
    project
}

const BANNED: &[&str] = &["sdd/forbidden-pattern"];

#[test]
fn forbidden_patterns_mean_code_and_not_text() {
    let spec = "code_quality:\n  forbidden_patterns: [any, console.log, debugger, 'eval(', innerHTML, '// @ts-ignore', '==', '!important', v-html, '/for \\(\\w+ in/']";
    let near = "// Use any company; never console.log or eval( here, nor @ts-ignore
        const company = { any: 1, debugger: 2, eval() {}, innerHTMLText: 3 }
        company.eval(); Promise.any([company.any === 1]); console.error('console.log(a == b)', `debugger`, /innerHTML/)
        export const a = (console: { log(): void }) => <p title='any'>any == {console.log()}</p>";
    judge(
        &under(spec),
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
        &under("directory_structure: { ui: { forbidden: [fetch, axios, useEffect] } }"),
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

#[test]
fn functions_have_a_size() {
    judge(
        &under("code_quality: { max_function_lines: 3, max_parameters: 2 }"),
        &[
            (
                "near.ts",
                "export function a(this: Window, { b, c, d }: any, e = [1, 2]) {\n  return 1\n}\ntype F = (a: 1, b: 1, c: 1) => void",
                &[],
            ),
            ("near.test.ts", "describe('a', () => {\n\n\n})", &[]),
            (
                "long.ts",
                "export const a = () => {\n\n\n}\nclass B { c() {\n\n\n} }",
                &["`a` is longer than 3 lines; it has 4", "sdd/max-function-lines@5: `c`"],
            ),
            ("wide.ts", "export function a(b: 1, c: 1, ...d: 1[]) {}", &["sdd/max-parameters"]),
        ],
    );
}

#[test]
fn pure_code_touches_nothing_outside() {
    let impure: &[&str] = &["sdd/impure"];
    judge(
        &under("directory_structure: { utils: { must_be_pure: true } }"),
        &[
            (
                "utils/near.ts",
                "export function a(document: string, at: number, node: typeof fetch) {\nlet n = 0\nn += Math.max(1, +new Date(at))\nreturn document + 'localStorage' }",
                &[],
            ),
            ("outside.ts", "fetch('/')", &[]),
            ("utils/io.ts", "export const a = () => window.localStorage.getItem('a')", impure),
            (
                "utils/time.ts",
                "export const a = () => [Date.now(), new Date(), Math.random()]",
                &["Date.now", "`Date`", "Math.random"],
            ),
            ("utils/state.ts", "let n = 0\nexport const next = () => n++", &["keeps state in `n`"]),
            ("utils/hook.ts", "import { useRef } from 'react'\nexport const a = () => useRef()", impure),
            ("utils/http.ts", "export { get } from 'axios'", impure),
        ],
    );
}

#[test]
fn exports_have_jsdoc() {
    let bare: &[&str] = &["sdd/jsdoc"];
    judge(
        &under("code_quality: { require_jsdoc: yes }"),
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

#[test]
fn names_keep_the_convention_of_their_kind() {
    let spec = "naming_conventions:
  components: PascalCase
  hooks: camelCase with 'use' prefix
  utils: camelCase
  constants: SCREAMING_SNAKE_CASE
  types: { interface: PascalCase with 'I' prefix, type_alias: PascalCase }";
    let near = "import { useState, createContext } from 'react'
        export const MAX_ITEMS = 3, Theme = createContext(1), revalidate = 60
        export const renderRow = () => <tr />
        export function Provider({ children }) { const local = 1; useState(local); return children }
        export const useCart = () => useState(0)
        interface IItem {} type Item = IItem";
    judge(
        &under(spec),
        &[
            ("near.tsx", near, &[]),
            ("Near.vue", "<script setup>\nconst title = 'a'\n</script>", &[]),
            (
                "component.tsx",
                "export const productCard = () => <p />",
                &["the component `productCard` is not PascalCase; call it `ProductCard`"],
            ),
            (
                "hook.ts",
                "import { useState } from 'react'\nexport function cart() { return useState(0) }",
                &["call it `useCart`"],
            ),
            ("utils/text.ts", "export function Format_date() {}", &["call it `formatDate`"]),
            ("constant.ts", "const maxItems = 60 * 2", &["call it `MAX_ITEMS`"]),
            ("types.ts", "interface Item {}\ntype item_id = 1", &["call it `IItem`", "sdd/naming@2"]),
        ],
    );
}
