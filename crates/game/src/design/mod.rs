//! Rounds of the twelve tools, until the whole graph holds and the evaluator is content.

mod change;
mod evaluate;
mod prompt;
mod round;

use frontagent_core::Error;

pub use self::evaluate::{Decision, Evaluation, Scores};
pub use self::prompt::PERSONAS;
pub(crate) use self::prompt::persona_for;
use self::round::Round;
use crate::work::Game;
use crate::{Fault, News};

impl Game {
    /// Runs what is unfinished or at fault. A small repair goes without a new evaluation.
    pub(crate) async fn design(&self, is_evaluated: bool) -> Result<(), Error> {
        let limit = self.settings.global_repairs;
        let mut number = 0;
        let mut faults = self.pack().meta.unfinished.values().flatten().cloned().collect();
        loop {
            self.tell(News::RoundStarted { round: number, limit, faults })?;
            let mut round = Round::new(self, is_evaluated);
            faults = round.run().await?;
            // A request that failed gets one more try, which costs no round of repair.
            if round.outage().is_some() {
                round = Round::new(self, is_evaluated);
                faults = round.run().await?;
            }
            if let Some(why) = round.outage() {
                return Err(Error::Stopped(format!("{why}. What is done is kept, and can be resumed")));
            }
            let is_last = number == limit;
            match faults.first() {
                Some(first) if is_last => {
                    return Err(Error::Failed(format!(
                        "the design still fails after {} of repair: {first}",
                        rounds(limit)
                    )));
                }
                Some(_) => {}
                None => {
                    let Some(evaluation) = round.evaluation().await? else { return Ok(()) };
                    faults = evaluation.faults();
                    if faults.is_empty() || is_last {
                        return self.conclude(evaluation, limit);
                    }
                    self.send_back(&faults)?;
                }
            }
            number += 1;
        }
    }

    fn conclude(&self, evaluation: Evaluation, limit: usize) -> Result<(), Error> {
        let (reason, rounds) = (&evaluation.reason, rounds(limit));
        match evaluation.decision {
            Decision::Reject => {
                return Err(Error::Failed(format!(
                    "the evaluator still rejects the design after {rounds}: {reason}"
                )));
            }
            Decision::Revise => self.context.log.notice(format!(
                "the evaluator would still revise the design after {rounds}. It is consistent, and stands"
            ))?,
            Decision::Test | Decision::Prioritize => {}
        }
        self.edit(|pack| pack.meta.evaluation = Some(evaluation))
    }

    /// Puts each on its tool's checklist.
    pub(crate) fn send_back(&self, faults: &[Fault]) -> Result<(), Error> {
        self.edit(|pack| {
            faults
                .iter()
                .for_each(|fault| pack.meta.unfinished.entry(fault.to).or_default().push(fault.clone()))
        })
    }
}

fn rounds(number: usize) -> String {
    frontagent_text::count(number, "round")
}
