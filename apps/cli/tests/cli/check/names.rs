use super::*;

const UNDEFINED: &[&str] = &["undefined-name"];

#[test]
fn names_are_held_to_the_runtime_the_library_and_ambient_types() {
    judge(
        &shop(),
        &[
            ("src/env.d.ts", "declare const __VERSION__: string\ninterface Settings {}", &[]),
            ("src/more.ts", "export {}\ndeclare global { var analytics: unknown }", &[]),
            (
                "src/good.tsx",
                "export const a = (init: Partial<RequestInit>, s: Settings): React.ReactNode =>\n[fetch, process.env, new Image(), __VERSION__, analytics] as const",
                &[],
            ),
            ("src/hook.tsx", "export const a = useState(0)", &["add `import { useState } from 'react'`"]),
            ("src/own.tsx", "export const a = <Hero />", &["add `import { Hero } from './components/Hero'`"]),
            ("src/icon.tsx", "export const a = <Image />", &["from 'lucide-react'"]),
            ("src/typo.ts", "const total = 1\nexport const a = totl", &["did you mean `total`?"]),
            ("src/type.ts", "export let a: Basket", UNDEFINED),
            ("src/umd.ts", "export const a = React.useId()", &["add `import * as React from 'react'`"]),
            ("src/type-as-value.tsx", "export const a = <Settings />", UNDEFINED),
        ],
    );
}

#[test]
fn test_globals_are_for_tests_whose_runner_has_them() {
    const TEST: &str = "export {}\ntest('a', () => {})";
    judge(&declaring(&["jest"]), &[("a.test.js", TEST, &[]), ("a.js", TEST, UNDEFINED)]);
    let vitest = declaring(&["vitest"]);
    judge(&vitest, &[("a.test.js", TEST, UNDEFINED)]);
    judge(&vitest, &[("vitest.config.js", "export default { test: { globals: true } }", &[])]);
}

#[test]
fn javascript_may_get_a_global_from_its_tools_or_its_page() {
    let project = declaring(&["react"]);
    judge(
        &project,
        &[
            ("vite.config.js", "export default { define: { __BUILD__: '1' } }", &[]),
            ("setter.js", "export {}\nwindow.shared = 1", &[]),
            (
                "good.js",
                "/* global legacy */\nexport default [__BUILD__, shared, legacy, typeof maybe !== 'undefined' && maybe]",
                &[],
            ),
            ("classic.js", "jQuery('a')", &[]),
            ("foreign.js", "export default gtag('event')", UNDEFINED),
        ],
    );
    judge(
        &project,
        &[
            ("index.html", "<script src='https://example.com/tag.js'></script>", &[]),
            ("hook.js", "export default useState(0)", UNDEFINED),
        ],
    );
}

#[test]
fn components_have_their_compilers_macros() {
    judge(
        &declaring(&["vue", "svelte"]),
        &[
            (
                "Good.vue",
                "<script lang='ts'>const shared = 1</script>\n<script setup lang='ts' generic='T extends Array<1>'>\ndefineProps<{ a: T }>(); shared\n</script>\n<template><Registered /></template>",
                &[],
            ),
            (
                "Bad.vue",
                "<template><p /></template>\n<script setup>\nconst a = ref(0)\n</script>",
                &["undefined-name@3"],
            ),
            (
                "Good.svelte",
                "<script>\nimport Other from './Bad.svelte'\nlet store, a = $state($store)\n$: doubled = a * 2\nconsole.log(doubled, row)\n</script>\n{#snippet row(Icon)}<Icon />{/snippet}<Other />{'<Text>'}",
                &[],
            ),
            (
                "Bad.svelte",
                "<script>\n$stat(0)\n</script>\n<Missing />",
                &["undefined-name@2", "undefined-name@4"],
            ),
            (
                "Good.astro",
                "---\nif (!Astro.props.a) return Astro.redirect('/')\n---\n<Fragment /><script type='application/ld+json'>{ a: b }</script>",
                &[],
            ),
            ("Bad.astro", "---\nconst a = nope\n---\n<Card />", &["undefined-name@2", "undefined-name@4"]),
            ("state.svelte.js", "export const a = $state(0)", &[]),
        ],
    );
}

#[test]
fn nuxt_imports_by_itself_what_it_has_written_down_and_what_the_project_exports() {
    let project = declaring(&["nuxt"]);
    const PAGE: &str = "<script setup>\nref(useCart())\nuseInvented()\n</script>";
    project.write("composables/useCart.ts", "export const useCart = () => 1");
    judge(&project, &[("app.vue", PAGE, &[])]);
    project.write(".nuxt/nuxt.d.ts", "/// <reference path='types/imports.d.ts' />");
    project.write(".nuxt/types/imports.d.ts", "export {}\ndeclare global { const ref: unknown }");
    judge(&project, &[("app.vue", PAGE, &["`useInvented` is not defined"])]);
}
