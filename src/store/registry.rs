//! A state registry: it numbers distinct states, and keeps a record for each.

use std::borrow::Borrow;
use std::hash::Hash;
use std::mem::{needs_drop, take};

use super::budget::{Budget, bytes};
use super::clearing::{STEP_STATES, STEP_WORDS, drop_in_steps};
use super::hashing::{Hashing, check_rank};
use super::index::{CACHED_SLOTS, Index, Vacancy, check_positions, is_at};
use super::raw::prefetch;
use super::sizing::{Demand, MOST_ROOM};
use super::strides::may_fit;
use crate::error::Error;
use crate::limits::Deadline;

/// Where the keys of states come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keys {
    /// The registry makes them, by strides or by the default hasher.
    Own,
    /// The caller's `key_of` gives a hash.
    Hashes,
    /// The caller's `key_of` gives a rank below this count.
    Ranks(u64),
}

/// The result of a lookup.
#[derive(Clone, Copy, Debug)]
pub enum Slot {
    Occupied(u32),
    Vacant(Vacancy),
}

/// Records of the type `N`, each with a state of its own, numbered in the order of their
/// insertion. Methods that take `key_of` call it as their [`Keys`] say.
#[derive(Debug)]
pub struct Registry<N> {
    records: Vec<N>,
    keys: Keys,
    index: Index,
    /// For each rank, its record's number plus one, or 0.
    by_rank: Vec<u32>,
    /// What `clear` has deferred: records to drop, and how much of `by_rank` to wipe.
    stale_records: Vec<N>,
    stale_ranks: usize,
}

impl<N> Default for Registry<N> {
    fn default() -> Self {
        Self {
            records: Vec::new(),
            keys: Keys::Own,
            index: Index::default(),
            by_rank: Vec::new(),
            stale_records: Vec::new(),
            stale_ranks: 0,
        }
    }
}

impl<N> Registry<N> {
    pub fn records(&self) -> &[N] {
        &self.records
    }

    /// Each record must keep its state, or get an equal one.
    pub fn records_mut(&mut self) -> &mut [N] {
        &mut self.records
    }

    pub fn bytes(&self) -> u64 {
        let records = bytes(&self.records) + bytes(&self.stale_records);
        records + self.index.bytes() + bytes(&self.by_rank)
    }

    fn is_dense(&self) -> bool {
        matches!(self.keys, Keys::Ranks(_))
    }

    /// Whether lookups wait on memory, so that it pays to prefetch them.
    pub fn is_past_cache(&self) -> bool {
        self.index.size() > CACHED_SLOTS && self.index.strides().is_none()
    }

    pub fn prefetch_record(&self, number: u32) {
        prefetch(self.records.as_ptr(), number as usize);
    }

    /// Forgets every record, and keeps the buffers. Long work is left to `finish_clearing`. A sparsely
    /// filled table by rank is kept only with `rank_of` to wipe it.
    pub fn clear(&mut self, rank_of: Option<&dyn Fn(&N) -> u64>) {
        if self.is_dense() && !self.records.is_empty() {
            self.wipe_ranks(rank_of);
        }
        self.index.clear();
        if needs_drop::<N>() && self.records.len() > STEP_STATES {
            self.stale_records = take(&mut self.records);
        }
        self.records.clear();
    }

    fn wipe_ranks(&mut self, rank_of: Option<&dyn Fn(&N) -> u64>) {
        // Wiping one rank costs a cache line, which holds 16.
        if self.by_rank.len() / 16 <= self.records.len() {
            self.stale_ranks = self.by_rank.len();
            return;
        }
        // The table is taken out first, so that a panic in `rank_of` leaves none half wiped.
        let mut by_rank = take(&mut self.by_rank);
        if let Some(rank_of) = rank_of {
            for record in &self.records {
                by_rank[rank_of(record) as usize] = 0;
            }
            self.by_rank = by_rank;
        }
    }

    /// Does what `clear` has deferred, until `deadline` passes.
    pub fn finish_clearing(&mut self, deadline: &Deadline<'_>) -> Result<(), Error> {
        if !self.stale_records.is_empty() {
            drop_in_steps(&mut self.stale_records, deadline)?;
            self.records = take(&mut self.stale_records);
        }
        while self.stale_ranks > 0 {
            let first = self.stale_ranks.saturating_sub(STEP_WORDS);
            self.by_rank[first..self.stale_ranks].fill(0);
            self.stale_ranks = first;
            if first > 0 {
                deadline.check()?;
            }
        }
        Ok(())
    }

    /// Readies a cleared registry. After a limit this can be called again.
    pub fn begin(&mut self, keys: Keys, budget: Budget<'_>) -> Result<(), Error> {
        debug_assert!(self.records.is_empty());
        self.finish_clearing(budget.deadline)?;
        match keys {
            Keys::Ranks(count) if count == self.by_rank.len() as u64 => {}
            Keys::Ranks(count) => {
                budget.memory.release(take(&mut self.index).bytes());
                budget.memory.free(&mut self.by_rank);
                self.by_rank = budget.memory.for_ranks(count, count)?;
            }
            Keys::Own | Keys::Hashes => budget.memory.free(&mut self.by_rank),
        }
        self.keys = keys;
        Ok(())
    }

    /// Makes room for at least `demand.more` records, and returns for how many. The index is rebuilt in
    /// steps, and after a limit no lookup works until this has been called again.
    pub fn make_room<T: Hash>(
        &mut self,
        demand: Demand,
        key_of: &dyn Fn(&T) -> u64,
        budget: Budget<'_>,
    ) -> Result<usize, Error>
    where
        N: Borrow<T>,
    {
        let len = self.records.len();
        check_positions(len + demand.more)?;
        let mut capacity = u32::MAX as usize - 1;
        if !self.is_dense() {
            self.grow_index(demand, key_of, budget)?;
            capacity = self.index.capacity();
        }
        let more = demand.of_list(&self.records);
        budget.memory.reserve(&mut self.records, more)?;
        let room = capacity.min(self.records.capacity()) - len;
        Ok(room.min(MOST_ROOM).max(demand.more))
    }

    fn grow_index<T: Hash>(
        &mut self,
        demand: Demand,
        key_of: &dyn Fn(&T) -> u64,
        budget: Budget<'_>,
    ) -> Result<(), Error>
    where
        N: Borrow<T>,
    {
        let has_own_keys = self.keys == Keys::Own;
        let hash = |state: &T| match has_own_keys {
            true => Hashing::default().key(state),
            false => key_of(state),
        };
        // An empty index has no capacity, and must be built even if nothing more is needed.
        let needed = (self.records.len() + demand.more).max(1);
        let index = &mut self.index;
        loop {
            if index.must_drop_strides(demand) || index.capacity() < needed {
                let memory = budget.memory;
                let shape = index.next_shape(&self.records, demand, has_own_keys, memory);
                index.renew(shape, memory)?;
            }
            if index.rebuild_step(&self.records, hash) && !index.must_drop_strides(demand) {
                return Ok(());
            }
            budget.deadline.check()?;
        }
    }

    /// The key of `state`. It holds until the next `make_room`.
    #[inline(always)]
    pub fn key<T: Hash>(&self, state: &T, key_of: impl FnOnce(&T) -> u64) -> u64 {
        match self.index.strides() {
            Some(strides) if may_fit::<T>() => strides.key(state),
            _ if self.keys == Keys::Own => Hashing::default().key(state),
            _ => key_of(state),
        }
    }

    /// The record of `state`, or else the place for [`insert`](Self::insert).
    #[inline(always)]
    pub fn lookup<T: Eq>(&mut self, key: u64, state: &T) -> Result<(Slot, Option<&N>), Error>
    where
        N: Borrow<T>,
    {
        if let Keys::Ranks(count) = self.keys {
            let slot = check_rank(key, count)? as usize;
            let number = self.by_rank[slot].wrapping_sub(1);
            return Ok(match self.records.get(number as usize) {
                None => (Slot::Vacant(Vacancy { slot, tag: 0 }), None),
                record => (Slot::Occupied(number), record),
            });
        }
        let is_it = |at| is_at(&self.records, at, state);
        Ok(match self.index.writer().probe(key, is_it) {
            Ok(number) => (Slot::Occupied(number as u32), Some(&self.records[number])),
            Err(vacancy) => (Slot::Vacant(vacancy), None),
        })
    }

    /// Adds a record for whose state `lookup` has just given `vacancy`. There must be room.
    #[inline(always)]
    pub fn insert(&mut self, vacancy: Vacancy, record: N) -> u32 {
        let number = self.records.len();
        debug_assert!(number < self.records.capacity());
        self.records.push(record);
        if self.is_dense() {
            self.by_rank[vacancy.slot] = number as u32 + 1;
        } else {
            self.index.writer().fill(vacancy, number);
        }
        number as u32
    }

    /// The number of the record of `state`, which may come from outside the space.
    #[inline]
    pub fn find<T: Eq>(&self, key: u64, state: &T) -> Option<u32>
    where
        N: Borrow<T>,
    {
        let is_it = |at| is_at(&self.records, at, state);
        let number = if self.is_dense() {
            let entry = *self.by_rank.get(usize::try_from(key).ok()?)?;
            Some((entry as usize).wrapping_sub(1)).filter(|&at| is_it(at))
        } else {
            self.index.find(key, is_it)
        };
        number.map(|number| number as u32)
    }

    /// Starts loading the slots and records that lookups of `keys` will read. The registry must not be dense.
    pub fn prefetch(&self, keys: &[u64]) {
        self.index.prefetch_items(keys, &self.records);
    }

    /// The record that `key` most likely leads to, found without a branch. It may be any other. The
    /// registry must not be empty.
    #[cfg(feature = "rayon")]
    #[inline]
    pub fn guess(&self, key: u64) -> &N {
        let len = self.records.len();
        let number = if self.is_dense() {
            let entry = self.by_rank.get(key as usize);
            entry.map_or(0, |entry| entry.wrapping_sub(1) as usize)
        } else {
            self.index.guess(key, len)
        };
        &self.records[number.min(len - 1)]
    }
}
