//! The algorithms that save time by expanding fewer states.

mod maps;
mod public;
mod puzzles;
mod roads;
mod tours;

use crate::harness::Scope::Kind;
use crate::harness::{Mean, Row};
use crate::worlds::corridors;

pub const ROWS: &[Row] = &[
    Row::long("landmarks: rooms", |heat| {
        maps::generated(heat, corridors())
    })
    .warm(),
    Row::long("landmarks: city", |heat| {
        maps::generated(heat, maps::city())
    })
    .warm(),
    Row::long("landmarks: scattered walls", |heat| {
        maps::generated(heat, maps::scattered_walls())
    })
    .warm(),
    Row::long("roads: landmarks", roads::landmarks).warm(),
    Row::short("roads: bidirectional", roads::bidirectional),
    Row::short("roads: costs by the clock", roads::by_the_clock),
    Row::short("flow field: 512x512", maps::flow_field),
    Row::long("weighted A*: rooms", maps::weighted).on_request(),
    Row::long("anytime A*: 15-puzzles", puzzles::anytime).on_request(),
    Row::long("tours: A*", |heat| tours::a_star(heat, &tours::generated())),
    Row::long("tours: anytime beam", |heat| {
        tours::beam(heat, &tours::generated())
    }),
    on_public_data("public maps: Berlin_0_256", |heat| {
        maps::public(heat, "Berlin_0_256")
    })
    .warm(),
    on_public_data("public maps: brc202d", |heat| maps::public(heat, "brc202d")).warm(),
    on_public_data("public maps: maze512-32-9", |heat| {
        maps::public(heat, "maze512-32-9")
    })
    .warm(),
    on_public_data("public puzzles: bidirectional A*", puzzles::bidirectional),
    on_public_data("public puzzles: weighted A*", puzzles::weighted),
    on_public_data("public tours: A*", |heat| {
        tours::a_star(heat, &tours::public())
    }),
    on_public_data("public tours: anytime beam", |heat| {
        tours::beam(heat, &tours::public())
    }),
];

pub const MEANS: &[Mean] = &[
    Mean::new(Kind("landmarks"), "landmarks", "pathfinding"),
    Mean::new(Kind("public maps"), "landmarks", "pathfinding"),
];

const fn on_public_data(name: &'static str, enter: fn(&mut crate::harness::Heat)) -> Row {
    Row::long(name, enter).on_request()
}
