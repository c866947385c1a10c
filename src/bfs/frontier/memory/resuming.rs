//! What a question can learn from a search that has stopped, and how it lets the search go on.

use std::hash::Hash;

use super::{InMemory, Reached};
use crate::error::Error;
use crate::path::room_for_path;
use crate::search::monitor::Monitor;
use crate::search::rules::Rules;
use crate::space::SearchSpace;
use crate::store::batch::MOST_EXPANDED;

/// Where a state is in the list, and how many moves it lies from a start.
#[derive(Clone, Copy, Debug)]
pub struct Located {
    pub position: usize,
    pub depth: usize,
}

impl<T: Clone + Eq + Hash, H> InMemory<T, H> {
    /// The goal at which the search has stopped.
    pub(crate) fn goal(&self) -> Located {
        debug_assert!(self.reached.tested.last_is_goal);
        Located {
            position: self.reached.tested.count - 1,
            depth: self.layers.count(),
        }
    }

    /// Lets the search go on past its goal, to the next that `find_goal` gives.
    pub(crate) fn pass_goal(
        &mut self,
        start_count: usize,
        find_goal: &impl Fn(&[T]) -> Option<usize>,
    ) {
        let reached = &mut self.reached;
        let testable = reached.store.len() - reached.from_failed_state;
        let list = &reached.store.items()[..testable];
        reached.tested.last_is_goal = false;
        reached.tested.catch_up(list, find_goal);
        self.refresh_status(start_count);
    }

    /// The states with no move for which the search has paused, nearest first.
    pub(crate) fn stuck(&self) -> impl Iterator<Item = Located> {
        let stuck = self.reached.stuck.iter();
        stuck.map(|&position| self.in_last_layer(position))
    }

    /// Lets the search go on past the [`stuck`](Self::stuck) states.
    pub(crate) fn pass_stuck(&mut self, start_count: usize) {
        self.reached.stuck.clear();
        self.refresh_status(start_count);
    }

    /// The state that is to be expanded next. After a `fail`, that is the one that failed.
    pub(crate) fn next_to_expand(&self) -> Option<Located> {
        let position = self.reached.todo.clone().next()?;
        Some(self.in_last_layer(position))
    }

    /// Looks for stuck states in a stretch of the layer at which `within` has ended the search.
    /// Their successors lie too deep, and are dropped.
    pub(crate) fn look_for_stuck<S: SearchSpace<State = T>>(
        &mut self,
        rules: &Rules<S>,
        space: &S,
        monitor: &mut Monitor<'_>,
    ) -> Result<(), Error> {
        let Reached {
            store,
            todo,
            batch,
            stuck,
            ..
        } = &mut self.reached;
        monitor.memory.reserve(stuck, MOST_EXPANDED)?;
        let states = &store.items()[todo.clone()];
        let states = &states[..states.len().min(monitor.allowance()?)];
        let expanded = (rules.expand)(space, states, batch, monitor.memory)?;
        batch.note_stuck(todo.start..todo.start + expanded, stuck);
        todo.start += expanded;
        monitor.count_expanded(expanded as u64);
        Ok(())
    }

    /// The states from a start to `place`, if the search keeps parents.
    pub(crate) fn states_to(&self, place: Located) -> Result<Vec<T>, Error> {
        let mut states = room_for_path(place.depth + 1)?;
        states.extend(self.reached.ancestors(place.position, place.depth));
        states.reverse();
        Ok(states)
    }

    fn in_last_layer(&self, position: usize) -> Located {
        let depth = self.layers.count() - 1;
        Located { position, depth }
    }

    fn refresh_status(&mut self, start_count: usize) {
        let is_stored = self.reached.seeded == Some(start_count);
        #[cfg(feature = "rayon")]
        let is_stored = is_stored && !self.workers.is_busy();
        self.reached.update_status(is_stored);
    }
}
