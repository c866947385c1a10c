//! The allocations that outlast a search.

use std::fmt;

use super::nodes::Nodes;
use super::open_list::OpenList;
use super::problem::Edges;
use crate::space::Cost;

/// The allocations of a [`Dijkstra`](crate::Dijkstra), [`AStar`](crate::AStar) or
/// [`Beam`](crate::Beam), on their way to the next engine's `buffers`.
pub struct CostBuffers<T, C: Cost> {
    pub(crate) nodes: Nodes<T, C>,
    pub(super) open: OpenList<C>,
    pub(crate) edges: Edges<T, C>,
}

impl<T, C: Cost> CostBuffers<T, C> {
    pub(crate) fn bytes(&self) -> u64 {
        self.nodes.bytes() + self.open.bytes() + self.edges.bytes()
    }
}

impl<T, C: Cost> Default for CostBuffers<T, C> {
    fn default() -> Self {
        Self {
            nodes: Nodes::default(),
            open: OpenList::default(),
            edges: Edges::default(),
        }
    }
}

impl<T, C: Cost> fmt::Debug for CostBuffers<T, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CostBuffers").finish_non_exhaustive()
    }
}
