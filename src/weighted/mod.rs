//! Searches by cost.

mod a_star;
mod beam;
mod best_first;
mod dijkstra;
mod graph;
mod ida_star;
mod patterns;

pub use a_star::AStar;
pub use beam::{Beam, BeamOutcome};
pub use dijkstra::{CostTable, Dijkstra};
pub use graph::CostBuffers;
pub use ida_star::IdaStar;
pub use patterns::PatternDatabase;

use crate::path::{PathOf, replay, vanished};
use crate::{Error, Path, SearchSpace, Weighted};

type Priced<S> = (PathOf<S>, <S as Weighted>::Cost);
type LeadOf<S> = Lead<<S as SearchSpace>::State, <S as SearchSpace>::Action, <S as Weighted>::Cost>;

/// What a search by cost had learnt when a limit stopped it. The query's `lead` gives it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lead<S, A, C> {
    /// No path to a goal costs less, provided that the heuristic never overestimates.
    pub lower_bound: C,
    /// A path to the most promising state: the latest of those with the least estimate.
    pub path: Path<S, A>,
}

/// The path through `trail` that takes the cheapest move at each step.
fn cheapest_through<S: Weighted>(space: &S, trail: &[S::State]) -> Result<PathOf<S>, Error> {
    let start = trail.first().ok_or_else(|| vanished(0))?.clone();
    replay(space, start, trail.len() - 1, |step, from, action, to| {
        (*to == trail[step + 1]).then(|| space.cost(from, action, to))
    })
}

fn lead<S: Weighted>(
    space: &S,
    lower_bound: S::Cost,
    trail: &[S::State],
) -> Result<Option<LeadOf<S>>, Error> {
    if trail.is_empty() {
        return Ok(None);
    }
    Ok(Some(Lead {
        lower_bound,
        path: cheapest_through(space, trail)?,
    }))
}
