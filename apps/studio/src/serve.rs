//! The life of the process: starting, serving and shutting down.

use std::net::SocketAddr;

use anyhow::Context;
use axum::serve::ListenerExt;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use tokio::net::{TcpListener, TcpSocket};
use tokio::signal::unix::{SignalKind, signal};
use tokio::time::timeout;

use crate::builder::previews;
use crate::flags::Flags;
use crate::limits::{SHUTDOWN_GRACE, STOP_TIMEOUT, SWEEP_PERIOD};
use crate::platform::Platform;
use crate::routes;
use crate::studio::Studio;

pub(crate) async fn until_told_to_stop(flags: Flags) -> anyhow::Result<()> {
    // Each reply holds two sockets, and the usual soft limit is 1,024.
    let (soft, hard) = getrlimit(Resource::RLIMIT_NOFILE)?;
    let _ = setrlimit(Resource::RLIMIT_NOFILE, hard.min(1 << 16).max(soft), hard);
    let wanted = SocketAddr::new(flags.host, flags.port);
    let listener = listen(wanted).with_context(|| format!("can't listen on {wanted}. Try another --port"))?;
    let studio = Studio::open(flags).await?;
    let Studio { platform, replies, builder, .. } = &studio;
    let Platform { shutdown, cluster, db, .. } = &**platform;
    cluster.clone().join().await?;
    sweep(&studio).await?;
    tokio::spawn(replies.clone().keep_storing());
    tokio::spawn(keep_sweeping(studio.clone()));
    tokio::spawn(previews::tend(builder.clone(), own_address(&platform.flags, listener.local_addr()?)));

    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    greet(platform, listener.local_addr()?);
    let listener = listener.tap_io(|socket| drop(socket.set_nodelay(true)));
    let app = routes::app(studio.clone())?.into_make_service_with_connect_info::<SocketAddr>();
    let serving =
        axum::serve(listener, app).with_graceful_shutdown(shutdown.closing.clone().cancelled_owned());
    let serving = tokio::spawn(serving.into_future());

    let mut told = async || tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} };
    told().await;
    eprintln!(
        "Shutting down. Running replies get {} s; signal again to end them now",
        SHUTDOWN_GRACE.as_secs()
    );
    shutdown.closing.cancel();
    shutdown.tasks.close();
    tokio::select! { _ = timeout(SHUTDOWN_GRACE, shutdown.tasks.wait()) => {}, () = told() => {} }
    shutdown.ending.cancel();
    let ending = async { tokio::join!(shutdown.tasks.wait(), serving, previews::stop_all(builder)) };
    let _ = timeout(STOP_TIMEOUT, ending).await;
    builder.remove_scratch();
    replies.store().await?;
    db.close().await;
    Ok(())
}

/// The usual queue holds 128 connections. A client that finds it full tries again only a second later.
fn listen(address: SocketAddr) -> std::io::Result<TcpListener> {
    const WAITING_CONNECTIONS: u32 = 4096;
    let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
    // A restart need not wait for the last process's connections to time out.
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(WAITING_CONNECTIONS)
}

async fn keep_sweeping(studio: Studio) {
    loop {
        tokio::time::sleep(SWEEP_PERIOD).await;
        if let Err(error) = sweep(&studio).await {
            tracing::warn!("can't tidy the database: {error:#}");
        }
    }
}

/// Ends the work of processes that have died, and drops what has expired.
async fn sweep(studio: &Studio) -> anyhow::Result<()> {
    studio.replies.sweep().await?;
    // Its failure is in the log, and must not keep the studio from starting.
    let _ = studio.builder.sweep().await;
    Ok(studio.platform.db.drop_expired().await?)
}

/// For other processes. One that listens everywhere is found by its host's name.
fn own_address(flags: &Flags, listening: SocketAddr) -> String {
    let name = std::fs::read_to_string("/etc/hostname").ok().filter(|_| listening.ip().is_unspecified());
    let usual = name.map_or(listening.to_string(), |name| format!("{}:{}", name.trim(), listening.port()));
    flags.own_address.clone().unwrap_or(usual)
}

fn greet(platform: &Platform, address: SocketAddr) {
    let config = platform.config.current();
    let model = config.models.first().map(|offered| frontagent_settings::describe(&offered.settings));
    let bash = platform.launcher.sandbox_problem.as_ref().map(|problem| format!("off: {problem}"));
    let store = if platform.db.postgres_url.is_some() { "PostgreSQL" } else { "SQLite" };
    eprintln!("\n  {}\n", config.stored.name);
    eprintln!("  Model   {}", model.as_deref().unwrap_or("none yet. Add one at /admin"));
    eprintln!("  Data    {}, with {store}", platform.flags.data.display());
    eprintln!("  Bash    {}", bash.unwrap_or_else(|| format!("in {}", platform.launcher.sandbox)));
    if let Some(url) = &platform.flags.public_url {
        eprintln!("  Public  {url}");
    }
    eprintln!("  Open    http://{address}\n");
}

// macOS allows no longer queue unless its owner says so.
#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::net::TcpStream;
    use std::time::Duration;

    #[tokio::test]
    async fn five_hundred_clients_connect_before_one_is_accepted() {
        let listener = super::listen(([127, 0, 0, 1], 0).into()).unwrap();
        let address = listener.local_addr().unwrap();
        let mut clients = Vec::new();
        for number in 0..500 {
            let client = TcpStream::connect_timeout(&address, Duration::from_secs(5));
            clients.push(client.unwrap_or_else(|error| panic!("client {number}: {error}")));
        }
    }
}
