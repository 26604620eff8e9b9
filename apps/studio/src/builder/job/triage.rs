//! What a message means while a card waits or work is unfinished.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Job;
use super::intake::Next;
use super::interview::Question;
use crate::config::Offered;
use crate::error::{Answer, Reason};
use crate::limits::MAX_ASIDE_BYTES;
use crate::project_state::{Brief, Ending, Idea, Order, Phase, Transition, Work};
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
    /// Begins the work that the words call for, and returns it. Returns `None` if there is none, or after a stop.
    pub(super) async fn triage(
        &self,
        offered: &Offered,
        words: &str,
        request: &Order,
    ) -> Answer<Option<Work>> {
        let id = &self.project.id;
        let waiting = self.db().open_cards(id).await?;
        let state = self.db().project_state(id).await?;
        let Some(pending) = state.work else {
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
            Intent::Question if self.is_game() => return self.decline_question().await.map(|()| None),
            Intent::Question | Intent::Continue if !self.is_game() => {
                Next::Begin(Order::Build(Brief::question(words, request.pictures(), Speaker::Alex)))
            }
            // What is in use is built already, and needs only the change.
            Intent::Amend if pending.version != Some(state.head) => {
                Next::Begin(amended(pending.order, words, request))
            }
            _ => Next::Begin(request.clone()),
        };
        self.begin(next, waiting).await.map(Some)
    }

    /// The game pipeline can't answer, and taking a question for a change would drop the unfinished work.
    async fn decline_question(&self) -> Answer<()> {
        let mut change = self.timeline.change().await?;
        self.timeline.cut_short(Some(&Reason::GameTakesNoQuestions.into()));
        change.project.apply(Transition::End(Ending::Done, None))?;
        change.commit().await.map(drop)
    }
}

/// Returns `order` with what the user has added, so that what they had chosen and approved still holds.
fn amended(mut order: Order, words: &str, request: &Order) -> Order {
    // QA is held to the approved list, so Emma must draw it up again.
    if let Order::Build(brief) = &order
        && !brief.features.is_empty()
    {
        order = Order::ListFeatures(Idea { prompt: brief.task.clone(), pictures: brief.pictures.clone() });
    }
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
