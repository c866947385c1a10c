//! Flow fields: the cost to the goal and the best move, from every state.

use std::fmt;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::cost_table::CostTable;
use super::dijkstra::Dijkstra;
use super::direction::Backwards;
use super::host::{Blind, Host};
use crate::error::Error;
use crate::path::Path;
use crate::search::goal::{NoGoal, SpaceGoal};
use crate::search::query::{Query, Question};
use crate::space::{Predecessors, Weighted};
use crate::stats::Stats;

/// Flow fields with [`Dijkstra`].
impl<S: Weighted + Clone, H: Clone, X, P: FnMut(&Stats)>
    Query<'_, Dijkstra<S, H, X>, SpaceGoal, P>
{
    /// A flow field: takes the query's starts as goals, and finds the least cost from every state to
    /// one. It is one run of Dijkstra's algorithm on the reversed edges, each at the cost of its own
    /// direction. Any number of agents can then look up their next move in constant time.
    ///
    /// The space must be [`Reversible`](crate::Reversible) or [`Undirected`](crate::Undirected). It is
    /// fastest with [`weighted_predecessors`](Weighted::weighted_predecessors). The field holds a clone
    /// of the space, so give the engine a reference if that is not `Clone`.
    ///
    /// ```
    /// use statesearch::{Dijkstra, from_weighted_fn};
    ///
    /// // On a slope, a step up costs 5 and a step down 1.
    /// let steps = |&at: &i32| [(at + 1, 5), (at - 1, 1)].into_iter().filter(|(to, _)| (0..10).contains(to));
    /// let field = Dijkstra::new(from_weighted_fn(steps).undirected()).start(4).explore_backwards()?;
    /// assert_eq!((field.cost(&2), field.cost(&6)), (Some(10), Some(2)));
    /// assert_eq!(field.best_move(&2)?, Some((5, 3)));
    /// assert_eq!(field.path_from(&6)?.unwrap().states(), [6, 5, 4]);
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    #[doc(alias = "flow field", alias = "dijkstra map", alias = "cost to go")]
    pub fn explore_backwards<Via>(&mut self) -> Result<FlowField<S, H>, Error>
    where
        S: Predecessors<Via>,
        X: for<'m> Host<S, H, NoGoal, P, Blind, Backwards<'m, S::State, S::Cost, Via>>,
    {
        self.ask(Question::GoalTable, |core, job| {
            core.begin(core.bound, &mut Blind, job)?;
            let backwards = Backwards::new(job.monitor.memory);
            core.find_goal(&backwards, &mut Blind, &mut job.without_goal())?;
            Ok(FlowField(CostTable::take_from(core, job.space, job.starts)))
        })
    }
}

/// The states from which a goal can be reached, each with its least cost to one and its best move.
/// [`Dijkstra`]'s `explore_backwards` builds it.
pub struct FlowField<S: Weighted, H = FxBuildHasher>(CostTable<S, H>);

impl<S: Weighted, H: BuildHasher> FlowField<S, H> {
    /// The least cost from `state` to a goal, if it is in the field.
    pub fn cost(&self, state: &S::State) -> Option<S::Cost> {
        self.0.cost(state)
    }

    /// Each state with its least cost to a goal, in the order in which they were found.
    pub fn costs(&self) -> impl ExactSizeIterator<Item = (&S::State, S::Cost)> {
        self.0.costs()
    }

    /// A cheapest path from `state` to a goal, if it is in the field.
    ///
    /// # Errors
    /// If the space fails, or its successors disagree with its predecessors.
    #[expect(clippy::type_complexity)]
    pub fn path_from(&self, state: &S::State) -> Result<Option<Path<S::State, S::Action>>, Error> {
        self.0.path_back_from(state, usize::MAX)
    }

    /// The first move of [`path_from`](Self::path_from), and where it leads. `None` where that path
    /// ends, and for a state that is not in the field.
    ///
    /// # Errors
    /// As `path_from`.
    #[expect(clippy::type_complexity)]
    pub fn best_move(&self, state: &S::State) -> Result<Option<(S::Action, S::State)>, Error> {
        Ok(self
            .0
            .path_back_from(state, 2)?
            .and_then(Path::into_last_move))
    }
}

impl<S: Weighted, H> fmt::Debug for FlowField<S, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("FlowField").field(&self.0).finish()
    }
}
