//! A table of least costs.

use std::fmt;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::graph::Graph;
use crate::error::Error;
use crate::path::Path;
use crate::space::Weighted;

/// States with a cheapest path from the starts to each. [`Dijkstra`](crate::Dijkstra)'s `explore` builds
/// one of all that can be reached, and `explore_until` and `into_settled` one of the cheapest.
///
/// Under symmetry it holds one state of each class. Any state then has the cost of its class, and
/// `path_to` leads to some state of that class, which need not be the one asked for.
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
        let nodes = &self.graph.nodes;
        // Open nodes may yet get cheaper, so they are no part of the table.
        let mut next = 0;
        (0..nodes.closed_count()).map(move |_| {
            while !nodes.is_closed(next) {
                next += 1;
            }
            let node = nodes.get(next);
            next += 1;
            (&node.state, node.cost)
        })
    }

    fn node_of(&self, state: &S::State) -> Option<u32> {
        if self.graph.nodes.list().is_empty() {
            return None;
        }
        let kept = self.graph.rules.kept_for(&self.space, state);
        let node = self.graph.node_of(&self.space, &kept)?;
        self.graph.nodes.is_closed(node).then_some(node)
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
        let nodes = &self.graph.nodes;
        let parent = nodes.ancestors(self.node_of(state)?).nth(1)?;
        Some(&nodes.get(parent).state)
    }

    /// The least cost from a start to `state`, if it is in the table.
    pub fn cost(&self, state: &S::State) -> Option<S::Cost> {
        let node = self.node_of(state)?;
        Some(self.graph.nodes.get(node).cost)
    }

    /// A cheapest path from a start to `state`, if it is in the table.
    ///
    /// # Errors
    /// If the space fails, or no longer lists a move of the path.
    #[expect(clippy::type_complexity)]
    pub fn path_to(&self, state: &S::State) -> Result<Option<Path<S::State, S::Action>>, Error> {
        let node = self.node_of(state);
        node.map(|node| self.graph.path_to(&self.space, node))
            .transpose()
    }
}

impl<S: Weighted, H> fmt::Debug for CostTable<S, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CostTable")
            .field("states", &self.graph.nodes.closed_count())
            .finish_non_exhaustive()
    }
}
