use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::{Args, Subcommand};
use frontagent_core::Status;
use frontagent_game::{GameArgs, Place, Work};
use frontagent_settings::Sources;
use serde_json::json;

use super::driver::{Driver, DrivingArgs};
use crate::{Exit, render};

#[derive(Subcommand)]
pub(crate) enum GameCommand {
    /// Design a game, make its assets, build it, and have a bot play it
    New(BriefArgs),
    /// Write a design pack: a document, and the eight runtime configs
    Design(BriefArgs),
    /// Run the rules on a pack. Needs no model
    Check {
        #[command(flatten)]
        folder: FolderArg,
        /// Print the faults as JSON
        #[arg(long)]
        json: bool,
    },
    /// Make a pack's images and sounds, and pack them
    Assets(WorkArgs),
    /// Make a Vite and Phaser project of a pack. Needs no model
    Build {
        /// An empty folder, or a game that was built before
        #[arg(long, value_name = "APP")]
        out: PathBuf,
        /// Then have a run write each mechanic that the runtime lacks
        #[arg(long)]
        mechanics: bool,
        #[command(flatten)]
        work: WorkArgs,
    },
    /// Have a bot play a built game in a browser. Needs no model
    Playtest {
        /// Send its findings back to the design, until it has none
        #[arg(long)]
        fix: bool,
        #[command(flatten)]
        work: WorkArgs,
    },
    /// Change a pack or a game in plain words, as a new version
    Change {
        /// Such as "make the hero a cat"
        change: String,
        #[command(flatten)]
        work: WorkArgs,
    },
    /// Show how two versions differ
    Compare {
        #[command(flatten)]
        folder: FolderArg,
        /// [default: the one before the present]
        #[arg(short, value_name = "VERSION")]
        a: Option<u32>,
        /// [default: the present]
        #[arg(short, value_name = "VERSION")]
        b: Option<u32>,
        /// Print the comparison as JSON
        #[arg(long)]
        json: bool,
    },
    /// Finish a pack or a game whose making was stopped, or mend one that was edited
    Resume(WorkArgs),
}

#[derive(Args)]
pub(crate) struct BriefArgs {
    /// The game, in a line or more
    brief: String,
    /// Who plays it: commuter, cosy, child, strategist, arcade, or your own words
    #[arg(long, default_value = "", hide_default_value = true)]
    persona: String,
    /// An empty folder
    #[arg(long, value_name = "DIR", default_value = "game")]
    out: PathBuf,
    #[command(flatten)]
    means: Means,
}

#[derive(Args)]
pub(crate) struct FolderArg {
    /// A design pack, or a built game
    #[arg(value_name = "DIR", default_value = ".")]
    path: PathBuf,
}

#[derive(Args)]
pub(crate) struct WorkArgs {
    #[command(flatten)]
    folder: FolderArg,
    #[command(flatten)]
    means: Means,
}

#[derive(Args)]
struct Means {
    #[command(flatten)]
    driving: DrivingArgs,
    #[command(flatten)]
    game: GameArgs,
}

pub(crate) async fn game(project: &Path, command: GameCommand) -> anyhow::Result<Exit> {
    let place = |folder: &FolderArg| Place::find(&within(project, &folder.path));
    let (work, folder, means) = match command {
        GameCommand::Check { folder, json } => return check(&place(&folder)?, json),
        GameCommand::Compare { folder, a, b, json } => return compare(&place(&folder)?, a, b, json),
        GameCommand::Build { out, mechanics, work } => {
            let built = frontagent_game::build(&place(&work.folder)?, &within(project, &out))?;
            if !mechanics {
                render::print(&match work.means.driving.json {
                    true => {
                        json!({ "images": built.images, "unwrittenMechanics": built.unwritten }).to_string()
                    }
                    false => render::game::built(&built, &out),
                });
                return Ok(Exit::Done);
            }
            (Work::Mechanics, out, work.means)
        }
        GameCommand::New(BriefArgs { brief, persona, out, means }) => {
            (Work::New { brief, persona }, out, means)
        }
        GameCommand::Design(BriefArgs { brief, persona, out, means }) => {
            (Work::Design { brief, persona }, out, means)
        }
        GameCommand::Assets(it) => (Work::Assets, it.folder.path, it.means),
        GameCommand::Playtest { fix, work } => {
            (Work::Playtest { is_repaired: fix }, work.folder.path, work.means)
        }
        GameCommand::Change { change, work } => (Work::Change(change), work.folder.path, work.means),
        GameCommand::Resume(it) => (Work::Resume, it.folder.path, it.means),
    };
    carry_out(project, &within(project, &folder), work, &means).await
}

/// With no `./` before it.
fn within(project: &Path, folder: &Path) -> PathBuf {
    if project == Path::new(".") { folder.to_owned() } else { project.join(folder) }
}

async fn carry_out(project: &Path, folder: &Path, work: Work, means: &Means) -> anyhow::Result<Exit> {
    let (started, driver) = (Instant::now(), Driver::new(project, &means.driving, false).await?);
    let variables = Sources::load(project, &means.driving.model)?.variables;
    let settings = means.game.settings(&variables, driver.given.model.as_ref())?;
    let report = frontagent_game::work(driver.host_in(folder), driver.options(""), settings, work).await;
    driver.progress.finish();
    let report = report?;
    if !means.driving.json {
        render::print(&render::game::report(&report, folder, started.elapsed()));
    }
    report.error.iter().for_each(|error| render::print_error(error));
    Ok(match report.status {
        Status::Succeeded => Exit::Done,
        Status::Unverified => Exit::Unverified,
        Status::Cancelled => Exit::Interrupted,
        _ => Exit::Failed,
    })
}

fn check(place: &Place, as_json: bool) -> anyhow::Result<Exit> {
    let faults = place.load()?.outputs.faults();
    render::print(&if as_json {
        json!({ "faults": faults }).to_string()
    } else {
        render::game::faults(&faults)
    });
    Ok(if faults.is_empty() { Exit::Done } else { Exit::Failed })
}

fn compare(place: &Place, a: Option<u32>, b: Option<u32>, as_json: bool) -> anyhow::Result<Exit> {
    let newer = b.map_or_else(|| place.load(), |b| place.load_version(b))?;
    anyhow::ensure!(
        a.is_some() || newer.version() > 1,
        "version 1 has none before it. `game change` makes another"
    );
    let comparison =
        frontagent_game::compare(&place.load_version(a.unwrap_or_else(|| newer.version() - 1))?, &newer);
    render::print(&if as_json {
        serde_json::to_string(&comparison)?
    } else {
        render::game::comparison(&comparison)
    });
    Ok(Exit::Done)
}
