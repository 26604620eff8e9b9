//! Where a run of core happens: a copy of the project that nobody sees until it has been checked.

use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::{Arc, Weak};
use std::time::Duration;

use axum::Router;
use axum::extract::{Request, State};
use axum::response::Response;
use frontagent_core::{ApprovalRequest, Approver, Decision, FolderJournal, Host};
use frontagent_text::shorten;
use frontagent_workspace::Environment;
use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::net::TcpListener;
use tokio::sync::Mutex;
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use super::Job;
use super::checkpoint::{Checkpoint, RUNS};
use super::meter::Meter;
use crate::blobs::Files;
use crate::builder::dev_server::DevServer;
use crate::builder::tree::Tree;
use crate::builder::turns::Turn;
use crate::builder::{Builder, database, hosts, packages};
use crate::error::{Answer, Reason, Refusal, Thing, no_such};
use crate::limits::{MAX_PROBLEM_BYTES, RUN_STACK_BYTES};

pub(super) struct Draft {
    /// What core reads and writes. None of the project's code runs there.
    pub(super) tree: Arc<Tree>,
    /// Where its commands and its dev server run.
    stage: Arc<Tree>,
    pub(super) meter: Arc<Meter>,
    /// Why its packages could not be installed, if so.
    pub(super) install_problem: Option<Refusal>,
    builder: Arc<Builder>,
    project: String,
    server: Mutex<Option<DevServer>>,
    /// The one place that QA's browser may reach.
    address: SocketAddr,
    _serving: AbortOnDropHandle<std::io::Result<()>>,
}

impl Draft {
    /// Waits for a turn among the builds. Returns `None` if the job is stopped first.
    pub(super) async fn in_turn(
        job: &Job,
        base: &Files,
        checkpoint: Option<&Checkpoint>,
    ) -> Answer<Option<(Host, Arc<Self>, Turn)>> {
        let ready = async {
            let turn = job.builder.turns.take(&job.account.id).await?;
            let draft = Self::open(job, base, checkpoint).await?;
            Ok((draft.host(job).await, draft, turn))
        };
        job.stop.run_until_cancelled(ready).await.transpose()
    }

    /// It has the files of `checkpoint` if that has been saved, and otherwise those of `base`.
    async fn open(job: &Job, base: &Files, checkpoint: Option<&Checkpoint>) -> Answer<Arc<Self>> {
        let builder = job.builder.clone();
        let project = job.project.id.clone();
        let saved = match checkpoint {
            Some(checkpoint) => checkpoint.load().await?,
            None => None,
        };
        let contents = match &saved {
            Some(saved) => saved.project.clone(),
            None => builder.blobs(&project).load(base).await?,
        };
        let stage = builder.tree_with(contents.clone()).await?;
        let tree = builder.tree_with(contents).await?;
        if let Some(saved) = saved {
            saved.restore_journal(&tree).await?;
        }
        let install_problem = tree.install(&builder, &[]).await.err();
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let address = listener.local_addr()?;
        Ok(Arc::new_cyclic(|draft| {
            let serving = axum::serve(listener, Router::new().fallback(answer).with_state(draft.clone()));
            Self {
                tree,
                stage,
                meter: job.meter().into(),
                install_problem,
                builder,
                project,
                server: None.into(),
                address,
                _serving: AbortOnDropHandle::new(tokio::spawn(serving.into_future())),
            }
        }))
    }

    async fn host(self: &Arc<Self>, job: &Job) -> Host {
        let mut walls = self.builder.app_walls();
        walls.shell_root = Some(self.stage.root.clone());
        walls.web_arguments.push(format!("--allow-origin=http://{}", self.address));
        // Without it the audit says that it could not run.
        let axe = packages::axe_core(&self.builder).await.unwrap_or(self.tree.private.join("no-axe-core"));
        walls.variables.push(("AXE_CORE_PATH", axe.into()));
        let mut host = Host::local(&self.tree.root, Arc::new(InSandbox));
        host.launcher = Arc::new(walls);
        host.journal = Arc::new(FolderJournal::new(self.tree.private.join(RUNS)));
        host.skill_folders = vec![crate::skills::folder(&self.builder.platform.flags.data)];
        host.cancel = job.stop.clone();
        host.environment = Some(self.clone());
        host.meter = Some(self.meter.clone());
        host.tools = database::tools(&self.builder, &self.project, &self.tree);
        host
    }

    /// Returns the failure that core has put in these words.
    pub(super) fn explain(&self, why: &str) -> Refusal {
        if self.meter.is_quoted_in(why) {
            return Reason::ModelUnusable.with_detail(why);
        }
        Reason::WorkFailed { why: shorten(why, MAX_PROBLEM_BYTES) }.with_detail(why)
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
        let draft = draft.ok_or_else(|| no_such(Thing::App))?;
        if database::is_query(&request) {
            let queries = draft.tree.read(database::QUERIES).await.ok_or_else(|| no_such(Thing::Query))?;
            return database::answer(&draft.builder, &draft.project, &queries, request).await;
        }
        let upstream = draft.server.lock().await.as_ref().map(|server| server.upstream.clone());
        let answer = upstream.ok_or_else(|| no_such(Thing::App))?.forward(request).await;
        answer.map_err(|_| Reason::PreviewUnreachable.into())
    };
    hosts::confined(request, answer).await
}

impl Environment for Draft {
    fn install<'a>(&'a self, packages: &'a [String]) -> BoxFuture<'a, Result<(), String>> {
        self.tree.install(&self.builder, packages).map(in_words).boxed()
    }

    fn serve(&self) -> BoxFuture<'_, Result<Url, String>> {
        let serve = async {
            self.stop_serving().await;
            self.stage.follow(&self.tree).await?;
            let server = DevServer::start(&self.builder, &self.stage).await?;
            *self.server.lock().await = Some(server);
            Ok(Url::parse(&format!("http://{}/", self.address))?)
        };
        serve.map(in_words).boxed()
    }

    fn before_command(&self) -> BoxFuture<'_, Result<(), String>> {
        let prepare = async {
            self.stage.follow(&self.tree).await?;
            for tree in [&self.tree, &self.stage] {
                let installed = tree.install(&self.builder, &[]).await;
                // The command may be the one that mends package.json, but E2B would install it as it is.
                if self.builder.platform.launcher.is_remote() {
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
        self.builder.platform.flags.build_timeout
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
