//! What a message means while a card waits or work is unfinished.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Job;
use super::intake::Next;
use super::interview::Question;
use crate::config::Offered;
use crate::error::Answer;
use crate::limits::MAX_ASIDE_BYTES;
use crate::project_state::{Brief, Idea, Order, Phase, Work};
use crate::types::Speaker;

#[derive(Deserialize, JsonSchema)]
struct Reading {
    intent: Intent,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Intent {
    Question,
    Continue,
    Amend,
    New,
}

impl Job {
    /// Begins the work that the words call for, and returns it. Returns `None` if the job is stopped first.
    pub(super) async fn triage(
        &self,
        offered: &Offered,
        words: &str,
        request: &Order,
    ) -> Answer<Option<Work>> {
        let id = &self.project.id;
        let waiting = self.db().open_cards(id).await?;
        let Some(pending) = self.db().project_state(id).await?.work else {
            return self.begin(Next::Begin(request.clone()), waiting).await.map(Some);
        };
        let situation = match pending.phase {
            Phase::Done => "The team waits for the user to choose among its proposals.",
            Phase::Rejected => "What the team built fails its checks.",
            _ => "The work was cut short.",
        };
        let text = format!(
            "{}\n\nThe work: {}\n{situation}\n\nThe new message: {words}",
            self.history().await?,
            frontagent_text::shorten(pending.order.text(), MAX_ASIDE_BYTES)
        );
        let question =
            Question { purpose: "classify", instructions: include_str!("triage.md"), text, pictures: &[] };
        let asking = self.ask(offered, question, |Reading { intent }| Ok(intent));
        let Some(intent) = self.stop.run_until_cancelled(asking).await.transpose()? else { return Ok(None) };

        let next = match intent {
            Intent::Continue if pending.phase != Phase::Done => Next::again(&pending),
            Intent::Question | Intent::Continue if !self.is_game() => {
                Next::Begin(Order::Build(Brief::question(words, request.pictures(), Speaker::Alex)))
            }
            Intent::Amend => Next::Begin(amended(pending.order, words, request)),
            _ => Next::Begin(request.clone()),
        };
        self.begin(next, waiting).await.map(Some)
    }
}

/// Returns `order` with what the user has added, so that what they had chosen and approved still holds.
fn amended(mut order: Order, words: &str, request: &Order) -> Order {
    let (text, pictures) = match &mut order {
        Order::Sharpen(Idea { prompt, pictures }) | Order::ListFeatures(Idea { prompt, pictures }) => {
            (prompt, pictures)
        }
        Order::Build(brief) | Order::Race { brief, .. } => (&mut brief.task, &mut brief.pictures),
        Order::Game(frontagent_game::Work::Change(wish)) => {
            *wish += &format!("\n{words}");
            return order;
        }
        _ => return request.clone(),
    };
    *text += &format!("\n\nThe user has since added this, which wins over the above: {words}");
    if !request.pictures().is_empty() {
        *pictures = request.pictures().to_vec();
    }
    order
}
