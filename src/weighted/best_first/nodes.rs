//! Search nodes: the states that have been reached, each with the cheapest path to it so far.

use std::borrow::Borrow;
use std::hash::Hash;

use super::problem::Problem;
use crate::error::Error;
use crate::limits::Deadline;
use crate::path::room_for_path;
use crate::search::samples::spread;
use crate::space::{Cost, Sum};
use crate::store::budget::bytes;
use crate::store::buffer::Successor;
use crate::store::registry::{Keys, Registry, Slot};
use crate::store::{Budget, Demand};

/// The parent of a start.
pub const NO_NODE: u32 = u32::MAX;
/// Room is made for up to this many nodes at once.
const MOST_ROOM: usize = 128;

#[derive(Clone, Debug)]
pub struct Node<T, C> {
    pub state: T,
    pub g: C,
    pub parent: u32,
}

impl<T, C> Borrow<T> for Node<T, C> {
    fn borrow(&self) -> &T {
        &self.state
    }
}

/// How a search stores its nodes.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub keys: Keys,
    /// A closure's actions are its edge costs, so keeping those spares it any call for a path.
    pub keeps_edge_costs: bool,
    pub prunes_dominated: bool,
}

/// Nodes by number. The registry has each one's state, g and parent. The rest is in lists beside it,
/// which a lookup need not load.
#[derive(Debug)]
pub struct Nodes<T, C: Cost> {
    registry: Registry<Node<T, C>>,
    /// A bit for each node that has been closed at its present g.
    closed: Vec<u64>,
    /// What rounding has done to each g. For exact costs this takes no memory.
    roundings: Vec<C::RoundingOfSum>,
    /// The cost of the edge from each node's parent.
    edge_costs: Vec<C>,
    keeps_edge_costs: bool,
}

impl<T, C: Cost> Default for Nodes<T, C> {
    fn default() -> Self {
        Self {
            registry: Registry::default(),
            closed: Vec::new(),
            roundings: Vec::new(),
            edge_costs: Vec::new(),
            keeps_edge_costs: false,
        }
    }
}

/// Reading nodes.
impl<T, C: Cost> Nodes<T, C> {
    pub fn all(&self) -> &[Node<T, C>] {
        self.registry.records()
    }

    pub fn len(&self) -> u32 {
        self.all().len() as u32
    }

    pub fn registry(&self) -> &Registry<Node<T, C>> {
        &self.registry
    }

    pub fn state(&self, node: u32) -> &T {
        &self.all()[node as usize].state
    }

    pub fn g(&self, node: u32) -> C {
        self.all()[node as usize].g
    }

    /// g, with what rounding has done to it.
    pub fn sum(&self, node: u32) -> Sum<C> {
        let rounding = match C::IS_ROUNDED {
            true => self.roundings[node as usize],
            false => Default::default(),
        };
        let value = self.g(node);
        Sum { value, rounding }
    }

    pub fn parent(&self, node: u32) -> Option<u32> {
        Some(self.all()[node as usize].parent).filter(|&parent| parent != NO_NODE)
    }

    /// Whether any node has a parent.
    pub fn has_edges(&self) -> bool {
        self.all().iter().rev().any(|node| node.parent != NO_NODE)
    }

    /// The states on which a stopped search samples its heuristic.
    pub fn sampled(&self) -> impl Iterator<Item = &T> + Clone {
        spread(self.all()).map(|node| &node.state)
    }

    /// The cost of the edge from the parent. Unless the layout keeps those, costs must be integers
    /// and the parent's g must not have fallen since.
    pub fn edge_cost(&self, node: u32) -> C {
        if self.keeps_edge_costs {
            return self.edge_costs[node as usize];
        }
        let before = self.parent(node).map_or(C::no_cost(), |at| self.g(at));
        let rise = self.g(node).exactly_minus(before);
        rise.expect("edge costs are kept unless they can be derived")
    }

    pub fn is_closed(&self, node: u32) -> bool {
        self.closed[node as usize / 64] >> (node % 64) & 1 != 0
    }

    pub fn closed_count(&self) -> usize {
        let words = self.closed.iter();
        words.map(|word| word.count_ones() as usize).sum()
    }

    /// Whether `node` is closed, and `new_g` is lower than its g only through rounding. Reopening
    /// such nodes would expand a grid many times over.
    #[inline]
    pub fn is_settled_at(&self, node: u32, new_g: impl FnOnce() -> Sum<C>) -> bool {
        C::IS_ROUNDED && self.is_closed(node) && !self.sum(node).exceeds(new_g())
    }

    /// `node`, its parent, and so on to a start.
    pub fn ancestors(&self, node: u32) -> impl Iterator<Item = u32> + Clone {
        std::iter::successors(Some(node), |&node| self.parent(node))
    }

    /// The states from a start to `node`.
    #[inline(never)]
    pub fn states_to(&self, node: u32) -> Result<Vec<T>, Error>
    where
        T: Clone,
    {
        let mut states = room_for_path(self.ancestors(node).count())?;
        states.extend(self.ancestors(node).map(|at| self.state(at).clone()));
        states.reverse();
        Ok(states)
    }

    /// The `count` edge costs from a start to `node`, as actions.
    #[inline(never)]
    pub fn actions_to<A>(
        &self,
        node: u32,
        count: usize,
        action_of: fn(C) -> A,
    ) -> Result<Vec<A>, Error> {
        let mut actions = room_for_path(count)?;
        let moved = self.ancestors(node).take(count);
        actions.extend(moved.map(|at| action_of(self.edge_cost(at))));
        actions.reverse();
        Ok(actions)
    }

    pub fn bytes(&self) -> u64 {
        let lists = bytes(&self.closed) + bytes(&self.roundings) + bytes(&self.edge_costs);
        self.registry.bytes() + lists
    }
}

/// Changing nodes.
impl<T, C: Cost> Nodes<T, C> {
    /// See [`Registry::clear`].
    pub fn clear(&mut self, rank_of: Option<&dyn Fn(&T) -> u64>) {
        match rank_of {
            Some(rank_of) => self.registry.clear(Some(&|node| rank_of(&node.state))),
            None => self.registry.clear(None),
        }
        self.closed.clear();
        self.roundings.clear();
        self.edge_costs.clear();
    }

    pub fn finish_clearing(&mut self, deadline: &Deadline<'_>) -> Result<(), Error> {
        self.registry.finish_clearing(deadline)
    }

    /// Readies cleared nodes for a search.
    pub fn begin(&mut self, layout: Layout, budget: Budget<'_>) -> Result<(), Error> {
        self.keeps_edge_costs = layout.keeps_edge_costs;
        self.registry.begin(layout.keys, budget)
    }

    /// Closes the node, and says whether it was open.
    #[inline]
    pub fn close(&mut self, node: u32) -> bool {
        let word = &mut self.closed[node as usize / 64];
        let bit = 1 << (node % 64);
        let was_open = *word & bit == 0;
        *word |= bit;
        was_open
    }

    #[inline]
    pub fn reopen(&mut self, node: u32) {
        self.closed[node as usize / 64] &= !(1 << (node % 64));
    }

    /// Makes `edge` from `parent` the way to its state, whose node is then open. There must be room.
    #[inline(always)]
    pub fn store(&mut self, slot: Slot, edge: Successor<T, C>, parent: u32, g: Sum<C>) -> u32
    where
        T: Eq,
    {
        let Successor { state, label: cost } = edge;
        let record = Node {
            state,
            g: g.value,
            parent,
        };
        match slot {
            Slot::Vacant(vacancy) => {
                if C::IS_ROUNDED {
                    self.roundings.push(g.rounding);
                }
                if self.keeps_edge_costs {
                    self.edge_costs.push(cost);
                }
                self.registry.insert(vacancy, record)
            }
            Slot::Occupied(node) => {
                let at = node as usize;
                if C::IS_ROUNDED {
                    self.roundings[at] = g.rounding;
                }
                if self.keeps_edge_costs {
                    self.edge_costs[at] = cost;
                }
                self.registry.records_mut()[at] = record;
                self.reopen(node);
                node
            }
        }
    }
}

/// Looking states up.
impl<T: Eq + Hash, C: Cost> Nodes<T, C> {
    /// Makes room for some nodes, and returns for how many. `open` is about how many are open.
    pub fn make_room(
        &mut self,
        open: usize,
        key_of: &dyn Fn(&T) -> u64,
        budget: Budget<'_>,
    ) -> Result<usize, Error> {
        let demand = Demand {
            more: 1,
            width: open,
        };
        let room = self.registry.make_room(demand, key_of, budget)?;
        let room = room.min(MOST_ROOM);
        let words = (self.all().len() + room).div_ceil(64);
        let missing = words.saturating_sub(self.closed.len());
        budget.memory.reserve(&mut self.closed, missing)?;
        self.closed.resize(self.closed.len() + missing, 0);
        budget.memory.reserve(&mut self.roundings, room)?;
        if self.keeps_edge_costs {
            budget.memory.reserve(&mut self.edge_costs, room)?;
        }
        Ok(room)
    }

    /// The node of `state` and its g, or else the place for [`store`](Self::store) and zero.
    #[inline(always)]
    pub fn lookup(&mut self, state: &T, problem: &dyn Problem<T, C>) -> Result<(Slot, C), Error> {
        let key = self.registry.key(state, |state| problem.key(state));
        let (slot, node) = self.registry.lookup(key, state)?;
        Ok((slot, node.map_or(C::no_cost(), |node| node.g)))
    }

    /// The node of `state`. `key_of` is as [`Problem::key`].
    pub fn find(&self, state: &T, key_of: impl FnOnce(&T) -> u64) -> Option<u32> {
        self.registry.find(self.registry.key(state, key_of), state)
    }
}
