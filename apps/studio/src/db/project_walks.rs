//! Seeded walks through all that can happen to a project, on a real database.

use std::path::PathBuf;

use frontagent_core::TaskType;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::{Db, StoredVersion, new_id};
use crate::error::Answer;
use crate::project_state::{Brief, Ending, Order, Phase, ProjectState, Transition};
use crate::types::{Speaker, Verdict, Version};

const PROJECT: &str = "project";

#[derive(Debug, Clone, Copy, PartialEq)]
enum Action {
    Build,
    Question,
    /// A pass, a failure, or a stop or an outage, which both pause.
    End(Ending),
    Retry,
    Restore,
    Keep,
    Save,
    /// A second tab saves over a version that is no longer in use.
    StaleSave,
    /// The process dies halfway through storing a pass, and the next one finds its work.
    Restart,
}

const ACTIONS: [Action; 14] = [
    Action::Build,
    Action::Build,
    Action::Question,
    Action::End(Ending::Done),
    Action::End(Ending::Paused),
    Action::End(Ending::Rejected),
    Action::End(Ending::Failed),
    Action::End(Ending::RaceWaits),
    Action::Retry,
    Action::Restore,
    Action::Keep,
    Action::Save,
    Action::StaleSave,
    Action::Restart,
];

/// What a user would expect, worked out apart from the state.
#[derive(Default)]
struct Expected {
    is_building: bool,
    is_answering: bool,
    is_build_unfinished: bool,
    is_answer_unfinished: bool,
    is_race_waiting: bool,
}

impl Expected {
    fn is_busy(&self) -> bool {
        self.is_building || self.is_answering
    }

    fn can_resume(&self) -> bool {
        !self.is_busy() && (self.is_build_unfinished || self.is_answer_unfinished)
    }

    fn allows(&self, action: Action) -> bool {
        match action {
            Action::End(_) => self.is_busy(),
            Action::Restart => true,
            Action::StaleSave => false,
            Action::Build | Action::Question => !self.is_busy(),
            Action::Retry => self.can_resume(),
            Action::Keep => !self.is_busy() && self.is_race_waiting,
            Action::Restore | Action::Save => !self.is_busy() && !self.is_race_waiting,
        }
    }
}

struct Walk {
    db: Db,
    folder: PathBuf,
    expected: Expected,
}

impl Walk {
    async fn begin(folder: PathBuf) -> Self {
        let db = Db::open(&folder, None).await.unwrap();
        let user = db.add_user("ada", "").await.unwrap();
        db.add_project(PROJECT, &user, "App", "react").await.unwrap();
        let walk = Self { db, folder, expected: Expected::default() };
        walk.store(Verdict::Passed, |version| Transition::Save { from: 0, version }).await.unwrap();
        walk
    }

    async fn state(&self) -> ProjectState {
        self.db.project_state(PROJECT).await.unwrap()
    }

    async fn stored(&self) -> Value {
        let state = self.state().await;
        json!({ "head": state.head, "state": state, "versions": self.db.versions(PROJECT).await.unwrap() })
    }

    async fn apply(&self, transition: Transition) -> Answer<()> {
        let mut change = self.db.change_project(PROJECT, 0).await?;
        change.apply(transition)?;
        change.commit().await.map(drop)
    }

    /// Stores a new version with the transition that names it.
    async fn store(&self, verdict: Verdict, transition: impl FnOnce(i64) -> Transition) -> Answer<()> {
        let mut change = self.db.change_project(PROJECT, 0).await?;
        let shown = Version { verdict: Some(verdict), ..Version::default() };
        let version = change.add_version(StoredVersion { shown, ..Default::default() }).await?;
        change.apply(transition(version.number))?;
        change.commit().await.map(drop)
    }

    async fn start(&self, order: Order) -> Answer<()> {
        self.apply(Transition::Begin { id: new_id(), order, is_base_placeholder: false }).await
    }

    /// Returns whether it was taken.
    async fn take(&mut self, action: Action) -> bool {
        let state = self.state().await;
        let question = Brief::question("Why?", &[], Speaker::Alex);
        let outcome = match action {
            Action::Build => self.start(Order::Build(Brief { kind: TaskType::Modify, ..question })).await,
            Action::Question => self.start(Order::Build(question)).await,
            Action::End(ending) if self.expected.is_answering => {
                let ending = if ending == Ending::Done { Ending::Done } else { Ending::Paused };
                self.apply(Transition::End(ending, None)).await
            }
            Action::End(ending) => {
                let verdict = match ending {
                    Ending::Done | Ending::RaceWaits => Verdict::Passed,
                    Ending::Rejected => Verdict::Failed,
                    Ending::Paused | Ending::Failed => Verdict::Unfinished,
                };
                self.store(verdict, |version| Transition::End(ending, Some(version))).await
            }
            Action::Retry => match state.to_retry().filter(|work| work.phase != Phase::Done) {
                Some(work) if work.order.is_aside() || work.phase == Phase::Failed => {
                    self.start(work.order.clone()).await
                }
                _ => self.apply(Transition::Resume).await,
            },
            Action::Restore => self.store(Verdict::Passed, Transition::Restore).await,
            Action::Keep => self.store(Verdict::Passed, Transition::Keep).await,
            Action::Save | Action::StaleSave => {
                let from = if action == Action::Save { state.head } else { state.head - 1 };
                self.store(Verdict::Passed, |version| Transition::Save { from, version }).await
            }
            Action::Restart => self.restart().await,
        };
        outcome.is_ok()
    }

    async fn restart(&mut self) -> Answer<()> {
        let before = self.stored().await;
        let mut change = self.db.change_project(PROJECT, 0).await?;
        let version = change.add_version(StoredVersion::default()).await?.number;
        let was_running = change.apply(Transition::End(Ending::Done, Some(version))).is_ok();
        drop(change);
        self.db.close().await;
        self.db = Db::open(&self.folder, None).await?;
        assert_eq!(self.stored().await, before);
        if was_running { self.apply(Transition::End(Ending::Paused, None)).await } else { Ok(()) }
    }

    /// `was_rejected` says that the unfinished build had run to its end.
    fn expect(&mut self, action: Action, was_rejected: bool) {
        let expected = &mut self.expected;
        match action {
            Action::Question => expected.is_answering = true,
            Action::Retry if !expected.is_build_unfinished => expected.is_answering = true,
            Action::Build | Action::Retry => {
                *expected = Expected { is_building: true, ..Expected::default() }
            }
            Action::End(_) | Action::Restart if expected.is_answering => {
                expected.is_answering = false;
                expected.is_answer_unfinished = action != Action::End(Ending::Done);
            }
            Action::End(_) | Action::Restart if expected.is_building => {
                expected.is_building = false;
                expected.is_race_waiting = action == Action::End(Ending::RaceWaits);
                expected.is_build_unfinished =
                    !expected.is_race_waiting && action != Action::End(Ending::Done);
            }
            Action::Restore => *expected = Expected::default(),
            Action::Keep => expected.is_race_waiting = false,
            Action::Save if was_rejected => expected.is_build_unfinished = false,
            _ => {}
        }
    }

    async fn step(&mut self, action: Action) {
        let before = self.stored().await;
        let is_about_question = action == Action::Question || self.expected.is_answering;
        let is_taken = self.take(action).await;
        let after = self.stored().await;
        assert_eq!(is_taken, self.expected.allows(action), "{action:?} on {before:#}");
        if !is_taken {
            assert_eq!(after, before, "a refused {action:?} changes nothing");
            return;
        }
        self.expect(action, before["state"]["work"]["phase"] == "rejected");

        let summary = self.db.summary(PROJECT).await.unwrap();
        assert_eq!(summary.resume.is_some(), self.expected.can_resume(), "after {action:?}: {after:#}");
        assert!(summary.verdict == Some(Verdict::Passed), "{action:?} replaced the working version");
        for version in before["versions"].as_array().unwrap() {
            assert!(after["versions"].as_array().unwrap().contains(version), "{action:?} changed {version}");
        }
        if is_about_question {
            assert_eq!(
                [&after["head"], &after["state"]["work"]],
                [&before["head"], &before["state"]["work"]]
            );
        } else if matches!(action, Action::End(Ending::Done) | Action::Restore | Action::Keep | Action::Save)
        {
            assert_eq!(after["head"], after["versions"][0]["number"]);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 48, ..ProptestConfig::default() })]

    #[test]
    fn the_working_version_stays_in_use_and_resume_is_there_exactly_when_work_is_left(
        actions in prop::collection::vec(prop::sample::select(&ACTIONS[..]), 60),
    ) {
        let folder = tempfile::tempdir().unwrap();
        tokio::runtime::Runtime::new().unwrap().block_on(async {
            let mut walk = Walk::begin(folder.path().to_owned()).await;
            for action in actions {
                walk.step(action).await;
            }
        });
    }
}
