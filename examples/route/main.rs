//! Finds routes on the Moving AI benchmark maps, with A* or with landmarks.

#[path = "../common/mod.rs"]
mod common;
mod map;
mod text;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, value_parser};
use common::{Failure, Options};
use map::{Map, Point};
use statesearch::{AStar, Dijkstra, ErrorKind, Landmarks, progress_display};
use text::Scenario;

const LANDMARKS: usize = 16;
/// Preparing them costs about as much as A* does when it expands each cell this many times.
const EXPANSIONS_A_CELL: u64 = 16;

/// Prints the length of the shortest route for each scenario on a Moving AI map, or -1 if there is none.
#[derive(Parser)]
#[command(after_help = "\
A map is the lines `type octile`, `height H`, `width W` and `map`, then H rows of W cells.
The cells . G S are land, W is water, and @ O T are blocked. A route stays on land or on water.
A scenario is a line of bucket, map name, width, height, start x, start y, goal x, goal y and length.
x is the column and y the row, from 0. The bucket, name and length are not used.
Old lines of seven fields have no width and height.
A step to a side costs 1. A diagonal one costs the square root of 2, and may not cut a corner.")]
struct Args {
    /// The .map file; - is standard input
    map: PathBuf,
    /// The .scen file; - is standard input
    scen: PathBuf,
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
    let map = common::read(&args.map, text::map)?;
    let scenarios = common::read(&args.scen, |text| text::scenarios(text, &map))?;

    // One engine serves all scenarios, so that its buffers are allocated once.
    let mut a_star = AStar::new(&map).dense().threads(args.threads.into());
    let mut output = Vec::new();
    let mut landmarks = None;
    let mut may_prepare = true;
    let mut expanded = 0;
    for (done, scenario) in scenarios.iter().enumerate() {
        // Landmarks are prepared once the scenarios that are left look dearer than that.
        let left = &scenarios[done..];
        let expected = expanded / done.max(1) as u64 * left.len() as u64;
        if may_prepare && expected > EXPANSIONS_A_CELL * map.cells.len() as u64 {
            may_prepare = false;
            landmarks = prepare(&map, left, &args.options)?;
        }
        if let Some(obstacle) = &scenario.obstacle {
            common::note(format_args!("{obstacle}, so there is no route"));
            output.push("-1".into());
            continue;
        }
        let Scenario { start, goal, .. } = *scenario;
        let number = done + 1;
        let length = if let Some(landmarks) = &landmarks {
            args.options.check_time()?;
            args.options
                .report(format_args!("scenario {number}: by landmarks"));
            landmarks
                .cheapest_path(&start, &goal)
                .map(|found| found.map(|(_, length)| length))
        } else {
            a_star.set_limits(args.options.limits());
            let mut query = a_star
                .start(start)
                .target(goal)
                .on_progress(progress_display());
            let length = query.cost(|at| at.octile_to(goal));
            expanded += query.stats().expanded;
            args.options
                .report(format_args!("scenario {number}: {}", query.stats()));
            length
        };
        output.push(common::or_minus_one(
            length?.map(|length| format!("{length:.8}")),
        ));
    }
    Ok(output)
}

/// Landmarks for all that the scenarios can reach, unless they do not fit the memory.
fn prepare(
    map: &Map,
    scenarios: &[Scenario],
    options: &Options,
) -> Result<Option<Landmarks<Point, f64>>, Failure> {
    // The other half is for the searches.
    let limits = options.limits().memory(options.memory() / 2);
    let mut dijkstra = Dijkstra::new(map).limits(limits);
    let starts = scenarios
        .iter()
        .filter(|scenario| scenario.obstacle.is_none());
    let mut query = dijkstra
        .starts(starts.map(|scenario| scenario.start))
        .on_progress(progress_display());
    let landmarks = query.landmarks(LANDMARKS);
    options.report(format_args!("landmarks: {}", query.stats()));
    match landmarks {
        Err(error) if matches!(error.kind(), ErrorKind::MemoryLimit | ErrorKind::Exhausted) => {
            Ok(None)
        }
        landmarks => Ok(Some(landmarks?)),
    }
}
