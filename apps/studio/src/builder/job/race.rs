//! Two models build the same brief side by side, and the user keeps one.

use super::Job;
use super::order::Brief;
use crate::builder::publish;
use crate::config::Offered;
use crate::error::Answer;
use crate::types::{Card, CardBody, CardStatus, RaceEntry, Speaker, Verdict};

impl Job {
    /// Returns how it ended, in a line.
    pub(super) async fn race(&self, offered: &Offered, rival: &str, brief: &Brief) -> Answer<String> {
        let rival = self.studio.config().model(Some(rival))?;
        let (first, second) = tokio::join!(self.enter(offered, brief, 0), self.enter(&rival, brief, 1));
        let problem = first.as_ref().err().or(second.as_ref().err()).cloned();
        self.timeline.close_all(problem);
        let entries: Vec<_> = [first, second].into_iter().flatten().flatten().collect();
        if entries.is_empty() {
            return Ok("neither model finished the race.".to_owned());
        }
        self.timeline.add(Card::new(
            Speaker::Qa,
            CardStatus::Waiting,
            CardBody::Race { entries, kept: None },
        ));
        Ok("the race is over, and waits for a choice.".to_owned())
    }

    async fn enter(&self, offered: &Offered, brief: &Brief, lane: u8) -> Answer<Option<RaceEntry>> {
        let built = self.build(offered, brief, Some(lane)).await?.version;
        let Some(version) = built.filter(|version| version.verdict != Some(Verdict::Unfinished)) else {
            return Ok(None);
        };
        let label = self
            .stop
            .run_until_cancelled(publish(&self.studio, &self.project.id, version.number, false))
            .await;
        let (model, label) = (offered.name.clone(), label.and_then(Result::ok));
        Ok(Some(RaceEntry {
            model,
            version: version.number,
            verdict: version.verdict,
            tokens: version.tokens,
            label,
        }))
    }
}
