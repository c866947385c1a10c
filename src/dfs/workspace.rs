//! The buffers of a depth-first search. They do not depend on the space, so they are compiled once.

use std::hash::Hash;

use super::counts::PathCounts;
use super::walk::Walk;
use crate::error::Error;
use crate::limits::Deadline;
use crate::search::samples::spread;
use crate::store::budget::bytes;
use crate::store::clearing::drop_in_steps;
use crate::store::{Budget, VisitedSet};

#[derive(Debug)]
pub struct Workspace<T> {
    pub walk: Walk<T>,
    /// A question fills one of these two.
    pub seen: VisitedSet<T>,
    pub counted: PathCounts<T>,
    /// The path to the best score so far.
    pub best: Vec<T>,
}

impl<T> Default for Workspace<T> {
    fn default() -> Self {
        Self {
            walk: Walk::default(),
            seen: VisitedSet::default(),
            counted: PathCounts::default(),
            best: Vec::new(),
        }
    }
}

impl<T: Clone + Eq + Hash> Workspace<T> {
    /// Readies this to start over if the search is `fresh`, and else to resume.
    pub fn ready(&mut self, fresh: bool, budget: Budget<'_>) -> Result<(), Error> {
        if fresh {
            self.clear(None);
            let stores = self.seen.bytes() + self.counted.counts.bytes();
            let held = stores + self.walk.stack.bytes() + bytes(&self.best);
            budget.memory.inherit(self, held);
        }
        if self.walk.is_under_way() {
            return Ok(());
        }
        self.finish_clearing(budget.deadline)
    }

    /// The path to the best score so far. Until the walk is under way, `best` may be what an earlier
    /// search has left.
    pub fn best_so_far(&self) -> &[T] {
        if self.walk.is_under_way() {
            &self.best
        } else {
            &[]
        }
    }

    /// The states on which a stopped search samples its score.
    pub fn sampled(&self) -> impl Iterator<Item = &T> + Clone {
        spread(self.walk.stack.states()).chain(spread(self.seen.items()))
    }

    /// Forgets an answered search. What finds no time now is left to the next query.
    pub fn release(&mut self, rank_of: &dyn Fn(&T) -> Option<u64>, deadline: &Deadline<'_>) {
        // Only a dense store asks for ranks, and then every state has one.
        self.clear(Some(&|state| rank_of(state).unwrap_or_default()));
        _ = self.finish_clearing(deadline);
    }

    fn clear(&mut self, rank_of: Option<&dyn Fn(&T) -> u64>) {
        self.walk.end();
        self.seen.clear(rank_of);
        self.counted.clear(rank_of);
    }

    /// Drops what `clear` has deferred, until `deadline` passes.
    fn finish_clearing(&mut self, deadline: &Deadline<'_>) -> Result<(), Error> {
        self.walk.stack.clear(deadline)?;
        drop_in_steps(&mut self.best, deadline)?;
        self.seen.finish_clearing(deadline)?;
        self.counted.counts.finish_clearing(deadline)
    }
}
