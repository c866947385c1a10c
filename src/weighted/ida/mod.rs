//! Iterative-deepening A*.

mod deepening;
mod dive;
mod engine;
#[cfg(feature = "rayon")]
mod shared;
mod trail;

pub use engine::IdaStar;
