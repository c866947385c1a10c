//! The calls that the rows make, as each library spells them.

use std::hash::Hash;
use std::hint::black_box;

use pathfinding::prelude::{astar, bfs, bfs_reach, dijkstra, dijkstra_all};
use statesearch::{AStar, Bfs, Dijkstra, from_fn, from_weighted_fn};

use super::Ordered;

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

    /// Finds a cheapest path, and returns its cost.
    fn dijkstra<T: Clone + Eq + Hash, I: IntoIterator<Item = (T, u32)>>(
        start: T,
        successors: impl FnMut(&T) -> I,
        is_goal: impl Fn(&T) -> bool,
    ) -> Option<u32>;

    /// The same, with a heuristic.
    fn a_star<T: Clone + Eq + Hash, I: IntoIterator<Item = (T, u32)>>(
        start: T,
        successors: impl FnMut(&T) -> I,
        estimate: impl Fn(&T) -> u32,
        is_goal: impl Fn(&T) -> bool,
    ) -> Option<u32>;

    /// The same, with floats for costs.
    fn a_star_floats<T: Clone + Eq + Hash, I: IntoIterator<Item = (T, f64)>>(
        start: T,
        successors: impl FnMut(&T) -> I,
        estimate: impl Fn(&T) -> f64,
        is_goal: impl Fn(&T) -> bool,
    ) -> Option<f64>;

    /// Makes a table of cheapest paths to all states, and adds up their costs.
    fn table<T: Clone + Eq + Hash, I: IntoIterator<Item = (T, u32)>>(
        start: T,
        successors: impl FnMut(&T) -> I,
    ) -> u64;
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

    fn dijkstra<T: Clone + Eq + Hash, I: IntoIterator<Item = (T, u32)>>(
        start: T,
        successors: impl FnMut(&T) -> I,
        is_goal: impl Fn(&T) -> bool,
    ) -> Option<u32> {
        let (path, cost) = dijkstra(&start, successors, is_goal)?;
        black_box(path);
        Some(cost)
    }

    fn a_star<T: Clone + Eq + Hash, I: IntoIterator<Item = (T, u32)>>(
        start: T,
        successors: impl FnMut(&T) -> I,
        estimate: impl Fn(&T) -> u32,
        is_goal: impl Fn(&T) -> bool,
    ) -> Option<u32> {
        let (path, cost) = astar(&start, successors, estimate, is_goal)?;
        black_box(path);
        Some(cost)
    }

    fn a_star_floats<T: Clone + Eq + Hash, I: IntoIterator<Item = (T, f64)>>(
        start: T,
        mut successors: impl FnMut(&T) -> I,
        estimate: impl Fn(&T) -> f64,
        is_goal: impl Fn(&T) -> bool,
    ) -> Option<f64> {
        let ordered_successors = |state: &T| {
            let moves = successors(state).into_iter();
            moves.map(|(next, cost)| (next, Ordered::from(cost)))
        };
        let ordered_estimate = |state: &T| Ordered::from(estimate(state));
        let (path, cost) = astar(&start, ordered_successors, ordered_estimate, is_goal)?;
        black_box(path);
        Some(cost.get())
    }

    fn table<T: Clone + Eq + Hash, I: IntoIterator<Item = (T, u32)>>(
        start: T,
        successors: impl FnMut(&T) -> I,
    ) -> u64 {
        let table = black_box(dijkstra_all(&start, successors));
        table.values().map(|&(_, cost)| u64::from(cost)).sum()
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

    fn dijkstra<T: Clone + Eq + Hash, I: IntoIterator<Item = (T, u32)>>(
        start: T,
        successors: impl FnMut(&T) -> I,
        is_goal: impl Fn(&T) -> bool,
    ) -> Option<u32> {
        let mut engine = Dijkstra::new(from_weighted_fn(successors));
        let mut query = engine.start(start).goal(is_goal);
        let (path, cost) = query.cheapest_path().unwrap()?;
        black_box(path);
        Some(cost)
    }

    fn a_star<T: Clone + Eq + Hash, I: IntoIterator<Item = (T, u32)>>(
        start: T,
        successors: impl FnMut(&T) -> I,
        estimate: impl Fn(&T) -> u32,
        is_goal: impl Fn(&T) -> bool,
    ) -> Option<u32> {
        let mut engine = AStar::new(from_weighted_fn(successors));
        let mut query = engine.start(start).goal(is_goal);
        let (path, cost) = query.cheapest_path(estimate).unwrap()?;
        black_box(path);
        Some(cost)
    }

    fn a_star_floats<T: Clone + Eq + Hash, I: IntoIterator<Item = (T, f64)>>(
        start: T,
        successors: impl FnMut(&T) -> I,
        estimate: impl Fn(&T) -> f64,
        is_goal: impl Fn(&T) -> bool,
    ) -> Option<f64> {
        let mut engine = AStar::new(from_weighted_fn(successors));
        let mut query = engine.start(start).goal(is_goal);
        let (path, cost) = query.cheapest_path(estimate).unwrap()?;
        black_box(path);
        Some(cost)
    }

    fn table<T: Clone + Eq + Hash, I: IntoIterator<Item = (T, u32)>>(
        start: T,
        successors: impl FnMut(&T) -> I,
    ) -> u64 {
        // A table keeps a clone of its space, which a reference allows.
        let space = from_weighted_fn(successors);
        let table = black_box(Dijkstra::new(&space).start(start).explore().unwrap());
        table.costs().map(|(_, cost)| u64::from(cost)).sum()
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
