//! A path as a dive holds it.

use super::pruning::MoveRule;
use crate::error::Error;
use crate::path::{Path, room_for_path};
use crate::search::replay::PathOf;
use crate::space::{Cost, Weighted};
use crate::weighted::paths::{cheapest_through, cheapest_through_classes};

#[derive(Debug)]
pub struct Trail<'a, T, C> {
    states: &'a [T],
    /// The cost of the move to each state, if those are the space's actions.
    steps: &'a [C],
}

impl<'a, T: Clone, C: Cost> Trail<'a, T, C> {
    pub fn new(states: &'a [T], steps: &'a [C]) -> Self {
        Self { states, steps }
    }

    pub fn to_path<S: Weighted<State = T, Cost = C>, R: MoveRule<S>>(
        &self,
        space: &S,
        starts: &[T],
    ) -> Result<PathOf<S>, Error> {
        let mut states = room_for_path(self.states.len())?;
        states.extend_from_slice(self.states);
        if let Some(canonical) = R::CANONICAL {
            return cheapest_through_classes(space, starts, states, canonical);
        }
        let Some(action_of) = S::ACTION_OF_COST else {
            return cheapest_through(space, states);
        };
        // No move leads to the start.
        let steps = &self.steps[1..states.len()];
        let mut actions = room_for_path(steps.len())?;
        actions.extend(steps.iter().copied().map(action_of));
        Ok(Path { states, actions })
    }
}
