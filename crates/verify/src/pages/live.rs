//! The app, kept running for a model to look at: served, signed in to and mocked as `[app]` says.
//!
//! It is served from a scratch copy, so that what a dev server generates never lands in the project unwatched.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use frontagent_mcp_kit::client::{CallError, Servers};
use frontagent_mcp_kit::survey::{Depth, LoadPage};
use frontagent_workspace::{ScratchCopy, Store, Tree, WorkspaceError};
use tempfile::TempDir;
use url::Url;

use super::browsers::Browsers;
use super::settings::Settings;
use super::site::Site;
use super::sites::{Sites, Tour};
use super::visit::{Plan, View};
use crate::context::Context;
use crate::places::{Job, Side, off_thread};
use crate::scripts::Runner;
use crate::{Options, ServerPool};

/// About the time that a dev server takes to notice that a file has changed.
const WATCH_DELAY: Duration = Duration::from_millis(250);

pub struct LiveApp {
    root: PathBuf,
    site: Site,
    browser: Arc<Servers>,
    /// It opens the first page with the app's storage and mocks.
    first_load: LoadPage,
    /// It is `None` if the server is someone else's.
    copy: Option<ServedCopy>,
    _folder: TempDir,
}

struct ServedCopy {
    project: PathBuf,
    folder: PathBuf,
    tree_id: String,
    setup_id: String,
    /// The copy holds fresh builds of other packages, which a new copying would overwrite.
    has_builds: bool,
}

impl LiveApp {
    /// The caller must stop the servers of `pool` once it is done, and also if this fails.
    pub async fn start(options: &Options, pool: &ServerPool) -> Result<Self, WorkspaceError> {
        let folder = tempfile::Builder::new().prefix("frontagent-").tempdir();
        let folder = folder.map_err(WorkspaceError::io("make a temporary folder"))?;
        let store = Store::try_open(folder.path(), &options.root)?;
        let store =
            store.ok_or_else(|| WorkspaceError::Failed("a new temporary folder is in use".to_owned()))?;
        let context = Context::open(options, pool, store).await?;
        let settings = Settings::read(&context)?;
        let table = context.guard.routes();
        let browsers = Browsers::new(&context, settings.browsers);
        let tour = Tour {
            context: &context,
            runner: &Runner::new(&context),
            settings: &settings,
            table: &table,
            browsers: &browsers,
        };
        let sites = Sites::new(tour, Job::Serve);
        let (browser, ()) = tokio::join!(browsers.start_first(), sites.start(Side::Tree));
        browser.map_err(|error| WorkspaceError::Failed(error.to_string()))?;
        let site = sites.site(Side::Tree).await;
        let site = site.map_err(|why| WorkspaceError::Failed(format!("the app can't be served: {why}")))?;

        let load = Plan::new("/", View::light(settings.widths[0]), Depth::Content).load(tour, &site);
        let mut copy = None;
        if options.server.is_none() {
            copy = Some(ServedCopy {
                project: options.root.clone(),
                folder: context.places.dev_folder(),
                tree_id: context.tree_id.clone(),
                setup_id: setup_id(&context.change.tree),
                has_builds: !context.places.builds().is_empty(),
            });
        }
        Ok(Self {
            root: options.root.clone(),
            browser: browsers.first().clone(),
            first_load: LoadPage { random_seed: None, ..load },
            site,
            copy,
            _folder: folder,
        })
    }

    /// Brings the served copy up to date. Returns false if the app must be started anew to show the change.
    pub async fn follow_project(&mut self) -> Result<bool, WorkspaceError> {
        let Some(copy) = &mut self.copy else { return Ok(true) };
        let project = copy.project.clone();
        let tree = off_thread(move || Tree::read(&project)).await;
        let tree_id = tree.id();
        if tree_id == copy.tree_id {
            return Ok(true);
        }
        if copy.has_builds || setup_id(&tree) != copy.setup_id {
            return Ok(false);
        }
        let folder = copy.folder.clone();
        off_thread(move || ScratchCopy::of(&tree, folder)).await?;
        copy.tree_id = tree_id;
        tokio::time::sleep(WATCH_DELAY).await;
        Ok(true)
    }

    /// Opens `url` as a user who has just signed in, with the mocks of `[app]`. Later pages keep both.
    pub async fn enter_in(&self, browser: &Servers, url: &Url) -> Result<(), CallError> {
        browser.call(LoadPage { url: url.to_string(), ..self.first_load.clone() }).await.map(drop)
    }

    /// Returns a second browser, whose window the user sees. The caller must stop it.
    pub fn window(&self, pool: &ServerPool) -> Arc<Servers> {
        pool.browser_in(&self.root, vec!["--headed".to_owned()])
    }

    /// Returns `url` whole if it is no page of this app.
    pub fn path_of(&self, url: &str) -> String {
        self.site.path_of(url).unwrap_or(url.to_owned())
    }

    pub fn browser(&self) -> &Servers {
        &self.browser
    }

    /// `path` may be a whole URL of this app too.
    pub fn url_of(&self, path: &str) -> Url {
        self.site.url_of(self.site.path_of(path).as_deref().unwrap_or(path))
    }

    /// Returns `text` without the server's address and the copy's folder, which mean nothing in the project.
    pub fn without_address(&self, text: &str) -> String {
        self.site.without_address(text)
    }

    pub fn sign_in_failure(&self) -> Option<&str> {
        self.site.sign_in_failure.as_deref()
    }

    /// Returns the port that its own dev server holds.
    pub fn own_port(&self) -> Option<u16> {
        self.copy.as_ref().and(self.site.url.port())
    }

    /// Returns all that its dev server has printed.
    pub async fn log(&self) -> String {
        self.site.log().await
    }
}

/// Stands for the files at the project's top, such as its manifest and configs, which a server reads only as it starts.
fn setup_id(tree: &Tree) -> String {
    let is_setup = |path: &&str| {
        let is_config = path.starts_with('.')
            || path.contains("config")
            || path.contains("lock")
            || path.starts_with("serve");
        !path.contains('/') && (is_config || ["package.json", "frontagent.toml"].contains(path))
    };
    Store::key(&Vec::from_iter(tree.paths().filter(is_setup).map(|path| (path, tree.text(path)))))
}
