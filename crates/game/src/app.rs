//! A game as an ordinary Vite project: the runtime, the pack beside it, and mechanics that a run writes.

use std::collections::BTreeMap;
use std::path::Path;

use frontagent_core::templates::template_files;
use frontagent_core::{Error, Status, TaskType, UndoOptions};
use include_dir::{Dir, include_dir};
use serde_json::json;

use crate::folder::{Files, PACK_FOLDER, ensure_empty, write_whole};
use crate::outputs::Mechanic;
use crate::work::Game;
use crate::{Finding, Made, News, Omission, Pack, Place, Tool};

static TEMPLATE: Dir = include_dir!("$CARGO_MANIFEST_DIR/template");

pub struct Built {
    pub images: Vec<Made>,
    /// The ids of the mechanics that have no code yet.
    pub unwritten: Vec<String>,
}

/// Into an empty folder, or anew into a built game, whose code then stays as it is. Needs no model.
pub fn build(from: &Place, out: &Path) -> Result<Built, Error> {
    let (mut pack, to) = (from.load()?, Place::of_app(out));
    pack.ensure_consistent()?;
    let sources = from.sources_of(&pack)?;
    match Place::find(out) {
        Ok(Place { app: Some(_), .. }) => {
            if let Ok(old) = to.load() {
                if old.version() != pack.version() {
                    to.keep_version(&old)?;
                }
                let old_sources = to.sources_of(&old).unwrap_or_default();
                old_sources
                    .keys()
                    .filter(|path| !sources.contains_key(*path))
                    .try_for_each(|path| to.set_aside(path))?;
                // The code stays, so its record does.
                pack.meta.mechanics = old.meta.mechanics;
                set_aside_mechanics(out, &pack.take_old_mechanics())?;
            }
        }
        _ => ensure_empty(out)?,
    }
    to.replace(&pack.files().into_iter().chain(sources).collect())?;
    lay_runtime(out)?;
    Ok(Built {
        images: to.pack_assets(&pack)?.images,
        unwritten: unwritten(&pack, out).map(|it| it.id.clone()).collect(),
    })
}

/// A game with only its brief, by path. Resuming it makes the rest.
pub fn starting_files(brief: &str, persona: &str) -> Result<Files, Error> {
    let pack = Pack::new(brief, persona)?
        .files()
        .into_iter()
        .map(|(path, bytes)| (format!("{PACK_FOLDER}/{path}"), bytes));
    Ok(template_files(&TEMPLATE, "")
        .into_iter()
        .map(|(path, text)| (path, text.into_bytes()))
        .chain(pack)
        .collect())
}

/// Its entry point counts too, as the runtime is upgraded by deleting it and building again.
pub(crate) fn has_runtime(folder: &Path) -> bool {
    folder.join("src/runtime/start.ts").is_file()
        || std::fs::read_to_string(folder.join("src/main.ts"))
            .is_ok_and(|main| main.contains("./runtime/start"))
}

pub(crate) fn lay_runtime(app: &Path) -> Result<(), Error> {
    let missing = template_files(&TEMPLATE, "").into_iter().filter(|(path, _)| !app.join(path).exists());
    missing.into_iter().try_for_each(|(path, text)| write_whole(&app.join(path), text.as_bytes()))
}

fn file_of(id: &str) -> String {
    format!("src/mechanics/{id}.ts")
}

/// With no file, or with one that was written for another description.
fn unwritten<'a>(pack: &'a Pack, app: &Path) -> impl Iterator<Item = &'a Mechanic> {
    let is_due = move |Mechanic { id, description }: &&Mechanic| {
        !app.join(file_of(id)).exists() || pack.meta.mechanics.get(id).is_some_and(|old| old != description)
    };
    pack.outputs.systems.iter().flat_map(|design| &design.mechanics).filter(is_due)
}

fn set_aside_mechanics(app: &Path, ids: &[String]) -> Result<(), Error> {
    ids.iter()
        .filter(|id| crate::rules::is_id(id))
        .try_for_each(|id| Place::of_pack(app).set_aside(&file_of(id)))
}

impl Pack {
    /// By id, each one's description.
    pub(crate) fn mechanics(&self) -> BTreeMap<String, String> {
        let all = self.outputs.systems.iter().flat_map(|design| &design.mechanics);
        all.map(|Mechanic { id, description }| (id.clone(), description.clone())).collect()
    }

    /// The ids of those that a run wrote, and the design no longer has.
    fn take_old_mechanics(&mut self) -> Vec<String> {
        let kept = self.mechanics();
        self.meta.mechanics.extract_if(.., |id, _| !kept.contains_key(id)).map(|(id, _)| id).collect()
    }
}

impl Game {
    /// The game plays without one that can't be written.
    pub(crate) async fn write_mechanics(&self, app: &Path) -> Result<(), Error> {
        set_aside_mechanics(app, &self.edit(Pack::take_old_mechanics)?)?;
        let due: Vec<_> = unwritten(&self.pack(), app).cloned().collect();
        for Mechanic { id, description } in due {
            let task =
                format!("Write the game's mechanic {}, as AGENTS.md says: {description}", file_of(&id));
            // It stays due until its run has passed, whatever an interrupted one leaves.
            self.edit(|pack| pack.meta.mechanics.insert(id.clone(), String::new()))?;
            let error = self.run_for(&task).await?;
            let error = error.or_else(|| {
                (!app.join(file_of(&id)).exists()).then(|| "the run wrote no file for it".to_owned())
            });
            match &error {
                Some(error) => {
                    self.report().unchecked.push(format!("the mechanic `{id}` is left out: {error}"));
                    self.tell(News::Omitted { what: Omission::Mechanic })?;
                }
                None => drop(self.edit(|pack| pack.meta.mechanics.insert(id.clone(), description))?),
            }
            self.tell(News::MechanicWritten { id, error })?;
        }
        Ok(())
    }

    /// Has a run mend each mechanic that one of these errors has come from. Returns whether any was mended.
    pub(crate) async fn mend_mechanics(&self, findings: &[Finding]) -> Result<bool, Error> {
        let (ids, mut is_mended) = (self.pack().meta.mechanics.keys().cloned().collect::<Vec<_>>(), false);
        for id in ids {
            let file = file_of(&id);
            let Some(found) = findings.iter().find(|finding| finding.problem.contains(&file)) else {
                continue;
            };
            let error = self
                .run_for(&format!("Fix {file}. Once play has begun, it fails with: {}", found.problem))
                .await?;
            is_mended |= error.is_none();
            self.tell(News::MechanicWritten { id, error })?;
        }
        Ok(is_mended)
    }

    /// A run that fails is undone, and returns why.
    async fn run_for(&self, task: &str) -> Result<Option<String>, Error> {
        let mut options = self.options.clone();
        options.task = format!("{task}\nChange no other file.");
        options.background = format!("The game's economy: {}", json!(self.pack().outputs.get(Tool::Economy)));
        (options.task_type, options.is_task_quoted) = (Some(TaskType::Modify), true);
        options.budget = options.budget.map(|budget| budget.saturating_sub(self.spent()));
        let run = Box::pin(frontagent_core::run(self.host.clone(), options)).await?;
        self.report().usage += run.usage;
        match run.status {
            Status::Cancelled => Err(Error::Cancelled),
            Status::Failed => {
                if !run.changed_files.is_empty() {
                    let mut undoing = UndoOptions::default();
                    undoing.run_id = Some(run.run_id);
                    frontagent_core::undo(self.host.clone(), undoing).await?;
                }
                Ok(Some(run.error.unwrap_or_default()))
            }
            Status::Unverified => {
                self.not_checked(
                    Omission::Mechanic,
                    format!("not every check of a mechanic could run: see `frontagent show {}`", run.run_id),
                )?;
                Ok(None)
            }
            _ => Ok(None),
        }
    }
}
