//! Trips on the road network: landmarks, bidirectional search, and costs that depend on the clock.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;
use pathfinding::prelude::{dijkstra, dijkstra_bidirectional};
use rustc_hash::FxHashMap;
use statesearch::{Dijkstra, from_weighted_fn};

use crate::everyday::{Roads, road_network};
use crate::harness::Found::{self, Expansions, Total};
use crate::harness::Heat;

type Trip = (usize, usize);

fn roads_and_trips(count: usize) -> (Roads, Vec<Trip>) {
    let mut random = Rng::with_seed(1);
    let roads = road_network(&mut random);
    let mut junction = || random.usize(..roads.len());
    let trips = (0..count).map(|_| (junction(), junction())).collect();
    (roads, trips)
}

/// A few junctions are cut off.
fn total(trips: &[Trip], mut cost: impl FnMut(usize, usize) -> Option<u32>) -> Found {
    let costs = trips.iter().filter_map(|&(from, to)| cost(from, to));
    Total(costs.map(u64::from).sum())
}

pub fn landmarks(heat: &mut Heat) {
    let (roads, trips) = roads_and_trips(200);
    let roads_from = |&junction: &usize| roads[junction].iter().copied();
    heat.enter("pathfinding", || {
        total(&trips, |from, to| {
            Some(dijkstra(&from, roads_from, |&at| at == to)?.1)
        })
    });

    let prepare = || {
        let mut engine = Dijkstra::new(from_weighted_fn(roads_from));
        let mut query = engine.starts(0..roads.len());
        (query.landmarks(16).unwrap(), query.stats().expanded)
    };
    heat.enter_after("landmarks", prepare, |(landmarks, _)| {
        total(&trips, |from, to| {
            Some(landmarks.cheapest_path(&from, &to).unwrap()?.1)
        })
    });
    heat.enter("preparation", || Expansions(prepare().1));

    let contract = || {
        let mut graph = fast_paths::InputGraph::new();
        for from in 0..roads.len() {
            for (to, weight) in roads_from(&from) {
                graph.add_edge(from, to, weight as usize);
            }
        }
        graph.freeze();
        fast_paths::prepare(&graph)
    };
    heat.enter_after("fast_paths", contract, |graph| {
        let mut calculator = fast_paths::create_calculator(graph);
        total(&trips, |from, to| {
            Some(calculator.calc_path(graph, from, to)?.get_weight() as u32)
        })
    });
    heat.enter("fast_paths, preparation", || {
        std::hint::black_box(contract());
        Found::Nothing
    });
}

pub fn bidirectional(heat: &mut Heat) {
    let (roads, trips) = roads_and_trips(16);
    let roads_from = |&junction: &usize| roads[junction].iter().copied();
    heat.enter("pathfinding", || {
        total(&trips, |from, to| {
            Some(dijkstra_bidirectional(&from, &to, roads_from, roads_from)?.1)
        })
    });
    heat.enter("hashed", || {
        total(&trips, |from, to| {
            let space = from_weighted_fn(roads_from).reversible_weighted(roads_from);
            let mut engine = Dijkstra::new(space).both_ends();
            Some(engine.start(from).target(to).cheapest_path().unwrap()?.1)
        })
    });
}

/// Up to half as long again in the rush hour. Leaving later never arrives earlier.
fn travel_time(weight: u32, clock: u32) -> u32 {
    const DAY: u32 = 1 << 21;
    let from_night = u64::from((clock % DAY).min(DAY - clock % DAY));
    weight + (u64::from(weight) * from_night / u64::from(DAY)) as u32
}

pub fn by_the_clock(heat: &mut Heat) {
    let (roads, trips) = roads_and_trips(8);
    let roads_from = |&(junction, clock): &(usize, u32)| {
        roads[junction].iter().map(move |&(next, weight)| {
            let time = travel_time(weight, clock);
            ((next, clock + time), time)
        })
    };
    heat.enter("by hand, hash map", || {
        total(&trips, |from, to| {
            earliest_arrival(FxHashMap::default(), roads_from, from, to)
        })
    });
    heat.enter("by hand, array", || {
        total(&trips, |from, to| {
            earliest_arrival(vec![UNREACHED; roads.len()], roads_from, from, to)
        })
    });
    heat.enter("dominance", || {
        total(&trips, |from, to| {
            let space = from_weighted_fn(roads_from).dominance(|at| at.0, |a, b| a.1 <= b.1);
            let mut engine = Dijkstra::new(space).dominance();
            let mut query = engine.start((from, 0)).goal(|at| at.0 == to);
            Some(query.cheapest_path().unwrap()?.1)
        })
    });
}

/// The earliest known arrival at a junction, and the junction before it.
type Label = (u32, usize);

const UNREACHED: Label = (u32::MAX, usize::MAX);

trait Labels {
    fn of(&mut self, junction: usize) -> &mut Label;
}

impl Labels for Vec<Label> {
    fn of(&mut self, junction: usize) -> &mut Label {
        &mut self[junction]
    }
}

impl Labels for FxHashMap<usize, Label> {
    fn of(&mut self, junction: usize) -> &mut Label {
        self.entry(junction).or_insert(UNREACHED)
    }
}

fn earliest_arrival<I: Iterator<Item = ((usize, u32), u32)>>(
    mut labels: impl Labels,
    roads_from: impl Fn(&(usize, u32)) -> I,
    from: usize,
    to: usize,
) -> Option<u32> {
    *labels.of(from) = (0, from);
    let mut open = BinaryHeap::from([Reverse((0, from))]);
    while let Some(Reverse((clock, junction))) = open.pop() {
        if junction == to {
            let before = |&at: &usize| (at != from).then(|| labels.of(at).1);
            std::hint::black_box(std::iter::successors(Some(to), before).collect::<Vec<_>>());
            return Some(clock);
        }
        if clock > labels.of(junction).0 {
            continue;
        }
        for ((next, arrival), _) in roads_from(&(junction, clock)) {
            let label = labels.of(next);
            if arrival < label.0 {
                *label = (arrival, junction);
                open.push(Reverse((arrival, next)));
            }
        }
    }
    None
}
