//! Tests a rule of dominance by comparing, for each pair that it names, the totals of all paths to a goal.

use std::fmt::Debug;

use rustc_hash::FxHashMap;

use super::{CheckResult, ROUNDINGS};
use crate::space::{Arithmetic, Cost, Dominance, Weighted, list_moves};

/// A state's costs for ever more moves: each pair is a number of moves, and the least cost with at
/// most as many.
type Costs<C> = Vec<(usize, C)>;

pub fn check<S: Dominance + Weighted<State: Debug>>(
    space: &S,
    starts: &[S::State],
    states: &[S::State],
    is_goal: impl Fn(&S::State) -> bool,
) -> CheckResult<S::State> {
    let numbers: FxHashMap<_, _> = states.iter().zip(0..).collect();
    let mut forward = vec![Vec::new(); states.len()];
    let mut backward = forward.clone();
    for (from, state) in states.iter().enumerate() {
        // A path ends at its first goal.
        if is_goal(state) {
            continue;
        }
        for (action, next) in list_moves(space, state).unwrap_or_default() {
            let Some(&to) = numbers.get(&next) else {
                let detail = "its moves leave the checked states, and dominance needs all of a small instance";
                return Err((state.clone(), detail.into()));
            };
            let cost = space.cost(state, &action, &next);
            if cost.is_valid_cost() {
                forward[from].push((to, cost));
                backward[to].push((from, cost));
            }
        }
    }
    let sources = starts.iter().filter_map(|start| numbers.get(start));
    let so_far = costs_by_moves(&forward, sources.copied());
    let goals = (0..states.len()).filter(|&at| is_goal(&states[at]));
    let to_go = costs_by_moves(&backward, goals);
    if let Some(first) = states.first().filter(|_| to_go.iter().all(Vec::is_empty)) {
        let detail = "no goal is among the checked states, so dominance is untested";
        return Err((first.clone(), detail.into()));
    }

    let mut by_key = FxHashMap::<_, Vec<_>>::default();
    for (at, state) in states.iter().enumerate() {
        if let Some(&(_, g)) = so_far[at].last() {
            let peers = by_key.entry(space.key(state)).or_default();
            peers.push((state, g, &to_go[at]));
        }
    }
    for peers in by_key.values() {
        for &(a, a_g, a_to_go) in peers {
            for &(b, b_g, b_to_go) in peers
                .iter()
                .filter(|&&(b, b_g, _)| a_g <= b_g && space.dominates(a, b))
            {
                for &(moves, cost) in b_to_go {
                    let total = b_g.plus_at_most(cost);
                    let is_as_good = |&(own_moves, own): &(usize, S::Cost)| {
                        own_moves <= moves && !a_g.plus_at_most(own).exceeds_by(total, ROUNDINGS)
                    };
                    if !a_to_go.iter().any(is_as_good) {
                        let detail = format!(
                            "it reaches a goal in {moves} moves for a total of {total}, and {a:?}, which \
                             is said to dominate it and is reached for {a_g} against {b_g}, cannot match that"
                        );
                        return Err((b.clone(), detail));
                    }
                }
            }
        }
    }
    Ok(())
}

/// Bellman and Ford's algorithm, which finds the least costs with one more move in each round.
fn costs_by_moves<C: Cost>(
    edges: &[Vec<(usize, C)>],
    sources: impl Iterator<Item = usize>,
) -> Vec<Costs<C>> {
    let mut costs = vec![Costs::new(); edges.len()];
    let mut reached: Vec<_> = sources.map(|source| (source, C::no_cost())).collect();
    for moves in 0.. {
        let mut improved = Vec::new();
        for (state, cost) in reached.drain(..) {
            match costs[state].last_mut() {
                Some((_, least)) if *least <= cost => {}
                Some((round, least)) if *round == moves => *least = cost,
                _ => {
                    costs[state].push((moves, cost));
                    improved.push(state);
                }
            }
        }
        if improved.is_empty() {
            break;
        }
        for state in improved {
            let (_, so_far) = costs[state][costs[state].len() - 1];
            let extend = |&(next, cost): &(usize, C)| Some((next, so_far.plus(cost)?));
            reached.extend(edges[state].iter().filter_map(extend));
        }
    }
    costs
}
