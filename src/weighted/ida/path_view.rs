//! A path as a task holds it.

use super::pruning::MoveRule;
use crate::error::Error;
use crate::path::{Path, room_for_path};
use crate::search::replay::PathOf;
use crate::space::{Cost, Weighted};
use crate::weighted::paths::{cheapest_through, cheapest_through_classes};

#[derive(Debug)]
pub struct PathView<'a, T, C> {
    states: &'a [T],
    /// The cost of the move to each state, if those are the space's actions.
    edge_costs: &'a [C],
}

impl<'a, T: Clone, C: Cost> PathView<'a, T, C> {
    pub fn new(states: &'a [T], edge_costs: &'a [C]) -> Self {
        Self { states, edge_costs }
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
        let edge_costs = &self.edge_costs[1..states.len()];
        let mut actions = room_for_path(edge_costs.len())?;
        actions.extend(edge_costs.iter().copied().map(action_of));
        Ok(Path { states, actions })
    }
}
