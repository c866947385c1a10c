//! Depth-first search.
//!
//! `walk` holds the one loop. Each question steers it, from a file of its own.

mod count;
mod engine;
mod maximise;
mod memory;
mod reach;
mod walk;

pub use engine::Dfs;
