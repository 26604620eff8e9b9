//! The app builder. A project is its versions. Whatever runs its code does so on a scratch copy, in the sandbox.

mod database;
mod dev_server;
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
mod webhook;

use std::path::Path;
use std::sync::Arc;

use frontagent_core::CheckOptions;
use tokio::sync::{Semaphore, broadcast};

pub(crate) use self::database::drop_database;
pub(crate) use self::files::{Blobs, Contents, Files, ensure_fit, ensure_plain_path, text_in};
use self::job::Jobs;
use self::neon::Neon;
use self::packages::Packages;
use self::previews::Previews;
pub(crate) use self::publish::publish;
use self::running::Spare;
pub(crate) use self::running::keep_spare;
use self::tree::Scratch;
use crate::cluster::Signal;
use crate::config::Offered;
use crate::error::{Answer, Code};
use crate::launcher::Walls;
use crate::limits::{APP_MIB, MAX_BUILDS, MAX_HEAVY_JOBS, MAX_QUERIES};
use crate::studio::{Shared, Studio};
use crate::types::Finding;

pub(crate) struct Builder {
    /// Names each project that changes, in any process.
    pub(crate) changes: broadcast::Sender<String>,
    pub(crate) jobs: Jobs,
    previews: Previews,
    spare: Spare,
    packages: Packages,
    scratch: Scratch,
    neon: Option<Neon>,
    builds: Semaphore,
    checks: Semaphore,
    queries: Semaphore,
}

impl Builder {
    pub(crate) fn open(data: &Path) -> anyhow::Result<Self> {
        Ok(Self {
            changes: broadcast::Sender::new(1_024),
            jobs: Jobs::default(),
            previews: Previews::default(),
            spare: Spare::default(),
            packages: Packages::open(data)?,
            scratch: Scratch::open()?,
            neon: Neon::from_environment()?,
            builds: Semaphore::new(MAX_BUILDS),
            checks: Semaphore::new(MAX_HEAVY_JOBS),
            queries: Semaphore::new(MAX_QUERIES),
        })
    }

    pub(crate) fn remove_scratch(&self) {
        self.scratch.remove();
    }
}

impl Studio {
    pub(crate) fn blobs(&self, project: &str) -> Blobs {
        Blobs::new(&self.data, project)
    }

    pub(crate) async fn project_changed(&self, project: &str) -> Answer<()> {
        Ok(self.announce(Signal::Project(project.to_owned())).await?)
    }

    /// The model by this name, if work for this user can begin.
    pub(crate) async fn ready_model(
        &self,
        user: &str,
        project: Option<&str>,
        name: Option<&str>,
    ) -> Answer<Arc<Offered>> {
        let offered = self.config().model(name)?;
        self.ensure_sandbox()?;
        self.ensure_allowance(user, project, 1).await.map(|()| offered)
    }

    fn ensure_sandbox(&self) -> Answer<()> {
        let problem = self.launcher.sandbox_problem.as_ref();
        problem
            .map_or(Ok(()), |why| Err(Code::NoSandbox.because(format!("apps run only in a sandbox: {why}"))))
    }

    /// For whatever runs a project's code.
    fn app_walls(&self) -> Walls {
        let mut walls = self.launcher.walls(APP_MIB);
        walls.shell_arguments.push(format!("--show={}", self.builder.packages.sets.display()));
        walls
    }
}

/// The guard's word on the file at `path`, if it held `text`.
pub(crate) async fn check(
    studio: &Shared,
    project: &str,
    files: &Files,
    path: String,
    text: String,
) -> Answer<Vec<Finding>> {
    let _turn = studio.builder.checks.acquire().await?;
    let mut contents = studio.blobs(project).load(files).await?;
    contents.insert(path.clone(), text.into());
    let tree = studio.tree_with(contents).await?;
    // The guard reads a project without its packages too, and says less.
    if let Ok(set) = tree.installed_packages(studio).await {
        tree.link(&set).await?;
    }
    let mut options = CheckOptions::default();
    options.paths = vec![path.into()];
    let report = tokio::task::spawn_blocking(move || frontagent_core::check(&tree.root, &options)).await?;
    Ok(report
        .map_err(|error| Code::BadInput.because(error))?
        .diagnostics
        .into_iter()
        .map(Finding::from)
        .collect())
}

impl From<frontagent_core::Diagnostic> for Finding {
    fn from(found: frontagent_core::Diagnostic) -> Self {
        let is_error = found.is_error();
        Self {
            file: found.file,
            line: found.line,
            column: found.column,
            is_error,
            message: found.message,
            help: found.help,
        }
    }
}
