//! The three MCP servers against their peers, all driven by one client.

mod browsers;
mod client;
mod file;
mod launch;
mod page;
mod repository;
mod shell;
mod startup;
mod table;
mod web;

use clap::ValueEnum;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Kind {
    File,
    Shell,
    Web,
}

/// Measures `kinds`, or all if there are none. A missed target is a figure; a wrong result is an error.
pub(crate) fn run(kinds: &[Kind]) -> anyhow::Result<()> {
    let (mut met, mut targets) = (0, 0);
    for kind in Kind::value_variants().iter().filter(|kind| kinds.is_empty() || kinds.contains(kind)) {
        let table = match kind {
            Kind::File => file::measure()?,
            Kind::Shell => shell::measure()?,
            Kind::Web => web::measure()?,
        };
        println!("\n{table}");
        met += table.verdicts().filter(|is_met| *is_met).count();
        targets += table.verdicts().count();
    }
    println!("{met} of {targets} targets met. Each ratio is ours to the best peer's");
    Ok(())
}
