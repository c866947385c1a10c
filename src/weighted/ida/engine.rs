//! `IdaStar`, its options and its questions.

use super::deepening::{CheapestRoute, Deepening};
use super::pruning::{EveryMove, MoveRule, PrunedMoves};
use crate::error::Error;
use crate::path::{Path, collect_path};
use crate::search::engine::{Base, OnePerClass, TakesAnyGoal};
use crate::search::goal::Goal;
use crate::search::job::Job;
use crate::search::methods::engine_methods;
use crate::search::query::{Query, Question};
use crate::search::replay::PathOf;
use crate::search::threads::OneThread;
#[cfg(feature = "rayon")]
use crate::search::threads::Threads;
use crate::space::{Pruned, Symmetric, Weighted};
use crate::stats::Stats;
use crate::weighted::best_first::RouteOf;
use crate::weighted::options::{bound_methods, thread_methods};
use crate::weighted::paths::{Lead, cheapest_through_classes, path_at_costs};

/// Iterative-deepening A\*, or IDA\* ([Korf, 1985](https://doi.org/10.1016/0004-3702%2885%2990084-0)):
/// the cheapest path, in memory linear in its length. The answer is exact if the heuristic is
/// admissible.
///
/// It repeats a depth-first search under a rising threshold on f = g + h, and stores only the current
/// path and its successors. A state is expanded once for each path to it, in each iteration. That suits
/// puzzles with a good heuristic, few distinct costs and few paths to each state. On grids use
/// [`AStar`](crate::AStar).
///
/// **It is slow to prove that there is no path**, since it must try every path that repeats no state.
/// That takes exponential time, so give it a `within_cost` or [`Limits`](crate::Limits) if a goal may
/// be out of reach.
///
/// Of equally cheap paths it gives the first that it meets, trying each state's last move first.
///
/// ```
/// use statesearch::spaces::Tiles;
/// use statesearch::{IdaStar, UnitCost};
///
/// let tiles = Tiles::new(3, 3)?;
/// let board = tiles.board(&[8, 7, 6, 0, 4, 1, 2, 5, 3])?.unwrap();
/// assert_eq!(IdaStar::new(UnitCost(&tiles)).start(board).cost(|b| tiles.manhattan(b))?, Some(31));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias("IDA*", "iterative deepening", "IDDFS"))]
#[must_use]
pub struct IdaStar<S: Weighted, X = OneThread, R = EveryMove> {
    base: Base<S>,
    core: IdaCore<S, X, R>,
}

#[expect(missing_debug_implementations)]
pub struct IdaCore<S: Weighted, X, R> {
    search: Deepening<S>,
    threads: X,
    rule: R,
}

engine_methods!(IdaStar<S: Weighted, X, R>, IdaCore<S, X, R>, search.within);
bound_methods! {
    /// A state is not expanded if its f exceeds the bound, or if its h is infinity or `MAX`.
    IdaStar<S, X, R>, search.within
}
thread_methods! {
    /// The cost and the path are those of one thread. It pays once a search takes more than about a
    /// millisecond; the first 4,096 expansions stay on one thread. States that threads generate past
    /// the goal count as found, so that number varies from run to run.
    ///
    /// ```
    /// use statesearch::spaces::Tiles;
    /// use statesearch::{IdaStar, UnitCost};
    ///
    /// let tiles = Tiles::new(3, 3)?;
    /// let board = tiles.board(&[8, 7, 6, 0, 4, 1, 2, 5, 3])?.unwrap();
    /// let mut engine = IdaStar::new(UnitCost(&tiles)).threads(2);
    /// assert_eq!(engine.start(board).cost(|b| tiles.manhattan(b))?, Some(31));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    impl<R> IdaStar: IdaStar<S, OneThread, R> => IdaStar<S, Threads, R>
}

impl<S: Weighted, X> TakesAnyGoal for IdaStar<S, X, EveryMove> {}
impl<S: Weighted, X> TakesAnyGoal for IdaStar<S, X, PrunedMoves> {}

impl<S: Weighted> IdaStar<S> {
    /// An engine for `space`, which may be a reference.
    pub fn new(space: S) -> Self {
        let core = IdaCore {
            search: Deepening::new(),
            threads: OneThread,
            rule: EveryMove,
        };
        Self {
            base: Base::new(space),
            core,
        }
    }
}

impl<S: Weighted, X> IdaStar<S, X> {
    /// Move pruning: tries only the moves that [`Pruned`], which has an example, lets follow the last
    /// one. The cost stays the same, though the path may differ. It pays where many moves commute, as
    /// on a cube. A move straight back to the parent is skipped even without it.
    #[doc(alias = "move pruning")]
    pub fn pruned(self) -> IdaStar<S, X, PrunedMoves>
    where
        S: Pruned,
    {
        self.with_rule(PrunedMoves)
    }

    /// Symmetry reduction: tries one move from a state into each class, and none back to a class on the
    /// path. It pays where states are often symmetric in themselves. Paths, goals and the heuristic are
    /// as for [`AStar::symmetric`](crate::AStar::symmetric).
    ///
    /// ```
    /// use statesearch::spaces::{Board, Pieces};
    /// use statesearch::{IdaStar, UnitCost};
    ///
    /// let board = Board::from_cells([(0, 0), (2, 2)]).unwrap();
    /// let mut engine = IdaStar::new(UnitCost(Pieces::new(board))).symmetric();
    /// let (path, cost) = engine.start(board).cheapest_path(|_| 0)?.unwrap();
    /// assert_eq!((path.states()[0], cost), (board, 3));
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    pub fn symmetric(self) -> IdaStar<S, X, OnePerClass>
    where
        S: Symmetric,
    {
        self.with_rule(OnePerClass)
    }

    fn with_rule<R>(self, rule: R) -> IdaStar<S, X, R> {
        let core = IdaCore {
            search: self.core.search,
            threads: self.core.threads,
            rule,
        };
        IdaStar {
            base: self.base,
            core,
        }
    }
}

#[cfg(feature = "rayon")]
impl<S: Weighted, R> IdaCore<S, OneThread, R> {
    fn with_threads(self, threads: Threads) -> IdaCore<S, Threads, R> {
        IdaCore {
            search: self.search,
            threads,
            rule: self.rule,
        }
    }
}

impl<S: Weighted, R: MoveRule<S>> IdaCore<S, OneThread, R> {
    fn search<G: Goal<S>, P: FnMut(&Stats)>(
        &mut self,
        job: &mut Job<'_, '_, S, G, P>,
        heuristic: impl FnMut(&S::State) -> S::Cost,
    ) -> Result<CheapestRoute<'_, S>, Error> {
        let (search, rule) = (&mut self.search, self.rule);
        search.search::<R, G, P, _>(job, heuristic, |search, job, heuristic| {
            while let Some(iteration) = search.prepare_step(job, &mut *heuristic)? {
                search.run_next_task(&iteration, rule, &mut *heuristic, job.monitor)?;
            }
            Ok(())
        })
    }
}

#[cfg(feature = "rayon")]
impl<S: Weighted<State: Send + Sync> + Sync, R: MoveRule<S>> IdaCore<S, Threads, R> {
    fn search<G: Goal<S> + Sync, P: FnMut(&Stats) + Send>(
        &mut self,
        job: &mut Job<'_, '_, S, G, P>,
        heuristic: impl Fn(&S::State) -> S::Cost + Sync,
    ) -> Result<CheapestRoute<'_, S>, Error> {
        let (search, rule) = (&mut self.search, self.rule);
        search.search::<R, G, P, _>(job, heuristic, |search, job, heuristic| {
            search.run_on(&self.threads, job, rule, heuristic)
        })
    }
}

fn path_along<S: Weighted, R: MoveRule<S>>(
    space: &S,
    starts: &[S::State],
    route: &RouteOf<S>,
) -> Result<PathOf<S>, Error> {
    let states = collect_path(route.states.iter().cloned())?;
    match R::CANONICAL {
        Some(canonical) => cheapest_through_classes(space, starts, states, canonical),
        None => path_at_costs(space, states, route.costs.iter().skip(1).copied()),
    }
}

/// The compiler picks a closure's kind from its bound, so one thread and a pool each need a copy.
macro_rules! questions {
    ($($heuristic:tt)+) => {
        /// The cheapest path from a start to a goal, and its cost.
        pub fn cheapest_path(
            &mut self,
            heuristic: impl $($heuristic)+,
        ) -> Result<Option<(Path<S::State, S::Action>, S::Cost)>, Error> {
            self.ask(Question::Path, |core, job| {
                let Some((route, cost)) = core.search(job, heuristic)? else {
                    return Ok(None);
                };
                Ok(Some((path_along::<S, R>(job.space, job.starts, route)?, cost)))
            })
        }

        /// The least cost from a start to a goal.
        pub fn cost(&mut self, heuristic: impl $($heuristic)+) -> Result<Option<S::Cost>, Error> {
            self.ask(Question::Distance, |core, job| {
                Ok(core.search(job, heuristic)?.map(|(_, cost)| cost))
            })
        }
    };
}

/// Questions for [`IdaStar`].
impl<S, R, G, P> Query<'_, IdaStar<S, OneThread, R>, G, P>
where
    S: Weighted,
    R: MoveRule<S>,
    G: Goal<S>,
    P: FnMut(&Stats),
{
    // The compiler quotes the next line when a heuristic has the wrong type.
    questions!(FnMut(&S::State) -> S::Cost); // `UnitCost` counts in u32: add `as u32`.
}

/// Questions for [`IdaStar`] on threads.
#[cfg(feature = "rayon")]
impl<S, R, G, P> Query<'_, IdaStar<S, Threads, R>, G, P>
where
    S: Weighted<State: Send + Sync> + Sync,
    R: MoveRule<S>,
    G: Goal<S> + Sync,
    P: FnMut(&Stats) + Send,
{
    questions!(Fn(&S::State) -> S::Cost + Sync); // `UnitCost` counts in u32: add `as u32`.
}

/// A stopped [`IdaStar`].
impl<S: Weighted, X, R: MoveRule<S>, G, P: FnMut(&Stats)> Query<'_, IdaStar<S, X, R>, G, P> {
    /// The threshold and the most promising path of a search that a limit has stopped. `None` if it is
    /// not stopped, or has expanded no state yet.
    #[expect(clippy::type_complexity)]
    pub fn lead(&self) -> Result<Option<Lead<S::State, S::Action, S::Cost>>, Error> {
        let IdaStar { base, core } = self.engine();
        let Some((lower_bound, route)) = self.paused().and(core.search.lead()) else {
            return Ok(None);
        };
        let path = path_along::<S, R>(&base.space, self.real_starts(), route)?;
        Ok(Some(Lead { lower_bound, path }))
    }
}
