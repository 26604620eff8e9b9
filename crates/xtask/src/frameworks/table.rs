//! The results, printed a row at a time.

use std::time::Instant;

#[derive(Default)]
pub(super) struct Table {
    pub(super) rows: usize,
    pub(super) misses: usize,
}

impl Table {
    pub(super) fn add(
        &mut self,
        framework: &str,
        check: &str,
        started: Instant,
        outcome: &anyhow::Result<()>,
    ) {
        self.rows += 1;
        let verdict = match outcome {
            Ok(()) => "ok".to_owned(),
            Err(error) => {
                self.misses += 1;
                format!("MISSED: {error:#}").replace('\n', "\n    ")
            }
        };
        println!("{framework:<14}{check:<28}{:>4} s  {verdict}", started.elapsed().as_secs());
    }
}
