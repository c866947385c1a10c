//! The states that a breadth-first search has found: a list in order of discovery, which is also the
//! queue, and a set that recognises them.

use std::hash::{BuildHasher, Hash};
use std::mem::needs_drop;

use super::batch::{Batch, hash_key};
use super::bitset::Bitset;
use super::indexed::{Index, prefetch_heap};
use super::inline::InlineSet;
use super::meter::{Meter, bytes};
use super::parents::Parents;
use crate::Error;

const FEW_MOVES: usize = 4;

#[derive(Debug)]
pub(super) enum Set<T> {
    Inline(InlineSet<T>),
    Indexed(Index),
    Dense(Bitset),
}

#[derive(Debug)]
pub struct Visited<T> {
    pub states: Vec<T>,
    /// How many states have been dropped from the front of `states`.
    pub forgotten: u64,
    pub parents: Parents,
    pub(super) keeps_parents: bool,
    pub(super) set: Set<T>,
}

impl<T> Default for Visited<T> {
    fn default() -> Self {
        let (states, parents) = Default::default();
        Self {
            states,
            forgotten: 0,
            parents,
            keeps_parents: false,
            set: Set::hashed(),
        }
    }
}

/// Whether states are cheap enough to copy about.
pub(super) const fn is_small<T>() -> bool {
    size_of::<T>() <= 16 && !needs_drop::<T>()
}

impl<T> Set<T> {
    fn hashed() -> Self {
        match is_small::<T>() {
            true => Self::Inline(InlineSet::default()),
            false => Self::Indexed(Index::default()),
        }
    }
}

/// Whether the state that was found `position`th is still listed, and is `state`.
#[inline]
fn is_at<T: Eq>(states: &[T], forgotten: u64, position: usize, state: &T) -> bool {
    states.get(position.wrapping_sub(forgotten as usize)) == Some(state)
}

impl<T: Clone + Eq + Hash> Visited<T> {
    pub fn bytes(&self) -> u64 {
        let set = match &self.set {
            Set::Inline(set) => set.bytes(),
            Set::Indexed(index) => index.bytes(),
            Set::Dense(bits) => bits.bytes(),
        };
        set + bytes(&self.states) + self.parents.bytes()
    }

    pub fn found(&self) -> u64 {
        self.forgotten + self.states.len() as u64
    }

    /// Forgets every state, and keeps the buffers. With `rank`, a dense set is wiped state by state
    /// where that is cheaper than a new one.
    pub fn clear(&mut self, rank: Option<&dyn Fn(&T) -> u64>) {
        match (&mut self.set, rank) {
            (Set::Inline(set), _) => set.clear(),
            (Set::Indexed(index), _) => index.clear(),
            (Set::Dense(bits), Some(_))
                if bits.word_count() as u64 / 8 <= self.forgotten + self.states.len() as u64 =>
            {
                (0..bits.word_count()).for_each(|at| bits.set_word(at, 0));
            }
            (Set::Dense(bits), Some(rank)) if self.forgotten == 0 => {
                self.states
                    .iter()
                    .for_each(|state| bits.set_word((rank(state) / 64) as usize, 0));
            }
            (Set::Dense(_), _) => self.set = Set::hashed(),
        }
        self.states.clear();
        self.parents.clear();
        self.forgotten = 0;
    }

    /// Readies a cleared store: dense if there is a `rank_count`, and hashed otherwise.
    pub fn begin(
        &mut self,
        rank_count: Option<u64>,
        parents: bool,
        meter: &Meter,
    ) -> Result<(), Error> {
        self.keeps_parents = parents;
        let fits = match (&self.set, rank_count) {
            (Set::Dense(bits), Some(count)) => bits.word_count() as u64 == count.div_ceil(64),
            (Set::Dense(_), None) | (_, Some(_)) => false,
            (_, None) => true,
        };
        if !fits {
            self.drop_set(meter);
            if let Some(count) = rank_count {
                self.set = Set::Dense(Bitset::new(count, meter)?);
            }
        }
        Ok(())
    }

    /// Frees the set, when only the list is still needed.
    pub fn drop_set(&mut self, meter: &Meter) {
        let before = self.bytes();
        self.set = Set::hashed();
        meter.give_back(before - self.bytes());
    }

    /// Drops the oldest `count` states. A hashed set may or may not go on recognising them.
    pub fn forget(&mut self, count: usize) {
        self.states.drain(..count);
        self.forgotten += count as u64;
    }

    /// Keeps the candidates that may be new. It only reads, so threads can do it side by side.
    pub fn screen(&self, batch: &mut Batch<T>) {
        match &self.set {
            Set::Inline(set) => set.screen(batch),
            Set::Dense(bits) => bits.select(batch, false),
            Set::Indexed(_) => self.select(batch, false),
        }
    }

    /// Keeps exactly the candidates that are `known`, or exactly those that are not.
    pub fn select(&self, batch: &mut Batch<T>, known: bool) {
        match &self.set {
            Set::Inline(set) => set.select(batch, known),
            Set::Indexed(index) => {
                let (states, forgotten) = (&self.states[..], self.forgotten);
                index.prefetch_all(&batch.keys, states, forgotten as usize);
                if needs_drop::<T>() {
                    let guesses = batch
                        .keys
                        .iter()
                        .map(|&key| index.guess(key).wrapping_sub(forgotten as usize));
                    guesses
                        .filter_map(|at| states.get(at))
                        .for_each(prefetch_heap);
                }
                batch.select(|key, state| {
                    index
                        .probe(key, |at| is_at(states, forgotten, at, state))
                        .is_ok()
                        == known
                });
            }
            Set::Dense(bits) => bits.select(batch, known),
        }
    }

    /// Adds the batch's new states, whose parents count from `first_parent`. After an error nothing
    /// has changed, and the same batch can be offered again.
    pub fn add(
        &mut self,
        batch: &mut Batch<T>,
        first_parent: usize,
        hasher: &impl BuildHasher,
        heap_bytes: impl Fn(&T) -> usize,
        meter: &Meter,
    ) -> Result<(), Error> {
        // Screening pays where several probes miss the cache, or where many moves make most candidates duplicates.
        let screens = batch.has_more_moves_than(FEW_MOVES)
            || match &self.set {
                Set::Inline(set) => !set.is_cached() && batch.candidates().len() > FEW_MOVES,
                Set::Indexed(_) => true,
                Set::Dense(_) => needs_drop::<T>(),
            };
        if screens {
            self.screen(batch);
        }
        let most = if screens {
            batch.kept.len()
        } else {
            batch.candidates().len()
        };
        self.reserve(most, hasher, meter)?;
        let mut is_marker = false;
        if let Set::Inline(set) = &mut self.set
            && !set.has_room(most)
        {
            if let Some(first) = batch
                .states()
                .next()
                .filter(|_| self.forgotten == 0 && self.states.is_empty())
            {
                set.mark_empty_with(first.clone());
                is_marker = true;
            }
            set.grow(&self.states, most, hasher, meter)?;
        }
        let heap = kept_heap(batch, &heap_bytes);
        if heap > 0 {
            meter.take(heap)?;
        }
        match &mut self.set {
            Set::Inline(set) if !screens => set.claim_all(batch),
            Set::Dense(set) if !screens => set.claim_all(batch),
            _ => self.claim(batch),
        }
        if heap > 0 {
            meter.give_back(heap.saturating_sub(kept_heap(batch, &heap_bytes)));
        }
        if is_marker {
            // The set takes its mark for a duplicate.
            batch.kept.insert(0, 0);
        }
        self.append(batch, first_parent);
        Ok(())
    }

    /// Makes room for `more` states everywhere but in an inline set.
    #[inline]
    pub(super) fn reserve(
        &mut self,
        more: usize,
        hasher: &impl BuildHasher,
        meter: &Meter,
    ) -> Result<(), Error> {
        if let Set::Indexed(index) = &mut self.set {
            index.reserve(
                (&self.states, self.forgotten as usize),
                more,
                |state| hash_key(hasher, state),
                meter,
            )?;
        }
        if self.keeps_parents {
            self.parents.reserve(more, meter)?;
        }
        meter.reserve(&mut self.states, more)
    }

    /// Puts the kept candidates in the set, and keeps only the new ones.
    pub(super) fn claim(&mut self, batch: &mut Batch<T>) {
        let (states, forgotten, found) = (&self.states[..], self.forgotten, self.found() as usize);
        match &mut self.set {
            Set::Inline(set) => set.claim(batch),
            Set::Indexed(index) => batch.narrow_in_turn(|key, state, earlier| {
                let is_it = |at: usize| match at.checked_sub(found) {
                    Some(position) => earlier.get(position) == state,
                    None => is_at(states, forgotten, at, state),
                };
                index
                    .probe(key, is_it)
                    .map_err(|slot| index.fill(slot, key, found + earlier.count()))
                    .is_err()
            }),
            Set::Dense(bits) => bits.claim(batch),
        }
    }

    /// Lists the kept candidates, which are in the set already.
    pub(super) fn append(&mut self, batch: &mut Batch<T>, first_parent: usize) {
        if let Set::Inline(set) = &mut self.set {
            set.count_in(batch.kept.len());
        }
        if self.keeps_parents {
            self.parents
                .extend(batch.kept_parents().map(|parent| first_parent + parent));
        }
        batch.take_kept(&mut self.states, |state, _| state);
    }
}

/// The heap that the kept candidates own.
pub(super) fn kept_heap<T: Clone + Eq + Hash>(
    batch: &Batch<T>,
    heap_bytes: impl Fn(&T) -> usize,
) -> u64 {
    if needs_drop::<T>() {
        batch
            .kept_states()
            .map(|state| heap_bytes(state) as u64)
            .sum()
    } else {
        0
    }
}
