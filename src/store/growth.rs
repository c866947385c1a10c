//! How a store grows, and which table and kind of expansion it chooses for its size.
//!
//! A table is rebuilt from the list in short steps, with a look at the clock after each. If a limit
//! stops that, the next call resumes.

use std::hash::{BuildHasher, Hash};

use super::budget::{Budget, MemoryBudget};
use super::hashing::Hashing;
use super::index::{Shape, check_positions};
use super::sizing::{Demand, MOST_ROOM};
use super::visited::{Purpose, TableKind, VisitedSet, is_small};
use crate::error::Error;

impl<T: Clone + Eq + Hash> VisitedSet<T> {
    /// Whether it is fastest to test each successor as it is pushed.
    #[inline]
    pub fn prefers_fused(&self, width: usize) -> bool {
        let most = self.thresholds;
        match self.kind {
            TableKind::Index if self.index.strides().is_some() => true,
            TableKind::Index => self.index.size() <= most.fused_slots || width <= most.fused_width,
            TableKind::Inline => false,
            TableKind::Bits => {
                self.bits.bytes() <= most.fused_bit_bytes || width <= most.fused_dense_width
            }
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
        if self.list.len() + demand.more < self.ceiling && !self.index.must_drop_strides(demand) {
            return Ok(false);
        }
        self.grow(demand, hashing, budget)?;
        Ok(true)
    }

    /// How many states can be added before the next `make_room`.
    #[inline]
    pub fn room(&self) -> usize {
        (self.ceiling - 1 - self.list.len()).min(MOST_ROOM)
    }

    /// From now on the store can tell where a state is. Call `make_room` next.
    pub fn keep_positions(&mut self, memory: &MemoryBudget) {
        // A table outlives its query, so it should not hold what an earlier one left.
        if self.kind != TableKind::Index || self.inline.bytes() > 0 {
            self.free_tables(memory);
        }
        self.purpose = Purpose::Positions;
    }

    /// From now on threads can add to the store. Call `make_room` next.
    #[cfg(feature = "rayon")]
    pub fn allow_sharing(&mut self, memory: &MemoryBudget) {
        let will_do =
            self.kind != TableKind::Index || !is_small::<T>() && self.index.strides().is_none();
        if self.purpose != Purpose::Sharing && !will_do {
            self.free_tables(memory);
        }
        self.purpose = Purpose::Sharing;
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
            if self.index.must_drop_strides(demand) || self.table_capacity() < needed.max(1) {
                self.renew_table(demand, hashing, budget.memory)?;
            }
            if self.rebuild_step(hashing) && !self.index.must_drop_strides(demand) {
                break;
            }
            budget.deadline.check()?;
        }
        let more = demand.of_list(&self.list);
        budget.memory.reserve(&mut self.list, more)?;
        let capacity = self.table_capacity().min(self.list.capacity());
        self.ceiling = capacity.saturating_add(1);
        Ok(())
    }

    /// How long the list may become before the table has to grow.
    fn table_capacity(&self) -> usize {
        match self.kind {
            TableKind::Index => self.index.capacity(),
            TableKind::Inline => self.inline.capacity(self.forgotten()),
            TableKind::Bits => usize::MAX,
        }
    }

    fn rebuild_step(&mut self, hashing: &Hashing<impl BuildHasher>) -> bool {
        match self.kind {
            TableKind::Index => self
                .index
                .rebuild_step(&self.list, |state: &T| hashing.key(state)),
            TableKind::Inline if is_small::<T>() => self.inline.rebuild_step(&self.list, hashing),
            _ => true,
        }
    }

    /// Chooses the next table, and starts to build it.
    fn renew_table(
        &mut self,
        demand: Demand,
        hashing: &Hashing<impl BuildHasher>,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        let needed = self.list.len() + demand.more;
        if !is_small::<T>() || self.kind == TableKind::Index {
            let most = self.thresholds;
            let allows_strides = most.allows_strides && hashing.is_default() && !self.is_shared();
            let shape = self
                .index
                .next_shape(&self.list, demand, allows_strides, memory);
            let Shape {
                slots,
                strides,
                is_tight,
                ..
            } = shape;
            let waits_on_memory =
                slots > most.fused_slots && strides.is_none() && demand.width > most.fused_width;
            // An inline set can hold more states than an index, and the smallest in less memory.
            let is_too_large = slots > u32::MAX as usize || is_tight && size_of::<T>() <= 4;
            if !self.can_go_inline() || !(waits_on_memory || is_too_large || self.is_shared()) {
                check_positions(needed)?;
                return self.index.renew(shape, memory);
            }
            memory.release(std::mem::take(&mut self.index).bytes());
            self.kind = TableKind::Inline;
        }
        let forgotten = self.forgotten();
        self.inline
            .renew(&self.list, forgotten, demand.more, memory)
    }

    /// An inline set tells no positions, and needs a state to mark its empty slots with.
    fn can_go_inline(&self) -> bool {
        is_small::<T>() && self.purpose != Purpose::Positions && !self.list.is_empty()
    }

    fn is_shared(&self) -> bool {
        !matches!(self.purpose, Purpose::Any | Purpose::Positions)
    }
}
