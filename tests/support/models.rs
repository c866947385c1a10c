//! Named graphs. Each starts at 0.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fastrand::Rng;

use crate::graph::{Graph, UNRANKED};

/// `length` states in a row, with moves both ways. The last is the goal.
pub fn chain(length: u64) -> Graph {
    let neighbours = move |n: u64| {
        [n.wrapping_sub(1), n + 1]
            .into_iter()
            .filter(|&m| m < length)
            .collect()
    };
    Graph::by_neighbours(length, neighbours).goals([length - 1])
}

/// A ring with moves one way.
pub fn cycle(length: u64) -> Graph {
    Graph::new(length, (0..length).map(|n| (n, (n + 1) % length)))
}

/// An open square. The far corner is the goal.
pub fn grid(side: u64) -> Graph {
    let neighbours = move |n: u64| {
        let (row, column) = (n / side, n % side);
        let cells = [
            (row.wrapping_sub(1), column),
            (row + 1, column),
            (row, column.wrapping_sub(1)),
            (row, column + 1),
        ];
        cells
            .into_iter()
            .filter(|&(r, c)| r < side && c < side)
            .map(|(r, c)| r * side + c)
            .collect()
    };
    Graph::by_neighbours(side * side, neighbours).goals([side * side - 1])
}

/// Each diamond doubles the shortest paths to the goal at the end.
pub fn diamonds(count: u64) -> Graph {
    let diamond = |top: u64| {
        [
            (top, top + 1),
            (top, top + 2),
            (top + 1, top + 3),
            (top + 2, top + 3),
        ]
    };
    Graph::new(3 * count + 1, (0..count).flat_map(|n| diamond(3 * n))).goals([3 * count])
}

/// A move flips one switch. The goal is that all are on.
pub fn switches(count: u32) -> Graph {
    Graph::by_neighbours(1 << count, move |n| {
        (0..count).map(|at| n ^ 1 << at).collect()
    })
    .goals([(1 << count) - 1])
}

/// A binary tree with no end, whose moves lead down.
pub fn endless_tree() -> Graph {
    Graph::by_rule(
        UNRANKED,
        |n| vec![2 * n + 1, 2 * n + 2],
        |n| n.checked_sub(1).map(|m| m / 2).into_iter().collect(),
    )
}

/// `size` states, of which each has `width` children until they run out, with moves both ways.
/// The last is the goal.
pub fn tree(width: u64, size: u64) -> Graph {
    let neighbours = move |n: u64| {
        let parent = n.checked_sub(1).map(|m| m / width);
        let children = n * width + 1..size.min((n + 1) * width + 1);
        parent.into_iter().chain(children).collect()
    };
    Graph::by_neighbours(size, neighbours).goals([size - 1])
}

/// A hub that is next to all other states.
pub fn star(size: u64) -> Graph {
    tree(size, size)
}

/// The graph, and a count of all that engines ask of it and of its states.
pub fn counted(graph: Graph) -> (&'static Graph, Arc<AtomicU64>) {
    let calls = Arc::new(AtomicU64::new(0));
    let count = calls.clone();
    (
        graph
            .spy(move |_, _| _ = count.fetch_add(1, Relaxed))
            .leak(),
        calls,
    )
}

/// The source of chance for one test. `STATESEARCH_SEED` replaces the seed.
pub fn rng() -> Rng {
    let seed = std::env::var("STATESEARCH_SEED")
        .map_or(1, |seed| seed.parse().expect("the seed is a whole number"));
    println!("STATESEARCH_SEED={seed}");
    Rng::with_seed(seed)
}

/// About `degree` moves a state, loops and parallel moves among them, with a few starts and goals.
pub fn tangle(
    rng: &mut Rng,
    size: u64,
    degree: u64,
    undirected: bool,
    cost: fn(&mut Rng) -> u64,
) -> Graph {
    let mut edges = Vec::new();
    while (edges.len() as u64) < size * degree {
        let (from, to) = (rng.u64(..size), rng.u64(..size));
        for _ in 0..if rng.u8(..8) == 0 { 2 } else { 1 } {
            edges.push((from, to, cost(rng)));
            edges.extend(undirected.then(|| (to, from, cost(rng))));
        }
    }
    let mut few = |least| {
        (0..rng.u8(least..4))
            .map(|_| rng.u64(..size))
            .collect::<Vec<_>>()
    };
    Graph::weighted(size, edges).starts(few(1)).goals(few(0))
}

/// A tangle of up to `most_states` states, whose moves cost one.
pub fn any_tangle(rng: &mut Rng, most_states: u64) -> Graph {
    let (size, degree, undirected) = (rng.u64(1..=most_states), rng.u64(1..4), rng.bool());
    tangle(rng, size, degree, undirected, |_| 1)
}

/// Two copies of each state of `graph`, which form a class, with moves that cross between them.
/// Half of an id is the id in `graph`.
pub fn doubled(graph: &Graph) -> Graph {
    let edges = (0..2 * graph.size).flat_map(|from| {
        let moves = (graph.moves)(from / 2).into_iter();
        moves.map(move |m| (from, 2 * m.to + (from + m.to) % 2))
    });
    let starts = graph.starts.iter().map(|start| 2 * start + 1);
    Graph {
        canonical: |id| id & !1,
        ..Graph::new(2 * graph.size, edges).starts(starts)
    }
}
