//! The tools of `mcp-web`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::tool::tools;

tools! {
    Web:
    BrowserNavigate: "browser_navigate", Additive -> Visit;
    GetPageStructure: "get_page_structure", ReadOnly -> PageStructure;
    GetConsoleMessages: "get_console_messages", ReadOnly -> ConsoleMessages;
    BrowserScreenshot: "browser_screenshot", ReadOnly -> Screenshot;
}

/// Open a URL and wait for the page to settle. Returns its title and any console errors.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BrowserNavigate {
    pub url: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Visit {
    pub url: String,
    pub title: String,
    /// The browser's name and version.
    pub browser: String,
}

/// Outline what the page shows: landmarks, headings, text and controls.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetPageStructure {
    /// CSS selector of the part to outline
    pub selector: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct PageStructure {
    pub outline: String,
    /// Nothing that a person could see: no text, image or control.
    pub blank: bool,
    /// The text of a dev server's error overlay.
    pub overlay: Option<String>,
    pub truncated: bool,
}

/// Console messages, uncaught exceptions and failed requests since the last browser_navigate.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetConsoleMessages {
    /// The least severe level to include
    pub level: Option<Level>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Debug,
    #[serde(alias = "log")]
    Info,
    #[serde(alias = "warning")]
    Warn,
    Error,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ConsoleMessages {
    pub messages: Vec<ConsoleMessage>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ConsoleMessage {
    pub level: Level,
    pub text: String,
    /// `URL:line:column` of each stack frame, innermost first, in the code as it was served.
    pub stack: Vec<String>,
}

/// Take a PNG screenshot of the viewport, the whole page or one element.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct BrowserScreenshot {
    #[serde(default)]
    pub full_page: bool,
    /// CSS selector
    pub selector: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Screenshot {
    pub width: u32,
    pub height: u32,
}
