//! The places in memory where a breadth-first search can keep its states.

mod bit_table;
mod depths;
mod memory;
mod planes;
#[cfg(feature = "rayon")]
mod shared;
mod sweep;
#[cfg(feature = "rayon")]
mod workers;

pub use bit_table::BitTable;
pub use memory::{InMemory, Located, MemoryFrontier, Reached, SpaceAndGoal};
