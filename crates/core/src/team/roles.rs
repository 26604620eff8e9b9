//! Roles are data: a prompt, tools, a model, and what each hands on.

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::agent::{TOOL_NAMES, WRITING_TOOLS};
use crate::limits::{DEFAULT_TEAM_ROUNDS, MAX_ROLES};

const FORMAT_VERSION: f64 = 1.0;
const LOOKING_TOOLS: usize = 6;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Team {
    /// In the order in which they work.
    pub(crate) roles: Vec<Role>,
    /// The user's own. With any, no role writes tests.
    pub tests: Vec<String>,
    /// Times that a role may hand on its code.
    pub rounds: usize,
    /// Rounds of tool calls before each of those, if not the usual number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool_rounds: Option<usize>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Role {
    pub(crate) name: String,
    pub(crate) prompt: String,
    pub(crate) tools: Vec<String>,
    pub(crate) model: Option<String>,
    /// Files and folders that it is shown at the start.
    pub(crate) reads: Vec<String>,
    pub(crate) hands_on: Vec<Output>,
    /// The file that its last words are written to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) saves_to: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Output {
    Spec,
    Notes,
    Tests,
    Code,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TeamFile {
    version: Option<serde_json::Value>,
    roles: Vec<serde_json::Value>,
}

/// What it leaves out is as in the built-in role of its name.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    name: String,
    prompt: Option<String>,
    tools: Option<Words<String>>,
    model: Option<String>,
    reads: Option<Words<String>>,
    #[serde(alias = "handsOn", alias = "hands-on")]
    hands_on: Option<Words<String>>,
    #[serde(alias = "savesTo", alias = "saves-to")]
    saves_to: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a name or a list of names")]
enum Words<T> {
    One(T),
    Many(Vec<T>),
}

impl Words<String> {
    fn list(self) -> Vec<String> {
        let words = match self {
            Self::One(text) => text.split(',').map(str::to_owned).collect(),
            Self::Many(words) => words,
        };
        words.iter().map(|word| word.trim().to_owned()).filter(|word| !word.is_empty()).collect()
    }
}

impl Team {
    /// From a `team.yaml`. With none, an architect and a coder.
    pub fn new(yaml: Option<&str>) -> Result<Self, Error> {
        let built_in = read(include_str!("team.yaml"), &[]).map_err(Error::Input)?;
        let roles = match yaml {
            Some(yaml) => read(yaml, &built_in).map_err(Error::Input)?,
            None => built_in,
        };
        Ok(Self { roles, tests: Vec::new(), rounds: DEFAULT_TEAM_ROUNDS, tool_rounds: None })
    }
}

impl Role {
    pub(crate) fn hands_on(&self, output: Output) -> bool {
        self.hands_on.contains(&output)
    }

    pub(crate) fn may_use(&self, tool: &str) -> bool {
        let names = |allowed: &String| {
            allowed.strip_suffix('*').map_or(allowed == tool, |start| tool.starts_with(start))
        };
        let may_write = self.hands_on(Output::Code) || self.hands_on(Output::Tests);
        tool == "hand_over" || self.tools.iter().any(names) && (may_write || !WRITING_TOOLS.contains(&tool))
    }
}

fn read(yaml: &str, built_in: &[Role]) -> Result<Vec<Role>, String> {
    let yaml = frontagent_sdd::clean_yaml(yaml)
        .map_err(|problem| format!("line {}: {}", problem.line, problem.message))?;
    let file: TeamFile = serde_saphyr::from_str(&yaml).map_err(|error| error.to_string())?;
    let version =
        file.version.map(|version| version.to_string().trim_matches('"').parse::<f64>()).transpose();
    if version.map_err(|_| "its `version` must be a number")? > Some(FORMAT_VERSION) {
        return Err("it is for a newer FrontAgent. Upgrade to use it".to_owned());
    }
    if file.roles.len() > MAX_ROLES {
        return Err(format!("it has {} roles, and may have {MAX_ROLES}", file.roles.len()));
    }
    let mut roles = Vec::<Role>::new();
    for (entry, number) in file.roles.into_iter().filter(|entry| !entry.is_null()).zip(1..) {
        let entry = match entry {
            serde_json::Value::String(name) => Entry { name, ..Entry::default() },
            fields => {
                serde_path_to_error::deserialize(fields).map_err(|error| format!("role {number}: {error}"))?
            }
        };
        let role = completed(entry, built_in).map_err(|why| format!("role {number}: {why}"))?;
        if roles.iter().any(|other| other.name == role.name) {
            return Err(format!("two roles are named `{}`", role.name));
        }
        roles.push(role);
    }
    match roles.iter().any(|role| role.hands_on(Output::Code)) {
        true => Ok(roles),
        false => Err("no role hands on code. Add `- coder`".to_owned()),
    }
}

fn completed(entry: Entry, built_in: &[Role]) -> Result<Role, String> {
    let name = entry.name.trim().to_lowercase();
    let usual = built_in.iter().find(|role| role.name == name);
    let output = |word: String| {
        serde_json::from_value(word.to_lowercase().into())
            .map_err(|_| format!("it can't hand on `{word}`; use spec, notes, tests or code"))
    };
    let hands_on = entry.hands_on.map(|words| words.list().into_iter().map(output).collect()).transpose()?;
    let hands_on: Vec<_> =
        hands_on.or(usual.map(|role| role.hands_on.clone())).unwrap_or(vec![Output::Notes]);
    let own_tools = entry.tools.map(Words::list);
    if let Some(unknown) = own_tools
        .iter()
        .flatten()
        .find(|tool| !TOOL_NAMES.contains(&tool.as_str()) && !tool.starts_with("mcp__"))
    {
        return Err(format!(
            "there is no tool `{unknown}`; use {}, or mcp__SERVER__TOOL",
            TOOL_NAMES.join(", ")
        ));
    }
    let plain_tools =
        || TOOL_NAMES[..LOOKING_TOOLS].iter().chain(&WRITING_TOOLS).map(|tool| (*tool).to_owned()).collect();
    Ok(Role {
        prompt: entry
            .prompt
            .or(usual.map(|role| role.prompt.clone()))
            .ok_or_else(|| format!("`{name}` is not built in, so it needs a `prompt`"))?,
        tools: own_tools.or(usual.map(|role| role.tools.clone())).unwrap_or_else(plain_tools),
        model: entry.model,
        saves_to: entry.saves_to,
        reads: entry.reads.map(Words::list).or(usual.map(|role| role.reads.clone())).unwrap_or_default(),
        hands_on,
        name,
    })
}
