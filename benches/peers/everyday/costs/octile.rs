//! A* routes in eight directions, where a step costs its length as a float and
//! may not cut a corner. A state has 8 bytes.

use std::f64::consts::SQRT_2;

use fastrand::Rng;

use crate::everyday::library::{Library, enter_both};
use crate::everyday::map::{Map, Place};
use crate::harness::{Found, Heat};

const AROUND: [(i32, i32, f64); 8] = [
    (1, 0, 1.0),
    (0, 1, 1.0),
    (-1, 0, 1.0),
    (0, -1, 1.0),
    (1, 1, SQRT_2),
    (-1, 1, SQRT_2),
    (-1, -1, SQRT_2),
    (1, -1, SQRT_2),
];

pub fn enter(heat: &mut Heat) {
    let mut random = Rng::with_seed(1);
    let map = Map::random(200, 20, &mut random);
    let trips = map.trips(100, 80, &mut random);
    enter_both!(heat, solve(&map, &trips));
}

fn octile(from: Place, to: Place) -> f64 {
    let across = from.0.abs_diff(to.0);
    let down = from.1.abs_diff(to.1);
    f64::from(across.max(down)) + (SQRT_2 - 1.0) * f64::from(across.min(down))
}

fn solve<L: Library>(map: &Map, trips: &[(Place, Place)]) -> Found {
    let steps = |&(x, y): &Place| {
        AROUND.into_iter().filter_map(move |(dx, dy, length)| {
            let next = (x + dx, y + dy);
            let is_clear =
                map.is_open(next) && map.is_open((x + dx, y)) && map.is_open((x, y + dy));
            is_clear.then_some((next, length))
        })
    };
    let mut total = 0.0;
    for &(from, to) in trips {
        total += L::a_star_floats(from, steps, |&at| octile(at, to), |&at| at == to).unwrap();
    }
    // Equally cheap paths may differ in the last bits of their sums.
    Found::Total((total * 1e3).round() as u64)
}
