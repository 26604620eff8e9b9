//! What the browser must confirm, with elements named as a person would name them.

use std::fmt;

use serde_json::{Map, Value};

use crate::limits::MAX_ACCEPTANCE_STEPS;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct AcceptanceStep {
    pub(crate) act: Act,
    pub(crate) only: Option<Screen>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Act {
    /// The steps up to the next such one try this feature, on a page that is opened anew.
    Feature(String),
    Open(String),
    Click(String),
    Type {
        field: String,
        text: String,
    },
    Press(String),
    Expect(String),
    ExpectNo(String),
    ExpectUrl(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Screen {
    Desktop,
    Phone,
}

impl Screen {
    pub(crate) const ALL: [Self; 2] = [Self::Desktop, Self::Phone];

    pub(crate) fn name(self) -> &'static str {
        if self == Self::Desktop { "desktop" } else { "phone" }
    }

    /// Width and height, in CSS pixels.
    pub(crate) fn size(self) -> (u32, u32) {
        if self == Self::Desktop { (1280, 800) } else { (390, 844) }
    }
}

impl Act {
    pub(crate) fn is_expectation(&self) -> bool {
        matches!(self, Self::Expect(_) | Self::ExpectNo(_) | Self::ExpectUrl(_))
    }
}

impl fmt::Display for Act {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Feature(title) => write!(out, "feature \"{title}\""),
            Self::Open(path) => write!(out, "open {path}"),
            Self::Click(name) => write!(out, "click \"{name}\""),
            Self::Type { field, text } => write!(out, "type \"{text}\" into \"{field}\""),
            Self::Press(key) => write!(out, "press {key}"),
            Self::Expect(text) => write!(out, "expect \"{text}\""),
            Self::ExpectNo(text) => write!(out, "expect no \"{text}\""),
            Self::ExpectUrl(path) => write!(out, "expect to be at {path}"),
        }
    }
}

impl fmt::Display for AcceptanceStep {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.act)?;
        self.only.iter().try_for_each(|screen| write!(out, " ({} only)", screen.name()))
    }
}

/// The error is a fault for the planner.
pub(crate) fn parse(steps: &[Map<String, Value>]) -> Result<Vec<AcceptanceStep>, String> {
    if steps.len() > MAX_ACCEPTANCE_STEPS {
        return Err(format!("there are {} acceptance steps, and may be {MAX_ACCEPTANCE_STEPS}", steps.len()));
    }
    let fault = |step: &Map<String, Value>| {
        format!(
            "the acceptance step {} is not valid. Each has one of open, click, type (with text), press, expect, expectNo or expectUrl",
            Value::Object(step.clone())
        )
    };
    steps.iter().map(|step| parse_step(step).ok_or_else(|| fault(step))).collect()
}

/// The steps of each feature, with its title. Those before the first have none.
pub(crate) fn by_feature(
    steps: &[AcceptanceStep],
) -> impl Iterator<Item = (Option<&String>, &[AcceptanceStep])> {
    steps.chunk_by(|_, next| !matches!(next.act, Act::Feature(_))).map(|group| match &group[0].act {
        Act::Feature(title) => (Some(title), &group[1..]),
        _ => (None, group),
    })
}

/// Faults for the planner, unless the steps try exactly these features.
pub(super) fn untried(features: &[String], steps: &[AcceptanceStep]) -> Vec<String> {
    let is_tried = |feature: &String| {
        by_feature(steps).any(|(title, steps)| {
            title == Some(feature) && steps.iter().any(|step| step.act.is_expectation())
        })
    };
    let missing = features.iter().filter(|feature| !is_tried(feature)).map(|feature| {
        format!(
            "\"acceptance\" needs {}, and after it steps with an expectation",
            serde_json::json!({ "feature": feature })
        )
    });
    let others = by_feature(steps).filter_map(|(title, _)| title).filter(|title| !features.contains(title));
    missing
        .chain(others.map(|title| format!("\"{title}\" is not among the features to build; leave it out")))
        .collect()
}

fn parse_step(step: &Map<String, Value>) -> Option<AcceptanceStep> {
    let text = |value: &Value| {
        value.as_str().map(str::to_owned).or_else(|| value.as_number().map(ToString::to_string))
    };
    let mut verbs =
        step.iter().filter(|(key, value)| !value.is_null() && !["text", "only"].contains(&key.as_str()));
    let (verb, subject) = verbs.next().filter(|_| verbs.next().is_none())?;
    let subject =
        text(subject).map(|subject| subject.trim().to_owned()).filter(|subject| !subject.is_empty())?;
    let act = match verb.as_str() {
        "feature" => Act::Feature(subject),
        "open" => Act::Open(local_path(&subject)),
        "click" => Act::Click(subject),
        "type" => Act::Type { field: subject, text: text(step.get("text")?)? },
        "press" => Act::Press(subject),
        "expect" => Act::Expect(subject),
        "expectNo" => Act::ExpectNo(subject),
        "expectUrl" => Act::ExpectUrl(local_path(&subject)),
        _ => return None,
    };
    let only = match step.get("only").and_then(Value::as_str).map(str::to_lowercase) {
        None => None,
        Some(name) => Some(Screen::ALL.into_iter().find(|screen| screen.name() == name)?),
    };
    Some(AcceptanceStep { act, only })
}

/// Only the project's own server is ever opened, whatever host a step names.
pub(crate) fn local_path(address: &str) -> String {
    match url::Url::parse(address).ok().filter(url::Url::has_host) {
        Some(url) => url[url::Position::BeforePath..].to_owned(),
        None => format!("/{}", address.trim_start_matches('/')),
    }
}
