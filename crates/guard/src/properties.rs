//! What must hold for any text at all.

use frontagent_sdd::Spec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::Guard;

const SPEC: &str =
    "code_quality: { forbidden_patterns: [any, '==', '!important', v-html], max_parameters: 0 }";
const PIECES: &str = "<script>|</script>|<script lang='ts' setup>|<script type=module>|<style>|</style>|<template>|<É|<Card |>|---\n|\
    import { a } from |import b from |export const |'./lib'|'./LIB'|\"|'|`|{|}|(|)|;|=|==|a|useLib()|é|🙂|\n|\r\n|\u{feff}| |:|\
    @import |url(|/*|*/|//|\\|!important|src=|// ... rest of the code";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1000, ..ProptestConfig::default() })]

    #[test]
    fn any_text_gets_findings_inside_it_and_no_fix_breaks_its_syntax(
        pieces in prop::collection::vec(prop::sample::select(PIECES.split('|').collect::<Vec<_>>()), 0..14),
        file in prop::sample::select(vec!["a.tsx", "a.vue", "a.svelte", "a.astro", "a.scss", "index.html", "a.json", "a.yaml"]),
    ) {
        let (scratch, text) = (tempfile::tempdir().unwrap(), pieces.concat());
        std::fs::write(scratch.path().join("lib.ts"), "export const a = 1, b = 2, useLib = () => 1").unwrap();
        let mut guard = Guard::new(&scratch.path().canonicalize().unwrap(), Spec::parse(SPEC).unwrap().into());
        let review = guard.review(file, &text, &[]);
        for found in &review.errors {
            prop_assert!(found.line <= review.content.lines().count() + 1);
        }
        let has_syntax_error = |content: &str| {
            let module = crate::parse::parse(file, content, &Spec::default());
            module.findings.iter().any(|found| found.rule == crate::Rule::Syntax)
        };
        prop_assert!(has_syntax_error(&text) || !has_syntax_error(&review.content), "{:?}", review.content);
    }
}

const REFERENCE_PIECES: &str = "<template>|</template>|<script>|</script>|<style>|</style>|<p |<É|<Card-é |/>|>|class=|className=|:class=|style=|\
    v-for=|src=|href=|class:|\"|'|`|{|}|{{|}}|${|#{|(|)|[|]|;|:|=|,|.|&|#|-|--|/|!|+|\\| |\n|é|🙂|\u{a0}|\u{3000}|a| in|{#if| in | as |{#each |{@const |{:else |@apply |@theme |\
    var(|bg-|md:|-(--|-[|red-500|#fff|cn(|$t(|/*|*/|//|<!--|---\n";

#[test]
fn any_text_can_be_read_for_its_references() {
    let project = crate::fixture::with_tailwind(4);
    project.write("app.css", "@import 'tailwindcss';");
    let spec = Spec::parse("design: { forbid_raw_colors: true, forbid_arbitrary_values: true }").unwrap();
    let guard = std::cell::RefCell::new(Guard::new(project.root(), spec.into()));
    let pieces =
        prop::collection::vec(prop::sample::select(REFERENCE_PIECES.split('|').collect::<Vec<_>>()), 0..12);
    let frames = prop::sample::select(vec![
        ("a.tsx", "export default <p className=\"@\" />"),
        ("a.tsx", "export default <p className={`@`} />"),
        ("a.vue", "<template>@</template>"),
        ("a.vue", "<template><p :class=\"@\" /></template>"),
        ("a.svelte", "@"),
        ("a.svelte", "<p class=\"@\">"),
        ("a.astro", "<p @>"),
        ("a.scss", "@"),
        ("index.html", "<p @"),
    ]);
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 4000, ..ProptestConfig::default() };
    proptest!(config, |((file, frame) in frames, pieces in pieces)| {
        let text = frame.replace('@', &pieces.concat());
        for found in guard.borrow_mut().check_proposed(file, &text) {
            prop_assert!(found.line <= text.lines().count() + 1);
        }
    });
}
