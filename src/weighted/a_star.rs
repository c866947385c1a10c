//! A*.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::best_first::BestFirst;
use super::graph::store_words;
use super::lead::Lead;
use crate::error::Error;
use crate::path::Path;
use crate::search::engine::Base;
use crate::search::goal::Goal;
use crate::search::query::{Query, Question};
use crate::search::words::engine_words;
use crate::space::Weighted;
use crate::stats::Stats;

/// A\*: the cheapest path, guided by a heuristic that estimates the cost still to go.
///
/// The answer is exact if the heuristic never overestimates. It need not be consistent: a state is
/// reopened when a cheaper way to it turns up. An estimate of infinity or `MAX` puts a state last.
/// Up to 2^32 - 2 states are stored.
///
/// ```
/// use statesearch::spaces::Tiles;
/// use statesearch::{AStar, UnitCost};
///
/// let tiles = Tiles::new(3, 3)?;
/// let board = tiles.board(&[8, 7, 6, 0, 4, 1, 2, 5, 3])?.unwrap();
///
/// let mut a_star = AStar::new(UnitCost(&tiles));
/// let (path, cost) = a_star.start(board).cheapest_path(|b| tiles.manhattan(b))?.unwrap();
/// assert_eq!((path.moves(), cost), (31, 31));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct AStar<S: Weighted, H = FxBuildHasher> {
    base: Base<S>,
    core: BestFirst<S, H>,
}

engine_words!(AStar<S: Weighted, H>, BestFirst<S, H>);
store_words!(AStar);

impl<S: Weighted> AStar<S> {
    /// An engine that hashes states. `space` may be a reference.
    pub fn new(space: S) -> Self {
        Self {
            base: Base::new(space),
            core: BestFirst::new(),
        }
    }
}

/// Questions for [`AStar`].
#[expect(clippy::type_complexity)]
impl<S: Weighted, H: BuildHasher, G: Goal<S>, P: FnMut(&Stats)> Query<'_, AStar<S, H>, G, P> {
    /// The cheapest path from a start to a goal, and its cost.
    pub fn cheapest_path(
        &mut self,
        heuristic: impl FnMut(&S::State) -> S::Cost,
    ) -> Result<Option<(Path<S::State, S::Action>, S::Cost)>, Error> {
        self.ask(Question::Path, |core, job| core.path(job, Some(heuristic)))
    }

    /// The least cost from a start to a goal.
    pub fn cost(
        &mut self,
        heuristic: impl FnMut(&S::State) -> S::Cost,
    ) -> Result<Option<S::Cost>, Error> {
        self.ask(Question::Distance, |core, job| {
            core.cost(job, Some(heuristic))
        })
    }

    /// What the search had learnt when a limit stopped it. `None` if it is not stopped, or has found
    /// no state yet.
    ///
    /// ```
    /// use statesearch::{AStar, Limits, from_weighted_fn};
    ///
    /// let line = from_weighted_fn(|&n: &i32| [(n - 1, 1), (n + 1, 1)]);
    /// let mut a_star = AStar::new(line).limits(Limits::new().states(10));
    /// let mut query = a_star.start(0).target(50);
    /// assert!(query.cost(|n| n.abs_diff(50)).is_err());
    ///
    /// let lead = query.lead()?.unwrap();
    /// assert_eq!((lead.lower_bound, *lead.path.end()), (50, 8));
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    pub fn lead(&self) -> Result<Option<Lead<S::State, S::Action, S::Cost>>, Error> {
        self.paused()
            .map_or(Ok(None), |_| self.engine().core.lead(self.engine().space()))
    }
}
