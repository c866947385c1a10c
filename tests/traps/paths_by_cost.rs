//! The memory and the work that paths in order of cost take.

use std::cell::Cell;

use statesearch::{Dijkstra, Limits, from_weighted_fn};

use crate::helpers::space;

/// The start 0 leads to each of the leaves 2.., and those to the target 1. Gives the edges generated.
fn work_on_a_star(leaves: u32, limits: Limits) -> usize {
    let work = Cell::new(0);
    let star = space(|&state| {
        let edges = match state {
            0 => (2..2 + leaves).map(|leaf| (leaf, 1u32)).collect(),
            1 => vec![],
            _ => vec![(1, 1)],
        };
        work.set(work.get() + edges.len());
        edges
    });
    let paths = Dijkstra::new(star)
        .limits(limits)
        .into_query([0])
        .target(1)
        .paths_by_cost();
    assert_eq!(paths.map(Result::unwrap).count(), leaves as usize);
    work.get()
}

#[test]
fn all_paths_of_a_star_fit_a_mebibyte() {
    work_on_a_star(399, Limits::new().memory(1 << 20));
}

#[test]
fn each_path_of_a_star_takes_linear_work() {
    assert!(work_on_a_star(1000, Limits::new()) <= 2 * 1000 * 1000);
}

#[test]
fn looking_for_a_second_path_on_a_chain_takes_one_pass() {
    const LENGTH: u32 = 20_000;
    let chain = space(|&n| vec![(n + 1, 1u32), (n.saturating_sub(1), 1)]);
    let limits = Limits::new().expansions(2 * u64::from(LENGTH) + 10);
    let paths = Dijkstra::new(chain)
        .limits(limits)
        .into_query([0])
        .target(LENGTH)
        .paths_by_cost();
    assert_eq!(paths.map(Result::unwrap).count(), 1);
}

#[test]
fn second_path_into_a_niche_is_found_on_an_endless_plane() {
    let walls = [(3, 1), (3, -1), (4, 0)];
    let plane = from_weighted_fn(|&(x, y): &(i32, i32)| {
        let cells = [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].into_iter();
        cells
            .filter(|cell| !walls.contains(cell))
            .map(|cell| (cell, 1))
    });
    let mut engine = Dijkstra::new(plane).limits(Limits::new().expansions(100_000));
    let paths = engine.start((0, 0)).target((3, 0)).paths_by_cost();
    let costs: Vec<_> = paths.take(2).map(|path| path.unwrap().1).collect();
    assert_eq!(costs, [3, 5]);
}
