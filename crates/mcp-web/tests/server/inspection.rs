use frontagent_testkit::{Project, assert_has, assert_lacks};
use serde_json::json;

use crate::{Web, dev_server};

in_each_browser!(
    names_the_rules_that_win_and_leaves_the_page_as_it_was,
    names_the_component_and_its_line,
    trusts_a_maps_file_and_not_its_line
);

fn names_the_rules_that_win_and_leaves_the_page_as_it_was(browser: &str) {
    let mut web = Web::start(browser);
    let sheet = "@layer base { #card { top: 1px; color: red } }
* { padding: 0 }
main { color: rgb(1, 2, 3); letter-spacing: 2px }
.card { top: 2px; padding-inline: 12px; width: 100px !important; margin: 9px }
@media (min-width: 99999px) { .card { top: 3px } }
@media (min-width: 1px) {
  .card { margin: var(--gap, 4px) }
}
main { & > .card { border-top-width: 5px } }
.card { color: inherit }
";
    web.project.write("look.css", sheet);
    web.show("<link rel=stylesheet href=look.css><main><p id=card class=card style='width:50px;left:6px'>Tea</p></main>");
    let page = "document.documentElement.outerHTML + [...document.styleSheets[0].cssRules].map(rule => rule.cssText)";
    let before = web.value(page);
    let told = web.text("inspect_element", json!({ "selector": "#card" }));
    for part in [
        "Box: 124 × ",
        "style attribute { left: 6px; }",
        ".card { top: 2px; padding-inline: 12px; width: 100px !important; } look.css:4",
        "@media (min-width: 1px) .card { margin: var(--gap, 4px); } look.css:7",
        "border-top-width: 5px; } look.css:9",
        "main { color: rgb(1, 2, 3); } look.css:3, inherited from <main>",
    ] {
        assert_has(&told, part);
    }
    for loser in ["top: 1px", "top: 3px", "50px", "9px", "padding-left: 0", "letter-spacing"] {
        assert_lacks(&told, loser);
    }
    assert_eq!(web.value(page), before);
    assert_has(web.refusal("inspect_element", json!({ "selector": ".absent" })), "Nothing matches");
}

fn names_the_component_and_its_line(browser: &str) {
    let style = "<style scoped>\n.tag { padding: 3px }\n</style>\n";
    let project = Project::with(&[
        ("package.json", r#"{ "type": "module" }"#),
        (
            "vite.config.js",
            "import { svelte } from '@sveltejs/vite-plugin-svelte'\nimport vue from '@vitejs/plugin-vue'
export default { plugins: [svelte(), vue()], cacheDir: '.cache', server: { fs: { strict: false } } }",
        ),
        ("index.html", "<p id=a></p><p id=b></p><p id=c></p><script type=module src=main.jsx></script>"),
        (
            "main.jsx",
            "import { createRoot } from 'react-dom/client'\nimport { mount } from 'svelte'\nimport { createApp } from 'vue'
import { Price } from './Price'\nimport Stock from './Stock.svelte'\nimport Label from './Label.vue'
createRoot(a).render(<Price />)\nmount(Stock, { target: b })\ncreateApp(Label).mount(c)",
        ),
        ("Price.jsx", "import look from './Price.module.css'\nexport function Price() {\n  return <b className={look.tag}>5</b>\n}\n"),
        ("Price.module.css", "\n.tag { padding: 3px }\n"),
        ("Stock.svelte", &format!("<i>In</i>\n<b class=\"tag\">stock</b>\n{style}")),
        ("Label.vue", &format!("<template>\n  <i>New</i>\n  <b\n    class=\"tag\">tea</b>\n</template>\n{style}")),
    ]);
    project.link_test_packages();
    let mut web = Web::in_project(project, browser);
    let (_server, url) = dev_server(&web.project, "node_modules/.bin/vite --port 0");
    web.open(&url);
    web.text("browser_wait_for_selector", json!({ "selector": "#c b", "timeout": 60_000 }));
    for (selector, rendered, rule) in [
        ("#a b", "Rendered by Price at Price.jsx:3", "Price.module.css:2"),
        ("#b b", "Rendered by Stock at Stock.svelte:2", "Stock.svelte:4"),
        ("#c b", "Rendered by Label at Label.vue:3", "Label.vue:7"),
    ] {
        let told = web.text("inspect_element", json!({ "selector": selector }));
        assert_has(&told, rendered);
        assert_has(&told, &format!("{{ padding: 3px; }} {rule}"));
    }
}

fn trusts_a_maps_file_and_not_its_line(browser: &str) {
    let mut web = Web::start(browser);
    web.project.write("app.css", "@import 'utilities';\n\n.own { top: 1px }\n");
    web.project.write(
        "_built/all.css",
        ".own { top: 1px }\n.made { left: 2px }\n/*# sourceMappingURL=all.css.map*/",
    );
    web.project.write(
        "_built/all.css.map",
        r#"{ "version": 3, "sources": ["../app.css"], "names": [], "mappings": "AAoGA;AACA" }"#,
    );
    web.show("<link rel=stylesheet href=_built/all.css><p class='own made'>Tea");
    let told = web.text("inspect_element", json!({ "selector": "p" }));
    assert_has(&told, ".own { top: 1px; } app.css:3");
    assert_has(&told, ".made { left: 2px; } generated from app.css");
}
