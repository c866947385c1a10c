//! `IdaStar`, its options and its questions.

use std::borrow::Cow;
use std::hash::Hash;

use super::deepening::{Deepening, Solution};
use super::pruning::{EveryMove, MoveRule, PrunedMoves};
use crate::error::Error;
use crate::path::Path;
use crate::search::engine::{Base, OnePerClass, TakesAnyGoal};
use crate::search::goal::Goal;
use crate::search::job::Job;
use crate::search::methods::engine_methods;
use crate::search::query::{Query, Question};
use crate::search::threads::OneThread;
#[cfg(feature = "rayon")]
use crate::search::threads::Threads;
use crate::space::{Cost, Pruned, Symmetric, Weighted};
use crate::stats::Stats;
use crate::weighted::options::bound_methods;
use crate::weighted::options::thread_methods;
use crate::weighted::paths::Lead;

/// IDA\*: the cheapest path, in memory linear in its length.
///
/// It searches depth first under a rising bound, and remembers only the current path. That suits
/// puzzles with a good heuristic, few distinct costs and few ways to each state. On grids use
/// [`AStar`](crate::AStar). The answer is exact if the heuristic never overestimates. Of equally
/// cheap paths it gives the first that it meets, trying each state's last move first.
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
#[must_use]
pub struct IdaStar<S: Weighted, X = OneThread, R = EveryMove> {
    base: Base<S>,
    core: IdaCore<S::State, S::Cost, X, R>,
}

#[derive(Debug)]
pub struct IdaCore<T, C: Cost, X, R> {
    search: Deepening<T, C>,
    threads: X,
    rule: R,
}

engine_methods!(IdaStar<S: Weighted, X, R>, IdaCore<S::State, S::Cost, X, R>, search.within);
bound_methods! {
    /// A state is not expanded if its cost and its estimate together exceed the bound, or if its
    /// estimate is infinity or `MAX`.
    IdaStar<S, X, R>, search.within
}
thread_methods! {
    /// The cost and the path are those of one thread. It pays once a search takes more than about a
    /// millisecond; the first 4,096 expansions stay on one thread. The states that threads look at
    /// past the goal count as found, so that number varies from run to run.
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
            search: Deepening::default(),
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
    /// Tries only the moves that [`Pruned`] lets follow the last one. The cost stays the same, though
    /// the path may be another. It pays where many moves commute, or several turn the same part, as
    /// on a cube. A move straight back to the previous state is skipped even without it.
    ///
    /// [`Pruned`] has an example.
    pub fn pruned(self) -> IdaStar<S, X, PrunedMoves>
    where
        S: Pruned,
    {
        self.with_rule(PrunedMoves)
    }

    /// Tries only one of the moves from a state that lead to the same class, and no move back to a
    /// class on its path. That pays where states are often symmetric in themselves. Paths are real
    /// ones, from the real start, and the heuristic is given canonical states. Only the space's own
    /// goal is allowed, since another might tell the states of a class apart.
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

impl<T: Clone + Eq + Hash, C: Cost, R> IdaCore<T, C, OneThread, R> {
    #[cfg(feature = "rayon")]
    fn with_threads(self, threads: Threads) -> IdaCore<T, C, Threads, R> {
        IdaCore {
            search: self.search,
            threads,
            rule: self.rule,
        }
    }

    fn search<S: Weighted<State = T, Cost = C>, G: Goal<S>, P: FnMut(&Stats)>(
        &mut self,
        job: &mut Job<'_, '_, S, G, P>,
        mut heuristic: impl FnMut(&T) -> C,
    ) -> Result<Solution<'_, T, C>, Error>
    where
        R: MoveRule<S>,
    {
        let IdaCore {
            search,
            threads: OneThread,
            rule,
        } = self;
        search.begin(&mut heuristic, job)?;
        let starts = kept_starts::<S, R>(job.space, job.starts);
        let outcome = search.search(
            &mut job.with_starts(&starts),
            &mut heuristic,
            |search, terrain, heuristic, monitor| {
                search.dive_alone(terrain, *rule, heuristic, monitor)
            },
            |_| false,
        );
        outcome.inspect_err(|error| search.note_stop(error, &mut heuristic))?;
        search.answer()
    }
}

#[cfg(feature = "rayon")]
impl<T: Clone + Eq + Hash + Send + Sync, C: Cost, R> IdaCore<T, C, Threads, R> {
    fn search<S: Weighted<State = T, Cost = C> + Sync, G: Goal<S> + Sync, P: FnMut(&Stats) + Send>(
        &mut self,
        job: &mut Job<'_, '_, S, G, P>,
        heuristic: impl Fn(&T) -> C + Sync,
    ) -> Result<Solution<'_, T, C>, Error>
    where
        R: MoveRule<S>,
    {
        self.search.begin(&mut &heuristic, job)?;
        let starts = kept_starts::<S, R>(job.space, job.starts);
        let job = &mut job.with_starts(&starts);
        let outcome = self
            .search
            .search_on(&self.threads, job, self.rule, &heuristic);
        outcome.inspect_err(|error| self.search.note_stop(error, &mut &heuristic))?;
        self.search.answer()
    }
}

fn kept_starts<'s, S: Weighted, R: MoveRule<S>>(
    space: &S,
    starts: &'s [S::State],
) -> Cow<'s, [S::State]> {
    match R::CANONICAL {
        Some(canonical) => starts.iter().map(|start| canonical(space, start)).collect(),
        None => Cow::Borrowed(starts),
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
                let Some((trail, cost)) = core.search(job, heuristic)? else {
                    return Ok(None);
                };
                Ok(Some((trail.to_path::<S, R>(job.space, job.starts)?, cost)))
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
    /// What the search had learnt when a limit stopped it. `None` if it is not stopped, or has
    /// expanded no state yet.
    #[expect(clippy::type_complexity)]
    pub fn lead(&self) -> Result<Option<Lead<S::State, S::Action, S::Cost>>, Error> {
        let IdaStar { base, core } = self.engine();
        let Some((lower_bound, trail)) = self.paused().and(core.search.lead()) else {
            return Ok(None);
        };
        let path = trail.to_path::<S, R>(&base.space, self.real_starts())?;
        Ok(Some(Lead { lower_bound, path }))
    }
}
