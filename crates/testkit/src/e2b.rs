//! E2B on loopback, after its OpenAPI and protobuf specs. A sandbox is a folder that bubblewrap shows as `/tmp`.

use std::collections::HashMap;
use std::convert::Infallible;
use std::process::Stdio;
use std::sync::{Arc, Mutex};

use axum::body::{Body, Bytes};
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{delete, post, put};
use axum::{Json, Router};
use base64::prelude::{BASE64_STANDARD, Engine};
use futures::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio::process::{ChildStdin, Command};
use tokio_util::io::ReaderStream;

use crate::loopback::Loopback;

const KEY: &str = "e2b_0123456789abcdef0123456789abcdef01234567";

pub struct FakeE2b {
    server: Loopback,
    cloud: Shared,
}

#[derive(Default)]
struct Cloud {
    search_path: Option<String>,
    sandboxes: HashMap<String, Sandbox>,
    inputs: HashMap<u64, Arc<tokio::sync::Mutex<ChildStdin>>>,
    scripts: Vec<(String, bool)>,
}

struct Sandbox {
    folder: tempfile::TempDir,
    has_network: bool,
    groups: Vec<u32>,
}

type Shared = Arc<Mutex<Cloud>>;
type Answer<T> = Result<T, (StatusCode, Json<Value>)>;

impl FakeE2b {
    pub fn start() -> Self {
        let cloud = Shared::default();
        let routes = Router::new()
            .route("/v2/sandboxes", post(create))
            .route("/sandboxes/{id}", delete(remove))
            .route("/sandboxes/{id}/timeout", post(async || StatusCode::NO_CONTENT))
            .route("/sandboxes/{id}/network", put(set_network))
            .route("/process.Process/Start", post(start))
            .route("/process.Process/SendInput", post(send_input));
        Self { server: Loopback::serve(routes.with_state(cloud.clone())), cloud }
    }

    pub fn variables(&self) -> [(&'static str, &str); 3] {
        [("E2B_API_KEY", KEY), ("E2B_API_URL", &self.server.origin), ("E2B_SANDBOX_URL", &self.server.origin)]
    }

    /// Puts this folder first on the `PATH` of its sandboxes, as a template may.
    pub fn with_programs_in(self, folder: &std::path::Path) -> Self {
        let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
        self.cloud.lock().unwrap().search_path = Some(path);
        self
    }

    pub fn living_sandboxes(&self) -> usize {
        self.cloud.lock().unwrap().sandboxes.len()
    }

    /// For each script that held `text`, whether its sandbox was allowed the network. None is really cut off.
    pub fn ran(&self, text: &str) -> Vec<bool> {
        let scripts = &self.cloud.lock().unwrap().scripts;
        scripts.iter().filter(|(script, _)| script.contains(text)).map(|(_, network)| *network).collect()
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        let groups = self.groups.iter().map(|group| format!("-{group}"));
        std::process::Command::new("bash")
            .args(["-c", r#"kill -KILL -- "$@""#, ""])
            .args(groups)
            .output()
            .unwrap();
    }
}

fn required(holds: bool, status: StatusCode, message: &str) -> Answer<()> {
    if holds { Ok(()) } else { Err((status, Json(json!({ "code": status.as_u16(), "message": message })))) }
}

fn has(headers: &HeaderMap, name: &str, value: &str) -> bool {
    headers.get(name).is_some_and(|given| given == value)
}

async fn create(
    State(cloud): State<Shared>,
    headers: HeaderMap,
    Json(wanted): Json<Value>,
) -> Answer<Response> {
    required(has(&headers, "x-api-key", KEY), StatusCode::UNAUTHORIZED, "Invalid API key")?;
    required(wanted["templateID"] == "base", StatusCode::NOT_FOUND, "template not found")?;
    let folder = tempfile::Builder::new().prefix("e2b").tempdir().unwrap();
    let id = folder.path().file_name().unwrap().to_str().unwrap().to_owned();
    let made = json!({ "sandboxID": id, "templateID": "base", "envdVersion": "0.5.0", "envdAccessToken": format!("for-{id}") });
    let sandbox =
        Sandbox { folder, has_network: wanted["allow_internet_access"] != false, groups: Vec::new() };
    cloud.lock().unwrap().sandboxes.insert(id, sandbox);
    Ok((StatusCode::CREATED, Json(made)).into_response())
}

async fn remove(
    State(cloud): State<Shared>,
    Path(id): Path<String>,
    headers: HeaderMap,
) -> Answer<StatusCode> {
    required(has(&headers, "x-api-key", KEY), StatusCode::UNAUTHORIZED, "Invalid API key")?;
    let sandbox = cloud.lock().unwrap().sandboxes.remove(&id);
    required(sandbox.is_some(), StatusCode::NOT_FOUND, "sandbox not found").map(|()| StatusCode::NO_CONTENT)
}

async fn set_network(
    State(cloud): State<Shared>,
    Path(id): Path<String>,
    headers: HeaderMap,
    Json(wanted): Json<Value>,
) -> Answer<StatusCode> {
    required(has(&headers, "x-api-key", KEY), StatusCode::UNAUTHORIZED, "Invalid API key")?;
    cloud.lock().unwrap().sandboxes.get_mut(&id).unwrap().has_network =
        wanted["allow_internet_access"] != false;
    Ok(StatusCode::NO_CONTENT)
}

fn sandbox_id(headers: &HeaderMap) -> Answer<&str> {
    let id = headers["e2b-sandbox-id"].to_str().unwrap();
    required(has(headers, "x-access-token", &format!("for-{id}")), StatusCode::UNAUTHORIZED, "bad token")
        .map(|()| id)
}

fn frame(flags: u8, message: &Value) -> Vec<u8> {
    let text = message.to_string();
    [&[flags][..], &(text.len() as u32).to_be_bytes(), text.as_bytes()].concat()
}

async fn start(State(cloud): State<Shared>, headers: HeaderMap, body: Bytes) -> Answer<Response> {
    required(
        has(&headers, "content-type", "application/connect+json"),
        StatusCode::UNSUPPORTED_MEDIA_TYPE,
        "",
    )?;
    let (id, request): (_, Value) = (sandbox_id(&headers)?, serde_json::from_slice(&body[5..]).unwrap());
    required(frame(0, &request) == body, StatusCode::BAD_REQUEST, "not one envelope")?;
    let (process, cloud) = (&request["process"], &mut *cloud.lock().unwrap());
    required(cloud.sandboxes.contains_key(id), StatusCode::BAD_GATEWAY, "The sandbox was not found")?;
    let sandbox = cloud.sandboxes.get_mut(id).unwrap();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let mut command = Command::new("bwrap");
    command.args(["--ro-bind", "/", "/", "--dev", "/dev", "--bind"]).arg(sandbox.folder.path()).arg("/tmp");
    command.args(["--chdir", process["cwd"].as_str().unwrap_or("/tmp"), &text(&process["cmd"])]);
    // A login shell would read this machine's own profile, and lose its way to Node.
    command.args(process["args"].as_array().unwrap().iter().map(text).filter(|word| word != "-l"));
    command.env("HOME", "/tmp").env("TMPDIR", "/tmp").env("E2B_SANDBOX", "true").process_group(0);
    command.envs(cloud.search_path.iter().map(|path| ("PATH", path)));
    command.stdin(if request["stdin"] == true { Stdio::piped() } else { Stdio::null() });
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let pid = child.id().unwrap();
    sandbox.groups.push(pid);
    cloud.scripts.push((text(&process["args"][2]), sandbox.has_network));
    cloud.inputs.extend(child.stdin.take().map(|input| (pid.into(), Arc::new(input.into()))));
    let data = |name: &'static str| move |bytes: std::io::Result<Bytes>| json!({ "data": { name: BASE64_STANDARD.encode(bytes.unwrap()) } });
    let stdout = ReaderStream::with_capacity(child.stdout.take().unwrap(), 1 << 16).map(data("stdout"));
    let stderr = ReaderStream::new(child.stderr.take().unwrap()).map(data("stderr"));
    let end = stream::once(async move {
        match child.wait().await.unwrap().code() {
            Some(0) => json!({ "end": { "exited": true } }),
            code => json!({ "end": { "exitCode": code.unwrap_or(-1), "exited": code.is_some() } }),
        }
    });
    let opening = stream::iter([json!({ "start": { "pid": pid } }), json!({ "keepalive": {} })]);
    let events = opening.chain(stream::select(stdout, stderr)).chain(end);
    let frames =
        events.map(|event| frame(0, &json!({ "event": event }))).chain(stream::iter([frame(2, &json!({}))]));
    Ok(Body::from_stream(frames.map(Ok::<_, Infallible>)).into_response())
}

async fn send_input(
    State(cloud): State<Shared>,
    headers: HeaderMap,
    Json(request): Json<Value>,
) -> Answer<Json<Value>> {
    sandbox_id(&headers)?;
    let input = cloud.lock().unwrap().inputs[&request["process"]["pid"].as_u64().unwrap()].clone();
    let bytes = BASE64_STANDARD.decode(request["input"]["stdin"].as_str().unwrap()).unwrap();
    let written = input.lock().await.write_all(&bytes).await;
    required(written.is_ok(), StatusCode::NOT_FOUND, "process not found").map(|()| Json(json!({})))
}
