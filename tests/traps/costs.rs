//! Costs that wrap round, merge or are negative.

use std::num::Wrapping;

use statesearch::ErrorKind::{BrokenContract, InvalidInput, Overflow};
use statesearch::{Addition, Beam, Custom, Dijkstra, IdaStar};

use crate::helpers::{graph, kind};

#[test]
fn field_that_wraps_round_is_an_overflow() {
    // `Wrapping` adds as a plain integer does in a release build.
    let cost = |major: u8, minor: u8| Custom::by_field((major, Wrapping(minor)));
    let edges = [
        (0, 1, cost(0, 200)),
        (1, 2, cost(1, 100)),
        (0, 2, cost(1, 90)),
    ];
    let (space, blind) = (graph(&edges), |_: &u32| cost(0, 0));
    assert_eq!(
        kind(Dijkstra::new(&space).start(0).target(2).cost()),
        Overflow
    );
    assert_eq!(
        kind(IdaStar::new(&space).start(0).target(2).cost(blind)),
        Overflow
    );
    assert_eq!(
        kind(Beam::new(&space, 2).start(0).target(9).some_path(blind)),
        Overflow
    );

    let cost = |major: i8, minor: i8| Custom::by_field([Wrapping(major), Wrapping(minor)]);
    let edges = [
        (0, 1, cost(1, -100)),
        (1, 2, cost(1, -20)),
        (2, 3, cost(1, -20)),
    ];
    let mut engine = Dijkstra::new(graph(&edges));
    assert_eq!(
        engine.start(0).target(2).cost().unwrap(),
        Some(cost(2, -120))
    );
    assert_eq!(kind(engine.start(0).target(3).cost()), Overflow);
}

#[test]
fn all_cheapest_paths_refuse_a_rule_that_takes_the_maximum() {
    struct Highest;

    impl Addition<u32> for Highest {
        fn zero() -> u32 {
            0
        }

        fn sum(total: u32, step: u32) -> u32 {
            total.max(step)
        }
    }

    let edges = [(0, 1, 1), (0, 2, 2), (1, 3, 1), (2, 3, 2), (3, 4, 9)];
    let edges = edges.map(|(from, to, height)| (from, to, Custom::by(height, Highest)));
    let mut query = Dijkstra::new(graph(&edges)).into_query([0]).target(4);
    let error = query.count_cheapest_paths().unwrap_err();
    assert_eq!(error.kind(), InvalidInput);
    assert!(error.to_string().contains("Highest"), "{error}");
    let heights: Vec<_> = query
        .paths_by_cost()
        .map(|path| path.unwrap().1.get())
        .collect();
    assert_eq!(heights, [9, 9]);
}

#[test]
fn negative_move_back_to_the_parent_is_refused() {
    let space = graph(&[(0, 1, 1), (1, 0, -5), (1, 2, 10)]);
    assert_eq!(
        kind(IdaStar::new(&space).start(0).target(2).cost(|_| 0)),
        BrokenContract
    );
    assert_eq!(
        kind(Dijkstra::new(&space).start(0).target(2).cost()),
        BrokenContract
    );
}
