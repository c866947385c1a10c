//! Anytime repairing A*, or ARA* (Likhachev, Gordon and Thrun, 2003): weighted A* with a falling
//! factor, where each iteration goes on from the nodes of the last.

use std::hash::Hash;
use std::iter::FusedIterator;

use crate::error::Error;
use crate::search::job::Job;
use crate::search::query::Query;
use crate::space::{PrimitiveCost, Weighted};
use crate::stats::Stats;
use crate::weighted::a_star::{AStar, for_each_host};
use crate::weighted::best_first::{BestFirst, Context, Inflated, Route};
use crate::weighted::direction::Forwards;
use crate::weighted::engine::Core;
use crate::weighted::host::{Heuristic, Host, Informed};
use crate::weighted::solution::{Incumbent, Solution, SolutionOf, solutions};

/// The last is plain A*, which ends with a proof.
const FACTORS: [f64; 5] = [3.0, 2.0, 1.5, 1.25, 1.0];

macro_rules! questions {
    ($($heuristic:tt)+) => {
        /// Anytime A\*: a first path quickly, then cheaper ones, each with a proven lower bound, until
        /// the cheapest. The heuristic must be admissible.
        ///
        /// Costs never rise, and lower bounds never fall. In the last item the two are equal. No item
        /// means that there is no path. The limits cover one call with all its items, and the items end
        /// after an error. The next call resumes, so a game can ask in each frame. Once the cheapest
        /// path is proven, each further call gives just that.
        ///
        /// This is [ARA\*](https://en.wikipedia.org/wiki/Anytime_A%2A) (Likhachev, Gordon and Thrun,
        /// 2003): weighted A\* with factors from 3 down to 1, where each iteration reuses the states of
        /// the last. The proof takes at least A\*'s time and memory.
        ///
        /// ```
        /// use statesearch::spaces::Tiles;
        /// use statesearch::{AStar, Limits, UnitCost};
        ///
        /// let tiles = Tiles::new(3, 3)?;
        /// let board = tiles.board(&[8, 7, 6, 0, 4, 1, 2, 5, 3])?.unwrap();
        /// let mut a_star = AStar::new(UnitCost(&tiles)).limits(Limits::new().expansions(500));
        /// let mut query = a_star.start(board);
        ///
        /// let mut best = None;
        /// for _frame in 0..100 {
        ///     for item in query.anytime_paths(|b| tiles.manhattan(b)) {
        ///         match item {
        ///             Ok(solution) => best = Some((solution.lower_bound, solution.cost)),
        ///             Err(error) if error.is_limit() => {}
        ///             Err(error) => return Err(error.into()),
        ///         }
        ///     }
        /// }
        /// assert_eq!(best, Some((31, 31)));
        /// # Ok::<(), Box<dyn std::error::Error>>(())
        /// ```
        #[doc(alias = "ARA*", alias = "anytime A*")]
        pub fn anytime_paths(
            &mut self,
            heuristic: impl $($heuristic)+,
        ) -> impl FusedIterator<Item = Result<Solution<S::State, S::Action, S::Cost>, Error>>
        where
            S::Cost: PrimitiveCost,
        {
            let mut heuristic = Informed(heuristic);
            solutions(self, move |core, job| core.next_solution(&mut heuristic, job))
        }
    };
}
for_each_host!("Ever cheaper paths", questions, Y);

impl<S: Weighted<Cost: PrimitiveCost>, H, X, Y> Core<S, H, X, Y> {
    fn next_solution<G, P, E: Heuristic<S::State, S::Cost>>(
        &mut self,
        heuristic: &mut E,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Option<SolutionOf<S>>, Error>
    where
        X: Host<S, H, G, P, E, Forwards<Y>>,
    {
        let is_proven = self.incumbent.as_deref().is_some_and(Incumbent::is_proven);
        if job.fresh || !is_proven {
            let layout = self.setup.route_layout(job.space);
            self.begin_with(layout, self.bound, heuristic, job)?;
        }
        let reopens = self.must_reopen();
        let mut anytime = job.saved.take_or(|| Anytime {
            evaluator: Inflated::new(FACTORS[0], reopens),
            iteration: 0,
            is_rebuilding: false,
        });
        let mut incumbent = self.incumbent.take().unwrap_or_default();
        let outcome = self.run(&Forwards::new(), heuristic, job, |search, context| {
            while !incumbent.is_proven() && !incumbent.has_improved() || anytime.is_rebuilding {
                anytime.iterate(&mut incumbent, search, context)?;
            }
            Ok(())
        });
        if incumbent.is_proven() {
            self.finish(job);
        } else {
            job.saved.keep(anytime);
            self.note_stop(heuristic);
        }
        let incumbent = self.incumbent.insert(incumbent);
        // A path that was found just before a limit comes first. The next item meets the limit again.
        if !incumbent.has_improved() {
            outcome?;
        }
        incumbent.take_solution(&self.setup, job)
    }
}

struct Anytime<C> {
    evaluator: Inflated<C>,
    iteration: usize,
    /// Whether an iteration has ended, and the open list is being rebuilt for the next.
    is_rebuilding: bool,
}

impl<C: PrimitiveCost> Anytime<C> {
    /// Runs one iteration, and tells `incumbent` what that has found and proven.
    fn iterate<T: Clone + Eq + Hash>(
        &mut self,
        incumbent: &mut Incumbent<T, C>,
        search: &mut BestFirst<T, C>,
        context: &mut Context<'_, '_, T, C>,
    ) -> Result<(), Error> {
        if !self.is_rebuilding {
            if let Some(goal) = self.evaluator.find_goal(search, context)? {
                incumbent.update(Route::to(goal, search.nodes())?);
            }
            let Some(cost) = incumbent.cost() else {
                incumbent.raise_lower_bound(None);
                return Ok(());
            };
            self.iteration = (self.iteration + 1).min(FACTORS.len() - 1);
            self.evaluator.set_iteration(FACTORS[self.iteration], cost);
            self.is_rebuilding = true;
        }
        // Any cheaper path leads through a queued node that has its least g.
        incumbent.raise_lower_bound(self.evaluator.rebuild_open_list(search, context)?);
        self.is_rebuilding = false;
        Ok(())
    }
}
