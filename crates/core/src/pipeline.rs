//! A run whose steps are another crate's, such as the design of a game. It has a run's model, budget, journal
//! and servers.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use frontagent_llm::{ModelError, Reply, Request};
use frontagent_mcp_kit::client::{Server, Servers};
use frontagent_verify::{server, shell};
use serde::Serialize;
use url::Url;

use crate::journal::{Ledger, Note};
use crate::lock::ProjectLock;
use crate::model::Model;
use crate::session::Session;
use crate::{Error, Event, FolderJournal, Host, RunOptions, Usage};

pub struct Pipeline {
    session: Session,
    _lock: ProjectLock,
}

impl Pipeline {
    /// Holds the lock of `home`, and keeps its journal there, apart from the project's runs.
    pub async fn open(mut host: Host, options: RunOptions, home: &Path) -> Result<Self, Error> {
        let lock = ProjectLock::take(home).await?;
        host.journal = Arc::new(FolderJournal::new(home.join(".frontagent/journals")));
        let ledger = Arc::new(Ledger::new(&host, true));
        let session = Session::open(host, options, ledger)?;
        session.ledger.begin(&session.options)?;
        Ok(Self { session, _lock: lock })
    }

    /// Until it is cancelled. Then no process of it is left.
    pub async fn carry_out<T>(&self, work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
        let outcome = self.session.until_cancelled(work).await;
        self.session.servers.stop_all().await;
        outcome
    }

    pub fn model(&self) -> Result<&Model, Error> {
        self.session.model()
    }

    /// The inner error is the endpoint's. `attempt` counts from 0.
    pub async fn ask(&self, request: Request, attempt: usize) -> Result<Result<Reply, ModelError>, Error> {
        self.session.try_model(request, attempt).await
    }

    /// `news` must be an object.
    pub fn tell(&self, news: &impl Serialize) -> Result<(), Error> {
        let news = serde_json::to_value(news).and_then(serde_json::from_value);
        self.session.emit(Event::Game { news: news.map_err(|error| Error::Stopped(error.to_string()))? })
    }

    pub fn notice(&self, message: impl Into<String>) -> Result<(), Error> {
        self.session.notice(message)
    }

    /// Keeps a file with the journal, and says where.
    pub fn attach(&self, name: &str, bytes: &[u8]) -> Result<PathBuf, Error> {
        let kept = self.session.ledger.attach(name, bytes);
        kept.map_err(|error| Error::Stopped(format!("can't keep {name} with the journal: {error}")))
    }

    pub fn usage(&self) -> Usage {
        self.session.progress().usage
    }

    pub fn servers(&self) -> &Servers {
        &self.session.servers
    }

    /// Installs what is missing, and starts the project's dev server anew.
    pub async fn serve(&self) -> Result<Url, Error> {
        let session = &self.session;
        if let Some(venue) = &session.host.venue {
            return venue.serve().await.map_err(Error::Failed);
        }
        session.servers.stop(Server::Shell).await;
        session.refresh();
        let scan = session.scan();
        let dev = scan.dev.ok_or_else(|| Error::Input("package.json has no dev script".to_owned()))?;
        if scan.is_installed {
            session.approve_checks(&[&dev]).await?;
        } else {
            session.approve_checks(&[&scan.install, &dev]).await?;
            session.ledger.note(Note::Installing { command: Some(scan.install.clone()) })?;
            let state = session.run_check_command(&session.disk_turn().await, &scan.install).await?;
            session.ledger.note(Note::Installing { command: None })?;
            if let Some(why) = shell::failure(&scan.install, &state) {
                return Err(Error::Failed(why));
            }
        }
        let running = server::start(&session.servers, "", &dev, scan.dev_port).await;
        Ok(running.map_err(Error::Failed)?.url)
    }
}
