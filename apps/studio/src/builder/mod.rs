//! The app builder. A project is its versions. Whatever runs its code does so on a scratch copy, in the sandbox.

mod database;
mod dev_server;
mod editing;
mod export;
mod files;
pub(crate) mod games;
pub(crate) mod hosts;
pub(crate) mod job;
mod neon;
mod packages;
pub(crate) mod previews;
mod proxy;
mod publish;
mod running;
pub(crate) mod templates;
mod tree;
mod turns;
mod webhook;

use std::sync::Arc;

use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;

use self::neon::Neon;
use self::packages::Packages;
use self::previews::Previews;
pub(crate) use self::publish::publish;
use self::running::Spare;
pub(crate) use self::running::keep_spare;
use self::tree::Scratch;
use self::turns::Turns;
use crate::blobs::{Blobs, Contents};
use crate::config::Offered;
use crate::confined::folder_bytes;
use crate::db::{StoredVersion, new_id};
use crate::error::{Answer, Reason};
use crate::launcher::Walls;
use crate::limits::{APP_MIB, KEEP_ALIVE, MAX_HEAVY_JOBS, MAX_QUERIES};
use crate::platform::Platform;
use crate::project_state::Transition;
use crate::types::Version;

pub(crate) struct Builder {
    platform: Arc<Platform>,
    game_settings: frontagent_game::Settings,
    previews: Previews,
    spare: Spare,
    packages: Packages,
    scratch: Scratch,
    neon: Option<Neon>,
    turns: Turns,
    checks: Semaphore,
    queries: Semaphore,
}

pub(crate) struct Start<'a> {
    /// Empty if the model is to name it.
    pub(crate) title: &'a str,
    pub(crate) template: &'a str,
    /// Of its first version.
    pub(crate) summary: &'a str,
    pub(crate) contents: Contents,
}

impl Builder {
    pub(crate) fn open(
        platform: Arc<Platform>,
        game_settings: frontagent_game::Settings,
    ) -> anyhow::Result<Self> {
        Ok(Self {
            previews: Previews::default(),
            spare: Spare::default(),
            packages: Packages::open(&platform.flags.data)?,
            scratch: Scratch::open()?,
            neon: Neon::from_environment()?,
            turns: Turns::new(),
            checks: Semaphore::new(MAX_HEAVY_JOBS),
            queries: Semaphore::new(MAX_QUERIES),
            platform,
            game_settings,
        })
    }

    pub(crate) fn remove_scratch(&self) {
        self.scratch.remove();
    }

    pub(crate) fn blobs(&self, project: &str) -> Blobs {
        Blobs::of_project(&self.platform.flags.data, project)
    }

    /// Returns its id.
    pub(crate) async fn create_project(&self, user: &str, start: Start<'_>) -> Answer<String> {
        let Platform { db, allowance, .. } = &*self.platform;
        allowance.ensure_project(user).await?;
        allowance.ensure_disk(user, 0).await?;
        let id = new_id();
        let files = self.blobs(&id).save(start.contents).await?;
        db.add_project(&id, user, start.title, start.template).await?;
        let shown = Version { summary: start.summary.to_owned(), ..Version::default() };
        let mut change = db.change_project(&id, 0).await?;
        let version = change.add_version(StoredVersion { shown, files, ..Default::default() }).await?.number;
        change.apply(Transition::Save { from: 0, version })?;
        change.commit().await?;
        self.measure(&id).await?;
        Ok(id)
    }

    pub(crate) async fn delete_project(&self, id: &str) -> Answer<()> {
        self.stop_job(id).await?;
        database::drop_database(self, id).await?;
        self.platform.db.delete_project(id).await?;
        self.platform.cluster.project_changed(id).await?;
        self.blobs(id).destroy().await
    }

    /// Waits a while for the project to change, unless it is past this revision already.
    pub(crate) async fn wait_for_change(&self, id: &str, revision: i64) -> Answer<()> {
        let Platform { db, cluster, shutdown, .. } = &*self.platform;
        let mut changes = cluster.project_changes.subscribe();
        if db.summary(id).await?.revision == revision {
            let change = async { while changes.recv().await.is_ok_and(|changed| changed != id) {} };
            shutdown.closing.run_until_cancelled(tokio::time::timeout(KEEP_ALIVE, change)).await;
        }
        Ok(())
    }

    /// Returns the model by this name, if work for this user can begin.
    pub(crate) async fn ready_model(
        &self,
        user: &str,
        project: Option<&str>,
        name: Option<&str>,
    ) -> Answer<Arc<Offered>> {
        let Platform { config, allowance, .. } = &*self.platform;
        let offered = config.current().model(name)?;
        self.ensure_sandbox()?;
        allowance.ensure_tokens(user, project, 1).await?;
        allowance.ensure_build(user, project).await?;
        allowance.ensure_disk(user, 0).await?;
        Ok(offered)
    }

    pub(crate) fn ensure_sandbox(&self) -> Answer<()> {
        match &self.platform.launcher.sandbox_problem {
            Some(why) => Err(Reason::NoSandbox.with_detail(why)),
            None => Ok(()),
        }
    }

    /// Stores how much its folder holds, which counts against its user's share of the disk.
    async fn measure(&self, project: &str) -> Answer<()> {
        let blobs = self.blobs(project);
        let bytes = spawn_blocking(move || folder_bytes(blobs.folder())).await?;
        Ok(self.platform.db.set_project_bytes(project, bytes).await?)
    }

    /// For whatever runs a project's code.
    fn app_walls(&self) -> Walls {
        let mut walls = self.platform.launcher.walls(APP_MIB);
        walls.shell_arguments.push(format!("--show={}", self.packages.sets.display()));
        walls
    }
}
