//! Dominance pruning, as in label-setting algorithms: each key keeps the nodes that no other dominates.

use super::nodes::Nodes;
use super::problem::Problem;
use crate::error::Error;
use crate::space::Cost;
use crate::store::Budget;
use crate::store::fronts::{FrontSlot, Fronts};

/// The nodes that are not dominated, by key.
#[derive(Debug, Default)]
pub struct DominanceTable {
    fronts: Fronts,
    /// The front of the state that was admitted last.
    admitted: Option<FrontSlot>,
}

impl DominanceTable {
    pub fn make_room(&mut self, more: usize, budget: Budget<'_>) -> Result<(), Error> {
        self.fronts.make_room(more, budget)
    }

    /// Whether no node dominates `state` at a g that is no higher. There must be room.
    #[inline(never)]
    pub fn admits<T, C: Cost>(
        &mut self,
        state: &T,
        g: C,
        nodes: &Nodes<T, C>,
        problem: &dyn Problem<T, C>,
    ) -> Result<bool, Error> {
        let has_key = |node| problem.have_same_key(nodes.state(node), state);
        let slot = self.fronts.lookup(problem.dominance_hash(state), has_key)?;
        self.admitted = Some(slot);
        let dominates = |node| nodes.g(node) <= g && problem.dominates(nodes.state(node), state);
        Ok(!self.fronts.nodes(slot).any(dominates))
    }

    /// Enters the node of the state that was just admitted. The nodes that it dominates are closed, so
    /// that none is expanded from now on.
    #[inline(never)]
    pub fn insert<T, C: Cost>(
        &mut self,
        node: u32,
        nodes: &mut Nodes<T, C>,
        problem: &dyn Problem<T, C>,
    ) {
        let Some(slot) = self.admitted.take() else {
            return;
        };
        self.fronts.insert(slot, node, |old| {
            let is_dominated = nodes.g(node) <= nodes.g(old)
                && problem.dominates(nodes.state(node), nodes.state(old));
            if is_dominated {
                nodes.close(old);
            }
            is_dominated
        });
    }
}
