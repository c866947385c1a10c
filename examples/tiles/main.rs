//! Solves sliding puzzles with IDA* and additive pattern databases.

mod columns;
#[path = "../common/mod.rs"]
mod common;
mod goal;
mod heuristic;
mod pattern;
mod regions;
mod text;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, value_parser};
use common::{Failure, Options};
use goal::Goal;
use heuristic::Heuristic;
use statesearch::spaces::Tiles;
use statesearch::{IdaStar, UnitCost, progress_display};

/// Prints the fewest moves that solve each sliding puzzle, or -1 for one that cannot be solved.
#[derive(Parser)]
#[command(after_help = "\
A puzzle is 9 or 16 numbers, row by row, with 0 for the blank: on one line, or as a grid.
A line may also have an index before them and a length after them, which are not used.
A line that starts with # is a comment. Any other line that might be a puzzle is solved or refused.
A line that is skipped gets a note on standard error if it holds a digit.")]
struct Args {
    /// The puzzles; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The solved board
    #[arg(long, default_value = "blank-first")]
    goal: Goal,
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

fn run(args: Args) -> Result<Vec<String>, Failure> {
    let options = &args.options;
    let threads = usize::from(args.threads);
    let mut heuristics = HashMap::new();
    let mut output = Vec::new();
    let mut searches = 0;
    let mut nodes = 0;
    for (number, puzzle) in (1..).zip(common::read(&args.file, text::puzzles)?) {
        let side = puzzle.len().isqrt();
        let tiles = Tiles::new(side, side)?;
        let Some(board) = args.goal.board(&tiles, &puzzle)? else {
            let other = args.goal.other();
            if other.board(&tiles, &puzzle)?.is_some() {
                let flag = other.flag();
                common::note(format_args!(
                    "puzzle {number} cannot reach this goal, but {flag} can solve it"
                ));
            }
            output.push("-1".into());
            continue;
        };
        let heuristic = match heuristics.entry(side) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => {
                let cache = args.cache.as_deref();
                slot.insert(Heuristic::new(side, cache, threads, options)?)
            }
        };

        let mut ida_star = IdaStar::new(UnitCost(&tiles))
            .threads(threads)
            .limits(options.limits());
        let estimate = |board: &_| heuristic.estimate(tiles.tiles(board));
        let moves = ida_star
            .start(board)
            .on_progress(progress_display())
            .cost(estimate);
        options.report(format_args!("puzzle {number}: {}", ida_star.stats()));
        output.push(common::or_minus_one(moves?));
        searches += 1;
        nodes += ida_star.stats().found;
    }
    options.report(format_args!(
        "mean: {} nodes generated, over {searches} solvable puzzles",
        nodes / searches.max(1)
    ));
    Ok(output)
}
