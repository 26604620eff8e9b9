use frontagent_testkit::{Reply, ScriptedModel, assert_has};

use super::*;
use crate::fixtures::{change, create, plan, run, run_steps, write};

#[test]
fn fix_applies_what_is_safe_and_keeps_how_the_file_was_saved() {
    let project = Project::shop_without_spec();
    project.write("src/a.tsx", "\u{feff}'use client';\r\nimport Hero from \"./components/hero\";\r\nexport const a = <Hero>{useState(0)}</Hero>;\r\n");
    assert_has(project.frontagent(&["check"]).exits(1).stdout, "`--fix` mends 2");
    assert_has(
        project.frontagent(&["check", "--fix"]).exits(0).stderr,
        "Fixed src/a.tsx:3: `useState` is not defined",
    );
    assert_eq!(
        project.read("src/a.tsx"),
        "\u{feff}'use client';\r\nimport { useState } from \"react\";\r\nimport { Hero } from \"./components/Hero\";\r\nexport const a = <Hero>{useState(0)}</Hero>;\r\n"
    );
}

#[test]
fn fix_leaves_a_guess_a_choice_and_a_protected_file_alone() {
    let project = Project::shop_without_spec();
    project.write("sdd.yaml", "modification_rules: { protected_files: [kept.ts] }");
    project.write("src/one/Tag.ts", "export const Tag = 1, data = 2");
    project.write("src/two/Tag.ts", "export const Tag = 1");
    project.write("src/choice.tsx", "export { Tag as A } from './Tag'\nexport const a = <Tag />");
    project.write(
        "src/guess.tsx",
        "export { ShopingCart } from 'lucide-react'\nexport const a = <Table>{data}</Table>",
    );
    project.write("src/kept.ts", "export const a = useState(0)");
    let before = project.contents();
    project.frontagent(&["check", "--fix"]).exits(1);
    assert_eq!(project.contents(), before);
}

#[test]
fn the_gate_mends_a_lost_hook_and_sends_back_an_invented_icon() {
    let project = Project::shop_without_spec();
    let file = |icon: &str| {
        format!(
            "```tsx\nimport {{ {icon} }} from 'lucide-react'\nexport const Cart = () => <{icon} id={{useId()}} />\n```"
        )
    };
    let model = ScriptedModel::new([
        ("plan", plan(&[create("src/Cart.tsx", &["Cart"])])),
        ("code", Reply::text(&file("ShopingCart"))),
        ("repair", Reply::text(&file("ShoppingCart"))),
    ]);
    run(&project, &model).args(&["--no-verify"]).exits(0);
    assert_has(model.requests()[2].body.to_string(), "did you mean `ShoppingCart`?");
    assert_has(project.read("src/Cart.tsx"), "import { useId } from 'react'");
}

#[test]
fn the_gate_knows_who_breaks_when_an_export_goes() {
    let project = Project::declaring(&[]);
    project.write("price.ts", "export const price = 1\nexport const tax = 2\n");
    project.write("index.ts", "import * as all from './price'\nexport { all }\n");
    project.write("Total.vue", "<script setup>\nimport { all } from './index'\nall.tax\n</script>\n");
    let model = ScriptedModel::new([
        ("plan", plan(&[change("price.ts")])),
        ("code", Reply::text("```ts\nexport const price = 3\n```")),
        ("repair", Reply::text("```ts\nexport const price = 3\nexport const tax = 2\n```")),
    ]);
    run(&project, &model).exits(0);
    assert_has(model.requests()[2].body.to_string(), "Total.vue:3:5: price.ts has no export `tax`");
}

#[test]
fn the_gate_holds_the_spec_against_new_breaches_alone() {
    let project = Project::declaring(&[]);
    project.write("sdd.yaml", "code_quality: { max_file_lines: 1, forbidden_patterns: [any] }\ndirectory_structure: { ui: { pattern: PascalCase } }");
    project.write("a.ts", "export let a: any\nexport let b\n");
    run_steps(&project, &[write("a.ts", "export let c\nexport let a: any\nexport let b\n")]).exits(0);
    let excused = "// eslint-disable-next-line\n// frontagent-ignore\nexport let a: any, b: any\n";
    assert_has(run_steps(&project, &[write("a.ts", excused)]).exits(1).stdout, "sdd/forbidden-pattern");
    assert_has(run_steps(&project, &[write("ui/my-card.ts", "")]).exits(2).stderr, "name it `MyCard.ts`");
    assert!(!project.read("a.ts").contains("ignore") && !project.has("ui"));
}

#[test]
fn an_added_import_joins_its_own_and_parts_no_comment_from_its_code() {
    for (before, after) in [
        (
            "/** A. */\nexport const a = useId() + useRef()",
            "import { useRef, useId } from 'react'\n/** A. */\nexport const a = useId() + useRef()",
        ),
        (
            "// @ts-nocheck\n// @ts-ignore\nuseId()",
            "// @ts-nocheck\nimport { useId } from 'react'\n// @ts-ignore\nuseId()",
        ),
        ("import { useRef } from 'react'\nuseId()", "import { useId, useRef } from 'react'\nuseId()"),
        (
            "import type { FC } from 'react'\nuseId()",
            "import { useId } from 'react'\nimport type { FC } from 'react'\nuseId()",
        ),
    ] {
        let project = Project::shop_without_spec();
        project.write("src/a.ts", before);
        project.frontagent(&["check", "--fix"]).exits(0);
        assert_eq!(project.read("src/a.ts"), after);
    }
}

#[test]
fn a_person_can_vouch_for_a_global_and_a_model_cant() {
    const VOUCHED: &str = "// @ts-expect-error: the host defines it\nexport const a = injected\n";
    let project = Project::declaring(&[]);
    assert_has(run_steps(&project, &[write("a.ts", VOUCHED)]).exits(1).stdout, "`injected` is not defined");
    judge(
        &project,
        &[
            ("a.ts", VOUCHED, &["warning undefined-name"]),
            ("b.ts", "// @ts-ignore\nimport './gone'", &["error"]),
        ],
    );
}
