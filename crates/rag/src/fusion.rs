//! One order from two lists whose scores have different scales.

use rustc_hash::FxHashMap;

use crate::passage::Key;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Scored {
    pub(crate) key: Key,
    pub(crate) score: f32,
}

/// Best first. Keys settle ties, so the order is the same on every machine.
pub(crate) fn best(mut scored: Vec<Scored>, limit: usize) -> Vec<Scored> {
    let order =
        |one: &Scored, other: &Scored| other.score.total_cmp(&one.score).then(one.key.cmp(&other.key));
    if scored.len() > limit {
        scored.select_nth_unstable_by(limit, order);
        scored.truncate(limit);
    }
    scored.sort_unstable_by(order);
    scored
}

/// Each side's scores are spread from 0 to 1, and then weighted. Sides are best first, and an empty one has no say.
pub(crate) fn fuse(sides: [(Vec<Scored>, f32); 2]) -> Vec<Scored> {
    let total: f32 = sides.iter().filter(|(side, _)| !side.is_empty()).map(|(_, weight)| weight).sum();
    let mut sums = FxHashMap::<Key, f32>::default();
    for (side, weight) in &sides {
        let Some((top, bottom)) = side.first().zip(side.last()) else { continue };
        for Scored { key, score } in side {
            let spread = if top.score > bottom.score {
                (score - bottom.score) / (top.score - bottom.score)
            } else {
                1.0
            };
            *sums.entry(*key).or_default() += spread * if total > 0.0 { weight / total } else { 1.0 };
        }
    }
    best(sums.into_iter().map(|(key, score)| Scored { key, score }).collect(), usize::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_decide_between_sides_whatever_their_scales() {
        let side = |scores: [(Key, f32); 3]| scores.map(|(key, score)| Scored { key, score }).to_vec();
        let order = |keyword, semantic| {
            let sides = [
                (side([(1, 30.0), (3, 28.0), (4, 10.0)]), keyword),
                (side([(2, 0.9), (3, 0.88), (5, 0.7)]), semantic),
            ];
            fuse(sides).iter().map(|scored| scored.key).take(3).collect::<Vec<_>>()
        };
        assert_eq!(
            [order(0.45, 0.55), order(0.55, 0.45), order(1.0, 0.01)],
            [[3, 2, 1], [3, 1, 2], [1, 3, 2]]
        );
    }
}
