//! Iterative-deepening A*.

mod deepening;
mod dive;
mod engine;
mod pruning;
#[cfg(feature = "rayon")]
mod shared;
mod trail;

pub use engine::IdaStar;
pub use pruning::{EveryMove, MoveRule, PrunedMoves};
