//! Turning a state into a key: its hash, or its rank.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use crate::error::Error;
use crate::space::Ranked;

/// An engine's hasher.
#[derive(Clone, Debug)]
pub struct Hashing<H> {
    hasher: H,
    /// The default may give way to fitted strides. A user's own may be there for protection.
    is_default: bool,
}

impl Default for Hashing<FxBuildHasher> {
    fn default() -> Self {
        Self {
            hasher: FxBuildHasher,
            is_default: true,
        }
    }
}

impl<H> Hashing<H> {
    pub fn chosen(hasher: H) -> Self {
        Self {
            hasher,
            is_default: false,
        }
    }

    pub fn is_default(&self) -> bool {
        self.is_default
    }
}

impl<H: BuildHasher> Hashing<H> {
    /// Mixes the hash once more: tables use its high bits, where Fx hashes of bit masks cluster.
    #[inline(always)]
    pub fn key<T: Hash>(&self, state: &T) -> u64 {
        mix(self.hasher.hash_one(state))
    }
}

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

/// A place in `0..len` that looks random, and is the same for the same `seed`.
#[inline]
pub fn scatter(seed: &impl Hash, len: usize) -> usize {
    scale(Hashing::default().key(seed), len)
}

#[inline]
pub fn checked_rank<S: Ranked>(space: &S, state: &S::State, count: u64) -> Result<u64, Error> {
    check_rank(space.rank(state), count)
}

#[inline]
pub fn check_rank(rank: u64, count: u64) -> Result<u64, Error> {
    #[cold]
    fn refusal(rank: u64, count: u64) -> Error {
        Error::contract(format!(
            "the rank {rank} is not below the `rank_count` of {count}"
        ))
    }
    if rank < count {
        Ok(rank)
    } else {
        Err(refusal(rank, count))
    }
}
