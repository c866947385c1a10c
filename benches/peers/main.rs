//! `statesearch` against its peers, in one table. docs/performance.md has the
//! method and the figures.
//!
//! `cargo bench` runs what fits in five minutes. `cargo bench --bench peers --
//! --all` runs all rows, and `-- WORDS` those whose name has them.
//!
//! Each search has a new engine, unless its contestant says "one engine".
//!
//! The library asks for huge pages, and the peer does not. To give them to the
//! peer too, set `GLIBC_TUNABLES=glibc.malloc.hugetlb=1` (glibc 2.35 or later).

mod breadth_first;
mod by_hand;
mod compile_time;
mod costs;
mod cube;
mod everyday;
mod fewer_states;
mod harness;
mod longest_call;
mod peers;
mod verifying;
mod worlds;

use breadth_first::{
    both_ends, chain, heap_states, layers, past_memory, paths, reference, scale, small_queries,
    stateright, symmetry, tuple_grid,
};
use harness::Scope::{Kind, WhereverEntered};
use harness::{Bar, Heat, Mean, Row};
use worlds::{hanoi, maze, pancakes, pieces, tiles};

/// A row of millions of states, on which the plain search is slow.
const fn large(name: &'static str, enter: fn(&mut Heat)) -> Row {
    Row::long(name, enter).with_on_request(&["plain"])
}

const fn on_request(name: &'static str, enter: fn(&mut Heat)) -> Row {
    Row::long(name, enter).on_request()
}

const ROWS: &[Row] = &[
    Row::short("paths: 100,000 small queries", small_queries),
    Row::short("paths: 5 pieces", |heat| reference(heat, pieces(5))),
    Row::short("paths: maze 50x50", |heat| reference(heat, maze(50))),
    Row::long("paths: 9 pancakes as Vec<u8>", heap_states),
    Row::long("paths: a chain", chain),
    Row::long("paths: (i32, i32) on 2000x2000", tuple_grid),
    large("large paths: 12 pieces", |heat| reference(heat, pieces(12))),
    large("large paths: maze 300x300", |heat| {
        reference(heat, maze(300))
    }),
    large("large paths: tiles 2x5", |heat| paths(heat, tiles(2, 5))),
    large("large paths: 10 pancakes", |heat| paths(heat, pancakes(10))),
    large("large paths: Hanoi, 12 discs", |heat| {
        paths(heat, hanoi(12))
    }),
    Row::long("layers: tiles 2x5", |heat| layers(heat, tiles(2, 5))),
    Row::long("layers: 10 pancakes", |heat| layers(heat, pancakes(10))),
    on_request("layers: 12 pieces", |heat| layers(heat, pieces(12))),
    on_request("layers: Hanoi, 12 discs", |heat| layers(heat, hanoi(12))),
    Row::long("both ends: 12 pancakes", both_ends),
    Row::long("symmetry: 8 pieces", symmetry),
    Row::short("Dijkstra: grid 100x100", |heat| {
        costs::dijkstra_grid(heat, 100)
    }),
    Row::long("Dijkstra: grid 1000x1000", |heat| {
        costs::dijkstra_grid(heat, 1000)
    }),
    Row::long("A*: maze 512x512", costs::a_star_maze).warm(),
    Row::long("A*: 15-puzzles", costs::a_star_tiles),
    Row::long("IDA*: 15-puzzles", costs::ida_star_tiles),
    Row::long(
        "longest call under a 2 ms limit",
        longest_call::longest_call,
    ),
    on_request("cube: database of the corners", cube::database),
    on_request("cube: IDA* on the corners", cube::solve),
    on_request("stateright: 10 pancakes", |heat| {
        stateright(heat, pancakes(10))
    }),
    on_request("stateright: maze 300x300", |heat| {
        stateright(heat, maze(300))
    }),
    on_request("stateright: 12 pieces", |heat| stateright(heat, pieces(12))),
    on_request("stateright: Hanoi, 12 discs", |heat| {
        stateright(heat, hanoi(12))
    }),
    on_request("large: 11 pancakes", |heat| past_memory(heat, pancakes(11))),
    on_request("scale: maze 100x100", |heat| scale(heat, maze(100))),
    on_request("scale: maze 316x316", |heat| scale(heat, maze(316))),
    on_request("scale: maze 1000x1000", |heat| scale(heat, maze(1000))),
    on_request("scale: 9 pancakes", |heat| scale(heat, pancakes(9))),
    on_request("scale: 10 pancakes", |heat| scale(heat, pancakes(10))),
    on_request("scale: 11 pancakes", |heat| scale(heat, pancakes(11))),
];

const MEANS: &[Mean] = &[
    Mean::new(Kind("large paths"), "hashed", "pathfinding"),
    Mean::new(Kind("large paths"), "dense", "pathfinding"),
    Mean::new(Kind("large paths"), "hashed", "plain"),
    Mean::new(WhereverEntered, "dense", "by hand"),
    Mean::new(Kind("layers"), "hashed", "pathfinding"),
];

/// The README's chart. It has the typical gains and the least, and not only the best.
const BARS: &[Bar] = &[
    Bar::new("BFS, the 8-puzzle", "everyday moves: 8-puzzle", "hashed"),
    Bar::new(
        "BFS, 3.6 million pancake stacks",
        "large paths: 10 pancakes",
        "hashed",
    ),
    Bar::new(
        "Dijkstra, a road network",
        "everyday costs: roads",
        "hashed",
    ),
    Bar::new(
        "Dijkstra, a 1000×1000 grid",
        "Dijkstra: grid 1000x1000",
        "hashed",
    ),
    Bar::new(
        "A*, short routes on a grid",
        "everyday costs: 8-way floats",
        "hashed",
    ),
    Bar::new("A*, 15-puzzles", "A*: 15-puzzles", "hashed"),
    Bar::new("IDA*, 15-puzzles", "IDA*: 15-puzzles", "IdaStar"),
    Bar::new("A flow field, 512×512", "flow field: 512x512", "hashed"),
    Bar::new("Landmarks, a map of rooms", "landmarks: rooms", "landmarks"),
    Bar::new("Landmarks, a road network", "roads: landmarks", "landmarks"),
];

fn main() {
    let rows = [
        everyday::ROWS,
        ROWS,
        fewer_states::ROWS,
        verifying::ROWS,
        compile_time::ROWS,
    ]
    .concat();
    let means = [everyday::MEANS, MEANS, fewer_states::MEANS].concat();
    harness::run(&rows, &means, BARS);
}
