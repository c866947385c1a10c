//! The other ways into the store: the starts, what a fused run had no room for, and batches.

use std::hash::{BuildHasher, Hash};

use super::{MemoryFrontier, Reached};
use crate::error::Error;
use crate::search::monitor::Monitor;
use crate::store::Budget;
use crate::store::batch::{ENOUGH_CANDIDATES, MOST_EXPANDED};
use crate::store::buffer::SuccessorBuffer;
use crate::store::hashing::check_rank;

/// With this many successors or fewer, the duplicate test is hard to predict. A batch takes no branch on it.
const FEW_MOVES: usize = 3;

impl<T: Clone + Eq + Hash, H: BuildHasher> MemoryFrontier<'_, T, H> {
    /// Generates the successors of the next states, and then stores them all at once.
    #[inline(never)]
    pub(super) fn expand_batch(&mut self, monitor: &mut Monitor<'_>) -> Result<(), Error> {
        let allowance = monitor.allowance()?;
        let most = if self.is_eager(monitor) { 1 } else { allowance };
        let reached = &mut *self.reached;
        if reached.keep.stuck {
            monitor.memory.reserve(&mut reached.stuck, MOST_EXPANDED)?;
        }
        let first = reached.todo.start;
        let states = &reached.store.items()[reached.todo.clone()];
        let states = &states[..states.len().min(most)];
        let batch = &mut reached.batch;
        let expanded = self.problem.expand_batch(states, batch, monitor.memory)?;
        self.problem.rank_keys(batch, reached.store.rank_count())?;
        reached.failure.hold_unless_limit(batch.check_next())?;
        if reached.keep.stuck {
            batch.note_stuck(first..first + expanded, &mut reached.stuck);
        }
        reached.tries_batches &= batch.states().len() <= FEW_MOVES * expanded;
        reached.batch_parent = Some(first);
        reached.todo.start += expanded;
        monitor.count_expanded(expanded as u64);
        self.finish_leftovers(monitor.budget())
    }

    #[inline(never)]
    pub(super) fn store_starts(&mut self, budget: Budget<'_>) -> Result<(), Error> {
        if self.reached.seeded.is_none() {
            self.reached.store.finish_clearing(budget.deadline)?;
            self.reached.store.set_thresholds(self.facts.thresholds);
            let rank_count = self.problem.rank_count();
            self.reached.store.begin(rank_count, budget.memory)?;
        }
        let first = *self.reached.seeded.get_or_insert(0);
        let starts = self.starts.iter().enumerate().skip(first);
        for (at, start) in starts.take(ENOUGH_CANDIDATES) {
            self.store_one(&self.problem.kept_for(start), 0, budget)?;
            self.reached.seeded = Some(at + 1);
        }
        self.reached.test(|states| self.problem.first_goal(states));
        Ok(())
    }

    /// Deals with what the last expansion has left: successors to store, and then a failure.
    #[inline(never)]
    pub(super) fn finish_leftovers(&mut self, budget: Budget<'_>) -> Result<(), Error> {
        if let Some(first_parent) = self.reached.batch_parent {
            self.store_batch(first_parent, budget)?;
        } else if self.reached.overflow.is_empty() {
            return self.reached.failure.raise();
        }
        let mut overflow = std::mem::take(&mut self.reached.overflow);
        let outcome = self.store_overflow(&mut overflow, budget);
        self.reached.overflow = overflow;
        outcome?;
        self.reached.test(|states| self.problem.first_goal(states));
        Ok(())
    }

    fn store_overflow(
        &mut self,
        overflow: &mut SuccessorBuffer<T, ()>,
        budget: Budget<'_>,
    ) -> Result<(), Error> {
        for _ in 0..ENOUGH_CANDIDATES {
            let Some(first) = overflow.first() else {
                break;
            };
            self.store_one(&first.state, self.reached.todo.start - 1, budget)?;
            overflow.discard_first();
        }
        Ok(())
    }

    fn store_batch(&mut self, first_parent: usize, budget: Budget<'_>) -> Result<(), Error> {
        let width = self.reached.width();
        let Reached {
            store,
            batch,
            parents,
            keep,
            ..
        } = &mut *self.reached;
        store.prepare(batch, width, self.hashing, budget)?;
        if keep.parents {
            parents.reserve(store.len() + batch.kept_count(), budget.memory)?;
        }
        store.claim_paying(batch, |state| self.problem.heap(state), budget.memory)?;
        if keep.parents {
            let positions = batch.kept_parents().map(|nth| first_parent + nth);
            parents.extend(store.len(), positions);
        }
        store.append(batch);
        self.reached.batch_parent = None;
        Ok(())
    }

    fn store_one(&mut self, state: &T, parent: usize, budget: Budget<'_>) -> Result<(), Error> {
        let reached = &mut *self.reached;
        reached.make_room(1, self.hashing, budget)?;
        let key = match self.problem.rank(state) {
            Some(rank) => check_rank(rank, reached.store.rank_count())?,
            None => reached.store.key(state, self.hashing),
        };
        let child = reached.store.len();
        if reached.keep.parents {
            let longest = child + reached.store.room();
            reached.parents.reserve(longest, budget.memory)?;
        }
        let heap_of = |state: &T| self.problem.heap(state);
        if reached.store.insert(key, state, heap_of, budget.memory)? && reached.keep.parents {
            reached.parents.writer().record(parent, child..child + 1);
        }
        Ok(())
    }
}
