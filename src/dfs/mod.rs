//! Depth-first search.
//!
//! `walk` holds the one loop. Each question steers it, from a file of its own.

mod count;
mod counts;
mod engine;
mod maximise;
mod reach;
mod stack;
mod visited;
mod walk;
mod workspace;

pub use engine::Dfs;
