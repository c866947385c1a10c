//! Weighted A* and greedy best-first search.

use std::cell::RefCell;
use std::collections::HashSet;

use statesearch::{AStar, ErrorKind, Limits, PrimitiveCost, from_weighted_fn};

use crate::graph::{Case, Cell, Graph, Pair, Units, draw_bound, maze, resumed, rng};

fn weighted_keeps_its_bound<C: Units + PrimitiveCost>() {
    let mut rng = rng();
    for round in 0..3000 {
        let case = Case::<C>::random(&mut rng);
        let factor = [1.0, 1.1, 1.5, 2.0, 3.0, 1e30][rng.usize(..6)];
        let (bound, least) = draw_bound(case.least, 3, &mut rng);
        let Case {
            graph, from, to, h, ..
        } = case;

        let mut engine = AStar::new(&graph)
            .with_lowest_thresholds()
            .threads(1 + round % 2);
        let mut query = engine.start(from).target(to);
        if let Some(bound) = bound {
            query = query.within_cost(C::of(bound));
        }
        let answer = resumed(round, |limits| {
            query.set_limits(limits);
            query.suboptimal_path(factor, |&state| h[state])
        });
        let cost = graph.cost_of(answer, from, to);
        assert_eq!(cost.is_some(), least.is_some());
        if let Some((cost, least)) = cost.zip(least) {
            assert!(
                f64::from(cost) <= factor * f64::from(least) + 1e-6,
                "{cost} for {least}"
            );
            assert!(bound.is_none_or(|bound| cost <= bound));
        }
    }
}

#[test]
fn weighted_path_costs_at_most_the_factor_times_the_least() {
    weighted_keeps_its_bound::<u32>();
    weighted_keeps_its_bound::<f32>();
}

fn greedy_is_complete<C: Units>() {
    let mut rng = rng();
    for round in 0..1000 {
        let graph = Graph::<C>::random(&mut rng);
        let (from, to) = (graph.any_state(&mut rng), graph.any_state(&mut rng));
        let h: Vec<_> = (0..graph.size).map(|_| C::of(rng.u32(..10_000))).collect();
        let least = graph.least_cost(from, to);
        let bound = least.filter(|_| rng.bool());

        let mut engine = AStar::new(&graph)
            .with_lowest_thresholds()
            .threads(1 + round % 2);
        let mut query = engine.start(from).target(to);
        if let Some(bound) = bound {
            query = query.within_cost(C::of(bound));
        }
        let answer = resumed(round, |limits| {
            query.set_limits(limits);
            query.greedy_path(|&state| h[state])
        });
        let cost = graph.cost_of(answer, from, to);
        assert_eq!(cost.is_some(), least.is_some());
        assert!(bound.is_none() || cost == bound);
    }
}

#[test]
fn greedy_search_finds_a_path_if_there_is_one_whatever_the_heuristic() {
    greedy_is_complete::<u32>();
    greedy_is_complete::<f32>();
    greedy_is_complete::<Pair>();
}

#[test]
fn factor_below_one_or_not_finite_is_refused() {
    let graph = Graph::<u32>::new(&[(0, 1, 1)]);
    for factor in [0.99, -2.0, f64::NAN, f64::INFINITY] {
        let answer = AStar::new(&graph)
            .start(0)
            .target(1)
            .suboptimal_path(factor, |_| 0);
        let error = answer.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
        assert!(error.to_string().contains(&factor.to_string()));
    }
}

#[test]
fn consistent_heuristic_expands_no_state_twice_in_a_maze() {
    let mut rng = rng();
    for factor in [Some(1.5), Some(3.0), None] {
        let moves = maze(120, &mut rng);
        let expanded = RefCell::new(HashSet::new());
        let space = from_weighted_fn(|cell: &Cell| {
            assert!(
                expanded.borrow_mut().insert(*cell),
                "{cell:?} was expanded twice"
            );
            moves(cell)
        });
        // The target is outside, so that the whole maze is searched.
        let h = |&(x, y): &Cell| x.abs_diff(130) + y.abs_diff(60);
        let mut engine = AStar::new(space);
        let mut query = engine.start((0, 0)).target((130, 60));
        let answer = match factor {
            Some(factor) => query.suboptimal_path(factor, h),
            None => query.greedy_path(h),
        };
        assert!(answer.unwrap().is_none() && expanded.borrow().len() > 5000);
    }
}

#[test]
fn inconsistent_heuristic_keeps_the_bound() {
    let [s, x, a, y, u, z, v, t] = [0, 1, 2, 3, 4, 5, 6, 7];
    let graph = Graph::<u32>::new(&[
        (s, x, 20),
        (s, a, 1),
        (a, x, 10),
        (x, y, 1),
        (y, u, 1),
        (s, z, 1),
        (z, u, 21),
        (u, v, 1),
        (s, v, 42),
        (v, t, 10),
    ]);
    let h = [0, 0, 10, 12, 0, 21, 0, 0];
    let answer = AStar::new(&graph)
        .start(s)
        .target(t)
        .suboptimal_path(2.0, |&state| h[state]);
    assert!(graph.cost_of(answer.unwrap(), s, t).unwrap() <= 48);
}

#[test]
fn path_within_a_bound_is_found_through_a_node_that_was_closed_too_dear() {
    let graph = Graph::<u32>::new(&[(0, 1, 3), (0, 2, 1), (2, 1, 1), (1, 3, 5)]);
    let h = |&state: &usize| u32::from(state == 2);
    let mut engine = AStar::new(&graph);
    let mut query = engine.start(0).target(3).within_cost(7);
    assert_eq!(graph.cost_of(query.greedy_path(h).unwrap(), 0, 3), Some(7));
    assert_eq!(
        graph.cost_of(query.suboptimal_path(3.0, h).unwrap(), 0, 3),
        Some(7)
    );
}

#[test]
fn priority_that_overflows_keeps_the_bound() {
    let space = from_weighted_fn(|&state: &u8| match state {
        0 => vec![(1, 100u8), (2, 250)],
        1 => vec![(2, 60)],
        _ => vec![],
    });
    let h = |&state: &u8| [160, 60, 0][usize::from(state)];
    let answer = AStar::new(space).start(0).target(2).suboptimal_path(1.5, h);
    assert_eq!(answer.unwrap().unwrap().1, 160);
}

#[test]
fn lead_of_an_inflated_search_claims_no_false_bound() {
    let line = from_weighted_fn(|&n: &u32| [(n + 1, 1)]);
    let mut engine = AStar::new(line).limits(Limits::new().states(5));
    let mut query = engine.start(0).target(20);
    query.suboptimal_path(3.0, |n| 20 - n).unwrap_err();
    let lead = query.lead().unwrap().unwrap();
    assert!(lead.lower_bound <= 20 && *lead.path.end() == 4);
}

#[test]
fn a_sum_that_overflows_is_tried_again_by_way_of_a_deferred_state() {
    // `x` is closed at 140, before `a` lowers it to 71.
    let moves = |&at: &char| match at {
        's' => vec![('x', 140), ('a', 1)],
        'a' => vec![('x', 70)],
        'x' => vec![('t', 130u8)],
        _ => vec![],
    };
    let mut engine = AStar::new(statesearch::from_weighted_fn(moves));
    let mut query = engine.start('s').target('t');
    let found = query.suboptimal_path(3.0, |&at| if at == 'a' { 70 } else { 0 });
    assert_eq!(found.unwrap().unwrap().1, 201);
}
