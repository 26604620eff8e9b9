//! `frontagent verify`, and what runs have gained from it.

mod clicks;
mod differences;
mod new_pages;
mod output;
mod pages;
mod runs;
mod safety;
mod scripts;
mod serving;
mod settings;
mod shards;
mod steps;
mod unseen;

use frontagent_testkit::{Cli, Project};
use serde_json::{Value, json};

const BROWSERS: &str = "FRONTAGENT_VERIFY_BROWSERS";
/// It serves a folder, and has a small API. Each request that writes is logged beside the project.
const SERVER: &str = "import { appendFileSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { createServer } from 'node:http'
const types = { js: 'text/javascript', css: 'text/css', svg: 'image/svg+xml' }
const server = createServer(async ({ method, url }, response) => {
  const path = url.split('?')[0]
  if (method !== 'GET') appendFileSync(`${process.env.TMPDIR}/writes.log`, `${method} ${path}\\n`)
  if (path.startsWith('/api/')) return response.writeHead(path === '/api/invalid' ? 422 : 200).end('{}')
  response.setHeader('content-type', types[path.split('.').at(-1)] ?? 'text/html')
  const file = `${process.argv[2]}${path === '/' ? '/index.html' : path}`
  response.end(await readFile(file).catch(() => void (response.statusCode = 404)))
})
server.listen(0, '127.0.0.1', () => console.log(`Local: http://127.0.0.1:${server.address().port}/`))
";

fn page(body: &str) -> String {
    format!("<!doctype html><html lang=en><meta charset=utf-8><title>Shop</title><body><main>{body}</main>")
}

/// A committed site with a first page, and these files. It is seen at one width, which halves a test's time.
fn app(files: &[(&str, &str)]) -> Project {
    let manifest = json!({ "type": "module", "scripts": { "dev": "node serve.js ." } });
    let project = Project::with(&[
        ("package.json", &manifest.to_string()),
        ("serve.js", SERVER),
        ("index.html", &page("<h1>Shop</h1>")),
        ("frontagent.toml", "[app]\nwidths = [800]\n"),
    ]);
    for (path, text) in files {
        project.write(path, text);
    }
    project.commit();
    project
}

/// A committed SvelteKit app with these files.
fn svelte_app(files: &[(&str, &str)]) -> Project {
    let manifest = json!({ "type": "module", "scripts": { "dev": "vite dev" }, "devDependencies": { "@sveltejs/kit": "*", "svelte": "*", "vite": "*" } }).to_string();
    let frame = [
        ("package.json", manifest.as_str()),
        (".gitignore", "node_modules\n.svelte-kit\n"),
        ("svelte.config.js", "export default {}\n"),
        (
            "vite.config.js",
            "import { sveltekit } from '@sveltejs/kit/vite'\nexport default { plugins: [sveltekit()], cacheDir: '.svelte-kit/vite', server: { fs: { strict: false } } }\n",
        ),
        (
            "src/app.html",
            "<!doctype html><html lang=en><title>Shop</title>%sveltekit.head%<body><main>%sveltekit.body%</main>",
        ),
    ];
    let project = app(&[&frame, files].concat());
    project.link_test_packages();
    project
}

fn verify(project: &Project) -> Cli {
    project.frontagent(&["verify", "--format", "json"])
}

fn check<'a>(report: &'a Value, name: &str) -> &'a Value {
    let checks = report["checks"].as_array().unwrap();
    checks.iter().find(|result| result["check"] == name).unwrap_or_else(|| panic!("no {name} in {report:#}"))
}

fn detail<'a>(report: &'a Value, name: &str) -> &'a str {
    check(report, name)["detail"].as_str().unwrap()
}

/// The browser's problems on one page, a line each.
fn problems_at(report: &Value, path: &str) -> String {
    let problems = check(report, "browser")["problems"].as_array().into_iter().flatten();
    let own = problems.filter(|problem| problem["page"] == path);
    own.map(|problem| problem["message"].as_str().unwrap()).collect::<Vec<_>>().join("\n")
}

fn paths(report: &Value) -> Vec<&str> {
    report["pages"].as_array().unwrap().iter().map(|page| page["path"].as_str().unwrap()).collect()
}

/// The requests that write, which the server has got.
fn writes(project: &Project) -> String {
    if project.has("../writes.log") { project.read("../writes.log") } else { String::new() }
}
