mod flags;

use std::path::Path;

use anyhow::Context;
pub(crate) use flags::{BoundsArgs, ResumeArgs, RunArgs};
use frontagent_core::{Delivery, Plan, RunOptions};

use super::driver::Driver;
use crate::{Exit, render, settings};

pub(crate) async fn run(project: &Path, args: RunArgs) -> anyhow::Result<Exit> {
    let driver = Driver::new(project, &args.driving, args.plan_only).await?;
    args.bounds.mention_unused_e2b_key();
    let options = options(project, &args, &driver)?;
    if !args.plan_only {
        return driver.finish(frontagent_core::run(driver.host.clone(), options).await);
    }
    let plan = frontagent_core::plan(driver.host.clone(), options).await;
    driver.progress.finish();
    let plan = plan?;
    render::print(&if args.driving.json {
        serde_json::to_string(&plan)?
    } else {
        serde_json::to_string_pretty(&plan)?
    });
    Ok(Exit::Done)
}

pub(crate) async fn resume(project: &Path, args: ResumeArgs) -> anyhow::Result<Exit> {
    let driver = Driver::new(project, &args.driving, false).await?;
    let mut options = driver.given.clone();
    options.run_id = args.run;
    driver.finish(frontagent_core::resume(driver.host.clone(), options).await)
}

fn options(project: &Path, args: &RunArgs, driver: &Driver) -> anyhow::Result<RunOptions> {
    let mut options = args.bounds.applied(driver.options(args.task.as_deref().unwrap_or_default()));
    options.emit_test = args.emit_test.clone();
    // In `--emit-test "Add a cart"`, the flag has taken the task for its file.
    if let Some(word) = options.emit_test.as_mut().filter(|word| !word.is_empty() && !is_script(word)) {
        anyhow::ensure!(args.task.is_none(), "--emit-test is `{word}`, and must be a .ts or .js file");
        options.task = std::mem::take(word);
    }
    if let Some(file) = &args.plan {
        let text = std::fs::read_to_string(project.join(file))
            .with_context(|| format!("can't read the plan {}", file.display()))?;
        options.plan = Some(Plan::from_json(&text).with_context(|| file.display().to_string())?);
    }
    if args.team || !args.test.is_empty() {
        anyhow::ensure!(
            args.task_type != Some(frontagent_core::TaskType::Query),
            "a team changes code, so it takes no query"
        );
        let mut team = settings::team(project)?;
        team.tests = args.test.clone();
        team.rounds = args.rounds.map_or(team.rounds, usize::from);
        options.team = Some(team);
    }
    options.task_type = args.task_type;
    options.files =
        args.files.iter().map(|file| file.trim().to_owned()).filter(|file| !file.is_empty()).collect();
    options.images = args.images.clone();
    options.url = args.url.clone();
    (options.verify, options.dry_run) = (!args.no_verify, args.dry_run);
    (options.template, options.package_manager) = (args.template.clone(), args.package_manager.clone());
    options.delivery = match (args.pr, args.commit) {
        (true, _) => Delivery::PullRequest,
        (_, true) => Delivery::Commit,
        _ => Delivery::None,
    };
    options.is_ungated = args.measure_without_gate;
    Ok(options)
}

fn is_script(word: &str) -> bool {
    !word.contains(' ') && [".ts", ".mts", ".js", ".mjs"].iter().any(|ending| word.ends_with(ending))
}
