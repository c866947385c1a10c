//! The one list of found states, and the ways to find a state in it.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};
use std::mem::needs_drop;

use super::bitset::Bitset;
use super::budget::{MemoryBudget, bytes};
use super::hashing::Hashing;
use super::index::{Index, Vacancy, is_at};
use super::inline::InlineSet;
use super::raw::prefetch;
use super::strides::{Strides, may_fit};
use super::thresholds::Thresholds;
use super::unfinished::{DeferredDrop, Shift};
use crate::error::Error;

/// Which of a store's tables finds its states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Way {
    /// Positions by hash. Every hashed store starts this way.
    Index,
    /// Copies of small states by hash, so that a duplicate costs one cache miss and not two.
    Inline,
    /// One bit a rank.
    Bits,
    /// For each rank, its position plus one, or 0.
    ByRank,
}

/// Distinct states of type `T` in the order of their discovery. An item `N` is a state, or a state
/// with a label such as its cost.
///
/// A state's *key* is its rank in a dense store, and [`key`](Store::key) in a hashed one.
#[derive(Debug)]
pub struct Store<T, N = T> {
    pub(super) list: Vec<N>,
    /// How many states have been dropped from the front of the list.
    pub(super) forgotten: u64,
    pub(super) shift: Option<Shift>,
    pub(super) deferred: DeferredDrop<N>,
    /// The list may grow to just under this length before anything else has to.
    pub(super) ceiling: usize,
    pub(super) way: Way,
    pub(super) index: Index,
    pub(super) inline: InlineSet<T>,
    pub(super) bits: Bitset,
    pub(super) by_rank: Vec<u32>,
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

impl<T, N> Default for Store<T, N> {
    #[inline]
    fn default() -> Self {
        Self {
            list: Vec::new(),
            forgotten: 0,
            shift: None,
            deferred: DeferredDrop::default(),
            ceiling: 0,
            way: Way::Index,
            index: Index::default(),
            inline: InlineSet::default(),
            bits: Bitset::default(),
            by_rank: Vec::new(),
            rank_count: 0,
            purpose: Purpose::Any,
            thresholds: &Thresholds::TUNED,
        }
    }
}

/// Whether states are cheap enough to copy about.
pub(super) const fn is_small<T>() -> bool {
    size_of::<T>() <= 16 && !needs_drop::<T>()
}

impl<T, N> Store<T, N> {
    /// A label is of use only if its state can be found, so these stores always know positions.
    pub(super) const IS_LABELLED: bool = size_of::<N>() > size_of::<T>();

    pub fn items(&self) -> &[N] {
        &self.list
    }

    /// For changing labels. The states must stay as they are.
    pub fn items_mut(&mut self) -> &mut [N] {
        &mut self.list
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn forgotten(&self) -> u64 {
        self.forgotten
    }

    pub fn is_dense(&self) -> bool {
        matches!(self.way, Way::Bits | Way::ByRank)
    }

    /// What keys come from, if not from the hasher.
    #[inline]
    pub fn strides(&self) -> Option<&Strides> {
        self.index.strides().filter(|_| may_fit::<T>())
    }

    #[inline]
    pub fn prefetch_slot(&self, key: u64) {
        self.index.prefetch(key);
    }

    #[inline]
    pub fn prefetch_item(&self, position: usize) {
        prefetch(self.list.as_ptr(), position);
    }

    pub fn set_thresholds(&mut self, thresholds: &'static Thresholds) {
        self.thresholds = thresholds;
    }

    /// That of the space, if the store is dense.
    pub fn rank_count(&self) -> u64 {
        self.rank_count
    }

    pub fn bytes(&self) -> u64 {
        bytes(&self.list) + self.deferred.bytes() + self.table_bytes()
    }

    fn table_bytes(&self) -> u64 {
        let hashed = self.index.bytes() + self.inline.bytes();
        hashed + self.bits.bytes() + bytes(&self.by_rank)
    }
}

impl<T: Clone + Eq + Hash, N: Borrow<T>> Store<T, N> {
    /// Readies a cleared store: dense if there is a `rank_count`, and hashed otherwise.
    pub fn begin(&mut self, rank_count: Option<u64>, memory: &MemoryBudget) -> Result<(), Error> {
        debug_assert!(self.list.is_empty());
        while !self.clear_step() {}
        let has_dense_table = self.bits.word_count() > 0 || !self.by_rank.is_empty();
        let is_reused = has_dense_table && rank_count == Some(self.rank_count);
        if has_dense_table && !is_reused {
            self.free_tables(memory);
        }
        let Some(count) = rank_count else {
            return Ok(());
        };
        if !is_reused {
            self.free_tables(memory);
            if Self::IS_LABELLED {
                self.by_rank = memory.for_ranks(count, count)?;
            } else {
                self.bits = Bitset::new(count, memory)?;
            }
        }
        self.rank_count = count;
        self.way = if Self::IS_LABELLED {
            Way::ByRank
        } else {
            Way::Bits
        };
        Ok(())
    }

    /// Leaves only the list. The next `make_room` builds a hashed table from it.
    pub fn free_tables(&mut self, memory: &MemoryBudget) {
        memory.release(self.table_bytes());
        self.deferred.forget_table();
        self.index = Index::default();
        self.inline = InlineSet::default();
        self.bits = Bitset::default();
        self.by_rank = Vec::new();
        self.way = Way::Index;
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
        if Self::IS_LABELLED && self.way == Way::ByRank {
            let number = self.by_rank.get(usize::try_from(key).ok()?)?;
            return (*number as usize).checked_sub(1);
        }
        debug_assert_eq!(self.way, Way::Index);
        self.index.find(key, |at| is_at(&self.list, at, state))
    }

    /// The item that a hashed store's first guess leads to, and whether it is that of `state`. This
    /// takes no branch. The store must not be empty.
    #[inline]
    pub fn glance(&self, key: u64, state: &T) -> (&N, bool) {
        let item = &self.list[self.index.first_guess(key).min(self.list.len() - 1)];
        (item, item.borrow() == state)
    }

    /// Like `glance`, for a fuller table: it also tries the next slot.
    #[inline]
    pub fn glance_twice(&self, key: u64, state: &T) -> (&N, bool) {
        let len = self.list.len();
        let item = &self.list[self.index.guess(key, len).min(len - 1)];
        (item, item.borrow() == state)
    }

    /// Like `glance`, for a store of positions by rank.
    #[inline]
    pub fn glance_by_rank(&self, rank: u64) -> (&N, bool) {
        let at = usize::try_from(rank).unwrap_or(usize::MAX);
        let number = self.by_rank.get(at).copied().unwrap_or(0) as usize;
        (&self.list[number.saturating_sub(1)], number > 0)
    }

    /// As [`position`](Store::position), or else the place for [`push`](Store::push).
    #[inline]
    pub fn probe(&mut self, key: u64, state: &T) -> Result<usize, Vacancy> {
        if Self::IS_LABELLED && self.way == Way::ByRank {
            let slot = key as usize;
            return self.position(key, state).ok_or(Vacancy { slot, tag: 0 });
        }
        debug_assert_eq!(self.way, Way::Index);
        let list = &self.list[..];
        self.index.writer().probe(key, |at| is_at(list, at, state))
    }

    /// Adds a state for which `probe` has just given `vacancy`. There must be room.
    #[inline]
    pub fn push(&mut self, vacancy: Vacancy, item: N) -> usize {
        let position = self.list.len();
        debug_assert!(position + 1 < self.ceiling);
        self.list.push(item);
        if Self::IS_LABELLED && self.way == Way::ByRank {
            self.by_rank[vacancy.slot] = position as u32 + 1;
        } else {
            self.index.writer().fill(vacancy, position);
        }
        position
    }
}

impl<T: Clone + Eq + Hash> Store<T> {
    #[inline]
    pub fn contains(&self, key: u64, state: &T) -> bool {
        match self.way {
            Way::Inline if is_small::<T>() => self.inline.contains(key, state),
            Way::Bits => key < self.rank_count && self.bits.contains(key),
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
        match self.way {
            Way::Inline if is_small::<T>() => _ = self.inline.insert(key, &state),
            Way::Bits => _ = self.bits.insert(key),
            _ => {
                if let Err(vacancy) = self.probe(key, &state) {
                    self.index.writer().fill(vacancy, self.list.len());
                }
            }
        }
        self.list.push(state);
        Ok(true)
    }
}
