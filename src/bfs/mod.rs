//! Breadth-first search.
//!
//! `search` holds the one loop, and `frontier` the places where it can keep its states. `options`
//! and `questions` are what users see.
//!
//! To follow one search, read these in order:
//!
//! 1. `questions/shortest_path.rs`, where the call arrives and the answer leaves.
//! 2. `search.rs`, the loop over the layers.
//! 3. `frontier/memory/mod.rs`, which enters the loop, keeps the queue and tests for the goal.
//! 4. `frontier/memory/problem.rs`, the trait object through which that calls the user's code.
//! 5. `../store/fused.rs`, whose `expand` calls the space and stores the new states.

mod both_ends;
pub mod engine;
mod frontier;
mod options;
mod questions;
pub mod search;

pub use both_ends::BothEnds;
pub use frontier::{BitTable, InMemory};
pub use options::{Bfs, Buffers};
pub use questions::KeepsEveryState;
#[cfg(feature = "disk")]
pub(crate) use questions::refuse_explore;
pub use questions::{DeadEnds, Eventually, Finding, Properties, Report, StateGraph, Verdict};
pub use questions::{DistanceTable, GoalTable, Table};
