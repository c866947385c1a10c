//! Slides the pieces on a 5×5 board together.

#[path = "../common/mod.rs"]
mod common;
mod picture;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use common::{Failure, Options, Store};
use statesearch::spaces::Pieces;
use statesearch::{Bfs, progress_display};

/// Prints the fewest moves that bring the pieces on a 5x5 board into one group, joined by sides.
#[derive(Parser)]
#[command(after_help = "\
The input is five rows of five cells: * is a piece and . is empty.
A move slides one piece up, down, left or right into an empty cell.")]
struct Args {
    /// The board; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Also show the board after each move
    #[arg(long)]
    path: bool,
    /// Draw the moves in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Where states are kept [default: dense if it fits]
    #[arg(long)]
    engine: Option<Store>,
    #[command(flatten)]
    options: Options,
}

fn main() -> ExitCode {
    common::finish(run(Args::parse()))
}

fn run(args: Args) -> Result<Vec<String>, Failure> {
    let pieces: Pieces = common::read_grid(&args.file, str::parse)?;

    let mut bfs = Bfs::new(&pieces).limits(args.options.limits());
    if args
        .engine
        .unwrap_or_else(|| args.options.default_store(&pieces))
        == Store::Dense
    {
        bfs = bfs.dense();
    }
    let path = bfs
        .start(pieces.start())
        .on_progress(progress_display())
        .shortest_path();
    args.options.report(bfs.stats());
    let path = path?.expect("pieces can reach every placing, so they can always be joined");

    if let Some(file) = &args.svg {
        picture::frames(&path).save(file)?;
    }
    let mut output = vec![path.moves().to_string()];
    if args.path {
        output.push(format!("\nstart\n{}", pieces.start()));
        let moves = path.actions().iter().zip(&path.states()[1..]);
        output.extend(
            (1..)
                .zip(moves)
                .map(|(number, (slide, board))| format!("\nmove {number}: {slide}\n{board}")),
        );
    }
    Ok(output)
}
