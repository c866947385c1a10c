//! Helpers that make [`Ranked`](crate::Ranked) a few lines.
//!
//! Each numbers a family of objects from 0 to `count() - 1`, with no gaps. An argument outside the
//! family gives a meaningless result or a panic.

mod mixed_radix;
mod permutations;
mod subsets;

pub use mixed_radix::MixedRadix;
pub use permutations::Permutations;
pub use subsets::Subsets;
