//! Finding the way to serve a project, or saying that there is none.

use frontagent_testkit::{McpClient, assert_has, free_port};

use super::*;
use crate::fixtures::{run_steps, write};

#[test]
fn a_page_in_src_is_found_through_the_start_script() {
    let manifest = json!({ "type": "module", "scripts": { "start": "node serve.js src" } });
    let project = app(&[("package.json", &manifest.to_string()), ("src/index.html", &page("<h1>Shop</h1>"))]);
    project.git("rm -q index.html && git commit -qm Move");
    project.write("src/index.html", page("<h1>Shop</h1><script>null.total</script>"));
    assert_has(problems_at(&verify(&project).exits(1).json(), "/"), "reading 'total'");
}

#[test]
fn changed_markup_that_nothing_serves_is_unverified_unless_it_is_a_librarys() {
    for (manifest, file, status, told) in [
        (json!({ "dependencies": { "react": "*" } }), "src/Card.jsx", 3, "set `dev` to the command"),
        (json!({}), "site/about.html", 3, "set `dev` to the command"),
        (json!({}), "theme.css", 0, "the project has no page"),
        (json!({}), "src/sum.js", 0, "the project has no page"),
        (
            json!({ "exports": "./src/Card.jsx", "scripts": { "dev": "sleep 600" } }),
            "src/Card.jsx",
            0,
            "no page was seen",
        ),
    ] {
        let project = Project::with(&[("package.json", &manifest.to_string())]);
        project.commit();
        project.write(file, "export const one = 1\n");
        assert_has(detail(&verify(&project).exits(status).json(), "browser"), told);
    }
}

#[test]
fn a_dev_server_that_signs_its_own_certificate_is_visited() {
    let manifest = json!({ "type": "module", "scripts": { "dev": "vite" } });
    let config = "import { readFileSync } from 'node:fs'
export default { cacheDir: '.cache', server: { https: { key: readFileSync('own.key'), cert: readFileSync('own.crt') } } }";
    let project = app(&[
        ("package.json", &manifest.to_string()),
        ("vite.config.js", config),
        ("index.html", &page("<h1>Shop</h1><script type=module src=/main.ts></script>")),
        ("main.ts", "export {}\n"),
    ]);
    let request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout own.key -out own.crt";
    assert!(project.command("openssl").args(request.split(' ')).output().unwrap().status.success());
    project.git("add -A && git commit -qm Certificate");
    project.link_test_packages();
    project.write(
        "main.ts",
        "type Cart = { total: number }\n\nconst cart: Cart = JSON.parse('null')\nconsole.log(cart.total)\n",
    );
    let report = verify(&project).exits(1).json();
    assert_has(detail(&report, "browser"), "main.ts:4");
}

#[test]
fn next_is_verified_and_undone_beside_the_users_own_dev_server_on_a_fixed_port() {
    let port = free_port();
    let scripts = json!({ "dev": format!("NEXT_TELEMETRY_DISABLED=1 next dev -p {port}") });
    let manifest =
        json!({ "scripts": scripts, "dependencies": { "next": "*", "react": "*", "react-dom": "*" } });
    let cart = |body: &str| format!("export default function Cart() {{\n  return <h1>{body}</h1>\n}}\n");
    let layout = "export default ({ children }) => <html lang='en'><body>{children}</body></html>\n";
    let project = app(&[
        ("package.json", &manifest.to_string()),
        ("app/layout.js", layout),
        ("app/page.js", &cart("Shop")),
        ("app/cart/page.js", &cart("Cart")),
    ]);
    // The user's own server writes these, some only after it has said that it is ready.
    project.write(".git/info/exclude", ".next\nAGENTS.md\n");
    project.link_test_packages();
    // Turbopack refuses the link to the packages, which a copy does not have.
    let mut shell = McpClient::start("mcp-shell", &project, &["--approval", "client"]);
    let own = json!({ "command": "npm run dev -- --webpack", "waitFor": "Ready in", "timeout": 120_000 });
    let own = shell.call("run_command", own).typed["id"].clone();
    let status = project.git("status --short");

    run_steps(&project, &[write("app/cart/page.js", &cart("Basket"))]).exits(0);
    project.frontagent(&["undo"]).exits(0);
    assert_eq!(project.git("status --short"), status);

    project.write("app/cart/page.js", cart("{JSON.parse('null').total}"));
    assert_has(detail(&verify(&project).exits(1).json(), "browser"), "app/cart/page.js:2");
    assert_eq!(shell.call("read_output", json!({ "id": own })).typed["running"], true);
}
