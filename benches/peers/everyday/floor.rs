//! The time that no library can save: that of the user's own successors.

use std::hash::Hash;
use std::hint::black_box;

use pathfinding::prelude::bfs;

use crate::harness::{Found, Heat};

/// Enters the successors of just those states that the peer expands, in the
/// searches from each start to its goal.
pub fn enter<T: Clone + Eq + Hash, G: Fn(&T) -> bool>(
    heat: &mut Heat,
    searches: impl IntoIterator<Item = (T, G)>,
    successors: impl Fn(&T) -> Vec<T>,
) {
    let list_expanded = || {
        let mut expanded = Vec::new();
        for (start, is_goal) in searches {
            let record = |state: &T| {
                expanded.push(state.clone());
                successors(state)
            };
            _ = bfs(&start, record, is_goal);
        }
        expanded
    };
    heat.enter_after("successors alone", list_expanded, |expanded| {
        for state in expanded {
            black_box(successors(state));
        }
        Found::Expansions(expanded.len() as u64)
    });
}
