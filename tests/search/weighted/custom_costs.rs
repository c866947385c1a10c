//! Costs of the user's own types.

use std::collections::HashMap;
use std::num::Wrapping;
use std::time::Duration;

use pathfinding::num_traits::Zero;
use statesearch::{
    AStar, Addition, Beam, BeamOutcome, Checker, Contract, Custom, Dijkstra, Error, ErrorKind,
    IdaStar, from_weighted_fn,
};

use crate::graph::{Graph, Price, Space, ids};
use crate::models::{rng, tangle};
use crate::pairs::{MAJOR, Pair};
use crate::reference::{at_goal, bellman_ford, replay};

fn pair_price(rng: &mut fastrand::Rng) -> u64 {
    rng.u64(..3) * MAJOR + rng.u64(..5)
}

fn with_pairs(graph: &'static Graph) -> Space<[u64; 1], Pair> {
    graph.space()
}

#[test]
fn engines_agree_with_bellman_ford_on_pairs() {
    let mut rng = rng();
    for round in 0..300 {
        let size = rng.u64(1..9);
        let graph = tangle(&mut rng, size, 1 + round % 3, round % 2 == 0, pair_price).leak();
        let to_go = |from| at_goal(graph, &bellman_ford(graph, &[from]));
        let best = at_goal(graph, &bellman_ford(graph, &graph.starts));
        // Exact for some states and zero for others: admissible, and not consistent.
        let estimates: Vec<_> = (0..size).map(|n| to_go(n).filter(|_| rng.bool())).collect();
        let estimate = |&[n]: &[u64; 1]| Pair::of(estimates[n as usize].unwrap_or(0));

        let space = with_pairs(graph);
        let starts = || graph.states(&graph.starts);
        let exact = [
            Dijkstra::new(&space).starts(starts()).cheapest_path(),
            AStar::new(&space).starts(starts()).cheapest_path(estimate),
            IdaStar::new(&space)
                .starts(starts())
                .cheapest_path(estimate),
        ];
        for found in exact {
            let found = found.unwrap();
            assert_eq!(found.as_ref().map(|(_, cost)| cost.units()), best);
            let paid = found.map(|(path, _)| replay(graph, &ids(path.states()), path.actions()));
            assert_eq!(paid, best);
        }
        let mut beam = Beam::new(&space, size as usize);
        match beam.starts(starts()).some_path(estimate).unwrap() {
            BeamOutcome::MaybeNotCheapest(path, cost) => {
                let paid = replay(graph, &ids(path.states()), path.actions());
                assert!(paid == cost.units() && paid >= best.unwrap());
            }
            BeamOutcome::Inconclusive => assert_eq!(best, None),
        }
    }
}

#[test]
fn large_table_of_pairs_is_right_hashed_dense_and_on_threads() {
    let graph = tangle(&mut rng(), 20_000, 4, false, pair_price).leak();
    let expected = bellman_ford(graph, &graph.starts);
    let space = with_pairs(graph);
    let starts = || graph.states(&graph.starts);
    for table in [
        Dijkstra::new(&space).starts(starts()).explore(),
        Dijkstra::new(&space).dense().starts(starts()).explore(),
        Dijkstra::new(&space).threads(2).starts(starts()).explore(),
    ] {
        let table = table.unwrap();
        let costs = table.costs().map(|(&[n], cost)| (n, cost.units()));
        assert_eq!(costs.collect::<HashMap<_, _>>(), expected);
    }
}

#[test]
fn guided_engines_on_threads_take_pairs() {
    let mut rng = rng();
    // Few paths lead to each state of a tree, as suits IDA*, and its layers fill a pool's rounds.
    let size = 1 << 14;
    let edges = (2..size).map(|n| (n / 2, n, MAJOR + rng.u64(..2)));
    let graph = Graph::weighted(size, edges).goals([size - 1]).leak();
    let best = at_goal(graph, &bellman_ford(graph, &[1]));
    let space = with_pairs(graph);
    let zero = |_: &[u64; 1]| Pair::default();
    for cost in [
        AStar::new(&space).threads(2).start([1]).cost(zero),
        IdaStar::new(&space).threads(2).start([1]).cost(zero),
    ] {
        assert_eq!(cost.unwrap().map(Pair::units), best);
    }
}

/// A cost that borrows, and has no more traits than a cost must have.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fare<'a> {
    changes: u8,
    cents: u32,
    currency: Option<&'a str>,
}

struct Fares;

impl<'a> Addition<Fare<'a>> for Fares {
    fn zero() -> Fare<'a> {
        Fare {
            changes: 0,
            cents: 0,
            currency: None,
        }
    }

    fn sum(total: Fare<'a>, step: Fare<'a>) -> Fare<'a> {
        Fare {
            changes: total.changes + step.changes,
            cents: total.cents + step.cents,
            currency: total.currency.or(step.currency),
        }
    }
}

#[test]
fn struct_that_borrows_answers_every_question_by_cost() -> Result<(), Error> {
    let currency = String::from("euro");
    let fare = |changes, cents| {
        let currency = Some(&*currency);
        Custom::by(
            Fare {
                changes,
                cents,
                currency,
            },
            Fares,
        )
    };
    let lines = from_weighted_fn(|&stop: &char| match stop {
        'S' => vec![('A', fare(0, 1)), ('B', fare(0, 2)), ('T', fare(1, 0))],
        'A' => vec![('T', fare(0, 2))],
        'B' => vec![('T', fare(0, 1))],
        _ => vec![],
    });
    let mut dijkstra = Dijkstra::new(lines);
    let mut query = dijkstra.start('S').target('T');
    assert_eq!(query.count_cheapest_paths()?, 2);
    assert_eq!(query.states_on_cheapest_paths()?.len(), 4);
    let costs = query.paths_by_cost().map(|found| found.unwrap().1);
    assert!(costs.eq([fare(0, 3), fare(0, 3), fare(1, 0)]));

    let range = dijkstra.start('S').within_cost(fare(0, 2)).into_states();
    assert!(range.map(|found| found.unwrap().0).eq(['S', 'A', 'B']));
    Ok(())
}

/// The cost of all `steps` in a row.
fn total<T: Copy + Ord + Send + Sync, A: Addition<T>>(steps: &[Custom<T, A>]) -> Result<T, Error> {
    let row = from_weighted_fn(|&at: &usize| steps.get(at).map(|&step| (at + 1, step)));
    let cost = IdaStar::new(row)
        .start(0)
        .target(steps.len())
        .cost(|_| Custom::default())?;
    Ok(cost.unwrap().get())
}

#[test]
fn durations_and_arrays_add_up() {
    let times = [700, 800].map(|millis| Custom::new(Duration::from_millis(millis)));
    assert_eq!(total(&times).unwrap(), Duration::from_millis(1500));
    assert_eq!(total(&times[..0]).unwrap(), Duration::ZERO);
    let arrays = [[1, -5, 2], [0, 3, 4]].map(Custom::by_field);
    assert_eq!(total(&arrays).unwrap(), [1, -2, 6]);
}

#[test]
fn type_parameter_with_the_bounds_of_the_peer_is_a_cost() {
    struct ByZero;

    impl<C: Zero> Addition<C> for ByZero {
        fn zero() -> C {
            C::zero()
        }

        fn sum(total: C, step: C) -> C {
            total + step
        }
    }

    fn twice<C: Zero + Ord + Copy + Send + Sync>(step: C) -> Result<C, Error> {
        total(&[Custom::by(step, ByZero); 2])
    }
    assert_eq!(twice(21).unwrap(), 42);
    let message = twice(-1).unwrap_err().to_string();
    assert!(message.contains("costs a value of `i32`"), "{message}");
}

#[test]
fn cost_below_zero_is_an_error_that_shows_it() {
    let steps = [[1, 0, 0], [0, -1, 9]].map(Custom::by_field);
    let error = total(&steps).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BrokenContract);
    assert!(error.to_string().contains("[0, -1, 9]"), "{error}");

    let space = from_weighted_fn(|&at: &usize| steps.get(at).map(|&step| (at + 1, step)));
    let violations = Checker::new(space, [0]).weighted().run().unwrap_err();
    assert!(
        violations
            .as_slice()
            .iter()
            .any(|found| found.contract == Contract::Cost)
    );
}

#[test]
fn sum_that_wraps_round_is_an_overflow() {
    let error = total(&[Custom::new(Wrapping(200u8)); 2]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Overflow);
    assert!(error.to_string().contains("200 + 200"), "{error}");
}

#[test]
fn pattern_database_of_custom_costs_estimates_but_is_not_saved() {
    let second = Custom::new(Duration::from_secs(1));
    let clock = from_weighted_fn(|&hour: &u64| [((hour + 1) % 12, second)])
        .reversible(|&hour| [(hour + 11) % 12])
        .ranked(12, |&hour| hour, |rank| rank)
        .packed("clock", |&hour| hour, |code| code);
    let mut dijkstra = Dijkstra::new(&clock);
    let database = dijkstra.start(0).pattern_database().unwrap();
    assert_eq!(database.estimate(&5).get(), Duration::from_secs(7));

    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("clock.patterns");
    let saving = database.save(&file).unwrap_err();
    let loading = dijkstra.start(0).load_pattern_database(&file).unwrap_err();
    for error in [saving, loading] {
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
        assert!(error.to_string().contains("Duration"), "{error}");
    }
    assert_eq!(directory.path().read_dir().unwrap().count(), 0);
}
