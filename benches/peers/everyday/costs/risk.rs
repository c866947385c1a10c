//! Dijkstra from corner to corner of a 500×500 map of risks. A state has 8
//! bytes, and successors come in a `Vec`.

use fastrand::Rng;

use crate::everyday::library::{Library, enter_both};
use crate::everyday::map::{Place, STEPS, Terrain};
use crate::harness::{Found, Heat};

pub fn enter(heat: &mut Heat) {
    let cave = Terrain::random(500, &mut Rng::with_seed(1));
    enter_both!(heat, solve(&cave));
}

fn solve<L: Library>(cave: &Terrain) -> Found {
    let steps = |&(x, y): &Place| {
        let around = STEPS.iter().map(|(dx, dy)| (x + dx, y + dy));
        let priced = around.filter_map(|next| Some((next, cave.cost(next)?)));
        priced.collect::<Vec<_>>()
    };
    let risk = L::dijkstra((0, 0), steps, |&at| at == cave.far_corner());
    Found::Total(risk.unwrap().into())
}
