//! Tests that a rule of which move may follow which loses no cheapest path.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::fmt::Debug;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{CheckResult, ROUNDINGS};
use crate::space::{Cost, Pruned, Weighted, by_cost, list_moves};

/// A query may start anywhere, so this many other states are tried as starts too.
const OTHER_STARTS: usize = 300;
/// Each start is followed to at least this many of its nearest states.
const NEAREST: usize = 300;

/// What a path costs, and then how many of its moves are free. A path of the least length repeats no
/// state, which matters because IDA* follows no other.
#[derive(Clone, Copy)]
struct Length<C> {
    cost: C,
    free_moves: usize,
}

impl<C: Cost> Length<C> {
    fn zero() -> Self {
        Self {
            cost: C::no_cost(),
            free_moves: 0,
        }
    }

    /// `None` if the sum overflows, or if `edge_cost` is no cost, which has a check of its own.
    fn plus(self, edge_cost: C) -> Option<Self> {
        Some(Self {
            cost: self
                .cost
                .plus(edge_cost)
                .filter(|_| edge_cost.is_valid_cost())?,
            free_moves: self.free_moves + usize::from(edge_cost == C::no_cost()),
        })
    }

    /// Whether this is as low as `least`, beyond the rounding of floats.
    fn matches(self, least: Self) -> bool {
        !self.cost.exceeds_by(least.cost, ROUNDINGS) && self.free_moves <= least.free_moves
    }
}

/// A state in a heap that gives the least length first.
struct OpenEntry<T, C>(T, Length<C>);

impl<T, C: Cost> Ord for OpenEntry<T, C> {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_free_moves = other.1.free_moves.cmp(&self.1.free_moves);
        by_cost(&other.1.cost, &self.1.cost).then(by_free_moves)
    }
}

impl<T, C: Cost> PartialOrd for OpenEntry<T, C> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T, C: Cost> PartialEq for OpenEntry<T, C> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<T, C: Cost> Eq for OpenEntry<T, C> {}

/// Tries the paths from each of `starts`, and shorter ones from a sample of the checked `states`.
pub fn check<S: Pruned<State: Debug> + Weighted>(
    space: &S,
    starts: &[S::State],
    states: &[S::State],
) -> CheckResult<S::State> {
    let share = NEAREST.max(states.len() / starts.len().max(1));
    let far = starts.iter().take(states.len()).map(|start| (start, share));
    let stride = states.len().div_ceil(OTHER_STARTS).max(1);
    let near = states.iter().step_by(stride).map(|start| (start, NEAREST));
    for (start, count) in far.chain(near) {
        let nearest = nearest(space, start, count);
        let kept = kept_by_rule(space, start, &nearest);
        if let Some((lost, length)) = nearest.iter().find(|(state, _)| !kept.contains(state)) {
            let cost = length.cost;
            let detail = format!("it reaches {lost:?} at a cost of {cost}, but not under the rule");
            return Err((start.clone(), detail));
        }
    }
    Ok(())
}

/// Dijkstra's algorithm with no rule: up to `count` states with their lengths, least first.
fn nearest<S: Weighted>(
    space: &S,
    start: &S::State,
    count: usize,
) -> Vec<(S::State, Length<S::Cost>)> {
    let mut nearest = Vec::new();
    let mut seen = FxHashSet::default();
    let mut heap = BinaryHeap::from([OpenEntry(start.clone(), Length::zero())]);
    while let Some(OpenEntry(state, length)) = heap.pop().filter(|_| nearest.len() < count) {
        if !seen.insert(state.clone()) {
            continue;
        }
        for (action, next) in list_moves(space, &state).unwrap_or_default() {
            let total = length.plus(space.cost(&state, &action, &next));
            if let Some(total) = total.filter(|_| !seen.contains(&next)) {
                heap.push(OpenEntry(next, total));
            }
        }
        nearest.push((state, length));
    }
    nearest
}

/// Those of the `nearest` states to which the rule allows a path of the least length.
fn kept_by_rule<S: Pruned + Weighted>(
    space: &S,
    start: &S::State,
    nearest: &[(S::State, Length<S::Cost>)],
) -> FxHashSet<S::State> {
    let lengths: FxHashMap<_, _> = nearest.iter().cloned().collect();
    let mut arrivals = FxHashSet::default();
    let mut stack = vec![(start.clone(), Length::zero(), None)];
    while let Some((state, length, last)) = stack.pop() {
        if !arrivals.insert((state.clone(), last)) {
            continue;
        }
        for (action, next) in list_moves(space, &state).unwrap_or_default() {
            let number = space.move_number(&action);
            let total = length.plus(space.cost(&state, &action, &next));
            let Some((total, &least)) = total.zip(lengths.get(&next)) else {
                continue;
            };
            if total.matches(least) && last.is_none_or(|last| space.may_follow(last, number)) {
                stack.push((next, least, Some(number)));
            }
        }
    }
    arrivals.into_iter().map(|(state, _)| state).collect()
}
