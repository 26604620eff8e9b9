use frontagent_testkit::{McpClient, Project, assert_has, free_port, wait_until};
use serde_json::json;

use crate::{Web, start_server};

in_each_browser!(the_browser_ends_with_the_server_however_that_ends, the_next_call_recovers_from_a_crash);

fn the_browser_ends_with_the_server_however_that_ends(browser: &str) {
    let project = Project::with(&[]);
    let clients = [(); 3].map(|()| start_server(&project, browser, &[]));
    assert_eq!(project.processes().len(), 3, "no browser starts before its first use");
    // All at once, so that a shared profile would be locked.
    let clients = clients.map(|mut client| {
        let visit = client.call("browser_navigate", json!({ "url": "about:blank" })).typed;
        assert_has(
            visit["browser"].as_str().unwrap(),
            if browser == "firefox" { "firefox 1" } else { "chrome 1" },
        );
        client
    });
    let ends = [McpClient::close, McpClient::terminate, McpClient::kill];
    clients.into_iter().zip(ends).for_each(|(client, end)| end(client));
    wait_until("no process is left", || project.processes().is_empty());
    assert_eq!(std::fs::read_dir(project.path("..")).unwrap().count(), 1, "the profiles are gone");
}

fn the_next_call_recovers_from_a_crash(browser: &str) {
    let mut web = Web::start(browser);
    web.show("<button onclick='this.textContent += 1'>Add</button>");
    web.client.kill_descendants("profile");
    let recovered = web.click("button");
    assert_has(&recovered, "started again");
    assert_has(recovered, "\"Add1\"");
    web.client.kill_descendants(if browser == "firefox" { "-contentproc" } else { "--type=renderer" });
    assert_has(web.structure(), "button \"Add\"");
    assert_has(web.show("Back"), "Back");

    let waiting = web.client.begin("browser_evaluate", json!({ "expression": "new Promise(() => {})" }));
    web.client.notify("notifications/cancelled", json!({ "requestId": waiting }));
    assert_eq!(web.structure(), "Back");
    web.text("browser_close", json!({}));
    assert_eq!(web.client.footprint().descendants, 1, "only the sweeper is left");
    assert_has(web.refusal("get_page_structure", json!({})), "browser_navigate first");
}

#[test]
fn a_page_that_never_yields_is_left_behind() {
    let mut web = Web::start("chromium");
    web.show("<script>setTimeout(() => { for (;;); }, 1500)</script>");
    web.project.write("other.html", "Free");
    std::thread::sleep(std::time::Duration::from_secs(2));
    assert_has(web.open(&format!("{}/other.html", web.site.origin)).text, "Free");
}

#[test]
fn a_webdriver_server_elsewhere_is_used_and_left_clean() {
    let (project, port) = (Project::with(&[]), free_port());
    let url = format!("http://127.0.0.1:{port}");
    let mut client = McpClient::start("mcp-web", &project, &["--webdriver", &url]);
    let page = json!({ "url": "data:text/html,<button onclick='this.textContent=2'>1</button>" });
    assert_has(
        client.fail("browser_navigate", page.clone()).text,
        &format!("can't get a browser from {url}"),
    );

    let mut shell = McpClient::start("mcp-shell", &project, &["--approval", "client"]);
    let command = format!(
        "PATH=${{XDG_CACHE_HOME:-~/.cache}}/frontagent/browser:$PATH; ${{CHROMEDRIVER_PATH:-chromedriver}} --port={port}"
    );
    shell.call("run_command", json!({ "command": command, "waitFor": "successfully" }));
    client.call("browser_navigate", page);
    assert_has(client.call("browser_click", json!({ "selector": "button" })).text, "button \"2\"");
    assert_eq!(client.footprint().descendants, 0);
    client.close();
    wait_until("its browser has ended", || {
        !project.processes().iter().any(|line| line.contains("--headless"))
    });
}

#[test]
fn a_driver_is_started_again_only_while_its_port_is_taken_and_is_then_passed_over() {
    let taken = "IPv4 port not available. Exiting...";
    let real = std::env::var("CHROMEDRIVER_PATH").unwrap_or("chromedriver".to_owned());
    for (complaint, failures, starts) in [(taken, 2, 3), (taken, 9, 5), ("Out of memory", 9, 1)] {
        let project = Project::with(&[]);
        let (driver, log) = (project.path("driver"), project.path("starts"));
        let script = format!(
            "echo >> '{log}'; [ $(wc -l < '{log}') -le {failures} ] && echo '{complaint}' && exit 1
            PATH=${{XDG_CACHE_HOME:-~/.cache}}/frontagent/browser:$PATH; exec '{real}' \"$@\"",
            log = log.display()
        );
        project.write_program("driver", &script);
        let variables = [("CHROMEDRIVER_PATH", driver.to_str().unwrap())];
        let mut client = McpClient::start_with("mcp-web", &project, &["--browser", "chromium"], &variables);
        assert_has(client.call("browser_navigate", json!({ "url": "data:text/html,Hello" })).text, "Hello");
        let has_driver = project.processes().iter().any(|line| line.contains("--port=0"));
        assert_eq!(has_driver, starts > failures);
        assert_eq!(project.read("starts").len(), starts);
    }
}

#[test]
fn edge_is_found_where_it_is_the_only_browser() {
    let project = Project::with(&[]);
    project.write_program("bin/microsoft-edge", "echo 'I am Edge' >&2");
    // With no Node on it, the search path would be widened.
    project.write_program("bin/node", "");
    let [bin, cache] = ["bin", "cache"].map(|folder| project.path(folder).display().to_string());
    let variables =
        [("PATH", &*bin), ("XDG_CACHE_HOME", &cache), ("CHROME_PATH", ""), ("CHROMEDRIVER_PATH", "none")];
    let mut client = McpClient::start_with("mcp-web", &project, &["--browser", "chromium"], &variables);
    assert_has(client.fail("browser_navigate", json!({ "url": "about:blank" })).text, "I am Edge");
}

#[test]
fn a_missing_browser_names_its_setting() {
    for (browser, setting) in [("chromium", "CHROME_PATH"), ("firefox", "FIREFOX_PATH")] {
        let project = Project::with(&[]);
        let mut client =
            McpClient::start_with("mcp-web", &project, &["--browser", browser], &[(setting, "no-such")]);
        assert_has(
            client.fail("browser_navigate", json!({ "url": "about:blank" })).text,
            &format!("{setting} is no-such"),
        );
    }
}

#[test]
fn the_window_is_shown_only_when_asked_for() {
    let project = Project::with(&[]);
    project.write_program("browser", "echo \"$@\"");
    let browser = project.path("browser").display().to_string();
    for (flags, headless, is_hidden) in
        [(&[][..], "true", true), (&["--headed"], "true", false), (&[], "false", false)]
    {
        let variables = [("FIREFOX_PATH", &browser[..]), ("HEADLESS", headless)];
        let mut client = McpClient::start_with(
            "mcp-web",
            &project,
            &[&["--browser", "firefox"], flags].concat(),
            &variables,
        );
        let started_with = client.fail("browser_navigate", json!({ "url": "about:blank" })).text;
        assert_has(&started_with, "--profile");
        assert_eq!(started_with.contains("--headless"), is_hidden, "{started_with}");
    }
}
