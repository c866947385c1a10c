//! A hash table of positions in a list that is kept elsewhere. It serves states that are large or
//! own heap, and every search that needs to look a state up.

use std::hash::{Hash, Hasher};
use std::hint::select_unpredictable;

use super::batch::LOOKAHEAD;
use super::meter::{Meter, bytes};
use super::raw::prefetch;
use super::scale;
use crate::{Error, ErrorKind};

const FEWEST_SLOTS: usize = 256;

/// A slot is 0, or a position plus one below as many bits of its key as still fit. Those spare most
/// comparisons of unequal states.
#[derive(Debug, Default)]
pub struct Index {
    slots: Vec<u32>,
    position_bits: u32,
    /// The positions that the slots can take. They are stored as counted from the first.
    first: usize,
    end: usize,
}

/// Refuses lists whose positions do not fit in 32 bits.
#[inline]
pub fn check_positions(count: usize) -> Result<(), Error> {
    if count < u32::MAX as usize {
        return Ok(());
    }
    Err(Error::new(
        ErrorKind::Exhausted,
        "this table cannot number more than 2^32 - 2 states",
    ))
}

impl Index {
    pub fn bytes(&self) -> u64 {
        bytes(&self.slots)
    }

    pub fn clear(&mut self) {
        self.slots.clear();
        (self.first, self.end) = (0, 0);
    }

    #[inline(always)]
    fn tag(&self, key: u64) -> u32 {
        key as u32 & !self.position_bits
    }

    #[inline(always)]
    fn prefetch(&self, key: u64) {
        prefetch(self.slots.as_ptr(), scale(key, self.slots.len()));
    }

    /// Starts loading the slots of `keys`, and then the items of `list` to which they seem to lead.
    /// `list` begins at the position `first`.
    #[inline]
    pub fn prefetch_all<U>(&self, keys: &[u64], list: &[U], first: usize) {
        keys.iter().for_each(|&key| self.prefetch(key));
        if keys.len() > 16 {
            keys.iter()
                .for_each(|&key| prefetch(list.as_ptr(), self.guess(key).wrapping_sub(first)));
        }
    }

    /// The position of `key` if one of its first two slots has it, and otherwise `first - 1`.
    #[inline(always)]
    pub fn guess(&self, key: u64) -> usize {
        let at = scale(key, self.slots.len());
        let [near, far] =
            [at, at + 1].map(|at| self.slots.get(at).map_or(0, |slot| slot ^ self.tag(key)));
        let number = select_unpredictable(near <= self.position_bits, near, far);
        let number = select_unpredictable(number <= self.position_bits, number, 0);
        (self.first + number as usize).wrapping_sub(1)
    }

    /// The position that `is_it` accepts, or else the empty slot where it would go.
    #[inline(always)]
    pub fn probe(&self, key: u64, mut is_it: impl FnMut(usize) -> bool) -> Result<usize, usize> {
        let mut at = scale(key, self.slots.len());
        while let Some(&slot @ 1..) = self.slots.get(at) {
            let number = slot ^ self.tag(key);
            if number <= self.position_bits && is_it(self.first + number as usize - 1) {
                return Ok(self.first + number as usize - 1);
            }
            at = if at + 1 == self.slots.len() {
                0
            } else {
                at + 1
            };
        }
        Err(at)
    }

    /// Fills the empty slot that `probe` has just given. There must be room for `position`.
    #[inline(always)]
    pub fn fill(&mut self, slot: usize, key: u64, position: usize) {
        self.slots[slot] = self.tag(key) | (position - self.first + 1) as u32;
    }

    /// Makes room for `more` after `list`, which begins at the position `first`. Earlier positions may
    /// be dropped.
    #[inline]
    pub fn reserve<U>(
        &mut self,
        (list, first): (&[U], usize),
        more: usize,
        key_of: impl Fn(&U) -> u64,
        meter: &Meter,
    ) -> Result<(), Error> {
        if first + list.len() + more <= self.end {
            Ok(())
        } else {
            self.rebuild((list, first), more, key_of, meter)
        }
    }

    #[cold]
    fn rebuild<U>(
        &mut self,
        (list, first): (&[U], usize),
        more: usize,
        key_of: impl Fn(&U) -> u64,
        meter: &Meter,
    ) -> Result<(), Error> {
        let needed = list.len() + more;
        check_positions(needed)?;
        // Small tables grow faster, since rebuilding them is a large share of a small search.
        let len = needed
            .saturating_mul(if needed < 1 << 18 { 6 } else { 3 })
            .max(FEWEST_SLOTS);
        meter.renew(&mut self.slots, len)?;
        self.slots.resize(len, 0);
        let capacity = (len / 8 * 5).min(u32::MAX as usize - 1);
        (self.first, self.end, self.position_bits) = (
            first,
            first + capacity,
            u32::MAX >> (capacity as u32).leading_zeros(),
        );

        let mut keys = [0; LOOKAHEAD];
        for turn in 0..list.len() + LOOKAHEAD {
            let key = &mut keys[turn % LOOKAHEAD];
            if let Some(at) = turn.checked_sub(LOOKAHEAD)
                && let Err(slot) = self.probe(*key, |_| false)
            {
                self.fill(slot, *key, first + at);
            }
            if let Some(item) = list.get(turn) {
                *key = key_of(item);
                self.prefetch(*key);
            }
        }
        Ok(())
    }
}

/// Starts loading the heap of `state`. Hashing is the one way to learn where that is.
#[inline]
pub fn prefetch_heap(state: &impl Hash) {
    struct Prefetcher;

    impl Hasher for Prefetcher {
        #[inline]
        fn write(&mut self, bytes: &[u8]) {
            prefetch(bytes.as_ptr(), 0);
        }

        fn finish(&self) -> u64 {
            0
        }
    }
    state.hash(&mut Prefetcher);
}
