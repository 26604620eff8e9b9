//! Core's review of the whole app, as a card.

use frontagent_core::review::review_whole;
use frontagent_core::{Error, Severity};

use super::Job;
use super::draft::{Draft, apart};
use crate::config::Offered;
use crate::error::{Answer, Reason};
use crate::types::{Card, CardBody, CardStatus, Finding, Scores, Speaker};

impl Job {
    pub(super) async fn review(&self, offered: &Offered) -> Answer<()> {
        let position = self.timeline.add(Card::begun(Speaker::Qa, &offered.name));
        let files = self.db().version(&self.project.id, None).await?.files;
        let Some((host, draft, _turn)) = Draft::in_turn(self, &files, None).await? else { return Ok(()) };
        let options = self.options_with(offered).await?;
        let review = match apart(move || review_whole(host, options)).await? {
            Ok(review) => review,
            Err(Error::Cancelled) => return Ok(()),
            Err(error) => return Err(draft.meter.outage().unwrap_or(draft.explain(&error.to_string()))),
        };
        let unusable = Reason::ModelUnusable.with_detail(review.model_error.unwrap_or_default());
        let missing = || draft.meter.outage().unwrap_or(unusable);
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
        self.finish_with(position, |card| {
            card.text = review.summary;
            card.body = body;
            card.status = CardStatus::Done;
        })
        .await
    }
}
