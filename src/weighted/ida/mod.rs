//! Iterative-deepening A*.

mod deepening;
mod engine;
mod pruning;
#[cfg(feature = "rayon")]
mod shared;
mod task;

pub use engine::IdaStar;
pub use pruning::{EveryMove, MoveRule, PrunedMoves};
