//! Making, clearing and trimming a search in memory.

use std::fmt;
use std::hash::Hash;

use super::{InMemory, Reached, Tested};
use crate::bfs::engine::Keep;
use crate::bfs::search::{Layers, Status};
use crate::error::Postponed;
use crate::search::rules::Rules;
use crate::space::SearchSpace;
use crate::store::fused::heap_of;
use crate::store::meter::bytes;
use crate::store::{Batch, Hashing, Meter, Parents, Store};

impl<T, H> InMemory<T, H> {
    #[inline]
    pub(crate) fn new(reached: Reached<T>, hashing: Hashing<H>) -> Self {
        Self {
            reached,
            layers: Layers::default(),
            hashing,
            #[cfg(feature = "rayon")]
            crew: Default::default(),
        }
    }
}

impl<T: Clone + Eq + Hash, H> InMemory<T, H> {
    #[inline]
    pub(crate) fn restart(&mut self, keep: Keep, meter: &Meter) {
        self.reached.restart(keep, meter);
        self.layers = Layers::new(keep.sizes);
    }

    /// Lets the search go on past its goal, with no goal from now on.
    pub(crate) fn pass_goal(&mut self, start_count: usize) {
        let reached = &mut self.reached;
        reached.tested = Tested::default();
        reached.test(&|_| None);
        #[cfg(feature = "rayon")]
        if self.crew.is_busy() {
            return reached.update_status(false);
        }
        reached.update_status(reached.seeded == Some(start_count));
    }
}

impl<T: Clone + Eq + Hash> Reached<T> {
    /// Drops the oldest `count` states, unless the question needs them.
    pub(super) fn forget<S: SearchSpace<State = T>>(
        &mut self,
        count: usize,
        space: &S,
        meter: &Meter,
    ) {
        if self.keep.parents || self.keep.table {
            return;
        }
        let dropped = &self.store.items()[..count];
        meter.give_back(dropped.iter().map(|state| heap_of(space, state)).sum());
        self.store.forget(count);
        self.layer_start -= count;
        self.todo = self.todo.start - count..self.todo.end - count;
        self.tested.count -= count;
    }

    /// Hands a finished table to its question.
    pub fn table_mut(&mut self) -> (&mut Store<T>, &Parents) {
        (&mut self.store, &self.parents)
    }

    /// Readies this for a new search, whatever state the last was left in.
    #[inline]
    pub fn restart(&mut self, keep: Keep, meter: &Meter) {
        if self.seeded.is_some() {
            self.clear(None);
        }
        let waiting = bytes(&self.overflow) + self.batch.bytes();
        meter.inherit(self, self.store.bytes() + self.parents.bytes() + waiting);
        self.keep = keep;
    }

    /// Forgets a search that has been answered, while its space is still the same.
    #[inline]
    pub fn release<S: SearchSpace<State = T>>(&mut self, rules: &Rules<S>, space: &S) {
        match rules.ranks {
            Some(ranks) => self.clear(Some(&|state| (ranks.of_state)(space, state))),
            None => self.clear(None),
        }
    }

    #[inline]
    fn clear(&mut self, rank: Option<&dyn Fn(&T) -> u64>) {
        self.store.clear(rank);
        self.parents.clear();
        self.layer_start = 0;
        self.todo = 0..0;
        self.tested = Tested::default();
        self.status = Status::Growing;
        self.overflow.clear();
        self.batch.clear();
        self.batch_parent = None;
        self.failure = Postponed::default();
        self.seeded = None;
    }
}

impl<T> Default for Reached<T> {
    #[inline]
    fn default() -> Self {
        Self {
            store: Store::default(),
            parents: Parents::default(),
            keep: Keep::NOTHING,
            seeded: None,
            layer_start: 0,
            todo: 0..0,
            tested: Tested::default(),
            status: Status::Growing,
            overflow: Vec::new(),
            batch: Batch::default(),
            batch_parent: None,
            failure: Postponed::default(),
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
