//! The table of all least costs.

use std::fmt;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::graph::Graph;
use crate::error::Error;
use crate::path::Path;
use crate::space::Weighted;

/// Every state that can be reached from the starts, with a cheapest path to each.
/// [`Dijkstra`](crate::Dijkstra)'s `explore` builds one.
pub struct CostTable<S: Weighted, H = FxBuildHasher> {
    space: S,
    graph: Graph<S, H>,
}

impl<S: Weighted, H> CostTable<S, H> {
    pub(super) fn new(space: S, graph: Graph<S, H>) -> Self {
        Self { space, graph }
    }
}

impl<S: Weighted, H: BuildHasher> CostTable<S, H> {
    /// Each state with its least cost, in the order in which they were found.
    pub fn costs(&self) -> impl ExactSizeIterator<Item = (&S::State, S::Cost)> {
        self.graph
            .nodes
            .list()
            .iter()
            .map(|node| (&node.state, node.cost))
    }

    /// The least cost from a start to `state`, if it is in the table.
    pub fn cost(&self, state: &S::State) -> Option<S::Cost> {
        let node = self.graph.node_of(&self.space, state)?;
        Some(self.graph.nodes.get(node).cost)
    }

    /// A cheapest path from a start to `state`, if it is in the table.
    ///
    /// # Errors
    /// If the space fails, or no longer lists a move of the path.
    #[expect(clippy::type_complexity)]
    pub fn path_to(&self, state: &S::State) -> Result<Option<Path<S::State, S::Action>>, Error> {
        let node = self.graph.node_of(&self.space, state);
        node.map(|node| self.graph.path_to(&self.space, node))
            .transpose()
    }
}

impl<S: Weighted, H> fmt::Debug for CostTable<S, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CostTable")
            .field("states", &self.graph.nodes.list().len())
            .finish_non_exhaustive()
    }
}
