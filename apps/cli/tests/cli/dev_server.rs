//! Which port the page is looked for on.

use std::net::TcpListener;

use frontagent_testkit::{Project, assert_has, assert_lacks, free_port, wait_until};
use serde_json::json;

use crate::fixtures::*;

#[test]
fn the_port_comes_from_vites_config_then_the_script_then_the_framework() {
    let config = "const server = { port: 4001 }\nexport default { preview: { port: 1 }, server }";
    for (vite_config, script, package, port) in [
        (config, "vite --port 4002", "vite", 4001),
        ("// server: { port: 1 }\nexport default {}", "vite --port=4002", "vite", 4002),
        ("", "next dev -p 4003", "next", 4003),
        ("", "vite", "vite", 5173),
        ("", "next dev", "next", 3000),
        ("", "react-scripts start", "react-scripts", 3000),
        ("", "ng serve", "@angular/core", 4200),
        ("", "mkdir -p out && serve", "serve", 5173),
    ] {
        let manifest = json!({ "scripts": { "dev": script }, "dependencies": { package: "1" } });
        let project =
            Project::with(&[("package.json", &manifest.to_string()), ("vite.config.ts", vite_config)]);
        let finished = run_steps(&project, &[write("a.txt", "a")]).args(&["--no-verify"]).exits(0);
        assert_eq!(finished.events_of("scanned")[0]["devPort"], port, "{script}");
    }
}

#[test]
fn a_server_that_prints_nothing_is_found_on_the_detected_port() {
    let port = free_port();
    let project = site(json!({ "dev": format!("node serve.js --quiet --port {port}") }));
    assert_has(run_steps(&project, &[write("a.txt", "a")]).exits(0).check("browser").1, &format!(":{port}/"));
}

#[test]
fn the_printed_url_wins_over_a_stranger_on_the_detected_port() {
    let stranger = TcpListener::bind("127.0.0.1:0").unwrap();
    let project =
        site(json!({ "dev": format!("node serve.js --port {} 0", stranger.local_addr().unwrap().port()) }));
    let finished = run_steps(&project, &[write("app.js", "document.body.append('Ours')")]).exits(0);
    assert_has(finished.check("browser").1, "Ours");
}

#[test]
fn a_change_that_stops_the_dev_server_fails_with_its_output() {
    let project = site(json!({ "dev": format!("node serve.js --port {} 0", free_port()) }));
    let finished = run_steps(&project, &[write("serve.js", "throw new Error('no ' + 'config')")]).exits(1);
    assert_has(finished.check("browser").1, "Error: no config");
}

#[test]
fn a_stranger_that_takes_the_detected_port_while_ours_starts_is_not_tested() {
    let port = free_port();
    let project =
        site(json!({ "dev": format!("touch starting && sleep 3 && node serve.js --port {port} 0") }));
    let running = run_steps(&project, &[write("app.js", "document.body.append('Ours')")]).start();
    wait_until("ours is starting", || project.has("starting"));
    let _stranger = TcpListener::bind(("127.0.0.1", port)).unwrap();
    let finished = running.exits(0);
    assert_has(finished.check("browser").1, "Ours");
    assert_lacks(finished.check("browser").1, &format!(":{port}/"));
}
