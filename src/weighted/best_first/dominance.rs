//! Dominance pruning, as in label-setting algorithms: each key keeps the nodes that no other dominates.

use std::borrow::Borrow;

use super::nodes::{NO_NODE, Nodes};
use super::problem::Problem;
use crate::error::Error;
use crate::space::Cost;
use crate::store::registry::{Keys, Registry, Slot};
use crate::store::{Budget, Demand};

/// The Pareto front of a key: a linked list of nodes, newest first.
#[derive(Debug)]
struct Front {
    hash: u64,
    first: u32,
}

impl Borrow<u64> for Front {
    fn borrow(&self) -> &u64 {
        &self.hash
    }
}

/// The nodes that are not dominated, by key.
#[derive(Debug, Default)]
pub struct DominanceTable {
    fronts: Registry<Front>,
    /// For each node, the next one of its front.
    next: Vec<u32>,
    /// The slot and the hash of the front of the state that was admitted last.
    admitted: Option<(Slot, u64)>,
}

impl DominanceTable {
    /// Makes room for `more` nodes, each of which may have a new key.
    pub fn make_room(&mut self, more: usize, budget: Budget<'_>) -> Result<(), Error> {
        if self.next.is_empty() {
            self.fronts.begin(Keys::Hashes, budget)?;
        }
        let demand = Demand { more, width: more };
        self.fronts.make_room(demand, &|&hash: &u64| hash, budget)?;
        budget.memory.reserve(&mut self.next, more)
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
        let mut hash = problem.dominance_hash(state);
        let mut node = loop {
            let (slot, front) = self.fronts.lookup(hash, &hash)?;
            let first = front.map_or(NO_NODE, |front| front.first);
            if first == NO_NODE || problem.have_same_key(nodes.state(first), state) {
                self.admitted = Some((slot, hash));
                break first;
            }
            // Another key has the same hash, so this one goes by the next.
            hash = hash.wrapping_add(1);
        };
        while node != NO_NODE {
            if nodes.g(node) <= g && problem.dominates(nodes.state(node), state) {
                return Ok(false);
            }
            node = self.next[node as usize];
        }
        Ok(true)
    }

    /// Enters the node of the state that was just admitted. The nodes that it dominates leave the front
    /// and are closed, so that none is expanded from now on.
    #[inline(never)]
    pub fn insert<T, C: Cost>(
        &mut self,
        node: u32,
        nodes: &mut Nodes<T, C>,
        problem: &dyn Problem<T, C>,
    ) {
        let (slot, hash) = self.admitted.take().expect("a state was just admitted");
        if node as usize >= self.next.len() {
            self.next.resize(node as usize + 1, NO_NODE);
        }
        let mut old = match slot {
            Slot::Occupied(front) => {
                std::mem::replace(&mut self.fronts.records_mut()[front as usize].first, node)
            }
            Slot::Vacant(vacancy) => {
                self.fronts.insert(vacancy, Front { hash, first: node });
                NO_NODE
            }
        };
        // The node may be in the list already, so its own link is written last.
        let (mut second, mut last) = (NO_NODE, NO_NODE);
        while old != NO_NODE {
            let next = self.next[old as usize];
            if old != node {
                if nodes.g(node) <= nodes.g(old)
                    && problem.dominates(nodes.state(node), nodes.state(old))
                {
                    nodes.close(old);
                } else {
                    *self.next.get_mut(last as usize).unwrap_or(&mut second) = old;
                    last = old;
                }
            }
            old = next;
        }
        *self.next.get_mut(last as usize).unwrap_or(&mut second) = NO_NODE;
        self.next[node as usize] = second;
    }
}
