//! The questions that a breadth-first query answers.

mod all_paths;
mod distance_table;
mod dot;
mod failure;
mod graph;
mod iter;
mod layered;
mod least_measure;
mod nearest;
mod table;
mod trace;
mod verify;

pub use distance_table::DistanceTable;
pub use graph::{DeadEnds, Eventually, StateGraph};
pub use table::{GoalTable, Table};
pub use verify::{Finding, Properties, Report, Verdict};
