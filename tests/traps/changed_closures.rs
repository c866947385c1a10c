//! A stopped search is asked again with another heuristic, score or measure.

use std::cell::Cell;

use statesearch::ErrorKind::{Cancelled, ExpansionLimit, StateLimit};
use statesearch::{AStar, Beam, Bfs, Cancel, Dfs, Dijkstra, IdaStar, Limits};

use crate::helpers::{Graph, Heuristic, expansions, kind, manhattan, resumed, space, terrain};

const SIDE: u32 = 12;

fn map() -> Graph<'static, u32> {
    space(|&cell| terrain(SIDE, cell))
}

/// Stops `$question` under the weight 3, resumes it with the weight 1, and compares the answer with
/// that of a new query.
macro_rules! assert_starts_over {
    ($engine:expr, $question:ident, $targets:expr) => {
        let mut engine = $engine;
        for target in $targets {
            let weight = Cell::new(1);
            let h: Heuristic<u32> = &|&cell| weight.get() * manhattan(SIDE, cell, target);
            let expected = engine.start(0).target(target).$question(h).unwrap();

            weight.set(3);
            let mut query = engine.start(0).target(target).limits(expansions(4));
            assert_eq!(kind(query.$question(h)), ExpansionLimit);
            weight.set(1);
            query.set_limits(Limits::new());
            assert_eq!(query.$question(h).unwrap(), expected);
        }
    };
}

#[test]
fn a_star_starts_over_with_another_heuristic() {
    assert_starts_over!(AStar::new(map()), cheapest_path, 100..140);
    assert_starts_over!(AStar::new(map()), greedy_path, 100..140);
    assert_starts_over!(AStar::new(map()), count_cheapest_paths, 100..140);
}

#[test]
fn ida_star_starts_over_with_another_heuristic() {
    assert_starts_over!(IdaStar::new(map()), cheapest_path, [5, 27, 38, 39, 49]);
}

#[test]
fn beam_starts_over_with_another_heuristic() {
    assert_starts_over!(Beam::new(map(), 2), some_path, 100..140);
}

#[test]
fn same_heuristic_resumes_and_so_does_a_noisy_one() {
    let calls = Cell::new(0);
    let steady: Heuristic<u32> = &|&cell| manhattan(SIDE, cell, 143);
    let noisy: Heuristic<u32> = &|cell| steady(cell).min(calls.replace(calls.get() + 1) % 7);
    let mut engine = AStar::new(map());
    let expected = engine.start(0).target(143).cost(steady).unwrap();
    for h in [steady, noisy] {
        let mut query = engine.start(0).target(143).limits(expansions(5));
        assert_eq!(resumed(ExpansionLimit, || query.cost(h)).unwrap(), expected);
    }
}

#[test]
fn maximise_starts_over_with_another_score() {
    let countdown = || space(|&n| (n > 1).then(|| (n - 1, 1u32)).into_iter().collect());
    for mut engine in [Dfs::new(countdown()), Dfs::new(countdown()).forgetful()] {
        let sign = Cell::new(-1);
        let score = |&n: &u32| sign.get() * n as i32;
        let mut query = engine.start(100).limits(Limits::new().states(50));
        assert_eq!(kind(query.maximise(score, |_| 1000)), StateLimit);
        sign.set(1);
        query.set_limits(Limits::new());
        assert_eq!(query.maximise(score, |_| 1000).unwrap().unwrap().1, 100);
    }
}

#[test]
fn path_to_nearest_measures_again_with_another_measure() {
    let line = || space(|&n| (n < 9999).then_some((n + 1, 1u32)).into_iter().collect());
    macro_rules! assert_measures_again {
        ($engine:expr, $end:expr) => {
            let (cancel, wanted) = (Cancel::new(), Cell::new(1));
            let measure = |&n: &u32| {
                if n == 5000 {
                    cancel.cancel();
                }
                n.abs_diff(wanted.get())
            };
            let mut query = $engine
                .limits(Limits::new().cancel(cancel.clone()))
                .into_query([0]);
            assert_eq!(kind(query.path_to_nearest(measure)), Cancelled);
            wanted.set(100);
            query.set_limits(Limits::new());
            assert_eq!($end(query.path_to_nearest(measure).unwrap().unwrap()), 100);
        };
    }
    type Path = statesearch::Path<u32, u32>;
    assert_measures_again!(Bfs::new(line()), |path: Path| *path.end());
    assert_measures_again!(Dijkstra::new(line()), |(path, _): (Path, u32)| *path.end());
}
