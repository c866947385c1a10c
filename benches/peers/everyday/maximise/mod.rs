//! The best score, by branch and bound. The peer has no such search, so the
//! rival is the recursion that its users write.

pub mod build_order;
pub mod knapsack;

use std::hash::Hash;
use std::hint::black_box;

use statesearch::{Dfs, from_fn};

use crate::harness::{Found, Heat};

trait Problem {
    type State: Copy + Eq + Hash;

    fn start(&self) -> Self::State;
    fn successors(&self, state: Self::State) -> impl Iterator<Item = Self::State>;
    fn score(&self, state: &Self::State) -> u32;
    fn upper_bound(&self, state: &Self::State) -> u32;
}

/// It keeps no path and remembers no state.
fn recurse<P: Problem>(problem: &P, state: P::State, best: &mut u32) {
    *best = problem.score(&state).max(*best);
    if problem.upper_bound(&state) > *best {
        // On a chain of iterators this is twice as fast as a `for` loop.
        let successors = problem.successors(state);
        successors.for_each(|next| recurse(problem, next, best));
    }
}

fn enter<P: Problem>(heat: &mut Heat, problems: &[P]) {
    let total =
        |best: &dyn Fn(&P) -> u32| Found::Total(problems.iter().map(best).map(u64::from).sum());
    heat.enter("recursion", || {
        total(&|problem| {
            let mut best = 0;
            recurse(problem, problem.start(), &mut best);
            best
        })
    });
    for (name, is_forgetful) in [("forgetful", true), ("hashed", false)] {
        heat.enter(name, || {
            total(&|problem| {
                let mut dfs = Dfs::new(from_fn(|&state| problem.successors(state)));
                if is_forgetful {
                    dfs = dfs.forgetful();
                }
                let mut query = dfs.start(problem.start());
                let best = query.maximise(|s| problem.score(s), |s| problem.upper_bound(s));
                black_box(best).unwrap().unwrap().1
            })
        });
    }
}
