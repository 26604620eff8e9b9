use frontagent_testkit::{McpClient, Project, Site, assert_has, assert_lacks};
use serde_json::json;

use crate::{Web, dev_server, reference};

in_each_browser!(
    captures_what_goes_wrong_from_the_first_byte,
    maps_an_exception_to_its_source_and_reads_vites_overlay,
    reads_nexts_overlay,
    audits_a_page,
);

fn captures_what_goes_wrong_from_the_first_byte(browser: &str) {
    let mut web = Web::start(browser);
    let app = "console.log('%s is %c100%d', 'it', 'color:red'); console.info({ a: [1] })\n\
        console.error(new RangeError('too far')); Promise.reject(new Error('unheard'))\n\
        fetch('api/absent', { method: 'POST' })\nnull.total\n";
    web.project.write("app.js", app);
    let opened = web.show("<script src='app.js'></script><img src='absent.png'>");
    let errors = web.text("get_console_messages", json!({ "level": "error" }));
    for reported in
        ["Uncaught TypeError", "app.js:4:", "RangeError: too far", "app.js:2:", "unheard", "absent.png (404)"]
    {
        assert_has(&errors, reported);
        assert_has(&opened, reported);
    }
    assert_lacks(errors, "info:");
    let all = web.text("get_console_messages", json!({}));
    assert_has(&all, "info: it is 100%d (");
    assert_has(&all, "info: {\"a\":[1]}");
    assert_has(web.text("get_network_requests", json!({})), "/app.js 200");
    let failed = web.text("get_network_requests", json!({ "failedOnly": true }));
    assert_has(&failed, &format!("POST {}/api/absent 404", web.site.origin));
    assert_eq!(failed.lines().count(), 2, "{failed}");

    web.show("<script>console.error('first'); for (let n = 0; n < 700; n++) console.log(n)</script>");
    assert_has(web.text("get_console_messages", json!({ "level": "warn" })), "error: first");
    web.project.write("bad.js", "\n\nlet = ;");
    let unparsed = web.show("<script src=bad.js></script>");
    assert_has(&unparsed, "bad.js:3:");
    assert_eq!(unparsed.matches("SyntaxError").count(), 1, "{unparsed}");
    web.show("fine");
    assert_eq!(web.text("get_console_messages", json!({})), "No messages.");
    let missing = format!("{}/absent.html", web.site.origin);
    assert_has(web.open(&missing).text, "absent.html (404)");
}

fn maps_an_exception_to_its_source_and_reads_vites_overlay(browser: &str) {
    let mut web = Web::in_project(Project::shop(), browser);
    let types = "interface Cart {\n  items?: string[]\n}\n\ntype Total = number\n\n";
    web.project.write(
        "src/App.tsx",
        format!("{types}export function App() {{\n  const cart: Cart = {{}}\n  return <p>{{cart.items!.length as Total}}</p>\n}}\n"),
    );
    let (_server, url) = dev_server(&web.project, "npm run dev");
    let opened = web.open(&url).text;
    assert_has(&opened, "(src/App.tsx:9:");
    assert_has(opened, "Nothing is visible");

    web.project.write("src/App.tsx", "import { Gone } from './Gone'\nexport const App = Gone\n");
    web.text("browser_wait_for_selector", json!({ "selector": "vite-error-overlay", "timeout": 60_000 }));
    assert_has(web.open(&url).typed["overlay"].as_str().unwrap(), "Failed to resolve import \"./Gone\"");
    assert_has(web.structure(), "error overlay:\n");
}

fn reads_nexts_overlay(browser: &str) {
    let project = Project::with(&[
        ("package.json", "{}"),
        ("app/layout.js", "export default ({ children }) => <html><body>{children}</body></html>"),
        (
            "app/page.js",
            "'use client'\n\nexport default function Page() {\n  return <button onClick={() => null.total}>Pay</button>\n}\n",
        ),
    ]);
    project.link_test_packages();
    let mut web = Web::in_project(project, browser);
    let port = frontagent_testkit::free_port();
    let command =
        format!("NEXT_TELEMETRY_DISABLED=1 node_modules/.bin/next dev --webpack -H 127.0.0.1 -p {port}");
    let (_server, url) = dev_server(&web.project, &command);
    let opened = web.open(&url);
    assert!(opened.typed["overlay"].is_null(), "{}", opened.text);
    web.project.write("app/page.js", "import Gone from './Gone'\nexport default Gone\n");
    web.text("browser_wait_for_selector", json!({ "selector": "[data-nextjs-dialog]", "timeout": 60_000 }));
    let overlay = web.client.call("get_page_structure", json!({})).typed["overlay"].take();
    assert_has(overlay.as_str().unwrap(), "Can't resolve './Gone'");
}

fn audits_a_page(browser: &str) {
    let mut web = Web::start(browser);
    web.show(
        r#"<html lang="en"><title>Shop</title><main><div id="ad"></div><h1>Lamps</h1><img src="absent.png" alt="A lamp">
        <button id="blank"></button><div id="wide" style="width:1500px;height:400px;background:#eee">Wide</div>
        <div style="overflow:auto"><p style="width:3000px">Scrolls</div></main>
        <script>requestAnimationFrame(() => setTimeout(() => (ad.style.height = '300px'), 300)); window.axe = 'own'</script>"#,
    );
    let audit = web.client.call("audit_page", json!({}));
    assert_has(&audit.text, "critical: Buttons must have discernible text [button-name], 1 element");
    assert_has(web.click(&reference(&audit.text, "id=\"blank\"")), "Clicked button.");
    assert_eq!(audit.typed["overflowing"].as_array().unwrap().len(), 1, "{}", audit.text);
    assert_has(&audit.text, "div#wide");
    assert_has(audit.typed["brokenImages"][0].as_str().unwrap(), "absent.png");
    assert!(audit.typed["lcpMs"].as_f64() > Some(0.0), "{}", audit.text);
    match browser {
        "firefox" => assert_has(&audit.text, "CLS: not measured"),
        _ => assert!(audit.typed["cls"].as_f64() > Some(0.05), "{}", audit.text),
    }
    assert_eq!(web.value("axe"), "own");

    web.show("<html lang='en'><title>Shop</title><main><h1>Lamps</h1></main>");
    assert_has(
        web.text("audit_page", json!({})),
        "0 rules broken\nHorizontal overflow: none\nBroken images: 0",
    );
}

#[test]
fn an_audit_without_axe_does_not_pass_for_one() {
    let project = Project::with(&[]);
    let mut client = McpClient::start_with("mcp-web", &project, &[], &[("AXE_CORE_PATH", "absent.js")]);
    client.call("browser_navigate", json!({ "url": "data:text/html,Hi" }));
    let audit = client.call("audit_page", json!({}));
    assert_has(audit.text, "NOT CHECKED, can't read absent.js");
    assert!(audit.typed["violations"].is_null());
}

#[test]
fn a_download_of_axe_that_fails_is_not_waited_for_again() {
    let project = Project::with(&[]);
    let (tries, cache) = (project.path("tries"), project.path("cache"));
    project.write_program("bin/npm", &format!("echo try >> '{}'; echo offline >&2; exit 1", tries.display()));
    let path = format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap());
    let variables = [("PATH", path.as_str()), ("XDG_CACHE_HOME", cache.to_str().unwrap())];
    let mut client = McpClient::start_with("mcp-web", &project, &[], &variables);
    client.call("browser_navigate", json!({ "url": "data:text/html,Hi" }));
    for _ in 0..3 {
        assert_has(client.call("audit_page", json!({})).text, "or set AXE_CORE_PATH: npm says: offline");
    }
    assert_eq!(project.read("tries"), "try\n");
}

#[test]
fn source_maps_are_kept_only_up_to_a_total_size() {
    let map = json!({ "version": 3, "sources": ["app.ts"], "sourcesContent": ["x".repeat(20 << 20)], "mappings": "AAAA" });
    let project = Project::with(&[("app.map", &map.to_string())]);
    let script = |number| {
        project.write(
            &format!("{number}.js"),
            format!("throw new Error('{number}')\n//# sourceMappingURL=app.map"),
        );
        format!("<script src={number}.js></script>")
    };
    project.write("index.html", (0..20).map(script).collect::<String>());
    let mut client = McpClient::start("mcp-web", &project, &[project.root().to_str().unwrap()]);
    client.call(
        "browser_navigate",
        json!({ "url": format!("file://{}", project.path("index.html").display()) }),
    );
    let errors = client.call("get_console_messages", json!({})).text;
    assert_has(&errors, "error: Uncaught Error: 0 (app.ts:1:1)");
    let peak = client.footprint().peak_kib >> 10;
    assert!(peak < 300, "400 MiB of maps took {peak} MiB");
}

#[test]
fn slow_source_maps_are_given_up_on_and_every_error_is_still_shown() {
    let map = json!({ "version": 3, "sources": ["app.ts"], "mappings": "AAAA" });
    let project = Project::with(&[("app.map", &map.to_string())]);
    let script = |number| {
        let code = format!("throw new Error('{number}')\n//# sourceMappingURL=app.map?slow");
        project.write(&format!("{number}.js"), code);
        format!("<script src={number}.js></script>")
    };
    project.write("index.html", (0..30).map(script).collect::<String>());
    let site = Site::serve(&project);
    let mut web = Web::start("chromium");
    web.open(&format!("{}/index.html", site.origin));
    let errors = web.text("get_console_messages", json!({}));
    assert_eq!(errors.matches("Uncaught Error").count(), 30, "{errors}");
    assert!((1..30).contains(&errors.matches("app.ts:1:1").count()), "{errors}");
}
