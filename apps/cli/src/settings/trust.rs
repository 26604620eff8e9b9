//! A project's own config counts only once the user has trusted it, and only until it changes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use frontagent_mcp_kit::file::content_hash;
use serde::{Deserialize, Serialize};

use crate::files::replace;
use frontagent_settings::{beside_config, read_if_there};

const FORMAT_VERSION: u64 = 1;

/// The files as they were read, so that what is judged is what is used.
pub(crate) struct ProjectConfig {
    root: String,
    pub(super) servers: Option<String>,
    pub(super) settings: Option<String>,
}

/// By project, the hash of its config.
#[derive(Serialize, Deserialize)]
struct Trusted {
    version: u64,
    projects: BTreeMap<String, String>,
}

impl ProjectConfig {
    pub(super) const SERVERS: &str = ".mcp.json";
    pub(super) const SETTINGS: &str = "frontagent.toml";

    pub(crate) fn read(project: &Path) -> anyhow::Result<Self> {
        Ok(Self {
            root: project.canonicalize()?.to_string_lossy().into_owned(),
            servers: read_if_there(&project.join(Self::SERVERS))?,
            settings: read_if_there(&project.join(Self::SETTINGS))?,
        })
    }

    /// `None` if it never was, and `false` if it has changed since.
    pub(crate) fn is_trusted(&self) -> anyhow::Result<Option<bool>> {
        Ok(Trusted::load()?.projects.get(&self.root).map(|hash| *hash == self.hash()))
    }

    pub(crate) fn set_trusted(&self, is_trusted: bool) -> anyhow::Result<()> {
        let (mut trusted, path) = (Trusted::load()?, Trusted::path()?);
        trusted.projects.remove(&self.root);
        trusted.projects.extend(is_trusted.then(|| (self.root.clone(), self.hash())));
        replace(&path, &serde_json::to_string_pretty(&trusted)?)
            .with_context(|| format!("can't write {}", path.display()))
    }

    fn hash(&self) -> String {
        content_hash(serde_json::json!([self.servers, self.settings]).to_string().as_bytes())
    }
}

impl Trusted {
    fn path() -> anyhow::Result<PathBuf> {
        beside_config("trusted.json").context("there is no home folder to keep trust in")
    }

    fn load() -> anyhow::Result<Self> {
        let path = Self::path()?;
        let Some(text) = read_if_there(&path)? else {
            return Ok(Self { version: FORMAT_VERSION, projects: BTreeMap::new() });
        };
        let trusted: Self = serde_json::from_str(&text).with_context(|| {
            format!("{} is damaged. Remove it, and trust each project again", path.display())
        })?;
        ensure!(
            trusted.version <= FORMAT_VERSION,
            "{} is from a newer FrontAgent. Upgrade to use it",
            path.display()
        );
        Ok(trusted)
    }
}
