//! The paths of weighted searches, finished or stopped.

use std::iter::FusedIterator;

use crate::error::Error;
use crate::path::{Path, collect_path, room_for_path};
use crate::search::replay::{PathOf, along, replay, vanished};
use crate::space::{SearchSpace, Weighted, visit};

pub type Priced<S> = (PathOf<S>, <S as Weighted>::Cost);
pub type LeadOf<S> =
    Lead<<S as SearchSpace>::State, <S as SearchSpace>::Action, <S as Weighted>::Cost>;

/// What a weighted search had learnt when a limit stopped it. The query's `lead` gives it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lead<S, A, C> {
    /// No path to a goal costs less, provided that the heuristic is admissible.
    pub lower_bound: C,
    /// A path to the state with the least h. For `Dijkstra` it is the latest state that was found.
    pub path: Path<S, A>,
}

/// The path through `states` that takes the cheapest move at each step.
pub fn cheapest_through<S: Weighted>(space: &S, states: Vec<S::State>) -> Result<PathOf<S>, Error> {
    if let Some(action) = S::ACTION_OF_EVERY_MOVE {
        return along(states, action);
    }
    replay(space, states, |from, action, to, wanted| {
        (to == wanted).then(|| space.cost(from, action, to))
    })
}

/// Like `cheapest_through`. If the space's actions are its edge costs, they come from `costs`, which
/// begins with that of the first move.
pub fn path_at_costs<S: Weighted>(
    space: &S,
    states: Vec<S::State>,
    costs: impl Iterator<Item = S::Cost>,
) -> Result<PathOf<S>, Error> {
    let Some(action_of) = S::ACTION_OF_COST else {
        return cheapest_through(space, states);
    };
    let moves = states.len() - 1;
    let mut actions = room_for_path(moves)?;
    actions.extend(costs.take(moves).map(action_of));
    Ok(Path { states, actions })
}

/// Like `cheapest_through`, for `states` that stand for classes. It begins at the one of `starts` that is in
/// the first class.
pub fn cheapest_through_classes<S: Weighted>(
    space: &S,
    starts: &[S::State],
    mut states: Vec<S::State>,
    canonical: fn(&S, &S::State) -> S::State,
) -> Result<PathOf<S>, Error> {
    let start = starts
        .iter()
        .find(|start| canonical(space, start) == states[0]);
    states[0] = start.ok_or_else(|| vanished(0))?.clone();
    replay(space, states, |from, action, to, wanted| {
        (canonical(space, to) == *wanted).then(|| space.cost(from, action, to))
    })
}

/// The answers of `next`, until it has none, gives an error, or gives one that `is_last`.
pub fn until_error_or_last<I>(
    mut next: impl FnMut() -> Result<Option<I>, Error>,
    is_last: impl Fn(&I) -> bool,
) -> impl FusedIterator<Item = Result<I, Error>> {
    let mut has_ended = false;
    let next = move || {
        if has_ended {
            return None;
        }
        let item = next().transpose()?;
        has_ended = item.as_ref().map_or(true, &is_last);
        Some(item)
    };
    std::iter::from_fn(next).fuse()
}

/// One particular move to a state. A start is a hop from nowhere.
#[derive(Clone, Debug)]
pub struct Hop<T, C> {
    pub state: T,
    pub cost: C,
    /// How many parallel edges of the same cost come before this one.
    pub ordinal: usize,
}

impl<T: Eq, C: PartialEq> Hop<T, C> {
    /// The first move to `state` at this `cost`.
    pub fn new(state: T, cost: C) -> Self {
        Self {
            state,
            cost,
            ordinal: 0,
        }
    }

    /// Whether the two lead to the same state at the same cost.
    pub fn is_parallel_to(&self, other: &Self) -> bool {
        self.cost == other.cost && self.state == other.state
    }
}

pub type HopOf<S> = Hop<<S as SearchSpace>::State, <S as Weighted>::Cost>;

/// The path that takes just these `hops`, of which the first is a start.
pub fn path_of_hops<S: Weighted>(space: &S, hops: &[HopOf<S>]) -> Result<PathOf<S>, Error> {
    let states = collect_path(hops.iter().map(|hop| hop.state.clone()))?;
    if let Some(action) = S::ACTION_OF_EVERY_MOVE {
        return along(states, action);
    }
    let mut actions = room_for_path(hops.len() - 1)?;
    for (from, hop) in states.iter().zip(&hops[1..]) {
        let action = match S::ACTION_OF_COST {
            Some(action_of) => Some(action_of(hop.cost)),
            None => action_of_hop(space, from, hop)?,
        };
        actions.push(action.ok_or_else(|| vanished(actions.len()))?);
    }
    Ok(Path { states, actions })
}

fn action_of_hop<S: Weighted>(
    space: &S,
    from: &S::State,
    hop: &HopOf<S>,
) -> Result<Option<S::Action>, Error> {
    let mut earlier = 0;
    let mut found = None;
    visit(space, from, |action, to| {
        if *to == hop.state && space.cost(from, &action, &to) == hop.cost {
            if earlier == hop.ordinal {
                found = Some(action);
            }
            earlier += 1;
        }
    })?;
    Ok(found)
}
