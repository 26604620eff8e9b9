//! Serves a set of tools over stdio, and cleans up however the session ends.

use std::panic::AssertUnwindSafe;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow};
use futures::FutureExt;
use futures::future::BoxFuture;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    MetaObject, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Map, Value};
use tokio_util::io::InspectReader;
use tokio_util::sync::CancellationToken;

use crate::backpressure::{Backlog, Throttled};
use crate::call::{InputNeeded, Questions};
use crate::client::Server;
use crate::lifeline::{self, Lifeline};
use crate::limits::{CLOSING_GRACE, MAX_MCP_MESSAGE_BYTES, MAX_RESULT_BYTES};
use crate::schema::coerce;
use crate::tool::describe;
use crate::{Call, Outcome, RESULT_KEY, Reply, ToolCall, leftovers, platform};

type Handler = Box<dyn Fn(Value, Call) -> BoxFuture<'static, anyhow::Result<CallToolResult>> + Send + Sync>;

/// A server's tools, over the state `S` that they share.
pub struct Toolbox<S> {
    name: &'static str,
    state: Arc<S>,
    tools: Vec<(Tool, Handler)>,
    /// How many of the tools, from the first, a client is told of.
    listed: usize,
    questions: Questions,
    backlog: Backlog,
}

impl<S: Send + Sync + 'static> Toolbox<S> {
    pub fn new(name: &'static str, state: Arc<S>) -> Self {
        Self {
            name,
            state,
            tools: Vec::new(),
            listed: usize::MAX,
            questions: Questions::default(),
            backlog: Backlog::default(),
        }
    }

    pub fn tool<T, F>(mut self, handle: impl Fn(Arc<S>, T, Call) -> F + Send + Sync + 'static) -> Self
    where
        T: ToolCall,
        F: Future<Output = Outcome<T::Output>> + Send + 'static,
    {
        let state = self.state.clone();
        let handler: Handler = Box::new(move |arguments, call| {
            let reply =
                serde_path_to_error::deserialize(arguments).map(|args| handle(state.clone(), args, call));
            async move { into_result(reply.with_context(|| format!("Bad arguments for {}", T::NAME))?.await?) }
                .boxed()
        });
        self.tools.push((describe::<T>(), handler));
        self
    }

    /// The tools that are added after this can be called, but are not listed.
    pub fn end_of_list(self) -> Self {
        Self { listed: self.tools.len(), ..self }
    }

    /// A tool whose handler blocks, and so runs on a thread of its own.
    pub fn blocking_tool<T: ToolCall>(self, handle: fn(&S, T, &Call) -> Outcome<T::Output>) -> Self {
        self.tool(move |state, args: T, call| async move {
            tokio::task::spawn_blocking(move || handle(&state, args, &call)).await?
        })
    }

    /// Serves until stdin closes or a signal comes.
    pub async fn serve_stdio(self) -> anyhow::Result<()> {
        let signal = platform::termination_signal()?;
        let ((input, output), closed) = (rmcp::transport::io::stdio_pipes(), CancellationToken::new());
        let closing = closed.clone();
        let input = InspectReader::new(input, move |read| {
            if read.is_empty() {
                closing.cancel();
            }
        });
        // A run that has died wants no more of its commands. A write is brief, and is better finished.
        let is_for_a_run =
            std::env::var_os(lifeline::VARIABLE).is_some() && self.name != Server::File.program();
        let grace = if is_for_a_run { Duration::ZERO } else { CLOSING_GRACE };
        let transport =
            AsyncRwTransport::new_server(input, output).with_max_line_length(MAX_MCP_MESSAGE_BYTES);
        let transport = Throttled::new(transport, self.backlog.clone());
        let session = async {
            match self.serve(transport).await {
                Ok(service) => Ok(service.waiting().await.map(drop)?),
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                Err(error) => Err(error.into()),
            }
        };
        tokio::select! {
            ended = session => ended,
            () = closed.cancelled().then(|()| tokio::time::sleep(grace)) => Ok(()),
            () = signal => Ok(()),
        }
    }
}

impl<S: Send + Sync + 'static> ServerHandler for Toolbox<S> {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(self.name, env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let listed = self.tools.iter().take(self.listed);
        Ok(ListToolsResult::with_all_items(listed.map(|(tool, _)| tool.clone()).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some((tool, handler)) = self.tools.iter().find(|(tool, _)| tool.name == request.name) else {
            return Err(ErrorData::invalid_params(
                format!("{} has no tool {}", self.name, request.name),
                None,
            ));
        };
        let _pending = self.backlog.add();
        let call = Call::new(context, &request, self.questions.clone());
        let mut arguments = Value::Object(request.arguments.unwrap_or_default());
        coerce(&mut arguments, &tool.schema_as_json_value());
        let result = tokio::select! {
            result = AssertUnwindSafe(handler(arguments, call.clone())).catch_unwind() => result,
            never = call.report_progress() => match never {},
        };
        let result = result.unwrap_or_else(|_| Err(anyhow!("{} has a bug: see its log", self.name)));
        Ok(match result.map_err(anyhow::Error::downcast) {
            Ok(result) => result.into(),
            Err(Ok(InputNeeded(question))) => question.into(),
            Err(Err(error)) => CallToolResult::error(vec![bounded(&format!("{error:#}"))]).into(),
        })
    }
}

fn into_result<T: serde::Serialize>(reply: Reply<T>) -> anyhow::Result<CallToolResult> {
    let mut content = vec![bounded(&reply.text)];
    content.extend(reply.images.into_iter().map(|(kind, base64)| ContentBlock::image(base64, kind)));
    let meta = Map::from_iter([(RESULT_KEY.to_owned(), serde_json::to_value(reply.typed)?)]);
    let result = if reply.failed { CallToolResult::error(content) } else { CallToolResult::success(content) };
    Ok(result.with_meta(Some(MetaObject(meta))))
}

fn bounded(full: &str) -> ContentBlock {
    const NOTE: &str = "\n[Cut here. Ask for a smaller part to see the rest.]";
    if full.len() <= MAX_RESULT_BYTES {
        return ContentBlock::text(full);
    }
    ContentBlock::text(format!("{}{NOTE}", frontagent_text::head(full, MAX_RESULT_BYTES - NOTE.len())))
}

/// A server's `main`: logs go to stderr, and a failure to start exits with 2.
pub fn run_server(server: impl Future<Output = anyhow::Result<()>>) -> ExitCode {
    if leftovers::sweep_for_server() {
        return ExitCode::SUCCESS;
    }
    let lifeline = Lifeline::hold();
    let filter = tracing_subscriber::EnvFilter::from_env("FRONTAGENT_LOG");
    tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).init();
    // Whatever blocks has a thread of its own, so one is enough for the rest.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let outcome = runtime.map_err(anyhow::Error::from).and_then(|runtime| {
        let outcome = runtime.block_on(server);
        leftovers::sweep();
        lifeline.into_iter().for_each(Lifeline::end);
        // A read of stdin can't be cancelled, and must not keep the process alive.
        runtime.shutdown_background();
        outcome
    });
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
