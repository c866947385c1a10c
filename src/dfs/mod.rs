//! Depth-first search.
//!
//! `walk` holds the one loop. Each question steers it, from a file of its own.

mod count;
mod engine;
mod maximise;
mod reach;
mod visited;
mod walk;

pub use engine::Dfs;
