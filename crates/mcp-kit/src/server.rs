//! Serves a set of tools over stdio, and cleans up however the session ends.

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, bail};
use futures::FutureExt;
use futures::future::BoxFuture;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ElicitRequestParams,
    ElicitationAction, ElicitationSchema, Implementation, ListToolsResult, MetaObject,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Map, Value};

use crate::limits::MAX_RESULT_BYTES;
use crate::schema::{coerce, plain_schema};
use crate::{Effect, RESULT_KEY, Reply, ToolCall, platform, text};

/// One call in flight.
pub struct Call(RequestContext<RoleServer>);

impl Call {
    /// Resolves when the client cancels this call.
    pub async fn cancelled(&self) {
        self.0.ct.cancelled().await;
    }

    /// Asks the user through the client. An error means that nobody was asked.
    pub async fn confirm(&self, message: String) -> anyhow::Result<bool> {
        if self.0.client_capabilities().is_none_or(|client| client.elicitation.is_none()) {
            bail!("this client can't ask the user");
        }
        let requested_schema = ElicitationSchema::new(Default::default());
        let question = ElicitRequestParams::FormElicitationParams { meta: None, message, requested_schema };
        Ok(self.0.peer.create_elicitation(question).await?.action == ElicitationAction::Accept)
    }
}

type Handler = Box<dyn Fn(Value, Call) -> BoxFuture<'static, anyhow::Result<CallToolResult>> + Send + Sync>;

/// A server's tools, over the state `S` that they share.
pub struct Toolbox<S> {
    name: &'static str,
    state: Arc<S>,
    tools: Vec<(Tool, Handler)>,
}

impl<S: Send + Sync + 'static> Toolbox<S> {
    pub fn new(name: &'static str, state: Arc<S>) -> Self {
        Self { name, state, tools: Vec::new() }
    }

    pub fn tool<T, F>(mut self, handle: impl Fn(Arc<S>, T, Call) -> F + Send + Sync + 'static) -> Self
    where
        T: ToolCall,
        F: Future<Output = anyhow::Result<Reply<T::Output>>> + Send + 'static,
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

    /// A tool whose handler blocks, and so runs on a thread of its own.
    pub fn blocking_tool<T: ToolCall>(self, handle: fn(&S, T) -> anyhow::Result<Reply<T::Output>>) -> Self {
        self.tool(move |state, args: T, _| async move {
            tokio::task::spawn_blocking(move || handle(&state, args)).await?
        })
    }

    /// Serves until stdin closes or a signal comes.
    pub async fn serve_stdio(self) -> anyhow::Result<()> {
        let signal = platform::termination_signal()?;
        let session = async {
            match self.serve(rmcp::transport::io::stdio_pipes()).await {
                Ok(service) => Ok(service.waiting().await.map(drop)?),
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                Err(error) => Err(error.into()),
            }
        };
        tokio::select! {
            ended = session => ended,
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
        Ok(ListToolsResult::with_all_items(self.tools.iter().map(|(tool, _)| tool.clone()).collect()))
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
        let mut arguments = Value::Object(request.arguments.unwrap_or_default());
        coerce(&mut arguments, &tool.schema_as_json_value());
        let result = handler(arguments, Call(context)).await;
        let result =
            result.unwrap_or_else(|error| CallToolResult::error(vec![bounded(&format!("{error:#}"))]));
        Ok(CallToolResponse::Complete(result))
    }
}

fn describe<T: ToolCall>() -> Tool {
    let mut schema = plain_schema::<T>();
    let description = schema.shift_remove("description");
    let description = description.as_ref().and_then(Value::as_str).unwrap_or_default().replace('\n', " ");
    let annotations = ToolAnnotations::new()
        .read_only(T::EFFECT == Effect::ReadOnly)
        .destructive(T::EFFECT == Effect::Destructive);
    Tool::new(T::NAME, description, schema).with_annotations(annotations)
}

fn into_result<T: serde::Serialize>(reply: Reply<T>) -> anyhow::Result<CallToolResult> {
    let mut content = vec![bounded(&reply.text)];
    content.extend(reply.png_base64.map(|data| ContentBlock::image(data, "image/png")));
    let meta = Map::from_iter([(RESULT_KEY.to_owned(), serde_json::to_value(reply.typed)?)]);
    let result = if reply.failed { CallToolResult::error(content) } else { CallToolResult::success(content) };
    Ok(result.with_meta(Some(MetaObject(meta))))
}

fn bounded(full: &str) -> ContentBlock {
    const NOTE: &str = "\n[Cut here. Ask for a smaller part to see the rest.]";
    if full.len() <= MAX_RESULT_BYTES {
        return ContentBlock::text(full);
    }
    ContentBlock::text(format!("{}{NOTE}", text::head(full, MAX_RESULT_BYTES - NOTE.len())))
}

/// A server's `main`: logs go to stderr, and a failure to start exits with 2.
pub fn run_server(server: impl Future<Output = anyhow::Result<()>>) -> ExitCode {
    let filter = tracing_subscriber::EnvFilter::from_env("FRONTAGENT_LOG");
    tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).init();
    let outcome = tokio::runtime::Runtime::new().map_err(anyhow::Error::from).and_then(|runtime| {
        let outcome = runtime.block_on(server);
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
