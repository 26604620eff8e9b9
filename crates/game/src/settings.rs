//! What a caller may choose, beside the model.

use std::time::Duration;

use frontagent_llm::images::ImageSettings;

use crate::limits::{DEFAULT_CHECK_TIMEOUT, DEFAULT_DEADLINE, DEFAULT_GLOBAL_REPAIRS, DEFAULT_LOCAL_REPAIRS};
use crate::{Phase, Tool};

/// The purposes whose requests are stages of their own.
const OTHER_STAGES: [&str; 4] = ["consistency", "evaluate", "change", "draw"];

#[derive(Debug, Clone)]
pub struct Settings {
    pub local_repairs: usize,
    pub global_repairs: usize,
    pub deadline: Duration,
    pub check_timeout: Duration,
    pub thinking: Thinking,
    pub images: Option<ImageSettings>,
    /// A change copies the version before it to `versions/`.
    pub keeps_versions: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            local_repairs: DEFAULT_LOCAL_REPAIRS,
            global_repairs: DEFAULT_GLOBAL_REPAIRS,
            deadline: DEFAULT_DEADLINE,
            check_timeout: DEFAULT_CHECK_TIMEOUT,
            thinking: Thinking::AsSet,
            images: None,
            keeps_versions: true,
        }
    }
}

#[derive(Debug, Clone)]
pub enum Thinking {
    /// As the model's own settings say.
    AsSet,
    Everywhere(bool),
    /// On in these stages, and off in all others.
    OnlyIn(Vec<String>),
}

impl Thinking {
    /// From a list such as `gameplay_tool, Economy; evaluate`.
    pub fn only_in(list: &str) -> Result<Self, String> {
        let known: Vec<_> = (Tool::ALL.map(|tool| tool.to_string()).into_iter())
            .chain(Phase::ALL.map(|phase| phase.to_string()))
            .chain(OTHER_STAGES.map(String::from))
            .collect();
        let stage = |given: &str| {
            let name = given.to_lowercase().replace('-', "_");
            let found = known.iter().find(|known| **known == name.trim_end_matches("_tool"));
            found.cloned().ok_or_else(|| format!("names the stage `{given}`. Use {}", known.join(", ")))
        };
        let given = list.split([',', ';', '，', ' ']).filter(|given| !given.is_empty());
        given.map(stage).collect::<Result<_, _>>().map(Self::OnlyIn)
    }

    /// `tool` is the one that the request writes, if any.
    pub(crate) fn of(&self, purpose: &str, tool: Option<Tool>) -> Option<bool> {
        let names =
            tool.map_or(vec![purpose.to_owned()], |tool| vec![tool.to_string(), tool.phase().to_string()]);
        match self {
            Self::AsSet => None,
            Self::Everywhere(is_on) => Some(*is_on),
            Self::OnlyIn(stages) => Some(names.iter().any(|name| stages.contains(name))),
        }
    }
}
