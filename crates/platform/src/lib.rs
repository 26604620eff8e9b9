//! Everything that differs between operating systems. Linux and macOS for now.
//! Internal: this API may change in any release.

mod files;
mod limits;
mod processes;
mod search_path;

use std::io;

pub use files::{
    copy_owner, last_touched, link_to, make_link, make_private_folder, mode_of, permissions_of, replace_file,
    set_mode, version_of,
};
pub use processes::{Lineage, ProcessTree, exit_code, lead_own_group, lead_own_session, request_exit};
pub use search_path::{find_program, search_path, shell};
use tokio::signal::unix::{SignalKind, signal};

/// The names and places that Chrome and Chromium have.
pub const CHROMES: &[&str] = &[
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "microsoft-edge",
    "microsoft-edge-stable",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
];

/// Starts listening at once, and resolves on Ctrl-C, SIGTERM or a closed terminal.
pub fn termination_signal() -> io::Result<impl Future<Output = ()>> {
    let (mut interrupt, exit) = (signal(SignalKind::interrupt())?, exit_signal()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            () = exit => {}
        }
    })
}

/// As [`termination_signal`], for a program that outlives Ctrl-C.
pub fn exit_signal() -> io::Result<impl Future<Output = ()>> {
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = signal(SignalKind::hangup())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = hangup.recv() => {}
        }
    })
}

pub fn is_root() -> bool {
    nix::unistd::geteuid().is_root()
}

/// `UID:GID`, as container engines take it.
pub fn user_and_group() -> String {
    format!("{}:{}", nix::unistd::geteuid(), nix::unistd::getegid())
}
