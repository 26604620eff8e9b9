//! The user's own MCP servers, and what may run unasked. A trusted project adds to both.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use frontagent_core::external::{ToolServer, Transport};
use frontagent_text::without_bom;
use frontagent_workspace::AppSettings;
use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::trust::ProjectConfig;
use frontagent_settings::Sources;
use frontagent_settings::{Variables, beside_config, parse_toml, read_if_there};

#[derive(Default)]
pub(crate) struct Tools {
    pub(crate) servers: Vec<ToolServer>,
    pub(crate) allowed: Vec<String>,
    /// A model's browser steps may send requests that write.
    pub(crate) allows_writes: bool,
    pub(crate) warnings: Vec<String>,
}

/// Other clients' keys, such as `autoApprove`, are passed over.
#[derive(Deserialize)]
struct Entry {
    #[serde(rename = "type")]
    kind: Option<String>,
    command: Option<String>,
    #[serde(default)]
    args: Vec<Value>,
    #[serde(default)]
    env: BTreeMap<String, Value>,
    cwd: Option<String>,
    #[serde(alias = "serverUrl", alias = "httpUrl")]
    url: Option<String>,
    #[serde(default)]
    headers: BTreeMap<String, Value>,
    /// Milliseconds.
    timeout: Option<u64>,
    #[serde(default)]
    disabled: bool,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct ProjectSettings {
    #[serde(default)]
    allow: Vec<String>,
    #[serde(default)]
    app: AppSettings,
}

pub(super) fn resolve(project: &Path, sources: &Sources, withheld: &[String]) -> anyhow::Result<Tools> {
    let mut tools = Tools { allowed: sources.config.allow.clone(), ..Tools::default() };
    let mut entries = BTreeMap::new();
    if let Some(file) = beside_config("mcp.json") {
        entries = entries_in(read_if_there(&file)?.as_deref()).with_context(|| file.display().to_string())?;
    }
    // Nothing in a project that isn't trusted may stop a run.
    if let Ok(own) = ProjectConfig::read(project)
        && !own.grants().is_ok_and(|grants| grants.is_empty())
    {
        match own.is_trusted()? {
            Some(true) => {
                entries.extend(own.entries()?);
                let settings = own.parsed_settings()?;
                tools.allowed.extend(settings.allow);
                tools.allows_writes = settings.app.allow_writes;
            }
            was => tools.warnings.push(format!(
                "this project's {} {}, and is not used. `frontagent trust` allows it",
                if own.servers.is_some() { ProjectConfig::SERVERS } else { ProjectConfig::SETTINGS },
                if was.is_some() { "has changed since it was trusted" } else { "isn't trusted" }
            )),
        }
    }
    let place = Place { root: &project.canonicalize()?, variables: &sources.variables, withheld };
    for (name, entry) in entries {
        match place.transport(&entry) {
            Ok(transport) => tools.servers.push(ToolServer {
                name,
                transport,
                timeout: entry.timeout.map(Duration::from_millis),
            }),
            Err(why) => tools.warnings.push(format!("the MCP server `{name}` is left out: {why}")),
        }
    }
    Ok(tools)
}

impl ProjectConfig {
    /// What trusting it lets it do, each as a label and the config's own words.
    pub(crate) fn grants(&self) -> anyhow::Result<Vec<(&'static str, String)>> {
        let server = |(name, entry): (String, Entry)| {
            let variables = entry
                .env
                .iter()
                .filter(|(_, value)| !value.is_null())
                .map(|(name, value)| format!("{name}={}", text_of(value)));
            let headers = entry.headers.iter().map(|(name, value)| format!("({name}: {})", text_of(value)));
            let words = variables
                .chain(entry.command)
                .chain(entry.args.iter().map(text_of))
                .chain(entry.url)
                .chain(headers);
            ("Starts", format!("{name}: {}", words.collect::<Vec<_>>().join(" ")).replace('\n', "\\n"))
        };
        let settings = self.parsed_settings()?;
        let mut grants: Vec<_> = self.entries()?.into_iter().map(server).collect();
        grants.extend(settings.allow.into_iter().map(|rule| ("Allows", rule)));
        if settings.app.allow_writes {
            grants.push(("Allows", "a model's browser steps to send requests that write".to_owned()));
        }
        Ok(grants)
    }

    /// Whether it has `allow_writes`, and is trusted.
    pub(crate) fn allows_writes(&self) -> anyhow::Result<bool> {
        let asks = self.parsed_settings().is_ok_and(|settings| settings.app.allow_writes);
        Ok(asks && self.is_trusted()? == Some(true))
    }

    fn entries(&self) -> anyhow::Result<BTreeMap<String, Entry>> {
        entries_in(self.servers.as_deref()).context(Self::SERVERS)
    }

    fn parsed_settings(&self) -> anyhow::Result<ProjectSettings> {
        parse_toml(Path::new(Self::SETTINGS), self.settings.as_deref().unwrap_or_default())
    }
}

fn entries_in(text: Option<&str>) -> anyhow::Result<BTreeMap<String, Entry>> {
    let text = without_bom(text.unwrap_or_default());
    let json =
        jsonc_parser::parse_to_serde_value(text, &Default::default()).context("it is not valid JSON")?;
    let Some(fields) = json
        .as_ref()
        .map(|json| json.as_object().context("it is not a JSON object"))
        .transpose()?
        .filter(|fields| !fields.is_empty())
    else {
        return Ok(BTreeMap::new());
    };
    // VS Code says `servers`.
    let is_list =
        |key: &str| ["mcpservers", "servers"].contains(&key.to_lowercase().replace(['_', '-'], "").as_str());
    let listed = fields.iter().find(|(key, _)| is_list(key)).and_then(|(_, servers)| servers.as_object());
    let read = |(name, entry): (&String, &Value)| {
        anyhow::Ok((name.clone(), Entry::deserialize(entry).with_context(|| format!("the server `{name}`"))?))
    };
    let mut entries: BTreeMap<_, _> =
        listed.context("it has no `mcpServers` object")?.iter().map(read).collect::<Result<_, _>>()?;
    entries.retain(|_, entry| {
        !entry.disabled && !entry.command.iter().any(|command| is_own_server(command.as_ref()))
    });
    Ok(entries)
}

/// `mcp install` puts our own servers among the user's. Through there they would go round the gate.
pub(crate) fn is_own_server(command: &Path) -> bool {
    ["mcp-file", "mcp-shell", "mcp-web", "frontagent"].iter().any(|name| command.ends_with(name))
}

struct Place<'a> {
    root: &'a Path,
    variables: &'a Variables,
    withheld: &'a [String],
}

impl Place<'_> {
    fn transport(&self, entry: &Entry) -> anyhow::Result<Transport> {
        let expanded = |pairs: &BTreeMap<String, Value>| {
            pairs
                .iter()
                .filter(|(_, value)| !value.is_null())
                .map(|(name, value)| Ok((name.clone(), self.expand(&text_of(value))?)))
                .collect::<anyhow::Result<BTreeMap<_, _>>>()
        };
        Ok(match (&entry.command, &entry.url) {
            _ if entry.kind.as_ref().is_some_and(|kind| kind.eq_ignore_ascii_case("sse")) => {
                bail!(
                    "it uses the old SSE transport. Give its streamable HTTP address, which usually ends in /mcp"
                )
            }
            (Some(command), _) => Transport::Stdio {
                command: self.expand(command)?,
                arguments: entry
                    .args
                    .iter()
                    .map(|argument| self.expand(&text_of(argument)))
                    .collect::<Result<_, _>>()?,
                variables: (self.withheld.iter().map(|name| (name.clone(), None)))
                    .chain(expanded(&entry.env)?.into_iter().map(|(name, value)| (name, Some(value))))
                    .collect(),
                folder: self.root.join(self.expand(entry.cwd.as_deref().unwrap_or_default())?),
            },
            (None, Some(url)) => {
                Transport::Http { url: self.expand(url)?, headers: expanded(&entry.headers)? }
            }
            (None, None) => bail!("it has neither a `command` nor a `url`"),
        })
    }

    /// `${NAME}`, `${NAME:-default}`, and VS Code's `${env:NAME}` and `${workspaceFolder}`.
    fn expand(&self, text: &str) -> anyhow::Result<String> {
        static VARIABLE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\$\{(?:env:)?(\w+)(?::-([^}]*))?\}").expect("valid"));
        let mut unset = None;
        let expanded = VARIABLE.replace_all(text, |found: &regex::Captures| {
            let value = match &found[1] {
                "workspaceFolder" => Some(self.root.display().to_string()),
                name => self.variables.exactly(name).map(|setting| setting.value),
            };
            value
                .or(found.get(2).map(|default| default.as_str().to_owned()))
                .unwrap_or_else(|| unset.insert(found[1].to_owned()).clone())
        });
        let expanded = expanded.into_owned();
        unset.map_or(Ok(expanded), |name| Err(anyhow!("it needs the variable {name}, which is not set")))
    }
}

/// People write a port as a number.
fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
