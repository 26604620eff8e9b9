//! For tests only: a scripted model, scratch projects, and ways to drive the real binaries.
#![expect(clippy::unwrap_used, reason = "a broken fixture should fail its test")]

mod cli;
mod collector;
mod e2b;
mod findings;
mod game;
mod loopback;
mod mcp;
mod model;
mod neon;
mod postgres;
mod processes;
mod project;
mod provider;
mod registry;
mod reply;
mod search_models;
mod site;
mod terminal;
mod weaviate;
mod wire;

use std::path::PathBuf;
use std::time::{Duration, Instant};

pub use cli::{Cli, Finished, Running};
pub use collector::{Collector, Export};
pub use e2b::FakeE2b;
pub use findings::{Case, assert_findings};
pub use game::{Designer, FakeImages, example_pack};
pub use mcp::{McpClient, ToolResult};
pub use model::{ModelRequest, ScriptedModel};
pub use neon::FakeNeon;
pub use postgres::new_postgres_database;
pub use processes::{Footprint, footprint, signal};
pub use project::Project;
pub use provider::{Provider, THOUGHT};
pub use registry::Registry;
pub use reply::{Latch, Reply};
pub use search_models::{SearchModels, SearchRequest};
pub use site::Site;
pub use terminal::Terminal;
pub use weaviate::FakeWeaviate;

/// Long enough for a loaded machine. Only a failing test waits it out.
const PATIENCE: Duration = Duration::from_secs(120);

/// One of the workspace's programs, which a build of the workspace puts beside the tests' folder.
pub fn binary(name: &str) -> PathBuf {
    let path = std::env::current_exe().unwrap().parent().unwrap().with_file_name(name);
    assert!(path.is_file(), "{name} isn't built. Run `cargo build --workspace`");
    path
}

/// The npm packages and scripts that tests use.
pub fn node_folder() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("node")
}

/// Where `frontagent` keeps what it has downloaded.
pub fn cache_folder() -> PathBuf {
    etcetera::BaseStrategy::cache_dir(&etcetera::choose_base_strategy().unwrap()).join("frontagent")
}

/// The process that lasts as long as this run of the tests, for what its tests share.
///
/// `cargo test` runs a program's tests in one process, and nextest starts one for each test.
fn runner_id() -> u32 {
    if std::env::var_os("NEXTEST").is_some() {
        std::os::unix::process::parent_id()
    } else {
        std::process::id()
    }
}

/// A loopback port that nothing listens on.
pub fn free_port() -> u16 {
    std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[track_caller]
pub fn assert_has(text: impl AsRef<str>, wanted: &str) {
    assert!(text.as_ref().contains(wanted), "expected {wanted:?} in:\n{}", text.as_ref());
}

#[track_caller]
pub fn assert_lacks(text: impl AsRef<str>, unwanted: &str) {
    assert!(!text.as_ref().contains(unwanted), "didn't expect {unwanted:?} in:\n{}", text.as_ref());
}
