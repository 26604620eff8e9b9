//! Figures beside their targets.

use std::fmt;

#[derive(Clone, Copy)]
pub(super) enum Unit {
    Milliseconds,
    Mebibytes,
    Bytes,
}

/// The most that our figure may be.
#[derive(Clone, Copy)]
pub(super) enum Target {
    /// The best peer's, divided by this.
    Fraction(u8),
    /// The best peer's, times this.
    Times(f64),
    /// Of 1,000 bytes each.
    Kilobytes(u8),
    None,
}

#[derive(Default)]
pub(super) struct Table {
    /// Ours, then the peers.
    columns: Vec<&'static str>,
    rows: Vec<Row>,
}

struct Row {
    measure: &'static str,
    unit: Unit,
    target: Target,
    figures: Vec<(&'static str, f64)>,
}

impl Table {
    /// `figures` are named by whose they are, and ours comes first.
    pub(super) fn row(
        &mut self,
        measure: &'static str,
        unit: Unit,
        target: Target,
        figures: impl IntoIterator<Item = (&'static str, f64)>,
    ) {
        let figures: Vec<_> = figures.into_iter().collect();
        for (name, _) in &figures {
            if !self.columns.contains(name) {
                self.columns.push(name);
            }
        }
        self.rows.push(Row { measure, unit, target, figures });
    }

    /// Whether each target is met.
    pub(super) fn verdicts(&self) -> impl Iterator<Item = bool> {
        self.rows.iter().filter_map(Row::is_met)
    }
}

impl Row {
    fn ours_and_best(&self) -> (f64, f64) {
        let mut figures = self.figures.iter().map(|(_, figure)| *figure);
        (figures.next().unwrap_or(f64::NAN), figures.fold(f64::NAN, f64::min))
    }

    fn is_met(&self) -> Option<bool> {
        let (ours, best) = self.ours_and_best();
        let most = match self.target {
            Target::Fraction(divisor) => best / f64::from(divisor),
            Target::Times(factor) => best * factor,
            Target::Kilobytes(kilobytes) => f64::from(kilobytes) * 1000.0,
            Target::None => return None,
        };
        Some(ours <= most)
    }

    fn cells(&self, columns: &[&str]) -> Vec<String> {
        let figure = |column: &&str| match (self.figures.iter().find(|(name, _)| name == column), self.unit) {
            (Some((_, time)), Unit::Milliseconds) => format!("{time:.2} ms"),
            (Some((_, size)), Unit::Mebibytes) => format!("{size:.1} MiB"),
            (Some((_, bytes)), Unit::Bytes) => format!("{:.2} KB", bytes / 1000.0),
            (None, _) => "-".to_owned(),
        };
        let (ours, best) = self.ours_and_best();
        let ratio = if ours < best { format!("1/{:.2}", best / ours) } else { format!("{:.2}", ours / best) };
        let target = match self.target {
            Target::Fraction(divisor) => format!("1/{divisor}"),
            Target::Times(factor) => factor.to_string(),
            Target::Kilobytes(kilobytes) => format!("{kilobytes} KB"),
            Target::None => "-".to_owned(),
        };
        let verdict = self.is_met().map_or("", |is_met| if is_met { "met" } else { "MISSED" });
        let figures = columns.iter().map(figure);
        [self.measure.to_owned()]
            .into_iter()
            .chain(figures)
            .chain([ratio, target, verdict.to_owned()])
            .collect()
    }
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let names = self.columns.iter().map(|name| name.trim_start_matches("@modelcontextprotocol/"));
        let heading = [""].into_iter().chain(names).chain(["ratio", "at most", ""]).map(str::to_owned);
        let mut lines = vec![heading.collect::<Vec<_>>()];
        lines.extend(self.rows.iter().map(|row| row.cells(&self.columns)));
        let padded = |(at, cell): (usize, &String)| {
            let width = lines.iter().map(|line| line[at].len()).max().unwrap_or_default();
            let is_words = at == 0 || at == lines[0].len() - 1;
            if is_words { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
        };
        lines.iter().try_for_each(|line| {
            writeln!(
                out,
                "{}",
                line.iter().enumerate().map(padded).collect::<Vec<_>>().join("   ").trim_end()
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ours_is_judged_against_the_best_peer_of_each_row() {
        let mut table = Table::default();
        table.row("click", Unit::Milliseconds, Target::Fraction(2), [("ours", 6.0), ("a", 90.0), ("b", 9.0)]);
        table.row("search", Unit::Milliseconds, Target::Times(1.5), [("ours", 3.0), ("b", 2.0)]);
        table.row("list", Unit::Bytes, Target::Kilobytes(8), [("ours", 8100.0), ("a", 16200.0)]);
        table.row("other", Unit::Mebibytes, Target::None, [("ours", 1.0), ("a", 1.0)]);
        let expected = "            ours          a         b    ratio   at most
click    6.00 ms   90.00 ms   9.00 ms   1/1.50       1/2   MISSED
search   3.00 ms          -   2.00 ms     1.50       1.5   met
list     8.10 KB   16.20 KB         -   1/2.00      8 KB   MISSED
other    1.0 MiB    1.0 MiB         -     1.00         -
";
        assert_eq!(table.to_string(), expected);
        assert_eq!(table.verdicts().collect::<Vec<_>>(), [false, true, false]);
    }
}
