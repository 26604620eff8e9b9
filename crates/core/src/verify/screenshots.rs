//! Choosing the screenshots that a run keeps with its journal.

use std::cmp::Reverse;
use std::path::Path;

use frontagent_verify::Report;

use super::verification::Verification;
use crate::context::Context;
use crate::limits::MAX_PICTURED_PAGES;
use crate::{Error, Screenshot};

pub(super) fn keep(context: &Context, report: &Report, verification: &mut Verification) -> Result<(), Error> {
    let mut wanted = Vec::new();
    let problems = || report.checks.iter().flat_map(|result| &result.problems);
    let mut pages = Vec::from_iter(&report.pages);
    // The pages with a problem come first, then those that the steps were on, then those that changed most.
    pages.sort_by_key(|page| {
        let has_problem = problems().any(|problem| problem.page_name() == Some(page.name()));
        let mut scenes = report.evidence.scenes.iter();
        let was_stepped_on = scenes.any(|scene| scene.name.split(' ').next() == Some(&page.path));
        Reverse((has_problem, was_stepped_on, page.changes.len()))
    });
    for page in pages.into_iter().take(MAX_PICTURED_PAGES) {
        for view in page.views.iter().filter(|view| !view.dark) {
            for (before, png) in [(true, &view.before), (false, &view.after)] {
                if let Some(path) = png.clone() {
                    wanted.push(Screenshot { before, width: view.width, scene: page.name(), path });
                }
            }
        }
    }
    for scene in &report.evidence.scenes {
        if !wanted.iter().any(|shot| shot.scene == scene.name && shot.width == scene.width) {
            let path = scene.png.clone();
            wanted.push(Screenshot { before: false, width: scene.width, scene: scene.name.clone(), path });
        }
    }

    for (index, shot) in wanted.into_iter().enumerate() {
        let name =
            format!("{}-{}-{}.png", if shot.before { "before" } else { "after" }, shot.width, index + 1);
        match attach_file(context, &name, &shot.path) {
            Ok(path) => verification.screenshots.push(Screenshot { path, ..shot }),
            Err(error) => context.log.notice_once(format!("a screenshot was not kept: {error}"))?,
        }
    }
    verification.best_screenshot = best_of(&verification.screenshots, report).map(|shot| shot.path.clone());
    Ok(())
}

fn attach_file(context: &Context, name: &str, file: &Path) -> std::io::Result<std::path::PathBuf> {
    context.log.journal.attach(name, &std::fs::read(file)?)
}

/// Where the steps ended at the first width, or else the first page.
fn best_of<'a>(screenshots: &'a [Screenshot], report: &Report) -> Option<&'a Screenshot> {
    let mut after = screenshots.iter().filter(|shot| !shot.before);
    let first = after.clone().next()?;
    let Some(scene) = report.evidence.scenes.iter().rfind(|scene| scene.width == first.width) else {
        return Some(first);
    };
    after.find(|shot| shot.scene == scene.name && shot.width == scene.width)
}
