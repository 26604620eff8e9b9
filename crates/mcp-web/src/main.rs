//! An MCP server for a real browser. The browser starts on first use and ends with the server.

mod access;
mod axe;
mod bidi;
mod browser;
mod driver;
mod events;
mod install;
mod journal;
mod keys;
mod launch;
mod limits;
mod lines;
mod mapper;
mod npm;
mod outcome;
mod page;
mod session;
mod snapshot;
mod sources;
mod storage;
mod tools;
mod traffic;
mod vue_template;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use clap::builder::BoolishValueParser;
use frontagent_mcp_kit::root::open_root;
use frontagent_mcp_kit::survey::StorageState;
use frontagent_mcp_kit::{Toolbox, run_server};
use url::Url;

use crate::access::{Access, Origin};
use crate::launch::{Engine, LaunchOptions};
use crate::session::{Web, on_page};
use crate::tools::{audit, conditions, input, logs, look, navigate, pick, screenshot, steps, survey};

#[derive(Parser)]
#[command(name = "mcp-web", version, about)]
struct Flags {
    /// The folder that file: URLs and uploads must be inside
    #[arg(env = "PROJECT_ROOT", default_value = ".")]
    root: PathBuf,
    /// [default: chromium, or firefox if only that is ready]
    #[arg(long, value_enum, ignore_case = true)]
    browser: Option<Engine>,
    /// Show the browser's window; HEADLESS=false does the same
    #[arg(long)]
    headed: bool,
    #[arg(long, env = "HEADLESS", hide = true, value_parser = BoolishValueParser::new())]
    headless: Option<bool>,
    /// Use this WebDriver server, which must offer BiDi, and start no browser here
    #[arg(long, value_name = "URL")]
    webdriver: Option<Url>,
    /// Let pages reach only these origins, such as http://localhost:5173, or localhost for any port
    #[arg(long, value_name = "ORIGIN", value_parser = Origin::parse)]
    allow_origin: Vec<Origin>,
    /// Start signed in, with the cookies and storage in this file, in Playwright's format
    #[arg(long, value_name = "FILE")]
    storage_state: Option<PathBuf>,
}

fn main() -> ExitCode {
    let Flags { root, browser, headed, headless, webdriver, allow_origin, storage_state } =
        frontagent_manual::parse();
    run_server(async {
        let root = open_root(&root)?;
        let storage =
            storage_state.map(|file| StorageState::read(&file)).transpose().map_err(anyhow::Error::msg)?;
        let headed = headed || headless == Some(false);
        let options = LaunchOptions { engine: browser, headed, webdriver, storage };
        let web = Arc::new(Web::new(Access { root, origins: allow_origin }, options));
        let served = Toolbox::new("mcp-web", web.clone())
            .tool(navigate::browser_navigate)
            .tool(on_page(look::get_page_structure))
            .tool(on_page(look::get_accessibility_tree))
            .tool(on_page(look::get_interactive_elements))
            .tool(on_page(tools::inspect::inspect_element))
            .tool(on_page(input::browser_click))
            .tool(on_page(input::browser_hover))
            .tool(on_page(input::browser_mouse))
            .tool(on_page(input::browser_type))
            .tool(on_page(input::browser_select))
            .tool(on_page(input::browser_upload))
            .tool(on_page(input::browser_press_key))
            .tool(on_page(input::browser_scroll))
            .tool(navigate::browser_resize)
            .tool(conditions::browser_emulate)
            .tool(conditions::browser_mock)
            .tool(navigate::browser_tabs)
            .tool(on_page(navigate::browser_dialog))
            .tool(navigate::browser_close)
            .tool(look::browser_wait_for_selector)
            .tool(on_page(screenshot::browser_screenshot))
            .tool(on_page(look::browser_evaluate))
            .tool(on_page(logs::get_console_messages))
            .tool(on_page(logs::get_network_requests))
            .tool(on_page(audit::audit_page))
            .end_of_list()
            .tool(survey::load_page)
            .tool(on_page(survey::survey_page))
            .tool(on_page(survey::open_control))
            .tool(on_page(survey::save_storage))
            .tool(on_page(conditions::hold_writes))
            .tool(on_page(steps::find_target))
            .tool(on_page(steps::check_expectation))
            .tool(on_page(steps::drag_element))
            .tool(on_page(pick::pick_element))
            .serve_stdio()
            .await;
        web.shut_down().await;
        served
    })
}
