//! `within_cost`, and the nearest state.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use statesearch::{
    AStar, Beam, BeamOutcome, Dijkstra, ErrorKind, IdaStar, Limits, from_weighted_fn,
};

use crate::graph::{Graph, Small, State, ids};
use crate::models::{chain, grid, rng, tangle};
use crate::random::with_rough_heuristic;
use crate::reference::{at_goal, bellman_ford, replay};

/// What Dijkstra, A*, IDA* and a beam that drops nothing find.
fn costs_within(graph: &'static Graph, most: u64) -> [Option<u64>; 4] {
    let starts = || graph.states::<Small>(&graph.starts);
    let estimate = |state: &Small| (graph.estimate)(state.id());
    let mut dijkstra = Dijkstra::new(graph.small());
    let mut a_star = AStar::new(graph.small());
    let mut ida_star = IdaStar::new(graph.small());
    let mut beam = Beam::new(graph.small(), 1000);
    let beamed = beam.starts(starts()).within_cost(most).some_path(estimate);
    let beamed = match beamed.unwrap() {
        BeamOutcome::MaybeNotCheapest(_, cost) => Some(cost),
        BeamOutcome::Inconclusive => None,
    };
    [
        dijkstra.starts(starts()).within_cost(most).cost().unwrap(),
        a_star
            .starts(starts())
            .within_cost(most)
            .cost(estimate)
            .unwrap(),
        ida_star
            .starts(starts())
            .within_cost(most)
            .cost(estimate)
            .unwrap(),
        beamed,
    ]
}

#[test]
fn bounded_searches_agree_with_bellman_ford() {
    let mut rng = rng();
    for round in 0..600 {
        let size = rng.u64(1..9);
        let graph = tangle(&mut rng, size, 2, round % 2 == 0, |rng| rng.u64(..6));
        let graph = with_rough_heuristic(graph, &mut rng);
        let most = rng.u64(..9);
        let mut costs = bellman_ford(graph, &graph.starts);
        costs.retain(|_, cost| *cost <= most);
        let best = at_goal(graph, &costs);

        let [exact @ .., beamed] = costs_within(graph, most);
        assert_eq!(exact, [best; 3]);
        assert!(beamed.is_none_or(|cost| cost <= most && best.unwrap() <= cost));

        let starts = || graph.states::<Small>(&graph.starts);
        let mut dijkstra = Dijkstra::new(graph.small());
        let table = dijkstra
            .starts(starts())
            .within_cost(most)
            .explore()
            .unwrap();
        let found: HashMap<_, _> = table
            .costs()
            .map(|(state, cost)| (state.id(), cost))
            .collect();
        assert_eq!(found, costs);

        let measure = |id: u64| id % 3;
        let mut a_star = AStar::new(graph.small());
        let mut query = a_star.starts(starts()).within_cost(most);
        let nearest = query.path_to_nearest(|at| measure(at.id()), |at| (graph.estimate)(at.id()));
        let (path, cost) = nearest.unwrap().unwrap();
        assert_eq!(replay(graph, &ids(path.states()), path.actions()), cost);
        let end = path.end().id();
        if best.is_some() {
            assert!(graph.goals.contains(&end) && Some(cost) == best);
        } else {
            let least = costs.iter().map(|(&id, &cost)| (measure(id), cost)).min();
            assert_eq!(Some((measure(end), cost)), least);
        }
    }
}

#[test]
fn a_bound_lasts_for_one_query_and_starts_it_over() {
    let line = from_weighted_fn(|&n: &i32| [(n - 1, 2.0), (n + 1, 3.0)]);
    let mut dijkstra = Dijkstra::new(line);
    let range = dijkstra.start(0).within_cost(6.0).into_states();
    let range: BTreeSet<_> = range.map(|found| found.unwrap().0).collect();
    assert_eq!(range, (-3..=2).collect());
    assert_eq!(dijkstra.start(0).target(9).cost().unwrap(), Some(27.0));

    let mut query = dijkstra.start(0).target(9).limits(Limits::new().states(10));
    assert!(query.cost().unwrap_err().is_limit());
    assert_eq!(query.within_cost(4.0).cost().unwrap(), None);

    assert_eq!(dijkstra.start(0).within_cost(-1.0).into_states().count(), 0);
    let error = dijkstra
        .start(0)
        .target(9)
        .within_cost(f64::NAN)
        .cost()
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidInput);
}

#[test]
fn a_hopeless_state_is_never_expanded_under_a_bound() {
    let graph = chain(5).estimate(|n| if n == 2 { u64::MAX } else { 0 });
    let graph = graph.spy(|call, n| assert!(call != crate::graph::Call::Expand || n != 2));
    let graph = graph.leak();
    let starts = || graph.states::<Small>(&[0]);
    let estimate = |state: &Small| (graph.estimate)(state.id());
    let mut a_star = AStar::new(graph.small());
    let mut ida_star = IdaStar::new(graph.small());
    let mut beam = Beam::new(graph.small(), 9);
    for most in [9, u64::MAX] {
        assert_eq!(
            a_star
                .starts(starts())
                .within_cost(most)
                .cost(estimate)
                .unwrap(),
            None
        );
        assert_eq!(
            ida_star
                .starts(starts())
                .within_cost(most)
                .cost(estimate)
                .unwrap(),
            None
        );
        let beamed = beam.starts(starts()).within_cost(most).some_path(estimate);
        assert_eq!(beamed.unwrap(), BeamOutcome::Inconclusive);
    }
}

#[test]
fn an_estimate_past_the_bound_saves_the_search() {
    let graph = grid(30).estimate(|n| 58 - n / 30 - n % 30).leak();
    let mut a_star = AStar::new(graph.small());
    let mut query = a_star.starts(graph.states(&[0])).within_cost(57);
    assert_eq!(query.cost(|at| (graph.estimate)(at.id())).unwrap(), None);
    assert_eq!(graph.expansions.load(Relaxed), 0);
}

#[test]
fn a_sum_that_overflows_is_beyond_any_bound() {
    let graph = Graph::weighted(3, [(0, 1, 5), (1, 2, u64::MAX)]);
    assert_eq!(costs_within(graph.goals([2]).leak(), u64::MAX), [None; 4]);
}

#[test]
fn of_equally_near_cells_the_cheapest_wins() {
    let map = [".....", "..#..", ".#.#.", "..#..", "....."];
    let is_open = |&(row, column): &(usize, usize)| {
        map.get(row).and_then(|line| line.as_bytes().get(column)) == Some(&b'.')
    };
    let space = from_weighted_fn(|&(row, column): &(usize, usize)| {
        let up = (row.wrapping_sub(1), column);
        let left = (row, column.wrapping_sub(1));
        let cells = [up, left, (row + 1, column), (row, column + 1)];
        cells.into_iter().filter(is_open).map(|cell| (cell, 1))
    });
    let distance = |&(row, column): &(usize, usize)| row.abs_diff(2) + column.abs_diff(2);
    let mut dijkstra = Dijkstra::new(space);
    let mut query = dijkstra.start((2, 0)).target((2, 2));
    let (path, cost) = query.path_to_nearest(distance).unwrap().unwrap();
    assert_eq!((path.states(), cost), (&[(2, 0)][..], 0));

    let error = query.path_to_nearest(|_| f32::NAN).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BrokenContract);
    assert_eq!(dijkstra.starts([]).path_to_nearest(distance).unwrap(), None);
}

#[test]
fn the_search_for_the_nearest_carries_on() {
    let graph = grid(50).goals([]).leak();
    let limits = Limits::new().time(Duration::from_nanos(1));
    let mut dijkstra = Dijkstra::new(graph.small()).limits(limits);
    let mut query = dijkstra.starts(graph.states(&[0]));
    let mut outcomes = (0..1000).map(|_| query.path_to_nearest(|at| at.id().abs_diff(1234)));
    let (path, cost) = outcomes.find_map(Result::ok).unwrap().unwrap();
    assert_eq!((path.end().id(), cost), (1234, 24 + 34));
    assert_eq!(graph.expansions.load(Relaxed), 2500 + cost);
}
