//! `frontagent acp`: the chat in an editor, over the Agent Client Protocol on stdio.
//!
//! This file routes the editor's messages. `sessions` answers them, `editor` turns a chat's events into the
//! protocol's updates, and `approver` puts its questions.

mod approver;
mod editor;
mod prompt;
mod sessions;
mod tool_calls;

use std::sync::Arc;

use agent_client_protocol::schema::ProtocolVersion;
use agent_client_protocol::v1::Responder;
use agent_client_protocol::v1::schema::{
    AgentCapabilities, CancelNotification, CloseSessionRequest, ErrorCode, Implementation, InitializeRequest,
    InitializeResponse, ListSessionsRequest, LoadSessionRequest, McpCapabilities, NewSessionRequest,
    PromptCapabilities, PromptRequest, SessionCapabilities, SessionCloseCapabilities,
    SessionListCapabilities,
};
use agent_client_protocol::{
    Agent, Error, JsonRpcResponse, Stdio, on_receive_notification, on_receive_request,
};
use clap::Args;
use frontagent_mcp_kit::platform::termination_signal;

use self::sessions::Sessions;
use super::driver::DrivingArgs;
use super::run::BoundsArgs;
use crate::{Exit, settings};

#[derive(Args)]
#[command(mut_arg("json", |flag| flag.hide(true)))]
pub(crate) struct AcpArgs {
    #[command(flatten)]
    bounds: BoundsArgs,
    #[command(flatten)]
    driving: DrivingArgs,
}

pub(crate) async fn acp(args: AcpArgs) -> anyhow::Result<Exit> {
    console::set_colors_enabled(false);
    console::set_colors_enabled_stderr(false);
    let signal = termination_signal()?;
    let sessions = &Arc::new(Sessions::new(args));
    let serving = Agent
        .v1()
        .name("frontagent")
        .on_receive_request(
            async |_: InitializeRequest, responder, _| responder.respond(introduction()),
            on_receive_request!(),
        )
        .on_receive_request(
            async |request: NewSessionRequest, responder, connection| {
                let sessions = sessions.clone();
                off_loop(async move || sessions.create(request, responder, connection).await)
            },
            on_receive_request!(),
        )
        .on_receive_request(
            async |request: LoadSessionRequest, responder, connection| {
                let sessions = sessions.clone();
                off_loop(async move || respond(responder, sessions.load(request, connection).await))
            },
            on_receive_request!(),
        )
        .on_receive_request(
            async |request: ListSessionsRequest, responder, _| {
                let sessions = sessions.clone();
                off_loop(async move || respond(responder, sessions.list(request)))
            },
            on_receive_request!(),
        )
        .on_receive_request(
            async |request: PromptRequest, responder, _| {
                // The turn begins here, so that a cancel which follows at once finds it.
                let turn = sessions.begin_turn(&request.session_id);
                off_loop(async move || match turn {
                    Ok(turn) => respond(responder, turn.take(request.prompt).await),
                    Err(error) => respond(responder, Err(error)),
                })
            },
            on_receive_request!(),
        )
        .on_receive_request(
            async |request: CloseSessionRequest, responder, _| {
                let sessions = sessions.clone();
                off_loop(async move || respond(responder, Ok(sessions.close(&request.session_id).await)))
            },
            on_receive_request!(),
        )
        .on_receive_notification(
            async |cancel: CancelNotification, _| {
                sessions.cancel(&cancel.session_id);
                Ok(())
            },
            on_receive_notification!(),
        )
        .connect_to(Stdio::new());
    let served = tokio::select! {
        served = serving => served.map(|()| Exit::Done),
        () = signal => Ok(Exit::Interrupted),
    };
    sessions.close_all().await;
    Ok(served?)
}

fn introduction() -> InitializeResponse {
    let sessions = SessionCapabilities::new()
        .list(SessionListCapabilities::new())
        .close(SessionCloseCapabilities::new());
    let capabilities = AgentCapabilities::new()
        .load_session(true)
        .prompt_capabilities(PromptCapabilities::new().image(true).embedded_context(true))
        .mcp_capabilities(McpCapabilities::new().http(true))
        .session_capabilities(sessions);
    let agent = Implementation::new("frontagent", env!("CARGO_PKG_VERSION")).title("FrontAgent");
    InitializeResponse::new(ProtocolVersion::V1).agent_capabilities(capabilities).agent_info(agent)
}

/// Runs `work` on a thread of its own. While a handler runs, the connection reads no other message, not even a cancel.
fn off_loop(work: impl AsyncFnOnce() + Send + 'static) -> Result<(), Error> {
    tokio::task::spawn_blocking(|| tokio::runtime::Handle::current().block_on(work()));
    Ok(())
}

/// It fails only if the editor has gone, and the program is then ending.
fn respond<T: JsonRpcResponse>(responder: Responder<T>, outcome: anyhow::Result<T>) {
    let outcome = outcome.map_err(|error| match error.downcast::<Error>() {
        Ok(error) => error,
        Err(error) if matches!(error.downcast_ref(), Some(frontagent_core::Error::NoModel)) => {
            Error::new(i32::from(ErrorCode::InternalError), settings::no_model_help())
        }
        Err(error) => Error::new(i32::from(ErrorCode::InternalError), format!("{error:#}")),
    });
    let _ = responder.respond_with_result(outcome);
}
