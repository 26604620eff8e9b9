//! Reading a `team.yaml`.

use serde::Deserialize;

use crate::Error;
use crate::limits::{DEFAULT_TEAM_ROUNDS, MAX_ROLES};
use crate::roles::{Output, Role, Team};
use crate::tools::{self, EDITING, LOOKING, is_browser_tool};

const FORMAT_VERSION: f64 = 1.0;
/// In a role's list of tools, it stands for all those of the browser.
pub(super) const BROWSER: &str = "browser";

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

/// Reads a `team.yaml`. With none, the team is an architect and a coder.
pub fn from_yaml(yaml: Option<&str>) -> Result<Team, Error> {
    let built_in = read(include_str!("team.yaml"), &[]).map_err(Error::Input)?;
    let roles = match yaml {
        Some(yaml) => read(yaml, &built_in).map_err(Error::Input)?,
        None => built_in,
    };
    Ok(Team { roles, tests: Vec::new(), rounds: DEFAULT_TEAM_ROUNDS, may_answer: false })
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
    if !roles.iter().any(|role| role.hands_on(Output::Code)) {
        return Err("no role hands on code. Add `- coder`".to_owned());
    }
    Ok(roles)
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
    for tool in own_tools.iter().flatten() {
        check_tool_name(tool)?;
    }
    let plain_tools =
        || LOOKING.iter().chain(&EDITING).chain(&[BROWSER]).map(|tool| (*tool).to_owned()).collect();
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

fn check_tool_name(name: &str) -> Result<(), String> {
    let built_in = tools::built_in();
    let mut names = built_in.names();
    if name == BROWSER || name.starts_with("mcp__") || names.contains(&name) {
        return Ok(());
    }
    names.retain(|name| !is_browser_tool(name) && !["submit_plan", "hand_over"].contains(name));
    Err(format!("there is no tool `{name}`; use {}, {BROWSER}, or mcp__SERVER__TOOL", names.join(", ")))
}
