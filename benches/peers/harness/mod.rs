//! Runs each contestant in a fresh process, in turns, and prints the table.

mod arguments;
mod chart;
mod heat;
mod mean;
mod row;
mod score;
mod system;
mod table;

use clap::Parser;

use arguments::Arguments;
pub use chart::Bar;
pub use heat::Heat;
pub use mean::{Mean, Scope};
pub use row::Row;
pub use score::Found;
use score::Scores;

pub fn run(rows: &[Row], means: &[Mean], bars: &[Bar]) {
    let arguments = Arguments::parse();
    if let Some(contestant) = arguments.only() {
        let row = rows.iter().find(|row| arguments.names_exactly(row));
        let row = row.expect("--only needs the whole name of one row");
        row.run_here(contestant);
        return;
    }

    table::print_head();
    let mut scores = Scores::default();
    let is_charted = |row: &Row| arguments.wants_chart() && bars.iter().any(|bar| bar.shows(row));
    for row in rows
        .iter()
        .filter(|row| arguments.selects(row) || is_charted(row))
    {
        let mut contestants = row.contestants();
        contestants.retain(|name| arguments.admits(row, name));
        for _ in 0..arguments.turns(row) {
            for name in &contestants {
                scores.record(row.name(), name, row.run_apart(name));
            }
        }
        table::print_row(row, scores.of_row(row.name()));
    }

    println!();
    for mean in means {
        mean.print(rows, &scores);
    }
    if arguments.wants_chart() {
        chart::write(bars, &scores);
    }
}
