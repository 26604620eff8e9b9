//! Searching, reading and editing in a large repository.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use super::client::session;
use super::launch::{FILESYSTEM, Launch};
use super::repository::{self, LONG, PLANTED, RARE_NAME, RARE_TEXT, limit_line};
use super::startup;
use super::table::{Table, Target, Unit};
use crate::bench::timing::{milliseconds, warm_median};
use crate::shell::Run;

const SEARCHES: usize = 15;
const CALLS: usize = 101;
const RIPGREP: &str = "ripgrep";

pub(super) fn measure() -> anyhow::Result<Table> {
    let rg = which::which("rg")
        .context("ripgrep (`rg`) is not on PATH. Install it (Debian: apt install ripgrep; macOS: brew install ripgrep)")?;
    let scratch = tempfile::Builder::new().prefix("frontagent-bench-").tempdir()?;
    // The peer refuses a path that reaches its root through a link, as macOS's temporary folder does.
    let root = &scratch.path().canonicalize()?;
    let (ours, peer) = (Launch::ours("mcp-file", root)?, Launch::peer(&FILESYSTEM, root)?.args([root]));
    repository::generate(root)?;
    let mut table = startup::compare(&[&ours, &peer], Target::Kilobytes(8))?;

    let times = [
        (ours.name, search(&ours, "search_code", json!({ "query": RARE_TEXT }))?),
        (RIPGREP, ripgrep(&rg, root, ["--line-number", "--fixed-strings", RARE_TEXT])?),
    ];
    table.row("content search", Unit::Milliseconds, Target::Times(1.5), times);
    let times = [
        (ours.name, search(&ours, "search_code", json!({ "filePattern": RARE_NAME }))?),
        (RIPGREP, ripgrep(&rg, root, ["--files", "--glob", RARE_NAME])?),
        (peer.name, search(&peer, "search_files", json!({ "path": root, "pattern": RARE_NAME }))?),
    ];
    table.row("name search", Unit::Milliseconds, Target::Times(1.5), times);

    let long = &root.join(LONG);
    let times =
        [(ours.name, read(&ours, "read_file", long)?), (peer.name, read(&peer, "read_text_file", long)?)];
    table.row("read 200 lines", Unit::Milliseconds, Target::Times(1.0), times);
    let of_peer = (peer.name, edit(&peer, "edit_file", long)?);
    let unguarded = ours.clone().args(["--guard", "off"]);
    for (measure, ours) in [("edit one line", ours), ("edit one line, --guard off", unguarded)] {
        let times = [(ours.name, edit(&ours, "apply_patch", long)?), of_peer];
        table.row(measure, Unit::Milliseconds, Target::Times(1.0), times);
    }
    Ok(table)
}

fn search(server: &Launch, tool: &str, arguments: Value) -> anyhow::Result<f64> {
    session(server, |client| {
        warm_median(SEARCHES, || {
            let reply = client.call(tool, arguments.clone())?;
            ensure_found(tool, &reply.text())?;
            Ok(reply.time())
        })
    })
}

/// A whole process for each search, as an agent with a shell would run it.
fn ripgrep(program: &Path, root: &Path, arguments: [&str; 3]) -> anyhow::Result<f64> {
    let mut rg = Command::new(program);
    rg.arg("--no-config").args(arguments).arg(".").current_dir(root);
    warm_median(SEARCHES, || {
        let start = Instant::now();
        let (found, time) = (rg.read()?, start.elapsed());
        ensure_found(RIPGREP, &found)?;
        Ok(milliseconds(time))
    })
}

fn ensure_found(searcher: &str, found: &str) -> anyhow::Result<()> {
    let is_right = found.contains(PLANTED) && !found.contains("/part");
    ensure!(is_right, "{searcher} should find {PLANTED} alone, but gave: {found:.300}");
    Ok(())
}

fn read(server: &Launch, tool: &str, file: &Path) -> anyhow::Result<f64> {
    let content = fs::read_to_string(file)?;
    session(server, |client| {
        warm_median(CALLS, || {
            let reply = client.call(tool, json!({ "path": file }))?;
            // A server may number the lines, and put notes around them.
            let text = reply.text();
            let mut given = text.lines();
            let is_whole = content.lines().all(|line| given.any(|other| other.ends_with(line)));
            ensure!(is_whole, "{tool} left out lines of {LONG}");
            Ok(reply.time())
        })
    })
}

/// Each edit writes a text that the file has not had before.
fn edit(server: &Launch, tool: &str, file: &Path) -> anyhow::Result<f64> {
    let (original, mut limit) = (fs::read_to_string(file)?, 0);
    let time = session(server, |client| {
        warm_median(CALLS, || {
            let (old, new) = (limit_line(limit), limit_line(limit + 1));
            limit += 1;
            let reply =
                client.call(tool, json!({ "path": file, "edits": [{ "oldText": old, "newText": new }] }))?;
            let is_on_disk = fs::read_to_string(file)? == original.replace(&limit_line(0), &new);
            ensure!(is_on_disk, "{LONG} doesn't hold the edit that {tool} reported: {}", reply.text());
            Ok(reply.time())
        })
    })?;
    fs::write(file, original)?;
    Ok(time)
}
