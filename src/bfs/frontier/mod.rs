//! The places in memory where a breadth-first search can keep its states.

mod bit_table;
#[cfg(feature = "rayon")]
mod crew;
mod depths;
mod memory;
mod planes;
#[cfg(feature = "rayon")]
mod shared;
mod sweep;

pub use bit_table::BitTable;
pub use memory::{InMemory, MemoryFrontier, Place, Reached, SpaceAndGoal};
