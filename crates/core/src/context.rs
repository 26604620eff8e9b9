//! What the parts of one piece of work share: the project, the journal, the user and the model.
//! It does no work itself. Each part is a function or a small type that takes it.

use std::sync::{Arc, OnceLock};

use frontagent_llm::{Client, Model, Secrets, TokenBudget};
use frontagent_skills::Library;
use frontagent_verify::ServerPool;
use frontagent_workspace::{Project, Workspace, WorkspaceOptions};

use crate::app::App;
use crate::external::ExternalTool;
use crate::limits::{LEAST_ROUNDS, MOST_ROUNDS, TOKENS_PER_ROUND};
pub use crate::log::RunLog;
use crate::user::{Grants, User};
use crate::{Check, Error, Event, Host, RunOptions, TaskType};

pub struct Context {
    pub host: Host,
    pub options: RunOptions,
    pub log: RunLog,
    pub workspace: Workspace,
    pub(crate) user: User,
    pub(crate) lasting: Lasting,
    /// The servers that the checks start for themselves.
    pub(crate) check_servers: ServerPool,
    model: Option<Model>,
    secrets: OnceLock<Arc<Secrets>>,
    library: OnceLock<Library>,
    external_tools: tokio::sync::OnceCell<Vec<Arc<dyn ExternalTool>>>,
}

/// What a chat keeps from turn to turn.
#[derive(Clone)]
pub(crate) struct Lasting {
    /// It remembers what the endpoint has refused.
    pub(crate) client: Option<Arc<Client>>,
    pub(crate) app: Arc<App>,
    grants: Arc<tokio::sync::Mutex<Grants>>,
}

impl Lasting {
    pub(crate) fn new(host: &Host, options: &RunOptions) -> Result<Self, Error> {
        Ok(Self { client: client_for(host, options)?, app: App::new(host, options), grants: Arc::default() })
    }
}

pub(crate) fn client_for(host: &Host, options: &RunOptions) -> Result<Option<Arc<Client>>, Error> {
    let Some(settings) = &options.model else { return Ok(None) };
    // It may outlive a journal, so its notices go straight to the listener.
    let listener = host.on_event.clone();
    let on_notice = move |message: &str| listener(&Event::Notice { message: message.to_owned() });
    Ok(Some(Arc::new(Client::new(settings, on_notice)?)))
}

impl Context {
    pub fn open(host: Host, options: RunOptions, log: RunLog) -> Result<Self, Error> {
        let lasting = Lasting::new(&host, &options)?;
        Self::open_with(host, options, log, lasting)
    }

    pub(crate) fn open_with(
        host: Host,
        options: RunOptions,
        log: RunLog,
        lasting: Lasting,
    ) -> Result<Self, Error> {
        let project = Project::open(&host.project, options.sdd.as_deref())?;
        let workspace_options = WorkspaceOptions {
            launcher: host.launcher.clone(),
            shell_arguments: options.shell_arguments(),
            package_manager: options.package_manager.clone(),
            environment: host.environment.clone(),
            dry_run: options.dry_run,
        };
        let workspace = Workspace::open(project, log.journal.clone(), workspace_options)?;
        let mut context = Self {
            user: User::new(&host, log.clone(), lasting.grants.clone()),
            check_servers: ServerPool::new(
                host.launcher.clone(),
                options.shell_arguments(),
                Some(workspace.lifeline()),
            ),
            model: None,
            secrets: OnceLock::new(),
            library: OnceLock::new(),
            external_tools: Default::default(),
            host,
            options,
            log,
            workspace,
            lasting,
        };
        if let Some(client) = context.lasting.client.clone() {
            let log = context.log.clone();
            let model = Model::new(client, context.secrets().clone(), move |request, event| {
                log.hear_model(request, event)
            });
            let model = model.with_budget(context.options.budget, context.log.usage());
            context.model = Some(model.with_meter(context.host.meter.clone()));
        }
        Ok(context)
    }

    pub(crate) fn project(&self) -> &Project {
        &self.workspace.project
    }

    pub fn model(&self) -> Result<&Model, Error> {
        self.model.as_ref().ok_or(Error::NoModel)
    }

    /// Returns one of `parts` equal parts of the model's context. With no model, nothing fits.
    pub(crate) fn budget(&self, parts: usize) -> TokenBudget {
        TokenBudget::new(self.context_tokens() / parts)
    }

    pub(crate) fn context_tokens(&self) -> usize {
        self.model.as_ref().map_or(0, |model| model.client.context_tokens())
    }

    pub(crate) fn max_rounds(&self) -> usize {
        let for_model = (self.context_tokens() / TOKENS_PER_ROUND).clamp(LEAST_ROUNDS, MOST_ROUNDS);
        self.options.max_rounds.unwrap_or(for_model)
    }

    pub(crate) fn sees_images(&self, purpose: &str) -> bool {
        self.model.as_ref().is_some_and(|model| model.client.sees_images(purpose))
    }

    pub(crate) fn secrets(&self) -> &Arc<Secrets> {
        self.secrets.get_or_init(|| Arc::new(secrets_of(self.project(), &self.host, &self.options)))
    }

    /// Call it after a command, which may have written a file of secrets.
    pub(crate) fn reread_secrets(&self) {
        if let Some(secrets) = self.secrets.get() {
            secrets.add_files(self.project().files_of_secrets());
        }
    }

    pub(crate) fn library(&self) -> &Library {
        self.library.get_or_init(|| Library::find(&self.project().root, &self.host.skill_folders))
    }

    /// Starts the user's MCP servers, if they aren't running.
    pub(crate) async fn load_external_tools(&self) -> Result<&[Arc<dyn ExternalTool>], Error> {
        let load = || async {
            let (tools, warnings) = self.host.tool_servers.tools().await;
            for warning in warnings {
                self.log.notice_once(warning)?;
            }
            Ok::<_, Error>([self.host.tools.clone(), tools].concat())
        };
        Ok(self.external_tools.get_or_try_init(load).await?)
    }

    pub(crate) fn external_tool(&self, name: &str) -> Option<&dyn ExternalTool> {
        self.external_tools.get()?.iter().find(|tool| tool.spec().name == name).map(AsRef::as_ref)
    }

    /// Returns the type that the caller gave, or else the one in the plan.
    pub(crate) fn task_type(&self) -> TaskType {
        let planned = self.log.progress().plan.as_ref().and_then(|plan| plan.task_type);
        self.options.task_type.or(planned).unwrap_or(TaskType::Modify)
    }

    /// Returns the checks whose old failures are the very thing to fix.
    pub(crate) fn checks_to_mend(&self) -> Vec<Check> {
        if let Some(checks) = self.options.plan.as_ref().and_then(|plan| plan.must_pass.clone()) {
            return checks;
        }
        let progress = self.log.progress();
        let mut checks = progress.plan.as_ref().and_then(|plan| plan.must_pass.clone()).unwrap_or_default();
        checks.extend_from_slice(&progress.must_pass);
        if self.options.task_type == Some(TaskType::Debug) && !checks.contains(&Check::Tests) {
            checks.push(Check::Tests);
        }
        checks
    }

    /// The work is boxed first, as its copies would overflow a thread's usual stack in a debug build.
    pub fn until_cancelled<T>(
        &self,
        work: impl Future<Output = Result<T, Error>>,
    ) -> impl Future<Output = Result<T, Error>> {
        let work = self.host.cancel.run_until_cancelled(Box::pin(work));
        async {
            match work.await {
                Some(Err(Error::Stopped(_))) if self.host.cancel.is_cancelled() => Err(Error::Cancelled),
                Some(outcome) => outcome,
                None => Err(Error::Cancelled),
            }
        }
    }
}

/// Gathers the values in the project's files of secrets, the model's own key, and the passwords of `[app]`.
pub(crate) fn secrets_of(project: &Project, host: &Host, options: &RunOptions) -> Secrets {
    Secrets::in_files(project.files_of_secrets(), options.model.as_ref()).with(host.variables.values())
}
