//! Short walks around walls, as a game asks for. A state has 8 bytes.

use fastrand::Rng;

use crate::everyday::library::{Library, enter_both};
use crate::everyday::map::{Map, Place, STEPS};
use crate::harness::{Found, Heat};

pub fn enter(heat: &mut Heat) {
    let mut random = Rng::with_seed(1);
    let map = Map::random(128, 20, &mut random);
    let trips = map.trips(1500, 10, &mut random);
    enter_both!(heat, solve(&map, &trips));
}

fn solve<L: Library>(map: &Map, trips: &[(Place, Place)]) -> Found {
    let steps = |&(x, y): &Place| {
        STEPS
            .into_iter()
            .map(move |(dx, dy)| (x + dx, y + dy))
            .filter(|&next| map.is_open(next))
    };
    let mut total = 0;
    for &(from, to) in trips {
        total += L::shortest(from, steps, |&at| at == to).unwrap();
    }
    Found::Total(total as u64)
}
