//! Geometric means of speed ratios.

use super::Row;
use super::score::Scores;

/// The rows of a mean. They are chosen by a rule, so that none is left out.
#[derive(Clone, Copy)]
pub enum Scope {
    /// All whose name starts with this and a colon.
    Kind(&'static str),
    /// All that have the contestant which the mean compares with.
    WhereverEntered,
}

/// How many times as fast `ours` is as `theirs`.
#[derive(Clone, Copy)]
pub struct Mean {
    scope: Scope,
    ours: &'static str,
    theirs: &'static str,
}

impl Mean {
    pub const fn new(scope: Scope, ours: &'static str, theirs: &'static str) -> Self {
        Self {
            scope,
            ours,
            theirs,
        }
    }

    /// Prints the mean and the least ratio, if all of its rows were run.
    pub(super) fn print(&self, rows: &[Row], scores: &Scores) {
        let ratios: Option<Vec<_>> = rows
            .iter()
            .filter(|row| self.covers(row))
            .map(|row| Some((self.ratio(row, scores)?, row.name())))
            .collect();
        let ratios = ratios.unwrap_or_default();
        let least = ratios.iter().min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((least, least_row)) = least else {
            return;
        };
        let count = ratios.len();
        let product: f64 = ratios.iter().map(|(ratio, _)| ratio).product();
        let mean = product.powf(1.0 / count as f64);
        let title = match self.scope {
            Scope::Kind(kind) => kind,
            Scope::WhereverEntered => "wherever both run",
        };
        println!(
            "{title}, {} against {}: {mean:.2} times as fast \
             (geometric mean of {count} rows); least {least:.2} ({least_row})",
            self.ours, self.theirs
        );
    }

    fn covers(&self, row: &Row) -> bool {
        match self.scope {
            Scope::Kind(kind) => row.name().split(':').next() == Some(kind),
            Scope::WhereverEntered => row.contestants().contains(&self.theirs),
        }
    }

    fn ratio(&self, row: &Row, scores: &Scores) -> Option<f64> {
        let theirs = scores.seconds(row.name(), self.theirs)?;
        let ours = scores.seconds(row.name(), self.ours)?;
        Some(theirs / ours)
    }
}
