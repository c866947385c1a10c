//! Finds routes on the Moving AI benchmark maps with A*.

#[path = "../common/mod.rs"]
mod common;
mod map;
mod text;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, value_parser};
use common::{Failure, Options};
use statesearch::{AStar, progress_display};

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
    for scenario in scenarios {
        if let Some(obstacle) = scenario.obstacle {
            common::note(format_args!("{obstacle}, so there is no route"));
            output.push("-1".into());
            continue;
        }
        let text::Scenario { start, goal, .. } = scenario;
        a_star.set_limits(args.options.limits());
        let length = a_star
            .start(start)
            .target(goal)
            .on_progress(progress_display())
            .cost(|at| at.octile_to(goal));
        args.options.report(format_args!(
            "scenario {}: {}",
            output.len() + 1,
            a_star.stats()
        ));
        output.push(common::or_minus_one(
            length?.map(|length| format!("{length:.8}")),
        ));
    }
    Ok(output)
}
