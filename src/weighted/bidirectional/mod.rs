//! Bidirectional Dijkstra and A*: two best-first searches that meet in the middle.

mod bae;
mod engine;
mod search;

pub use engine::{Bidirectional, Guided};
