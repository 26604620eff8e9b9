//! What the admin has set. Each process keeps a copy, and reads it anew when any of them changes it.

mod live;
mod models;

use std::path::Path;
use std::sync::Arc;

use frontagent_llm::ModelSettings;
use frontagent_skills::Library;
use serde::Deserialize;

pub(crate) use self::live::LiveConfig;
pub(crate) use self::models::{MODELS, Offered};
use crate::db::Db;
use crate::error::{Answer, Reason};
use crate::limits::{DEFAULT_USER_BUILDS, DEFAULT_USER_MIB, DEFAULT_USER_PROJECTS};
use crate::skills;

/// What the names of the rows of [`Stored`] start with.
pub(crate) const SITE: &str = "site.";
pub(crate) const BUILT_IN_PROMPT: &str = include_str!("assistant.md");

pub(crate) struct Config {
    pub(crate) stored: Stored,
    /// The default one is first.
    pub(crate) models: Vec<Arc<Offered>>,
    pub(crate) skills: Library,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Stored {
    pub(crate) name: String,
    pub(crate) github_url: String,
    pub(crate) system_prompt: String,
    pub(crate) registration_open: bool,
    pub(crate) pins_allowed: bool,
    pub(crate) attachments_allowed: bool,
    pub(crate) default_model: String,
    /// 0 for none.
    pub(crate) user_token_limit: i64,
    pub(crate) project_token_limit: i64,
    pub(crate) user_build_limit: i64,
    pub(crate) user_project_limit: i64,
    /// In MiB.
    pub(crate) user_disk_limit: i64,
    /// Empty for none.
    pub(crate) webhook_url: String,
    /// The hash of each image, so that its address changes with it.
    pub(crate) favicon: Option<String>,
    pub(crate) background: Option<String>,
}

impl Default for Stored {
    fn default() -> Self {
        Self {
            name: "FrontAgent Studio".to_owned(),
            github_url: String::new(),
            system_prompt: String::new(),
            registration_open: true,
            pins_allowed: false,
            attachments_allowed: true,
            default_model: String::new(),
            user_token_limit: 0,
            project_token_limit: 0,
            user_build_limit: DEFAULT_USER_BUILDS,
            user_project_limit: DEFAULT_USER_PROJECTS,
            user_disk_limit: DEFAULT_USER_MIB,
            webhook_url: String::new(),
            favicon: None,
            background: None,
        }
    }
}

impl Config {
    async fn load(db: &Db, data: &Path, environment: Option<&ModelSettings>) -> anyhow::Result<Self> {
        let stored: Stored = db.settings(SITE).await?;
        let mut models = models::offered(db, environment).await?;
        models.sort_by_key(|offered| offered.name != stored.default_model);
        let data = data.to_owned();
        Ok(Self {
            stored,
            models,
            skills: tokio::task::spawn_blocking(move || skills::library(&data)).await?,
        })
    }

    /// With no name, the default one.
    pub(crate) fn model(&self, name: Option<&str>) -> Answer<Arc<Offered>> {
        let found = self.models.iter().find(|offered| name.is_none_or(|name| offered.name == name));
        found.cloned().ok_or_else(|| match name {
            Some(name) if !self.models.is_empty() => Reason::UnknownModel { name: name.to_owned() }.into(),
            _ => Reason::NoModel.into(),
        })
    }
}
