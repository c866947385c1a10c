//! Rules of which move may follow which, in IDA* and in the checker.

use statesearch::{
    Bfs, Checker, Contract, IdaStar, Limits, Pruned, SearchSpace, Successors, UnitCost, Weighted,
    list_moves,
};

use crate::corners::{Corners, Position};
use crate::models::rng;

/// A small graph with numbered moves, and a list of the pairs that may not follow each other.
#[derive(Debug)]
struct Ruled {
    /// From, to, cost and number.
    moves: Vec<(u8, u8, u32, u32)>,
    forbidden: Vec<(u32, u32)>,
}

impl SearchSpace for Ruled {
    type State = u8;
    /// The cost and the number.
    type Action = (u32, u32);

    fn successors(&self, state: &u8, out: &mut impl Successors<(u32, u32), u8>) {
        for &(_, to, cost, number) in self.moves.iter().filter(|m| m.0 == *state) {
            out.push((cost, number), to);
        }
    }

    fn is_goal(&self, _: &u8) -> bool {
        false
    }
}

impl Weighted for Ruled {
    type Cost = u32;

    fn cost(&self, _: &u8, &(cost, _): &(u32, u32), _: &u8) -> u32 {
        cost
    }
}

impl Pruned for Ruled {
    fn move_number(&self, &(_, number): &(u32, u32)) -> u32 {
        number
    }

    fn may_follow(&self, last: u32, next: u32) -> bool {
        !self.forbidden.contains(&(last, next))
    }
}

impl Ruled {
    /// The cost that IDA* finds under the rule.
    fn pruned_cost(&self, from: u8, to: u8) -> Option<u32> {
        let mut engine = IdaStar::new(self).pruned();
        engine.start(from).target(to).cost(|_| 0).unwrap()
    }

    /// The least cost with no rule, by trying every walk of up to `moves` moves.
    fn true_cost(&self, from: u8, to: u8, moves: u8) -> Option<u32> {
        if from == to || moves == 0 {
            return (from == to).then_some(0);
        }
        let onwards = self.moves.iter().filter(|m| m.0 == from);
        let costs = onwards.filter_map(|m| Some(m.2 + self.true_cost(m.1, to, moves - 1)?));
        costs.min()
    }
}

fn scrambled(corners: &Corners, turns: &[usize]) -> Position {
    let turn = |at, &turn: &usize| list_moves(corners, &at).unwrap()[turn].1;
    turns.iter().fold(Position::default(), turn)
}

#[test]
fn the_checker_passes_a_rule_just_if_it_loses_no_cheapest_path() {
    const SIZE: u8 = 5;
    let mut rng = rng();
    let mut passed = 0;
    for round in 0..600 {
        let least_cost = round % 2;
        let random_move = |_| {
            let cost = rng.u32(least_cost..3);
            (rng.u8(..SIZE), rng.u8(..SIZE), cost, rng.u32(..3))
        };
        let graph = Ruled {
            moves: (0..10).map(random_move).collect(),
            forbidden: (0..2).map(|_| (rng.u32(..3), rng.u32(..3))).collect(),
        };
        let is_exact = |from, to| graph.pruned_cost(from, to) == graph.true_cost(from, to, SIZE);
        let loses_nothing = (0..SIZE).all(|from| (0..SIZE).all(|to| is_exact(from, to)));
        let passes = Checker::new(&graph, 0..SIZE).pruned().run().is_ok();
        // With free moves the contract asks for a little more than IDA* needs.
        assert!(
            passes == loses_nothing || !passes && least_cost == 0,
            "{graph:?}"
        );
        passed += u32::from(passes);
    }
    assert!((100..500).contains(&passed), "{passed}");
}

#[test]
fn the_checker_finds_a_path_that_is_lost_only_from_a_later_state() {
    let graph = Ruled {
        moves: vec![(0, 1, 1, 0), (0, 3, 1, 0), (1, 2, 1, 1), (2, 3, 1, 2)],
        forbidden: vec![(1, 2)],
    };
    let violations = Checker::new(&graph, [0]).pruned().run().unwrap_err();
    let [violation] = violations.as_slice() else {
        panic!("{violations}");
    };
    assert_eq!(violation.contract, Contract::Pruning);
    assert_eq!(violation.state, 1);
    assert!(violation.detail.contains("reaches 3 at a cost of 2"));
}

#[test]
fn the_checker_refuses_a_rule_that_needs_a_free_loop() {
    let graph = Ruled {
        moves: vec![(0, 1, 1, 0), (1, 1, 0, 1), (1, 2, 1, 2)],
        forbidden: vec![(0, 2)],
    };
    assert_eq!(graph.pruned_cost(0, 2), None);
    assert!(Checker::new(&graph, [0]).pruned().run().is_err());
}

#[test]
fn the_checker_passes_the_usual_rule_on_a_part_of_the_cube() {
    let corners = Corners::new();
    let checker = Checker::new(UnitCost(&corners), [Position::default()]);
    let checked = checker.most_states(30).pruned().run().unwrap();
    assert!(!checked.complete);
}

#[test]
fn the_rule_leaves_one_turn_a_face_and_one_order_of_opposite_faces() {
    let corners = Corners::new();
    let start = scrambled(&corners, &[0, 6, 12, 4, 9]);
    let mut engine = IdaStar::new(UnitCost(&corners)).pruned();
    // The start is estimated once for each bound. The second bound is 2, and looks 3 turns deep.
    let mut tried = 0;
    let mut iterations = 0;
    let estimate = |at: &Position| {
        iterations += u32::from(*at == start);
        tried += u32::from(*at != start && iterations == 2);
        if *at == start { 2 } else { 0 }
    };
    assert_eq!(engine.start(start).cost(estimate).unwrap(), Some(5));
    // The first of two opposite faces leaves 15 turns, and the second 12.
    assert_eq!(tried, 18 + (9 * 15 + 9 * 12) + (108 * 15 + 135 * 12));
}

#[test]
fn a_pruned_cube_has_the_same_costs_for_half_the_work_on_any_threads() {
    let corners = Corners::new();
    let mut bfs = Bfs::new(&corners.orders).bit_table();
    let orders = bfs.start(0).pattern_database().unwrap();
    let estimate = |at: &Position| orders.estimate(&at.order);
    let space = UnitCost(&corners);
    let mut plain = IdaStar::new(space);
    let mut pruned = IdaStar::new(space).pruned();
    let mut pooled = IdaStar::new(space).threads(3).pruned();
    let mut work = [0, 0];
    for turns in [[0, 6, 12, 4, 9, 17, 2, 7], [13, 8, 1, 16, 10, 3, 14, 6]] {
        let start = scrambled(&corners, &turns);
        let found = pruned.start(start).cheapest_path(estimate).unwrap();
        assert_eq!(pooled.start(start).cheapest_path(estimate).unwrap(), found);
        let (path, cost) = found.unwrap();
        assert_eq!(plain.start(start).cost(estimate).unwrap(), Some(cost));
        let back: Vec<_> = path.actions().iter().map(|&turn| turn as usize).collect();
        assert!(corners.is_goal(&scrambled(&corners, &[&turns[..], &back].concat())));
        assert!(pruned.stats().expanded > 4096, "the pool was not used");
        work[0] += plain.stats().found;
        work[1] += pruned.stats().found;
    }
    assert!(work[0] > 2 * work[1], "{work:?}");
}

#[test]
fn a_stopped_pruned_search_carries_on_with_no_more_work() {
    let corners = Corners::new();
    let start = scrambled(&corners, &[0, 6, 12, 4]);
    let estimate: fn(&Position) -> u32 = |at| u32::from(*at != Position::default());
    let mut engine = IdaStar::new(UnitCost(&corners)).pruned();
    let whole = engine.start(start).cheapest_path(estimate).unwrap();
    let found = engine.stats().found;

    let mut query = engine.start(start);
    for most in (0..found / 2).step_by(100) {
        query.set_limits(Limits::new().states(most));
        assert!(query.cheapest_path(estimate).unwrap_err().is_limit());
    }
    query.set_limits(Limits::new());
    assert_eq!(query.cheapest_path(estimate).unwrap(), whole);
    assert_eq!(query.stats().found, found);
}
