//! Dijkstra between junctions of a road network, with weights of up to 100,000.
//! A state is an index of 8 bytes.

use fastrand::Rng;

use crate::everyday::library::{Library, enter_both};
use crate::harness::{Found, Heat};

const SIDE: usize = 200;
const JUNCTIONS: usize = SIDE * SIDE;

/// For each junction, where its roads lead and how long they take.
pub type Roads = Vec<Vec<(usize, u32)>>;

pub fn enter(heat: &mut Heat) {
    let mut random = Rng::with_seed(1);
    let roads = network(&mut random);
    let mut junction = || random.usize(..JUNCTIONS);
    let trips: Vec<_> = (0..8).map(|_| (junction(), junction())).collect();
    enter_both!(heat, solve(&roads, &trips));
}

/// A lattice that lacks a quarter of its roads. The junctions are numbered at
/// random, so that a number tells nothing of the place.
pub fn network(random: &mut Rng) -> Roads {
    let mut numbers: Vec<_> = (0..JUNCTIONS).collect();
    random.shuffle(&mut numbers);
    let mut roads = vec![Vec::new(); JUNCTIONS];
    for at in 0..JUNCTIONS {
        let east = (at % SIDE + 1 < SIDE).then_some(at + 1);
        let south = (at + SIDE < JUNCTIONS).then_some(at + SIDE);
        for next in east.into_iter().chain(south) {
            if random.u8(..4) != 0 {
                let weight = random.u32(1..=100_000);
                roads[numbers[at]].push((numbers[next], weight));
                roads[numbers[next]].push((numbers[at], weight));
            }
        }
    }
    roads
}

fn solve<L: Library>(roads: &Roads, trips: &[(usize, usize)]) -> Found {
    let roads_from = |&junction: &usize| roads[junction].iter().copied();
    let mut total = 0;
    for &(from, to) in trips {
        // A few junctions are cut off.
        total += L::dijkstra(from, roads_from, |&at| at == to).unwrap_or(0);
    }
    Found::Total(total.into())
}
