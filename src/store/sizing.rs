//! How large the next index is, and whether it goes by strides.

use std::borrow::Borrow;
use std::hash::Hash;

use super::budget::MemoryBudget;
use super::index::{CACHED_SLOTS, Index, Shape};
use super::strides::{Strides, may_fit};

/// A new index has room for about 250 states, so that most small searches never rebuild it.
const FIRST_SLOTS: usize = 512;
/// A new list is as large as the blocks that allocators cache.
const FIRST_LIST_BYTES: usize = 1024;
/// Under strides only the slots near the open states are touched. This many stay in the cache.
pub(super) const NARROW_UNDER_STRIDES: usize = 1 << 16;
/// Strides are reviewed only when room is made. With more states between two reviews, a bad fit
/// could take quadratic time.
pub(super) const MOST_ROOM: usize = 4096;

/// What a search is about to ask of its table.
#[derive(Clone, Copy, Debug)]
pub struct Demand {
    /// How many states it may add.
    pub more: usize,
    /// About how many states wait to be expanded.
    pub width: usize,
}

impl Demand {
    /// How many items to reserve in `list`.
    pub(super) fn of_list<N>(self, list: &Vec<N>) -> usize {
        match list.capacity() {
            0 => self.more.max(FIRST_LIST_BYTES / size_of::<N>().max(8)),
            _ => self.more,
        }
    }
}

impl Index {
    /// Whether the index must give up its strides.
    #[inline]
    pub(super) fn must_drop_strides(&self, demand: Demand) -> bool {
        self.strides().is_some() && (self.has_poor_strides() || demand.more > MOST_ROOM)
    }

    /// The shape of the index that follows this one, for `list` and the `demand`.
    pub(super) fn next_shape<T: Hash, N: Borrow<T>>(
        &self,
        list: &[N],
        demand: Demand,
        allows_strides: bool,
        memory: &MemoryBudget,
    ) -> Shape {
        let needed = list.len() + demand.more;
        let ample = ample_slots(needed);
        // The list must be able to grow too, so near the memory limit the index is kept tight.
        let room = memory.room().saturating_add(self.bytes());
        let is_tight = ample > FIRST_SLOTS && ample as u64 * 4 > room / 3;
        let slots = if is_tight {
            fewest_slots(needed)
        } else {
            ample
        };
        let strides = if allows_strides && may_fit::<T>() {
            self.fit(list, demand, slots)
        } else {
            None
        };
        Shape {
            slots,
            capacity: capacity_of(slots, strides.is_some(), is_tight),
            strides,
            is_tight,
        }
    }

    fn fit<T: Hash, N: Borrow<T>>(
        &self,
        list: &[N],
        demand: Demand,
        slots: usize,
    ) -> Option<Strides> {
        // Strides that have failed get another chance only in a larger table.
        if self.has_poor_strides() && slots <= self.size() {
            return None;
        }
        if slots == FIRST_SLOTS {
            return Some(Strides::SCATTERED);
        }
        let stays_cached = slots <= CACHED_SLOTS || demand.width <= NARROW_UNDER_STRIDES;
        if !stays_cached || demand.more > MOST_ROOM.min(list.len()) {
            return None;
        }
        // The newest states lie farthest out, so the sample starts with them.
        let gap = (list.len() / 512).max(7) | 1;
        let sample = list.iter().rev().step_by(gap);
        Strides::fit(sample.map(N::borrow), slots)
    }
}

fn ample_slots(needed: usize) -> usize {
    if needed < FIRST_SLOTS / 4 {
        return FIRST_SLOTS;
    }
    let slots = needed.saturating_mul(2).checked_next_power_of_two();
    let slots = slots.unwrap_or(1 << (usize::BITS - 1));
    // Small tables grow fourfold: rebuilds and collisions are what they pay for.
    if slots <= CACHED_SLOTS / 4 {
        slots * 4
    } else {
        slots.max(2 * CACHED_SLOTS)
    }
}

fn fewest_slots(needed: usize) -> usize {
    (needed + needed / 3 + 4)
        .next_power_of_two()
        .max(FIRST_SLOTS)
}

/// How many states an index may take. In the cache a collision costs more than a larger table.
fn capacity_of(slots: usize, has_strides: bool, is_tight: bool) -> usize {
    if is_tight {
        slots / 4 * 3
    } else if slots > CACHED_SLOTS {
        slots / 8 * 5
    } else if has_strides || slots == FIRST_SLOTS {
        slots / 2
    } else {
        slots / 4
    }
}
