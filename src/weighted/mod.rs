//! Searches by cost.
//!
//! `best_first` holds the one loop behind Dijkstra's algorithm and A*.

// The reference lists these first.
mod a_star;
mod dijkstra;

mod questions;

mod ahead;
mod applicants;
mod beam;
mod best_first;
mod cost_table;
mod course;
mod graph;
mod heading;
mod host;
mod hosted;
mod ida;
mod options;
mod paths;
mod patterns;
#[cfg(feature = "rayon")]
mod pooled;
mod reach;
mod sprint;
mod ties;
mod tree;

pub use a_star::AStar;
pub use beam::{Beam, BeamOutcome};
pub use cost_table::CostTable;
pub use dijkstra::Dijkstra;
pub use heading::{Backwards, Classing, Forwards};
pub use host::{Blind, Host};
pub use ida::{EveryMove, IdaStar, MoveRule, PrunedMoves};
pub use options::CostBuffers;
pub use paths::Lead;
pub use patterns::PatternDatabase;
