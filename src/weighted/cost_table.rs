//! A table of least costs.

use std::fmt;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::engine::Core;
use super::paths::path_at_costs;
use super::setup::{NodesOf, Setup};
use crate::error::Error;
use crate::limits::Deadline;
use crate::path::{Path, room_for_path};
use crate::search::replay::PathOf;
use crate::space::Weighted;
use crate::store::{Budget, MemoryBudget};

/// A shortest-path tree: states with a cheapest path from the starts to each.
/// [`Dijkstra`](crate::Dijkstra)'s `explore` builds one of all reachable states, and `explore_until`
/// and `into_settled` one of the cheapest.
///
/// Under symmetry it holds one state of each class. Any state then has the cost of its class, and
/// `path_to` leads to some state of that class.
#[doc(alias = "shortest-path tree")]
pub struct CostTable<S: Weighted, H = FxBuildHasher> {
    space: S,
    setup: Setup<S, H>,
    nodes: NodesOf<S>,
    /// Under symmetry the nodes are classes, and a path must begin at one of these.
    starts: Vec<S::State>,
}

impl<S: Weighted + Clone, H: Clone> CostTable<S, H> {
    /// The table of an engine's closed nodes.
    pub(super) fn take_from<X, Y>(
        core: &mut Core<S, H, X, Y>,
        space: &S,
        starts: &[S::State],
    ) -> Self {
        Self {
            space: space.clone(),
            setup: core.setup.clone(),
            nodes: core.search.take_nodes(),
            starts: starts.to_vec(),
        }
    }
}

impl<S: Weighted, H: BuildHasher> CostTable<S, H> {
    /// Each state with its least cost, in the order in which they were found.
    pub fn costs(&self) -> impl ExactSizeIterator<Item = (&S::State, S::Cost)> {
        let nodes = &self.nodes;
        // Open nodes may yet get cheaper, so they are no part of the table.
        let mut next = 0;
        (0..nodes.closed_count()).map(move |_| {
            while !nodes.is_closed(next) {
                next += 1;
            }
            next += 1;
            (nodes.state(next - 1), nodes.g(next - 1))
        })
    }

    /// The first states of the path from `state` to a start, in a table of reversed edges.
    pub(super) fn path_back_from(
        &self,
        state: &S::State,
        most_states: usize,
    ) -> Result<Option<PathOf<S>>, Error> {
        let Some(first) = self.node_of(state) else {
            return Ok(None);
        };
        let on_path = self.nodes.ancestors(first).take(most_states);
        let mut states = room_for_path(on_path.clone().count())?;
        states.extend(on_path.clone().map(|node| self.nodes.state(node).clone()));
        let costs = on_path.map(|node| self.nodes.edge_cost(node));
        path_at_costs(&self.space, states, costs).map(Some)
    }

    fn node_of(&self, state: &S::State) -> Option<u32> {
        if self.nodes.len() == 0 {
            return None;
        }
        let kept = self
            .setup
            .canonical_states(&self.space, std::slice::from_ref(state));
        let node = self
            .nodes
            .find(&kept[0], |state| self.setup.key(&self.space, state))?;
        self.nodes.is_closed(node).then_some(node)
    }

    /// Finishes any growth of the index that a limit has interrupted.
    pub(super) fn finish_index(&mut self) -> Result<(), Error> {
        if self.nodes.len() > 0 {
            let unlimited = Budget {
                memory: &MemoryBudget::default(),
                deadline: &Deadline::default(),
            };
            let key_of = |state: &S::State| self.setup.key(&self.space, state);
            self.nodes.make_room(usize::MAX, &key_of, unlimited)?;
        }
        Ok(())
    }

    /// The state before `state` on its cheapest path, in constant time. `None` for a start, and for a
    /// state that is not in the table.
    ///
    /// ```
    /// use statesearch::{Dijkstra, from_weighted_fn};
    ///
    /// let clock = from_weighted_fn(|&hour: &u8| [((hour + 1) % 12, 2), ((hour + 11) % 12, 3)]);
    /// let table = Dijkstra::new(clock).start(0).explore()?;
    /// assert_eq!([0, 3, 9].map(|hour| table.parent(&hour)), [None, Some(&2), Some(&10)]);
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    pub fn parent(&self, state: &S::State) -> Option<&S::State> {
        let parent = self.nodes.parent(self.node_of(state)?)?;
        Some(self.nodes.state(parent))
    }

    /// The least cost from a start to `state`, if it is in the table.
    pub fn cost(&self, state: &S::State) -> Option<S::Cost> {
        let node = self.node_of(state)?;
        Some(self.nodes.g(node))
    }

    /// A cheapest path from a start to `state`, if it is in the table.
    ///
    /// # Errors
    /// If the space fails, or no longer generates a move of the path.
    #[expect(clippy::type_complexity)]
    pub fn path_to(&self, state: &S::State) -> Result<Option<Path<S::State, S::Action>>, Error> {
        let path_to = |node| {
            self.setup
                .path(&self.space, &self.starts, &self.nodes, node)
        };
        self.node_of(state).map(path_to).transpose()
    }
}

impl<S: Weighted, H> fmt::Debug for CostTable<S, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CostTable")
            .field("states", &self.nodes.closed_count())
            .finish_non_exhaustive()
    }
}
