//! Walks through a maze with keys and doors.

#[path = "../common/mod.rs"]
mod common;
mod legs;
mod picture;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use common::{Failure, Options, Store};
use statesearch::spaces::Maze;
use statesearch::{Bfs, Path};

/// Prints the fewest moves to an exit of a maze with keys and doors, or -1 if there is no way.
#[derive(Parser)]
#[command(after_help = "\
The input is a line `rows columns`, then a grid of up to 4096x4096 cells:
  .  floor    0  the start    a-z  keys, taken for good by stepping on them
  #  wall     1  an exit      A-Z  doors, which need their key
A move is one step up, down, left or right.")]
struct Args {
    /// The maze; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Collect every key instead. The grid then has @ as its start, and no exit, size line or title
    #[arg(long)]
    all_keys: bool,
    /// Also show the route, on the grid and as directions
    #[arg(long)]
    path: bool,
    /// Draw the route in this file, coloured by the keys held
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
    let maze = common::read(
        &args.file,
        if args.all_keys {
            Maze::parse_all_keys
        } else {
            str::parse
        },
    )?;

    let mut bfs = Bfs::new(&maze).limits(args.options.limits());
    if args
        .engine
        .unwrap_or_else(|| args.options.default_store(&maze))
        == Store::Dense
    {
        bfs = bfs.dense();
    }
    let query = bfs.start(maze.start());
    // A checkout turns every feature on, but the published package turns on none.
    #[cfg(feature = "progress")]
    let query = query.on_progress(statesearch::progress_display());
    let mut query = query;
    // The distance alone takes less memory, since no state need remember where it came from.
    let answer = if args.path || args.svg.is_some() {
        query
            .shortest_path()
            .map(|path| (path.as_ref().map(Path::moves), path))
    } else {
        query.distance().map(|moves| (moves, None))
    };
    drop(query);
    args.options.report(bfs.stats());
    let (moves, path) = answer?;

    let legs = path
        .as_ref()
        .map_or(Vec::new(), |path| legs::split(&maze, path));
    if let Some(file) = &args.svg {
        picture::route(&maze, &legs).save(file)?;
    }
    let mut output = vec![common::or_minus_one(moves)];
    if args.path && !legs.is_empty() {
        output.push(format!("\n{}\n", legs::on_grid(&maze, &legs)));
        output.extend(legs.iter().map(|leg| leg.directions()));
    }
    Ok(output)
}
