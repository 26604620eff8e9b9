//! Two models build the same brief side by side, and the user keeps one.

use super::Job;
use crate::builder::publish;
use crate::config::Offered;
use crate::error::Answer;
use crate::project_state::{Brief, Ending, Transition, Work};
use crate::types::{Card, CardBody, CardStatus, RaceEntry, Speaker, Verdict};

impl Job {
    /// Returns how it ended, in a line.
    pub(super) async fn race(
        &self,
        offered: &Offered,
        rival: &str,
        work: &Work,
        brief: &Brief,
    ) -> Answer<String> {
        let rival = self.builder.platform.config.current().model(Some(rival))?;
        let lanes = tokio::join!(self.enter(offered, work, brief, 0), self.enter(&rival, work, brief, 1));
        let mut entries = Vec::new();
        let mut endings = Vec::new();
        let mut problem = None;
        for lane in [lanes.0, lanes.1] {
            match lane {
                Ok((ending, entry)) => {
                    endings.push(ending);
                    entries.extend(entry);
                }
                Err(refusal) => {
                    self.record(&refusal).await;
                    endings.push(Ending::Paused);
                    problem = Some(refusal);
                }
            }
        }

        let mut change = self.timeline.change().await?;
        self.timeline.close_all(problem.or(self.why_stopped()).as_ref());
        let has_entries = !entries.is_empty();
        let ending = if has_entries {
            self.timeline.add(Card::new(
                Speaker::Qa,
                CardStatus::Waiting,
                CardBody::Race { entries, kept: None },
            ));
            Ending::RaceWaits
        } else if endings.contains(&Ending::Paused) {
            Ending::Paused
        } else if endings.contains(&Ending::Done) {
            Ending::Done
        } else {
            Ending::Failed
        };
        change.project.apply(Transition::End(ending, None))?;
        change.commit().await?;
        let news = if has_entries {
            "the race is over, and waits for a choice."
        } else {
            "neither model finished the race."
        };
        Ok(news.to_owned())
    }

    async fn enter(
        &self,
        offered: &Offered,
        work: &Work,
        brief: &Brief,
        lane: u8,
    ) -> Answer<(Ending, Option<RaceEntry>)> {
        let built = self.build(offered, work, brief, Some(lane)).await?;
        let Some(version) = built.version.filter(|version| version.verdict != Some(Verdict::Unfinished))
        else {
            return Ok((built.ending, None));
        };
        let publishing = publish(&self.builder, &self.account.id, &self.project.id, version.number, false);
        let entry = RaceEntry {
            model: offered.name.clone(),
            version: version.number,
            verdict: version.verdict,
            tokens: version.tokens,
            label: self.stop.run_until_cancelled(publishing).await.and_then(Result::ok),
        };
        Ok((built.ending, Some(entry)))
    }
}
