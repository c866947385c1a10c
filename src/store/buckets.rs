//! The buckets of an inline set, and how a state goes into them.

use std::hash::{BuildHasher, Hash};

use smallvec::SmallVec;

use super::batch::LOOKAHEAD;
use super::hashing::{Hashing, scale};
use super::raw::prefetch;
use crate::bits::{bitmask, ones};

/// A bucket's slots are compared all at once, without a branch.
pub const SLOTS: usize = 4;

/// Filled from the front. A state that finds its bucket full goes on to the next.
pub type Bucket<T> = [T; SLOTS];

#[inline]
pub fn holds<T: Eq>(bucket: &Bucket<T>, state: &T) -> bool {
    bucket
        .iter()
        .fold(false, |found, slot| found | (slot == state))
}

/// A run of buckets that one thread may write.
pub struct Part<'a, T> {
    buckets: &'a mut [Bucket<T>],
    /// Where the run begins in the table, and how many buckets that has.
    first: usize,
    total: usize,
    empty: T,
}

impl<'a, T: Clone + Eq + Hash> Part<'a, T> {
    #[inline]
    pub fn new(buckets: &'a mut [Bucket<T>], first: usize, total: usize, empty: T) -> Self {
        Self {
            buckets,
            first,
            total,
            empty,
        }
    }

    /// The whole table in `count` parts, such that part `scale(key, count)` nearly always has the
    /// bucket of `key`.
    #[cfg(feature = "rayon")]
    pub fn split(self, count: usize) -> Vec<Self> {
        let boundary = |part: usize| (self.total as u64 * part as u64 / count as u64) as usize;
        let mut rest = self.buckets;
        let mut parts = Vec::new();
        for part in 0..count {
            let first = boundary(part);
            let (buckets, later) = rest.split_at_mut(boundary(part + 1) - first);
            parts.push(Self::new(buckets, first, self.total, self.empty.clone()));
            rest = later;
        }
        parts
    }

    /// A key's first bucket, which may lie outside this part.
    #[inline]
    fn home(&self, key: u64) -> usize {
        scale(key, self.total).wrapping_sub(self.first)
    }

    /// Whether `state` is new, or `None` if it belongs outside this part.
    #[inline(always)]
    pub fn try_insert(&mut self, key: u64, state: &T) -> Option<bool> {
        self.insert_from(self.home(key), state)
    }

    /// Whether `state` is new. Only for the whole table, whose last bucket leads on to the first.
    #[inline(always)]
    pub fn insert(&mut self, key: u64, state: &T) -> bool {
        let is_new = self.try_insert(key, state);
        let is_new = is_new.or_else(|| self.insert_from(0, state));
        debug_assert!(is_new.is_some(), "the table is full");
        is_new.unwrap_or(true)
    }

    pub fn insert_all(&mut self, states: &[T], hashing: &Hashing<impl BuildHasher>) {
        for state in states {
            self.insert(hashing.key(state), state);
        }
    }

    #[inline(always)]
    fn insert_from(&mut self, mut at: usize, state: &T) -> Option<bool> {
        loop {
            let bucket = self.buckets.get_mut(at)?;
            // As a sum, since the compiler would give each `||` a branch that cannot be predicted.
            let copies: u32 = bucket.iter().map(|slot| u32::from(slot == state)).sum();
            let has_room = bucket[SLOTS - 1] == self.empty;
            match 2 * copies + u32::from(has_room) {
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

    #[inline]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.buckets.as_ptr(), self.home(key));
    }

    /// Inserts those of `items` that start in this part. Returns the ones that ran past its end.
    pub fn refill(&mut self, items: &[T], hashing: &Hashing<impl BuildHasher>) -> Vec<T> {
        let mut mine = SmallVec::<[(u64, &T); 1024]>::new();
        let mut unplaced = Vec::new();
        for items in items.chunks(1024) {
            for items in items.chunks(64) {
                let is_mine = |item: &T| self.home(hashing.key(item)) < self.buckets.len();
                let chosen = ones(bitmask(items.iter(), is_mine));
                let states = chosen.map(|at| &items[at as usize]);
                mine.extend(states.map(|state| (hashing.key(state), state)));
            }
            let mut ahead = mine.iter().map(|&(key, _)| key);
            for key in ahead.by_ref().take(LOOKAHEAD) {
                self.prefetch(key);
            }
            for &(key, state) in &mine {
                if let Some(key) = ahead.next() {
                    self.prefetch(key);
                }
                if self.try_insert(key, state).is_none() {
                    unplaced.push(state.clone());
                }
            }
            mine.clear();
        }
        unplaced
    }
}
