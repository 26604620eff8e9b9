//! The tools of `mcp-web`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::inspection::Inspection;
use crate::tool::tools;

/// What the error of any tool holds when the browser gave up waiting for the page.
pub const PAGE_TIMED_OUT: &str = "The page didn't answer in time";

tools! {
    Web:
    BrowserNavigate: "browser_navigate", Additive -> Visit;
    GetPageStructure: "get_page_structure", ReadOnly -> PageStructure;
    GetAccessibilityTree: "get_accessibility_tree", ReadOnly -> PageStructure;
    GetInteractiveElements: "get_interactive_elements", ReadOnly -> PageStructure;
    InspectElement: "inspect_element", ReadOnly -> Inspection;
    BrowserClick: "browser_click", Destructive -> Visit;
    BrowserHover: "browser_hover", Additive -> Visit;
    BrowserMouse: "browser_mouse", Destructive -> Visit;
    BrowserType: "browser_type", Destructive -> Visit;
    BrowserSelect: "browser_select", Destructive -> Visit;
    BrowserUpload: "browser_upload", Destructive -> Visit;
    BrowserPressKey: "browser_press_key", Destructive -> Visit;
    BrowserScroll: "browser_scroll", Additive -> Visit;
    BrowserResize: "browser_resize", Additive -> Visit;
    BrowserEmulate: "browser_emulate", Additive -> Visit;
    BrowserMock: "browser_mock", Additive -> ();
    BrowserTabs: "browser_tabs", Destructive -> Tabs;
    BrowserDialog: "browser_dialog", Destructive -> Visit;
    BrowserClose: "browser_close", Destructive -> Closed;
    BrowserWaitForSelector: "browser_wait_for_selector", ReadOnly -> Visit;
    BrowserScreenshot: "browser_screenshot", ReadOnly -> Screenshot;
    BrowserEvaluate: "browser_evaluate", Destructive -> Evaluated;
    GetConsoleMessages: "get_console_messages", ReadOnly -> ConsoleMessages;
    GetNetworkRequests: "get_network_requests", ReadOnly -> NetworkRequests;
    AuditPage: "audit_page", ReadOnly -> Audit;
}

macro_rules! arguments {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        $item
    )*};
}

arguments! {
    /// Open a URL and wait for the page to settle. Returns a snapshot with refs, and any console errors.
    pub struct BrowserNavigate {
        /// Or back, forward, reload
        pub url: String,
    }

    /// Snapshot what the page shows, frames too: text, tables and controls. Any selector takes CSS or a ref from
    /// here, as ref=e12. Actions return what changed, so one is rarely needed after them.
    pub struct GetPageStructure {
        /// Only this part
        pub selector: Option<String>,
        /// Children to skip, to open what was folded
        #[serde(default)]
        pub offset: usize,
    }

    /// Why an element looks as it does: its box, the CSS rules that win with their files, and the component and line that rendered it.
    pub struct InspectElement {
        pub selector: String,
    }

    /// Snapshot what a screen reader gets: roles, names, states and descriptions, without what is aria-hidden.
    pub struct GetAccessibilityTree {
        pub selector: Option<String>,
        #[serde(default)]
        pub offset: usize,
    }

    /// List only the buttons, links and fields, with refs.
    pub struct GetInteractiveElements {
        /// buttons, links, inputs, a role, or text to look for
        pub filter: Option<String>,
        pub selector: Option<String>,
        #[serde(default)]
        pub offset: usize,
    }

    /// Click an element once it is ready. Returns what changed.
    pub struct BrowserClick {
        /// CSS, or ref=e12
        pub selector: String,
        #[serde(default)]
        pub double: bool,
        /// With the right button
        #[serde(default)]
        pub right: bool,
    }

    /// Move the pointer onto an element. Returns what changed.
    pub struct BrowserHover {
        pub selector: String,
    }

    /// Click, move or drag at a point of the viewport, for a canvas or a map. Returns what changed.
    pub struct BrowserMouse {
        #[serde(default)]
        pub action: MouseAction,
        pub x: u32,
        pub y: u32,
        /// Where a drag ends
        pub to_x: Option<u32>,
        pub to_y: Option<u32>,
    }

    /// Replace the text of a field. Returns what changed.
    pub struct BrowserType {
        pub selector: String,
        pub text: String,
        /// Then press Enter
        #[serde(default)]
        pub submit: bool,
    }

    /// Choose options of a select, by value or label.
    pub struct BrowserSelect {
        pub selector: String,
        pub values: Vec<String>,
    }

    /// Give files of the project to a file input.
    pub struct BrowserUpload {
        pub selector: String,
        pub paths: Vec<String>,
    }

    /// Press a key, such as Enter, Escape, ArrowDown, a or Shift+Tab.
    pub struct BrowserPressKey {
        pub key: String,
        /// Focus this first
        pub selector: Option<String>,
    }

    /// Scroll the page, or the panel that holds an element.
    pub struct BrowserScroll {
        #[serde(default)]
        pub direction: Direction,
        /// Pixels; one screen by default
        pub amount: Option<u32>,
        pub selector: Option<String>,
    }

    /// Set the viewport's size in CSS pixels.
    pub struct BrowserResize {
        pub width: u32,
        pub height: u32,
    }

    /// Set the user's preferences, or take the network away. What is left out stays.
    pub struct BrowserEmulate {
        pub color_scheme: Option<ColorScheme>,
        pub reduced_motion: Option<bool>,
        /// Such as de-DE
        pub locale: Option<String>,
        pub offline: Option<bool>,
    }

    /// Answer matching requests from now on, without sending them. With no arguments, clear the mocks.
    #[derive(PartialEq)]
    pub struct BrowserMock {
        /// Such as GET /api/orders*
        pub request: Option<String>,
        /// 200 by default
        pub status: Option<u16>,
        /// The body, as JSON
        // Some clients refuse an argument that has no one type. Any JSON value is taken all the same.
        #[schemars(with = "Option<String>")]
        pub json: Option<serde_json::Value>,
    }

    /// List, open, select or close tabs.
    pub struct BrowserTabs {
        #[serde(default)]
        pub action: TabAction,
        /// From the list. close defaults to the current tab
        pub index: Option<usize>,
        /// For new
        pub url: Option<String>,
    }

    /// Answer the open alert, confirm or prompt.
    pub struct BrowserDialog {
        pub accept: bool,
        /// For a prompt
        pub text: Option<String>,
    }

    /// Close the browser, and forget its cookies and storage.
    pub struct BrowserClose {}

    /// Wait until an element is visible.
    pub struct BrowserWaitForSelector {
        pub selector: String,
        /// Milliseconds, 10000 by default
        pub timeout: Option<u64>,
        /// Wait until it is hidden or gone instead
        #[serde(default)]
        pub gone: bool,
    }

    /// Take a screenshot of the viewport, the whole page or one element.
    pub struct BrowserScreenshot {
        #[serde(default)]
        pub full_page: bool,
        pub selector: Option<String>,
    }

    /// Run JavaScript in the page, and return its value as JSON. A promise is awaited, and a function is called.
    pub struct BrowserEvaluate {
        pub expression: String,
    }

    /// Console messages, uncaught exceptions and failed requests since the last browser_navigate, with source lines.
    pub struct GetConsoleMessages {
        /// The least severe level to include
        pub level: Option<Level>,
    }

    /// Requests since the last browser_navigate, with status and time.
    pub struct GetNetworkRequests {
        #[serde(default)]
        pub failed_only: bool,
    }

    /// Check the page for accessibility faults (axe-core), horizontal overflow, broken images, LCP and CLS.
    pub struct AuditPage {}
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Up,
    #[default]
    Down,
    Left,
    Right,
    Top,
    Bottom,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ColorScheme {
    Light,
    Dark,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum MouseAction {
    #[default]
    Click,
    Move,
    Drag,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TabAction {
    #[default]
    List,
    New,
    #[serde(alias = "switch")]
    Select,
    Close,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    #[serde(alias = "all")]
    Debug,
    #[serde(alias = "log")]
    Info,
    #[serde(alias = "warning")]
    Warn,
    Error,
}

/// The page after an action.
#[derive(Debug, Serialize, Deserialize)]
pub struct Visit {
    pub url: String,
    pub title: String,
    /// The browser's name and version.
    pub browser: String,
    /// While one is open, the page can't be read or used.
    pub dialog: Option<Dialog>,
    /// Those that the action brought.
    pub errors: Vec<ConsoleMessage>,
    pub overlay: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Dialog {
    pub kind: String,
    pub message: String,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct PageStructure {
    pub outline: String,
    /// Nothing that a person could see: no text, image or control.
    pub blank: bool,
    /// The text of a dev server's error overlay.
    pub overlay: Option<String>,
    pub truncated: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Tabs {
    pub tabs: Vec<Tab>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Tab {
    pub index: usize,
    pub url: String,
    pub current: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Closed {}

#[derive(Debug, Serialize, Deserialize)]
pub struct Evaluated {
    pub value: serde_json::Value,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ConsoleMessages {
    pub messages: Vec<ConsoleMessage>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ConsoleMessage {
    pub level: Level,
    pub text: String,
    /// `FILE:line:column` of each stack frame, innermost first. Where no source map tells the file, it is a URL.
    pub stack: Vec<String>,
    pub times: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct NetworkRequests {
    pub requests: Vec<NetworkRequest>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NetworkRequest {
    pub method: String,
    pub url: String,
    pub status: Option<u64>,
    /// Why there was no response.
    pub error: Option<String>,
    /// Absent while it is under way.
    pub milliseconds: Option<u64>,
    /// Such as `document`, `script` or `image`. Empty for a script's own request.
    pub destination: String,
    /// Of the response.
    pub media_type: String,
    /// A script sent it for data, to judge by its path or its `Accept` header.
    #[serde(default)]
    pub wants_data: bool,
    /// The start of what an API said when it refused a script's request.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
    /// Absent if it was sent.
    pub handling: Option<Handling>,
}

impl NetworkRequest {
    pub fn has_failed(&self) -> bool {
        self.failure().is_some()
    }

    /// Returns why it failed, if it did.
    pub fn failure(&self) -> Option<String> {
        // The browser asks for a favicon unbidden.
        if self.url.ends_with("/favicon.ico") {
            return None;
        }
        if let Some(status @ 400..) = self.status {
            return Some(status.to_string());
        }
        if self.got_page_for_data() {
            return Some("no API answered, and the server sent a page in place of data".to_owned());
        }
        // A page may abort its own requests.
        self.error.clone().filter(|error| !error.contains("ABORTED"))
    }

    /// A server for a single-page app answers every unknown path with that page, and calls it a success. A busy
    /// browser may leave the status out.
    pub fn got_page_for_data(&self) -> bool {
        self.wants_data && matches!(self.status, None | Some(200 | 304)) && self.media_type == "text/html"
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Handling {
    Mocked,
    /// It was refused, as it writes.
    Held,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Screenshot {
    /// Of all its images together.
    pub width: u32,
    pub height: u32,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Audit {
    /// Absent if axe-core couldn't run.
    pub violations: Option<Vec<Violation>>,
    pub overflow_px: u32,
    pub overflowing: Vec<String>,
    pub broken_images: Vec<String>,
    /// Absent, like `cls`, where the browser didn't measure it.
    pub lcp_ms: Option<f64>,
    pub cls: Option<f64>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Violation {
    pub rule: String,
    pub impact: String,
    pub help: String,
    pub count: usize,
    /// The first few.
    pub elements: Vec<String>,
}
