//! Solves sliding puzzles with IDA* and additive pattern databases.

#[path = "../common/mod.rs"]
mod common;
mod heuristic;
mod pattern;
mod text;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, value_parser};
use common::{Failure, Options};
use heuristic::Heuristic;
use statesearch::spaces::Tiles;
use statesearch::{IdaStar, UnitCost, progress_display};

/// Prints the fewest moves that solve each sliding puzzle, or -1 for one that cannot be solved.
#[derive(Parser)]
#[command(after_help = "\
The input has one puzzle a line: 9 or 16 numbers, row by row, with 0 for the blank.
The goal is 0 1 2 3 and so on.")]
struct Args {
    /// The puzzles; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Keep the pattern databases here, so that later runs need not build them
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Threads for each search; 0 is one for each core
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(..=1024))]
    threads: u16,
    #[command(flatten)]
    options: Options,
}

fn main() -> ExitCode {
    common::finish(run(Args::parse()))
}

fn run(
    Args {
        file,
        cache,
        threads,
        options,
    }: Args,
) -> Result<Vec<String>, Failure> {
    let (mut heuristics, mut output) = (HashMap::new(), Vec::new());
    let (mut searches, mut nodes) = (0, 0);
    for text::Puzzle { side, board } in common::read(&file, text::puzzles)? {
        let Some(board) = board else {
            output.push("-1".into());
            continue;
        };
        let heuristic = match heuristics.entry(side) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(Heuristic::new(side, cache.as_deref(), &options)?),
        };

        let tiles = Tiles::new(side, side)?;
        let mut ida_star = IdaStar::new(UnitCost(&tiles))
            .threads(threads.into())
            .limits(options.limits());
        let estimate = |board: &_| heuristic.estimate(tiles.tiles(board));
        let moves = ida_star
            .start(board)
            .on_progress(progress_display())
            .cost(estimate);
        options.report(format_args!(
            "puzzle {}: {}",
            output.len() + 1,
            ida_star.stats()
        ));
        output.push(common::or_minus_one(moves?));
        (searches, nodes) = (searches + 1, nodes + ida_star.stats().found);
    }
    options.report(format_args!(
        "mean: {} nodes generated, over {searches} solvable puzzles",
        nodes / searches.max(1)
    ));
    Ok(output)
}
