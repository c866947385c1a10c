//! The cheapest path to every place of a 64×64 map, from each of several
//! starts. The peer's call is `dijkstra_all`. A state has 8 bytes.

use fastrand::Rng;

use crate::everyday::library::{Library, enter_both};
use crate::everyday::map::{Place, Terrain};
use crate::harness::{Found, Heat};

const SIDE: i32 = 64;

pub fn enter(heat: &mut Heat) {
    let mut random = Rng::with_seed(1);
    let terrain = Terrain::random(SIDE, &mut random);
    let place = |_| (random.i32(0..SIDE), random.i32(0..SIDE));
    let starts: Vec<_> = (0..30).map(place).collect();
    enter_both!(heat, solve(&terrain, &starts));
}

fn solve<L: Library>(terrain: &Terrain, starts: &[Place]) -> Found {
    let steps = |&from: &Place| terrain.steps(from);
    Found::Total(starts.iter().map(|&start| L::table(start, steps)).sum())
}
