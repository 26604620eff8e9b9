//! The one stored state of a project, and the transitions that change it. It decides which version is in use and
//! what can be resumed. A transition is stored in one transaction with the version and the cards that come of it.

mod order;

use serde::{Deserialize, Serialize};

pub(crate) use self::order::{Brief, Crew, Idea, Order};
use crate::error::{Answer, Reason, Thing, ensure, no_such};
use crate::types::{Resume, Verdict};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct ProjectState {
    /// The number of the version in use. It has a column of its own.
    #[serde(skip)]
    pub(crate) head: i64,
    /// The latest that could change the project.
    pub(crate) work: Option<Work>,
    /// A question or a review that has come since.
    pub(crate) aside: Option<Work>,
    pub(crate) is_race_waiting: bool,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Work {
    /// Names its checkpoints.
    pub(crate) id: String,
    pub(crate) order: Order,
    /// The version that it began from.
    pub(crate) base: i64,
    /// That version shows nothing yet, so even one that fails is better.
    #[serde(default)]
    pub(crate) is_base_placeholder: bool,
    pub(crate) phase: Phase,
    /// It has run to its end once, and failed its checks.
    #[serde(default)]
    pub(crate) was_rejected: bool,
    /// The latest version that it has made.
    #[serde(default)]
    pub(crate) version: Option<i64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Phase {
    Running,
    /// The user stopped it, or the model or the server failed. It can go on where it was.
    Paused,
    /// What it made fails its checks. It can go on mending that.
    Rejected,
    /// It can only start over.
    Failed,
    Done,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Paused,
    Rejected,
    Failed,
    Done,
    /// The user is to choose between its versions.
    RaceWaits,
}

pub(crate) enum Transition {
    Begin {
        id: String,
        order: Order,
        is_base_placeholder: bool,
    },
    Resume,
    /// The work that runs has ended, with the version that it made, if any.
    End(Ending, Option<i64>),
    /// The user has chosen this version of a race.
    Keep(i64),
    /// The user has changed the version `from` by hand.
    Save {
        from: i64,
        version: i64,
    },
    /// This version is a copy of an older one.
    Restore(i64),
}

impl Work {
    /// Whether it goes on from its checkpoint when it is resumed.
    pub(crate) fn can_go_on(&self) -> bool {
        matches!(self.phase, Phase::Paused | Phase::Rejected)
    }
}

impl ProjectState {
    /// A refused transition changes nothing.
    pub(crate) fn apply(&mut self, transition: Transition) -> Answer<()> {
        let is_end = matches!(transition, Transition::End(..));
        ensure(self.running().is_some() == is_end, Reason::ProjectBusy)?;
        match transition {
            Transition::Begin { id, order, is_base_placeholder } => {
                self.begin(Work {
                    id,
                    order,
                    base: self.head,
                    is_base_placeholder,
                    phase: Phase::Running,
                    was_rejected: false,
                    version: None,
                });
            }
            Transition::Resume => {
                let work = self.work.as_mut().filter(|work| work.can_go_on());
                work.ok_or_else(|| no_such(Thing::Work))?.phase = Phase::Running;
                self.aside = None;
            }
            Transition::End(ending, version) => self.end(ending, version),
            Transition::Keep(version) => {
                ensure(self.is_race_waiting, Reason::NotFound { thing: Thing::Card })?;
                self.is_race_waiting = false;
                self.head = version;
            }
            Transition::Save { from, version } => {
                ensure(!self.is_race_waiting, Reason::RaceWaits)?;
                ensure(from == self.head, Reason::ProjectBusy)?;
                self.head = version;
                // Going on from a checkpoint would undo the edit.
                if let Some(work) = &mut self.work {
                    work.phase = match work.phase {
                        Phase::Paused | Phase::Failed => Phase::Failed,
                        _ => Phase::Done,
                    };
                }
            }
            Transition::Restore(version) => {
                ensure(!self.is_race_waiting, Reason::RaceWaits)?;
                self.head = version;
                self.aside = None;
                if let Some(work) = &mut self.work {
                    work.phase = Phase::Done;
                }
            }
        }
        Ok(())
    }

    pub(crate) fn running(&self) -> Option<&Work> {
        self.latest_first().find(|work| work.phase == Phase::Running)
    }

    /// Returns what trying again would take up: what is not done, or else the latest.
    pub(crate) fn to_retry(&self) -> Option<&Work> {
        // A question that failed must not hide an unfinished build. Words that are still to be read may replace it.
        let unread = self.aside.iter().filter(|aside| matches!(aside.order, Order::Triage { .. }));
        let mut by_urgency = unread.chain(&self.work).chain(&self.aside);
        by_urgency.find(|work| work.phase != Phase::Done).or(self.latest_first().next())
    }

    /// Returns what is left to finish. A game can be finished from any version that has not passed.
    pub(crate) fn resume(&self, is_game: bool, head_verdict: Option<Verdict>) -> Option<Resume> {
        match self.running().or(self.to_retry()).map(|work| (work.phase, work.order.is_aside())) {
            Some((Phase::Running, _)) => None,
            Some((Phase::Paused, false)) => Some(Resume::Continue),
            Some((Phase::Rejected, false)) => Some(Resume::Mend),
            Some((Phase::Paused | Phase::Rejected | Phase::Failed, _)) => Some(Resume::Restart),
            _ if is_game && head_verdict != Some(Verdict::Passed) => Some(Resume::Continue),
            _ => None,
        }
    }

    fn latest_first(&self) -> impl Iterator<Item = &Work> {
        self.aside.iter().chain(&self.work)
    }

    fn begin(&mut self, work: Work) {
        if work.order.is_aside() {
            self.aside = Some(work);
        } else {
            self.work = Some(work);
            self.aside = None;
            self.is_race_waiting = false;
        }
    }

    fn end(&mut self, ending: Ending, version: Option<i64>) {
        let mut all = self.aside.iter_mut().chain(&mut self.work);
        let Some(work) = all.find(|work| work.phase == Phase::Running) else { return };
        work.phase = match ending {
            Ending::Paused => Phase::Paused,
            Ending::Rejected => Phase::Rejected,
            Ending::Failed => Phase::Failed,
            Ending::Done | Ending::RaceWaits => Phase::Done,
        };
        work.was_rejected |= ending == Ending::Rejected;
        self.is_race_waiting |= ending == Ending::RaceWaits;
        let Some(version) = version else { return };
        work.version = Some(version);
        // Half a game has a design to read, while half an app would only show errors.
        let is_put_to_use = match ending {
            Ending::Done => true,
            Ending::Rejected => work.is_base_placeholder,
            Ending::Paused => {
                work.is_base_placeholder && !work.was_rejected && matches!(work.order, Order::Game(_))
            }
            Ending::Failed | Ending::RaceWaits => false,
        };
        if is_put_to_use {
            self.head = version;
        }
    }
}
