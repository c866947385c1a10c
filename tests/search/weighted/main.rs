//! Dijkstra's algorithm, A* and IDA*, and all engines on random graphs.

use test_support::{corners, engines, graph, models, pairs, reference};

mod bounds;
mod classes_by_cost;
mod costs;
mod custom_costs;
mod many_paths;
mod patterns;
mod pruning;
mod random;
mod settled;
mod sums;
