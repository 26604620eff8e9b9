//! Which cases a model may learn from, and which score what it makes.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::evals::Case;
use super::{Lab, hash};
use crate::SkillError;

const FILE: &str = "split.json";

/// By the hash of the prompt's wording. A case never changes sides, whatever is added, reordered or renamed:
/// one that a model has seen can't score it later.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Sides {
    training: BTreeSet<String>,
    held_out: BTreeSet<String>,
}

pub(super) struct Split<C> {
    pub(super) training: Vec<C>,
    pub(super) held_out: Vec<C>,
}

impl<C: Case> Split<C> {
    pub(super) fn all(&self) -> Vec<C> {
        [&self.training[..], &self.held_out].concat()
    }
}

impl Lab<'_> {
    pub(super) fn split<C: Case>(&self) -> Result<Split<C>, SkillError> {
        let key = |case: &C| hash(&case.wording());
        let (mut cases, mut sides) = (self.cases::<C>()?, self.load::<Sides>(FILE)?.unwrap_or_default());
        cases.sort_by_cached_key(key);
        let keys: Vec<_> = cases.iter().map(|case| (key(case), case.group())).collect();
        for (own, group) in &keys {
            if !sides.training.contains(own) && !sides.held_out.contains(own) {
                let size = |side: &BTreeSet<String>| {
                    keys.iter().filter(|(key, other)| other == group && side.contains(key)).count()
                };
                let side = if size(&sides.held_out) <= size(&sides.training) {
                    &mut sides.held_out
                } else {
                    &mut sides.training
                };
                side.insert(own.clone());
            }
        }
        self.store(FILE, &sides)?;
        let (training, held_out): (Vec<_>, Vec<_>) =
            cases.into_iter().partition(|case| sides.training.contains(&key(case)));
        if held_out.is_empty() {
            return Err(SkillError::Input(format!(
                "a model has seen every case of {}, so none can score a candidate. Add more",
                self.cases_file(C::KIND)
            )));
        }
        Ok(Split { training, held_out })
    }
}
