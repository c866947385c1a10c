//! The questions that a breadth-first query answers.

mod all_paths;
mod distance_table;
mod dot;
mod iter;
mod layered;
mod nearest;
mod table;

pub use distance_table::DistanceTable;
pub use table::{GoalTable, Table};
