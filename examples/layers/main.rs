//! Counts the states at each distance, on any of the breadth-first engines.

#[path = "../common/mod.rs"]
mod common;
mod engine;
mod hosts;
mod picture;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use common::Failure;
use engine::Search;
use statesearch::spaces::{Board, Hanoi, Pancakes, Pieces, Tiles};

/// Prints `depth count` for each layer of a puzzle: how many states lie that many moves from the start.
#[derive(Parser)]
struct Args {
    /// The puzzle
    space: Space,
    /// Its size, such as 3x3 for tiles and 10 for the others
    size: String,
    /// Draw the layers in this file, as a histogram
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    search: Search,
}

#[derive(Clone, Copy, ValueEnum)]
enum Space {
    /// ROWSxCOLUMNS sliding tiles, up to 16 cells, from solved with the blank in a corner
    Tiles,
    /// 1 to 16 pancakes, from sorted
    Pancake,
    /// 1 to 16 discs and four pegs, from all on one peg
    Hanoi,
    /// 0 to 25 pieces on a 5x5 board, from the first cells
    Pieces,
}

fn main() -> ExitCode {
    common::finish(run(Args::parse()))
}

fn run(
    Args {
        space,
        size,
        svg,
        search,
    }: Args,
) -> Result<Vec<String>, Failure> {
    let refuse = |wanted| Failure::BadInput(format!("the size must be {wanted}, not {size:?}"));
    let count = || {
        size.parse::<usize>()
            .map_err(|_| refuse("a whole number, such as 10"))
    };
    let (layers, title) = match space {
        Space::Tiles => {
            let sides = size
                .split_once(['x', 'X', '×'])
                .and_then(|(a, b)| a.parse().ok().zip(b.parse().ok()));
            let (rows, columns) = sides.ok_or_else(|| refuse("ROWSxCOLUMNS, such as 3x3"))?;
            let tiles = Tiles::new(rows, columns)?;
            (
                search.layers(&tiles, tiles.solved())?,
                format!("{rows}×{columns} sliding tiles"),
            )
        }
        Space::Pancake => {
            let pancakes = Pancakes::new(count()?)?;
            (
                search.layers(&pancakes, pancakes.sorted())?,
                format!("{size} pancakes"),
            )
        }
        Space::Hanoi => {
            let hanoi = Hanoi::new(count()?)?;
            (
                search.layers(&hanoi, hanoi.all_on(0))?,
                format!("Hanoi with {size} discs"),
            )
        }
        Space::Pieces => {
            let board = Board::from_cells((0..count()?).map(|cell| (cell / 5, cell % 5)));
            let board = board.ok_or_else(|| refuse("0 to 25 pieces"))?;
            (
                search.layers(&Pieces::new(board), board)?,
                format!("{size} pieces"),
            )
        }
    };
    if let Some(file) = &svg {
        picture::histogram(&title, &layers).save(file)?;
    }
    Ok(layers
        .iter()
        .enumerate()
        .map(|(depth, count)| format!("{depth} {count}"))
        .collect())
}
