//! One job's share of the pages, where several jobs verify the same change.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Shard {
    /// It counts from 1.
    index: usize,
    count: usize,
}

impl Shard {
    pub(crate) fn is_first(self) -> bool {
        self.index == 1
    }

    /// Pages are dealt out by their numbers, from the last shard on, as the first has the scripts to run.
    pub(crate) fn has(self, number: usize) -> bool {
        self.count - number % self.count == self.index
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (index, count) = text.split_once('/').unwrap_or_default();
        match (index.trim().parse(), count.trim().parse()) {
            (Ok(index), Ok(count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("it must be such as 2/4, with the first number from 1 to the second".to_owned()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "shard {} of {}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_page_is_in_exactly_one_shard() {
        for count in 1..6 {
            let shards: Vec<Shard> =
                (1..=count).map(|index| format!("{index}/{count}").parse().unwrap()).collect();
            for number in 0..20 {
                assert_eq!(shards.iter().filter(|shard| shard.has(number)).count(), 1);
            }
        }
    }

    #[test]
    fn a_shard_that_cannot_be_is_refused() {
        for text in ["0/2", "3/2", "1/0", "1", "/", "-1/2", "a/b", ""] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }
}
