//! The questions of breadth-first and depth-first search, and distance tables.

use test_support::{graph, models, reference};

mod all_paths;
mod depth_first;
mod least_measure;
mod narrow_layers;
mod queries;
mod tables;
