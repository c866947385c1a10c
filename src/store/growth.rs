//! How a store grows, and which table and gear it chooses for its size.
//!
//! A table is rebuilt from the list in short steps, with a look at the clock after each. If a limit
//! stops that, the next call carries on.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};

use super::budget::{Budget, MemoryBudget};
use super::hashing::Hashing;
use super::index::{CACHED_SLOTS, check_positions};
use super::states::{Purpose, Store, Way, is_small};
use super::strides::{Strides, may_fit};
use crate::error::Error;

/// A new index has room for about 250 states, so that most small searches never rebuild it. A new
/// list is as large as the blocks that allocators keep at hand.
const FIRST_SLOTS: usize = 512;
const FIRST_LIST_BYTES: usize = 1024;
/// A set of bits up to this size is near enough to be probed one state at a time.
const CACHED_BIT_BYTES: u64 = 4 << 20;
/// With no more states waiting than this, there is nothing to gain from a batch.
const NARROW: usize = 8;
/// Under strides only the slots near the waiting states are touched. This many stay in the cache.
const NARROW_UNDER_STRIDES: usize = 1 << 16;
/// Strides are watched between runs, so a bad fit could make a longer run take quadratic time.
const LONGEST_FITTED_RUN: usize = 4096;

/// What a search is about to ask of its store.
#[derive(Clone, Copy, Debug)]
pub struct Demand {
    /// How many states it may add.
    pub more: usize,
    /// About how many states wait to be expanded.
    pub width: usize,
}

impl<T: Clone + Eq + Hash, N: Borrow<T>> Store<T, N> {
    /// Whether it is fastest to test each successor as it is pushed.
    #[inline]
    pub fn prefers_fused(&self, width: usize) -> bool {
        match self.way {
            Way::Index if self.index.strides().is_some() => true,
            Way::Index => self.index.size() <= CACHED_SLOTS || width <= NARROW,
            Way::Inline => false,
            Way::Bits => self.bits.bytes() <= CACHED_BIT_BYTES || width <= NARROW_UNDER_STRIDES,
            Way::ByRank => true,
        }
    }

    /// Makes the store ready to be read, and to take `demand.more` states. Says whether that took
    /// any work, which may have changed the keys.
    #[inline]
    pub fn make_room(
        &mut self,
        demand: Demand,
        hashing: &Hashing<impl BuildHasher>,
        budget: Budget<'_>,
    ) -> Result<bool, Error> {
        if self.list.len() + demand.more < self.ceiling && !self.must_unfit(demand) {
            return Ok(false);
        }
        self.grow(demand, hashing, budget)?;
        Ok(true)
    }

    /// How many states can be added before the next `make_room`.
    #[inline]
    pub fn room(&self) -> usize {
        (self.ceiling - 1 - self.list.len()).min(LONGEST_FITTED_RUN)
    }

    /// From now on the store can tell where a state is. Call `make_room` next.
    pub fn keep_positions(&mut self, memory: &MemoryBudget) {
        // A table outlives its query, so it should not hold what an earlier one left.
        if self.way != Way::Index || self.inline.bytes() > 0 {
            self.free_tables(memory);
        }
        self.purpose = Purpose::Positions;
    }

    /// From now on threads can add to the store. Call `make_room` next.
    #[cfg(feature = "rayon")]
    pub fn allow_sharing(&mut self, memory: &MemoryBudget) {
        let will_do = self.way != Way::Index || !is_small::<T>() && self.index.strides().is_none();
        if self.purpose != Purpose::Sharing && !will_do {
            self.free_tables(memory);
        }
        self.purpose = Purpose::Sharing;
    }

    #[inline]
    fn must_unfit(&self, demand: Demand) -> bool {
        may_fit::<T>()
            && self.index.strides().is_some()
            && (self.index.is_misfit() || demand.more > LONGEST_FITTED_RUN)
    }

    #[inline(never)]
    fn grow(
        &mut self,
        demand: Demand,
        hashing: &Hashing<impl BuildHasher>,
        budget: Budget<'_>,
    ) -> Result<(), Error> {
        self.ceiling = 0;
        let needed = self.list.len() + demand.more;
        loop {
            // An empty table has no capacity, and must be built even if nothing more is needed.
            if self.must_unfit(demand) || self.table_capacity() < needed.max(1) {
                self.renew_table(demand, hashing, budget.memory)?;
            }
            if self.rebuild_step(hashing) && !self.must_unfit(demand) {
                break;
            }
            budget.deadline.check()?;
        }
        let mut more = demand.more;
        if self.list.capacity() == 0 {
            more = more.max(FIRST_LIST_BYTES / size_of::<N>().max(8));
        }
        budget.memory.reserve(&mut self.list, more)?;
        let capacity = self.table_capacity().min(self.list.capacity());
        self.ceiling = capacity.saturating_add(1);
        Ok(())
    }

    /// How long the list may become before the table has to grow.
    #[inline]
    fn table_capacity(&self) -> usize {
        match self.way {
            Way::Index => self.index.capacity(),
            Way::Inline => self.inline.capacity(self.forgotten()),
            Way::Bits => usize::MAX,
            Way::ByRank => u32::MAX as usize - 1,
        }
    }

    #[inline]
    fn rebuild_step(&mut self, hashing: &Hashing<impl BuildHasher>) -> bool {
        match self.way {
            Way::Index => self.index.rebuild_step(&self.list, hashing),
            Way::Inline if Self::may_inline() => self.inline.rebuild_step(&self.list, hashing),
            _ => true,
        }
    }

    const fn may_inline() -> bool {
        is_small::<T>() && !Self::IS_LABELLED
    }

    /// Chooses the next table, and starts to build it.
    #[inline]
    fn renew_table(
        &mut self,
        demand: Demand,
        hashing: &Hashing<impl BuildHasher>,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        let needed = self.list.len() + demand.more;
        if self.way == Way::ByRank {
            return check_positions(needed);
        }
        if !Self::may_inline() || self.way == Way::Index {
            let ample = slots_for(needed);
            // The list must be able to grow too, so near the memory limit the table is kept tight.
            let room = memory.room().saturating_add(self.index.bytes());
            let is_cramped = ample > FIRST_SLOTS && ample as u64 * 4 > room / 3;
            let slots = if is_cramped {
                fewest_slots_for(needed)
            } else {
                ample
            };
            let strides = self.fit(demand, slots, hashing);
            let waits_on_memory =
                slots > CACHED_SLOTS && strides.is_none() && demand.width > NARROW;
            // An inline set can hold more states than an index, and the smallest in less memory.
            let is_too_large = slots > u32::MAX as usize || is_cramped && size_of::<T>() <= 4;
            if !self.can_go_inline() || !(waits_on_memory || is_too_large || self.is_shared()) {
                check_positions(needed)?;
                let capacity = capacity_of(slots, strides.is_some(), is_cramped);
                return self.index.renew(slots, capacity, strides, memory);
            }
            memory.release(std::mem::take(&mut self.index).bytes());
            self.way = Way::Inline;
        }
        let forgotten = self.forgotten();
        self.inline.grow(&self.list, forgotten, demand.more, memory)
    }

    #[inline]
    fn fit(
        &self,
        demand: Demand,
        slots: usize,
        hashing: &Hashing<impl BuildHasher>,
    ) -> Option<Strides> {
        // Strides that have failed get another chance only in a larger table.
        let has_failed = self.index.is_misfit() && slots <= self.index.size();
        if !may_fit::<T>() || !hashing.is_default() || self.is_shared() || has_failed {
            return None;
        }
        if slots == FIRST_SLOTS {
            return Some(Strides::SCATTERED);
        }
        let is_near = slots <= CACHED_SLOTS || demand.width <= NARROW_UNDER_STRIDES;
        if !is_near || demand.more > LONGEST_FITTED_RUN.min(self.list.len()) {
            return None;
        }
        // The newest states lie farthest out, so the sample starts with them.
        let gap = (self.list.len() / 512).max(7) | 1;
        let sample = self.list.iter().rev().step_by(gap);
        Strides::fit(sample.map(N::borrow), slots)
    }

    /// An inline set tells no positions, and needs a state to mark its empty slots with.
    fn can_go_inline(&self) -> bool {
        Self::may_inline() && self.purpose != Purpose::Positions && !self.list.is_empty()
    }

    fn is_shared(&self) -> bool {
        !matches!(self.purpose, Purpose::Any | Purpose::Positions)
    }
}

/// The slots of an index for `needed` states.
#[inline]
fn slots_for(needed: usize) -> usize {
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

fn fewest_slots_for(needed: usize) -> usize {
    (needed + needed / 3 + 4)
        .next_power_of_two()
        .max(FIRST_SLOTS)
}

/// How many states an index may take. In the cache a collision costs more than a larger table.
#[inline]
fn capacity_of(slots: usize, has_strides: bool, is_cramped: bool) -> usize {
    if is_cramped {
        slots / 4 * 3
    } else if slots > CACHED_SLOTS {
        slots / 8 * 5
    } else if has_strides || slots == FIRST_SLOTS {
        slots / 2
    } else {
        slots / 4
    }
}
