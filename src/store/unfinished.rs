//! What a store remembers of a clearing that is not over yet. `clearing` does the work.

use std::mem::needs_drop;

use super::budget::bytes;

/// What `clear` has deferred to `finish_clearing`.
#[derive(Debug)]
pub(super) struct DeferredDrop<N> {
    /// The old list, whose states own heap. The store has no other list meanwhile.
    pub(super) items: Vec<N>,
    /// How many words at the front of the dense table are yet to be wiped.
    pub(super) words: usize,
}

impl<N> Default for DeferredDrop<N> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            words: 0,
        }
    }
}

impl<N> DeferredDrop<N> {
    pub(super) fn bytes(&self) -> u64 {
        bytes(&self.items)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.words == 0 && (!needs_drop::<N>() || self.items.is_empty())
    }

    /// The dense table is gone, and needs no wiping.
    pub(super) fn forget_table(&mut self) {
        self.words = 0;
    }
}

/// How far a `forget` has come: of the states that stay, so many are at the front by now.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shift {
    pub(super) staying: usize,
    pub(super) moved: usize,
}
