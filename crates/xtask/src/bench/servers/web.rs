//! An agent's loop on a page: take a snapshot, and click what it names.

use anyhow::{Context, ensure};
use regex::Regex;

use super::browsers::{self, Browser};
use super::client::session;
use super::table::{Table, Target, Unit};
use super::{page, startup};
use crate::bench::timing::warm_medians;

const CLICKS: usize = 15;

pub(super) fn measure() -> anyhow::Result<Table> {
    let scratch = tempfile::Builder::new().prefix("frontagent-bench-").tempdir()?;
    let browsers = browsers::all(scratch.path())?;
    let servers = browsers.each_ref().map(|browser| &browser.server);
    let mut table = startup::compare(&servers, Target::Kilobytes(11))?;
    let url = page::serve()?;
    let costs = browsers.iter().map(|browser| cost(browser, &url)).collect::<anyhow::Result<Vec<_>>>()?;
    let figures = |at: usize| servers.iter().zip(&costs).map(move |(server, cost)| (server.name, cost[at]));
    table.row("click", Unit::Milliseconds, Target::Fraction(2), figures(0));
    table.row("snapshot time", Unit::Milliseconds, Target::Fraction(3), figures(1));
    table.row("snapshot size", Unit::Bytes, Target::Fraction(2), figures(2));
    let alone = cost(&browsers::without_driver(scratch.path())?, &url)?;
    for (at, measure) in ["click, with no driver", "snapshot, with no driver"].into_iter().enumerate() {
        let figures = [(servers[0].name, alone[at]), ("with ChromeDriver", costs[0][at])];
        table.row(measure, Unit::Milliseconds, Target::Times(1.2), figures);
    }
    Ok(table)
}

/// A click's time, and a snapshot's time and bytes. Each snapshot is of a page that has just changed.
fn cost(browser: &Browser, url: &str) -> anyhow::Result<[f64; 3]> {
    session(&browser.server, |client| {
        (browser.navigate)(client, url)?;
        let (mut seen, mut clicks) = ((browser.snapshot)(client)?.text(), 0);
        warm_medians(CLICKS, || {
            let click = (browser.click)(client, &save_button(&seen)?)?;
            let snapshot = (browser.snapshot)(client)?;
            (seen, clicks) = (snapshot.text(), clicks + 1);
            ensure_whole(&seen, clicks)?;
            Ok([click.time(), snapshot.time(), seen.len() as f64])
        })
    })
}

/// Its reference, such as `e12`.
fn save_button(snapshot: &str) -> anyhow::Result<String> {
    let line = snapshot.lines().find(|line| line.contains(r#"button "Save""#));
    let line = line.with_context(|| format!("the snapshot has no Save button:\n{snapshot:.600}"))?;
    let found = Regex::new(r"\b(?:ref|uid)=(\w+)")?.captures(line);
    Ok(found.with_context(|| format!("the snapshot gives no reference in `{}`", line.trim()))?[1].to_owned())
}

fn ensure_whole(snapshot: &str, clicks: usize) -> anyhow::Result<()> {
    let status = page::status(clicks);
    ensure!(
        snapshot.contains(&status),
        "after a click the snapshot should say `{status}`:\n{snapshot:.1200}"
    );
    let rows = (0..page::ROWS).filter(|row| snapshot.contains(&page::order_id(*row))).count();
    ensure!(rows == page::ROWS, "the snapshot holds {rows} of the {} rows", page::ROWS);
    Ok(())
}
