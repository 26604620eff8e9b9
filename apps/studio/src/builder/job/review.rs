//! Core's review of the whole app, as a card.

use frontagent_core::review::review_whole;
use frontagent_core::{Error, Severity};

use super::Job;
use super::draft::{Draft, apart};
use crate::config::Offered;
use crate::error::{Answer, Code};
use crate::types::{Card, CardBody, CardStatus, Finding, Scores, Speaker};

impl Job {
    pub(super) async fn review(&self, offered: &Offered) -> Answer<()> {
        let position = self.timeline.add(Card::begun(Speaker::Qa, &offered.name));
        let draft = Draft::open(self, &self.studio.db.version(&self.project.id, None).await?.files).await?;
        let (host, options) = (draft.host(self).await, self.options_with(offered).await?);
        let review = match apart(move || review_whole(host, options)).await? {
            Err(Error::Cancelled) => return Ok(()),
            review => review.map_err(|error| Code::BuildFailed.because(error))?,
        };
        let missing = || {
            draft.meter.refusal().unwrap_or(Code::ModelFailed.because(review.model_error.unwrap_or_default()))
        };
        let [quality, performance, accessibility, security] =
            review.scores.ok_or_else(missing)?.named().map(|(_, score)| score);
        let claimed = review.findings.into_iter().map(|found| Finding {
            is_error: found.severity == Severity::Error,
            file: found.file,
            line: found.line,
            column: 1,
            message: found.message,
            help: Some(found.fix).filter(|fix| !fix.is_empty()),
        });
        let findings = review.diagnostics.into_iter().map(Finding::from).chain(claimed).collect();
        let body =
            CardBody::Review { scores: Scores { quality, performance, accessibility, security }, findings };
        self.timeline.edit(position, |card| {
            (card.text, card.body, card.status) = (review.summary, body, CardStatus::Done)
        });
        Ok(())
    }
}
