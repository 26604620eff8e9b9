//! What a server costs before its first call.

use std::time::Duration;

use anyhow::ensure;

use super::client::session;
use super::launch::Launch;
use super::table::{Table, Target, Unit};
use crate::bench::timing::warm_medians;
use crate::shell::say;

const STARTS: usize = 9;
/// Work that a server puts off until after its tool list counts towards its memory.
const IDLE: Duration = Duration::from_millis(250);

/// Begins a table with the rows that every kind of server has. Ours comes first in `servers`.
pub(super) fn compare(servers: &[&Launch], tool_list: Target) -> anyhow::Result<Table> {
    let names: Vec<_> = servers.iter().map(|server| format!("{} {}", server.name, server.version)).collect();
    say(&format!("Measuring {}", names.join(", ")));
    let costs = servers.iter().map(|server| cost(server)).collect::<anyhow::Result<Vec<_>>>()?;
    let figures = |at: usize| servers.iter().zip(&costs).map(move |(server, cost)| (server.name, cost[at]));
    let mut table = Table::default();
    table.row("start to tool list", Unit::Milliseconds, Target::Fraction(20), figures(0));
    table.row("idle memory", Unit::Mebibytes, Target::Fraction(5), figures(1));
    table.row("tool list", Unit::Bytes, tool_list, figures(2));
    Ok(table)
}

/// Its time, memory and bytes.
fn cost(server: &Launch) -> anyhow::Result<[f64; 3]> {
    warm_medians(STARTS, || {
        session(server, |client| {
            let list = client.first_tool_list()?;
            ensure!(list.result["tools"][0].is_object(), "it lists no tools");
            ensure!(list.result["nextCursor"].is_null(), "it lists only some of its tools");
            std::thread::sleep(IDLE);
            Ok([list.time(), client.process().resident_mebibytes()?, list.result.to_string().len() as f64])
        })
    })
}
