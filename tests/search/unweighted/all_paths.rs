//! Counting and listing all shortest paths.

use std::sync::atomic::Ordering::Relaxed;

use statesearch::{Bfs, ErrorKind, Limits};

use crate::graph::{Graph, ids};
use crate::models::{any_tangle, diamonds, grid, rng, switches};
use crate::reference::{Truth, depths, replay};

fn count(graph: &'static Graph) -> Result<u128, statesearch::Error> {
    Bfs::new(graph.small())
        .starts(graph.states(&graph.starts))
        .count_shortest_paths()
}

#[test]
fn counts_match_closed_formulas() {
    let cases = [
        (diamonds(64), 1 << 64),
        (diamonds(127), 1 << 127),
        (grid(11), 184_756),
        (switches(7), 5040),
    ];
    for (graph, paths) in cases {
        assert_eq!(count(graph.leak()).unwrap(), paths);
    }
}

#[test]
fn too_many_paths_overflow_yet_the_first_is_listed_at_once() {
    for length in [128, 200] {
        let graph = diamonds(length).leak();
        assert_eq!(count(graph).unwrap_err().kind(), ErrorKind::Overflow);
        graph.expansions.store(0, Relaxed);
        let mut query = Bfs::new(graph.small()).into_query(graph.states(&[0]));
        let first = query.shortest_paths().unwrap().next().unwrap().unwrap();
        assert_eq!(
            replay(graph, &ids(first.states()), first.actions()),
            2 * length
        );
        assert!(graph.expansions.load(Relaxed) <= 3 * graph.size);
    }
}

#[test]
fn states_on_too_many_paths_are_found_at_once() {
    let graph = grid(80).leak();
    assert_eq!(count(graph).unwrap_err().kind(), ErrorKind::Overflow);
    graph.expansions.store(0, Relaxed);
    let mut query = Bfs::new(graph.small()).into_query(graph.states(&[0]));
    assert_eq!(query.states_on_shortest_paths().unwrap().len(), 80 * 80);
    assert!(graph.expansions.load(Relaxed) <= 2 * graph.size);
}

#[test]
fn overflow_on_the_way_to_no_goal_does_not_count() {
    let Graph { moves, size, .. } = diamonds(200);
    let lattice = (0..size).flat_map(|from| moves(from).into_iter().map(move |m| (from, m.to)));
    let corridor = [(0, size)]
        .into_iter()
        .chain((size..size + 400).map(|n| (n, n + 1)));
    assert_eq!(
        count(
            Graph::new(size + 401, lattice.chain(corridor))
                .goals([size + 400])
                .leak()
        )
        .unwrap(),
        1
    );
}

#[test]
fn listed_paths_are_all_the_shortest_walks() {
    let mut rng = rng();
    for round in 0..300 {
        let graph = any_tangle(&mut rng, 12).leak();
        let distance = Truth::of(graph).distance;
        let mut walks: Vec<_> = graph.starts.iter().map(|&start| vec![start]).collect();
        walks.sort();
        walks.dedup();
        for _ in 0..distance.unwrap_or(0) {
            let onward = |walk: Vec<u64>| {
                (graph.moves)(walk[walk.len() - 1])
                    .into_iter()
                    .map(move |m| [&walk[..], &[m.to]].concat())
            };
            walks = walks.into_iter().flat_map(onward).collect();
        }
        walks.retain(|walk| graph.goals.contains(&walk[walk.len() - 1]));
        walks.sort();

        let bfs = Bfs::new(graph.small());
        let mut query =
            if round % 2 == 0 { bfs.dense() } else { bfs }.into_query(graph.states(&graph.starts));
        assert_eq!(query.count_shortest_paths().unwrap(), walks.len() as u128);
        let paths = query.shortest_paths().unwrap().map(Result::unwrap);
        let paths = paths.inspect(|path| _ = replay(graph, &ids(path.states()), path.actions()));
        let mut listed: Vec<_> = paths.map(|path| ids(path.states())).collect();
        listed.sort();
        assert_eq!(listed, walks);
        let mut on_walks = walks.concat();
        on_walks.sort();
        on_walks.dedup();
        let mut on_paths = ids(&query.states_on_shortest_paths().unwrap());
        let depths = depths(graph, &graph.starts);
        assert!(on_paths.is_sorted_by_key(|id| depths[id]));
        on_paths.sort();
        assert_eq!(on_paths, on_walks);
        if let Some(short) = distance.and_then(|distance| distance.checked_sub(1)) {
            assert_eq!(
                query.within(short as usize).count_shortest_paths().unwrap(),
                0
            );
        }
    }
}

#[test]
fn count_carries_on_after_limits_on_any_threads() {
    let graph = switches(9).goals([0b11_1111, 0b1_1111_1000]).leak();
    let limits: [fn(u64) -> Limits; 2] = [
        |n| Limits::new().states(n),
        |n| Limits::new().memory(64 * n),
    ];
    for (threads, limits) in [1, 3]
        .into_iter()
        .flat_map(|threads| limits.map(|limits| (threads, limits)))
    {
        let mut query = Bfs::new(graph.small())
            .threads(threads)
            .into_query(graph.states(&[0]));
        graph.drowsy.store(true, Relaxed);
        let count = (0..).find_map(|stops| {
            query.set_limits(limits(stops));
            query
                .count_shortest_paths()
                .inspect_err(|error| assert!(error.is_limit()))
                .ok()
        });
        assert_eq!(count, Some(2 * 720));
    }
}
