//! The states on all cheapest paths through a 141×141 maze, where a step
//! costs 1 and a turn 1,000.

use pathfinding::prelude::astar_bag;
use rustc_hash::FxHashSet;
use statesearch::{AStar, from_weighted_fn};

use crate::everyday::costs::turns::{EAST, Pose, maze_and_trips, moves};
use crate::everyday::map::Place;
use crate::harness::{Found, Heat};

pub fn enter(heat: &mut Heat) {
    let (maze, trips) = maze_and_trips();
    let moves = |&pose: &Pose| moves(&maze, pose);
    let estimate = |&((x, y), _): &Pose, to: Place| x.abs_diff(to.0) + y.abs_diff(to.1);
    let total = |count: &dyn Fn(Pose, Place) -> usize| {
        let counts = trips.iter().map(|&(from, to)| count((from, EAST), to));
        Found::Total(counts.sum::<usize>() as u64)
    };

    heat.enter("pathfinding", || {
        total(&|from, to| {
            let bag = astar_bag(&from, moves, |at| estimate(at, to), |at| at.0 == to);
            let (paths, _cost) = bag.unwrap();
            paths.flatten().collect::<FxHashSet<_>>().len()
        })
    });
    heat.enter("hashed", || {
        total(&|from, to| {
            let mut engine = AStar::new(from_weighted_fn(moves));
            let mut query = engine.start(from).goal(|at| at.0 == to);
            let states = query.states_on_cheapest_paths(|at| estimate(at, to));
            states.unwrap().len()
        })
    });
}
