//! Where visited states live. The tuning is here, so that the engines can read like the textbook's.

pub mod batch;
pub mod bitset;
pub mod indexed;
mod inline;
pub mod meter;
pub mod nodes;
mod numbered;
pub mod on_path;
mod parents;
pub mod queue;
pub mod raw;
#[cfg(feature = "rayon")]
pub mod shared;
#[cfg(test)]
mod tests;
mod visited;

pub use batch::{Batch, hash_key};
pub use meter::Meter;
pub use numbered::Numbered;
pub use visited::Visited;

/// Carries every bit of `key` into the high ones.
#[inline]
pub fn mix(key: u64) -> u64 {
    key.wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// Maps a well-mixed key to `0..len`, keeping the order of keys.
#[inline]
pub fn scale(key: u64, len: usize) -> usize {
    ((u128::from(key) * len as u128) >> 64) as usize
}
