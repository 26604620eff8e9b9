use std::path::Path;

use clap::{Args, ValueEnum};
use frontagent_core::TaskType;

use super::driver::{Driver, DrivingArgs};
use super::run::BoundsArgs;
use crate::{Exit, render};

#[derive(Args)]
pub(crate) struct ReviewArgs {
    /// Review all that has changed since the branch parted from this revision [default: what isn't committed]
    #[arg(value_name = "REV")]
    revision: Option<String>,
    /// How to print the review
    #[arg(long, value_enum, ignore_case = true, default_value_t = ReviewFormat::Human, conflicts_with = "json")]
    format: ReviewFormat,
    /// Then start a run that mends its errors and warnings
    #[arg(long)]
    fix: bool,
    #[command(flatten)]
    bounds: BoundsArgs,
    #[command(flatten)]
    driving: DrivingArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum ReviewFormat {
    Human,
    Json,
    Github,
}

pub(crate) async fn review(project: &Path, mut args: ReviewArgs) -> anyhow::Result<Exit> {
    args.driving.json |= args.format == ReviewFormat::Json;
    let driver = Driver::new(project, &args.driving, false).await?;
    let (mut host, screen) = (driver.host.clone(), driver.progress.clone());
    // On stdout there is the review, and then only what a fix reports.
    host.on_event = std::sync::Arc::new(move |event| screen.show(event));
    let revision = args.revision.as_deref().unwrap_or("HEAD");
    let review =
        frontagent_core::review::review(host, args.bounds.applied(driver.options("")), revision).await;
    driver.progress.finish();
    let review = review?;
    render::print(&match args.format {
        _ if args.driving.json => serde_json::to_string(&review)?,
        ReviewFormat::Github => {
            render::review::for_github(&review, &super::check::place_in_repository(project))
        }
        _ => render::review::for_people(&review, revision),
    });
    let Some((task, files)) = review.as_task().filter(|_| args.fix) else {
        return Ok(match () {
            () if review.has_errors() => Exit::Failed,
            () if review.model_error.is_some() => Exit::Unverified,
            () => Exit::Done,
        });
    };
    let mut options = args.bounds.applied(driver.options(&task));
    (options.task_type, options.files) = (Some(TaskType::Modify), files);
    options.is_task_quoted = true;
    driver.finish(frontagent_core::run(driver.host.clone(), options).await)
}
