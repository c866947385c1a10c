//! `statesearch` against its peers, in one table. docs/performance.md has the method and the figures.
//!
//! `cargo bench` runs the rows that fit in five minutes. `cargo bench --bench peers -- --all` runs all,
//! and `-- WORDS` those whose name has them.

mod breadth_first;
mod costs;
mod harness;
mod peers;
mod worlds;

use breadth_first::{
    both_ends, chain, heap_states, layers, past_memory, paths, scale, small_queries, stateright,
    symmetry,
};
use harness::{Mean, Row};
use worlds::{hanoi, maze, pancakes, pieces, tiles};

const ROWS: &[Row] = &[
    Row::new("paths: 5 pieces", |heat| paths(heat, pieces(5))),
    Row::new("paths: maze 50x50", |heat| paths(heat, maze(50))),
    Row::new("paths: 12 pieces", |heat| paths(heat, pieces(12))),
    Row::new("paths: maze 300x300", |heat| paths(heat, maze(300))),
    Row::new("paths: tiles 2x5", |heat| paths(heat, tiles(2, 5))),
    Row::new("paths: 10 pancakes", |heat| paths(heat, pancakes(10))),
    Row::new("paths: Hanoi, 12 discs", |heat| paths(heat, hanoi(12))),
    Row::new("paths: 9 pancakes as Vec<u8>", heap_states),
    Row::new("paths: 100,000 small queries", small_queries),
    Row::new("paths: a chain", chain),
    Row::new("layers: tiles 2x5", |heat| layers(heat, tiles(2, 5))),
    Row::new("layers: 10 pancakes", |heat| layers(heat, pancakes(10))),
    Row::on_request("layers: 12 pieces", |heat| layers(heat, pieces(12))),
    Row::on_request("layers: Hanoi, 12 discs", |heat| layers(heat, hanoi(12))),
    Row::new("both ends: 12 pancakes", both_ends),
    Row::new("symmetry: 8 pieces", symmetry),
    Row::new("Dijkstra: grid 1000x1000", costs::dijkstra_grid),
    Row::new("A*: maze 512x512", costs::a_star_maze),
    Row::new("A*: 15-puzzles", costs::a_star_tiles),
    Row::new("IDA*: 15-puzzles", costs::ida_star_tiles),
    Row::on_request("stateright: 10 pancakes", |heat| {
        stateright(heat, pancakes(10))
    }),
    Row::on_request("stateright: maze 300x300", |heat| {
        stateright(heat, maze(300))
    }),
    Row::on_request("stateright: 12 pieces", |heat| stateright(heat, pieces(12))),
    Row::on_request("stateright: Hanoi, 12 discs", |heat| {
        stateright(heat, hanoi(12))
    }),
    Row::on_request("large: 11 pancakes", |heat| past_memory(heat, pancakes(11))),
    Row::on_request("scale: maze 100x100", |heat| scale(heat, maze(100))),
    Row::on_request("scale: maze 316x316", |heat| scale(heat, maze(316))),
    Row::on_request("scale: maze 1000x1000", |heat| scale(heat, maze(1000))),
    Row::on_request("scale: 9 pancakes", |heat| scale(heat, pancakes(9))),
    Row::on_request("scale: 10 pancakes", |heat| scale(heat, pancakes(10))),
    Row::on_request("scale: 11 pancakes", |heat| scale(heat, pancakes(11))),
];

const LARGE: &[&str] = &[
    "12 pieces",
    "maze 300x300",
    "Hanoi, 12 discs",
    "tiles 2x5",
    "10 pancakes",
];
const LARGE_UNDIRECTED: &[&str] = &["12 pieces", "Hanoi, 12 discs", "tiles 2x5", "10 pancakes"];

const MEANS: &[Mean] = &[
    Mean {
        question: "paths",
        spaces: LARGE,
        ours: "hashed",
        theirs: "pathfinding",
    },
    Mean {
        question: "paths",
        spaces: LARGE,
        ours: "hashed",
        theirs: "plain",
    },
    Mean {
        question: "paths",
        spaces: LARGE.split_at(3).0,
        ours: "dense",
        theirs: "pathfinding",
    },
    Mean {
        question: "layers",
        spaces: LARGE_UNDIRECTED,
        ours: "hashed",
        theirs: "pathfinding",
    },
];

fn main() {
    harness::run(ROWS, MEANS);
}
