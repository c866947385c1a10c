//! A table of a 250×250 map, in which the parent of each place is looked up.

use std::hint::black_box;

use fastrand::Rng;
use pathfinding::prelude::dijkstra_all;
use statesearch::{Dijkstra, from_weighted_fn};

use crate::everyday::map::{Place, Terrain};
use crate::harness::{Found, Heat};

const SIDE: i32 = 250;

pub fn enter(heat: &mut Heat) {
    let terrain = Terrain::random(SIDE, &mut Rng::with_seed(1));
    let steps = |&from: &Place| terrain.steps(from);

    heat.enter("pathfinding", || {
        let table = dijkstra_all(&(0, 0), steps);
        count_parents(|place| table.get(place).map(|&(parent, _)| parent))
    });
    heat.enter("hashed", || {
        let mut engine = Dijkstra::new(from_weighted_fn(steps));
        let table = engine.start((0, 0)).explore().unwrap();
        count_parents(|place| table.parent(place).copied())
    });
}

fn count_parents(parent: impl Fn(&Place) -> Option<Place>) -> Found {
    let places = (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| (x, y)));
    let parents = places.filter_map(|place| black_box(parent(&place)));
    Found::States(parents.count() as u64)
}
