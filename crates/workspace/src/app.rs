//! The `[app]` table of `frontagent.toml`: how to run the app, and how to get into it.

use std::collections::BTreeMap;
use std::path::Path;

use frontagent_mcp_kit::monorepo::name_of;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Tree, WorkspaceError};

pub const SETTINGS_FILE: &str = "frontagent.toml";
const DEFAULT_WIDTHS: [u32; 2] = [1280, 390];

/// One step for the browser, such as `{ click = "Sign in" }`.
pub type StepJson = Map<String, Value>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AppSettings {
    pub dev: CommandSetting,
    pub preview: CommandSetting,
    pub types: CommandSetting,
    pub lint: CommandSetting,
    pub format: CommandSetting,
    pub build: CommandSetting,
    pub tests: CommandSetting,
    pub routes: Vec<String>,
    pub skip_routes: Vec<String>,
    pub sign_in: Vec<StepJson>,
    pub storage_state: Option<String>,
    pub mocks: Vec<StepJson>,
    pub flows: BTreeMap<String, Vec<StepJson>>,
    widths: Vec<u32>,
    /// It counts only in a project that the user trusts, which the caller knows.
    pub allow_writes: bool,
    pub reads: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Value")]
pub enum CommandSetting {
    /// The one that is found in the project is used.
    #[default]
    Unset,
    Off,
    Given(String),
}

impl TryFrom<Value> for CommandSetting {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match value {
            Value::Bool(false) => Ok(Self::Off),
            Value::String(command) if !command.trim().is_empty() => Ok(Self::Given(command)),
            _ => Err("this must be a command in quotes, or false for none"),
        }
    }
}

impl CommandSetting {
    pub(crate) fn or(&self, found: Option<String>) -> Option<String> {
        match self {
            Self::Unset => found,
            Self::Off => None,
            Self::Given(command) => Some(command.clone()),
        }
    }
}

impl AppSettings {
    pub fn read(root: &Path) -> Result<Self, WorkspaceError> {
        match std::fs::read_to_string(root.join(SETTINGS_FILE)) {
            Ok(text) => Self::parse(&text),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(WorkspaceError::Input(format!("can't read {SETTINGS_FILE}: {error}"))),
        }
    }

    /// Reads the settings of the package at `root`, which takes what it leaves out from those at the monorepo's `top`.
    pub(crate) fn read_in(root: &Path, top: &Path) -> Result<Self, WorkspaceError> {
        let own = Self::read(root)?;
        let Some(up) = name_of(top, root, top).filter(|up| !up.is_empty()) else { return Ok(own) };
        Ok(own.over(Self::read(top)?, &up))
    }

    /// Does the same for a tree that may be no longer on the disk. Returns `None` if its settings can't be read.
    pub fn of_tree(tree: &Tree) -> Option<Self> {
        let parse = |path: &str| Self::parse(&tree.text(path).unwrap_or_default()).ok();
        let own = parse(SETTINGS_FILE)?;
        if tree.prefix.is_empty() {
            return Some(own);
        }
        Some(own.over(parse(&tree.in_project(SETTINGS_FILE))?, tree.in_project("").trim_end_matches('/')))
    }

    /// A command is right only in its own folder, so of the top's only a `false` is taken. `up` leads to the top.
    fn over(mut self, top: Self, up: &str) -> Self {
        fn fill<T: Default + PartialEq>(own: &mut T, shared: T) {
            if *own == T::default() {
                *own = shared;
            }
        }
        for (own, shared) in [
            (&mut self.dev, &top.dev),
            (&mut self.preview, &top.preview),
            (&mut self.types, &top.types),
            (&mut self.lint, &top.lint),
            (&mut self.format, &top.format),
            (&mut self.build, &top.build),
            (&mut self.tests, &top.tests),
        ] {
            if *shared == CommandSetting::Off {
                fill(own, CommandSetting::Off);
            }
        }
        fill(&mut self.routes, top.routes);
        fill(&mut self.skip_routes, top.skip_routes);
        fill(&mut self.sign_in, top.sign_in);
        fill(
            &mut self.storage_state,
            top.storage_state.map(|file| Path::new(up).join(file).display().to_string()),
        );
        fill(&mut self.mocks, top.mocks);
        fill(&mut self.flows, top.flows);
        fill(&mut self.widths, top.widths);
        fill(&mut self.reads, top.reads);
        self
    }

    /// `text` is the whole file, whose other tables are passed over.
    pub fn parse(text: &str) -> Result<Self, WorkspaceError> {
        #[derive(Deserialize)]
        struct File {
            #[serde(default)]
            app: AppSettings,
        }
        let File { app } = toml::from_str(text).map_err(|error| {
            let line = error.span().map_or(1, |span| text[..span.start].matches('\n').count() + 1);
            WorkspaceError::Input(format!("{SETTINGS_FILE}:{line}: {}", error.message()))
        })?;
        if let Some(width) = app.widths.iter().find(|width| !(200..=4_000).contains(*width)) {
            return Err(WorkspaceError::Input(format!(
                "{SETTINGS_FILE}: a width must be from 200 to 4000, not {width}"
            )));
        }
        Ok(app)
    }

    pub fn widths(&self) -> &[u32] {
        if self.widths.is_empty() { &DEFAULT_WIDTHS } else { &self.widths }
    }

    /// The environment variables whose values the steps type.
    pub fn variable_names(&self) -> impl Iterator<Item = &str> {
        let fields = self.sign_in.iter().chain(self.flows.values().flatten()).flatten();
        fields
            .filter(|(key, _)| key.eq_ignore_ascii_case("env"))
            .filter_map(|(_, name)| Some(name.as_str()?.trim()))
    }

    /// Each way in which these settings check less than `base` did, as the end of a sentence.
    pub fn loosened_since(&self, base: &Self) -> Vec<String> {
        let mut loosened = Vec::new();
        for ((name, now), (_, then)) in self.checks().into_iter().zip(base.checks()) {
            match now {
                _ if now == then || *then == CommandSetting::Off => {}
                CommandSetting::Off => loosened.push(format!("`{name}` is switched off")),
                _ => loosened.push(format!("`{name}` is another command")),
            }
        }
        for route in missing(&base.routes, &self.routes) {
            loosened.push(format!("`routes` no longer has {route}"));
        }
        for route in missing(&self.skip_routes, &base.skip_routes) {
            loosened.push(format!("`skip_routes` now has {route}"));
        }
        for width in missing(base.widths(), self.widths()) {
            loosened.push(format!("`widths` no longer has {width}"));
        }
        for request in missing(&self.reads, &base.reads) {
            loosened.push(format!("`reads` now has {request}"));
        }
        for (name, steps) in &base.flows {
            match self.flows.get(name) {
                None => loosened.push(format!("`flows.{name}` is gone")),
                Some(now) if missing(steps, now).next().is_some() => {
                    loosened.push(format!("`flows.{name}` has lost a step"))
                }
                Some(_) => {}
            }
        }
        let others = [
            (missing(&self.mocks, &base.mocks).next().is_some(), "`mocks` has a new or changed mock"),
            (missing(&base.sign_in, &self.sign_in).next().is_some(), "`sign_in` has lost a step"),
            (base.storage_state.is_some() && self.storage_state.is_none(), "`storage_state` is gone"),
            (self.allow_writes && !base.allow_writes, "`allow_writes` is switched on"),
        ];
        loosened.extend(others.into_iter().filter(|(is_so, _)| *is_so).map(|(_, what)| what.to_owned()));
        loosened
    }

    fn checks(&self) -> [(&'static str, &CommandSetting); 6] {
        [
            ("dev", &self.dev),
            ("preview", &self.preview),
            ("types", &self.types),
            ("lint", &self.lint),
            ("build", &self.build),
            ("tests", &self.tests),
        ]
    }
}

/// Those of `items` that `others` lacks.
fn missing<'a, T: PartialEq>(items: &'a [T], others: &'a [T]) -> impl Iterator<Item = &'a T> {
    items.iter().filter(|item| !others.contains(item))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_read_as_people_save_it_and_a_mistake_names_its_line() {
        let clean = "allow = ['npm test']\n[app]\nlint = false\ndev = 'npm start'\nwidths = [800]\n";
        let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        let settings = AppSettings::parse(&saved).unwrap();
        assert_eq!(settings, AppSettings::parse(clean).unwrap());
        assert_eq!((settings.widths(), &settings.lint), (&[800][..], &CommandSetting::Off));
        for (text, told) in [
            ("[app]\nsignin = []", "frontagent.toml:2: unknown field `signin`"),
            ("[app]\n\nlint = true", "frontagent.toml:3: this must be a command"),
            ("[app]\nwidths = [0]", "from 200 to 4000"),
        ] {
            frontagent_testkit::assert_has(AppSettings::parse(text).unwrap_err().to_string(), told);
        }
    }

    #[test]
    fn each_setting_that_checks_less_is_named() {
        let parse = |text: &str| AppSettings::parse(&format!("[app]\n{text}")).unwrap();
        let strict = parse("routes = ['/a']\nflows.pay = [{ open = '/' }]");
        let loose = parse("tests = false\nskip_routes = ['/b']\nwidths = [1280]");
        assert_eq!(
            loose.loosened_since(&strict),
            [
                "`tests` is switched off",
                "`routes` no longer has /a",
                "`skip_routes` now has /b",
                "`widths` no longer has 390",
                "`flows.pay` is gone"
            ]
        );
        assert_eq!(strict.loosened_since(&loose), [""; 0]);
    }
}
