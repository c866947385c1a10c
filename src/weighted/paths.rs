//! Paths by cost, whole or so far.

use crate::error::Error;
use crate::path::Path;
use crate::search::replay::{PathOf, along, replay};
use crate::space::{SearchSpace, Weighted};

pub type Priced<S> = (PathOf<S>, <S as Weighted>::Cost);
pub type LeadOf<S> =
    Lead<<S as SearchSpace>::State, <S as SearchSpace>::Action, <S as Weighted>::Cost>;

/// What a search by cost had learnt when a limit stopped it. The query's `lead` gives it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lead<S, A, C> {
    /// No path to a goal costs less, provided that the heuristic never overestimates.
    pub lower_bound: C,
    /// A path to the most promising state, which has the least estimate. For `Dijkstra` it is the
    /// latest that was found.
    pub path: Path<S, A>,
}

/// The path through `trail` that takes the cheapest move at each step.
pub fn cheapest_through<S: Weighted>(space: &S, trail: Vec<S::State>) -> Result<PathOf<S>, Error> {
    if let Some(action) = S::ACTION_OF_EVERY_MOVE {
        return along(trail, action);
    }
    replay(space, trail, |from, action, to, wanted| {
        (to == wanted).then(|| space.cost(from, action, to))
    })
}
