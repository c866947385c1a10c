//! Batched expansion, for tables that are past the cache: a whole batch is looked up at once, so that its
//! cache misses overlap.

use std::hash::{BuildHasher, Hash};
use std::mem::needs_drop;

use super::batch::{Batch, LOOKAHEAD};
use super::budget::{Budget, MemoryBudget};
use super::hashing::Hashing;
use super::index::{FEW_KEYS, is_at};
use super::raw::prefetch;
use super::sizing::Demand;
use super::visited::{TableKind, VisitedSet, is_small};
use crate::error::Error;

impl<T: Clone + Eq + Hash> VisitedSet<T> {
    /// Gives each candidate its key, unless the store is dense: then it has its rank already.
    pub fn hash_keys(&self, batch: &mut Batch<T>, hashing: &Hashing<impl BuildHasher>) {
        if !self.is_dense() {
            batch.set_keys(|state| {
                let key = self.key(state, hashing);
                // A state that owns heap takes long enough to hash for this load to hide behind it.
                if needs_drop::<T>() {
                    self.index.prefetch(key);
                }
                key
            });
        }
    }

    /// Starts loading the slots of `keys`, and then the states to which they seem to lead.
    fn prefetch(&self, keys: &[u64]) {
        match self.kind {
            TableKind::Index => self.index.prefetch_items(keys, &self.list),
            TableKind::Inline => keys.iter().for_each(|&key| self.inline.prefetch(key)),
            TableKind::Bits => {}
        }
    }

    /// The first of `states` that is in the store.
    pub fn first_known(&self, states: &[T], key_of: impl Fn(&T) -> u64) -> Option<usize> {
        if states.len() < FEW_KEYS {
            return states
                .iter()
                .position(|state| self.contains(key_of(state), state));
        }
        let mut keys = [0; LOOKAHEAD];
        for (chunk, states) in states.chunks(LOOKAHEAD).enumerate() {
            for (key, state) in keys.iter_mut().zip(states) {
                *key = key_of(state);
            }
            self.prefetch(&keys[..states.len()]);
            let mut pairs = keys.iter().zip(states);
            if let Some(at) = pairs.position(|(&key, state)| self.contains(key, state)) {
                return Some(chunk * LOOKAHEAD + at);
            }
        }
        None
    }

    /// Adds the position of each candidate to `positions`, which has room, and says whether all
    /// have one. Only for a store that knows positions.
    pub fn locate(&self, batch: &Batch<T>, positions: &mut Vec<u32>) -> bool {
        let list = &self.list[..];
        let keys = batch.keys();
        for &key in keys {
            self.index.prefetch(key);
        }
        // The tags alone nearly always lead to the right state, so its load can begin early.
        let first = positions.len();
        positions.extend(keys.iter().map(|&key| {
            let guess = self.index.find(key, |at| at < list.len()).unwrap_or(0);
            prefetch(list.as_ptr(), guess);
            guess as u32
        }));
        let guesses = positions[first..].iter_mut();
        for ((guess, state), &key) in guesses.zip(batch.states()).zip(keys) {
            if !is_at(list, *guess as usize, state) {
                let Some(position) = self.position(key, state) else {
                    return false;
                };
                *guess = position as u32;
            }
        }
        true
    }

    /// Keeps the candidates that may be new. It only reads, so threads can do it in parallel.
    pub fn filter(&self, batch: &mut Batch<T>) {
        match self.kind {
            TableKind::Inline if is_small::<T>() => self.inline.filter(batch),
            TableKind::Bits => self.bits.filter(batch),
            _ => {
                self.index.prefetch_items(batch.keys(), &self.list);
                batch.select(|key, state| self.position(key, state).is_none());
            }
        }
    }

    /// Keeps the candidates that may be new, and makes room for them. After an error the same batch
    /// can be passed again.
    pub fn prepare(
        &mut self,
        batch: &mut Batch<T>,
        width: usize,
        hashing: &Hashing<impl BuildHasher>,
        budget: Budget<'_>,
    ) -> Result<(), Error> {
        self.make_room(Demand { more: 0, width }, hashing, budget)?;
        self.hash_keys(batch, hashing);
        self.filter(batch);
        let more = batch.kept_count();
        if self.make_room(Demand { more, width }, hashing, budget)? {
            self.hash_keys(batch, hashing);
        }
        Ok(())
    }

    /// Enters a prepared batch in the table, and keeps only its new candidates. The caller stores
    /// those with [`append`](VisitedSet::append) before anything else.
    pub fn claim(&mut self, batch: &mut Batch<T>) {
        match self.kind {
            TableKind::Inline if is_small::<T>() => self.inline.claim(batch),
            TableKind::Bits => self.bits.claim(batch),
            _ => self.claim_by_index(batch),
        }
    }

    /// Like `claim`, and counts the heap that the new candidates own.
    pub fn claim_paying(
        &mut self,
        batch: &mut Batch<T>,
        heap_of: impl Fn(&T) -> u64,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        // A claim cannot be undone, so all that may be new is paid for first.
        let most: u64 = batch.kept_states().map(&heap_of).sum();
        if most == 0 {
            self.claim(batch);
            return Ok(());
        }
        memory.charge(most)?;
        self.claim(batch);
        memory.release(most.saturating_sub(batch.kept_states().map(heap_of).sum()));
        Ok(())
    }

    fn claim_by_index(&mut self, batch: &mut Batch<T>) {
        let list = &self.list[..];
        let mut index = self.index.writer();
        batch.narrow_in_order(|key, state, earlier| {
            // Positions past the list are those of the candidates that are claimed so far.
            let is_it = |at: usize| match at.checked_sub(list.len()) {
                Some(claimed) => earlier.get(claimed) == Some(state),
                None => is_at(list, at, state),
            };
            let Err(vacancy) = index.probe(key, is_it) else {
                return false;
            };
            index.fill(vacancy, list.len() + earlier.count());
            true
        });
    }

    /// Moves the claimed candidates to the list.
    pub fn append(&mut self, batch: &mut Batch<T>) {
        debug_assert!(self.list.len() + batch.kept_count() < self.ceiling);
        batch.take_kept(&mut self.list, |state, _| state);
    }
}
