//! The rows that count moves in spaces that implement the library's traits.

mod layers;
mod past_memory;
mod paths;
mod queries;

pub use layers::{layers, symmetry};
pub use past_memory::past_memory;
pub use paths::{chain, heap_states, paths, reference, scale, stateright, tuple_grid};
pub use queries::{both_ends, small_queries};
