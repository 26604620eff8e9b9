//! An MCP server for a real browser. The browser starts on first use and ends with the server.

mod bidi;
mod browser;
mod console;
mod driver;
mod install;
mod limits;
mod tools;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Context;
use clap::Parser;
use clap::builder::BoolishValueParser;
use frontagent_mcp_kit::{Toolbox, run_server};
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

use crate::browser::Browser;

#[derive(Parser)]
#[command(name = "mcp-web", version, about)]
struct Flags {
    /// The folder that file: URLs must be inside
    #[arg(env = "PROJECT_ROOT", default_value = ".")]
    root: PathBuf,
    /// Show the browser's window; HEADLESS=false does the same
    #[arg(long)]
    headed: bool,
    #[arg(long, env = "HEADLESS", hide = true, value_parser = BoolishValueParser::new())]
    headless: Option<bool>,
}

struct Web {
    root: PathBuf,
    headed: bool,
    /// There is one page, so calls take turns.
    browser: Mutex<Option<Browser>>,
    closing: CancellationToken,
}

fn main() -> ExitCode {
    let Flags { root, headed, headless } = Flags::parse();
    run_server(async {
        let web = Arc::new(Web {
            root: root.canonicalize().with_context(|| format!("can't open the root {}", root.display()))?,
            headed: headed || headless == Some(false),
            browser: Mutex::default(),
            closing: CancellationToken::new(),
        });
        let served = Toolbox::new("mcp-web", web.clone())
            .tool(tools::browser_navigate)
            .tool(tools::get_page_structure)
            .tool(tools::get_console_messages)
            .tool(tools::browser_screenshot)
            .serve_stdio()
            .await;
        web.closing.cancel();
        drop(web.browser.lock().await.take());
        served
    })
}
