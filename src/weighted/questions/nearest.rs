//! The state that comes nearest to a goal that cannot be reached.

use crate::error::Error;
use crate::path::Path;
use crate::search::job::Job;
use crate::search::measuring::Measuring;
use crate::search::query::{Query, Question};
use crate::space::Weighted;
use crate::stats::Stats;
use crate::weighted::a_star::{AStar, for_each_host};
use crate::weighted::dijkstra::Dijkstra;
use crate::weighted::direction::FORWARDS;
use crate::weighted::engine::Core;
use crate::weighted::host::{Blind, Heuristic, Host, Informed};
use crate::weighted::paths::Priced;

/// The nearest state with [`Dijkstra`].
impl<S: Weighted, H, X, G, P: FnMut(&Stats)> Query<'_, Dijkstra<S, H, X>, G, P> {
    /// The cheapest path to a goal, and its cost. If no goal can be reached, it leads to the state
    /// with the least `measure` instead, and of several such to the cheapest. The query needs no goal.
    /// `None` means that there is no start.
    ///
    /// Without a goal in reach it visits every state, so give a large space a
    /// [`within_cost`](Self::within_cost).
    ///
    /// ```
    /// use statesearch::{Dijkstra, from_weighted_fn};
    ///
    /// let mut dijkstra = Dijkstra::new(from_weighted_fn(|&n: &i32| [(n - 4, 1), (n + 4, 1)]));
    /// let mut query = dijkstra.start(0).target(10).within_cost(100);
    /// let (path, cost) = query.path_to_nearest(|n| n.abs_diff(10))?.unwrap();
    /// assert_eq!((path.states(), cost), (&[0, 4, 8][..], 2));
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the search does not finish, or if a measure is NaN.
    #[expect(clippy::type_complexity)]
    pub fn path_to_nearest<M: PartialOrd>(
        &mut self,
        measure: impl FnMut(&S::State) -> M,
    ) -> Result<Option<(Path<S::State, S::Action>, S::Cost)>, Error>
    where
        X: Host<S, H, G, P, Blind>,
    {
        self.ask(Question::Nearest, |core, job| {
            core.path_to_nearest(measure, Blind, job)
        })
    }
}

macro_rules! questions {
    ($($heuristic:tt)+) => {
        /// The cheapest path to a goal, or else to the state with the least `measure`, as on
        /// [`Dijkstra`]. The heuristic only speeds up the search for a goal.
        ///
        /// ```
        /// use statesearch::{AStar, from_weighted_fn};
        ///
        /// let mut a_star = AStar::new(from_weighted_fn(|&n: &i32| [(n - 1, 1), (n + 1, 1)]));
        /// let distance = |n: &i32| n.abs_diff(50);
        /// let mut query = a_star.start(0).target(50).within_cost(6);
        /// let (path, cost) = query.path_to_nearest(distance, distance)?.unwrap();
        /// assert_eq!((*path.end(), cost), (6, 6));
        /// # Ok::<(), statesearch::Error>(())
        /// ```
        pub fn path_to_nearest<M: PartialOrd>(
            &mut self,
            measure: impl FnMut(&S::State) -> M,
            heuristic: impl $($heuristic)+,
        ) -> Result<Option<(Path<S::State, S::Action>, S::Cost)>, Error> {
            self.ask(Question::Nearest, |core, job| {
                core.path_to_nearest(measure, Informed(heuristic), job)
            })
        }
    };
}
for_each_host!("The nearest state", questions);

impl<S: Weighted, H, X> Core<S, H, X> {
    fn path_to_nearest<G, P: FnMut(&Stats), E: Heuristic<S::State, S::Cost>, M: PartialOrd>(
        &mut self,
        mut measure: impl FnMut(&S::State) -> M,
        mut heuristic: E,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Option<Priced<S>>, Error>
    where
        X: Host<S, H, G, P, E>,
    {
        self.begin(self.bound.ignoring_h(), &mut heuristic, job)?;
        let end = job.resume(|measuring: &mut Measuring, job| {
            // Measuring begins only once the search has found no goal.
            if !measuring.has_begun() {
                let goal = self.find_goal(&FORWARDS, &mut heuristic, job)?;
                if goal.is_some() || self.nodes().len() == 0 {
                    return Ok(goal);
                }
            }
            let nodes = self.nodes().all();
            let nearest =
                measuring.finish(nodes, |node| (measure(&node.state), node.g), job.monitor)?;
            Ok(Some(nearest as u32))
        })?;
        self.finish_with_path(end, job)
    }
}
