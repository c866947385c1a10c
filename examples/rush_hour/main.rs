//! Rush Hour, as a space written from nothing.

#[path = "../common/mod.rs"]
mod common;
mod puzzle;
mod text;

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use common::{Failure, Options};
use puzzle::RushHour;
use statesearch::{Bfs, progress_display};

/// Prints the fewest moves that solve a Rush Hour puzzle, or -1, and then how many positions can be reached.
#[derive(Parser)]
#[command(after_help = "\
A move slides one vehicle any distance along its own axis.
The puzzle is solved when the red car covers the last two cells of the third row.
A file has a board on each line, and gets two lines of output for each. # starts a comment.")]
struct Args {
    /// 36 cells, row by row: o or . empty, x wall, any other letter a vehicle of 2 or 3 cells.
    /// Or a file of boards; - is standard input
    #[arg(default_value = "-", value_name = "BOARD|FILE")]
    board: String,
    /// The red car [default: A if it lies along the third row, and otherwise X]
    #[arg(long, value_name = "LETTER", value_parser = letter)]
    red: Option<char>,
    #[command(flatten)]
    options: Options,
}

fn letter(text: &str) -> Result<char, &'static str> {
    let letter = text.parse().ok().filter(char::is_ascii_alphabetic);
    letter.ok_or("it must be one letter")
}

fn main() -> ExitCode {
    common::finish(run(Args::parse()))
}

fn run(args: Args) -> Result<Vec<String>, Failure> {
    let file = Path::new(&args.board);
    let puzzles = if args.board == "-" || file.exists() {
        common::read(file, |text| text::puzzles(text, args.red))?
    } else {
        let refuse = |cause| Failure::BadInput(format!("neither a file nor a board: {cause}"));
        vec![text::puzzle(&args.board, args.red).map_err(refuse)?]
    };
    let mut output = Vec::new();
    for puzzle in puzzles {
        output.extend(solve(puzzle, &args.options)?);
    }
    Ok(output)
}

fn solve(puzzle: RushHour, options: &Options) -> Result<[String; 2], Failure> {
    let start = puzzle.start();
    let mut bfs = Bfs::new(puzzle).undirected().limits(options.limits());
    let moves = bfs.start(start).on_progress(progress_display()).distance();
    options.report(bfs.stats());
    let moves = moves?;

    bfs.set_limits(options.limits());
    let layers = bfs.start(start).on_progress(progress_display()).layers();
    options.report(bfs.stats());
    Ok([
        common::or_minus_one(moves),
        layers?.iter().sum::<u64>().to_string(),
    ])
}
