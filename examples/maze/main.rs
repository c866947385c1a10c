//! Walks through a maze with keys and doors.

#[path = "../common/mod.rs"]
mod common;
mod floor;
mod key_to_key;
mod keys;
mod landmarks;
mod legs;
mod picture;
mod robots;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use common::{Failure, Options, Store};
use legs::{Leg, Route};
use statesearch::spaces::Maze;
use statesearch::{Bfs, Error};

/// Prints the fewest moves to an exit of a maze with keys and doors, or -1 if there is no way.
#[derive(Parser)]
#[command(after_help = "\
The input is a line `rows columns`, then a grid of up to 4096x4096 cells:
  .  floor    0  the start    a-z  keys, taken for good by stepping on them
  #  wall     1  an exit      A-Z  doors, which need their key
A move is one step up, down, left or right.
With --all-keys the robots move one at a time, and share their keys.")]
struct Args {
    /// The maze; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Collect every key instead. The grid then has an @ for each robot, and no exit, size line or title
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
    let (maze, robots) = if args.all_keys {
        common::read_grid(&args.file, robots::parse)?
    } else {
        (common::read_grid(&args.file, str::parse)?, Vec::new())
    };

    let options = &args.options;
    let wants_legs = args.path || args.svg.is_some();
    let route = if robots.len() > 1 || args.all_keys && key_to_key::pays(&maze) {
        let store = args.engine.unwrap_or(Store::Dense);
        key_to_key::solve(&maze, &robots, wants_legs, store, options)?
    } else {
        let store = args.engine.unwrap_or_else(|| options.default_store(&maze));
        cell_by_cell(&maze, wants_legs, store, options)?
    };

    let legs = route.as_ref().map_or(&[][..], |route| &route.legs);
    if let Some(file) = &args.svg {
        picture::route(&maze, &robots, legs).save(file)?;
    }
    let mut output = vec![common::or_minus_one(
        route.as_ref().map(|route| route.moves),
    )];
    if args.path && !legs.is_empty() {
        output.push(format!("\n{}\n", legs::on_grid(&maze, &robots, legs)));
        output.extend(legs.iter().map(Leg::directions));
    }
    Ok(output)
}

/// Searches the maze as it is: a state is a cell and the keys held.
fn cell_by_cell(
    maze: &Maze,
    wants_legs: bool,
    store: Store,
    options: &Options,
) -> Result<Option<Route>, Error> {
    let mut bfs = Bfs::new(maze).limits(options.limits());
    if store == Store::Dense {
        bfs = bfs.dense();
    }
    let query = bfs.start(maze.start());
    // A checkout turns this feature on, but the published package does not.
    #[cfg(feature = "progress")]
    let query = query.on_progress(statesearch::progress_display());
    let mut query = query;
    // The distance alone takes less memory, since no state need remember where it came from.
    let found = if wants_legs {
        let path = query.shortest_path();
        path.map(|path| path.map(|path| (path.moves(), legs::split(maze, &path))))
    } else {
        let moves = query.distance();
        moves.map(|moves| moves.map(|moves| (moves, Vec::new())))
    };
    drop(query);
    options.report(bfs.stats());
    Ok(found?.map(|(moves, legs)| Route { moves, legs }))
}
