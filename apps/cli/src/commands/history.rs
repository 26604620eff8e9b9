//! `runs` and `show`.

use std::path::Path;

use anyhow::Context;
use frontagent_core::{RunHistory, history};
use serde_json::json;

use crate::args::{RunsArgs, ShowArgs};
use crate::{Exit, render};

pub(crate) fn runs(project: &Path, args: RunsArgs) -> anyhow::Result<Exit> {
    let host = super::host(project, Default::default());
    let mut runs = Vec::new();
    for id in frontagent_core::runs(&host)? {
        // One that can't be read must not hide the others.
        history(&host, Some(&id))
            .map_or_else(|error| render::print_error(&error.to_string()), |run| runs.push(run));
    }
    let summary = |run: &RunHistory| {
        let report = run.report.as_ref();
        json!({
            "runId": run.run_id, "started": run.started, "task": run.task, "status": render::state_name(run.state),
            "changedFiles": report.map(|report| &report.changed_files), "usage": report.map(|report| report.usage),
        })
    };
    render::print(&match args.json {
        true => {
            serde_json::to_string_pretty(&json!({ "runs": runs.iter().map(summary).collect::<Vec<_>>() }))?
        }
        false => render::run_list(&runs),
    });
    Ok(Exit::Done)
}

pub(crate) fn show(project: &Path, args: ShowArgs) -> anyhow::Result<Exit> {
    let host = super::host(project, Default::default());
    let run = history(&host, args.run.as_deref())?;
    let text = match (args.html, args.json) {
        (true, _) => render::html::page(&run, &*host.journal),
        (_, true) => run.events.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?.join("\n"),
        _ => render::run_story(&run),
    };
    match args.output {
        None => render::print(&text),
        Some(file) => {
            let written =
                std::fs::write(project.join(&file), console::strip_ansi_codes(&text).into_owned() + "\n");
            written.with_context(|| format!("can't write {}", file.display()))?;
            render::print(&render::labelled(
                "Wrote",
                &console::Style::new().green(),
                &file.display().to_string(),
            ));
        }
    }
    Ok(Exit::Done)
}
