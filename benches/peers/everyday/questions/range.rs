//! Where a unit can move on a 700×700 map: about 500 places, from each of
//! many starts.

use fastrand::Rng;
use pathfinding::prelude::dijkstra_reach;
use statesearch::{Dijkstra, from_weighted_fn};

use crate::everyday::map::{Place, Terrain};
use crate::harness::{Found, Heat};

const SIDE: i32 = 700;
const ALLOWANCE: u32 = 55;

pub fn enter(heat: &mut Heat) {
    let mut random = Rng::with_seed(1);
    let terrain = Terrain::random(SIDE, &mut random);
    let place = |_| (random.i32(0..SIDE), random.i32(0..SIDE));
    let starts: Vec<_> = (0..200).map(place).collect();
    let steps = |&from: &Place| terrain.steps(from);
    let total = |range: &dyn Fn(Place) -> Vec<(Place, u32)>| {
        let ranges = starts
            .iter()
            .map(|&start| std::hint::black_box(range(start)));
        Found::States(ranges.map(|range| range.len() as u64).sum())
    };

    heat.enter("pathfinding", || {
        total(&|start| {
            let reached = dijkstra_reach(&start, steps).map(|at| (at.node, at.total_cost));
            reached.take_while(|&(_, cost)| cost <= ALLOWANCE).collect()
        })
    });
    heat.enter("hashed", || {
        total(&|start| {
            let mut engine = Dijkstra::new(from_weighted_fn(steps));
            let reached = engine.start(start).within_cost(ALLOWANCE).into_states();
            reached.map(Result::unwrap).collect()
        })
    });
}
