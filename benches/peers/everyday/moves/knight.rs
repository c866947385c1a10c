//! A knight's way between two squares of a chessboard. A state has 8 bytes.

use fastrand::Rng;

use crate::everyday::library::{Library, enter_both};
use crate::harness::{Found, Heat};

type Square = (i32, i32);

const JUMPS: [(i32, i32); 8] = [
    (1, 2),
    (2, 1),
    (2, -1),
    (1, -2),
    (-1, -2),
    (-2, -1),
    (-2, 1),
    (-1, 2),
];

pub fn enter(heat: &mut Heat) {
    let mut random = Rng::with_seed(1);
    let mut square = || (random.i32(0..8), random.i32(0..8));
    let trips: Vec<_> = (0..5000).map(|_| (square(), square())).collect();
    enter_both!(heat, solve(&trips));
}

fn solve<L: Library>(trips: &[(Square, Square)]) -> Found {
    let jumps = |&(x, y): &Square| {
        JUMPS
            .into_iter()
            .map(move |(dx, dy)| (x + dx, y + dy))
            .filter(|(x, y)| (0..8).contains(x) && (0..8).contains(y))
    };
    let mut total = 0;
    for &(from, to) in trips {
        total += L::shortest(from, jumps, |&at| at == to).unwrap();
    }
    Found::Total(total as u64)
}
