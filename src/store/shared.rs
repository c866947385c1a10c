//! Adding many threads' successors to one store, with no lock and no shared counter.
//!
//! Each key has one owner, and each owner goes through the shards in order. The first copy of a state
//! thus wins, and the store ends up exactly as one thread would leave it.

use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;

use super::batch::{Batch, Candidate};
use super::budget::{Budget, MemoryBudget};
use super::hashing::{Hashing, mix, scale};
use super::inline::{STEP_SLOTS, STEP_STATES};
use super::parents::Parents;
use super::sizing::Demand;
use super::visited::{TableKind, VisitedSet, is_small};
use crate::bits::retain;
use crate::error::Error;

/// Marks an insertion whose state was known already.
const DUPLICATE: u32 = 1 << 31;
const MOST_RECENT: usize = 8192;
/// A shard stops once its survivors take this much, so that wide spaces need no more memory.
const SHARD_BYTES: u64 = 1 << 20;

/// A survivor's key, and its place among the survivors.
type Insertion = (u64, AtomicU32);

/// The successors of one stretch of the list that have passed the filter.
#[derive(Debug)]
pub struct ShardBuffer<T> {
    /// The position of the stretch's first state, and how many have been expanded.
    first_parent: usize,
    parent_count: usize,
    /// Some recent survivors, each in a slot that its key picks: the key's low bits, and its place.
    recent_places: Vec<(u32, u32)>,
    survivors: Batch<T>,
    /// The heap that the survivors own.
    heap: u64,
    /// The survivors again, by owner.
    insertions: Vec<Vec<Insertion>>,
}

impl<T: Clone> ShardBuffer<T> {
    pub fn new(owners: usize) -> Self {
        Self {
            first_parent: 0,
            parent_count: 0,
            recent_places: Vec::new(),
            survivors: Batch::default(),
            heap: 0,
            insertions: (0..owners).map(|_| Vec::new()).collect(),
        }
    }

    /// Starts a stretch at this position. The last one must have been added.
    pub fn begin(&mut self, first_parent: usize) {
        debug_assert_eq!(self.survivors.kept_count(), 0);
        self.first_parent = first_parent;
        self.parent_count = 0;
        self.heap = 0;
    }

    /// The position of the next state to expand.
    pub fn next_parent(&self) -> usize {
        self.first_parent + self.parent_count
    }

    fn load(&self) -> u64 {
        (self.survivors.kept_count() * size_of::<Candidate<T>>()) as u64 + self.heap
    }

    pub fn is_full(&self) -> bool {
        self.load() >= SHARD_BYTES
    }

    /// How long a stretch like this one would fill two thirds of a shard.
    pub fn fitting_length(&self) -> Option<u64> {
        let length = self.parent_count as u64 * SHARD_BYTES / 3 * 2 / self.load().max(1);
        (self.parent_count > 0).then_some(length)
    }

    fn drop_duplicates(&mut self) {
        let kept = self.survivors.kept_mut();
        for insertions in &mut self.insertions {
            for (_, place) in insertions.drain(..) {
                let place = place.into_inner();
                kept[(place & !DUPLICATE) as usize] = place;
            }
        }
        retain(kept, |place| place & DUPLICATE == 0);
    }
}

impl<T: Clone + Eq> ShardBuffer<T> {
    /// Narrows `batch` to the candidates that have no recent copy in this shard. The others would
    /// wait for the one thread that fills the index, and be freed by a thread that did not allocate them.
    fn skip_own_survivors(
        &mut self,
        batch: &mut Batch<T>,
        wanted: usize,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        if self.recent_places.len() < wanted {
            memory.renew(&mut self.recent_places, wanted)?;
            self.recent_places.resize(wanted, (0, 0));
        }
        let recent = &mut self.recent_places[..];
        let survivors = &self.survivors;
        let count = survivors.kept_count();
        batch.narrow_in_order(|key, state, earlier| {
            let (tag, place) = &mut recent[scale(mix(key), recent.len())];
            // A place from an earlier stretch does no harm, since the states are compared.
            let other = match (*place as usize).checked_sub(count) {
                Some(nth) => earlier.get(nth),
                None => survivors.kept_state(*place as usize),
            };
            if *tag == key as u32 && other == Some(state) {
                return false;
            }
            *tag = key as u32;
            *place = (count + earlier.count()) as u32;
            true
        });
        Ok(())
    }
}

#[inline]
fn mark(place: &AtomicU32, is_new: bool) {
    let mark = if is_new { 0 } else { DUPLICATE };
    place.store(place.load(Relaxed) | mark, Relaxed);
}

impl<T: Clone + Eq + Hash + Send + Sync> VisitedSet<T> {
    /// Moves those of `batch` that may be new to the shard. They come from its next `expanded`
    /// states, of which about `waiting` are left.
    pub fn collect_survivors(
        &self,
        batch: &mut Batch<T>,
        expanded: usize,
        waiting: usize,
        shard: &mut ShardBuffer<T>,
        heap_of: impl Fn(&T) -> u64,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        self.filter(batch);
        // Nothing may fail between a state's entry in `recent` and its place among the survivors.
        shard.survivors.reserve(batch.kept_count(), memory)?;
        let wanted = MOST_RECENT.min(4 * waiting);
        // The store knows nothing of this round yet, and neighbours in the list share many successors.
        if !is_small::<T>() {
            shard.skip_own_survivors(batch, wanted, memory)?;
        }
        let heap = batch.kept_states().map(heap_of).sum();
        if heap > 0 {
            memory.charge(heap)?;
            shard.heap += heap;
        }
        shard.survivors.absorb(batch, shard.parent_count as u32);
        shard.parent_count += expanded;
        Ok(())
    }

    /// Sorts a shard's survivors by owner.
    pub fn route(&self, shard: &mut ShardBuffer<T>, memory: &MemoryBudget) -> Result<(), Error> {
        for insertions in &mut shard.insertions {
            insertions.clear();
        }
        // An index needs each state's final position, so it is filled on one thread.
        if self.kind == TableKind::Index {
            return Ok(());
        }
        let owners = shard.insertions.len();
        let is_dense = self.is_dense();
        for (at, &key) in (0..).zip(shard.survivors.keys()) {
            // Ranks are dealt out by cache line, since a layer's ranks may lie close together.
            let spread = if is_dense { mix(key / 512) } else { key };
            let insertions = &mut shard.insertions[scale(spread, owners)];
            memory.push(insertions, (key, AtomicU32::new(at)))?;
        }
        Ok(())
    }

    /// Adds the new states of routed shards. After an error the same shards can be passed again.
    pub fn add_shards(
        &mut self,
        shards: &mut [&mut ShardBuffer<T>],
        mut parents: Option<&mut Parents>,
        hashing: &Hashing<impl BuildHasher + Sync>,
        heap_of: impl Fn(&T) -> u64,
        budget: Budget<'_>,
    ) -> Result<(), Error> {
        let owners = shards.first().map_or(1, |shard| shard.insertions.len());
        let more = shards
            .iter()
            .map(|shard| shard.survivors.kept_count())
            .sum();
        if is_small::<T>() && self.kind == TableKind::Inline {
            self.grow_inline_in_parallel(more, owners, hashing, budget)?;
        }
        let width = usize::MAX;
        self.make_room(Demand { more, width }, hashing, budget)?;
        if let Some(parents) = &mut parents {
            parents.reserve(self.list.len() + more, budget.memory)?;
        }

        match self.kind {
            TableKind::Inline if is_small::<T>() => self.insert_inline(shards, owners),
            TableKind::Bits => (0..owners).into_par_iter().for_each(|owner| {
                for (rank, place) in shards.iter().flat_map(|shard| &shard.insertions[owner]) {
                    mark(place, self.bits.insert(*rank));
                }
            }),
            _ => {}
        }
        shards
            .par_iter_mut()
            .for_each(|shard| shard.drop_duplicates());
        for shard in shards {
            if self.kind == TableKind::Index {
                for key in shard.survivors.kept_keys() {
                    self.index.prefetch(key);
                }
                self.claim(&mut shard.survivors);
            }
            let kept: u64 = shard.survivors.kept_states().map(&heap_of).sum();
            budget.memory.release(shard.heap.saturating_sub(kept));
            if let Some(parents) = &mut parents {
                let positions = shard.survivors.kept_parents();
                parents.extend(self.list.len(), positions.map(|at| shard.first_parent + at));
            }
            self.append(&mut shard.survivors);
        }
        Ok(())
    }

    /// Does the steps of `make_room` for an inline set, each on all threads.
    fn grow_inline_in_parallel(
        &mut self,
        more: usize,
        owners: usize,
        hashing: &Hashing<impl BuildHasher + Sync>,
        budget: Budget<'_>,
    ) -> Result<(), Error> {
        let forgotten = self.forgotten();
        let set = &mut self.inline;
        if set.capacity(forgotten) < self.list.len() + more {
            self.ceiling = 0;
            set.renew(&self.list, forgotten, more, budget.memory)?;
        }
        let extend = |slots: &mut Vec<T>, empty, count| {
            slots.par_extend(rayon::iter::repeat_n(empty, count));
        };
        while set.add_blanks(8 * STEP_SLOTS * owners, extend) {
            budget.deadline.check()?;
        }
        while let Some(positions) = set.next_to_refill(8 * STEP_STATES * owners, self.list.len()) {
            let states = &self.list[positions];
            let parts = set.whole().split(owners).into_par_iter();
            let unplaced = parts.flat_map_iter(|mut part| part.refill(states, hashing));
            let unplaced: Vec<T> = unplaced.collect();
            set.whole().insert_all(&unplaced, hashing);
            budget.deadline.check()?;
        }
        Ok(())
    }

    /// Each owner does its insertions in its own part of the set.
    fn insert_inline(&mut self, shards: &[&mut ShardBuffer<T>], owners: usize) {
        let parts = self.inline.whole().split(owners).into_par_iter();
        let outside = parts.enumerate().flat_map_iter(|(owner, mut part)| {
            let mut outside = Vec::new();
            for shard in shards {
                let candidates = shard.survivors.candidates();
                for insertions in shard.insertions[owner].chunks(256) {
                    for &(key, _) in insertions {
                        part.prefetch(key);
                    }
                    for (key, place) in insertions {
                        let state = &candidates[place.load(Relaxed) as usize].state;
                        match part.try_insert(*key, state) {
                            Some(is_new) => mark(place, is_new),
                            None => outside.push((*key, state, place)),
                        }
                    }
                }
            }
            outside
        });
        let outside: Vec<_> = outside.collect();
        let mut table = self.inline.whole();
        for (key, state, place) in outside {
            mark(place, table.insert(key, state));
        }
    }
}
