//! Running the steps of a DAG side by side.

use futures::StreamExt;
use futures::stream::FuturesUnordered;

/// Starts each step once its prerequisites have succeeded. A failure blocks only what depends on it.
/// Returns each step's outcome; `None` for one that was blocked.
pub async fn run<E, F>(prerequisites: &[Vec<usize>], start: impl Fn(usize) -> F) -> Vec<Option<Result<(), E>>>
where
    F: Future<Output = Result<(), E>>,
{
    let mut outcomes: Vec<Option<Result<(), E>>> = prerequisites.iter().map(|_| None).collect();
    let mut waiting: Vec<_> = (0..prerequisites.len()).collect();
    let mut running = FuturesUnordered::new();
    loop {
        let is_ready = |step: &mut usize| {
            prerequisites[*step].iter().all(|earlier| matches!(outcomes[*earlier], Some(Ok(()))))
        };
        for step in waiting.extract_if(.., is_ready) {
            let work = start(step);
            running.push(async move { (step, work.await) });
        }
        let Some((step, outcome)) = running.next().await else { return outcomes };
        outcomes[step] = Some(outcome);
    }
}
