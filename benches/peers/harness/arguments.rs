//! The command line, and which rows and contestants it asks for.

use std::num::NonZeroUsize;

use clap::Parser;

use super::Row;

#[derive(Parser)]
pub struct Arguments {
    /// Run the rows whose name has one of these, slow ones too
    words: Vec<String>,
    /// Run the slow rows and contestants too
    #[arg(long)]
    all: bool,
    /// How many turns each contestant gets; its best time counts
    /// [default: 5 on short rows, 1 on long ones]
    #[arg(long)]
    turns: Option<NonZeroUsize>,
    /// Leave out the contestants whose name has this
    #[arg(long)]
    skip: Vec<String>,
    /// Run this contestant of the one named row in this process, as a
    /// profiler needs
    #[arg(long)]
    only: Option<String>,
    /// Run the rows of the chart too, and write it to docs/pictures/speed.svg
    #[arg(long)]
    chart: bool,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

impl Arguments {
    pub fn only(&self) -> Option<&str> {
        self.only.as_deref()
    }

    pub fn wants_chart(&self) -> bool {
        self.chart
    }

    pub fn names_exactly(&self, row: &Row) -> bool {
        self.words == [row.name()]
    }

    pub fn selects(&self, row: &Row) -> bool {
        if self.words.is_empty() {
            return self.all || !row.is_on_request();
        }
        self.words.iter().any(|word| row.name().contains(word))
    }

    pub fn admits(&self, row: &Row, contestant: &str) -> bool {
        if self.skip.iter().any(|word| contestant.contains(word)) {
            return false;
        }
        let is_requested = self.all || !self.words.is_empty();
        is_requested || !row.has_on_request(contestant)
    }

    pub fn turns(&self, row: &Row) -> usize {
        self.turns.map_or(row.turns(), NonZeroUsize::get)
    }
}
