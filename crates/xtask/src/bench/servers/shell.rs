//! What a shell server adds to a command.

use std::path::Path;

use anyhow::{Context, ensure};
use serde_json::json;

use super::client::session;
use super::launch::{COMMANDS, Launch};
use super::startup;
use super::table::{Table, Target, Unit};
use crate::bench::timing::warm_median;

const CALLS: usize = 101;

pub(super) fn measure() -> anyhow::Result<Table> {
    let scratch = tempfile::Builder::new().prefix("frontagent-bench-").tempdir()?;
    let root = scratch.path();
    let ours = Launch::ours("mcp-shell", root)?.args(["--approval", "client"]);
    let peer = Launch::peer(&COMMANDS, root)?;
    let mut table = startup::compare(&[&ours, &peer], Target::None)?;
    let times = [(ours.name, run_true(&ours, root)?), (peer.name, run_true(&peer, root)?)];
    table.row("the command `true`", Unit::Milliseconds, Target::Times(1.0), times);
    Ok(table)
}

fn run_true(server: &Launch, root: &Path) -> anyhow::Result<f64> {
    session(server, |client| {
        // `true` leaves no trace, so another command shows that they really run.
        client.call("run_command", json!({ "command": "touch ran" }))?;
        std::fs::remove_file(root.join("ran")).context("`touch` made no file")?;
        warm_median(CALLS, || {
            let reply = client.call("run_command", json!({ "command": "true" }))?;
            // The peer tells of a failure with `isError` alone.
            let typed = &reply.result["_meta"]["frontagent/result"];
            ensure!(typed.is_null() || typed["exitCode"] == 0, "`true` didn't succeed: {}", reply.text());
            Ok(reply.time())
        })
    })
}
