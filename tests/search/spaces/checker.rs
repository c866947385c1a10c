//! The checker passes the shipped spaces, and finds each broken contract where it is broken.

use std::fmt::Debug;
use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use statesearch::spaces::{Board, Hanoi, Maze, Pancakes, Pieces, Tiles};
use statesearch::{
    Checker, Contract, Packed, Ranked, SearchSpace, UnitCost, from_fn, from_weighted_fn,
};

use crate::engines::heuristic;
use crate::graph::{Graph, Move, Small, Space, State};
use crate::models::{chain, endless_tree, grid, switches};

fn shipped<'c, S: Ranked<State: Debug + 'c> + Packed>(
    space: S,
    start: S::State,
) -> Checker<'c, UnitCost<S>> {
    Checker::new(UnitCost(space), [start])
        .ranked()
        .packed()
        .weighted()
}

fn states<'c, S: SearchSpace<State: Debug + 'c>>(checker: Checker<'c, S>) -> Option<usize> {
    let checked = checker.run().unwrap();
    checked.complete.then_some(checked.states)
}

#[test]
fn shipped_spaces_keep_every_contract() {
    for (rows, columns, count) in [
        (2, 2, Some(12)),
        (2, 3, Some(360)),
        (3, 2, Some(360)),
        (3, 3, None),
        (4, 4, None),
        (5, 3, None),
    ] {
        let tiles = Tiles::new(rows, columns).unwrap();
        let checker = shipped(&tiles, tiles.solved())
            .undirected()
            .admissible(|board| tiles.manhattan(board));
        assert_eq!(states(checker.most_states(1000)), count);
    }
    for (size, count) in [(1, Some(1)), (6, Some(720)), (16, None)] {
        let pancakes = Pancakes::new(size).unwrap();
        assert_eq!(
            states(
                shipped(pancakes, pancakes.sorted())
                    .undirected()
                    .most_states(1000)
            ),
            count
        );
    }
    for (discs, count) in [(1, Some(4)), (4, Some(256)), (16, None)] {
        let hanoi = Hanoi::new(discs).unwrap();
        assert_eq!(
            states(
                shipped(hanoi, hanoi.all_on(0))
                    .undirected()
                    .most_states(1000)
            ),
            count
        );
    }
    for (size, count) in [(0, Some(1)), (2, Some(300)), (12, None), (24, Some(25))] {
        let start = Board::from_cells((0..size).map(|n| (n / 5, n % 5))).unwrap();
        assert_eq!(
            states(
                shipped(Pieces::new(start), start)
                    .undirected()
                    .symmetric()
                    .most_states(1000)
            ),
            count
        );
    }
    for (maze, count) in [
        ("1 7\nf0.F..1".parse(), 9),
        (Maze::parse_all_keys("bA@.a"), 11),
    ] {
        let maze = maze.unwrap();
        assert_eq!(states(shipped(&maze, maze.start())), Some(count));
    }
}

#[test]
fn endless_space_is_checked_in_part() {
    let graph = endless_tree().leak();
    let checked = Checker::new(graph.one_way(), graph.states(&[0]))
        .reversible()
        .most_states(50)
        .run()
        .unwrap();
    assert_eq!((checked.states, checked.complete), (50, false));
}

fn faults<'c, S: SearchSpace<State: Debug + 'c>>(
    checker: Checker<'c, S>,
) -> Vec<(Contract, S::State)> {
    checker
        .run()
        .unwrap_err()
        .as_slice()
        .iter()
        .map(|fault| (fault.contract, fault.state.clone()))
        .collect()
}

type GraphChecker = Checker<'static, Space<Small>>;

fn assert_broken(
    graph: Graph,
    check: impl FnOnce(GraphChecker) -> GraphChecker,
    contract: Contract,
    at: u64,
) {
    let graph = graph.leak();
    assert_eq!(
        faults(check(Checker::new(graph.small(), graph.states(&[0])))),
        [(contract, Small::new(at, graph))]
    );
}

#[test]
fn successors_that_fail_or_change_are_found() {
    assert_broken(
        Graph {
            failing: Some(2),
            ..chain(5)
        },
        |checker| checker,
        Contract::Successors,
        2,
    );
    let calls = AtomicU64::new(0);
    let moves = move |from| {
        vec![Move {
            to: if from == 1 {
                calls.fetch_add(1, Relaxed) % 2
            } else {
                1
            },
            cost: 1,
        }]
    };
    assert_broken(
        Graph {
            moves: Box::new(moves),
            ..chain(2)
        },
        |checker| checker,
        Contract::Successors,
        1,
    );
}

#[test]
fn hash_at_odds_with_eq_is_found() {
    #[derive(Clone, Debug, Eq)]
    struct Hour(u8);
    impl PartialEq for Hour {
        fn eq(&self, other: &Self) -> bool {
            self.0 % 12 == other.0 % 12
        }
    }
    impl Hash for Hour {
        fn hash<H: Hasher>(&self, hasher: &mut H) {
            hasher.write_u8(self.0);
        }
    }
    let clock = from_fn(|hour: &Hour| (hour.0 < 20).then_some(Hour(hour.0 + 1)));
    let faults = faults(Checker::new(clock, [Hour(0)]));
    assert!(
        matches!(faults[..], [(Contract::Hash, Hour(12))]),
        "{faults:?}"
    );
}

/// A ring of six, whose ranks and codes are made and read back by these two functions.
struct Numbered(fn(u64) -> u64, fn(u64) -> u64, u64);

impl SearchSpace for Numbered {
    type State = u64;
    type Action = ();

    fn successors(&self, n: &u64, out: &mut impl statesearch::Successors<(), u64>) {
        out.push((), (n + 1) % 6);
    }

    fn is_goal(&self, _: &u64) -> bool {
        false
    }
}

impl Ranked for Numbered {
    fn rank_count(&self) -> u64 {
        self.2
    }

    fn rank(&self, &n: &u64) -> u64 {
        self.0(n)
    }

    fn unrank(&self, rank: u64) -> u64 {
        self.1(rank)
    }

    fn every_rank_is_a_state(&self) -> bool {
        true
    }
}

impl Packed for Numbered {
    type Code = u64;

    fn identity(&self) -> String {
        "a ring of six".into()
    }

    fn pack(&self, &n: &u64) -> u64 {
        self.0(n)
    }

    fn unpack(&self, code: u64) -> u64 {
        self.1(code)
    }
}

#[test]
fn faulty_ranks_and_codes_are_found() {
    use Contract::{Code, RankCollision, RankRange, Unrank};
    let cases: [(_, &[_]); 4] = [
        (Numbered(|n| n, |rank| rank, 5), &[(RankRange, 5)]),
        (
            Numbered(|n| n.min(3), |rank| rank, 4),
            &[(RankCollision, 4), (Unrank, 4), (Code, 4)],
        ),
        (
            Numbered(|n| n, |rank| rank & !2, 6),
            &[(Unrank, 2), (Code, 2)],
        ),
        // The rank 6 is no state's, though the space says that all are.
        (Numbered(|n| n, |rank| rank % 6, 7), &[(Unrank, 0)]),
    ];
    for (space, expected) in cases {
        assert_eq!(faults(Checker::new(space, [0]).ranked().packed()), expected);
    }
}

#[test]
fn single_one_way_move_in_a_grid_is_named() {
    let Graph { moves, .. } = grid(50);
    let moves = move |from| {
        moves(from)
            .into_iter()
            .filter(|m| (from, m.to) != (1235, 1234))
            .collect()
    };
    let graph = Graph {
        moves: Box::new(moves),
        ..grid(50)
    }
    .leak();
    let violations = Checker::new(graph.small(), graph.states(&[0]))
        .undirected()
        .run()
        .unwrap_err();
    assert_eq!(
        violations.to_string(),
        "Undirected is broken at 1234: the move to 1235 cannot be undone"
    );
}

#[test]
fn missing_and_invented_predecessors_are_found() {
    for (of_two, at) in [(vec![3], 1), (vec![0, 1, 3], 2)] {
        let Graph { predecessors, .. } = chain(4);
        let predecessors = Box::new(move |n| {
            if n == 2 {
                of_two.clone()
            } else {
                predecessors(n)
            }
        });
        let graph = Graph {
            predecessors,
            ..chain(4)
        }
        .leak();
        let checker = Checker::new(graph.one_way(), graph.states(&[0])).reversible();
        assert_eq!(
            faults(checker),
            [(Contract::Predecessors, Small::new(at, graph))]
        );
    }
}

#[test]
fn canonical_form_that_changes_itself_goals_or_moves_is_found() {
    let broken = |graph, at| assert_broken(graph, Checker::symmetric, Contract::Canonical, at);
    broken(
        Graph {
            canonical: |n| n ^ 1,
            ..switches(3)
        },
        0,
    );
    broken(
        Graph {
            canonical: |n| (1 << n.count_ones()) - 1,
            ..switches(3)
        }
        .goals([0b100]),
        0b100,
    );
    broken(
        Graph {
            canonical: |n| if n == 2 { 0 } else { n },
            ..chain(5)
        },
        2,
    );
}

#[test]
fn negative_cost_is_found() {
    let slope = from_weighted_fn(|&n: &i8| (n < 5).then_some((n + 1, 2 - n)));
    assert_eq!(
        faults(Checker::new(slope, [0]).weighted()),
        [(Contract::Cost, 3)]
    );
}

#[test]
fn heuristic_that_overestimates_at_one_state_is_found() {
    let guide = Graph::new(0, [])
        .estimate(|n| 8 - n / 5 - n % 5 + u64::from(n == 13))
        .leak();
    assert_broken(
        grid(5),
        |checker| checker.admissible(heuristic(guide)),
        Contract::Admissible,
        13,
    );
}

#[test]
fn heuristic_is_checked_against_a_query_s_goal_and_never_against_none() {
    let checker = || Checker::new(statesearch::from_weighted_fn(|&n: &u8| [(n / 2, 1)]), [9]);
    assert!(
        checker()
            .admissible_for(|&n| n == 0, |&n| n.min(1))
            .run()
            .is_ok()
    );
    assert!(checker().admissible_for(|&n| n == 0, |&n| n).run().is_err());
    assert!(
        checker()
            .admissible(|_| 0)
            .run()
            .unwrap_err()
            .to_string()
            .contains("no goal")
    );
}
