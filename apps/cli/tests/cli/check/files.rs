use super::*;

#[test]
fn components_import_and_export_like_scripts() {
    judge(
        &declaring(&[]),
        &[
            ("lib.ts", "export const a = 1", &[]),
            (
                "A.vue",
                "<template><textarea /></template>\n<script setup lang='ts'>\nimport { b } from './lib'\n</script>\n<style lang='scss'>\n@use './gone';\n</style>",
                &["missing-export@3", "unresolved-import@6"],
            ),
            (
                "B.svelte",
                "<script module>export const meta = 1</script>\n<script lang='ts'>\nlet a: = 1\n</script>",
                &["syntax@3"],
            ),
            ("C.astro", "---\nimport Gone from './Gone.astro'\n---\n<Gone />", &["unresolved-import@2"]),
            ("Cut.vue", "<script setup>\nconst a = 1", &["never closed"]),
            (
                "D.svelte",
                "<script module>export const meta = 1</script>\n<svelte:head><script type='application/ld+json'>{ \"a\": 1 }</script></svelte:head>",
                &[],
            ),
            (
                "use.ts",
                "import D, { meta } from './D.svelte'\nimport { A } from './A.vue'",
                &["`A` is its default export"],
            ),
        ],
    );
}

#[test]
fn stylesheets_and_their_links() {
    let project = declaring(&["vite", "theme"]);
    install(&project, "theme", "", &[("scss/_grid.scss", "")]);
    project.write("public/font.woff2", "");
    project.write("src/bg.png", "");
    judge(
        &project,
        &[
            ("src/_vars.scss", "", &[]),
            (
                "src/good.scss",
                "@use 'sass:math';\n@use 'vars' with ($a: 'text');\n@import 'theme/scss/grid', '~theme/scss/grid';\n// @import 'gone'; don't\na { b: url(#{$dir}/x.png); c: url($image) }",
                &[],
            ),
            (
                "src/good.css",
                "@import 'theme' layer(base);\n@import url(https://example.com/a.css);\n/* url(gone.png) */\na { b: url(bg.png?v=1), url('/font.woff2#x'), url(data:image/png;base64,AA==), url(#clip); content: 'url(gone.png) {' }",
                &[],
            ),
            (
                "src/bad.css",
                "@import './gone.css';\na { b: url(\"./BG.png\") }\nb { c: url(/gone.woff2) }",
                &["unresolved-import@1", "did you mean `./bg.png`?", "unresolved-import@3"],
            ),
            (
                "src/bad.scss",
                "@forward 'var';\n@use 'theme/scss/gone';",
                &["unresolved-import@1", "unresolved-import@2"],
            ),
            ("src/cut.css", "a { color: red", &["never closed"]),
        ],
    );
}

#[test]
fn a_page_names_scripts_and_styles_that_exist() {
    let project = declaring(&["vite"]);
    project.write("src/main.tsx", "");
    project.write("public/site.css", "");
    let good = "<link rel=stylesheet href=/site.css><!-- <script src=gone.js></script> --><script type=module src='/src/main.tsx'></script><script src='%PUBLIC_URL%/a.js'></script><script src='//example.com/a.js'></script>";
    judge(&project, &[("index.html", good, &[])]);
    let bad = "<link rel=stylesheet href=gone.css>\n<script type=module src='/src/mian.tsx'></script>\n<script type=module>import './gone.js'</script>";
    judge(
        &project,
        &[(
            "index.html",
            bad,
            &["unresolved-import@1", "did you mean `/src/main.tsx`?", "unresolved-import@3"],
        )],
    );
}

#[test]
fn json_takes_comments_only_where_its_tool_does() {
    const LOOSE: &str = "\u{feff}{\r\n  // why\r\n  \"a\": 1,\r\n}";
    judge(
        &declaring(&[]),
        &[
            ("tsconfig.node.json", LOOSE, &[]),
            ("turbo.json", LOOSE, &[]),
            ("a.jsonc", LOOSE, &[]),
            ("src/config.json", LOOSE, &["syntax@2"]),
            ("other/package.json", LOOSE, &["syntax@2"]),
            ("good.yaml", "\u{feff}a: &a !Ref b\r\n---\r\nc: [1]\r\n", &[]),
            ("bad.yml", "a: 1\n\tb: [\n", &["syntax"]),
        ],
    );
}

#[test]
fn placeholders_and_their_near_misses() {
    judge(
        &declaring(&[]),
        &[
            (
                "a.ts",
                "export function a() {\n  // ... rest of the code unchanged\n}",
                &["error placeholder@2"],
            ),
            (
                "b.tsx",
                "export const b = <p>{/* existing content stays the same */}</p>",
                &["error placeholder"],
            ),
            ("c.css", "a {}\n/* ... existing styles */", &["error placeholder@2"]),
            ("D.vue", "<template>\n  <!-- ... rest of the markup -->\n</template>", &["error placeholder@2"]),
            ("e.ts", "// TODO: implement checkout\nexport {}", &["warning placeholder"]),
            (
                "near.tsx",
                "// The rest of the list is sorted by date.\nexport const a = '// ... rest of the code unchanged'\n\n// Existing users keep their plan\nexport const b = (...rest: 1[]) => <input placeholder='...' />",
                &[],
            ),
        ],
    );
}

#[test]
fn what_parses_and_is_still_no_module() {
    judge(
        &declaring(&[]),
        &[
            ("fenced.ts", "```ts\nexport const a = 1\n```", &["Markdown fence"]),
            ("twice.ts", "export default function A() {}\nexport default function B() {}", &["syntax@2"]),
            ("overloads.ts", "export default function a(b: 1): void\nexport default function a() {}", &[]),
            ("Footer.tsx", "import Footer from './Footer'\nexport default Footer", &["from itself"]),
        ],
    );
}
