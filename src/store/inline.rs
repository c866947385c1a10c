//! A hash set that holds small states in its own slots, so a duplicate costs one cache miss.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use super::batch::{Batch, LOOKAHEAD};
use super::buckets::{Bucket, Part, SLOTS, holds};
use super::budget::{MemoryBudget, bytes};
use super::hashing::{Hashing, scale};
use super::raw::prefetch;
use crate::error::Error;

const FEWEST_BUCKETS: usize = 128;
/// Smaller tables grow faster, since rebuilding them is a large share of a small search.
const SMALL_BYTES: usize = 1 << 20;
/// One step of a rebuild blanks this many slots, or enters this many states.
pub(super) const STEP_SLOTS: usize = 1 << 15;
pub(super) const STEP_STATES: usize = 1 << 13;

/// A state that has been found marks the empty slots. It thus always seems known, as it should.
#[derive(Debug)]
pub struct InlineSet<T> {
    slots: Vec<T>,
    /// Slots skipped at the front, so that no bucket straddles a cache line.
    skipped: usize,
    buckets: usize,
    empty: Option<T>,
    /// How many states the table can take, and how many were forgotten before it was filled.
    capacity: usize,
    forgotten: u64,
    /// The first position of the list that a rebuild has yet to enter.
    rebuilding: Option<usize>,
}

impl<T> Default for InlineSet<T> {
    fn default() -> Self {
        Self {
            slots: Vec::new(),
            skipped: 0,
            buckets: 0,
            empty: None,
            capacity: 0,
            forgotten: 0,
            rebuilding: None,
        }
    }
}

impl<T> InlineSet<T> {
    pub fn bytes(&self) -> u64 {
        bytes(&self.slots)
    }
}

impl<T: Clone + Eq + Hash> InlineSet<T> {
    /// States for each bucket at the most. The smallest states can afford more room.
    const LOAD: usize = if size_of::<T>() <= 4 { 2 } else { 3 };

    /// Forgets every state, and keeps the buffer.
    pub fn clear(&mut self) {
        self.buckets = 0;
        self.capacity = 0;
        self.empty = None;
        self.rebuilding = None;
    }

    /// How long a list that has `forgotten` so many states may become. Those still take up slots.
    pub fn capacity(&self, forgotten: u64) -> usize {
        let lingering = forgotten.saturating_sub(self.forgotten);
        (self.capacity as u64).saturating_sub(lingering) as usize
    }

    #[inline]
    fn table(&self) -> &[Bucket<T>] {
        &self.slots[self.skipped..].as_chunks().0[..self.buckets]
    }

    #[inline]
    pub(super) fn whole(&mut self) -> Part<'_, T> {
        let empty = self.empty.clone().expect("the table has been sized");
        let buckets = self.slots[self.skipped..].as_chunks_mut().0;
        Part::new(&mut buckets[..self.buckets], 0, self.buckets, empty)
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        let slot = self.skipped + scale(key, self.buckets) * SLOTS;
        prefetch(self.slots.as_ptr(), slot);
    }

    #[inline]
    pub fn contains(&self, key: u64, state: &T) -> bool {
        let (before, after) = self.table().split_at(scale(key, self.buckets));
        for bucket in after.iter().chain(before) {
            let is_here = holds(bucket, state);
            if is_here | (bucket.last() == self.empty.as_ref()) {
                return is_here;
            }
        }
        false
    }

    /// Whether `state` is new. There must be room.
    pub fn insert(&mut self, key: u64, state: &T) -> bool {
        self.whole().insert(key, state)
    }

    /// Keeps the candidates that are not in their first bucket. Few duplicates get past this.
    pub fn filter(&self, batch: &mut Batch<T>) {
        let table = self.table();
        batch.select_ahead(
            LOOKAHEAD,
            |key| prefetch(table.as_ptr(), scale(key, table.len())),
            |key, state| !holds(&table[scale(key, table.len())], state),
        );
    }

    /// Inserts the kept candidates, and keeps only the new ones. There must be room.
    pub fn claim(&mut self, batch: &mut Batch<T>) {
        let mut table = self.whole();
        batch.narrow(|key, state| table.insert(key, state));
    }

    /// The buckets and the capacity of a table for `needed` states, which is tighter near the limit.
    fn size_for(&self, needed: usize, memory: &MemoryBudget) -> (usize, usize) {
        // A small table gets room for three times the states, and a large one for half as many again.
        let halves = if needed * size_of::<T>() < SMALL_BYTES {
            6
        } else {
            3
        };
        // With the same few sizes, a cluster's workers grow at the same time and do not wait for each other.
        let ample = (needed / 2 * halves / Self::LOAD + 2).next_power_of_two();
        let ample = ample.max(FEWEST_BUCKETS);
        let room = memory.room().saturating_add(self.bytes());
        let fitting = room / 2 / size_of::<Bucket<T>>().max(1) as u64;
        if ample as u64 <= fitting {
            return (ample, ample * Self::LOAD);
        }
        let buckets = (fitting as usize).max(needed / 8 * 3 + 4);
        (buckets, buckets * 3)
    }

    fn align(&mut self) {
        let bucket_bytes = size_of::<Bucket<T>>().next_power_of_two();
        let aligned = self.slots.as_ptr().align_offset(bucket_bytes);
        self.skipped = if aligned < SLOTS { aligned } else { 0 };
    }

    /// Starts a rebuild from `list`, with room for `more` states.
    pub(super) fn renew(
        &mut self,
        list: &[T],
        forgotten: u64,
        more: usize,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        let (buckets, capacity) = self.size_for(list.len() + more, memory);
        let empty = self.empty.take().or_else(|| Some(list.first()?.clone()));
        self.clear();
        self.empty = empty;
        memory.renew(&mut self.slots, (buckets + 1) * SLOTS)?;
        self.buckets = buckets;
        self.capacity = capacity;
        self.forgotten = forgotten;
        self.rebuilding = Some(0);
        self.align();
        Ok(())
    }

    /// Has `extend` append up to `most` copies of the empty mark, and says whether any were missing.
    pub(super) fn add_blanks(
        &mut self,
        most: usize,
        extend: impl FnOnce(&mut Vec<T>, T, usize),
    ) -> bool {
        let missing = ((self.buckets + 1) * SLOTS).saturating_sub(self.slots.len());
        let Some(empty) = self.empty.clone().filter(|_| missing > 0) else {
            return false;
        };
        extend(&mut self.slots, empty, missing.min(most));
        true
    }

    /// The next few positions that a refill must enter, of a list of `len`. The caller enters them.
    pub(super) fn next_to_refill(&mut self, most: usize, len: usize) -> Option<Range<usize>> {
        let first = self.rebuilding?;
        let end = len.min(first + most);
        self.rebuilding = (end < len).then_some(end);
        Some(first..end)
    }

    /// Does one step of a rebuild, and says whether that is over.
    pub fn rebuild_step(&mut self, list: &[T], hashing: &Hashing<impl BuildHasher>) -> bool {
        let extend = |slots: &mut Vec<T>, empty, count| slots.resize(slots.len() + count, empty);
        if self.add_blanks(STEP_SLOTS, extend) {
            return false;
        }
        if let Some(positions) = self.next_to_refill(STEP_STATES, list.len()) {
            let unplaced = self.whole().refill(&list[positions], hashing);
            self.whole().insert_all(&unplaced, hashing);
        }
        self.rebuilding.is_none()
    }
}
