//! Where a run of core happens: a copy of the project that nobody sees until it has been checked.

use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::{Arc, Weak};
use std::time::Duration;

use axum::Router;
use axum::extract::{Request, State};
use axum::response::Response;
use frontagent_core::{ApprovalRequest, Approver, Decision, FolderJournal, Host};
use frontagent_workspace::Environment;
use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::net::TcpListener;
use tokio::sync::{Mutex, SemaphorePermit};
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use super::Job;
use crate::allowance::Meter;
use crate::builder::dev_server::DevServer;
use crate::builder::tree::Tree;
use crate::builder::{Contents, Files, database, hosts, packages};
use crate::error::{Answer, no_such};
use crate::limits::RUN_STACK_BYTES;
use crate::studio::Shared;

pub(super) struct Draft {
    /// What core reads and writes. None of the project's code runs there.
    pub(super) tree: Arc<Tree>,
    /// Where its commands and its dev server run.
    stage: Arc<Tree>,
    pub(super) meter: Arc<Meter>,
    studio: Shared,
    project: String,
    server: Mutex<Option<DevServer>>,
    /// The one place that QA's browser may reach.
    address: SocketAddr,
    _serving: AbortOnDropHandle<std::io::Result<()>>,
}

impl Draft {
    /// Waits for a turn among the builds. `None` if the job is stopped first.
    pub(super) async fn in_turn<'a>(
        job: &'a Job,
        files: &Files,
    ) -> Answer<Option<(Host, Arc<Self>, SemaphorePermit<'a>)>> {
        let ready = async {
            let turn = job.studio.builder.builds.acquire().await?;
            let draft = Self::open(job, files).await?;
            Ok((draft.host(job).await, draft, turn))
        };
        job.stop.run_until_cancelled(ready).await.transpose()
    }

    pub(super) async fn open(job: &Job, files: &Files) -> Answer<Arc<Self>> {
        let (studio, project) = (job.studio.clone(), job.project.id.clone());
        let tree = studio.tree_with(studio.blobs(&project).load(files).await?).await?;
        tree.install(&studio, &[]).await?;
        let stage = studio.tree_with(Contents::new()).await?;
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let address = listener.local_addr()?;
        Ok(Arc::new_cyclic(|draft| {
            let serving = axum::serve(listener, Router::new().fallback(answer).with_state(draft.clone()));
            let _serving = AbortOnDropHandle::new(tokio::spawn(serving.into_future()));
            Self {
                tree,
                stage,
                meter: job.meter().into(),
                studio,
                project,
                server: None.into(),
                address,
                _serving,
            }
        }))
    }

    pub(super) async fn host(self: &Arc<Self>, job: &Job) -> Host {
        let mut walls = self.studio.app_walls();
        walls.shell_root = Some(self.stage.root.clone());
        walls.web_arguments.push(format!("--allow-origin=http://{}", self.address));
        // Without it the audit says that it could not run.
        let axe = packages::axe_core(&self.studio).await.unwrap_or(self.tree.private.join("no-axe-core"));
        walls.variables.push(("AXE_CORE_PATH", axe.into()));
        let mut host = Host::local(&self.tree.root, Arc::new(InSandbox));
        host.launcher = Arc::new(walls);
        host.journal = Arc::new(FolderJournal::new(self.tree.private.join("runs")));
        host.skill_folders = vec![crate::skills::folder(&self.studio.data)];
        host.cancel = job.stop.clone();
        host.environment = Some(self.clone());
        host.meter = Some(self.meter.clone());
        host.tools = database::tools(&self.studio, &self.project, &self.tree);
        host
    }

    pub(super) async fn stop_serving(&self) {
        if let Some(server) = self.server.lock().await.take() {
            server.stop().await;
        }
    }
}

async fn answer(State(draft): State<Weak<Draft>>, request: Request) -> Response {
    let answer = async |request: Request| {
        let draft = draft.upgrade().filter(|draft| {
            hosts::host_of(request.headers()).is_some_and(|host| host == *draft.address.to_string())
        });
        let draft = draft.ok_or_else(|| no_such("app"))?;
        if database::is_query(&request) {
            let queries = draft.tree.read(database::QUERIES).await.ok_or_else(|| no_such("query"))?;
            return database::answer(&draft.studio, &draft.project, &queries, request).await;
        }
        let upstream = draft.server.lock().await.as_ref().map(|server| server.upstream.clone());
        let answer = upstream.ok_or_else(|| no_such("app"))?.forward(request).await;
        answer.map_err(|_| crate::error::Code::Unavailable.because("the dev server doesn't answer"))
    };
    hosts::confined(request, answer).await
}

impl Environment for Draft {
    fn install<'a>(&'a self, packages: &'a [String]) -> BoxFuture<'a, Result<(), String>> {
        self.tree.install(&self.studio, packages).map(in_words).boxed()
    }

    fn serve(&self) -> BoxFuture<'_, Result<Url, String>> {
        let serve = async {
            self.stop_serving().await;
            self.stage.follow(&self.tree).await?;
            let server = DevServer::start(&self.studio, &self.stage).await?;
            *self.server.lock().await = Some(server);
            Ok(Url::parse(&format!("http://{}/", self.address))?)
        };
        serve.map(in_words).boxed()
    }

    fn before_command(&self) -> BoxFuture<'_, Result<(), String>> {
        let prepare = async {
            self.stage.follow(&self.tree).await?;
            for tree in [&self.tree, &self.stage] {
                let installed = tree.install(&self.studio, &[]).await;
                // The command may be the one that mends package.json, but E2B would install it as it is.
                if self.studio.launcher.is_remote() {
                    installed?;
                }
            }
            Ok(())
        };
        prepare.map(in_words).boxed()
    }

    fn after_command(&self) -> BoxFuture<'_, Result<(), String>> {
        self.tree.follow(&self.stage).map(in_words).boxed()
    }

    fn command_timeout(&self) -> Duration {
        self.studio.flags.build_timeout
    }
}

fn in_words<T>(answer: Answer<T>) -> Result<T, String> {
    answer.map_err(|refusal| refusal.error)
}

/// Whatever a run does stays in the sandbox and in its draft. Only a spec's own rule needs a person.
struct InSandbox;

impl Approver for InSandbox {
    fn decide<'a>(
        &'a self,
        request: &'a ApprovalRequest,
    ) -> Pin<Box<dyn Future<Output = Decision> + Send + 'a>> {
        let decision = match request {
            ApprovalRequest::Plan { .. } | ApprovalRequest::Command { .. } | ApprovalRequest::Tool { .. } => {
                Decision::Approved
            }
            _ => Decision::Unanswered("make that change in the editor".to_owned()),
        };
        std::future::ready(decision).boxed()
    }
}

/// On a thread of its own, as the guard computes and reads the disk between awaits.
pub(super) async fn apart<T: Send + 'static, F: Future<Output = T>>(
    work: impl FnOnce() -> F + Send + 'static,
) -> Answer<T> {
    let (runtime, (done, outcome)) = (tokio::runtime::Handle::current(), tokio::sync::oneshot::channel());
    std::thread::Builder::new()
        .stack_size(RUN_STACK_BYTES)
        .spawn(move || drop(done.send(runtime.block_on(work()))))?;
    Ok(outcome.await?)
}
