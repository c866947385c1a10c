//! Short A* routes on a hex map with forests, as a game asks for. A state is a
//! pair of axial coordinates, of 8 bytes.

use fastrand::Rng;

use crate::everyday::library::{Library, enter_both};
use crate::everyday::map::{Map, Place};
use crate::harness::{Found, Heat};

const AROUND: [Place; 6] = [(1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1)];

struct Land {
    passable: Map,
    /// Passable hexes that are closed here are forest, and cost more.
    plains: Map,
}

pub fn enter(heat: &mut Heat) {
    let mut random = Rng::with_seed(1);
    let passable = Map::random(96, 15, &mut random);
    let plains = Map::random(96, 30, &mut random);
    let trips = passable.trips(1500, 12, &mut random);
    let land = Land { passable, plains };
    enter_both!(heat, solve(&land, &trips));
}

fn distance(from: Place, to: Place) -> u32 {
    let dq = from.0 - to.0;
    let dr = from.1 - to.1;
    (dq.unsigned_abs() + dr.unsigned_abs() + (dq + dr).unsigned_abs()) / 2
}

fn solve<L: Library>(land: &Land, trips: &[(Place, Place)]) -> Found {
    let steps = |&(q, r): &Place| {
        AROUND
            .into_iter()
            .map(move |(dq, dr)| (q + dq, r + dr))
            .filter(|&next| land.passable.is_open(next))
            .map(|next| (next, if land.plains.is_open(next) { 1 } else { 3 }))
    };
    let mut total = 0;
    for &(from, to) in trips {
        total += L::a_star(from, steps, |&at| distance(at, to), |&at| at == to).unwrap();
    }
    Found::Total(total.into())
}
