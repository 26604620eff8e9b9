//! Choosing the screenshots that a run keeps with its journal.

use std::path::Path;

use frontagent_verify::Report;

use super::Verification;
use crate::limits::MAX_PICTURED_PAGES;
use crate::session::Session;
use crate::{Error, Screenshot};

impl Session {
    pub(super) fn keep_screenshots(
        &self,
        report: &Report,
        verification: &mut Verification,
    ) -> Result<(), Error> {
        let mut wanted = Vec::new();
        for page in report.pages.iter().take(MAX_PICTURED_PAGES) {
            for view in page.views.iter().filter(|view| !view.dark) {
                for (before, png) in [(true, &view.before), (false, &view.after)] {
                    if let Some(path) = png.clone() {
                        wanted.push(Screenshot { before, width: view.width, scene: page.path.clone(), path });
                    }
                }
            }
        }
        for scene in &report.evidence.scenes {
            if !wanted.iter().any(|shot| shot.scene == scene.name && shot.width == scene.width) {
                let path = scene.png.clone();
                wanted.push(Screenshot {
                    before: false,
                    width: scene.width,
                    scene: scene.name.clone(),
                    path,
                });
            }
        }

        for (index, shot) in wanted.into_iter().enumerate() {
            let name =
                format!("{}-{}-{}.png", if shot.before { "before" } else { "after" }, shot.width, index + 1);
            match self.attach_file(&name, &shot.path) {
                Ok(path) => verification.screenshots.push(Screenshot { path, ..shot }),
                Err(error) => self.notice_once(format!("a screenshot was not kept: {error}"))?,
            }
        }
        verification.best_screenshot =
            best_of(&verification.screenshots, report).map(|shot| shot.path.clone());
        Ok(())
    }

    fn attach_file(&self, name: &str, file: &Path) -> std::io::Result<std::path::PathBuf> {
        self.ledger.attach(name, &std::fs::read(file)?)
    }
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
