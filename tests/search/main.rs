//! Every engine against known answers and a plain reference search.
//!
//! `corners`, `graph`, `models`, `engines` and `reference` serve the other modules, which hold
//! the tests. When one fails, the end of its output names the engine and the question.

mod corners;
mod engines;
mod graph;
mod models;
mod reference;

mod accounts;
mod all_paths;
mod any_search;
mod bounds;
mod carrying_on;
mod cases;
mod checker;
mod classes_by_cost;
mod closures;
mod costs;
mod custom_costs;
mod depth_first;
mod frames;
mod from_pathfinding;
mod gears;
mod growth;
mod least_measure;
mod many_paths;
mod patterns;
mod protocols;
mod pruning;
mod queries;
mod random;
mod rank;
mod settled;
mod spaces;
mod state_graph;
mod structure;
mod successors;
mod sums;
mod tables;
mod tables_on_threads;
mod threads;
mod threads_by_cost;
mod ties;
mod verify;
