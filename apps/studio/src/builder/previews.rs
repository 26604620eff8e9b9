//! The live previews that this process runs. Each follows the version that its project has in use.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use axum::body::{Body, to_bytes};
use axum::extract::Request;
use axum::http::HeaderValue;
use axum::http::header::{ACCEPT, HOST};
use axum::response::{IntoResponse, Response};
use frontagent_mcp_kit::locked;
use tokio::sync::broadcast::error::RecvError;

use super::Builder;
use super::proxy::{PASSED_ON, Upstream};
use super::running::Running;
use crate::error::{Answer, Code, Reason, Refusal, Thing, no_such};
use crate::limits::{MAX_JSON_BYTES, SWEEP_PERIOD};

/// Starts the preview, and answers with the name of its run.
const START: &str = "/@studio/start";

#[derive(Default)]
pub(super) struct Previews {
    /// By label.
    slots: Mutex<HashMap<String, Arc<Slot>>>,
    /// Where other processes reach this one.
    own_address: OnceLock<String>,
}

struct Slot {
    project: String,
    used: Mutex<Instant>,
    /// With the version that it shows.
    running: tokio::sync::Mutex<Option<(Running, i64)>>,
}

enum Place {
    Here(Arc<Slot>),
    Elsewhere(String),
}

/// Returns the name of its run.
pub(crate) async fn start(builder: &Arc<Builder>, label: &str) -> Answer<String> {
    let request = Request::get(START).header(HOST, builder.app_host(label)).header(ACCEPT, "text/html");
    let response = serve(builder, label, request.body(Body::empty())?).await?;
    let status = response.status();
    let body = to_bytes(response.into_body(), MAX_JSON_BYTES).await?;
    if status.is_success() {
        Ok(String::from_utf8(body.into())?)
    } else {
        Err(serde_json::from_slice::<Refusal>(&body)?)
    }
}

pub(super) async fn serve(builder: &Arc<Builder>, label: &str, mut request: Request) -> Answer<Response> {
    // A page that is left open keeps knocking, which must not keep its server running.
    let is_page =
        request.headers().get(ACCEPT).is_some_and(|kinds| kinds.as_bytes().starts_with(b"text/html"));
    let slot = match locate(builder, label, is_page).await? {
        Place::Here(slot) => slot,
        Place::Elsewhere(address) => {
            let is_first = request.headers_mut().insert(PASSED_ON, HeaderValue::from_static("1")).is_none();
            let answer =
                if is_first { Upstream::at_address(&address)?.forward(request).await.ok() } else { None };
            let cause = "the process that runs this preview can't be reached. Check its --own-address";
            return answer.ok_or_else(|| Reason::PreviewUnreachable.with_detail(cause));
        }
    };
    *locked(&slot.used) = Instant::now();
    let (upstream, run) = {
        let mut running = slot.running.lock().await;
        if is_page {
            follow(builder, &slot.project, &mut running).await?;
        }
        running
            .as_ref()
            .map(|(running, _)| (running.server.upstream.clone(), running.run.clone()))
            .ok_or(Reason::PreviewAsleep)?
    };
    if request.uri().path() == START {
        return Ok(run.into_response());
    }
    let answer = upstream.forward(request).await;
    if answer.is_err() && is_page {
        drop(slot.running.lock().await.take_if(|(running, _)| running.run == run));
    }
    answer.map_err(|_| Reason::PreviewUnreachable.into())
}

async fn locate(builder: &Arc<Builder>, label: &str, may_start: bool) -> Answer<Place> {
    let previews = &builder.previews;
    let own_id = builder.platform.cluster.id;
    loop {
        if let Some(slot) = locked(&previews.slots).get(label) {
            return Ok(Place::Here(slot.clone()));
        }
        let home = builder.platform.db.preview_home(label).await?.ok_or_else(|| no_such(Thing::App))?;
        if home.owner != own_id && builder.platform.cluster.is_alive(home.owner).await? {
            return Ok(Place::Elsewhere(home.address));
        }
        if !may_start || builder.platform.shutdown.closing.is_cancelled() {
            return Err(Reason::PreviewAsleep.into());
        }
        let address = previews.own_address.get().map_or("", String::as_str);
        if builder.platform.db.move_preview(&home.project, home.owner, own_id, address).await? {
            let slot =
                Slot { project: home.project, used: Mutex::new(Instant::now()), running: Default::default() };
            let mut slots = locked(&previews.slots);
            let slot = slots.entry(label.to_owned()).or_insert(Arc::new(slot)).clone();
            if slots.len() > usize::from(builder.platform.flags.max_previews)
                && let Some((least_used, _)) = slots.iter().min_by_key(|(_, slot)| *locked(&slot.used))
            {
                let label = least_used.clone();
                tokio::spawn(stop(builder.clone(), slots.remove(&label)));
            }
            return Ok(Place::Here(slot));
        }
    }
}

/// Brings `running` to the project's head. After a failure there is none.
async fn follow(builder: &Arc<Builder>, project: &str, running: &mut Option<(Running, i64)>) -> Answer<()> {
    let head = builder.platform.db.version(project, None).await?;
    if running.as_ref().is_some_and(|(_, version)| *version == head.shown.number) {
        return Ok(());
    }
    let contents = builder.blobs(project).load(&head.files).await?;
    let now = match running.take() {
        Some((old, _)) => old.showing(builder, contents).await?,
        None => Running::start(builder, contents).await?,
    };
    *running = Some((now, head.shown.number));
    Ok(())
}

async fn stop(builder: Arc<Builder>, slots: impl IntoIterator<Item = Arc<Slot>>) {
    let slots: Vec<_> = slots.into_iter().collect();
    let stop = async |slot: Arc<Slot>| {
        drop(builder.platform.db.move_preview(&slot.project, builder.platform.cluster.id, 0, "").await);
        if let Some((running, _)) = slot.running.lock().await.take() {
            running.server.stop().await;
        }
    };
    futures::future::join_all(slots.into_iter().map(stop)).await;
}

/// Updates previews as their projects change, and stops those that are idle.
pub(crate) async fn tend(builder: Arc<Builder>, own_address: String) {
    let previews = &builder.previews;
    let mut changes = builder.platform.cluster.project_changes.subscribe();
    previews.own_address.get_or_init(|| own_address);
    let mut ticks = tokio::time::interval(SWEEP_PERIOD.min(builder.platform.flags.preview_idle));
    loop {
        tokio::select! {
            _ = ticks.tick() => {
                // A request that is under way holds its slot, however long the server takes to start.
                let is_idle = |_: &String, slot: &mut Arc<Slot>| {
                    Arc::strong_count(slot) == 1 && locked(&slot.used).elapsed() > builder.platform.flags.preview_idle
                };
                let idle: Vec<_> = locked(&previews.slots).extract_if(is_idle).map(|(_, slot)| slot).collect();
                tokio::spawn(stop(builder.clone(), idle));
                builder.spare.drop_if_older(builder.platform.flags.preview_idle);
            }
            changed = changes.recv() => {
                let is_changed = |slot: &&Arc<Slot>| matches!(changed, Err(RecvError::Lagged(_))) || changed.as_ref() == Ok(&slot.project);
                for slot in locked(&previews.slots).values().filter(is_changed) {
                    tokio::spawn(update(builder.clone(), slot.clone()));
                }
            }
        }
    }
}

async fn update(builder: Arc<Builder>, slot: Arc<Slot>) {
    let mut running = slot.running.lock().await;
    // The next page that is asked for meets the same failure, and shows it.
    if running.is_some()
        && follow(&builder, &slot.project, &mut running)
            .await
            .is_err_and(|refusal| refusal.code == Code::NotFound)
    {
        drop(running.take());
        locked(&builder.previews.slots).retain(|_, other| other.project != slot.project);
    }
}

pub(crate) async fn stop_all(builder: &Arc<Builder>) {
    builder.spare.drop_if_older(Duration::ZERO);
    let slots = std::mem::take(&mut *locked(&builder.previews.slots));
    stop(builder.clone(), slots.into_values()).await;
}
