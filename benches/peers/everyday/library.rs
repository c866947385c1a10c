//! The calls that the rows make, as each library spells them.

use std::hash::Hash;
use std::hint::black_box;

use pathfinding::prelude::{bfs, bfs_reach};
use statesearch::{Bfs, from_fn};

pub trait Library {
    /// Finds a shortest path, and returns how many moves it has.
    fn shortest<T: Clone + Eq + Hash, I: IntoIterator<Item = T>>(
        start: T,
        successors: impl FnMut(&T) -> I,
        is_goal: impl Fn(&T) -> bool,
    ) -> Option<usize>;

    /// Visits each reachable state, nearest first.
    fn flood<T: Clone + Eq + Hash, I: IntoIterator<Item = T>>(
        start: T,
        successors: impl FnMut(&T) -> I,
        visit: impl FnMut(T),
    );
}

pub struct Pathfinding;

impl Library for Pathfinding {
    fn shortest<T: Clone + Eq + Hash, I: IntoIterator<Item = T>>(
        start: T,
        successors: impl FnMut(&T) -> I,
        is_goal: impl Fn(&T) -> bool,
    ) -> Option<usize> {
        let path = bfs(&start, successors, is_goal)?;
        Some(black_box(path).len() - 1)
    }

    fn flood<T: Clone + Eq + Hash, I: IntoIterator<Item = T>>(
        start: T,
        successors: impl FnMut(&T) -> I,
        visit: impl FnMut(T),
    ) {
        bfs_reach(start, successors).for_each(visit);
    }
}

pub struct Statesearch;

impl Library for Statesearch {
    fn shortest<T: Clone + Eq + Hash, I: IntoIterator<Item = T>>(
        start: T,
        successors: impl FnMut(&T) -> I,
        is_goal: impl Fn(&T) -> bool,
    ) -> Option<usize> {
        let mut engine = Bfs::new(from_fn(successors));
        let path = engine.start(start).goal(is_goal).shortest_path().unwrap()?;
        Some(black_box(path).moves())
    }

    fn flood<T: Clone + Eq + Hash, I: IntoIterator<Item = T>>(
        start: T,
        successors: impl FnMut(&T) -> I,
        mut visit: impl FnMut(T),
    ) {
        let mut engine = Bfs::new(from_fn(successors));
        for found in engine.start(start).into_states() {
            let (state, _depth) = found.unwrap();
            visit(state);
        }
    }
}

/// Enters `solve::<L>(input)` for each library `L`. The input is hidden from
/// the optimiser, as if it had been read from a file.
macro_rules! enter_both {
    ($heat:expr, $solve:ident($($input:expr),*)) => {{
        use std::hint::black_box;
        use $crate::everyday::library::{Pathfinding, Statesearch};
        $heat.enter("pathfinding", || $solve::<Pathfinding>($(black_box($input)),*));
        $heat.enter("hashed", || $solve::<Statesearch>($(black_box($input)),*));
    }};
}
pub(crate) use enter_both;
