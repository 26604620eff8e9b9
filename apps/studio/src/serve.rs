//! The life of the process: starting, serving and shutting down.

use std::net::SocketAddr;

use anyhow::Context;
use axum::serve::ListenerExt;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio::time::timeout;

use crate::builder::previews;
use crate::flags::Flags;
use crate::limits::{SHUTDOWN_GRACE, STOP_TIMEOUT};
use crate::studio::Studio;
use crate::{cluster, reply, routes};

pub(crate) async fn until_told_to_stop(flags: Flags) -> anyhow::Result<()> {
    // Each reply holds two sockets, and the usual soft limit is 1,024.
    let (soft, hard) = getrlimit(Resource::RLIMIT_NOFILE)?;
    let _ = setrlimit(Resource::RLIMIT_NOFILE, hard.min(1 << 16).max(soft), hard);
    let wanted = SocketAddr::new(flags.host, flags.port);
    let listener = TcpListener::bind(wanted)
        .await
        .with_context(|| format!("can't listen on {wanted}. Try another --port"))?;
    let studio = Studio::open(flags).await?;
    cluster::join(&studio).await?;
    reply::sweep(&studio).await?;
    tokio::spawn(reply::keep_storing(studio.clone()));
    tokio::spawn(reply::keep_sweeping(studio.clone()));

    tokio::spawn(previews::tend(studio.clone(), own_address(&studio, listener.local_addr()?)));
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    greet(&studio, listener.local_addr()?);
    let listener = listener.tap_io(|socket| drop(socket.set_nodelay(true)));
    let app = routes::app(studio.clone())?.into_make_service_with_connect_info::<SocketAddr>();
    let serving = axum::serve(listener, app).with_graceful_shutdown(studio.closing.clone().cancelled_owned());
    let serving = tokio::spawn(serving.into_future());

    let mut told = async || tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} };
    told().await;
    eprintln!(
        "Shutting down. Running replies get {} s; signal again to end them now",
        SHUTDOWN_GRACE.as_secs()
    );
    studio.closing.cancel();
    studio.replies.tasks.close();
    tokio::select! { _ = timeout(SHUTDOWN_GRACE, studio.replies.tasks.wait()) => {}, () = told() => {} }
    studio.replies.ending.cancel();
    let ending = async { tokio::join!(studio.replies.tasks.wait(), serving, previews::stop_all(&studio)) };
    let _ = timeout(STOP_TIMEOUT, ending).await;
    studio.builder.remove_scratch();
    reply::store(&studio).await?;
    studio.db.close().await;
    Ok(())
}

/// For other processes. One that listens everywhere is found by its host's name.
fn own_address(studio: &Studio, listening: SocketAddr) -> String {
    let name = std::fs::read_to_string("/etc/hostname").ok().filter(|_| listening.ip().is_unspecified());
    let usual = name.map_or(listening.to_string(), |name| format!("{}:{}", name.trim(), listening.port()));
    studio.flags.own_address.clone().unwrap_or(usual)
}

fn greet(studio: &Studio, address: SocketAddr) {
    let config = studio.config();
    let model = config.models.first().map(|offered| frontagent_settings::describe(&offered.settings));
    let bash = studio.launcher.sandbox_problem.as_ref().map(|problem| format!("off: {problem}"));
    let store = if studio.db.postgres_url.is_some() { "PostgreSQL" } else { "SQLite" };
    eprintln!("\n  {}\n", config.stored.name);
    eprintln!("  Model   {}", model.as_deref().unwrap_or("none yet. Add one at /admin"));
    eprintln!("  Data    {}, with {store}", studio.data.display());
    eprintln!("  Bash    {}", bash.unwrap_or_else(|| format!("in {}", studio.launcher.sandbox)));
    if let Some(url) = &studio.flags.public_url {
        eprintln!("  Public  {url}");
    }
    eprintln!("  Open    http://{address}\n");
}
