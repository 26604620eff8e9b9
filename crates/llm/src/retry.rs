//! When to try a failed request again.

use std::time::Duration;

use crate::error::Failure;
use crate::limits::{FIRST_BACKOFF, MAX_BACKOFF, MAX_RETRY_AFTER};

/// `None` if trying again is no use. An endpoint that can't be reached is waited for only if it `has_answered`
/// before: otherwise the address is most likely wrong.
pub(crate) fn wait(failure: &Failure, retried: u32, has_answered: bool) -> Option<Duration> {
    match failure {
        Failure::Unreachable(_) if has_answered => Some(backoff(retried)),
        _ if !failure.may_pass() => None,
        Failure::Status { retry_after: Some(asked), .. } => (*asked <= MAX_RETRY_AFTER).then_some(*asked),
        _ => Some(backoff(retried)),
    }
}

/// The jitter keeps steps that failed together from coming back together.
fn backoff(retried: u32) -> Duration {
    FIRST_BACKOFF
        .saturating_mul(2u32.saturating_pow(retried))
        .min(MAX_BACKOFF)
        .mul_f64(1.0 + fastrand::f64() / 4.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_double_up_to_a_bound_and_differ() {
        for (retried, seconds) in [(0, 1.0), (1, 2.0), (2, 4.0), (99, 32.0)] {
            let waits = [(); 20].map(|()| wait(&Failure::Silent, retried, false).unwrap().as_secs_f64());
            assert!(waits.iter().all(|wait| (seconds..=seconds * 1.25).contains(wait)), "{waits:?}");
            assert!(waits.iter().any(|wait| *wait != waits[0]));
        }
    }

    #[test]
    fn only_an_endpoint_that_was_there_is_waited_for() {
        let refused = Failure::Unreachable("connection refused".to_owned());
        assert!(wait(&refused, 0, false).is_none() && wait(&refused, 0, true).is_some());
    }
}
