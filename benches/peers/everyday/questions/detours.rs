//! The 100 cheapest paths from corner to corner of a 100×100 map.

use fastrand::Rng;
use pathfinding::prelude::yen;
use statesearch::{Dijkstra, from_weighted_fn};

use crate::everyday::map::{Place, Terrain};
use crate::harness::{Found, Heat};

const PATHS: usize = 100;

pub fn enter(heat: &mut Heat) {
    let terrain = Terrain::random(100, &mut Rng::with_seed(1));
    let steps = |&from: &Place| terrain.steps(from);
    let end = terrain.far_corner();

    heat.enter("pathfinding", || {
        let paths = yen(&(0, 0), steps, |&at| at == end, PATHS);
        Found::Total(paths.iter().map(|&(_, cost)| u64::from(cost)).sum())
    });
    heat.enter("hashed", || {
        let mut engine = Dijkstra::new(from_weighted_fn(steps));
        let paths = engine.start((0, 0)).target(end).paths_by_cost().take(PATHS);
        Found::Total(paths.map(|found| u64::from(found.unwrap().1)).sum())
    });
}
