//! Lending a search in memory to threads, for one round.

use std::hash::Hash;

use super::Reached;
use crate::bfs::frontier::workers::RoundState;
use crate::error::Error;

impl<T: Clone + Eq + Hash> Reached<T> {
    /// How many states are left to expand in this layer, if nothing else must be done first.
    pub(in crate::bfs::frontier) fn ready_to_expand(&self) -> usize {
        if self.has_leftovers() {
            0
        } else {
            self.todo.len()
        }
    }

    /// Has `round` expand some of `todo` into the store. It says whether all that it took is stored.
    pub(in crate::bfs::frontier) fn lend(
        &mut self,
        round: impl FnOnce(RoundState<'_, T>) -> Result<bool, Error>,
        find_goal: impl Fn(&[T]) -> Option<usize>,
    ) -> Result<(), Error> {
        let is_stored = round(RoundState {
            store: &mut self.store,
            parents: self.keep.parents.then_some(&mut self.parents),
            stuck: self.keep.stuck.then_some(&mut self.stuck),
            todo: &mut self.todo,
            failure: &mut self.failure,
        })?;
        self.test(find_goal);
        self.update_status(is_stored);
        Ok(())
    }
}
