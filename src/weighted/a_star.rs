//! A*.

use rustc_hash::FxBuildHasher;

use super::engine::Core;
use super::host::Informed;
use super::options::{bound_methods, start_cost_methods, store_methods, thread_methods};
use super::paths::Lead;
use crate::error::Error;
use crate::path::Path;
use crate::search::engine::{Base, EveryState, OnePerClass, TakesAnyGoal, Undominated};
use crate::search::methods::engine_methods;
use crate::search::query::{Query, Question};
use crate::search::threads::OneThread;
#[cfg(feature = "rayon")]
use crate::search::threads::Threads;
use crate::space::{Arithmetic, Dominance, Symmetric, Weighted};
use crate::stats::Stats;

/// A\* ([Hart, Nilsson and Raphael, 1968](https://doi.org/10.1109/TSSC.1968.300136)): the cheapest
/// path, guided by a heuristic h for the cost to the goal.
///
/// The answer is exact if h is admissible: never above the true cost. With a consistent h each state is
/// expanded at most once, in O(E log V) time at worst. Otherwise a closed state reopens when its g
/// falls. Every generated state is stored, up to 2^32 - 2. An h of infinity or `MAX` puts a state last.
///
/// Ties on f = g + h are usually broken last in, first out, and a state keeps the first of equally
/// cheap parents. The path is the same on every run if the successors come in the same order. Limits,
/// the hasher, `dense` and earlier queries do not change it.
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
#[doc(alias("A*", "best-first search"))]
#[must_use]
pub struct AStar<S: Weighted, H = FxBuildHasher, X = OneThread, Y = EveryState> {
    pub(super) base: Base<S>,
    pub(super) core: Core<S, H, X, Y>,
}

engine_methods!(AStar<S: Weighted, H, X, Y>, Core<S, H, X, Y>, bound, start_costs);
store_methods!(AStar<S, H, X, Y>);
start_cost_methods!(AStar<S, H, X, Y>);
bound_methods! {
    /// A state is not expanded if its f exceeds the bound, or if its h is infinity or `MAX`.
    ///
    /// ```
    /// use statesearch::{AStar, from_weighted_fn};
    ///
    /// let mut a_star = AStar::new(from_weighted_fn(|&n: &i32| [(n - 1, 1), (n + 1, 1)]));
    /// assert_eq!(a_star.start(0).target(9).within_cost(8).cost(|n| n.abs_diff(9))?, None);
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    AStar<S, H, X, Y>, bound
}
thread_methods! {
    /// It pays where expansions or the heuristic are costly, or where millions of states tie. The cost
    /// is that of one thread. The path is the same on every run and for every count above one, but may
    /// differ from that of one thread. Threads join in once 2,048 states are open, unless the search is
    /// heading straight for its goal. They expand states ahead of time, and again if a state's g then
    /// falls.
    ///
    /// ```
    /// use statesearch::spaces::Tiles;
    /// use statesearch::{AStar, UnitCost};
    ///
    /// let tiles = Tiles::new(3, 3)?;
    /// let board = tiles.board(&[8, 7, 6, 0, 4, 1, 2, 5, 3])?.unwrap();
    /// let mut engine = AStar::new(UnitCost(&tiles)).threads(2);
    /// assert_eq!(engine.start(board).cost(|b| tiles.manhattan(b))?, Some(31));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    impl<H, Y> AStar: AStar<S, H, OneThread, Y> => AStar<S, H, Threads, Y>
}

impl<S: Weighted, H, X> TakesAnyGoal for AStar<S, H, X> {}

impl<S: Weighted> AStar<S> {
    /// An engine that hashes states, on one thread. `space` may be a reference.
    #[inline]
    pub fn new(space: S) -> Self {
        Self {
            base: Base::new(space),
            core: Core::new(),
        }
    }
}

impl<S: Weighted, H, X> AStar<S, H, X> {
    /// Symmetry reduction: searches one state of each class. It pays when classes are large and the
    /// canonical form is cheap. Paths lead through real states from the real start. Only the space's
    /// own goal is allowed, since another might split a class. The heuristic is given canonical states.
    ///
    /// ```
    /// use statesearch::spaces::{Board, Pieces};
    /// use statesearch::{AStar, UnitCost};
    ///
    /// let board = Board::from_cells([(0, 0), (4, 4)]).unwrap();
    /// let mut engine = AStar::new(UnitCost(Pieces::new(board))).symmetric();
    /// let (path, cost) = engine.start(board).cheapest_path(|_| 0)?.unwrap();
    /// assert_eq!((path.states()[0], cost), (board, 7));
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    pub fn symmetric(mut self) -> AStar<S, H, X, OnePerClass>
    where
        S: Symmetric,
    {
        self.core.setup.use_classes();
        AStar {
            base: self.base,
            core: self.core.with_marker(),
        }
    }

    /// Dominance pruning: a dominated state is not stored, and one that becomes dominated while it is
    /// open is not expanded. The least cost stays the same. It serves the questions that return one
    /// path or its cost, and takes about 30 bytes a state. [`Dominance`] has an example.
    pub fn dominance(mut self) -> AStar<S, H, X, Undominated>
    where
        S: Dominance,
    {
        self.core.setup.prunes_dominated = true;
        AStar {
            base: self.base,
            core: self.core.with_marker(),
        }
    }
}

impl<S: Weighted, H, X> TakesAnyGoal for AStar<S, H, X, Undominated> {}

impl<S: Weighted, H, X, Y> AStar<S, H, X, Y> {
    /// For tests: takes batches, and uses any threads, even in the smallest search.
    #[doc(hidden)]
    pub fn with_lowest_thresholds(mut self) -> Self {
        self.core.search.use_lowest_thresholds();
        self
    }
}

/// Defines the `$questions` twice: with an `FnMut` heuristic for one thread, and `Fn + Sync` for a pool,
/// since the compiler picks a closure's kind from its bound. With `$classes` they allow symmetry.
macro_rules! for_each_host {
    ($title:literal, $questions:ident $(, $classes:ident)?) => {
        #[doc = concat!($title, " with [`AStar`].")]
        impl<S, H, $($classes,)? G, P> Query<'_, AStar<S, H, $crate::search::threads::OneThread $(, $classes)?>, G, P>
        where
            S: Weighted,
            H: std::hash::BuildHasher,
            $($classes: $crate::weighted::Classing<S>,)?
            G: $crate::search::goal::Goal<S>,
            P: FnMut(&Stats),
        {
            // The compiler quotes the next line when a heuristic has the wrong type.
            $questions!(FnMut(&S::State) -> S::Cost); // `UnitCost` counts in u32: add `as u32`.
        }

        #[doc = concat!($title, " with [`AStar`] on threads.")]
        #[cfg(feature = "rayon")]
        impl<S, H, $($classes,)? G, P> Query<'_, AStar<S, H, $crate::search::threads::Threads $(, $classes)?>, G, P>
        where
            S: Weighted<State: Send + Sync> + Sync,
            H: std::hash::BuildHasher + Send + Sync,
            $($classes: $crate::weighted::Classing<S>,)?
            G: $crate::search::goal::Goal<S> + Sync,
            P: FnMut(&Stats) + Send,
        {
            $questions!(Fn(&S::State) -> S::Cost + Sync); // `UnitCost` counts in u32: add `as u32`.
        }
    };
}
pub(super) use for_each_host;

macro_rules! questions {
    ($($heuristic:tt)+) => {
        /// The cheapest path from a start to a goal, and its cost.
        pub fn cheapest_path(
            &mut self,
            heuristic: impl $($heuristic)+,
        ) -> Result<Option<(Path<S::State, S::Action>, S::Cost)>, Error> {
            self.ask(Question::Path, |core, job| core.cheapest_path(Informed(heuristic), job))
        }

        /// The least cost from a start to a goal.
        pub fn cost(&mut self, heuristic: impl $($heuristic)+) -> Result<Option<S::Cost>, Error> {
            self.ask(Question::Distance, |core, job| core.cost(Informed(heuristic), job))
        }
    };
}
for_each_host!("One cheapest path", questions, Y);

/// A stopped [`AStar`].
impl<S: Weighted, H, X, Y, G, P: FnMut(&Stats)> Query<'_, AStar<S, H, X, Y>, G, P> {
    /// The lower bound and the most promising path of a search that a limit has stopped. `None` if it
    /// is not stopped, or has found no state yet.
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
    #[expect(clippy::type_complexity)]
    pub fn lead(&self) -> Result<Option<Lead<S::State, S::Action, S::Cost>>, Error> {
        let AStar { base, core } = self.engine();
        let Some(question) = self.paused() else {
            return Ok(None);
        };
        let mut lead = core.lead(&base.space, self.real_starts())?;
        // An inflated priority bounds nothing.
        if let (Some(lead), Question::Suboptimal(_) | Question::Greedy | Question::Anytime) =
            (&mut lead, question)
        {
            lead.lower_bound = core
                .incumbent
                .as_ref()
                .map_or(S::Cost::no_cost(), |best| best.lower_bound());
        }
        Ok(lead)
    }
}
