//! Dominance, against the same searches without it.

use std::cell::RefCell;
use std::time::Duration;

use fastrand::Rng;
use statesearch::{
    AStar, Beam, BeamOutcome, Cancel, Checker, Contract, Dijkstra, Dominance, ErrorKind, Limits,
    Weighted, from_weighted_fn, from_weighted_sync_fn,
};

use crate::anytime::collect;
use crate::graph::{Graph, resumed, rng};

/// A place, and the fuel that has been used.
type Car = (usize, u32);

/// Each road of a graph also takes fuel, of which there is a budget.
fn with_fuel(
    graph: &Graph,
    rng: &mut Rng,
) -> impl Dominance + Weighted<State = Car, Action = u32, Cost = u32> + Sync + use<> {
    let roads: Vec<_> = graph
        .edges
        .iter()
        .map(|&edge| (edge, rng.u32(..6)))
        .collect();
    let budget = rng.u32(..20);
    let moves = move |&(at, used): &Car| {
        let open = roads
            .iter()
            .filter(|&&((from, ..), fuel)| from == at && used + fuel <= budget);
        open.map(|&((_, to, cost), fuel)| ((to, used + fuel), cost))
            .collect::<Vec<_>>()
    };
    from_weighted_sync_fn(moves).dominance(|car| car.0, |a, b| a.1 <= b.1)
}

#[test]
fn every_question_keeps_its_promise_with_fewer_states() {
    let mut rng = rng();
    let (mut with, mut without) = (0, 0);
    for round in 0..1000 {
        let graph = Graph::random(&mut rng);
        let space = with_fuel(&graph, &mut rng);
        let (start, to) = ((graph.any_state(&mut rng), 0), graph.any_state(&mut rng));
        let is_goal = |car: &Car| car.0 == to;
        let estimates = graph.heuristic(to, rng.bool(), &mut rng);
        let h = |car: &Car| estimates[car.0];
        let mut plain = Dijkstra::new(&space);
        let least = plain.start(start).goal(is_goal).cost().unwrap();
        without += plain.stats().found;

        let mut dijkstra = Dijkstra::new(&space).dominance();
        assert_eq!(dijkstra.start(start).goal(is_goal).cost().unwrap(), least);
        with += dijkstra.stats().found;

        let mut a_star = AStar::new(&space)
            .dominance()
            .with_lowest_thresholds()
            .threads(1 + round % 2);
        let mut query = a_star.start(start).goal(is_goal);
        let cheapest = resumed(round, |limits| {
            query.set_limits(limits);
            query.cheapest_path(h)
        });
        assert_eq!(cheapest.map(|(path, _)| path.actions().iter().sum()), least);
        query.set_limits(Limits::new());
        let weighted = query.suboptimal_path(1.5, h).unwrap().map(|(_, cost)| cost);
        assert!(
            weighted.is_some() == least.is_some() && weighted <= least.map(|least| least * 3 / 2)
        );
        assert_eq!(query.greedy_path(h).unwrap().is_some(), least.is_some());
        let last = query
            .anytime_paths(h)
            .map(Result::unwrap)
            .inspect(|item| assert!(Some(item.lower_bound) <= least))
            .last();
        assert_eq!(last.map(|item| item.cost), least);

        let mut beam = Beam::new(&space, 1).dominance();
        let mut query = beam.start(start).goal(is_goal);
        let mut items = Vec::new();
        resumed(round, |limits| {
            query.set_limits(limits);
            collect(query.anytime_paths(h), &mut items)
        });
        assert!(items.iter().all(|item| Some(item.lower_bound) <= least));
        assert_eq!(items.last().map(|item| item.cost), least);
        let wide = Beam::new(&space, 10_000)
            .dominance()
            .start(start)
            .goal(is_goal)
            .some_path(h)
            .unwrap();
        assert!(wide == BeamOutcome::Inconclusive || least.is_some());

        if least.is_some() {
            Checker::new(&space, [start])
                .dominance_for(is_goal)
                .run()
                .unwrap();
        }
    }
    assert!(with * 3 < without * 2, "{with} against {without}");
}

/// From 0 to 1 there are two roads, which take these times and costs. The goal 2 closes at time 5.
fn two_roads(roads: [(u32, u32); 2]) -> (Option<u32>, u64, Vec<Car>) {
    let expanded = RefCell::new(Vec::new());
    let moves = |&(at, time): &Car| {
        expanded.borrow_mut().push((at, time));
        match at {
            0 => roads.map(|(time, cost)| ((1, time), cost)).to_vec(),
            _ => Vec::from_iter((time < 5).then_some(((2, 5), 10))),
        }
    };
    let space = from_weighted_fn(moves).dominance(|car| car.0, |a, b| a.1 / 2 <= b.1 / 2);
    let mut engine = Dijkstra::new(space).dominance();
    let cost = engine.start((0, 0)).target((2, 5)).cost().unwrap();
    (cost, engine.stats().found, expanded.take())
}

#[test]
fn cheaper_and_earlier_states_of_one_key_are_both_kept() {
    assert_eq!(
        two_roads([(8, 1), (2, 7)]),
        (Some(17), 4, vec![(0, 0), (1, 8), (1, 2)])
    );
}

#[test]
fn of_two_that_dominate_each_other_one_is_kept() {
    assert_eq!(
        two_roads([(2, 3), (3, 3)]),
        (Some(13), 3, vec![(0, 0), (1, 2)])
    );
}

#[test]
fn open_state_that_becomes_dominated_is_not_expanded() {
    assert_eq!(
        two_roads([(4, 3), (0, 2)]),
        (Some(12), 4, vec![(0, 0), (1, 0)])
    );
}

#[test]
fn keys_with_one_hash_stay_apart() {
    #[derive(PartialEq, Eq)]
    struct Colliding(u32);
    impl std::hash::Hash for Colliding {
        fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
    }
    let line = from_weighted_fn(|&n: &u32| [(n + 1, 1)]).dominance(|&n| Colliding(n), |_, _| true);
    assert_eq!(
        Dijkstra::new(line)
            .dominance()
            .start(0)
            .target(500)
            .cost()
            .unwrap(),
        Some(500)
    );
}

#[test]
fn tables_ignore_dominance() {
    let space = from_weighted_fn(|&n: &u8| [(n.min(8) + 1, 1)]).dominance(|_| (), |_, _| true);
    let mut engine = Dijkstra::new(&space).dominance();
    assert_eq!(engine.start(0).explore().unwrap().costs().len(), 10);
    assert_eq!(engine.start(0).into_states().count(), 10);
    let mut stopped = engine.start(0).target(9).limits(Limits::new().states(0));
    stopped.cost().unwrap_err();
    assert!(stopped.into_settled().unwrap().is_none());
}

#[test]
fn million_states_of_one_key_do_not_outlast_a_stop() {
    // States that are stored and states that are dropped must both lead to a check.
    for is_dominated in [false, true] {
        let (handle, comparisons) = (Cancel::new(), RefCell::new(0u64));
        let dominates = |&a: &u32, &b: &u32| {
            *comparisons.borrow_mut() += 1;
            if *comparisons.borrow() == 100_000 {
                handle.cancel();
            }
            is_dominated && a == 1 && b > 100
        };
        let star = from_weighted_fn(|&n: &u32| {
            (1..if n == 0 { 1_000_000 } else { 0 }).map(|next| (next, 1))
        });
        let limits = Limits::new()
            .cancel(handle.clone())
            .time(Duration::from_secs(600));
        let mut engine = Dijkstra::new(star.dominance(|_| (), dominates))
            .dominance()
            .limits(limits);
        let error = engine.start(0).target(u32::MAX).cost().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Cancelled);
        assert!(*comparisons.borrow() < 300_000, "{comparisons:?}");
    }
}

#[test]
fn table_counts_towards_the_memory_limit() {
    let line = from_weighted_fn(|&n: &u32| [(n + 1, 1)]).dominance(|&n| n, |_, _| true);
    let mut plain = Dijkstra::new(&line);
    plain.start(0).target(50_000).cost().unwrap();
    let mut pruning = Dijkstra::new(&line).dominance();
    pruning.start(0).target(50_000).cost().unwrap();
    assert!(pruning.stats().peak_bytes > plain.stats().peak_bytes + 50_000 * 20);
}

#[test]
fn checker_names_a_pair_for_which_the_promise_fails() {
    // By the cost, by the deadline, and by the number of moves.
    let cases: [&[(usize, usize, u32)]; 3] = [
        &[(0, 1, 1), (0, 2, 1), (1, 9, 5), (2, 9, 4)],
        &[(0, 1, 1), (0, 2, 1), (2, 9, 4)],
        &[(0, 1, 1), (0, 2, 1), (1, 3, 1), (3, 9, 1), (2, 9, 4)],
    ];
    for edges in cases {
        let moves = |&at: &usize| {
            edges
                .iter()
                .filter(move |edge| edge.0 == at)
                .map(|&(_, to, cost)| (to, cost))
        };
        let space = from_weighted_fn(moves)
            .dominance(|_| (), |&a, &b| (a, b) == (1, 2))
            .with_goal(|&at| at == 9);
        let violations = Checker::new(&space, [0]).dominance().run().unwrap_err();
        let text = violations.to_string();
        assert!(text.contains("total of 5, and 1, which"), "{text}");
        assert!(
            violations
                .as_slice()
                .iter()
                .all(|found| (found.contract, found.state) == (Contract::Dominance, 2))
        );
        let partial = Checker::new(&space, [0])
            .most_states(2)
            .dominance()
            .run()
            .unwrap_err();
        assert!(partial.to_string().contains("leave the checked states"));
    }
}

#[test]
fn greedy_search_expands_a_dominated_state_that_is_reached_again_for_less() {
    // `x` and `y` dominate each other, so each closes the other in turn.
    let moves = |&at: &char| match at {
        's' => vec![('x', 5), ('y', 4), ('a', 1)],
        'a' => vec![('x', 1)],
        'x' | 'y' => vec![('t', 1u32)],
        _ => vec![],
    };
    let key = |&at: &char| if at == 'y' { 'x' } else { at };
    let mut engine = AStar::new(from_weighted_fn(moves).dominance(key, |_, _| true)).dominance();
    let mut query = engine.start('s').target('t');
    let found = query.greedy_path(|at| if key(at) == 'x' { 5 } else { 0 });
    assert_eq!(found.unwrap().unwrap().1, 3);
}
