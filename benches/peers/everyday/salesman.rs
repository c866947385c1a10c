//! A* for the shortest round trip through 24 cities. Successors are cheap and
//! the heuristic is costly: a minimum spanning tree of the cities that are
//! left. A state has 8 bytes.

use std::hint::black_box;

use fastrand::Rng;
use pathfinding::prelude::astar;
use statesearch::{AStar, from_weighted_sync_fn};

use crate::harness::{Found, Heat};

const CITIES: usize = 24;
const HOME: usize = 0;
const MAPS: usize = 6;

/// A bit for each city that is yet to be reached, and the present city.
type Trip = (u32, u8);

const START: Trip = ((1 << CITIES) - 1, HOME as u8);

struct Distances([[u32; CITIES]; CITIES]);

fn cities_in(set: u32) -> impl Iterator<Item = usize> {
    (0..CITIES).filter(move |city| set >> city & 1 == 1)
}

fn is_over(&(left, _): &Trip) -> bool {
    left == 0
}

impl Distances {
    fn random(random: &mut Rng) -> Self {
        let places = [(); CITIES].map(|()| (random.f64(), random.f64()));
        let between = |a: (f64, f64), b: (f64, f64)| (a.0 - b.0).hypot(a.1 - b.1);
        Self(places.map(|a| places.map(|b| (between(a, b) * 1000.0).ceil() as u32)))
    }

    /// Home comes last.
    fn legs(&self, &(left, at): &Trip) -> impl Iterator<Item = (Trip, u32)> + use<'_> {
        let allowed = cities_in(left).filter(move |&city| city != HOME || left == 1 << HOME);
        allowed.map(move |city| {
            let next = (left ^ 1 << city, city as u8);
            (next, self.0[usize::from(at)][city])
        })
    }

    /// Prim's algorithm, from the present city.
    fn spanning_tree(&self, &(mut left, at): &Trip) -> u32 {
        let mut to_tree = self.0[usize::from(at)];
        let mut total = 0;
        while let Some(nearest) = cities_in(left).min_by_key(|&city| to_tree[city]) {
            total += to_tree[nearest];
            left ^= 1 << nearest;
            for (least, &distance) in to_tree.iter_mut().zip(&self.0[nearest]) {
                *least = distance.min(*least);
            }
        }
        total
    }
}

pub fn enter(heat: &mut Heat) {
    let mut random = Rng::with_seed(1);
    let maps = [(); MAPS].map(|()| Distances::random(&mut random));
    let total = |cost: &dyn Fn(&Distances) -> u32| {
        Found::Total(maps.iter().map(|map| u64::from(cost(map))).sum())
    };

    heat.enter("pathfinding", || {
        total(&|map| {
            let estimate = |trip: &Trip| map.spanning_tree(trip);
            let found = astar(&START, |trip| map.legs(trip), estimate, is_over);
            black_box(found).unwrap().1
        })
    });
    heat.enter("hashed", || {
        total(&|map| {
            let mut engine = AStar::new(from_weighted_sync_fn(|trip| map.legs(trip)));
            let mut query = engine.start(START).goal(is_over);
            let found = query.cheapest_path(|trip| map.spanning_tree(trip));
            black_box(found).unwrap().unwrap().1
        })
    });
    heat.enter("hashed, 2 threads", || {
        total(&|map| {
            let mut engine = AStar::new(from_weighted_sync_fn(|trip| map.legs(trip))).threads(2);
            let mut query = engine.start(START).goal(is_over);
            let found = query.cheapest_path(|trip| map.spanning_tree(trip));
            black_box(found).unwrap().unwrap().1
        })
    });
}
