//! This process's copy of the config.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use frontagent_llm::ModelSettings;
use frontagent_mcp_kit::locked;

use super::Config;
use crate::db::Db;

pub(crate) struct LiveConfig {
    db: Arc<Db>,
    data: PathBuf,
    environment_model: Option<ModelSettings>,
    current: Mutex<Arc<Config>>,
    reloading: tokio::sync::Mutex<()>,
}

impl LiveConfig {
    pub(crate) async fn load(
        db: Arc<Db>,
        data: &Path,
        environment_model: Option<ModelSettings>,
    ) -> anyhow::Result<Self> {
        let config = Config::load(&db, data, environment_model.as_ref()).await?;
        let current = Mutex::new(Arc::new(config));
        Ok(Self { db, data: data.to_owned(), environment_model, current, reloading: Default::default() })
    }

    pub(crate) fn current(&self) -> Arc<Config> {
        locked(&self.current).clone()
    }

    /// One at a time, so that an older reading never replaces a newer one.
    pub(crate) async fn reload(&self) -> anyhow::Result<()> {
        let _turn = self.reloading.lock().await;
        let config = Config::load(&self.db, &self.data, self.environment_model.as_ref()).await?;
        *locked(&self.current) = Arc::new(config);
        Ok(())
    }
}
