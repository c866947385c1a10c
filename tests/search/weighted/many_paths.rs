//! All cheapest paths, and paths in the order of their cost.

use std::collections::BTreeSet;
use std::time::Duration;

use statesearch::{
    AStar, Dijkstra, Error, ErrorKind, Limits, Path, SearchSpace, Successors, Weighted,
    from_weighted_fn,
};

use crate::graph::{Graph, Move, Small, State, ids};
use crate::models::{diamonds, grid, rng, tangle};
use crate::random::with_rough_heuristic;
use crate::reference::{Route, replay, simple_paths};

fn priced(graph: &Graph, path: Path<Small, Move>) -> (u64, Route) {
    let cost = replay(graph, &ids(path.states()), path.actions());
    (cost, (path.states()[0].id(), path.actions().to_vec()))
}

/// The count, the paths and the states, as A* finds them.
type Cheapest = (u128, Vec<(u64, Route)>, Vec<u64>);

fn cheapest(graph: &'static Graph) -> Result<Cheapest, Error> {
    let estimate = |state: &Small| (graph.estimate)(state.id());
    let mut a_star = AStar::new(graph.small());
    let mut query = a_star.starts(graph.states(&graph.starts));
    let count = query.count_cheapest_paths(estimate)?;
    let states = ids(&query.states_on_cheapest_paths(estimate)?);
    let paths = query.cheapest_paths(estimate)?;
    let mut paths: Vec<_> = paths.map(|path| priced(graph, path.unwrap())).collect();
    paths.sort();
    Ok((count, paths, states))
}

fn by_cost(graph: &'static Graph, most: u64) -> Vec<(u64, Route)> {
    let mut a_star = AStar::new(graph.small());
    let query = a_star.starts(graph.states(&graph.starts)).within_cost(most);
    let check = |found: Result<(Path<Small, Move>, u64), Error>| {
        let (path, cost) = found.unwrap();
        let priced = priced(graph, path);
        assert_eq!(priced.0, cost);
        priced
    };
    let paths = query.paths_by_cost(|state| (graph.estimate)(state.id()));
    paths.map(check).collect()
}

const FORK: [(u64, u64, u64); 5] = [(0, 1, 1), (0, 2, 2), (1, 3, 2), (2, 3, 1), (0, 3, 4)];

#[test]
fn a_fork_has_two_cheapest_paths_with_or_without_a_free_loop() {
    for extra in [None, Some((1, 1, 0))] {
        let graph = Graph::weighted(4, FORK.into_iter().chain(extra));
        let graph = graph.goals([3]).leak();
        let (count, paths, states) = cheapest(graph).unwrap();
        assert_eq!((count, paths.len(), states.len()), (2, 2, 4));
        let costs: Vec<_> = by_cost(graph, 99).iter().map(|path| path.0).collect();
        assert_eq!(costs, [3, 3, 4]);
    }
}

#[test]
fn a_free_cycle_on_a_cheapest_path_is_named() {
    let edges = FORK.into_iter().chain([(1, 4, 0), (4, 1, 0)]);
    let graph = Graph::weighted(5, edges).goals([3]).leak();
    let error = cheapest(graph).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Cycle);
    assert!(error.to_string().contains("2 moves that cost nothing"));
    assert_eq!(by_cost(graph, 99).len(), 3);
}

#[test]
fn many_paths_agree_with_a_full_enumeration() {
    let mut rng = rng();
    let mut cycles = 0;
    for round in 0..1500 {
        let size = rng.u64(1..8);
        let degree = rng.u64(1..4);
        let has_free_moves = round % 3 == 0;
        let price: fn(&mut fastrand::Rng) -> u64 = match has_free_moves {
            true => |rng| rng.u64(..3),
            false => |rng| rng.u64(1..4),
        };
        let graph = tangle(&mut rng, size, degree, round % 2 == 0, price);
        let graph = with_rough_heuristic(graph, &mut rng);
        let all = simple_paths(graph);

        let most = if rng.bool() { 999 } else { rng.u64(..6) };
        let mut listed = by_cost(graph, most);
        assert!(listed.is_sorted_by_key(|path| path.0));
        listed.sort();
        assert_eq!(listed, all[..all.partition_point(|path| path.0 <= most)]);

        let (count, paths, states) = match cheapest(graph) {
            Err(error) if has_free_moves && error.kind() == ErrorKind::Cycle => {
                cycles += 1;
                continue;
            }
            outcome => outcome.unwrap(),
        };
        let best = &all[..all.partition_point(|path| path.0 == all[0].0)];
        assert_eq!((count, &paths[..]), (best.len() as u128, best));
        let mut on_paths = BTreeSet::new();
        for (_, (start, moves)) in best {
            let route = || std::iter::once(*start).chain(moves.iter().map(|m| m.to));
            assert!(route().is_sorted_by_key(|id| states.iter().position(|&at| at == id)));
            on_paths.extend(route());
        }
        assert_eq!(states.len(), on_paths.len());
        assert_eq!(BTreeSet::from_iter(states), on_paths);
    }
    assert!(cycles < 150, "{cycles} of 500 graphs were refused");
}

fn choose(n: u128, k: u128) -> u128 {
    (0..k).fold(1, |ways, i| ways * (n - i) / (i + 1))
}

#[test]
fn an_open_grid_has_every_state_on_a_cheapest_path() {
    let graph = grid(40).leak();
    let mut dijkstra = Dijkstra::new(graph.small());
    let mut query = dijkstra.starts(graph.states(&[0]));
    assert_eq!(query.states_on_cheapest_paths().unwrap().len(), 1600);
    assert_eq!(query.count_cheapest_paths().unwrap(), choose(78, 39));
    let first = query.cheapest_paths().unwrap().next().unwrap();
    assert_eq!(first.unwrap().moves(), 78);
}

#[test]
fn a_count_that_overflows_is_an_error_and_the_states_are_not() {
    for (count, paths) in [(64, Ok(1 << 64)), (200, Err(ErrorKind::Overflow))] {
        let graph = diamonds(count).leak();
        let mut dijkstra = Dijkstra::new(graph.small());
        let mut query = dijkstra.starts(graph.states(&[0]));
        let counted = query.count_cheapest_paths();
        assert_eq!(counted.map_err(|error| error.kind()), paths);
        let states = query.states_on_cheapest_paths().unwrap();
        assert_eq!(states.len() as u64, graph.size);
    }
}

#[test]
fn counting_carries_on_after_each_limit() {
    let graph = grid(40).leak();
    let limits: [fn(u64) -> Limits; 3] = [
        |_| Limits::new().time(Duration::from_nanos(1)),
        |calls| Limits::new().states(calls * 7),
        |calls| Limits::new().memory(calls * 512),
    ];
    for limit in limits {
        let mut dijkstra = Dijkstra::new(graph.small());
        let mut query = dijkstra.starts(graph.states(&[0]));
        let mut calls = 0;
        let count = loop {
            calls += 1;
            query.set_limits(limit(calls));
            match query.count_cheapest_paths() {
                Err(error) if error.is_limit() => assert!(calls < 10_000),
                outcome => break outcome.unwrap(),
            }
        };
        assert!(calls > 20);
        assert_eq!(count, choose(78, 39));
    }
}

#[test]
fn threads_find_the_same_paths() {
    // Each of the 15! orders of the switches is a cheapest path.
    let graph = crate::models::switches(15).leak();
    let mut dijkstra = Dijkstra::new(graph.small()).threads(3);
    let mut query = dijkstra.starts(graph.states(&[0]));
    assert_eq!(query.count_cheapest_paths().unwrap(), (1..=15).product());
    let first = query.paths_by_cost().next().unwrap();
    assert_eq!(first.unwrap().1, 15);
}

/// Two ferries that differ only in their names, and a dearer one.
struct Ferries;

impl SearchSpace for Ferries {
    type State = bool;
    type Action = char;

    fn successors(&self, _: &bool, out: &mut impl Successors<char, bool>) {
        "azb".chars().for_each(|name| out.push(name, true));
    }

    fn is_goal(&self, &is_across: &bool) -> bool {
        is_across
    }
}

impl Weighted for Ferries {
    type Cost = u8;

    fn cost(&self, _: &bool, &name: &char, _: &bool) -> u8 {
        if name == 'z' { 7 } else { 3 }
    }
}

#[test]
fn parallel_moves_keep_their_own_actions() {
    let mut dijkstra = Dijkstra::new(Ferries);
    let mut query = dijkstra.start(false);
    let paths = query.cheapest_paths().unwrap();
    let names: BTreeSet<_> = paths.map(|path| path.unwrap().actions()[0]).collect();
    assert_eq!(names, BTreeSet::from(['a', 'b']));
    let paths = query.paths_by_cost();
    let names: String = paths.map(|path| path.unwrap().0.actions()[0]).collect();
    assert_eq!(names, "abz");
}

fn count_with_floats(moves: &dyn Fn(u32) -> Vec<(u32, f32)>, target: u32) -> u128 {
    let mut dijkstra = Dijkstra::new(from_weighted_fn(|&n: &u32| moves(n)));
    let mut query = dijkstra.start(0).target(target);
    query.count_cheapest_paths().unwrap()
}

#[test]
fn floats_tie_in_spite_of_rounding_and_only_then() {
    // Any order of 30 straight and 30 slanting moves costs the same.
    let slant = std::f32::consts::SQRT_2;
    let two_kinds = |n: u32| {
        let straight = (n % 100 < 30).then_some((n + 1, 0.1));
        let slanting = (n / 100 < 30).then_some((n + 100, slant));
        straight.into_iter().chain(slanting).collect()
    };
    assert_eq!(count_with_floats(&two_kinds, 3030), choose(60, 30));

    // These sums are exact, so a small difference at the end of a long path is a real one.
    let chain = |n: u32| vec![(n + 1, 1.0), (n + 1, 1.25)];
    assert_eq!(count_with_floats(&chain, 20_000), 1);
}

#[test]
fn roundings_on_a_long_road_hide_no_real_difference() {
    // 500 stretches of 100.1 m. Each sum is rounded, but by 2 mm at most.
    let with_detour = |n: u32| vec![(n + 1, 100.1), (n + 1, 101.0)];
    assert_eq!(count_with_floats(&with_detour, 500), 1);

    let with_side_street = |n: u32| match n {
        499 => vec![(1000, 1.0), (500, 100.1)],
        1000 => vec![(499, 1.0)],
        _ => vec![(n + 1, 100.1)],
    };
    assert_eq!(count_with_floats(&with_side_street, 500), 1);
}

#[test]
fn a_path_whose_cost_overflows_is_an_error_after_the_others() {
    let roads = from_weighted_fn(|&n: &u8| match n {
        0 => vec![(3, 10_u8), (1, 200), (2, 20)],
        1 => vec![(3, 200)],
        2 => vec![(3, 20)],
        _ => vec![],
    });
    let mut dijkstra = Dijkstra::new(roads);
    let paths = dijkstra.start(0).target(3).paths_by_cost();
    let cost = |found: Result<(_, u8), Error>| found.map(|(_, cost)| cost).map_err(|e| e.kind());
    let costs: Vec<_> = paths.map(cost).collect();
    assert_eq!(costs, [Ok(10), Ok(40), Err(ErrorKind::Overflow)]);
}

#[test]
fn a_limit_ends_the_list_of_paths() {
    let graph = grid(10).leak();
    for limits in [Limits::new().states(5000), Limits::new().memory(60_000)] {
        let mut dijkstra = Dijkstra::new(graph.small()).limits(limits);
        let paths = dijkstra.starts(graph.states(&[0])).paths_by_cost();
        let mut paths: Vec<_> = paths.take(5000).collect();
        assert!(paths.pop().unwrap().unwrap_err().is_limit());
        assert!(paths.len() > 1 && paths.iter().all(Result::is_ok));
    }
}
