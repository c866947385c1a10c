//! Where found states live. The tuning is here, so that the engines can read like the textbook's.
//!
//! A [`VisitedSet`] is the visited set of an unweighted search: a list of states and a table that finds
//! them. `fused` looks each successor up where it is pushed, which is fastest while the table is in
//! the cache. `batched` takes hundreds at once, so that their cache misses overlap. A search that
//! keeps a record for each state uses a `registry` instead.

pub mod batch;
mod batched;
pub mod bitset;
mod buckets;
pub mod budget;
pub mod buffer;
pub mod clearing;
pub mod fused;
mod growth;
pub mod hashing;
pub mod heap;
mod index;
mod inline;
pub mod on_path;
pub mod parents;
mod raw;
pub mod registry;
#[cfg(feature = "rayon")]
pub mod shared;
mod sizing;
mod strides;
#[cfg(test)]
mod tests;
mod thresholds;
mod visited;

pub use batch::Batch;
pub use budget::{Budget, MemoryBudget};
pub use hashing::Hashing;
pub use index::{Vacancy, check_positions};
pub use parents::Parents;
pub use raw::{Appender, prefetch};
pub use sizing::Demand;
pub use thresholds::Thresholds;
pub use visited::VisitedSet;
