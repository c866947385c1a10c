//! Searches of spaces with edge costs.
//!
//! `best_first` holds the one loop behind Dijkstra's algorithm and A*, and each of the `questions` is
//! a short caller of it.

// The reference lists these first.
mod a_star;
mod dijkstra;

mod questions;

mod beam;
mod best_first;
mod bidirectional;
mod bound;
mod cost_table;
mod direction;
mod engine;
mod flow_field;
mod host;
mod ida;
mod landmarks;
mod options;
mod paths;
mod patterns;
mod setup;
mod solution;

pub use a_star::AStar;
pub use beam::{Beam, BeamOutcome};
pub use best_first::CostBuffers;
pub use bidirectional::{Bidirectional, Guided};
pub use cost_table::CostTable;
pub use dijkstra::Dijkstra;
pub use direction::{Backwards, Classing, Forwards};
pub use flow_field::FlowField;
pub use host::{Blind, Host};
pub use ida::{EveryMove, IdaStar, MoveRule, PrunedMoves};
pub use landmarks::Landmarks;
pub use paths::Lead;
pub use patterns::PatternDatabase;
pub use solution::Solution;
