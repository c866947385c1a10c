//! A hash table of positions in a list that is kept elsewhere.

use std::borrow::Borrow;
use std::hash::Hash;
use std::hint::select_unpredictable;

use super::batch::LOOKAHEAD;
use super::budget::{MemoryBudget, bytes};
use super::raw::prefetch;
use super::strides::{Strides, may_fit};
use crate::error::{Error, ErrorKind};

/// An index of up to this many slots is near enough to be probed one state at a time.
pub const CACHED_SLOTS: usize = 1 << 18;
/// With fewer keys than this, a second pass of prefetches comes too soon after the first.
pub const FEW_KEYS: usize = 16;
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
    format: SlotFormat,
    strides: Option<Strides>,
    /// How many slots there are once the index is built, and how many states they can take.
    size: usize,
    capacity: usize,
    /// The first position of the list that a rebuild has yet to enter.
    rebuilding: Option<usize>,
    /// How often a key has found another state in its slot.
    collisions: usize,
}

/// The size of an index, and its kind of key.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// A power of two.
    pub slots: usize,
    /// How many states it takes.
    pub capacity: usize,
    pub strides: Option<Strides>,
    /// Whether the memory limit keeps it smaller than is fastest.
    pub is_tight: bool,
}

/// Whether `state` is the one at `position`, which may be past the end.
#[inline]
pub fn is_at<T: Eq, N: Borrow<T>>(list: &[N], position: usize, state: &T) -> bool {
    list.get(position)
        .is_some_and(|item| item.borrow() == state)
}

/// How to read the slots. A slot is 0, or a state's number below a tag: as many bits of its key as
/// still fit. The tag spares most comparisons of unequal states.
#[derive(Clone, Copy, Debug, Default)]
struct SlotFormat {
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

impl SlotFormat {
    #[inline]
    fn home(&self, key: u64) -> usize {
        (key >> self.shift) as usize
    }

    /// Under another tag, and for a forgotten state, this is past the end of the list.
    #[inline]
    fn position(&self, slot: u32, key: u64) -> usize {
        let tag = key as u32 & self.tag_bits;
        (slot ^ tag).wrapping_sub(self.first_number) as usize
    }

    #[inline(always)]
    fn probe(
        &self,
        slots: &[u32],
        key: u64,
        collisions: &mut usize,
        mut is_it: impl FnMut(usize) -> bool,
    ) -> Result<usize, Vacancy> {
        let mut at = self.home(key);
        while let Some(&slot @ 1..) = slots.get(at) {
            let position = self.position(slot, key);
            if is_it(position) {
                return Ok(position);
            }
            *collisions += 1;
            at = (at + self.step) & (slots.len() - 1);
        }
        let tag = key as u32 & self.tag_bits;
        Err(Vacancy { slot: at, tag })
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
        self.format.first_number += count as u32;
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
    pub fn has_poor_strides(&self) -> bool {
        let most = if self.size <= CACHED_SLOTS {
            self.size / 2
        } else {
            self.size.saturating_mul(2)
        };
        self.strides.is_some() && self.collisions > most
    }

    #[inline(always)]
    pub fn key<T: Hash>(&self, state: &T, hash: impl Fn(&T) -> u64) -> u64 {
        match &self.strides {
            Some(strides) if may_fit::<T>() => strides.key(state),
            _ => hash(state),
        }
    }

    /// The position that `is_it` accepts. It is also shown positions past the end of the list.
    #[inline]
    pub fn find(&self, key: u64, is_it: impl FnMut(usize) -> bool) -> Option<usize> {
        self.format.probe(&self.slots, key, &mut 0, is_it).ok()
    }

    #[inline]
    pub fn writer(&mut self) -> IndexWriter<'_> {
        IndexWriter {
            slots: &mut self.slots,
            format: self.format,
            collisions: &mut self.collisions,
        }
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.slots.as_ptr(), self.format.home(key));
    }

    /// The position that a key's slot or the one beside it gives, found without a branch. If neither
    /// has it, that is `len` or more.
    #[inline]
    pub fn guess(&self, key: u64, len: usize) -> usize {
        let home = self.format.home(key);
        let position = |at| {
            let slot = self.slots.get(at).copied().unwrap_or(0);
            self.format.position(slot, key)
        };
        let near = position(home);
        select_unpredictable(near < len, near, position(home + 1))
    }

    /// Starts loading the slots of `keys`, and then the items of `list` to which they seem to lead.
    #[inline]
    pub fn prefetch_items<N>(&self, keys: &[u64], list: &[N]) {
        for &key in keys {
            self.prefetch(key);
        }
        if keys.len() < FEW_KEYS {
            return;
        }
        for &key in keys {
            // A miss loads the end of the list, which is in the cache already.
            let position = self.guess(key, list.len()).min(list.len());
            let item = list.as_ptr().wrapping_add(position);
            prefetch(item, 0);
            // Most large items lie across two cache lines.
            if size_of::<N>() > 32 {
                prefetch(item.cast::<u8>(), size_of::<N>() - 1);
            }
        }
    }

    /// Starts a rebuild.
    pub fn renew(&mut self, shape: Shape, memory: &MemoryBudget) -> Result<(), Error> {
        let Shape {
            slots: size,
            capacity,
            strides,
            ..
        } = shape;
        debug_assert!(size.is_power_of_two() && capacity < size);
        self.clear();
        memory.renew(&mut self.slots, size)?;
        self.size = size;
        self.capacity = capacity.min(u32::MAX as usize - 1);
        self.strides = strides;
        self.rebuilding = Some(0);
        self.collisions = 0;
        self.format = SlotFormat {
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
    pub fn rebuild_step<T: Hash, N: Borrow<T>>(
        &mut self,
        list: &[N],
        hash: impl Fn(&T) -> u64,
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
            self.enter(&list[first..end], first, hash);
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
        hash: impl Fn(&T) -> u64,
    ) {
        let mut keys = [0; LOOKAHEAD];
        for (first, items) in (first..).step_by(LOOKAHEAD).zip(items.chunks(LOOKAHEAD)) {
            for (key, item) in keys.iter_mut().zip(items) {
                *key = self.key(item.borrow(), &hash);
                self.prefetch(*key);
            }
            let mut writer = self.writer();
            for (position, &key) in (first..).zip(&keys[..items.len()]) {
                if let Err(vacancy) = writer.probe(key, |_| false) {
                    writer.fill(vacancy, position);
                }
            }
            if self.has_poor_strides() {
                return;
            }
        }
    }
}

/// An index while states go into it. Its fields are copies, so that they can stay in registers.
#[derive(Debug)]
pub struct IndexWriter<'a> {
    slots: &'a mut [u32],
    format: SlotFormat,
    collisions: &'a mut usize,
}

impl IndexWriter<'_> {
    /// As [`Index::find`], or else the place for [`fill`](Self::fill).
    #[inline(always)]
    pub fn probe(&mut self, key: u64, is_it: impl FnMut(usize) -> bool) -> Result<usize, Vacancy> {
        self.format.probe(self.slots, key, self.collisions, is_it)
    }

    /// `position` must be below the index's capacity.
    #[inline]
    pub fn fill(&mut self, vacancy: Vacancy, position: usize) {
        let number = position as u32 + self.format.first_number;
        debug_assert!(self.slots[vacancy.slot] == 0 && number & self.format.tag_bits == 0);
        self.slots[vacancy.slot] = vacancy.tag | number;
    }
}
