//! Flood the air around a porous ball of lava. A state has 12 bytes.

use fastrand::Rng;

use crate::everyday::library::{Library, enter_both};
use crate::harness::{Found, Heat};

const SIDE: i32 = 40;

type Cube = [i32; 3];

fn index([x, y, z]: Cube) -> usize {
    ((z * SIDE + y) * SIDE + x) as usize
}

pub fn enter(heat: &mut Heat) {
    let mut random = Rng::with_seed(1);
    let is_lava = |at: i32| {
        let cube = [at % SIDE, at / SIDE % SIDE, at / SIDE / SIDE];
        let squares = cube.map(|axis| (axis - SIDE / 2).pow(2));
        let is_in_ball = squares.iter().sum::<i32>() < (SIDE / 2 - 2).pow(2);
        is_in_ball && random.u8(..10) < 7
    };
    let lava: Vec<_> = (0..SIDE.pow(3)).map(is_lava).collect();
    enter_both!(heat, solve(&lava));
}

fn solve<L: Library>(lava: &[bool]) -> Found {
    let is_air =
        |cube: &Cube| cube.iter().all(|axis| (0..SIDE).contains(axis)) && !lava[index(*cube)];
    let neighbours = |&[x, y, z]: &Cube| {
        let around = [
            [x - 1, y, z],
            [x + 1, y, z],
            [x, y - 1, z],
            [x, y + 1, z],
            [x, y, z - 1],
            [x, y, z + 1],
        ];
        around.into_iter().filter(is_air)
    };
    let mut count = 0;
    L::flood([0; 3], neighbours, |_| count += 1);
    Found::States(count)
}
