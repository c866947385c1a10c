//! A hash set that holds small states in its own slots, so a duplicate costs one cache miss.

use std::hash::{BuildHasher, Hash};

use smallvec::SmallVec;

use super::batch::{Batch, LOOKAHEAD, hash_key};
use super::meter::{Meter, bytes};
use super::raw::prefetch;
use super::scale;
use crate::Error;
use crate::bits::{ones, verdicts};

/// A bucket's slots are compared all at once, without a branch.
const SLOTS: usize = 4;
const FEWEST_BUCKETS: usize = 128;
/// Smaller tables stay in the cache without help.
const CACHED_BYTES: usize = 256 << 10;
/// Smaller tables grow faster, since rebuilding them is a large share of a small search.
const SMALL_BYTES: usize = 1 << 20;

/// Filled from the front. A state that finds its bucket full goes on to the next.
type Bucket<T> = [T; SLOTS];

/// The first start marks the empty slots. It is thus always "found", as it should be.
#[derive(Debug)]
pub struct InlineSet<T> {
    slots: Vec<T>,
    /// Slots skipped at the front, so that no bucket straddles a cache line.
    skipped: usize,
    buckets: usize,
    /// How many states are in the table, and how many may be.
    used: usize,
    capacity: usize,
    empty: Option<T>,
}

impl<T> Default for InlineSet<T> {
    fn default() -> Self {
        Self {
            slots: Vec::new(),
            skipped: 0,
            buckets: 0,
            used: 0,
            capacity: 0,
            empty: None,
        }
    }
}

#[inline(always)]
fn holds<T: Eq>(bucket: &Bucket<T>, state: &T) -> bool {
    bucket
        .iter()
        .fold(false, |found, slot| found | (slot == state))
}

impl<T: Clone + Eq + Hash> InlineSet<T> {
    /// States for each bucket at the most. The smallest states can afford more room.
    const LOAD: usize = if size_of::<T>() <= 4 { 2 } else { 3 };

    pub fn bytes(&self) -> u64 {
        bytes(&self.slots)
    }

    pub fn clear(&mut self) {
        (self.buckets, self.used, self.capacity, self.empty) = (0, 0, 0, None);
    }

    pub fn mark_empty_with(&mut self, start: T) {
        self.empty = Some(start);
    }

    #[inline]
    fn table(&self) -> &[Bucket<T>] {
        &self.slots[self.skipped.min(self.slots.len())..]
            .as_chunks()
            .0[..self.buckets]
    }

    #[inline]
    pub fn whole(&mut self) -> Option<Part<'_, T>> {
        let (total, skipped) = (self.buckets, self.skipped.min(self.slots.len()));
        let buckets = &mut self.slots[skipped..].as_chunks_mut().0[..total];
        Some(Part {
            buckets,
            first: 0,
            total,
            empty: self.empty.clone()?,
        })
    }

    /// The table in `count` parts, such that part `scale(key, count)` nearly always has a key's bucket.
    #[cfg(feature = "rayon")]
    pub fn parts(&mut self, count: usize) -> Vec<Part<'_, T>> {
        let Some(Part {
            mut buckets,
            total,
            empty,
            ..
        }) = self.whole()
        else {
            return Vec::new();
        };
        let part = |part| {
            let (first, end) = (total * part / count, total * (part + 1) / count);
            Some(Part {
                buckets: buckets.split_off_mut(..end - first)?,
                first,
                total,
                empty: empty.clone(),
            })
        };
        (0..count).map_while(part).collect()
    }

    /// Keeps the candidates that are not in their first bucket. Few duplicates get past this.
    pub fn screen(&self, batch: &mut Batch<T>) {
        let table = self.table();
        let is_absent = |key, state: &T| !holds(&table[scale(key, table.len())], state);
        match size_of_val(table) {
            0 => batch.select_all(),
            _ if self.is_cached() => batch.select(is_absent),
            _ => batch.select_ahead(
                |key| prefetch(table.as_ptr(), scale(key, table.len())),
                is_absent,
            ),
        }
    }

    /// Keeps exactly the candidates that are `known`, or exactly those that are not.
    pub fn select(&self, batch: &mut Batch<T>, known: bool) {
        let (table, Some(empty)) = (self.table(), &self.empty) else {
            return batch.select(|_, _| !known);
        };
        let contains = |key, state: &T| {
            let (before, after) = table.split_at(scale(key, table.len()));
            let is_last =
                |bucket: &&Bucket<T>| holds(bucket, state) | (bucket[SLOTS - 1] == *empty);
            after
                .iter()
                .chain(before)
                .find(is_last)
                .is_some_and(|bucket| holds(bucket, state))
        };
        batch.select_ahead(
            |key| prefetch(table.as_ptr(), scale(key, table.len())),
            |key, state| contains(key, state) == known,
        );
    }

    /// Inserts the kept candidates, and keeps only the new ones. There must be room.
    pub fn claim(&mut self, batch: &mut Batch<T>) {
        let is_cached = self.is_cached();
        let Some(mut table) = self.whole() else {
            return;
        };
        if !is_cached {
            batch
                .kept
                .iter()
                .for_each(|&at| table.prefetch_overflow(batch.keys[at as usize]));
        }
        batch.narrow(|key, state| table.insert(key, state));
    }

    /// Inserts all candidates, and keeps the new ones. There must be room.
    pub fn claim_all(&mut self, batch: &mut Batch<T>) {
        if let Some(mut table) = self.whole() {
            batch.select(|key, state| table.insert(key, state));
        }
    }

    pub fn is_cached(&self) -> bool {
        self.buckets * size_of::<Bucket<T>>() < CACHED_BYTES
    }

    pub fn has_room(&self, more: usize) -> bool {
        self.used + more <= self.capacity
    }

    pub fn count_in(&mut self, added: usize) {
        self.used += added;
    }

    /// The buckets and the capacity of a table for `needed` states, which is tighter near the limit.
    fn size_for(&self, needed: usize, meter: &Meter) -> (usize, usize) {
        let growth = if needed * size_of::<T>() < SMALL_BYTES {
            6
        } else {
            3
        };
        // With the same few sizes, a cluster's workers grow at the same time and do not wait in turn.
        let ample = (needed * growth / 2 / Self::LOAD)
            .next_power_of_two()
            .max(FEWEST_BUCKETS);
        let fitting =
            meter.room().saturating_add(self.bytes()) / 2 / size_of::<Bucket<T>>().max(1) as u64;
        if ample as u64 <= fitting {
            return (ample, ample * Self::LOAD);
        }
        let buckets = (fitting as usize).max(needed * 3 / 8 + 1);
        (buckets, buckets * 3)
    }

    fn align(&mut self) {
        let aligned = self
            .slots
            .as_ptr()
            .align_offset(size_of::<Bucket<T>>().next_power_of_two());
        self.skipped = if aligned < SLOTS { aligned } else { 0 };
    }

    /// Empties the table and sizes it for `stored` states and `more`. The caller puts the stored ones
    /// back with [`Part::refill`]. `fill` appends copies of a state.
    pub fn renew(
        &mut self,
        (stored, more): (usize, usize),
        meter: &Meter,
        fill: impl FnOnce(&mut Vec<T>, T, usize),
    ) -> Result<(), Error> {
        let Some(empty) = self.empty.clone() else {
            return Ok(());
        };
        let (buckets, capacity) = self.size_for(stored + more, meter);
        (self.buckets, self.capacity) = (0, 0);
        meter.renew(&mut self.slots, (buckets + 1) * SLOTS)?;
        fill(&mut self.slots, empty, (buckets + 1) * SLOTS);
        self.align();
        (self.buckets, self.used, self.capacity) = (buckets, stored, capacity);
        Ok(())
    }

    /// Makes room for `more` states beside `stored`. Any others may be dropped.
    pub fn grow(
        &mut self,
        stored: &[T],
        more: usize,
        hasher: &impl BuildHasher,
        meter: &Meter,
    ) -> Result<(), Error> {
        let (buckets, capacity) = self.size_for(stored.len() + more, meter);
        let is_worth_keeping = self.used == stored.len() && (1..buckets).contains(&self.buckets);
        let missing = ((buckets + 1) * SLOTS).saturating_sub(self.slots.len());
        let homeless = if is_worth_keeping && meter.reserve_exact(&mut self.slots, missing).is_ok()
        {
            self.capacity = capacity;
            self.spread(buckets, hasher)
        } else {
            self.renew((stored.len(), more), meter, |slots, empty, len| {
                slots.resize(len, empty)
            })?;
            self.whole()
                .map(|mut table| table.refill(stored, hasher))
                .unwrap_or_default()
        };
        self.insert_all(&homeless, hasher);
        Ok(())
    }

    /// Widens the table in place, and returns the few states that are left out. Buckets are in the order
    /// of their keys, so each state moves up, and one sweep from the top does it.
    fn spread(&mut self, buckets: usize, hasher: &impl BuildHasher) -> Vec<T> {
        let mut homeless = Vec::new();
        let Some(empty) = self.empty.clone() else {
            return homeless;
        };
        let mut old = self.skipped..self.skipped + self.buckets * SLOTS;
        self.slots.resize((buckets + 1) * SLOTS, empty.clone());
        self.align();
        let growth = buckets / std::mem::replace(&mut self.buckets, buckets);
        while !old.is_empty() {
            let from = old.end.saturating_sub(64).max(old.start);
            // The processor does not foresee a sweep that goes down in upward steps.
            let (soon, line) = (from.saturating_sub(512), 64 / size_of::<T>().clamp(1, 64));
            (soon..soon + 64)
                .step_by(line)
                .for_each(|at| prefetch(self.slots.as_ptr(), at));
            (soon * growth..(soon + 64) * growth)
                .step_by(line)
                .for_each(|at| prefetch(self.slots.as_ptr(), at));
            let slots = &mut self.slots[from..std::mem::replace(&mut old.end, from)];
            let occupied = verdicts(slots.iter(), |slot| *slot != empty);
            let mut moving: [T; 64] = std::array::from_fn(|_| empty.clone());
            moving[..slots.len()].swap_with_slice(slots);
            let first = from.saturating_sub(self.skipped).div_ceil(SLOTS);
            let done = &mut self.slots[self.skipped..].as_chunks_mut().0[first..buckets];
            let mut done = Part {
                buckets: done,
                first,
                total: buckets,
                empty: empty.clone(),
            };
            for state in ones(occupied).map(|at| &moving[at as usize]) {
                if done.try_insert(hash_key(hasher, state), state).is_none() {
                    homeless.push(state.clone());
                }
            }
        }
        homeless
    }

    pub fn insert_all(&mut self, states: &[T], hasher: &impl BuildHasher) {
        if let Some(mut table) = self.whole() {
            states
                .iter()
                .for_each(|state| _ = table.insert(hash_key(hasher, state), state));
        }
    }
}

/// A run of buckets that one thread may write.
pub struct Part<'a, T> {
    buckets: &'a mut [Bucket<T>],
    first: usize,
    total: usize,
    empty: T,
}

impl<T: Clone + Eq + Hash> Part<'_, T> {
    /// A key's first bucket, which may lie outside this part.
    #[inline(always)]
    fn home(&self, key: u64) -> usize {
        scale(key, self.total).wrapping_sub(self.first)
    }

    /// Whether `state` is new, or `None` if it belongs outside this part.
    #[inline(always)]
    pub fn try_insert(&mut self, key: u64, state: &T) -> Option<bool> {
        self.insert_from(self.home(key), state)
    }

    /// Whether `state` is new. Only for the whole table.
    #[inline(always)]
    pub fn insert(&mut self, key: u64, state: &T) -> bool {
        self.try_insert(key, state)
            .or_else(|| self.insert_from(0, state))
            .unwrap_or(true)
    }

    #[inline(always)]
    fn insert_from(&mut self, mut at: usize, state: &T) -> Option<bool> {
        loop {
            let bucket = self.buckets.get_mut(at)?;
            // As a sum, since the compiler would give each `||` a branch that cannot be predicted.
            let copies: u32 = bucket.iter().map(|slot| u32::from(slot == state)).sum();
            match 2 * copies + u32::from(bucket[SLOTS - 1] == self.empty) {
                0 => at += 1,
                1 => {
                    // Shifting the others along spares the search for the first empty slot.
                    let [a, b, c, _] = bucket.clone();
                    *bucket = [state.clone(), a, b, c];
                    return Some(true);
                }
                _ => return Some(false),
            }
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.buckets.as_ptr(), self.home(key));
    }

    /// Prefetches the next bucket, if the key's own is full.
    #[inline(always)]
    pub fn prefetch_overflow(&self, key: u64) {
        if let Some(bucket) = self.buckets.get(self.home(key)) {
            prefetch(
                self.buckets.as_ptr(),
                self.home(key) + usize::from(bucket[SLOTS - 1] != self.empty),
            );
        }
    }

    /// Inserts those of `states` that start in this part. Returns the ones that ran past its end.
    pub fn refill(&mut self, states: &[T], hasher: &impl BuildHasher) -> Vec<T> {
        let (mut mine, mut homeless) = (SmallVec::<[_; 1024]>::new(), Vec::new());
        for states in states.chunks(1024) {
            for states in states.chunks(64) {
                let is_mine = |state| self.home(hash_key(hasher, state)) < self.buckets.len();
                let chosen = ones(verdicts(states.iter(), is_mine)).map(|at| &states[at as usize]);
                mine.extend(chosen.map(|state| (hash_key(hasher, state), state)));
            }
            let mut ahead = mine.iter().map(|&(key, _)| key);
            ahead
                .by_ref()
                .take(LOOKAHEAD)
                .for_each(|key| self.prefetch(key));
            for &(key, state) in &mine {
                ahead.next().inspect(|&key| self.prefetch(key));
                if self.try_insert(key, state).is_none() {
                    homeless.push(state.clone());
                }
            }
            mine.clear();
        }
        homeless
    }
}
