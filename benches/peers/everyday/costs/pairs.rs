//! A* whose cost is a tuple: the fewest steps, and of those routes the least
//! risk.

use std::hint::black_box;
use std::ops::Add;

use fastrand::Rng;
use pathfinding::num_traits::Zero;
use pathfinding::prelude::astar;
use statesearch::{AStar, Custom, from_weighted_fn};

use crate::everyday::map::{Map, Place, STEPS, Terrain};
use crate::harness::{Found, Heat};

/// The peer needs `Zero` and `Add`, which a tuple lacks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Pair((u32, u32));

impl Add for Pair {
    type Output = Self;

    fn add(self, Self((steps, risk)): Self) -> Self {
        Self((self.0.0 + steps, self.0.1 + risk))
    }
}

impl Zero for Pair {
    fn zero() -> Self {
        Self((0, 0))
    }

    fn is_zero(&self) -> bool {
        *self == Self::zero()
    }
}

pub fn enter(heat: &mut Heat) {
    let mut random = Rng::with_seed(1);
    let map = &Map::random(200, 25, &mut random);
    let risks = &Terrain::random(200, &mut random);
    let trips = map.trips(60, 100, &mut random);

    let moves = |&(x, y): &Place| {
        let around = STEPS.into_iter().map(move |(dx, dy)| (x + dx, y + dy));
        let open = around.filter(|&next| map.is_open(next));
        open.filter_map(|next| Some((next, (1, risks.cost(next)?))))
    };
    let estimate = |at: &Place, to: Place| {
        let steps = at.0.abs_diff(to.0) + at.1.abs_diff(to.1);
        (steps, steps)
    };
    let total = |cost: &dyn Fn(Place, Place) -> (u32, u32)| {
        let costs = trips.iter().map(|&(from, to)| cost(from, to));
        Found::Total(costs.map(|(steps, risk)| u64::from(steps + risk)).sum())
    };

    heat.enter("pathfinding", || {
        total(&|from, to| {
            let moves = |at: &Place| moves(at).map(|(next, cost)| (next, Pair(cost)));
            let found = astar(&from, moves, |at| Pair(estimate(at, to)), |&at| at == to);
            black_box(found).unwrap().1.0
        })
    });
    heat.enter("hashed", || {
        total(&|from, to| {
            let moves = |at: &Place| moves(at).map(|(next, cost)| (next, Custom::by_field(cost)));
            let mut engine = AStar::new(from_weighted_fn(moves));
            let mut query = engine.start(from).target(to);
            let found = query.cheapest_path(|at| estimate(at, to).into());
            black_box(found).unwrap().unwrap().1.get()
        })
    });
}
