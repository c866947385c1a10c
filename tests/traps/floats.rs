//! Engines forgive what rounding can really have done, and nothing more.

use statesearch::{AStar, Beam, BeamOutcome, Dijkstra, IdaStar, from_weighted_fn};

use crate::helpers::{Heuristic, graph, space};

#[test]
fn huge_estimate_hides_no_cheaper_path() {
    let space = graph(&[(0, 1, 1f32), (1, 2, 1.0), (0, 2, 30.0)]);
    let h: Heuristic<f32> = &|_| 1e9;
    let nearest = AStar::new(space)
        .start(0)
        .target(9)
        .path_to_nearest(|&n| n != 2, h);
    assert_eq!(nearest.unwrap().unwrap().1, 2.0);
}

#[test]
fn exact_sums_are_never_taken_for_rounded() {
    let edges = [
        (0, 1, 1f32),
        (0, 2, 1.0),
        (0, 3, 3.0),
        (1, 3, 1.0),
        (2, 3, 2.0),
        (3, 4, 4e6),
    ];
    let h: Heuristic<f32> = &|&n| [0.0, 4e6 + 1.0, 4e6, 4e6 - 2.0, 0.0][n as usize];
    let mut query = AStar::new(graph(&edges)).into_query([0]).target(4);
    assert_eq!(query.cost(h).unwrap(), Some(4_000_002.0));
    let costs: Vec<_> = query.paths_by_cost(h).map(|path| path.unwrap().1).collect();
    assert_eq!(costs, [4_000_002.0, 4_000_003.0, 4_000_003.0]);
    let cost = IdaStar::new(graph(&edges)).start(0).target(4).cost(h);
    assert_eq!(cost.unwrap(), Some(4_000_002.0));
}

#[test]
fn whole_costs_that_differ_by_one_do_not_tie() {
    let count = |edges: &[(u32, u32, f32)], target| {
        let count = Dijkstra::new(graph(edges))
            .start(0)
            .target(target)
            .count_cheapest_paths();
        count.unwrap()
    };
    assert_eq!(count(&[(0, 1, 5_000_000.0), (0, 1, 5_000_001.0)], 1), 1);
    assert_eq!(
        count(&[(0, 1, 1e7), (1, 2, 1.0), (2, 1, 1.0), (2, 3, 1.0)], 3),
        1
    );
}

#[test]
fn three_tenths_are_within_three_tenths() {
    let line = || space(|&n| vec![(n + 1, 0.1f64)]);
    let h: Heuristic<f64> = &|&n| f64::from(3u32.saturating_sub(n)) * 0.1;
    let mut dijkstra = Dijkstra::new(line());
    assert!(
        dijkstra
            .start(0)
            .target(3)
            .within_cost(0.3)
            .cost()
            .unwrap()
            .is_some()
    );
    assert_eq!(dijkstra.start(0).within_cost(0.3).into_states().count(), 4);

    let cost = AStar::new(line())
        .start(0)
        .target(3)
        .within_cost(0.3)
        .cost(h);
    assert!(cost.unwrap().is_some());
    let cost = IdaStar::new(line())
        .start(0)
        .target(3)
        .within_cost(0.3)
        .cost(h);
    assert!(cost.unwrap().is_some());
    let outcome = Beam::new(line(), 1)
        .start(0)
        .target(3)
        .within_cost(0.3)
        .some_path(h);
    assert_ne!(outcome.unwrap(), BeamOutcome::Inconclusive);
}

#[test]
fn a_star_finds_a_path_within_the_cost_that_dijkstra_found() {
    const SIDE: u32 = 30;
    const ROOT_2: f32 = std::f32::consts::SQRT_2;
    let is_open = |cell: u32| (cell.wrapping_mul(2_654_435_761) >> 16) % 5 != 1;
    let octile = |a: u32, b: u32| {
        let (dx, dy) = ((a % SIDE).abs_diff(b % SIDE), (a / SIDE).abs_diff(b / SIDE));
        dx.abs_diff(dy) as f32 + dx.min(dy) as f32 * ROOT_2
    };
    let moves = |&cell: &u32| {
        let near = |at: u32| at.saturating_sub(1)..SIDE.min(at + 2);
        let cells = near(cell / SIDE).flat_map(|y| near(cell % SIDE).map(move |x| y * SIDE + x));
        let open = cells.filter(|&to| to != cell && is_open(to));
        open.map(|to| (to, octile(cell, to))).collect()
    };
    let mut a_star = AStar::new(space(moves));
    for reached in Dijkstra::new(space(moves)).start(0).into_states() {
        let (target, least) = reached.unwrap();
        let h: Heuristic<f32> = &|&cell| octile(cell, target);
        let cost = a_star.start(0).target(target).within_cost(least).cost(h);
        assert!(cost.unwrap().is_some(), "to {target} within {least}");
    }
}

#[test]
fn ida_star_spends_no_iteration_on_rounding() {
    let tiles = statesearch::spaces::Tiles::new(3, 3).unwrap();
    let board = tiles.board(&[8, 7, 6, 0, 4, 1, 2, 5, 3]).unwrap().unwrap();
    let expanded = |cost: f64| {
        let space = from_weighted_fn(|board| {
            let moves = statesearch::list_moves(&tiles, board).unwrap();
            moves.into_iter().map(move |(_, next)| (next, cost))
        });
        let mut engine = IdaStar::new(space);
        let mut query = engine
            .start(board)
            .goal(|board| tiles.manhattan(board) == 0);
        query
            .cost(|board| f64::from(tiles.manhattan(board)) * cost)
            .unwrap()
            .unwrap();
        query.stats().expanded
    };
    assert_eq!(expanded(0.1), expanded(1.0));
}
