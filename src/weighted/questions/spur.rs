//! The spur search of Yen's algorithm: A* that may not enter its root path.

use std::hash::Hash;

use crate::error::Error;
use crate::space::Cost;
use crate::store::Demand;
use crate::store::registry::{Keys, Registry, Slot};
use crate::weighted::best_first::{Context, Evaluator, Nodes, Problem, RelaxedEdge};
use crate::weighted::paths::Hop;

/// The position of each state on one given path. All its root paths share this, so that a spur
/// search takes no longer for having a long one.
pub struct Root<T> {
    states: Registry<T>,
    keys: Keys,
    /// Which path is loaded, and the heap of its states.
    path: Option<usize>,
    heap: u64,
}

impl<T: Clone + Eq + Hash> Root<T> {
    pub fn new(keys: Keys) -> Self {
        Self {
            states: Registry::default(),
            // One path is not worth a table of all ranks.
            keys: if keys == Keys::Hashes {
                keys
            } else {
                Keys::Own
            },
            path: None,
            heap: 0,
        }
    }

    pub fn bytes(&self) -> u64 {
        self.states.bytes() + self.heap
    }

    pub fn load<C>(
        &mut self,
        path: usize,
        hops: &[Hop<T, C>],
        context: &Context<'_, '_, T, C>,
    ) -> Result<(), Error> {
        if self.path.replace(path) == Some(path) {
            return Ok(());
        }
        let (problem, budget) = (context.problem, context.monitor.budget());
        let key_of = |state: &T| problem.key(state);
        self.states.clear(None);
        self.states.begin(self.keys, budget)?;
        budget.memory.release(self.heap);
        self.heap = hops.iter().map(|hop| problem.heap_of(&hop.state)).sum();
        budget.memory.charge(self.heap)?;
        for Hop { state, .. } in hops {
            self.states
                .make_room(Demand { more: 1, width: 1 }, &key_of, budget)?;
            let key = self.states.key(state, key_of);
            let (Slot::Vacant(vacancy), _) = self.states.lookup(key, state)? else {
                return Err(Error::contract(
                    "a state's `Eq`, `Hash` or rank has changed",
                ));
            };
            self.states.insert(vacancy, state.clone());
        }
        Ok(())
    }

    /// Whether `state` is among the first `len` of the path.
    pub fn contains<C>(&self, state: &T, len: usize, problem: &dyn Problem<T, C>) -> bool {
        let position = || {
            self.states
                .find(self.states.key(state, |state| problem.key(state)), state)
        };
        len > 0 && position().is_some_and(|position| (position as usize) < len)
    }
}

pub struct SpurSearch<'a, T, C: Cost> {
    pub problem: &'a dyn Problem<T, C>,
    pub root: &'a Root<T>,
    pub root_len: usize,
    /// The nodes of the search for the cheapest path of all, and its cost.
    pub first: Option<&'a (Nodes<T, C>, C)>,
    /// The search gives up once it has stored this many more.
    pub nodes_left: u64,
}

impl<T: Clone + Eq + Hash, C: Cost> Evaluator<T, C> for SpurSearch<'_, T, C> {
    fn admits(&self, state: &T) -> bool {
        !self.root.contains(state, self.root_len, self.problem)
    }

    /// If the first search reached a state for g, the rest of any path from there costs at least the
    /// least cost less g. That is a second admissible heuristic.
    fn priority(&mut self, state: &T, g: C, h: C) -> Result<C, Error> {
        let rest = self.first.and_then(|(nodes, least)| {
            let node = nodes.find(state, |state| self.problem.key(state))?;
            least.exactly_minus(nodes.g(node))
        });
        Ok(g.plus_at_most(rest.filter(|&rest| rest > h).unwrap_or(h)))
    }

    fn stops_at(&self, _: C) -> bool {
        self.nodes_left == 0
    }

    fn on_edge(&mut self, edge: RelaxedEdge<C>, _: &Nodes<T, C>) {
        self.nodes_left = self
            .nodes_left
            .saturating_sub(edge.h_if_improved.is_some().into());
    }
}
