//! One piece of work on a game, from what is asked to its report.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, MutexGuard};

use frontagent_core::context::{Context, RunLog};
use frontagent_core::{Error, FolderJournal, Host, RunOptions, Status, Usage};
use frontagent_mcp_kit::locked;
use frontagent_text::count;
use frontagent_workspace::ProjectLock;
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;

use crate::app::lay_runtime;
use crate::folder::ensure_empty;
use crate::pack::fitting;
use crate::{Evaluation, Made, News, Omission, Pack, Place, Playtest, Settings, Source, Tool};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Work {
    /// A pack alone. The persona is a preset's name, any words, or empty.
    Design {
        brief: String,
        persona: String,
    },
    /// A pack, its assets, the game around it, and a playtest.
    New {
        brief: String,
        persona: String,
    },
    Change(String),
    /// Whatever is unfinished.
    Resume,
    Assets,
    Mechanics,
    Playtest {
        is_repaired: bool,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub status: Status,
    pub error: Option<String>,
    pub name: Option<String>,
    pub version: u32,
    pub evaluation: Option<Evaluation>,
    pub images: Vec<Made>,
    pub playtest: Option<Playtest>,
    /// Each check that was due and did not run, and why.
    pub unchecked: Vec<String>,
    pub usage: Usage,
    /// It failed for want of time, a model or a disk, which says nothing of the game.
    #[serde(skip)]
    pub is_cut_short: bool,
    /// The ids of the images that a change has outdated, and that could not be made anew.
    #[serde(skip)]
    pub(crate) outdated_images: Vec<String>,
}

pub(crate) struct Game {
    pub(crate) context: Context,
    pub(crate) host: Host,
    pub(crate) options: RunOptions,
    pub(crate) settings: Settings,
    pub(crate) place: Place,
    /// For requests to a model.
    pub(crate) turns: Semaphore,
    pub(crate) requests: AtomicUsize,
    /// The tools whose check by the model an earlier command left undone, and this one has not yet tried.
    pub(crate) owed_checks: Mutex<BTreeSet<Tool>>,
    pack: Mutex<Pack>,
    report: Mutex<Report>,
}

/// In `host.project`. Of `options`, the model, the jobs and the budget count, and for a mechanic's run all do.
/// `Err` is for wrong input or settings; work that fails is a report.
pub async fn work(host: Host, options: RunOptions, settings: Settings, work: Work) -> Result<Report, Error> {
    let (place, begun) = prepare(&host, &options, &work)?;
    let _lock = ProjectLock::take(&place.pack).await?;
    let context = open_context(&host, &options, &place.pack)?;
    let is_new = begun.is_some();
    let pack = begun.map_or_else(|| place.load(), Ok)?;
    let (turns, report) = (Semaphore::new(options.jobs.max(1)), Report::of(&pack).into());
    let game = Game {
        context,
        host,
        options,
        settings,
        place,
        turns,
        requests: 0.into(),
        owed_checks: pack.meta.unchecked.clone().into(),
        pack: pack.into(),
        report,
    };
    if is_new {
        game.place.app.iter().try_for_each(|app| lay_runtime(app))?;
        game.edit(|_| ())?;
    }
    let deadline = game.settings.deadline;
    let late = || {
        Error::Stopped(format!(
            "the deadline of {} s has passed. What is done is kept, and can be resumed",
            deadline.as_secs()
        ))
    };
    let timed =
        async { tokio::time::timeout(deadline, game.carry_out(&work)).await.unwrap_or_else(|_| Err(late())) };
    let outcome = game.context.until_cancelled(timed).await;
    game.context.workspace.servers.stop_all().await;
    game.finish(outcome)
}

/// The journal is kept with the pack, apart from the project's runs.
fn open_context(host: &Host, options: &RunOptions, pack: &Path) -> Result<Context, Error> {
    let mut host = host.clone();
    host.journal = Arc::new(FolderJournal::new(pack.join(".frontagent/journals")));
    let log = RunLog::new(&host);
    let context = Context::open(host, options.clone(), log)?;
    context.log.begin(options)?;
    context.log.journal.keep()?;
    Ok(context)
}

/// Refuses what can be seen to be wrong before anything is written. Returns the pack too, if it is new.
fn prepare(host: &Host, options: &RunOptions, work: &Work) -> Result<(Place, Option<Pack>), Error> {
    if options.model.is_none() && !matches!(work, Work::Assets | Work::Playtest { is_repaired: false }) {
        return Err(Error::NoModel);
    }
    let folder = &host.project;
    if let Work::Design { brief, persona } | Work::New { brief, persona } = work {
        let pack = Pack::new(brief, persona)?;
        ensure_empty(folder)?;
        let place =
            if matches!(work, Work::New { .. }) { Place::of_app(folder) } else { Place::of_pack(folder) };
        return Ok((place, Some(pack)));
    }
    let place = Place::find(folder)?;
    match work {
        Work::Change(wish) => fitting("change", wish).map(drop)?,
        Work::Mechanics | Work::Playtest { .. } if place.app.is_none() => {
            return Err(Error::Input(format!(
                "{} is a pack alone. `game build` makes a game of it",
                folder.display()
            )));
        }
        _ => {}
    }
    Ok((place, None))
}

impl Game {
    async fn carry_out(&self, work: &Work) -> Result<(), Error> {
        let repairs = self.settings.global_repairs;
        match work {
            Work::Assets => {
                self.make_assets().await?;
                return self.ensure_illustrated();
            }
            Work::Mechanics => return self.complete_app().await,
            Work::Playtest { is_repaired } => {
                self.ensure_consistent()?;
                return self.playtest(if *is_repaired { repairs } else { 0 }).await;
            }
            Work::Change(wish) => self.begin_change(wish.trim()).await?,
            Work::Design { .. } | Work::New { .. } | Work::Resume => self.adopt_images()?,
        }
        let before = self.pack().outputs_hash();
        self.design(true).await?;
        if matches!(work, Work::Change(_)) && self.pack().outputs_hash() == before {
            self.context.log.notice("the design came back as it was, so the game is unchanged")?;
        }
        if self.place.app.is_some() || self.place.pack.join("assets").is_dir() {
            self.make_assets().await?;
        }
        if self.place.app.is_some() {
            self.complete_app().await?;
            self.playtest(repairs).await?;
        }
        self.ensure_illustrated()
    }

    pub(crate) async fn complete_app(&self) -> Result<(), Error> {
        let Some(app) = &self.place.app else { return Ok(()) };
        self.ensure_consistent()?;
        lay_runtime(app)?;
        self.write_mechanics(app).await
    }

    fn finish(&self, outcome: Result<(), Error>) -> Result<Report, Error> {
        let mut report = self.report().clone();
        report.usage += self.context.log.usage();
        let is_cut_short = matches!(outcome, Err(Error::Stopped(_)));
        let (status, error) = match outcome {
            Ok(()) if report.unchecked.is_empty() => (Status::Succeeded, None),
            Ok(()) => (Status::Unverified, None),
            Err(Error::Cancelled) => (Status::Cancelled, None),
            Err(Error::Failed(why) | Error::Stopped(why)) => (Status::Failed, Some(why)),
            Err(error) => return Err(error),
        };
        let Report { images, unchecked, usage, outdated_images, .. } = report;
        let report = Report {
            status,
            error,
            images,
            unchecked,
            usage,
            is_cut_short,
            outdated_images,
            ..Report::of(&self.pack())
        };
        self.tell(News::Finished(report.clone().into())).map(|()| report)
    }

    pub(crate) fn pack(&self) -> MutexGuard<'_, Pack> {
        locked(&self.pack)
    }

    /// Changes the pack, and stores it.
    pub(crate) fn edit<T>(&self, change: impl FnOnce(&mut Pack) -> T) -> Result<T, Error> {
        let mut pack = self.pack();
        let before = pack.files();
        let result = change(&mut pack);
        self.place.store(&pack, &before).map(|()| result)
    }

    pub(crate) fn report(&self) -> MutexGuard<'_, Report> {
        locked(&self.report)
    }

    /// Tokens, in and out.
    pub(crate) fn spent(&self) -> u64 {
        [self.context.log.usage(), self.report().usage]
            .iter()
            .map(|usage| usage.input_tokens + usage.output_tokens)
            .sum()
    }

    pub(crate) fn tell(&self, news: News) -> Result<(), Error> {
        self.context.log.emit_game(&news)
    }

    /// Keeps a file with the journal, and returns where.
    pub(crate) fn attach(&self, name: &str, bytes: &[u8]) -> Result<PathBuf, Error> {
        let kept = self.context.log.journal.attach(name, bytes);
        kept.map_err(|error| Error::Stopped(format!("can't keep {name} with the journal: {error}")))
    }

    pub(crate) fn not_checked(&self, what: Omission, sentence: String) -> Result<(), Error> {
        self.report().unchecked.push(sentence.clone());
        self.tell(News::Omitted { what })?;
        self.context.log.notice(sentence)
    }

    pub(crate) fn ensure_consistent(&self) -> Result<(), Error> {
        self.pack().ensure_consistent()
    }
}

impl Pack {
    pub(crate) fn ensure_consistent(&self) -> Result<(), Error> {
        let faults = self.outputs.faults();
        let Some(first) = faults.first() else { return Ok(()) };
        Err(Error::Failed(format!(
            "the pack has {}, which `game check` lists. The first is {first}",
            count(faults.len(), "fault")
        )))
    }
}

impl Report {
    /// Returns the ids of the images that are only labelled shapes, or that still show what was there before a change.
    pub fn missing_images(&self) -> Vec<String> {
        let missing = self.images.iter().filter(|made| made.source == Source::Placeholder);
        missing.map(|made| made.id.clone()).chain(self.outdated_images.clone()).collect()
    }

    fn of(pack: &Pack) -> Self {
        Self {
            status: Status::Succeeded,
            error: None,
            name: pack.name().map(str::to_owned),
            version: pack.version(),
            evaluation: pack.meta.evaluation.clone(),
            images: Vec::new(),
            playtest: pack.meta.playtest.clone(),
            unchecked: Vec::new(),
            usage: Usage::default(),
            is_cut_short: false,
            outdated_images: Vec::new(),
        }
    }
}
