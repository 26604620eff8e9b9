//! The tools of `mcp-web` that `verify` and `/pick` use. They are not listed to other clients, as their results are for a program.

use std::collections::BTreeMap;

use frontagent_text::without_bom;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::tool::tools;
use crate::web::{BrowserMock, ConsoleMessage, NetworkRequest, Visit};

tools! {
    Web:
    LoadPage: "load_page", Destructive -> Loaded;
    SurveyPage: "survey_page", ReadOnly -> Survey;
    OpenControl: "open_control", Destructive -> Opened;
    HoldWrites: "hold_writes", Additive -> ();
    SaveStorage: "save_storage", ReadOnly -> StorageState;
    FindTarget: "find_target", ReadOnly -> Vec<Target>;
    CheckExpectation: "check_expectation", ReadOnly -> Finding;
    DragElement: "drag_element", Destructive -> Visit;
    PickElement: "pick_element", ReadOnly -> Option<Picked>;
}

/// Wait until the user has clicked an element in the browser's window, or has given up.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct PickElement {}

#[derive(Debug, Serialize, Deserialize)]
pub struct Picked {
    /// Such as `ref=e12`.
    pub selector: String,
    pub url: String,
}

/// Open a URL under these conditions, and wait until the page shows its content.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct LoadPage {
    pub url: String,
    pub width: u32,
    pub height: u32,
    pub is_dark: bool,
    /// The cookies and storage to start from. With `None`, those of the last page stay.
    pub storage: Option<StorageState>,
    /// With `None`, the present ones stay.
    pub mocks: Option<Vec<BrowserMock>>,
    /// Makes the page's random numbers the same at each load.
    pub random_seed: Option<u32>,
    /// Milliseconds to wait for a page that is blank or shows only a spinner.
    pub patience: u64,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Loaded {
    /// False if its requests or its timers never paused.
    pub has_settled: bool,
    /// False if this browser can't show the dark scheme that was asked for.
    pub is_scheme_set: bool,
}

/// Report what the page shows, and what is wrong with it.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct SurveyPage {
    /// Report only the messages and requests after this `clock` of an earlier survey.
    pub since: u64,
    pub depth: Depth,
    /// The rules of axe-core to run. With `None`, all that find serious or critical faults.
    pub axe_rules: Option<Vec<String>>,
    /// Look only at what the last `open_control` brought into view.
    pub is_of_opened: bool,
    /// Read source maps, to say where each faulty element was rendered.
    pub locates: bool,
}

/// Each level includes those before it.
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd, Serialize, Deserialize, JsonSchema)]
pub enum Depth {
    /// The address, the messages and the requests.
    #[default]
    Events,
    /// The text, the links and the controls that open something.
    Content,
    Faults,
    /// Each element's box and style, and a screenshot.
    Layout,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Survey {
    pub url: String,
    pub clock: u64,
    /// Warnings and errors.
    pub messages: Vec<ConsoleMessage>,
    /// All but the scripts, styles and images that loaded well.
    pub requests: Vec<NetworkRequest>,
    pub overlay: Option<String>,
    pub is_blank: bool,
    /// It has a `main` element, which shows nothing.
    pub is_main_empty: bool,
    /// It shows little more than a spinner.
    pub is_loading: bool,
    /// A large part of it shows only a spinner, beside other content.
    pub is_panel_loading: bool,
    /// Its content, and not only a menu, says that there is no such page.
    pub says_not_found: bool,
    pub has_password_field: bool,
    /// Its styles or scripts ask which colour scheme the user prefers.
    pub has_dark_scheme: bool,
    /// The items of `localStorage` in which the app has saved its light theme, each changed to the dark one.
    pub dark_settings: Vec<StoredItem>,
    pub text: String,
    /// Whole URLs, in the page's order.
    pub links: Vec<String>,
    pub openers: Vec<Opener>,
    pub faults: Vec<ElementFault>,
    /// Why axe-core did not run.
    pub axe_failure: Option<String>,
    pub boxes: Vec<ElementBox>,
}

/// A control that may open a tab, a menu, a dialog or a disclosure.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Opener {
    /// Its role and name, such as `button "Filter"`.
    pub name: String,
    /// It is in a header, a sidebar or the like, which other pages have too.
    pub is_shared: bool,
    /// Where it and each component around it were rendered. Empty if the framework doesn't tell.
    pub origin: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ElementFault {
    /// A rule of axe-core, or `overflow`, `cut-off`, `covered`, `broken-image`, `unreadable`, `stray-value` or `key-like`.
    pub rule: String,
    pub message: String,
    /// What the rule found: the stray text, the image's address or the pair of colours.
    pub evidence: String,
    /// In pixels, for a fault that can get worse.
    pub amount: u32,
    /// Its role and name.
    pub element: String,
    /// Its place among the elements around it.
    pub path: String,
    /// Its tag and classes.
    pub signature: String,
    /// It is in a row of a list or a table.
    pub is_in_row: bool,
    /// Its faint colours are those that an installed package gives it. Only a survey that `locates` finds that out.
    pub has_stock_colours: bool,
    /// Where it and the components around it were rendered, as `FILE:line:column` or as a file alone.
    pub sources: Vec<String>,
}

/// An element that draws something.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ElementBox {
    /// Such as `heading`, `button` or `text`.
    pub kind: String,
    pub text: String,
    /// The component that rendered it, where the framework tells.
    pub component: String,
    /// X, y, width and height, on the whole page.
    pub area: [i32; 4],
    /// It is scrolled out of its panel, so no screenshot shows it.
    pub is_out_of_view: bool,
    pub style: BTreeMap<String, String>,
}

/// Close what the last call opened, and click the opener of that name. Nothing is submitted, confirmed or sent.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct OpenControl {
    pub name: String,
    /// The page never stops sending requests, so it is given only a moment to settle.
    pub is_restless: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Opened {
    /// It is gone, or something covers it.
    OutOfReach,
    Nothing,
    Something,
    /// The click led to another page.
    Elsewhere,
}

/// How the error of a call starts when the page has taken its browser with it.
pub const PAGE_IS_DEAD: &str = "The page crashed or stopped responding";

/// Until the next page loads, refuse each request that writes.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct HoldWrites {
    /// Requests that pass all the same, such as `POST /api/search`.
    pub except: Vec<String>,
}

/// Return the cookies, and what the open page's origin has stored.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct SaveStorage {}

/// In Playwright's format.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct StorageState {
    pub cookies: Vec<Cookie>,
    pub origins: Vec<OriginStorage>,
    /// The origin has data in IndexedDB too, which this doesn't hold.
    pub has_databases: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Cookie {
    pub name: String,
    pub value: String,
    pub domain: String,
    pub path: Option<String>,
    pub http_only: bool,
    pub secure: bool,
    pub same_site: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct OriginStorage {
    pub origin: String,
    pub local_storage: Vec<StoredItem>,
    pub session_storage: Vec<StoredItem>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct StoredItem {
    pub name: String,
    pub value: String,
}

impl StorageState {
    /// A page stores the items in order, so this one replaces an earlier one of its name.
    pub fn set_local(&mut self, origin: &str, item: StoredItem) {
        match self.origins.iter_mut().find(|stored| stored.origin == origin) {
            Some(stored) => stored.local_storage.push(item),
            None => self.origins.push(OriginStorage {
                origin: origin.to_owned(),
                local_storage: vec![item],
                session_storage: Vec::new(),
            }),
        }
    }

    /// The error is a sentence about the file.
    pub fn read(file: &std::path::Path) -> Result<Self, String> {
        let name = file.display();
        let text = std::fs::read_to_string(file).map_err(|error| format!("can't read {name}: {error}"))?;
        serde_json::from_str(without_bom(&text))
            .map_err(|error| format!("{name} is not a storage state in Playwright's format: {error}"))
    }
}

/// Find the elements that a person would mean by these words, the likeliest first.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct FindTarget {
    /// A control's name, an element's visible text, or `css=SELECTOR`.
    pub target: String,
    pub purpose: Purpose,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    Any,
    Typing,
    Upload,
    /// An option of an open list.
    Option,
    /// The closed button behind which a narrow page folds its navigation. The target is ignored.
    Menu,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Target {
    /// A selector for the other tools.
    pub reference: String,
    /// Empty if it was found by its text or by CSS.
    pub role: String,
    pub name: String,
    pub tag: String,
    /// Text can be typed into it.
    pub is_editable: bool,
    /// An earlier element has the same role and name.
    pub is_later: bool,
    /// The styles or the value that an expectation asked about, as the browser spells them.
    pub computed: BTreeMap<String, String>,
}

/// Say whether the page meets an expectation now.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct CheckExpectation {
    pub expectation: Expectation,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Expectation {
    /// `pattern` and `loose` are JavaScript's regular expressions. `loose` only explains a miss.
    Text {
        pattern: String,
        flags: String,
        loose: Option<String>,
        within: Option<String>,
        typed: Vec<String>,
    },
    Count {
        target: String,
        count: u32,
    },
    Style {
        target: String,
        css: BTreeMap<String, String>,
    },
    Size {
        target: String,
        width: Option<f64>,
        height: Option<f64>,
    },
    Place {
        target: String,
        relation: String,
        other: String,
    },
    State {
        target: String,
        value: Option<String>,
        flags: BTreeMap<String, bool>,
    },
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Finding {
    /// Why it doesn't hold.
    pub why_not: Option<String>,
    /// For text.
    pub sighting: Option<Sighting>,
    /// The elements that its targets came to, in order.
    pub targets: Vec<Target>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sighting {
    Text,
    /// In a label, a field's value, a frame or a shadow root.
    Name,
    /// It is in the document, and a style keeps it from view.
    Hidden,
    Nowhere,
}

/// Drag one element onto another.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct DragElement {
    pub from: String,
    pub to: String,
}
