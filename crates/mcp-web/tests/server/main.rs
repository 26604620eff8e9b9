//! `mcp-web`, as a client sees it. Each test of a page runs in Chromium, with its driver and alone, and in Firefox.
#![cfg(test)]

macro_rules! in_each_browser {
    ($($test:ident),* $(,)?) => {
        mod chromium {
            $(#[test] fn $test() { super::$test("chromium") })*
        }
        mod chromium_alone {
            $(#[test] fn $test() { super::$test(crate::ALONE) })*
        }
        mod firefox {
            $(#[test] fn $test() { super::$test("firefox") })*
        }
    };
}

mod actions;
mod conditions;
mod confinement;
mod diagnosis;
mod inspection;
mod lifecycle;
mod snapshots;

use frontagent_testkit::{McpClient, Project, Site, ToolResult};
use serde_json::{Value, json};

/// The server takes it for `chromium`, and the tests start that one with no driver.
const ALONE: &str = "chrome";

fn start_server(project: &Project, browser: &str, flags: &[&str]) -> McpClient {
    let variables: &[_] = if browser == ALONE { &[("CHROMEDRIVER_PATH", "no-such-driver")] } else { &[] };
    McpClient::start_with("mcp-web", project, &[&["--browser", browser], flags].concat(), variables)
}

struct Web {
    client: McpClient,
    site: Site,
    project: Project,
}

impl Web {
    fn start(browser: &str) -> Self {
        Self::in_project(Project::with(&[]), browser)
    }

    fn in_project(project: Project, browser: &str) -> Self {
        let client = start_server(&project, browser, &[]);
        Self { client, site: Site::serve(&project), project }
    }

    #[track_caller]
    fn show(&mut self, html: &str) -> String {
        self.project.write("index.html", format!("<!doctype html>{html}"));
        self.open(&format!("{}/index.html", self.site.origin)).text
    }

    #[track_caller]
    fn open(&mut self, url: &str) -> ToolResult {
        self.client.call("browser_navigate", json!({ "url": url }))
    }

    #[track_caller]
    fn text(&mut self, tool: &str, arguments: Value) -> String {
        self.client.call(tool, arguments).text
    }

    #[track_caller]
    fn refusal(&mut self, tool: &str, arguments: Value) -> String {
        self.client.fail(tool, arguments).text
    }

    #[track_caller]
    fn click(&mut self, selector: &str) -> String {
        self.text("browser_click", json!({ "selector": selector }))
    }

    #[track_caller]
    fn structure(&mut self) -> String {
        self.text("get_page_structure", json!({}))
    }

    #[track_caller]
    fn value(&mut self, expression: &str) -> Value {
        self.client.call("browser_evaluate", json!({ "expression": expression })).typed["value"].take()
    }
}

/// The first reference after `label`.
#[track_caller]
fn reference(snapshot: &str, label: &str) -> String {
    let after = snapshot.split_once(label).and_then(|(_, after)| after.split_once("ref=e"));
    let (_, after) = after.unwrap_or_else(|| panic!("no reference after {label} in:\n{snapshot}"));
    format!("ref=e{}", after.chars().take_while(char::is_ascii_digit).collect::<String>())
}

/// Starts a project's dev server, which lasts as long as the client that is returned with its URL.
fn dev_server(project: &Project, command: &str) -> (McpClient, String) {
    let mut shell = McpClient::start("mcp-shell", project, &["--approval", "client"]);
    let started = shell.call("run_command", json!({ "command": command, "background": true }));
    let url = started.typed["url"].as_str().unwrap_or_else(|| panic!("{}", started.text)).to_owned();
    (shell, url)
}
