//! Which pages are visited, what is wrong on them, and what has changed.

use frontagent_testkit::{assert_has, assert_lacks};

use super::*;

#[test]
fn a_page_that_throws_is_named_with_its_line() {
    let project = Project::shop();
    let terms = |body: &str| format!("export function Terms() {{\n  return <h1>{body}</h1>\n}}\n");
    let entry = "import { createRoot } from 'react-dom/client'
import { Terms } from './Terms'

createRoot(document.getElementById('root')!).render(<Terms />)
";
    project.write("terms.html", page("<div id=root></div><script type=module src=/src/entry.tsx></script>"));
    project.write("src/entry.tsx", entry);
    project.write("src/Terms.tsx", terms("Terms"));
    project.commit();
    project.write("src/Terms.tsx", terms("{JSON.parse('null').title}"));

    let report = verify(&project).args(&["--only", "browser"]).exits(1).json();
    let problem = &check(&report, "browser")["problems"][0];
    assert_has(problem["message"].as_str().unwrap(), "reading 'title'");
    let place = ["page", "width", "file", "line"].map(|key| &problem[key]);
    assert_eq!(json!(place), json!(["/terms.html", 1280, "src/Terms.tsx", 2]));
}

#[test]
fn each_kind_of_fault_is_found_on_its_own_page() {
    let faults = [
        ("console", "<p>Hi<script>console.error('No cart')</script>", "No cart"),
        ("request", "<p>Hi<script>fetch('/missing.json')</script>", "/missing.json (404)"),
        (
            "flood",
            "<p>Hi<script>(async () => { for (;;) await fetch('/api/cart') })()</script>",
            "never stops",
        ),
        ("link", "<a href=/nowhere.html>Terms</a>", "leads to no page"),
        (
            "stray-link",
            "<a id=a>Order</a><script>a.href = `/orders/${window.id}`</script>",
            "/orders/undefined",
        ),
        (
            "menu-link",
            "<button aria-haspopup=menu onclick='a.innerHTML = `<a href=\"/gone.html\">Help</a>`'>More</button><p id=a>",
            "/gone.html leads to no page",
        ),
        ("empty", "</main><footer>Shop</footer>", "main part of the page is empty"),
        (
            "caught",
            "<p id=a></p><script>a.textContent = 'Something went ' + 'wrong'</script>",
            "Something went wrong",
        ),
        (
            "clipped",
            "<div style='overflow-x: hidden; width: 40px'><p style='white-space: nowrap'>A rather long label</p></div>",
            "cut off",
        ),
        ("nan", "<p id=a></p><script>a.textContent = `Total: ${+'x'}`</script>", "NaN"),
        ("object", "<p id=a></p><script>a.textContent = {}</script>", "[object Object]"),
        ("unreadable", "<p style='color: #fdfdfd'>Total</p>", "Total"),
        ("chinese", "<p style='color: #fdfdfd'>订单总额</p>", "can't be read against its ground"),
        (
            "cut",
            "<p style='width: 40px; overflow: hidden; white-space: nowrap'>A rather long label</p>",
            "cut off",
        ),
        ("covered", "<button>Pay</button><div style='position: fixed; inset: 0'></div>", "Pay"),
        (
            "select",
            "<p style='position: relative'><select aria-label=Size><option>Small</select><i style='position: absolute; inset: 0'></i>",
            "is covered by <i>",
        ),
        (
            "submit",
            "<p style='position: relative'><input type=submit value=Send><b style='position: absolute; inset: 0'></b>",
            "is covered by <b>",
        ),
        ("wide", "<p style='width: 2000px'>Total</p>", "wider than the screen"),
        ("image", "<p>Hi</p><img src=/gone.png alt=Logo>", "gone.png"),
        ("axe", "<p>Hi</p><button></button>", "button-name"),
    ];
    let project = app(&[]);
    for (name, ..) in faults {
        project.write(&format!("{name}.html"), page("<p>Hi"));
    }
    project.commit();
    for (name, body, _) in faults {
        project.write(&format!("{name}.html"), page(body));
    }
    let report = verify(&project).env(BROWSERS, "2").exits(1).json();
    assert!(!paths(&report).contains(&"/"), "the change doesn't reach the first page");
    for (name, _, told) in faults {
        assert_has(problems_at(&report, &format!("/{name}.html")), told);
    }
    // No framework says where these pages' elements come from, but only one changed file reaches each page.
    let problems = check(&report, "browser")["problems"].as_array().unwrap();
    let cut = problems.iter().find(|problem| problem["page"] == "/cut.html").unwrap();
    assert_eq!(cut["file"], "cut.html");
}

#[test]
fn old_faults_and_a_fault_that_does_not_repeat_fail_nothing() {
    let old = "<button></button><p style='width: 2000px'>Wide</p><script>console.error('Old')</script>";
    let project = app(&[("cart.html", &page(old))]);
    // The script fails only the first time that the server is asked for it.
    let flaky = SERVER.replace("const path =", "if (url === '/once') return response.end(globalThis.asked ? '' : (globalThis.asked = 'null.a'))\n  const path =");
    project.write("serve.js", flaky);
    project.commit();
    project.write("cart.html", page(&format!("<h1>Cart</h1>{old}<script src=/once></script>")));
    let report = verify(&project).exits(0).json();
    assert_has(detail(&report, "browser"), "1 console error from before the change");
    assert_has(report["notes"].to_string(), "showed once at /cart.html");
}

#[test]
fn an_old_fault_stays_old_behind_a_renamed_button_and_on_a_page_that_is_mended() {
    let dialog = |name: &str| {
        page(&format!("<button onclick='a.hidden = false'>{name}</button><p id=a hidden>New <input>"))
    };
    let form = |script: &str| {
        page(&format!("<div id=a></div><script>{script}; a.innerHTML = 'Name <input>'</script>"))
    };
    let project = app(&[("users.html", &dialog("Add user")), ("form.html", &form("null.a"))]);
    project.write("users.html", dialog("New user"));
    project.write("form.html", form(""));
    assert_has(verify(&project).exits(0).json()["notes"].to_string(), "this may be old: Form elements");
}

#[test]
fn a_narrow_screen_and_the_dark_scheme_are_seen_too() {
    let dark =
        "<style>@media (prefers-color-scheme: dark) { body { background: #111; color: #eee } }</style>";
    let project = app(&[("frontagent.toml", ""), ("cart.html", &page(&format!("{dark}<p>Cart</p>")))]);
    project.write(
        "cart.html",
        page(&format!("{dark}<p style='color: #111'>Cart</p><p style='width: 600px'>Total</p>")),
    );
    let report = verify(&project).exits(1).json();
    assert_has(problems_at(&report, "/cart.html"), "In the dark scheme");
    assert_has(detail(&report, "browser"), "390 px wide");
}

#[test]
fn a_page_that_sends_a_narrow_screen_away_is_seen_in_its_other_views() {
    let head = "<style>@media (prefers-color-scheme: dark) { body { background: #111; color: #eee } }</style>
<script>if (innerWidth < 500) location.replace('/')</script>";
    let settings = "[app]\nwidths = [1280, 390, 800]\n";
    let project = app(&[("frontagent.toml", settings), ("cart.html", &page(&format!("{head}<p>Cart</p>")))]);
    project.write(
        "cart.html",
        page(&format!("{head}<p style='color: #111'>Cart</p><p style='width: 1000px'>Total</p>")),
    );
    let report = verify(&project).exits(1).json();
    assert_has(problems_at(&report, "/cart.html"), "In the dark scheme");
    assert_has(detail(&report, "browser"), "800 px wide");
}

#[test]
fn a_dark_theme_that_only_the_apps_own_switch_turns_on_is_seen() {
    for theme in [
        "localStorage.theme ??= 'light'",
        "JSON.parse(localStorage.ui ??= JSON.stringify({ state: { theme: 'light' } })).state.theme",
        "JSON.parse(localStorage.ui ??= JSON.stringify({ darkMode: false })).darkMode ? 'dark' : ''",
        "(({ darkMode, theme }) => ({ light: darkMode ? 'dark' : '' })[theme].trim())(JSON.parse(localStorage.ui ??= JSON.stringify({ darkMode: false, theme: 'light' })))",
    ] {
        let themed = format!(
            "<style>.dark body {{ background: #111; color: #eee }}</style>
<script>document.documentElement.className = {theme}</script>"
        );
        let project = app(&[("cart.html", &page(&format!("{themed}<p>Cart")))]);
        project.write("cart.html", page(&format!("{themed}<p style='color: #111'>Cart")));
        assert_has(problems_at(&verify(&project).exits(1).json(), "/cart.html"), "In the dark scheme");
    }
}

#[test]
fn a_saved_theme_that_blanks_every_page_is_a_note() {
    let themed = page(
        "<p>Cart<script>if ((localStorage.theme ??= 'light') !== 'light') document.body.remove()</script>",
    );
    let project = app(&[("cart.html", &themed)]);
    project.write("new.html", &themed);
    assert_has(verify(&project).exits(0).json()["notes"].to_string(), "dark scheme was not seen");
}

#[test]
fn a_new_fault_fails_on_a_page_that_has_an_old_one_of_its_kind() {
    let faults = ["<button class=CLASS></button>", "<a class=CLASS href=/></a>", "<input class=CLASS>"];
    let all = |class: &str| faults.concat().replace("CLASS", class);
    let project = app(&[("cart.html", &page(&format!("<p>Cart</p>{}", all("old"))))]);
    project.write("cart.html", page(&format!("<p>Cart</p>{}<div>{}</div>", all("old"), all("new"))));
    let problems = problems_at(&verify(&project).exits(1).json(), "/cart.html");
    for rule in ["[button-name]: <button class=\"new\">", "[link-name]", "[label]"] {
        assert_has(&problems, rule);
    }
}

#[test]
fn a_missing_picture_is_one_problem() {
    let project = app(&[]);
    project.write("index.html", page("<h1>Shop</h1><img src=/gone.png alt=Lamp>"));
    assert_eq!(
        problems_at(&verify(&project).exits(1).json(), "/").trim(),
        "The image /gone.png doesn't load"
    );
}

#[test]
fn a_fault_of_the_production_build_alone_is_found_and_the_build_stays_out_of_the_project() {
    let scripts = json!({ "dev": "node serve.js .", "build": "mkdir -p dist && cp *.html dist", "preview": "node serve.js dist" });
    let manifest = json!({ "type": "module", "scripts": scripts }).to_string();
    let logo = "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>";
    let project = app(&[("package.json", &manifest), ("logo.svg", logo)]);
    project.write("index.html", page("<h1>Shop</h1><img src=/logo.svg alt=Logo>"));
    assert_has(problems_at(&verify(&project).exits(1).json(), "/"), "In the production build");
    assert!(!project.has("dist"));
}

#[test]
fn the_base_takes_turns_with_the_tree_at_a_fixed_port() {
    let server = SERVER.replace("listen(0", &format!("listen({}", frontagent_testkit::free_port()));
    let cart = |title: &str| page(&format!("<h1>{title}</h1><script>console.error('Old')</script>"));
    let project = app(&[("serve.js", &server), ("cart.html", &cart("Cart"))]);
    project.write("cart.html", cart("Basket"));
    assert_has(verify(&project).exits(0).json()["pages"][0]["changes"].to_string(), "Basket");
}

#[test]
fn a_next_page_that_throws_on_the_server_fails_and_next_writes_nothing_into_the_project() {
    let manifest = json!({ "scripts": { "dev": "next dev" }, "dependencies": { "next": "*", "react": "*", "react-dom": "*" } });
    let cart = |body: &str| format!("export default function Cart() {{\n  return <h1>{body}</h1>\n}}\n");
    let project = app(&[
        ("package.json", &manifest.to_string()),
        (
            "app/layout.js",
            "export default ({ children }) => <html lang='en'><body>{children}</body></html>\n",
        ),
        ("app/page.js", &cart("Shop")),
        ("app/cart/page.js", &cart("Cart")),
    ]);
    project.link_test_packages();
    project.write("app/cart/page.js", cart("{JSON.parse('null').total}"));
    let report = verify(&project).args(&["--only", "browser"]).exits(1).json();
    assert_eq!(paths(&report), ["/cart"]);
    assert_has(detail(&report, "browser"), "reading 'total'");
    assert_has(detail(&report, "browser"), "app/cart/page.js:2");
    assert!(!project.has(".next"));
}

#[test]
fn a_new_item_in_a_menu_has_the_old_fault_of_the_active_one() {
    let menu = |more: &str| page(&format!("<ul><li><button class='item is-active'></button>{more}</ul>Shop"));
    let project = app(&[("cart.html", &menu(""))]);
    project.write("cart.html", menu("<li><button class=item></button>"));
    verify(&project).exits(0);
}

#[test]
fn a_spinner_is_waited_for() {
    let project = app(&[]);
    let slow =
        "<div role=progressbar aria-label=Loading style='width: 40px; height: 40px; background: gray'></div>
<script>setTimeout(() => (document.querySelector('main').innerHTML = '<p>Ready at last'), 4000)</script>";
    project.write("index.html", page(slow));
    assert_has(verify(&project).exits(0).json()["pages"][0]["changes"].to_string(), "Ready at last");
}

#[test]
fn a_spinner_that_stays_beside_a_layout_with_no_main_part_fails() {
    let help = |content: &str| {
        page(&format!("</main><nav>Orders, customers, reports, settings and help</nav><p>{content}"))
            .replace("<main></main>", "")
    };
    let project = app(&[("help.html", &help("Ask us"))]);
    project.write("help.html", help("Loading…"));
    assert_has(problems_at(&verify(&project).exits(1).json(), "/help.html"), "never finishes loading");
}

#[test]
fn a_spinner_that_stays_fails_in_a_large_panel_and_not_in_a_small_one() {
    let orders = |height: u32| {
        page(&format!(
            "<h1>Orders</h1><p>All that you have bought from us this year, with the latest first.</p>
<div style='height: {height}px'><div class=spinner style='width: 30px; height: 30px'></div></div>"
        ))
    };
    let project = app(&[("large.html", &page("<h1>Orders</h1>")), ("small.html", &page("<h1>Orders</h1>"))]);
    project.write("large.html", orders(400));
    project.write("small.html", orders(40));
    let report = verify(&project).exits(1).json();
    assert_has(problems_at(&report, "/large.html"), "never finishes loading");
    assert_eq!(problems_at(&report, "/small.html"), "");
}

#[test]
fn a_link_is_dead_if_a_layout_says_that_its_page_is_not_found() {
    for words in ["Not Found", "Page not found"] {
        let missing = page(&format!(
            "${{path.startsWith('/settings') ? '<h1>Settings</h1>{words}' : '<h1>Shop</h1>Page not found'}}"
        ));
        let server = SERVER.replace("void (response.statusCode = 404)", &format!("`{missing}`"));
        let project = app(&[("serve.js", &server)]);
        project.write("index.html", page("<h1>Shop</h1><a href=/settings/mobile>Mobile</a>"));
        assert_has(problems_at(&verify(&project).exits(1).json(), "/"), "/settings/mobile leads to no page");
    }
}

#[test]
fn a_link_is_not_dead_for_a_menu_or_a_table_that_says_not_found() {
    let errors = "<h1>Errors</h1><nav><a href=/>Page not found</a></nav><table><tr><td>Not Found</table>";
    let others = page(&format!("${{path === '/errors' ? '{errors}' : 'Page not found'}}"));
    let server = SERVER.replace("void (response.statusCode = 404)", &format!("`{others}`"));
    let project = app(&[("serve.js", &server)]);
    project.write("index.html", page("<h1>Shop</h1><a href=/errors>Errors</a>"));
    verify(&project).exits(0);
}

#[test]
fn words_of_failure_count_unless_the_change_wrote_them_as_prose() {
    let orders = |json: &str| {
        page(&format!(
            "<h1>Orders</h1><p id=a></p><script>try {{ JSON.parse('{json}') }} catch {{ a.textContent = 'Something went wrong' }}</script>"
        ))
    };
    let project = app(&[("old.html", &orders("[]"))]);
    project.write("old.html", orders("["));
    project.write("new.html", orders("["));
    let unless = "<p id=a></p><script>if (!window.orders) a.textContent = 'Something went wrong'</script>";
    project.write("unless.html", page(unless));
    project.write("help.html", page("<h1 style='text-transform: uppercase'>Can&apos;t connect?</h1>"));
    let report = verify(&project).exits(1).json();
    for path in ["/old.html", "/new.html", "/unless.html"] {
        assert_has(problems_at(&report, path), "Something went wrong");
    }
    assert_eq!(problems_at(&report, "/help.html"), "");
}

#[test]
fn an_exception_that_a_page_catches_and_shows_is_one_problem() {
    let orders = |json: &str| {
        page(&format!(
            "<h1>Orders</h1><pre id=a></pre><script>try {{ JSON.parse('{json}') }} catch (error) {{
console.error(`The router caught ${{error}}`)
console.error(`Handled by the boundary: ${{error}}`)
a.textContent = `Something went wrong\\n${{'at main.js '.repeat(30)}}`
throw error }}</script>"
        ))
    };
    let project = app(&[("a.html", &orders("[]"))]);
    project.write("a.html", orders("["));
    let problems = problems_at(&verify(&project).exits(1).json(), "/a.html");
    assert_has(&problems, "SyntaxError");
    assert_eq!(problems.lines().count(), 1, "{problems}");
}

#[test]
fn a_failure_that_the_base_once_showed_excuses_nothing_later() {
    let orders = |json: &str| {
        page(&format!(
            "<h1>Orders</h1><p id=a></p><script>fetch('/orders.local').then((got) => got.json()).then(() => JSON.parse('{json}'))
.catch(() => (a.textContent = 'Something went wrong'))</script>"
        ))
    };
    let server = SERVER
        .replace("const file = ", "const file = path.endsWith('.local') ? `${process.env.TMPDIR}${path}` : ");
    let project = app(&[("a.html", &orders("[]")), ("serve.js", &server)]);
    project.write("../orders.local", "Down");
    project.write("a.html", orders("[1]"));
    verify(&project).exits(0);
    project.write("../orders.local", "[]");
    project.write("a.html", orders("["));
    assert_has(problems_at(&verify(&project).exits(1).json(), "/a.html"), "Something went wrong");
}

#[test]
fn a_frameworks_warning_and_a_translation_key_on_screen_fail() {
    let cart =
        |script: &str| page(&format!("<h1>Cart</h1><p id=a></p><script>const t = String; {script}</script>"));
    let project = app(&[("cart.html", &cart(""))]);
    let script = "console.warn('Mind the gap'); console.warn('[Vue warn]: Failed to resolve component: Total'); a.textContent = t('cart.total')";
    project.write("cart.html", cart(script));
    let problems = problems_at(&verify(&project).exits(1).json(), "/cart.html");
    assert_has(&problems, "Failed to resolve component");
    assert_has(&problems, "cart.total");
    assert_lacks(&problems, "Mind the gap");
}

#[test]
fn the_pages_of_a_sveltekit_catch_all_route_are_found_by_their_links() {
    let article = |title: &str| {
        format!(
            "<script>\n  let {{ params }} = $props()\n</script>\n<h1>{{params.slug === 'about' ? {title} : 'Not found'}}</h1>\n"
        )
    };
    let project = svelte_app(&[
        ("src/routes/+page.svelte", "<a href=/about>About</a>\n"),
        ("src/routes/[...slug]/+page.svelte", &article("'About'")),
    ]);
    project.write("src/routes/[...slug]/+page.svelte", article("JSON.parse('null').title"));
    let report = verify(&project).args(&["--only", "browser"]).exits(1).json();
    assert_has(problems_at(&report, "/about"), "reading 'title'");
}

#[test]
fn faint_text_is_a_note_in_a_packages_own_colours_and_a_failure_in_the_projects() {
    let styled = |body: &str| {
        page(&format!("<link rel=stylesheet href=/node_modules/kit/kit.css><h1>Shop</h1>{body}"))
    };
    let kit = ".primary { color: #fff; background: #409eff } .hint { color: #909399 }";
    let project = app(&[("index.html", &styled("")), ("node_modules/kit/kit.css", kit)]);
    project.write(
        "index.html",
        styled("<button class=primary><span>Order now</span></button><p class=hint>By noon"),
    );
    let notes = verify(&project).exits(0).json()["notes"].to_string();
    assert_has(notes, "a component library's own colours, #ffffff on #409eff");

    for own in [
        "<button class=primary style=background:#7bf>Order now</button>",
        "<p style=color:#909399>By noon",
        "<div style=background:#ddd><p class=hint>By noon</div>",
    ] {
        project.write("index.html", styled(own));
        assert_has(problems_at(&verify(&project).exits(1).json(), "/"), "too little contrast");
    }
}

#[test]
fn faint_text_in_a_shade_of_tailwinds_is_told_a_readable_one() {
    let project = app(&[]);
    project.write(
        "index.html",
        page("<style>.text-blue-400 { color: #51a2ff }</style><h1>Shop</h1><p class=text-blue-400>By noon"),
    );
    assert_has(
        problems_at(&verify(&project).exits(1).json(), "/"),
        "Replace text-blue-400 with text-blue-700",
    );
}

#[test]
fn a_new_row_of_a_list_has_the_old_fault_of_the_other_rows() {
    for row in ["<li><a href=/><b>&nbsp;</b></a></li>", "<a href=/><b>&nbsp;</b></a>"] {
        let menu = |rows: usize| page(&format!("<h1>Shop</h1><ul>{}</ul>", row.repeat(rows)));
        let project = app(&[("index.html", &menu(2))]);
        project.write("index.html", menu(3));
        verify(&project).exits(0);
        project.write("index.html", menu(2) + "<a href=/><b>&nbsp;</b></a>");
        assert_has(problems_at(&verify(&project).exits(1).json(), "/"), "link-name");
    }
}
