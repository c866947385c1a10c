//! Tours with time windows, beside `rpid`. Both get the model of the `tour` example: its moves, its
//! lower bound and its dominance.

#[path = "../../../examples/tour/model.rs"]
#[expect(dead_code, reason = "the limit on nodes is for the example's input")]
mod model;

use std::cmp::Ordering;

use fastrand::Rng;
use rpid::prelude::{CabsParameters, SearchParameters};
use rpid::solvers::{create_astar, create_cabs};
use statesearch::{AStar, Beam, Dominance, SearchSpace};

use super::public;
use crate::harness::Found::Total;
use crate::harness::Heat;
use model::{Tour, Visit};

/// As Dumas and others (1995) made theirs: nodes lie in a square of side 50, and each window lies
/// around the time at which a nearest-neighbour tour arrives.
pub fn generated() -> Vec<Tour> {
    let mut random = Rng::with_seed(1);
    let sizes = [
        (20, 100),
        (40, 80),
        (60, 60),
        (80, 60),
        (100, 40),
        (150, 20),
    ];
    let thrice = sizes.into_iter().flat_map(|size| [size; 3]);
    thrice
        .map(|(nodes, width)| generate(nodes, width, &mut random))
        .collect()
}

fn generate(nodes: usize, width: u64, random: &mut Rng) -> Tour {
    let mut coordinate = || 50.0 * random.f64();
    let places: Vec<_> = (0..nodes).map(|_| (coordinate(), coordinate())).collect();
    let distance = |a: &(f64, f64), b: &(f64, f64)| (a.0 - b.0).hypot(a.1 - b.1).ceil() as u64;
    let row = |from| places.iter().map(|to| distance(from, to)).collect();
    let travel: Vec<Vec<u64>> = places.iter().map(row).collect();

    let mut windows = vec![(0, u64::from(u32::MAX)); nodes];
    let mut left: Vec<_> = (1..nodes).collect();
    let (mut at, mut time) = (0, 0);
    while !left.is_empty() {
        // The second nearest, so that the tour is not close to the best.
        left.sort_by_key(|&to| travel[at][to]);
        let to = left.remove(1.min(left.len() - 1));
        time += travel[at][to];
        let earliest = time.saturating_sub(random.u64(..=width));
        windows[to] = (earliest, time + random.u64(..=width));
        at = to;
    }
    Tour::new(travel, windows)
}

pub fn public() -> Vec<Tour> {
    let tour = |name: &str| {
        let numbers: Vec<u64> = public::numbers(&public::read(&format!("tours/{name}")).unwrap());
        let nodes = numbers[0] as usize;
        let (travel, windows) = numbers[1..].split_at(nodes * nodes);
        Tour::new(
            travel.chunks(nodes).map(<[u64]>::to_vec).collect(),
            windows.chunks(2).map(|pair| (pair[0], pair[1])).collect(),
        )
    };
    let optima = public::read("tours/optima.tsv").unwrap_or_default();
    optima.split_whitespace().step_by(2).map(tour).collect()
}

fn enter(heat: &mut Heat, name: &'static str, tours: &[Tour], least: impl Fn(&Tour) -> u64) {
    if !tours.is_empty() {
        heat.enter(name, || Total(tours.iter().map(&least).sum()));
    }
}

fn quiet() -> SearchParameters<i64> {
    SearchParameters {
        quiet: true,
        ..Default::default()
    }
}

pub fn a_star(heat: &mut Heat, tours: &[Tour]) {
    enter(heat, "rpid", tours, |tour| {
        create_astar(Model(tour), quiet()).search().cost.unwrap() as u64
    });
    enter(heat, "dominance", tours, |tour| {
        let mut engine = AStar::new(tour).dominance();
        let mut query = engine.start(tour.start());
        let found = query.cheapest_path(|visit| tour.lower_bound(visit));
        found.unwrap().unwrap().1
    });
}

pub fn beam(heat: &mut Heat, tours: &[Tour]) {
    enter(heat, "rpid", tours, |tour| {
        let mut solver = create_cabs(Model(tour), quiet(), CabsParameters::default());
        solver.search().cost.unwrap() as u64
    });
    enter(heat, "dominance", tours, |tour| {
        let mut engine = Beam::new(tour, 1).dominance();
        let mut query = engine.start(tour.start());
        let last = query.anytime_paths(|visit| tour.lower_bound(visit)).last();
        last.unwrap().unwrap().cost
    });
}

#[derive(Clone)]
struct Model<'t>(&'t Tour);

impl rpid::Dp for Model<'_> {
    type State = Visit;
    type CostType = i64;
    type Label = u8;

    fn get_target(&self) -> Visit {
        self.0.start()
    }

    fn get_successors(&self, visit: &Visit) -> impl IntoIterator<Item = (Visit, i64, u8)> {
        let moves = self.0.moves(*visit);
        moves.map(|(travel, next)| (next, travel as i64, next.at))
    }

    fn get_base_cost(&self, visit: &Visit) -> Option<i64> {
        self.0.is_goal(visit).then_some(0)
    }
}

impl rpid::Dominance for Model<'_> {
    type State = Visit;
    type Key = <Tour as Dominance>::Key;

    fn get_key(&self, visit: &Visit) -> Self::Key {
        self.0.key(visit)
    }

    fn compare(&self, a: &Visit, b: &Visit) -> Option<Ordering> {
        Some(b.time.cmp(&a.time))
    }
}

impl rpid::Bound for Model<'_> {
    type State = Visit;
    type CostType = i64;

    fn get_dual_bound(&self, visit: &Visit) -> Option<i64> {
        Some(self.0.lower_bound(visit) as i64)
    }
}
