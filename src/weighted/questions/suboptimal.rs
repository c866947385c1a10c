//! Paths that may not be the cheapest, for far fewer expansions.

use crate::error::{Error, ErrorKind};
use crate::path::Path;
use crate::search::job::Job;
use crate::search::query::{Query, Question};
use crate::space::{PrimitiveCost, Weighted};
use crate::stats::Stats;
use crate::weighted::a_star::{AStar, for_each_host};
use crate::weighted::best_first::{Greedy, Inflated, Route};
use crate::weighted::direction::Forwards;
use crate::weighted::engine::Core;
use crate::weighted::host::{Heuristic, Host, Informed};
use crate::weighted::paths::Priced;

macro_rules! questions {
    ($($heuristic:tt)+) => {
        /// Weighted A\* ([Pohl, 1970](https://doi.org/10.1016/0004-3702%2870%2990007-X)): a path that
        /// costs at most `factor` times the least, and its cost. The heuristic must be admissible. The
        /// priority is g + `factor` × h. With the factor 2, a 15-puzzle takes about 40,000 expansions
        /// in place of millions, and its path is a fifth longer.
        ///
        /// No state is expanded twice, unless the heuristic proves inconsistent, or there is a
        /// `within_cost` or dominance. Integer costs round the factor down: to a sixteenth, if they
        /// have 32 bits.
        ///
        /// ```
        /// use statesearch::spaces::Tiles;
        /// use statesearch::{AStar, UnitCost};
        ///
        /// let tiles = Tiles::new(3, 3)?;
        /// let board = tiles.board(&[8, 7, 6, 0, 4, 1, 2, 5, 3])?.unwrap();
        /// let mut a_star = AStar::new(UnitCost(&tiles));
        /// let (_, moves) = a_star.start(board).suboptimal_path(1.5, |b| tiles.manhattan(b))?.unwrap();
        /// assert!((31..=46).contains(&moves));
        /// # Ok::<(), Box<dyn std::error::Error>>(())
        /// ```
        ///
        /// # Errors
        /// [`InvalidInput`](ErrorKind::InvalidInput) unless `factor` is finite and at least 1.
        #[doc(alias = "weighted A*", alias = "bounded suboptimal")]
        pub fn suboptimal_path(
            &mut self,
            factor: f64,
            heuristic: impl $($heuristic)+,
        ) -> Result<Option<(Path<S::State, S::Action>, S::Cost)>, Error>
        where
            S::Cost: PrimitiveCost,
        {
            let question = Question::Suboptimal(factor.to_bits());
            self.ask(question, |core, job| core.suboptimal_path(factor, Informed(heuristic), job))
        }

        /// Greedy best-first search ([Doran and Michie, 1966](https://doi.org/10.1098/rspa.1966.0205)):
        /// some path, and its cost. It expands the open state with the least h, so it is usually the
        /// quickest, but the path may cost anything. The heuristic need not be admissible. `Ok(None)`
        /// still proves that there is no path.
        ///
        /// No state is expanded twice, unless there is a `within_cost` or dominance.
        ///
        /// ```
        /// use statesearch::{AStar, from_weighted_fn};
        ///
        /// let mut a_star = AStar::new(from_weighted_fn(|&n: &u32| [(n + 1, 1), (n + 5, 9)]));
        /// let (path, cost) = a_star.start(0).target(6).greedy_path(|n| n.abs_diff(6))?.unwrap();
        /// assert_eq!((path.states(), cost), (&[0, 5, 6][..], 10));
        /// # Ok::<(), statesearch::Error>(())
        /// ```
        #[doc(alias = "greedy best-first", alias = "GBFS")]
        pub fn greedy_path(
            &mut self,
            heuristic: impl $($heuristic)+,
        ) -> Result<Option<(Path<S::State, S::Action>, S::Cost)>, Error> {
            self.ask(Question::Greedy, |core, job| core.greedy_path(Informed(heuristic), job))
        }
    };
}
for_each_host!("Quick paths", questions, Y);

impl<S: Weighted, H, X, Y> Core<S, H, X, Y> {
    fn suboptimal_path<G, P, E: Heuristic<S::State, S::Cost>>(
        &mut self,
        factor: f64,
        mut heuristic: E,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Option<Priced<S>>, Error>
    where
        S::Cost: PrimitiveCost,
        X: Host<S, H, G, P, E, Forwards<Y>>,
    {
        if !(1.0..f64::INFINITY).contains(&factor) {
            let message = format!(
                "`suboptimal_path` was given the factor {factor}; it must be finite and at least 1"
            );
            return Err(Error::new(ErrorKind::InvalidInput, message));
        }
        let layout = self.setup.route_layout(job.space);
        self.begin_with(layout, self.bound, &mut heuristic, job)?;
        let reopens = self.must_reopen();
        let mut evaluator = job.saved.take_or(|| Inflated::new(factor, reopens));
        let goal = self.run(&Forwards::new(), &mut heuristic, job, |search, context| {
            evaluator.find_goal(search, context)
        });
        let goal = goal.inspect_err(|_| job.saved.keep(evaluator))?;
        self.finish_with_route(goal, job)
    }

    fn greedy_path<G, P, E: Heuristic<S::State, S::Cost>>(
        &mut self,
        mut heuristic: E,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Option<Priced<S>>, Error>
    where
        X: Host<S, H, G, P, E, Forwards<Y>>,
    {
        let layout = self.setup.route_layout(job.space);
        self.begin_with(layout, self.bound.ignoring_h(), &mut heuristic, job)?;
        let reopens = self.must_reopen();
        let goal = self.run(&Forwards::new(), &mut heuristic, job, |search, context| {
            search.find_goal(&mut Greedy { reopens }, context)
        })?;
        self.finish_with_route(goal, job)
    }

    /// Like `finish_with_path`, where the g of `node` may be above the cost of its path.
    fn finish_with_route<G, P>(
        &mut self,
        node: Option<u32>,
        job: &Job<'_, '_, S, G, P>,
    ) -> Result<Option<Priced<S>>, Error> {
        let route = node.map(|node| Route::to(node, self.nodes())).transpose()?;
        self.finish(job);
        route
            .map(|route| self.setup.path_along(job.space, job.starts, route))
            .transpose()
    }
}
