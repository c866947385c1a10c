//! Routes in eight directions on large maps: landmarks, weighted A* and a flow field.

use fastrand::Rng;
use pathfinding::prelude::{astar, bfs_reach, dijkstra_all};
use statesearch::{AStar, Dijkstra, from_weighted_fn};

use super::public;
use crate::everyday::{Ordered, Terrain};
use crate::harness::Found::{self, Expansions, Total};
use crate::harness::Heat;
use crate::peers::Buffer;
use crate::worlds::{Grid, corridors};

type Map = Grid<true>;
type Trip = (u32, u32);

const SIDE: u32 = 512;
const LANDMARKS: usize = 16;
/// So the ratio of "preparation" is above 1 if that takes less than this many of the peer's queries.
const TRIPS: usize = 200;

/// Rectangular buildings of 8 to 48 cells a side, which overlap.
pub fn city() -> Map {
    let mut random = Rng::with_seed(1);
    let mut span = || {
        let first = random.u32(..SIDE);
        first..first + random.u32(8..=48)
    };
    let buildings: Vec<_> = (0..150).map(|_| (span(), span())).collect();
    Grid::new(SIDE, |row, column| {
        let mut buildings = buildings.iter();
        let is_built =
            buildings.any(|(rows, columns)| rows.contains(&row) && columns.contains(&column));
        u8::from(!is_built)
    })
}

/// A quarter of the cells are walls.
pub fn scattered_walls() -> Map {
    let mut random = Rng::with_seed(1);
    Grid::new(SIDE, |_, _| u8::from(random.u8(..4) != 0))
}

/// Between cells of the map's main region, since an impossible trip costs the peer a whole flood.
fn random_trips(map: &Map) -> Vec<Trip> {
    let mut random = Rng::with_seed(1);
    let buffer = Buffer::new((0, Ordered::from(0.0)));
    let region = loop {
        let seed = map.at(random.u32(..SIDE), random.u32(..SIDE));
        let neighbours = |at: &u32| buffer.priced(map, at).map(|(next, _)| next);
        let region: Vec<u32> = bfs_reach(seed, neighbours).skip(1).collect();
        if region.len() > map.cells.len() / 4 {
            break region;
        }
    };
    let mut cell = || region[random.usize(..region.len())];
    (0..TRIPS).map(|_| (cell(), cell())).collect()
}

pub fn generated(heat: &mut Heat, map: Map) {
    landmarks(heat, &map, &random_trips(&map));
}

/// A Moving AI map, with an even sample of its scenarios.
pub fn public(heat: &mut Heat, name: &str) {
    let Some(text) = public::read(&format!("movingai/{name}.map")) else {
        return;
    };
    let rows: Vec<_> = text.lines().skip(4).map(str::as_bytes).collect();
    let side = rows.len().max(rows[0].len());
    let map = Map::new(side as u32, |row, column| {
        let cell = rows
            .get(row as usize)
            .and_then(|row| row.get(column as usize));
        u8::from(cell == Some(&b'.'))
    });
    let text = public::read(&format!("movingai/{name}.map.scen")).unwrap();
    let scenarios: Vec<_> = text.lines().skip(1).collect();
    let trip = |number: usize| {
        // The bucket, the width and the height come first.
        let fields: Vec<u32> = public::numbers(scenarios[number * scenarios.len() / TRIPS]);
        (map.at(fields[4], fields[3]), map.at(fields[6], fields[5]))
    };
    landmarks(heat, &map, &(0..TRIPS).map(trip).collect::<Vec<_>>());
}

fn total(trips: &[Trip], mut cost: impl FnMut(u32, u32) -> f64) -> Found {
    let sum: f64 = trips.iter().map(|&(from, to)| cost(from, to)).sum();
    // Equally cheap paths may differ in the last bits of their sums.
    Total((sum * 1e2).round() as u64)
}

fn landmarks(heat: &mut Heat, map: &Map, trips: &[Trip]) {
    heat.enter("pathfinding", || {
        let buffer = Buffer::new((0, Ordered::from(0.0)));
        total(trips, |from, to| {
            let successors = |at: &u32| buffer.priced(map, at);
            let heuristic = |&at: &u32| Ordered::from(map.octile(at, to));
            let found = astar(&from, successors, heuristic, |&at| at == to);
            found.unwrap().1.get()
        })
    });
    let prepare = || {
        let mut engine = Dijkstra::new(map);
        let mut query = engine.starts(trips.iter().map(|trip| trip.0));
        (query.landmarks(LANDMARKS).unwrap(), query.stats().expanded)
    };
    heat.enter_after("landmarks", prepare, |(landmarks, _)| {
        total(trips, |from, to| {
            landmarks.cheapest_path(&from, &to).unwrap().unwrap().1
        })
    });
    heat.enter("preparation", || Expansions(prepare().1));
}

pub fn weighted(heat: &mut Heat) {
    let map = corridors();
    let trips = random_trips(&map);
    for (name, factor) in [("A*", None), ("factor 3", Some(3.0))] {
        heat.enter(name, || {
            let mut engine = AStar::new(&map);
            let expansions = |&(from, to): &Trip| {
                let mut query = engine.start(from).target(to);
                let heuristic = |&at: &u32| map.octile(at, to);
                let found = match factor {
                    Some(factor) => query.suboptimal_path(factor, heuristic),
                    None => query.cheapest_path(heuristic),
                };
                assert!(found.unwrap().is_some());
                query.stats().expanded
            };
            Expansions(trips.iter().map(expansions).sum())
        });
    }
}

/// A move costs what its destination does, so the reversed moves differ from the moves.
pub fn flow_field(heat: &mut Heat) {
    let terrain = Terrain::random(SIDE as i32, &mut Rng::with_seed(1));
    let goal = (100, 200);
    let reversed = |&to: &(i32, i32)| {
        let cost = terrain.cost(to).unwrap();
        terrain.steps(to).map(move |(from, _)| (from, cost))
    };
    heat.enter("pathfinding", || {
        let field = dijkstra_all(&goal, reversed);
        Total(field.values().map(|&(_, cost)| u64::from(cost)).sum())
    });
    heat.enter("hashed", || {
        let space = from_weighted_fn(|&at: &(i32, i32)| terrain.steps(at));
        let space = space.reversible_weighted(reversed);
        let field = Dijkstra::new(&space)
            .start(goal)
            .explore_backwards()
            .unwrap();
        Total(field.costs().map(|(_, cost)| u64::from(cost)).sum())
    });
}
