//! Searches as a user of `pathfinding` writes them: closures over plain states,
//! and a new engine for each call.
//!
//! Each row is written once, for any [`library::Library`], so both sides run
//! the very same closures. A small search comes as a series of varied queries,
//! which the branch predictor cannot learn by heart.
//!
//! This folder uses nothing of the benchmark but the harness, so that it can
//! be built alone.

mod costs;
mod floor;
mod library;
mod map;
mod maximise;
mod moves;
mod ordered;
mod questions;
mod salesman;
mod sokoban;

use crate::harness::Scope::Kind;
use crate::harness::{Mean, Row};
pub use costs::roads::{Roads, network as road_network};
pub use map::Terrain;
pub use ordered::Ordered;

pub const ROWS: &[Row] = &[
    Row::short("everyday moves: water jugs", moves::jugs::enter),
    Row::short("everyday moves: knight", moves::knight::enter),
    Row::short("everyday moves: short walks", moves::walks::enter),
    Row::short("everyday moves: box, nested", moves::box_pushing::enter),
    Row::short("everyday moves: hill climb", moves::hill::enter),
    Row::short("everyday moves: lock as String", moves::lock::enter),
    Row::short("everyday moves: lift", moves::lift::enter),
    Row::short("everyday moves: 3-D flood", moves::droplet::enter),
    Row::short("everyday moves: blizzards", moves::blizzards::enter),
    Row::short("everyday moves: 8-puzzle", moves::eight_puzzle::enter),
    Row::short("everyday moves: network flood", moves::network::enter),
    Row::short("costly moves: word ladders", moves::ladders::enter),
    Row::short("costly moves: Klotski", moves::klotski::enter),
    Row::short("everyday costs: hex routes", costs::hexes::enter),
    Row::short("everyday costs: 8-way floats", costs::octile::enter),
    Row::short("everyday costs: risk map", costs::risk::enter),
    Row::short("everyday costs: turns of 1,000", costs::turns::enter),
    Row::short("everyday costs: roads", costs::roads::enter),
    Row::short("everyday costs: whole table", costs::table::enter),
    Row::short("everyday costs: 20-byte puzzle", costs::burrow::enter),
    Row::short(
        "everyday costs: place, heading, run",
        costs::crucible::enter,
    ),
    Row::short("questions: movement range", questions::range::enter),
    Row::short("questions: parent map", questions::parents::enter),
    Row::short(
        "questions: on all cheapest paths",
        questions::all_cheapest::enter,
    ),
    Row::long("questions: 100 cheapest paths", questions::detours::enter).warm(),
    Row::short("own costs: A* with a tuple", costs::pairs::enter),
    Row::short("maximise: knapsack", maximise::knapsack::enter),
    Row::short("maximise: build order", maximise::build_order::enter),
    Row::long("costly costs: Sokoban", sokoban::enter).warm(),
    Row::long("costly costs: round trips", salesman::enter).on_request(),
];

pub const MEANS: &[Mean] = &[
    Mean::new(Kind("everyday moves"), "hashed", "pathfinding"),
    Mean::new(Kind("costly moves"), "hashed", "pathfinding"),
    Mean::new(Kind("everyday costs"), "hashed", "pathfinding"),
];
