//! Making, clearing and trimming a search in memory.

use std::fmt;
use std::hash::Hash;

use super::{InMemory, Reached};
use crate::bfs::engine::Keep;
use crate::bfs::search::{Layers, Status};
use crate::error::{Error, Postponed};
use crate::limits::Deadline;
use crate::search::job::Job;
use crate::search::rules::Rules;
use crate::space::SearchSpace;
use crate::store::budget::bytes;
use crate::store::buffer::SuccessorBuffer;
use crate::store::fused::Tested;
use crate::store::{Batch, Budget, Hashing, MemoryBudget, Parents, VisitedSet};

/// Fewer states than this are not worth forgetting.
const FEW_STATES: usize = 4096;

impl<T, H> InMemory<T, H> {
    #[inline]
    pub(crate) fn new(reached: Reached<T>, hashing: Hashing<H>) -> Self {
        Self {
            reached,
            layers: Layers::default(),
            hashing,
            #[cfg(feature = "rayon")]
            workers: Default::default(),
        }
    }
}

impl<T: Clone + Eq + Hash, H> InMemory<T, H> {
    pub(crate) fn restart(&mut self, keep: Keep, memory: &MemoryBudget) {
        self.reached.restart(keep, memory);
        self.layers = Layers::new(keep.sizes);
    }

    /// Forgets a search that kept a table, for a question that has not taken it.
    pub(crate) fn release<S: SearchSpace<State = T>, G, P>(
        &mut self,
        rules: &Rules<S>,
        job: &Job<'_, '_, S, G, P>,
    ) {
        let rank_of = |state: &T| rules.rank(job.space, state);
        self.reached.release(&rank_of, job.monitor.deadline);
        #[cfg(feature = "rayon")]
        std::mem::take(&mut self.workers);
    }
}

impl<T: Clone + Eq + Hash> Reached<T> {
    /// Drops the states that a complete layer has made needless, once they are many. After a limit
    /// this must be called again before anything else.
    #[inline]
    pub(super) fn forget_old_layers(
        &mut self,
        is_undirected: bool,
        heap_of: impl Fn(&T) -> u64,
        budget: Budget<'_>,
    ) -> Result<(), Error> {
        // No move leads to one of these that the table would not know without the list.
        let needless = if self.store.is_dense() {
            self.todo.end
        } else if is_undirected {
            self.layer_start
        } else {
            0
        };
        if needless < FEW_STATES || self.keep.parents || self.keep.table {
            return Ok(());
        }
        let len = self.store.len();
        let is_worthwhile = needless >= len / 8 && self.todo.end < len;
        if !is_worthwhile && !self.store.is_forgetting() {
            return Ok(());
        }
        let release = |states: &[T]| {
            let heap = states.iter().map(&heap_of);
            budget.memory.release(heap.sum());
        };
        self.store.forget(needless, release, budget.deadline)?;
        // Every position has moved down. The layer is complete, so `todo` is empty.
        let end = self.todo.end - needless;
        self.todo = end..end;
        self.tested.count -= needless;
        Ok(())
    }

    /// Gives a finished table to its question.
    pub fn table_mut(&mut self) -> (&mut VisitedSet<T>, &Parents) {
        (&mut self.store, &self.parents)
    }

    /// Readies this for a new search, whatever state the last was left in.
    pub fn restart(&mut self, keep: Keep, memory: &MemoryBudget) {
        if self.seeded.is_some() {
            self.clear(None);
        }
        let waiting = self.overflow.bytes() + bytes(&self.stuck) + self.batch.bytes();
        memory.inherit(self, self.store.bytes() + self.parents.bytes() + waiting);
        self.keep = keep;
    }

    /// Forgets a search that has been answered, while its space is still the same. What finds no
    /// time now is left to the next query.
    pub fn release(&mut self, rank_of: &dyn Fn(&T) -> Option<u64>, deadline: &Deadline<'_>) {
        self.clear(Some(&|state| {
            rank_of(state).expect("a dense search has ranks")
        }));
        _ = self.store.finish_clearing(deadline);
    }

    fn clear(&mut self, rank_of: Option<&dyn Fn(&T) -> u64>) {
        self.store.clear(rank_of);
        self.parents.clear();
        self.layer_start = 0;
        self.todo = 0..0;
        self.tested = Tested::default();
        self.status = Status::Growing;
        self.overflow.clear();
        self.batch.clear();
        self.batch_parent = None;
        self.tries_batches = false;
        self.failure = Postponed::default();
        self.from_failed_state = 0;
        self.stuck.clear();
        self.seeded = None;
    }
}

impl<T> Default for Reached<T> {
    #[inline]
    fn default() -> Self {
        Self {
            store: VisitedSet::default(),
            parents: Parents::default(),
            keep: Keep::NOTHING,
            seeded: None,
            layer_start: 0,
            todo: 0..0,
            tested: Tested::default(),
            status: Status::Growing,
            overflow: SuccessorBuffer::default(),
            batch: Batch::default(),
            batch_parent: None,
            tries_batches: false,
            failure: Postponed::default(),
            from_failed_state: 0,
            stuck: Vec::new(),
        }
    }
}

impl<T> Default for InMemory<T> {
    #[inline]
    fn default() -> Self {
        Self::new(Reached::default(), Hashing::default())
    }
}

impl<T, H> fmt::Debug for InMemory<T, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InMemory").finish_non_exhaustive()
    }
}
