//! Tries `doctor`, `verify`, `run` and `undo` on a fresh project of each framework.

mod checks;
mod dev_server;
mod facts;
mod framework;
mod node;
mod project;
mod reports;
mod table;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, ensure};
use clap::Args;
use clap::builder::PossibleValuesParser;

use self::checks::{Check, Checker};
use self::dev_server::DevServer;
use self::facts::FRAMEWORKS;
use self::framework::Framework;
use self::project::Project;
use self::table::Table;
use crate::build;
use crate::shell::{repository, say};

#[derive(Args)]
pub(crate) struct FrameworksArgs {
    /// The frameworks to try [default: all]
    #[arg(value_name = "NAME", value_parser = PossibleValuesParser::new(FRAMEWORKS.map(|each| each.name)))]
    names: Vec<String>,
    /// Try this binary, and build none
    #[arg(long, value_name = "PATH")]
    frontagent: Option<PathBuf>,
    /// Keep the projects in this folder, and reuse those that are there. What is uncommitted in them is lost
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
    /// Only these checks
    #[arg(long, value_name = "CHECK,…", value_delimiter = ',')]
    only: Vec<Check>,
    /// Don't repeat the checks beside a running dev server
    #[arg(long)]
    no_dev_server: bool,
}

pub(crate) fn run(args: &FrameworksArgs) -> anyhow::Result<()> {
    let is_chosen = |name: &str| args.names.is_empty() || args.names.iter().any(|chosen| chosen == name);
    let frameworks: Vec<_> = FRAMEWORKS.into_iter().filter(|framework| is_chosen(framework.name)).collect();
    node::ensure_new_enough(&frameworks)?;
    let frontagent = match &args.frontagent {
        Some(path) => path.canonicalize().with_context(|| format!("can't find {}", path.display()))?,
        None => build::agent()?,
    };

    let scratch = tempfile::tempdir()?;
    let projects = args.keep.as_deref().unwrap_or(scratch.path());
    fs::create_dir_all(projects).with_context(|| format!("can't create {}", projects.display()))?;
    let projects = projects.canonicalize()?;
    let logs = repository().join("target/frameworks");

    let mut table = Table::default();
    for framework in frameworks {
        let started = Instant::now();
        let logs = logs.join(framework.name);
        if let Err(error) = try_framework(framework, args, &frontagent, &projects, &logs, &mut table) {
            table.add(framework.name, "setup", started, &Err(error));
        }
    }
    say(&format!("Each command's output is in {}", logs.display()));
    ensure!(table.misses == 0, "{} of {} checks missed", table.misses, table.rows);
    Ok(())
}

/// A check that misses is a row of the table. An error means that the checks could not go on.
fn try_framework(
    framework: &'static Framework,
    args: &FrameworksArgs,
    frontagent: &Path,
    projects: &Path,
    logs: &Path,
    table: &mut Table,
) -> anyhow::Result<()> {
    fs::create_dir_all(logs)?;
    let project = Project::open_or_create(framework, projects, &logs.join("setup.log"))?;
    say(&format!("{} {}, {}", framework.package, project.framework_version()?, framework.origin));
    let mut checks = Check::all_for(framework);
    if !args.only.is_empty() {
        checks.retain(|check| args.only.contains(check));
    }

    let checker = Checker::new(frontagent, &project, logs.join("alone"))?;
    let mut sound_change_missed = false;
    for &check in &checks {
        let started = Instant::now();
        let outcome = checker.run(check);
        project.restore()?;
        table.add(framework.name, &check.name(), started, &outcome);
        sound_change_missed |= check == Check::Sound && outcome.is_err();
    }

    checks.retain(|check| *check != Check::Doctor);
    if args.no_dev_server || checks.is_empty() {
        return Ok(());
    }
    if sound_change_missed {
        say("The checks are not repeated beside a dev server, as the sound change fails without one");
        return Ok(());
    }
    let checker = Checker::new(frontagent, &project, logs.join("beside-dev-server"))?;
    let mut server = DevServer::start(&project, &logs.join("dev-server.log"))?;
    // What the user's own server rewrites as it starts is not FrontAgent's to undo.
    project.restore()?;
    for check in checks {
        let started = Instant::now();
        let outcome = checker.run(check);
        project.restore()?;
        table.add(framework.name, &format!("{} + dev server", check.name()), started, &outcome);

        let started = Instant::now();
        if let Err(error) = server.wait_for_answer() {
            table.add(framework.name, "dev server survives", started, &Err(error));
            return Ok(());
        }
    }
    table.add(framework.name, "dev server survives", Instant::now(), &Ok(()));
    Ok(())
}
