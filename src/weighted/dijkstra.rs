//! Dijkstra's algorithm.

use rustc_hash::FxBuildHasher;

use super::cost_table::CostTable;
use super::direction::Forwards;
use super::engine::Core;
use super::host::{Blind, Host};
use super::options::{bound_methods, start_cost_methods, store_methods, thread_methods};
use super::paths::Lead;
use crate::error::Error;
use crate::path::Path;
use crate::search::engine::{Base, EveryState, OnePerClass, TakesAnyGoal, Undominated};
use crate::search::goal::NoGoal;
use crate::search::methods::engine_methods;
use crate::search::query::{Query, Question};
use crate::search::threads::OneThread;
#[cfg(feature = "rayon")]
use crate::search::threads::Threads;
use crate::space::{Dominance, Symmetric, Weighted};
use crate::stats::Stats;

/// Dijkstra's algorithm ([Dijkstra, 1959](https://doi.org/10.1007/BF01386390)): the cheapest path, with
/// no heuristic. Edge costs must not be negative.
///
/// It expands each state that is cheaper than the goal once, in O(E log V) time at worst. It stores
/// every state that it generates, up to 2^32 - 2. Ties are broken as in [`AStar`](crate::AStar).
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
#[doc(alias = "uniform-cost search")]
#[must_use]
pub struct Dijkstra<S: Weighted, H = FxBuildHasher, X = OneThread, Y = EveryState> {
    pub(super) base: Base<S>,
    pub(super) core: Core<S, H, X, Y>,
}

engine_methods!(Dijkstra<S: Weighted, H, X, Y>, Core<S, H, X, Y>, bound, start_costs);
store_methods!(Dijkstra<S, H, X, Y>);
start_cost_methods!(Dijkstra<S, H, X, Y>);
bound_methods! {
    /// ```
    /// use statesearch::{Dijkstra, from_weighted_fn};
    ///
    /// let line = from_weighted_fn(|&n: &i32| [(n - 1, 2), (n + 1, 3)]);
    /// let range = Dijkstra::new(line).start(0).within_cost(6).explore()?;
    /// assert_eq!(range.costs().len(), 6); // from -3 to 2
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    Dijkstra<S, H, X, Y>, bound
}
thread_methods! {
    /// It pays where expansions are costly, or where millions of states tie. See
    /// [`AStar::threads`](crate::AStar::threads) for what it guarantees.
    ///
    /// ```
    /// use statesearch::spaces::Tiles;
    /// use statesearch::{Dijkstra, UnitCost};
    ///
    /// let tiles = Tiles::new(3, 3)?;
    /// let board = tiles.board(&[8, 7, 6, 0, 4, 1, 2, 5, 3])?.unwrap();
    /// let mut engine = Dijkstra::new(UnitCost(&tiles)).threads(2);
    /// assert_eq!(engine.start(board).cost()?, Some(31));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    impl<H, Y> Dijkstra: Dijkstra<S, H, OneThread, Y> => Dijkstra<S, H, Threads, Y>
}

impl<S: Weighted, H, X> TakesAnyGoal for Dijkstra<S, H, X> {}

impl<S: Weighted> Dijkstra<S> {
    /// An engine that hashes states, on one thread. `space` may be a reference.
    #[inline]
    pub fn new(space: S) -> Self {
        Self {
            base: Base::new(space),
            core: Core::new(),
        }
    }
}

impl<S: Weighted, H, X> Dijkstra<S, H, X> {
    /// Symmetry reduction: searches one state of each class. It pays when classes are large and the
    /// canonical form is cheap. Paths lead through real states from the real start. Only the space's
    /// own goal is allowed, since another might split a class. `explore` and `into_states` describe
    /// classes.
    ///
    /// ```
    /// use statesearch::spaces::{Board, Pieces};
    /// use statesearch::{Dijkstra, UnitCost};
    ///
    /// let board = Board::from_cells([(0, 0), (4, 4)]).unwrap();
    /// let mut engine = Dijkstra::new(UnitCost(Pieces::new(board))).symmetric();
    /// let (path, cost) = engine.start(board).cheapest_path()?.unwrap();
    /// assert_eq!((path.states()[0], cost), (board, 7));
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    pub fn symmetric(mut self) -> Dijkstra<S, H, X, OnePerClass>
    where
        S: Symmetric,
    {
        self.core.setup.use_classes();
        Dijkstra {
            base: self.base,
            core: self.core.with_marker(),
        }
    }

    /// Dominance pruning, as on [`AStar`](crate::AStar::dominance). [`Dominance`] has an example.
    pub fn dominance(mut self) -> Dijkstra<S, H, X, Undominated>
    where
        S: Dominance,
    {
        self.core.setup.prunes_dominated = true;
        Dijkstra {
            base: self.base,
            core: self.core.with_marker(),
        }
    }
}

impl<S: Weighted, H, X> TakesAnyGoal for Dijkstra<S, H, X, Undominated> {}

impl<S: Weighted, H, X, Y> Dijkstra<S, H, X, Y> {
    /// For tests: takes batches, and uses any threads, even in the smallest search.
    #[doc(hidden)]
    pub fn with_lowest_thresholds(mut self) -> Self {
        self.core.search.use_lowest_thresholds();
        self
    }
}

/// Whether the engine's nodes are those of a search from the starts, once `question` has stopped.
pub(super) fn searches_forwards(question: Question) -> bool {
    match question {
        Question::Patterns | Question::GoalTable | Question::Landmarks(_) => false,
        #[cfg(feature = "disk")]
        Question::Load => false,
        _ => true,
    }
}

/// Questions for [`Dijkstra`].
#[expect(clippy::type_complexity)]
impl<S: Weighted, H, X, Y, G, P: FnMut(&Stats)> Query<'_, Dijkstra<S, H, X, Y>, G, P> {
    /// The cheapest path from a start to a goal, and its cost.
    pub fn cheapest_path(&mut self) -> Result<Option<(Path<S::State, S::Action>, S::Cost)>, Error>
    where
        X: Host<S, H, G, P, Blind, Forwards<Y>>,
    {
        self.ask(Question::Path, |core, job| core.cheapest_path(Blind, job))
    }

    /// The least cost from a start to a goal.
    pub fn cost(&mut self) -> Result<Option<S::Cost>, Error>
    where
        X: Host<S, H, G, P, Blind, Forwards<Y>>,
    {
        self.ask(Question::Distance, |core, job| core.cost(Blind, job))
    }

    /// Single-source shortest paths: the least cost of every reachable state. It ignores goals and
    /// dominance. The table holds a clone of the space, so give the engine a reference if that is not
    /// `Clone`.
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
    #[doc(alias("dijkstra_all", "single-source shortest paths"))]
    pub fn explore(&mut self) -> Result<CostTable<S, H>, Error>
    where
        S: Clone,
        H: Clone,
        X: Host<S, H, NoGoal, P, Blind, Forwards<Y>>,
    {
        self.ask(Question::Table, |core, job| {
            core.begin_table(job)?;
            core.find_goal(&Forwards::new(), &mut Blind, &mut job.without_goal())?;
            Ok(CostTable::take_from(core, job.space, job.starts))
        })
    }

    /// The lower bound and the latest path of a search that a limit has stopped. `None` if it is not
    /// stopped, has found no state yet, or is building a flow field, landmarks or a pattern database.
    pub fn lead(&self) -> Result<Option<Lead<S::State, S::Action, S::Cost>>, Error> {
        let Dijkstra { base, core } = self.engine();
        match self.paused() {
            Some(question) if searches_forwards(question) => {
                core.lead(&base.space, self.real_starts())
            }
            _ => Ok(None),
        }
    }
}
