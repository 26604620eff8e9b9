//! Turning many runs into one figure.

use std::time::Duration;

/// Runs that fill caches and let a peer's JIT compile, and so don't count.
const WARM_UP: usize = 3;

pub(super) fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

/// Leaves `values` sorted.
pub(super) fn median(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The median of each figure that `run` gives, over `runs` runs after a warm-up.
pub(super) fn warm_medians<const N: usize>(
    runs: usize,
    mut run: impl FnMut() -> anyhow::Result<[f64; N]>,
) -> anyhow::Result<[f64; N]> {
    let all = (0..WARM_UP + runs).map(|_| run()).collect::<anyhow::Result<Vec<_>>>()?;
    Ok(std::array::from_fn(|figure| {
        median(&mut all[WARM_UP..].iter().map(|run| run[figure]).collect::<Vec<_>>())
    }))
}

pub(super) fn warm_median(runs: usize, mut run: impl FnMut() -> anyhow::Result<f64>) -> anyhow::Result<f64> {
    warm_medians(runs, || Ok([run()?])).map(|[figure]| figure)
}
