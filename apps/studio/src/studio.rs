//! What every request shares.

use std::fs::{DirBuilder, File};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::Context;
use frontagent_llm::ModelSettings;
use frontagent_mcp_kit::locked;
use frontagent_settings::Sources;
use tokio_util::sync::CancellationToken;

use crate::auth::Keys;
use crate::builder::Builder;
use crate::cluster::Cluster;
use crate::config::Config;
use crate::db::Db;
use crate::flags::Flags;
use crate::launcher::Launcher;
use crate::reply::Replies;
use crate::workspace::Workspace;

pub(crate) type Shared = Arc<Studio>;

pub(crate) struct Studio {
    pub(crate) flags: Flags,
    /// Absolute.
    pub(crate) data: PathBuf,
    pub(crate) db: Db,
    pub(crate) keys: Keys,
    pub(crate) cluster: Cluster,
    pub(crate) launcher: Arc<Launcher>,
    pub(crate) replies: Replies,
    pub(crate) builder: Builder,
    pub(crate) game_settings: frontagent_game::Settings,
    /// Cancelled once the process is told to stop.
    pub(crate) closing: CancellationToken,
    environment_model: Option<ModelSettings>,
    config: Mutex<Arc<Config>>,
    reloading: tokio::sync::Mutex<()>,
    _sole_use: Option<File>,
}

impl Studio {
    pub(crate) async fn open(flags: Flags) -> anyhow::Result<Shared> {
        let data = DirBuilder::new().recursive(true).mode(0o700).create(&flags.data);
        let data = data.and_then(|()| flags.data.canonicalize());
        let data = data.with_context(|| format!("can't use {} as the data folder", flags.data.display()))?;
        let postgres_url = variable("DATABASE_URL");
        let _sole_use = postgres_url.is_none().then(|| claim(&data)).transpose()?;
        let sources = Sources::load(Path::new("."), &flags.model)?;
        let environment_model = sources.ready_model().await?;
        let mut game_settings = flags.game.settings(&sources.variables, environment_model.as_ref())?;
        game_settings.keeps_versions = false;
        let db = Db::open(&data, postgres_url).await?;
        let config = Config::load(&db, &data, environment_model.as_ref()).await?;
        Ok(Arc::new(Self {
            launcher: Arc::new(Launcher::probed(&flags, &data).await?),
            keys: Keys::open(&db, variable("ADMIN_KEY"), variable("JWT_SECRET")).await?,
            cluster: Cluster::new(),
            replies: Replies::default(),
            builder: Builder::open(&data)?,
            closing: CancellationToken::new(),
            config: Mutex::new(Arc::new(config)),
            reloading: Default::default(),
            environment_model,
            game_settings,
            _sole_use,
            flags,
            data,
            db,
        }))
    }

    pub(crate) fn config(&self) -> Arc<Config> {
        locked(&self.config).clone()
    }

    /// One at a time, so that an older reading never replaces a newer one.
    pub(crate) async fn reload_config(&self) -> anyhow::Result<()> {
        let _turn = self.reloading.lock().await;
        let config = Config::load(&self.db, &self.data, self.environment_model.as_ref()).await?;
        *locked(&self.config) = Arc::new(config);
        Ok(())
    }

    pub(crate) fn workspace(&self, conversation: &str) -> Workspace {
        Workspace::new(&self.data, conversation)
    }
}

pub(crate) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

/// On SQLite, processes have no way to hear of each other.
fn claim(data: &Path) -> anyhow::Result<File> {
    let file = File::create(data.join("studio.lock"))
        .with_context(|| format!("can't write in {}", data.display()))?;
    file.try_lock().ok().with_context(|| {
        format!(
            "another studio is using {}. Several can share it only with PostgreSQL: set DATABASE_URL",
            data.display()
        )
    })?;
    Ok(file)
}
