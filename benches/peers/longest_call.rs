//! The row that spreads one large search over many short calls, as a game does
//! over its frames. Its time is that of the longest call.

use std::time::{Duration, Instant};

use statesearch::{Bfs, Dijkstra, Error, ErrorKind, Limits, from_fn, from_weighted_fn};

use crate::harness::{Found, Heat};

const STATES: u64 = 20_000_000;
const TIME: Duration = Duration::from_millis(2);

pub fn longest_call(heat: &mut Heat) {
    let limits = || Limits::new().time(TIME).states(STATES);
    heat.enter_self_timed("BFS", || {
        let bfs = Bfs::new(from_fn(children)).limits(limits());
        let mut query = bfs.into_query([0]).goal(|_| false);
        carry_on(|| query.shortest_path())
    });
    heat.enter_self_timed("Dijkstra", || {
        let priced = |state: &u64| children(state).map(|next| (next, 1 + next % 8));
        let dijkstra = Dijkstra::new(from_weighted_fn(priced)).limits(limits());
        let mut query = dijkstra.into_query([0]).goal(|_| false);
        carry_on(|| query.cheapest_path())
    });
}

/// An endless binary tree, whose states are scattered so that they must be hashed.
fn children(&state: &u64) -> [u64; 2] {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    [1, 2].map(|side| state.wrapping_add(side).wrapping_mul(ODD).rotate_left(29))
}

/// Asks until the limit on states ends the search, and gives the longest call.
fn carry_on<T>(mut ask: impl FnMut() -> Result<T, Error>) -> (Found, Duration) {
    let mut longest = Duration::ZERO;
    loop {
        let began = Instant::now();
        let outcome = ask();
        longest = longest.max(began.elapsed());
        let stop = outcome.err().expect("the tree has no goal and no end");
        match stop.kind() {
            ErrorKind::TimeLimit => {}
            ErrorKind::StateLimit => return (Found::Total(STATES), longest),
            _ => panic!("{stop}"),
        }
    }
}
