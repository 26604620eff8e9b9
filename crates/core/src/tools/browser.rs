//! The tools of `mcp-web`, under their own names, on the project's running app.

use frontagent_agent::{Call, Output, Registry, ToolError, ToolResult};
use frontagent_llm::Tool;
use frontagent_llm::limits::IMAGE_TOKENS;
use frontagent_mcp_kit::client::CallError;
use frontagent_mcp_kit::file::holds_secrets;
use frontagent_mcp_kit::survey::HoldWrites;
use frontagent_mcp_kit::web::{self, GetNetworkRequests, Handling};
use frontagent_verify::LiveApp;
use frontagent_workspace::Scan;
use futures::future::BoxFuture;
use serde_json::{Value, json};
use url::Url;

use super::toolbox::{Access, Toolbox};
use crate::app::RunningApp;
use crate::context::Context;
use crate::verify::{app_options, running_server};
use crate::{ApprovalRequest, Error, Event, Server};

const NAVIGATE: &str = "browser_navigate";
const NAVIGATE_DESCRIPTION: &str = "Open a page of the project's app by its path, such as /cart. The app is started, signed in \
    to and mocked for you, and shows the files as they are now. Returns a snapshot with refs, and any console errors.";
/// These make the page do nothing, so they can't make it send a request that writes.
const PASSIVE: [&str; 3] = [NAVIGATE, "browser_mock", "browser_close"];

pub(crate) fn is_browser_tool(name: &str) -> bool {
    specs().iter().any(|spec| spec.name == name)
}

fn specs() -> &'static [Tool] {
    static SPECS: std::sync::LazyLock<Vec<Tool>> = std::sync::LazyLock::new(|| {
        let mut specs = Vec::new();
        for tool in web::catalogue() {
            let name = tool["name"].as_str().unwrap_or_default().to_owned();
            let description =
                if name == NAVIGATE { Some(NAVIGATE_DESCRIPTION) } else { tool["description"].as_str() };
            let description = description.unwrap_or_default().to_owned();
            specs.push(Tool { name, description, parameters: tool["inputSchema"].clone() });
        }
        specs
    });
    &SPECS
}

pub(super) fn add_all(tools: &mut Registry<Toolbox>) {
    for spec in specs() {
        // The browser has one page, so even the calls that only read it keep their order.
        tools.add_described(spec.clone(), true, run);
    }
}

pub(crate) fn has_app(context: &Context) -> bool {
    let can_serve = context.workspace.apps().iter().any(|(_, app)| app.dev.is_some());
    can_serve || context.options.url.is_some() || context.host.environment.is_some()
}

fn run<'a>(toolbox: &'a Toolbox, call: Call<'a>) -> BoxFuture<'a, ToolResult> {
    Box::pin(async move {
        if let Access::Draft(path) = &toolbox.access {
            return Err(format!(
                "the plan's files are being written, so there is no app to look at; write {path}"
            )
            .into());
        }
        let context = &*toolbox.context;
        for path in call.arguments["paths"].as_array().into_iter().flatten().filter_map(Value::as_str) {
            ensure_uploadable(context, path)?;
        }
        let mut slot = context.lasting.app.running.lock().await;
        let app = running_app(context, &mut slot, call.arguments["url"].as_str())
            .await
            .map_err(|error| toolbox.tolerate_refusal(error))?;
        let target = target_of(&call);
        context.log.emit(Event::Looked { how: call.name.to_owned(), target, found: true })?;
        use_browser(context, app, call).await
    })
}

/// Returns what a call is about, for the user. What it types is left out.
fn target_of(call: &Call) -> String {
    let mut parts = Vec::new();
    for key in ["url", "selector", "key", "request", "width", "height"] {
        match &call.arguments[key] {
            Value::String(text) => parts.push(text.clone()),
            Value::Number(number) => parts.push(number.to_string()),
            _ => {}
        }
    }
    parts.join(" ")
}

/// A page can read what it is given, and the model can read the page.
fn ensure_uploadable(context: &Context, given: &str) -> Result<(), String> {
    let path = context.project().path(given)?;
    if holds_secrets(path.as_str()) || path.is_internal() {
        return Err(format!("{given} may hold secrets, which no model may read"));
    }
    Ok(())
}

/// In a monorepo, an address that starts with an app's folder names that app. Any other stays with the one that is open.
fn choose_app(context: &Context, open: Option<&RunningApp>, address: Option<&str>) -> (String, Scan) {
    let apps = context.workspace.apps();
    let is_named = |folder: &str| address.is_some_and(|address| path_in_app(address, folder).is_some());
    let named = apps.iter().filter(|(folder, _)| is_named(folder)).max_by_key(|(folder, _)| folder.len());
    let open = apps.iter().find(|(folder, _)| open.is_some_and(|open| open.folder == *folder));
    named.or(open).or(apps.first()).cloned().unwrap_or_else(|| (String::new(), context.workspace.scan()))
}

/// Returns `/cart` of `apps/web/cart`.
fn path_in_app<'a>(address: &'a str, folder: &str) -> Option<&'a str> {
    let path = address.strip_prefix(folder)?;
    (!folder.is_empty() && (path.is_empty() || path.starts_with('/'))).then_some(path)
}

/// Starts the app if it isn't running, or if it must be started anew to show the project as it is now.
pub(crate) async fn running_app<'a>(
    context: &Context,
    slot: &'a mut Option<RunningApp>,
    address: Option<&str>,
) -> Result<&'a mut RunningApp, Error> {
    let (folder, scan) = choose_app(context, slot.as_ref(), address);
    let environment = context.workspace.environment();
    if let Some(mut app) = slot.take()
        && app.folder == folder
    {
        if let Some(environment) = environment {
            environment.before_command().await.map_err(Error::Failed)?;
        }
        if app.live.follow_project().await? {
            return Ok(slot.insert(app));
        }
    }
    let servers = &context.lasting.app.servers;
    servers.stop_all().await;
    let mut server = running_server(context).await;
    if let Some(environment) = environment {
        server = Some(environment.serve().await.map_err(Error::Failed)?);
    }
    if server.is_none() {
        if !scan.is_installed {
            return Err(Error::Failed(
                "the packages aren't installed yet, so the app can't start".to_owned(),
            ));
        }
        context.user.approve_checks(Vec::from_iter(scan.dev)).await?;
    }
    let live = LiveApp::start(&app_options(context, &folder, server), servers).await?;
    context.log.emit(Event::ServerStarted { url: live.url_of("/").to_string() })?;
    Ok(slot.insert(RunningApp {
        live,
        folder,
        reads: scan.app.reads,
        is_entered: false,
        allowed_writes: Vec::new(),
    }))
}

async fn use_browser(context: &Context, app: &mut RunningApp, mut call: Call<'_>) -> ToolResult {
    let failed =
        |app: &RunningApp, error: CallError| ToolError::Failed(app.live.without_address(&error.to_string()));
    let mut arguments = call.arguments.clone();
    let address = arguments["url"].as_str().filter(|url| !["back", "forward", "reload"].contains(url));
    let destination = address.map(|address| destination(app, address)).transpose()?;
    if let Some(url) = &destination {
        arguments["url"] = json!(url.as_str());
    }
    let mut notes = Vec::new();
    if !app.is_entered {
        let url = destination.unwrap_or_else(|| app.live.url_of("/"));
        app.live.enter_in(app.live.browser(), &url).await.map_err(|error| failed(app, error))?;
        notes.extend(
            app.live
                .sign_in_failure()
                .map(|why| format!("The steps of sign_in in frontagent.toml don't hold: {why}")),
        );
    }
    app.is_entered = call.name != "browser_close";

    let may_write = context.host.allow_writes
        || context.host.environment.is_some()
        || context.user.has_granted_every_write().await;
    let holds_writes = !may_write && !PASSIVE.contains(&call.name) && call.name.starts_with("browser_");
    let browser = app.live.browser();
    let mut held_before = 0;
    if holds_writes {
        let except = [app.reads.clone(), app.allowed_writes.clone()].concat();
        browser.call(HoldWrites { except }).await.map_err(|error| failed(app, error))?;
        held_before = held_requests(&app.live).await.len();
    } else if may_write && !app.allowed_writes.is_empty() {
        // An earlier hold lasts until the next page loads.
        browser
            .call(HoldWrites { except: vec!["*".to_owned()] })
            .await
            .map_err(|error| failed(app, error))?;
    }
    let answer = browser.call_named(Server::Web, call.name, arguments).await;
    let (text, mut images) = answer.map_err(|error| failed(app, error))?;
    if holds_writes && let Some(held @ [_, ..]) = held_requests(&app.live).await.get(held_before..) {
        notes.push(ask_about_writes(context, app, held.to_vec()).await?);
    }

    images.retain(|_| call.budget.spend(IMAGE_TOKENS));
    notes.insert(0, call.budget.cut(&context.secrets().hide(&app.live.without_address(&text))));
    Ok(Output { images, ..notes.join("\n").into() })
}

/// Returns the page that a call opens. The browser is for this app alone, so any other address is refused.
pub(crate) fn destination(running: &RunningApp, given: &str) -> Result<Url, String> {
    let app = &running.live;
    match Url::parse(given) {
        Err(_) => Ok(app.url_of(path_in_app(given, &running.folder).unwrap_or(given))),
        // The model can't know which port the app has got.
        Ok(url) if matches!(url.host_str(), Some("localhost" | "127.0.0.1")) => {
            Ok(app.url_of(&url[url::Position::BeforePath..]))
        }
        Ok(url) if url.origin() == app.url_of("/").origin() => Ok(url),
        Ok(_) => Err(format!("{given} is no page of this app; give a path, such as /cart")),
    }
}

async fn held_requests(app: &LiveApp) -> Vec<String> {
    let Ok(answer) = app.browser().call(GetNetworkRequests::default()).await else { return Vec::new() };
    let held = answer.typed.requests.into_iter().filter(|request| request.handling == Some(Handling::Held));
    held.map(|request| {
        format!(
            "{} {}",
            request.method,
            app.without_address(request.url.split('?').next().unwrap_or_default())
        )
    })
    .collect()
}

/// Returns what the model is told of the requests that were held.
async fn ask_about_writes(
    context: &Context,
    app: &mut RunningApp,
    mut requests: Vec<String>,
) -> Result<String, Error> {
    requests.dedup();
    let names = requests.join(", ");
    if !context.user.allows(ApprovalRequest::Write { requests: requests.clone() }).await? {
        return Ok(format!(
            "[Not sent, as it writes: {names}. Answer it with browser_mock, and do that again.]"
        ));
    }
    app.allowed_writes.extend(requests);
    Ok(format!("[Not sent, as it writes: {names}. The user has now allowed it, so do that again.]"))
}
