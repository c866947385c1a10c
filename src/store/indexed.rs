//! A hash table of positions in a list that is kept elsewhere. It serves states that are large or
//! own heap, and every search that needs to look a state up.

use super::meter::{Meter, bytes};
use super::raw::{prefer_huge_pages, prefetch};
use super::scale;
use crate::{Error, ErrorKind};

const FEWEST_SLOTS: usize = 256;
const TAG: u64 = !(u32::MAX as u64);

/// A slot is 0, or the high half of a hash above a position plus one. The hash's half spares nearly
/// all comparisons of unequal states, and lets the table grow without hashing them again.
#[derive(Debug, Default)]
pub struct Index {
    slots: Vec<u64>,
    used: usize,
}

#[inline]
fn position(slot: u64) -> usize {
    (slot as u32 - 1) as usize
}

/// Refuses lists whose positions do not fit in 32 bits.
#[inline]
pub fn check_positions(count: u64) -> Result<(), Error> {
    if count < u64::from(u32::MAX) {
        return Ok(());
    }
    Err(Error::new(ErrorKind::Exhausted, "this table cannot number more than 2^32 - 2 states"))
}

impl Index {
    pub fn bytes(&self) -> u64 {
        bytes(&self.slots)
    }

    pub fn clear(&mut self) {
        self.slots.clear();
        self.used = 0;
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.slots.as_ptr(), scale(key & TAG, self.slots.len()));
    }

    /// The position that `is_it` accepts, or else the empty slot where it would go.
    #[inline]
    fn probe(&self, key: u64, mut is_it: impl FnMut(usize) -> bool) -> Result<usize, usize> {
        let mut at = scale(key & TAG, self.slots.len());
        while let Some(&slot @ 1..) = self.slots.get(at) {
            if (slot ^ key) & TAG == 0 && is_it(position(slot)) {
                return Ok(position(slot));
            }
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
        Err(at)
    }

    #[inline]
    pub fn find(&self, key: u64, is_it: impl FnMut(usize) -> bool) -> Option<usize> {
        self.probe(key, is_it).ok()
    }

    /// Finds the state, or else notes that it will be at `new`. There must be room.
    #[inline]
    pub fn find_or_add(&mut self, key: u64, new: usize, is_it: impl FnMut(usize) -> bool) -> Option<usize> {
        let added = self.probe(key, is_it).map_err(|at| {
            self.slots[at] = key & TAG | (new as u64 + 1);
            self.used += 1;
        });
        added.ok()
    }

    /// Makes room for `more`. The positions in use are `live`; earlier ones may be dropped.
    #[inline]
    pub fn reserve(&mut self, live: std::ops::Range<u64>, more: usize, meter: &Meter) -> Result<(), Error> {
        check_positions(live.end + more as u64)?;
        if (self.used + more) * 8 <= self.slots.len() * 5 {
            return Ok(());
        }
        self.rebuild(live.start as usize, (live.end - live.start) as usize + more, meter)
    }

    #[cold]
    fn rebuild(&mut self, first_live: usize, needed: usize, meter: &Meter) -> Result<(), Error> {
        let len = (needed * if self.used == 0 { 2 } else { 3 }).max(FEWEST_SLOTS);
        if self.used == 0 {
            meter.renew(&mut self.slots, len)?;
            self.slots.resize(len, 0);
            return Ok(());
        }
        let mut old = std::mem::replace(&mut self.slots, meter.zeroed(len as u64)?);
        prefer_huge_pages(&self.slots);
        self.used = 0;
        // Both tables are in the order of the hashes, so this is one sweep through each.
        for &slot in old.iter().filter(|&&slot| slot != 0 && position(slot) >= first_live) {
            self.find_or_add(slot, position(slot), |_| false);
        }
        meter.free(&mut old);
        Ok(())
    }
}
