//! Steps for a browser, with elements named as a person would name them.

mod earlier;
mod parse;
pub(crate) mod pattern;
pub mod playwright;

use std::collections::BTreeMap;
use std::fmt;

use frontagent_mcp_kit::survey::{Sighting, Target};
use frontagent_mcp_kit::web::BrowserMock;
use serde::{Deserialize, Serialize};

pub use self::earlier::with_earlier;
pub(crate) use self::parse::parse_own;
pub use self::parse::{local_path, parse};

/// Narrower viewports count as a phone's.
const LEAST_DESKTOP_WIDTH: u32 = 600;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub action: Action,
    pub only: Option<Screen>,
}

impl Step {
    /// Returns the title of the feature that this step begins, if it begins one.
    pub fn feature(&self) -> Option<&str> {
        match &self.action {
            Action::Feature(title) => Some(title),
            _ => None,
        }
    }
}

/// A target is a control's name, an element's visible text, or `css=SELECTOR`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Action {
    /// The steps up to the next such one try this feature, on a page that is opened anew.
    Feature(String),
    Open(String),
    Click(String),
    Hover(String),
    Drag {
        target: String,
        to: String,
    },
    Type {
        field: String,
        text: Typed,
    },
    Upload {
        target: String,
        path: String,
    },
    Press(String),
    Back,
    Reload,
    Mock(BrowserMock),
    Expect {
        text: String,
        within: Option<String>,
    },
    ExpectMatch {
        pattern: String,
        within: Option<String>,
    },
    ExpectNo {
        text: String,
        within: Option<String>,
    },
    ExpectUrl(String),
    ExpectCount {
        target: String,
        count: u32,
    },
    ExpectStyle {
        target: String,
        css: BTreeMap<String, String>,
    },
    ExpectBox {
        target: String,
        width: Option<f64>,
        height: Option<f64>,
    },
    /// `relation` is `leftOf`, `rightOf`, `above`, `below` or `inside`.
    ExpectPlace {
        target: String,
        relation: String,
        other: String,
    },
    /// The flags are `focused`, `checked`, `disabled` and `expanded`.
    ExpectState {
        target: String,
        value: Option<String>,
        flags: BTreeMap<String, bool>,
    },
    /// The last action was meant to be refused.
    ExpectStatus(u16),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Typed {
    Text(String),
    /// The name of an environment variable that holds the text.
    Variable(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Screen {
    Desktop,
    Phone,
}

/// What a list of steps really did at one width.
#[derive(Clone, Serialize, Deserialize)]
pub struct Transcript {
    pub(crate) width: u32,
    pub(crate) entries: Vec<Performed>,
}

/// One step, with the elements that its words came to.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Performed {
    pub(crate) action: Action,
    pub(crate) targets: Vec<Target>,
    pub(crate) sighting: Option<Sighting>,
}

impl Screen {
    pub(crate) fn of_width(width: u32) -> Self {
        if width < LEAST_DESKTOP_WIDTH { Self::Phone } else { Self::Desktop }
    }

    pub(crate) fn name(self) -> &'static str {
        if self == Self::Desktop { "desktop" } else { "phone" }
    }

    /// In CSS pixels.
    pub(crate) fn height(self) -> u32 {
        if self == Self::Desktop { 800 } else { 844 }
    }
}

impl Action {
    pub fn is_expectation(&self) -> bool {
        !self.is_input()
            && !matches!(self, Self::Feature(_) | Self::Open(_) | Self::Mock(_) | Self::Back | Self::Reload)
    }

    /// Whether it uses the pointer or the keyboard, and so may set off a request.
    pub(crate) fn is_input(&self) -> bool {
        matches!(
            self,
            Self::Click(_)
                | Self::Hover(_)
                | Self::Drag { .. }
                | Self::Type { .. }
                | Self::Upload { .. }
                | Self::Press(_)
        )
    }
}

impl Performed {
    pub(crate) fn of(action: &Action, targets: Vec<Target>) -> Self {
        Self { action: action.clone(), targets, sighting: None }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let inside = |within: &Option<String>| {
            within.as_ref().map(|target| format!(" in \"{target}\"")).unwrap_or_default()
        };
        match self {
            Self::Feature(title) => write!(out, "feature \"{title}\""),
            Self::Open(path) => write!(out, "open {path}"),
            Self::Click(target) => write!(out, "click \"{target}\""),
            Self::Hover(target) => write!(out, "hover over \"{target}\""),
            Self::Drag { target, to } => write!(out, "drag \"{target}\" to \"{to}\""),
            Self::Type { field, text: Typed::Text(text) } => write!(out, "type \"{text}\" into \"{field}\""),
            Self::Type { field, text: Typed::Variable(name) } => write!(out, "type ${name} into \"{field}\""),
            Self::Upload { target, path } => write!(out, "upload {path} to \"{target}\""),
            Self::Press(key) => write!(out, "press {key}"),
            Self::Back => write!(out, "go back"),
            Self::Reload => write!(out, "reload"),
            Self::Mock(mock) => {
                write!(
                    out,
                    "answer {} with {}",
                    mock.request.as_deref().unwrap_or_default(),
                    mock.status.unwrap_or(200)
                )
            }
            Self::Expect { text, within } => write!(out, "expect \"{text}\"{}", inside(within)),
            Self::ExpectMatch { pattern, within } => write!(out, "expect /{pattern}/{}", inside(within)),
            Self::ExpectNo { text, within } => write!(out, "expect no \"{text}\"{}", inside(within)),
            Self::ExpectUrl(path) => write!(out, "expect to be at {path}"),
            Self::ExpectCount { target, count } => write!(out, "expect {count} of \"{target}\""),
            Self::ExpectStyle { target, css } => {
                let rules: Vec<_> =
                    css.iter().map(|(property, value)| format!("{property}: {value}")).collect();
                write!(out, "expect \"{target}\" to have {}", rules.join("; "))
            }
            Self::ExpectBox { target, width, height } => {
                let sides = [(width, "wide"), (height, "high")];
                let sizes: Vec<_> = sides
                    .iter()
                    .filter_map(|(size, side)| Some(format!("{} px {side}", (**size)?)))
                    .collect();
                write!(out, "expect \"{target}\" to be {}", sizes.join(" and "))
            }
            Self::ExpectPlace { target, relation, other } => {
                write!(out, "expect \"{target}\" {} \"{other}\"", relation.replace("Of", " of"))
            }
            Self::ExpectState { target, value, flags } => {
                let mut states: Vec<_> = value.iter().map(|value| format!("hold \"{value}\"")).collect();
                states.extend(
                    flags.iter().map(|(flag, is)| format!("be {}{flag}", if *is { "" } else { "not " })),
                );
                write!(out, "expect \"{target}\" to {}", states.join(" and "))
            }
            Self::ExpectStatus(status) => write!(out, "expect a response of {status}"),
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.action)?;
        self.only.iter().try_for_each(|screen| write!(out, " ({} only)", screen.name()))
    }
}

/// The steps of each feature, with its title. Those before the first have none.
pub fn by_feature(steps: &[Step]) -> impl Iterator<Item = (Option<&String>, &[Step])> {
    steps.chunk_by(|_, next| !matches!(next.action, Action::Feature(_))).map(|group| match &group[0].action {
        Action::Feature(title) => (Some(title), &group[1..]),
        _ => (None, group),
    })
}
