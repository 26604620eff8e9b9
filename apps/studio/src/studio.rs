//! Putting the parts together. No part knows of this module: a handler names those that it needs.

use std::fs::{DirBuilder, File};
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use axum::extract::FromRef;
use frontagent_settings::Sources;

use crate::allowance::Allowance;
use crate::auth::{Accounts, Keys};
use crate::builder::Builder;
use crate::cluster::Cluster;
use crate::config::LiveConfig;
use crate::db::Db;
use crate::flags::{Flags, variable};
use crate::launcher::Launcher;
use crate::platform::Platform;
use crate::reply::Replies;
use crate::shutdown::Shutdown;

#[derive(Clone)]
pub(crate) struct Studio {
    pub(crate) platform: Arc<Platform>,
    pub(crate) accounts: Arc<Accounts>,
    pub(crate) replies: Arc<Replies>,
    pub(crate) builder: Arc<Builder>,
    _sole_use: Option<Arc<File>>,
}

impl Studio {
    pub(crate) async fn open(mut flags: Flags) -> anyhow::Result<Self> {
        let made = DirBuilder::new().recursive(true).mode(0o700).create(&flags.data);
        let data = made.and_then(|()| flags.data.canonicalize());
        flags.data =
            data.with_context(|| format!("can't use {} as the data folder", flags.data.display()))?;
        let flags = Arc::new(flags);
        let postgres_url = variable("DATABASE_URL");
        let _sole_use = if postgres_url.is_none() { Some(Arc::new(claim(&flags.data)?)) } else { None };

        let sources = Sources::load(Path::new("."), &flags.model)?;
        let environment_model = sources.ready_model().await?;
        let mut game_settings = flags.game.settings(&sources.variables, environment_model.as_ref())?;
        game_settings.keeps_versions = false;

        let db = Arc::new(Db::open(&flags.data, postgres_url).await?);
        let config = Arc::new(LiveConfig::load(db.clone(), &flags.data, environment_model).await?);
        let launcher = Arc::new(Launcher::probed(&flags).await?);
        let keys = Keys::open(&db, variable("ADMIN_KEY"), variable("JWT_SECRET")).await?;
        let accounts = Accounts { db: db.clone(), config: config.clone(), flags: flags.clone(), keys };
        let platform = Arc::new(Platform {
            cluster: Arc::new(Cluster::new(db.clone(), config.clone())),
            allowance: Arc::new(Allowance::new(db.clone(), config.clone())),
            shutdown: Shutdown::default(),
            flags,
            db,
            config,
            launcher,
        });
        Ok(Self {
            accounts: Arc::new(accounts),
            replies: Arc::new(Replies::new(platform.clone())),
            builder: Arc::new(Builder::open(platform.clone(), game_settings)?),
            platform,
            _sole_use,
        })
    }
}

/// Lets a handler take `State<Arc<Part>>`.
macro_rules! parts {
    ($($part:ty => $($field:ident).+,)*) => {$(
        impl FromRef<Studio> for Arc<$part> {
            fn from_ref(studio: &Studio) -> Self {
                studio$(.$field)+.clone()
            }
        }
    )*};
}

parts! {
    Flags => platform.flags,
    Db => platform.db,
    LiveConfig => platform.config,
    Cluster => platform.cluster,
    Allowance => platform.allowance,
    Launcher => platform.launcher,
    Accounts => accounts,
    Replies => replies,
    Builder => builder,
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
