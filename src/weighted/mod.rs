//! Searches by cost.

mod a_star;
mod beam;
mod best_first;
mod dijkstra;
mod graph;
mod ida_star;
mod lead;
mod patterns;

pub use a_star::AStar;
pub use beam::{Beam, BeamOutcome};
pub use dijkstra::{CostTable, Dijkstra};
pub use graph::CostBuffers;
pub use ida_star::IdaStar;
pub use patterns::PatternDatabase;

pub use lead::Lead;
