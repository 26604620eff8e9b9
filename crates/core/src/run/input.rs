//! Refusing what can be seen to be wrong before a run leaves any trace.

use frontagent_workspace::Project;

use crate::context::Context;
use crate::limits::MAX_IMAGES;
use crate::{Error, Host, RunOptions, TaskType, images};

/// Returns the options with each path in the project's own spelling.
pub(super) fn checked(host: &Host, mut options: RunOptions) -> Result<RunOptions, Error> {
    if options.task.trim().is_empty() {
        let summary = options.plan.as_ref().map(|plan| plan.summary.clone());
        options.task = summary
            .ok_or_else(|| Error::Input("the task is empty. Say what to do, or give a plan".to_owned()))?;
    }
    let task = options.as_task();
    if task.kind == TaskType::Query && options.plan.is_some() {
        return Err(Error::Input("a query changes nothing, so it takes no plan".to_owned()));
    }
    if options.team.is_none() && options.plan.is_none() {
        options.plan = host.skills.for_task(&task).and_then(|skill| skill.plan(&task));
    }
    if options.model.is_none() && options.plan.is_none() {
        return Err(Error::NoModel);
    }
    if let Some(url) = &options.url
        && !url.starts_with('/')
        && !url::Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
    {
        return Err(Error::Input(format!(
            "--url is `{url}`, and must be such as /cart or http://localhost:3000/cart"
        )));
    }
    check_paths(&Project::open(&host.project, options.sdd.as_deref())?, &mut options)
        .map_err(Error::Input)?;
    Ok(options)
}

fn check_paths(project: &Project, options: &mut RunOptions) -> Result<(), String> {
    for given in &mut options.files {
        let path = project.path(given)?;
        if !project.absolute(&path).exists() && options.task_type != Some(TaskType::Create) {
            return Err(format!(
                "--files names {given}, which doesn't exist. If the task is to make it, pass --type create"
            ));
        }
        *given = path.to_string();
    }
    for given in options.team.iter_mut().flat_map(|team| &mut team.tests) {
        let path = project.path(given).map_err(|why| format!("--test: {why}"))?;
        if !project.absolute(&path).is_file() {
            return Err(format!("--test names {given}, which is no file"));
        }
        *given = path.to_string();
    }
    if let Some(given) = options.emit_test.as_ref().filter(|path| !path.is_empty())
        && let Some(why) = project.protection(project.path(given)?.as_str())
    {
        return Err(why);
    }
    if options.images.len() > MAX_IMAGES {
        return Err(format!("a task may have {MAX_IMAGES} images, and this has {}", options.images.len()));
    }
    for file in &mut options.images {
        *file = project.root.join(&file);
    }
    Ok(())
}

/// Returns the task's images, each in base64.
pub(super) fn images(context: &Context) -> Result<Vec<String>, Error> {
    let files = &context.options.images;
    if !files.is_empty() && !context.sees_images("plan") {
        return Err(Error::Input(format!("the task has an image, and {}", images::BLIND)));
    }
    files.iter().map(|file| images::read(file, &file.display().to_string()).map_err(Error::Input)).collect()
}
