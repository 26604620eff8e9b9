//! The settings that the browser uses, mostly from `[app]`. They are read and checked before anything runs.

use std::collections::BTreeMap;

use frontagent_mcp_kit::survey::StorageState;
use frontagent_mcp_kit::web::BrowserMock;
use frontagent_workspace::{AppSettings, SETTINGS_FILE, StepJson, WorkspaceError};
use globset::{Glob, GlobSet, GlobSetBuilder};

use crate::context::Context;
use crate::limits::MAX_BROWSERS;
use crate::steps::{Action, Step, local_path, parse_own};

pub(crate) struct Settings {
    /// How many visit pages side by side.
    pub(super) browsers: usize,
    pub(super) widths: Vec<u32>,
    pub(super) routes: Vec<String>,
    skipped: GlobSet,
    pub(super) sign_in: Vec<Step>,
    /// The base's own steps, as a change may have altered them along with the form.
    pub(super) sign_in_on_base: Vec<Step>,
    pub(super) storage: StorageState,
    pub(super) mocks: Vec<BrowserMock>,
    pub(super) flows: BTreeMap<String, Vec<Step>>,
}

impl Settings {
    pub(crate) fn read(context: &Context) -> Result<Self, WorkspaceError> {
        let app = &context.scan.app;
        let wrong =
            |key: &str, why: String| WorkspaceError::Input(format!("{SETTINGS_FILE}, `{key}`: {why}"));
        let steps = |key: &str, steps: &[StepJson]| parse_own(steps).map_err(|why| wrong(key, why));

        let mut mocks = Vec::new();
        for step in steps("mocks", &app.mocks)? {
            let Action::Mock(mock) = step.action else {
                return Err(wrong("mocks", format!("`{step}` is no mock")));
            };
            mocks.push(mock);
        }
        let mut flows = BTreeMap::new();
        for (name, flow) in &app.flows {
            flows.insert(name.clone(), steps(&format!("flows.{name}"), flow)?);
        }
        let mut skipped = GlobSetBuilder::new();
        for pattern in &app.skip_routes {
            skipped.add(
                Glob::new(&local_path(pattern)).map_err(|error| wrong("skip_routes", error.to_string()))?,
            );
        }
        let storage =
            app.storage_state.as_ref().map(|file| StorageState::read(&context.options.root.join(file)));
        let sign_in = steps("sign_in", &app.sign_in)?;
        Ok(Self {
            sign_in_on_base: sign_in_of_base(context).unwrap_or_else(|| sign_in.clone()),
            browsers: number_of_browsers()?,
            widths: app.widths().to_vec(),
            routes: app.routes.iter().map(|route| local_path(route)).collect(),
            skipped: skipped.build().map_err(|error| wrong("skip_routes", error.to_string()))?,
            sign_in,
            storage: storage.transpose().map_err(|why| wrong("storage_state", why))?.unwrap_or_default(),
            mocks,
            flows,
        })
    }

    pub(super) fn skips(&self, path: &str) -> bool {
        self.skipped.is_match(path)
    }
}

fn number_of_browsers() -> Result<usize, WorkspaceError> {
    const VARIABLE: &str = "FRONTAGENT_VERIFY_BROWSERS";
    let given = std::env::var(VARIABLE).unwrap_or_default();
    if given.is_empty() {
        return Ok(std::thread::available_parallelism().map_or(1, usize::from).min(MAX_BROWSERS));
    }
    match given.trim().parse() {
        Ok(number @ 1..=MAX_BROWSERS) => Ok(number),
        _ => Err(WorkspaceError::Input(format!(
            "{VARIABLE} must be from 1 to {MAX_BROWSERS}, and is `{given}`"
        ))),
    }
}

fn sign_in_of_base(context: &Context) -> Option<Vec<Step>> {
    let steps = parse_own(&AppSettings::of_tree(context.change.base.as_ref()?)?.sign_in).ok()?;
    if steps.is_empty() { None } else { Some(steps) }
}
