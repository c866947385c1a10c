//! A hash set that holds small states in its own slots, so a duplicate costs one cache miss.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use super::batch::{Batch, hash_key};
use super::meter::{Meter, bytes};
use super::raw::prefetch;
use super::scale;
use crate::Error;

/// A bucket's slots are compared all at once, without a branch.
const SLOTS: usize = 4;
const FEWEST_BUCKETS: usize = 64;
/// Smaller tables stay in the cache without help.
const CACHED_BYTES: usize = 256 << 10;

/// The first start marks the empty slots. It is thus always "found", as it should be.
#[derive(Debug)]
pub struct InlineSet<T> {
    slots: Vec<T>,
    /// Slots skipped at the front, so that no bucket straddles a cache line.
    skipped: usize,
    buckets: usize,
    /// How many more states may go in before the table must be rebuilt.
    room: usize,
    empty: Option<T>,
}

impl<T> Default for InlineSet<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), skipped: 0, buckets: 0, room: 0, empty: None }
    }
}

#[inline(always)]
fn holds<T: Eq>(bucket: &[T; SLOTS], state: &T) -> bool {
    bucket.iter().fold(false, |found, slot| found | (slot == state))
}

impl<T: Clone + Eq + Hash> InlineSet<T> {
    pub fn bytes(&self) -> u64 {
        bytes(&self.slots)
    }

    pub fn clear(&mut self) {
        (self.buckets, self.room, self.empty) = (0, 0, None);
    }

    pub fn mark_empty_with(&mut self, start: T) {
        self.empty = Some(start);
    }

    pub fn insert_all<'s>(&mut self, states: impl Iterator<Item = &'s T>, hasher: &impl BuildHasher)
    where
        T: 's,
    {
        if let Some(mut table) = self.whole() {
            states.for_each(|state| _ = table.insert(hash_key(hasher, state), state));
        }
    }

    #[inline]
    fn table(&self) -> &[[T; SLOTS]] {
        &self.slots[self.skipped.min(self.slots.len())..].as_chunks().0[..self.buckets]
    }

    pub fn prefetch(&self, keys: &[u64]) {
        let table = self.table();
        if size_of_val(table) > CACHED_BYTES {
            keys.iter().for_each(|&key| prefetch(table, scale(key, table.len())));
        }
    }

    /// Keeps the candidates that are not in their first bucket. Few duplicates get past this.
    pub fn screen(&self, batch: &mut Batch<T>) {
        let table = self.table();
        if table.is_empty() {
            return batch.select(|_, _| true);
        }
        self.prefetch(&batch.keys);
        batch.select(|key, state| !holds(&table[scale(key, table.len())], state));
    }

    pub fn contains(&self, key: u64, state: &T) -> bool {
        let table = self.table();
        let (before, after) = table.split_at(scale(key, table.len()));
        let is_last = |b: &&[T; SLOTS]| holds(b, state) || Some(&b[SLOTS - 1]) == self.empty.as_ref();
        after.iter().chain(before).find(is_last).is_some_and(|bucket| holds(bucket, state))
    }

    pub fn has_room(&self, more: usize) -> bool {
        more <= self.room
    }

    pub fn count_in(&mut self, added: usize) {
        self.room = self.room.saturating_sub(added);
    }

    /// Empties the table and sizes it for `stored` states and `more`. The caller puts the stored ones
    /// back with [`Part::refill`]. `fill` appends copies of a state.
    pub fn resize(
        &mut self,
        stored: usize,
        more: usize,
        meter: &Meter,
        fill: impl FnOnce(&mut Vec<T>, T, usize),
    ) -> Result<(), Error> {
        let Some(empty) = self.empty.clone() else { return Ok(()) };
        let needed = stored + more;
        // Small tables grow faster: rebuilding them is a large share of a small search.
        let growth = if needed * size_of::<T>() < CACHED_BYTES { 4 } else { 2 };
        let ample = (needed * growth).div_ceil(3).max(FEWEST_BUCKETS);
        let bucket_bytes = size_of::<[T; SLOTS]>().max(1) as u64;
        let fitting = meter.room().saturating_add(self.bytes()) / 2 / bucket_bytes;
        let buckets = (ample as u64).min(fitting).max(needed as u64 * 3 / 8 + 1) as usize;

        (self.buckets, self.room) = (0, 0);
        let len = (buckets + 1) * SLOTS;
        meter.renew(&mut self.slots, len)?;
        fill(&mut self.slots, empty, len);
        let aligned = self.slots.as_ptr().align_offset((bucket_bytes as usize).next_power_of_two());
        self.skipped = if aligned < SLOTS { aligned } else { 0 };
        (self.buckets, self.room) = (buckets, buckets * 3 - stored);
        Ok(())
    }

    /// The table in `count` parts, such that part `scale(key, count)` nearly always has a key's bucket.
    #[cfg(feature = "rayon")]
    pub fn parts(&mut self, count: usize) -> impl Iterator<Item = Part<'_, T>> {
        let (total, skipped) = (self.buckets, self.skipped.min(self.slots.len()));
        let mut rest = self.slots[skipped..].as_chunks_mut().0;
        let empty = self.empty.as_ref();
        (0..count).map_while(move |part| {
            let range = total * part / count..total * (part + 1) / count;
            let buckets = rest.split_off_mut(..range.len())?;
            Some(Part { buckets, range, total, empty: empty?.clone() })
        })
    }

    pub fn whole(&mut self) -> Option<Part<'_, T>> {
        let (total, skipped) = (self.buckets, self.skipped.min(self.slots.len()));
        let buckets = &mut self.slots[skipped..].as_chunks_mut().0[..total];
        Some(Part { buckets, range: 0..total, total, empty: self.empty.clone()? })
    }
}

/// A run of buckets that one thread may write.
pub struct Part<'a, T> {
    buckets: &'a mut [[T; SLOTS]],
    range: Range<usize>,
    total: usize,
    empty: T,
}

impl<T: Clone + Eq + Hash> Part<'_, T> {
    /// Whether `state` is new, or `None` if it belongs outside this part.
    #[inline]
    pub fn try_insert(&mut self, key: u64, state: &T) -> Option<bool> {
        self.insert_from(scale(key, self.total).wrapping_sub(self.range.start), state)
    }

    /// Whether `state` is new. Only for the whole table.
    #[inline]
    pub fn insert(&mut self, key: u64, state: &T) -> bool {
        self.try_insert(key, state).or_else(|| self.insert_from(0, state)).unwrap_or(true)
    }

    #[inline]
    fn insert_from(&mut self, mut at: usize, state: &T) -> Option<bool> {
        loop {
            let bucket = self.buckets.get_mut(at)?;
            let found = holds(bucket, state);
            if found | (bucket[SLOTS - 1] == self.empty) {
                if !found {
                    // Shifting the others along spares the search for the first empty slot.
                    let [a, b, c, _] = bucket.clone();
                    *bucket = [state.clone(), a, b, c];
                }
                return Some(!found);
            }
            at += 1;
        }
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.buckets, scale(key, self.total).wrapping_sub(self.range.start));
    }

    /// Inserts those of `states` that start in this part. Returns the ones that ran past its end.
    pub fn refill<'s>(&mut self, states: &'s [T], hasher: &impl BuildHasher) -> Vec<&'s T> {
        let mut overflow = Vec::new();
        let mut mine = [(0, 0); 256];
        for chunk in states.chunks(mine.len()) {
            let mut count = 0;
            for (at, state) in chunk.iter().enumerate() {
                let key = hash_key(hasher, state);
                mine[count] = (key, at);
                count += usize::from(self.range.contains(&scale(key, self.total)));
            }
            mine[..count].iter().for_each(|&(key, _)| self.prefetch(key));
            for &(key, at) in &mine[..count] {
                if self.try_insert(key, &chunk[at]).is_none() {
                    overflow.push(&chunk[at]);
                }
            }
        }
        overflow
    }
}
