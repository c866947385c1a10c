//! The visited set, or "store": one list of found states, and a table that finds them.

use std::hash::{BuildHasher, Hash};
use std::mem::needs_drop;

use super::bitset::Bitset;
use super::budget::{MemoryBudget, bytes};
use super::hashing::Hashing;
use super::index::{Index, is_at};
use super::inline::InlineSet;
use super::thresholds::Thresholds;
use crate::error::Error;

/// Which of a store's tables finds its states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TableKind {
    /// Positions by hash. Every hashed store starts this way.
    Index,
    /// Copies of small states by hash, so that a duplicate costs one cache miss and not two.
    Inline,
    /// One bit a rank.
    Bits,
}

/// Distinct states in the order of their discovery.
///
/// A state's *key* is its rank in a dense store, and [`key`](VisitedSet::key) in a hashed one.
#[derive(Debug)]
pub struct VisitedSet<T> {
    pub(super) list: Vec<T>,
    /// How many states have been dropped from the front of the list.
    pub(super) forgotten: u64,
    pub(super) shift: Option<Shift>,
    /// What `clear` has deferred: the old list if its states own heap, and how many words at the
    /// front of `bits` are yet to be wiped.
    pub(super) stale_states: Vec<T>,
    pub(super) stale_words: usize,
    /// The list may grow to just under this length before anything else has to.
    pub(super) ceiling: usize,
    pub(super) kind: TableKind,
    pub(super) index: Index,
    pub(super) inline: InlineSet<T>,
    pub(super) bits: Bitset,
    pub(super) rank_count: u64,
    pub(super) purpose: Purpose,
    pub(super) thresholds: &'static Thresholds,
}

/// What a store must be able to do, beyond telling whether a state is new.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Any,
    /// Tell where a state is.
    Positions,
    /// Take states from many threads, under keys that outlast its growth.
    #[cfg(feature = "rayon")]
    Sharing,
}

impl<T> Default for VisitedSet<T> {
    #[inline]
    fn default() -> Self {
        Self {
            list: Vec::new(),
            forgotten: 0,
            shift: None,
            stale_states: Vec::new(),
            stale_words: 0,
            ceiling: 0,
            kind: TableKind::Index,
            index: Index::default(),
            inline: InlineSet::default(),
            bits: Bitset::default(),
            rank_count: 0,
            purpose: Purpose::Any,
            thresholds: &Thresholds::TUNED,
        }
    }
}

/// How far a `forget` has come: of the states that stay, so many are at the front by now.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shift {
    pub(super) staying: usize,
    pub(super) moved: usize,
}

/// Whether states are cheap enough to copy about.
pub(super) const fn is_small<T>() -> bool {
    size_of::<T>() <= 16 && !needs_drop::<T>()
}

impl<T> VisitedSet<T> {
    pub fn items(&self) -> &[T] {
        &self.list
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn forgotten(&self) -> u64 {
        self.forgotten
    }

    pub fn is_dense(&self) -> bool {
        self.kind == TableKind::Bits
    }

    pub fn set_thresholds(&mut self, thresholds: &'static Thresholds) {
        self.thresholds = thresholds;
    }

    /// That of the space, if the store is dense.
    pub fn rank_count(&self) -> u64 {
        self.rank_count
    }

    pub fn bytes(&self) -> u64 {
        bytes(&self.list) + bytes(&self.stale_states) + self.table_bytes()
    }

    fn table_bytes(&self) -> u64 {
        self.index.bytes() + self.inline.bytes() + self.bits.bytes()
    }
}

impl<T: Clone + Eq + Hash> VisitedSet<T> {
    /// Readies the set after `finish_clearing`: dense with a `rank_count`, and hashed otherwise.
    pub fn begin(&mut self, rank_count: Option<u64>, memory: &MemoryBudget) -> Result<(), Error> {
        debug_assert!(self.list.is_empty());
        debug_assert!(self.stale_states.is_empty() && self.stale_words == 0);
        let has_dense_table = self.bits.word_count() > 0;
        let is_reused = has_dense_table && rank_count == Some(self.rank_count);
        if has_dense_table && !is_reused {
            self.free_tables(memory);
        }
        let Some(count) = rank_count else {
            return Ok(());
        };
        if !is_reused {
            self.free_tables(memory);
            self.bits = Bitset::new(count, memory)?;
        }
        self.rank_count = count;
        self.kind = TableKind::Bits;
        Ok(())
    }

    /// Leaves only the list. The next `make_room` builds a hashed table from it.
    pub fn free_tables(&mut self, memory: &MemoryBudget) {
        memory.release(self.table_bytes());
        self.stale_words = 0;
        self.index = Index::default();
        self.inline = InlineSet::default();
        self.bits = Bitset::default();
        self.kind = TableKind::Index;
        self.ceiling = 0;
    }

    /// The key of a state in a hashed store. It holds until the next `make_room`.
    #[inline(always)]
    pub fn key(&self, state: &T, hashing: &Hashing<impl BuildHasher>) -> u64 {
        self.index.key(state, |state| hashing.key(state))
    }

    /// Only for a store that knows positions.
    #[inline]
    pub fn position(&self, key: u64, state: &T) -> Option<usize> {
        debug_assert_eq!(self.kind, TableKind::Index);
        self.index.find(key, |at| is_at(&self.list, at, state))
    }

    #[inline]
    pub fn contains(&self, key: u64, state: &T) -> bool {
        match self.kind {
            TableKind::Inline if is_small::<T>() => self.inline.contains(key, state),
            TableKind::Bits => key < self.rank_count && self.bits.contains(key),
            _ => self.position(key, state).is_some(),
        }
    }

    /// Adds a copy of `state` unless it is known, and says whether it was new. There must be room.
    #[inline]
    pub fn insert(
        &mut self,
        key: u64,
        state: &T,
        heap_of: impl Fn(&T) -> u64,
        memory: &MemoryBudget,
    ) -> Result<bool, Error> {
        if self.contains(key, state) {
            return Ok(false);
        }
        let state = state.clone();
        if needs_drop::<T>() {
            memory.charge(heap_of(&state))?;
        }
        match self.kind {
            TableKind::Inline if is_small::<T>() => _ = self.inline.insert(key, &state),
            TableKind::Bits => _ = self.bits.insert(key),
            _ => {
                let mut index = self.index.writer();
                if let Err(vacancy) = index.probe(key, |_| false) {
                    index.fill(vacancy, self.list.len());
                }
            }
        }
        self.list.push(state);
        Ok(true)
    }
}
