//! Breadth-first search.
//!
//! `search` holds the one loop, and `frontier` the places where it can keep its states. `options`
//! and `questions` are what users see. `docs/architecture.md` follows one search through these files.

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
