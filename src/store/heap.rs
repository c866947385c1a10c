//! The heap that a state owns.

use std::hash::{Hash, Hasher};
use std::mem::needs_drop;

use super::budget::MemoryBudget;
use crate::space::SearchSpace;

/// About what an allocator adds to each block, with its header and its rounding.
const BLOCK_OVERHEAD: u64 = 16;

/// The heap that `state` owns. One that needs no drop owns none. If the space reports none for any
/// other, that is estimated, which is worth its cost only under a memory limit.
#[inline]
pub fn heap_of<S: SearchSpace>(space: &S, state: &S::State, memory: &MemoryBudget) -> u64 {
    if !needs_drop::<S::State>() {
        return 0;
    }
    match space.heap_bytes(state) {
        0 if memory.limit().is_some() => estimate(state),
        reported => reported as u64,
    }
}

/// `Hash` goes through all that a state holds, and equal states give the same count.
#[inline(never)]
fn estimate(state: &impl Hash) -> u64 {
    let mut counter = ByteCounter(BLOCK_OVERHEAD);
    state.hash(&mut counter);
    counter.finish()
}

struct ByteCounter(u64);

macro_rules! integers {
    ($($write:ident $integer:ty),*) => {$(
        #[inline]
        fn $write(&mut self, _: $integer) {
            self.0 += size_of::<$integer>() as u64;
        }
    )*};
}

impl Hasher for ByteCounter {
    /// A string or a list of integers, which is usually a block of its own.
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0 += bytes.len() as u64 + BLOCK_OVERHEAD;
    }

    // The signed integers go through these too.
    integers!(write_u8 u8, write_u16 u16, write_u32 u32, write_u64 u64, write_u128 u128, write_usize usize);

    fn finish(&self) -> u64 {
        self.0
    }
}
