//! Iterative-deepening A*.

mod deepening;
mod dive;
mod engine;
#[cfg(feature = "rayon")]
mod shared;

pub use engine::IdaStar;
