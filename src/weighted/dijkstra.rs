//! Dijkstra's algorithm, and its table of all costs.

use std::fmt;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::best_first::{BestFirst, blind};
use super::graph::{Forwards, store_words};
use super::lead::{Lead, cheapest_through};
use crate::error::Error;
use crate::path::Path;
use crate::search::engine::Base;
use crate::search::goal::Goal;
use crate::search::query::{Query, Question};
use crate::search::rules::Rules;
use crate::search::words::engine_words;
use crate::space::Weighted;
use crate::stats::Stats;
use crate::store::Hashing;
use crate::store::nodes::Nodes;

/// Dijkstra's algorithm: the cheapest path, with no heuristic. Up to 2^32 - 2 states are stored.
/// It is fastest with integer costs below 1024.
///
/// ```
/// use statesearch::{Dijkstra, from_weighted_fn};
///
/// let roads = from_weighted_fn(|&town: &char| match town {
///     'A' => vec![('B', 2), ('C', 5)],
///     'B' => vec![('C', 2)],
///     _ => vec![],
/// });
/// let (path, cost) = Dijkstra::new(roads).start('A').target('C').cheapest_path()?.unwrap();
/// assert_eq!((path.states(), cost), (&['A', 'B', 'C'][..], 4));
/// # Ok::<(), statesearch::Error>(())
/// ```
#[must_use]
pub struct Dijkstra<S: Weighted, H = FxBuildHasher> {
    base: Base<S>,
    core: BestFirst<S, H>,
}

engine_words!(Dijkstra<S: Weighted, H>, BestFirst<S, H>);
store_words!(Dijkstra);

impl<S: Weighted> Dijkstra<S> {
    /// An engine that hashes states. `space` may be a reference.
    pub fn new(space: S) -> Self {
        Self {
            base: Base::new(space),
            core: BestFirst::new(),
        }
    }
}

/// Questions for [`Dijkstra`].
#[expect(clippy::type_complexity)]
impl<S: Weighted, H: BuildHasher, G: Goal<S>, P: FnMut(&Stats)> Query<'_, Dijkstra<S, H>, G, P> {
    /// The cheapest path from a start to a goal, and its cost.
    pub fn cheapest_path(&mut self) -> Result<Option<(Path<S::State, S::Action>, S::Cost)>, Error> {
        self.ask(Question::Path, |core, job| core.path(job, blind::<S>()))
    }

    /// The least cost from a start to a goal.
    pub fn cost(&mut self) -> Result<Option<S::Cost>, Error> {
        self.ask(Question::Distance, |core, job| core.cost(job, blind::<S>()))
    }

    /// Finds the least cost of every reachable state. It ignores goals. The table holds a clone of
    /// the space, so give the engine a reference to a space that is not `Clone`.
    ///
    /// ```
    /// use statesearch::{Dijkstra, from_weighted_fn};
    ///
    /// let clock = from_weighted_fn(|&hour: &u8| [((hour + 1) % 12, 2), ((hour + 11) % 12, 3)]);
    /// let table = Dijkstra::new(clock).start(0).explore()?;
    /// assert_eq!(table.cost(&9), Some(9));
    /// assert_eq!(table.costs().map(|(_, cost)| cost).max(), Some(14));
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    pub fn explore(&mut self) -> Result<CostTable<S, H>, Error>
    where
        S: Clone,
        H: Clone,
    {
        self.ask(Question::Table, |core, job| {
            let mut job = job.without_goal();
            core.search::<Forwards, _, _>(&mut job, blind::<S>())?;
            let (graph, space) = (&mut core.graph, job.space.clone());
            let nodes = std::mem::take(&mut graph.held.nodes);
            Ok(CostTable {
                space,
                rules: graph.rules,
                hasher: graph.hasher.clone(),
                nodes,
            })
        })
    }

    /// What the search had learnt when a limit stopped it. `None` if it is not stopped, has found no
    /// state yet, or is building a pattern database, which goes backwards.
    pub fn lead(&self) -> Result<Option<Lead<S::State, S::Action, S::Cost>>, Error> {
        let forwards = self
            .paused()
            .filter(|&question| question != Question::Patterns);
        forwards.map_or(Ok(None), |_| self.engine().core.lead(self.engine().space()))
    }
}

/// Every state that can be reached from the starts, with a cheapest path to each. [`Dijkstra`]'s
/// `explore` builds one.
pub struct CostTable<S: Weighted, H = FxBuildHasher> {
    space: S,
    rules: Rules<S>,
    hasher: Hashing<H>,
    nodes: Nodes<S::State, S::Cost>,
}

impl<S: Weighted, H: BuildHasher> CostTable<S, H> {
    /// Each state with its least cost, in the order in which they were found.
    pub fn costs(&self) -> impl ExactSizeIterator<Item = (&S::State, S::Cost)> {
        self.nodes
            .items()
            .iter()
            .map(|node| (&node.state, node.cost))
    }

    /// The least cost from a start to `state`, if it is in the table.
    pub fn cost(&self, state: &S::State) -> Option<S::Cost> {
        self.position(state)
            .map(|position| self.nodes.items()[position].cost)
    }

    /// A cheapest path from a start to `state`, if it is in the table.
    ///
    /// # Errors
    /// If the space fails, or no longer lists a move of the path.
    #[expect(clippy::type_complexity)]
    pub fn path_to(&self, state: &S::State) -> Result<Option<Path<S::State, S::Action>>, Error> {
        self.position(state)
            .map(|position| cheapest_through(&self.space, self.nodes.trail(position)?))
            .transpose()
    }

    fn position(&self, state: &S::State) -> Option<usize> {
        let rank = self
            .rules
            .ranks
            .map(|ranks| (ranks.of_state)(&self.space, state));
        let key = rank.unwrap_or_else(|| self.nodes.key(state, &self.hasher));
        let position = self.nodes.position(key, state);
        // A state from outside the space may have any rank.
        position.filter(|&position| self.nodes.items()[position].state == *state)
    }
}

impl<S: Weighted, H> fmt::Debug for CostTable<S, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CostTable")
            .field("states", &self.nodes.len())
            .finish_non_exhaustive()
    }
}
