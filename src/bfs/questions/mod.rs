//! The questions that a breadth-first query answers.

// The reference lists these first.
mod shortest_path;
mod table;

mod all_paths;
mod distance_table;
mod dot;
mod failure;
mod graph;
mod iter;
mod layered;
mod least_measure;
mod refusal;
mod trace;
mod verify;

pub use distance_table::DistanceTable;
pub use graph::{DeadEnds, Eventually, StateGraph};
pub use refusal::KeepsEveryState;
#[cfg(feature = "disk")]
pub(crate) use refusal::refuse_explore;
pub use table::{GoalTable, Table};
pub use verify::{Finding, Properties, Report, Verdict};

use super::engine::Core;
use super::frontier::InMemory;
use crate::space::SearchSpace;

type InMemoryCore<S, H, X> = Core<S, InMemory<<S as SearchSpace>::State, H>, X>;
