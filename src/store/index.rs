//! A hash table of positions in a list that is kept elsewhere.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};
use std::hint::select_unpredictable;

use super::batch::LOOKAHEAD;
use super::budget::{MemoryBudget, bytes};
use super::hashing::Hashing;
use super::raw::{prefetch, prefetch_heap};
use super::strides::{Strides, may_fit};
use crate::error::{Error, ErrorKind};

/// An index of up to this many slots is near enough to be probed one state at a time.
pub const CACHED_SLOTS: usize = 1 << 18;
/// One step of a rebuild clears this many slots, or enters this many states.
const STEP_SLOTS: usize = 1 << 17;
const STEP_STATES: usize = 1 << 13;

/// Refuses lists whose positions do not fit in 32 bits.
#[inline]
pub fn check_positions(count: usize) -> Result<(), Error> {
    if count < u32::MAX as usize {
        return Ok(());
    }
    let message = "this table cannot number more than 2^32 - 2 states";
    Err(Error::new(ErrorKind::Exhausted, message))
}

#[derive(Debug, Default)]
pub struct Index {
    slots: Vec<u32>,
    layout: Layout,
    strides: Option<Strides>,
    /// How many slots there are once the index is built, and how many states they can take.
    size: usize,
    capacity: usize,
    /// The first position of the list that a rebuild has yet to enter.
    rebuilding: Option<usize>,
    /// How often a key has found another state in its slot.
    detours: usize,
}

/// How to read the slots. A slot is 0, or a state's number below a tag: as many bits of its key as
/// still fit. The tag spares most comparisons of unequal states.
#[derive(Clone, Copy, Debug, Default)]
struct Layout {
    /// Leaves the high bits of a key, which are its first slot.
    shift: u32,
    tag_bits: u32,
    /// The number of the state at position 0. It starts at 1, and rises as states are forgotten.
    first_number: u32,
    /// How far on the next slot is, if one is taken.
    step: usize,
}

/// The empty slot where a state would go.
#[derive(Clone, Copy, Debug)]
pub struct Vacancy {
    pub(super) slot: usize,
    pub(super) tag: u32,
}

impl Layout {
    #[inline(always)]
    fn home(&self, key: u64) -> usize {
        (key >> self.shift) as usize
    }

    /// Under another tag, and for a forgotten state, this is past the end of the list.
    #[inline(always)]
    fn position(&self, slot: u32, key: u64) -> usize {
        let tag = key as u32 & self.tag_bits;
        (slot ^ tag).wrapping_sub(self.first_number) as usize
    }

    #[inline(always)]
    fn probe(
        &self,
        slots: &[u32],
        key: u64,
        detours: &mut usize,
        mut is_it: impl FnMut(usize) -> bool,
    ) -> Result<usize, Vacancy> {
        let mut at = self.home(key);
        while let Some(&slot @ 1..) = slots.get(at) {
            let position = self.position(slot, key);
            if is_it(position) {
                return Ok(position);
            }
            *detours += 1;
            at = (at + self.step) & (slots.len() - 1);
        }
        Err(Vacancy {
            slot: at,
            tag: key as u32 & self.tag_bits,
        })
    }
}

impl Index {
    pub fn bytes(&self) -> u64 {
        bytes(&self.slots)
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn strides(&self) -> Option<&Strides> {
        self.strides.as_ref()
    }

    /// Forgets every state, and keeps the buffer.
    #[inline]
    pub fn clear(&mut self) {
        self.slots.clear();
        self.strides = None;
        self.size = 0;
        self.capacity = 0;
        self.rebuilding = None;
    }

    /// The list has lost its first `count` states.
    pub fn forget(&mut self, count: usize) {
        debug_assert!(self.rebuilding.is_none() && count <= self.capacity);
        self.layout.first_number += count as u32;
        self.capacity -= count;
    }

    /// How long the list may become.
    #[inline]
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Whether the strides have led to so many collisions that a hash would be faster. Past the
    /// cache that takes more, since there a hash pays for a miss on every probe.
    #[inline]
    pub fn is_misfit(&self) -> bool {
        let patience = if self.size <= CACHED_SLOTS {
            self.size / 2
        } else {
            self.size.saturating_mul(2)
        };
        self.strides.is_some() && self.detours > patience
    }

    #[inline(always)]
    pub fn key<T: Hash>(&self, state: &T, hashing: &Hashing<impl BuildHasher>) -> u64 {
        match &self.strides {
            Some(strides) if may_fit::<T>() => strides.key(state),
            _ => hashing.key(state),
        }
    }

    /// The position that `is_it` accepts. It is also shown positions past the end of the list.
    #[inline(always)]
    pub fn find(&self, key: u64, is_it: impl FnMut(usize) -> bool) -> Option<usize> {
        self.layout.probe(&self.slots, key, &mut 0, is_it).ok()
    }

    #[inline(always)]
    pub fn writer(&mut self) -> IndexWriter<'_> {
        IndexWriter {
            slots: &mut self.slots,
            layout: self.layout,
            detours: &mut self.detours,
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.slots.as_ptr(), self.layout.home(key));
    }

    /// The position that a key's own slot gives, which may be any number at all.
    #[inline(always)]
    pub fn first_guess(&self, key: u64) -> usize {
        let slot = self.slots.get(self.layout.home(key)).copied();
        self.layout.position(slot.unwrap_or(0), key)
    }

    /// The position that a key's slot or the one beside it gives, found without a branch. If neither
    /// has it, that is `len` or more.
    #[inline(always)]
    pub fn guess(&self, key: u64, len: usize) -> usize {
        let home = self.layout.home(key);
        let position = |at| {
            let slot = self.slots.get(at).copied().unwrap_or(0);
            self.layout.position(slot, key)
        };
        let near = position(home);
        select_unpredictable(near < len, near, position(home + 1))
    }

    /// Starts a rebuild with `size` slots, a power of two, for up to `capacity` states.
    #[inline]
    pub fn renew(
        &mut self,
        size: usize,
        capacity: usize,
        strides: Option<Strides>,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        debug_assert!(size.is_power_of_two() && capacity < size);
        self.clear();
        memory.renew(&mut self.slots, size)?;
        self.size = size;
        self.capacity = capacity.min(u32::MAX as usize - 1);
        self.strides = strides;
        self.rebuilding = Some(0);
        self.detours = 0;
        self.layout = Layout {
            shift: 64 - size.ilog2(),
            tag_bits: !(u32::MAX >> (self.capacity as u32).leading_zeros()),
            first_number: 1,
            // Under strides whole rows collide at once. A long odd step moves such a row as one.
            step: match strides {
                Some(_) => (size as f64 * 0.618) as usize | 1,
                None => 1,
            },
        };
        Ok(())
    }

    /// Does one step of a rebuild, and says whether that is over.
    #[inline]
    pub fn rebuild_step<T: Hash, N: Borrow<T>>(
        &mut self,
        list: &[N],
        hashing: &Hashing<impl BuildHasher>,
    ) -> bool {
        let Some(first) = self.rebuilding else {
            return true;
        };
        if self.slots.len() < self.size {
            let cleared = self.size.min(self.slots.len() + STEP_SLOTS);
            self.slots.resize(cleared, 0);
            if cleared < self.size {
                return false;
            }
        }
        let end = list.len().min(first + STEP_STATES);
        if first < end {
            self.enter(&list[first..end], first, hashing);
        }
        self.rebuilding = (end < list.len()).then_some(end);
        self.rebuilding.is_none()
    }

    /// Enters `items`, which are distinct and begin at the position `first`.
    #[inline(never)]
    fn enter<T: Hash, N: Borrow<T>>(
        &mut self,
        items: &[N],
        first: usize,
        hashing: &Hashing<impl BuildHasher>,
    ) {
        let mut keys = [0; LOOKAHEAD];
        for (first, items) in (first..).step_by(LOOKAHEAD).zip(items.chunks(LOOKAHEAD)) {
            for item in items {
                prefetch_heap::<T>(item.borrow());
            }
            for (key, item) in keys.iter_mut().zip(items) {
                *key = self.key(item.borrow(), hashing);
                self.prefetch(*key);
            }
            let mut writer = self.writer();
            for (position, &key) in (first..).zip(&keys[..items.len()]) {
                if let Err(vacancy) = writer.probe(key, |_| false) {
                    writer.fill(vacancy, position);
                }
            }
            if self.is_misfit() {
                return;
            }
        }
    }
}

/// An index while states go into it. Its fields are copies, so that they can stay in registers.
#[derive(Debug)]
pub struct IndexWriter<'a> {
    slots: &'a mut [u32],
    layout: Layout,
    detours: &'a mut usize,
}

impl IndexWriter<'_> {
    /// As [`Index::find`], or else the place for [`fill`](Self::fill).
    #[inline(always)]
    pub fn probe(&mut self, key: u64, is_it: impl FnMut(usize) -> bool) -> Result<usize, Vacancy> {
        self.layout.probe(self.slots, key, self.detours, is_it)
    }

    /// `position` must be below the index's capacity.
    #[inline(always)]
    pub fn fill(&mut self, vacancy: Vacancy, position: usize) {
        let number = position as u32 + self.layout.first_number;
        debug_assert!(self.slots[vacancy.slot] == 0 && number & self.layout.tag_bits == 0);
        self.slots[vacancy.slot] = vacancy.tag | number;
    }
}
