//! Finds the shortest tour that meets every time window, by anytime beam search with dominance.

#[path = "../common/mod.rs"]
mod common;
mod model;
mod text;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use common::{Failure, Options};
use model::Visit;
use statesearch::{Beam, Solution, progress_display};

/// Prints the least travel time of a tour that visits each node within its time window, or -1 if there is none.
#[derive(Parser)]
#[command(after_help = "\
The input is the number of nodes n, up to 255; n rows of n travel times; and n lines of earliest and latest arrival.
Times may have decimals. A line that starts with # is a comment.
The tour starts at node 0 at time 0, and ends there. Arriving early means waiting, which is free.
If a limit stops the search, standard error has the best tour so far and a lower bound.")]
struct Args {
    /// The instance; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Also print the schedule: each node, the time of arrival, and the time after any wait
    #[arg(long)]
    path: bool,
    #[command(flatten)]
    options: Options,
}

type Best = Solution<Visit, u64, u64>;

fn main() -> ExitCode {
    common::finish(run(Args::parse()))
}

fn run(args: Args) -> Result<Vec<String>, Failure> {
    let tour = common::read(&args.file, text::tour)?;
    let mut beam = Beam::new(&tour, 1)
        .dominance()
        .limits(args.options.limits());
    let mut query = beam.start(tour.start()).on_progress(progress_display());
    let mut best = None;
    let outcome = query
        .anytime_paths(|visit| tour.lower_bound(visit))
        .try_for_each(|item| item.map(|solution| best = Some(solution)));
    args.options.report(query.stats());

    if let Err(error) = outcome {
        let proven = query.lead()?.map_or(0, |lead| lead.lower_bound);
        report_unproven(best.as_ref(), proven.max(tour.lower_bound(&tour.start())));
        return Err(error.into());
    }
    let mut output = vec![common::or_minus_one(
        best.as_ref().map(|best| text::time(best.cost)),
    )];
    output.extend(best.iter().filter(|_| args.path).flat_map(schedule));
    Ok(output)
}

fn schedule(best: &Best) -> impl Iterator<Item = String> {
    let visits = best.path.states();
    let arrivals = visits
        .iter()
        .zip(best.path.actions())
        .map(|(from, travel)| from.time + travel);
    let stops = visits.iter().zip(std::iter::once(0).chain(arrivals));
    stops.map(|(visit, arrival)| {
        format!(
            "{} {} {}",
            visit.at,
            text::time(arrival),
            text::time(visit.time)
        )
    })
}

fn report_unproven(best: Option<&Best>, lower_bound: u64) {
    let lower_bound = text::time(best.map_or(0, |best| best.lower_bound).max(lower_bound));
    let Some(best) = best else {
        return common::note(format_args!(
            "no tour is known yet; the lower bound is {lower_bound}"
        ));
    };
    let nodes: Vec<_> = best
        .path
        .states()
        .iter()
        .map(|visit| visit.at.to_string())
        .collect();
    common::note(format_args!(
        "the best tour so far takes {}, and the lower bound is {lower_bound}: {}",
        text::time(best.cost),
        nodes.join(" ")
    ));
}
