//! A* for the fewest pushes in Sokoban. Successors are costly, since each one
//! floods the room to find where the keeper can walk. A state has 6 bytes.

mod generate;
mod level;

use std::hint::black_box;

use fastrand::Rng;
use pathfinding::prelude::astar;
use statesearch::{AStar, SearchSpace};

use crate::harness::{Found, Heat};
use level::{Level, Position};

const LEVELS: usize = 20;
/// Puzzles whose estimate is lower are solved almost at once.
const LEAST_ESTIMATE: u32 = 12;

type Puzzle = (Level, Position);

pub fn enter(heat: &mut Heat) {
    let mut random = Rng::with_seed(1);
    let puzzles: Vec<_> = std::iter::repeat_with(|| generate::puzzle(&mut random))
        .filter(|(level, start)| level.estimate(start) >= LEAST_ESTIMATE)
        .take(LEVELS)
        .collect();

    heat.enter("pathfinding", || {
        total(&puzzles, |level, start| peer(level, start, |_| ()))
    });
    heat.enter("hashed", || {
        total(&puzzles, |level, start| {
            let mut engine = AStar::new(level);
            let found = engine.start(start).cheapest_path(|at| level.estimate(at));
            found.unwrap().unwrap().1
        })
    });
    heat.enter("hashed, 2 threads", || {
        total(&puzzles, |level, start| {
            let mut engine = AStar::new(level).threads(2);
            let found = engine.start(start).cheapest_path(|at| level.estimate(at));
            found.unwrap().unwrap().1
        })
    });
    enter_floor(heat, &puzzles);
}

fn total(puzzles: &[Puzzle], pushes: impl Fn(&Level, Position) -> u32) -> Found {
    let each = puzzles.iter().map(|(level, start)| pushes(level, *start));
    Found::Total(each.map(u64::from).sum())
}

fn peer(level: &Level, start: Position, mut on_expand: impl FnMut(Position)) -> u32 {
    let successors = |position: &Position| {
        on_expand(*position);
        let mut pushes = Vec::with_capacity(4 * level::BOXES);
        level.for_each_push(position, |next| pushes.push((next, 1)));
        pushes
    };
    let found = astar(
        &start,
        successors,
        |at| level.estimate(at),
        |at| level.is_goal(at),
    );
    found.unwrap().1
}

/// The successors of the states that the peer expands. An engine that breaks
/// ties in another way expands more or fewer.
fn enter_floor(heat: &mut Heat, puzzles: &[Puzzle]) {
    let list_expanded = || {
        let mut expanded = Vec::new();
        for (level, start) in puzzles {
            peer(level, *start, |position| expanded.push((level, position)));
        }
        expanded
    };
    heat.enter_after("successors alone", list_expanded, |expanded| {
        for (level, position) in expanded {
            level.for_each_push(position, |next| _ = black_box(next));
        }
        Found::Expansions(expanded.len() as u64)
    });
}
