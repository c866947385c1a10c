//! The k cheapest loopless paths, one at a time. `ranking` has the algorithm.

use std::hash::BuildHasher;
use std::iter::FusedIterator;

use super::ranking::Ranking;
use crate::error::Error;
use crate::path::Path;
use crate::search::query::{Query, Question, Searcher};
use crate::space::{Arithmetic, Weighted};
use crate::stats::Stats;
use crate::weighted::a_star::{AStar, for_each_host};
use crate::weighted::bound::check_start_costs;
use crate::weighted::dijkstra::Dijkstra;
use crate::weighted::direction::FORWARDS;
use crate::weighted::engine::Core;
use crate::weighted::host::{Blind, Heuristic, Host, Informed};
use crate::weighted::paths::{Hop, Priced, path_of_hops, until_error_or_last};

/// Paths in order of cost with [`Dijkstra`].
impl<S: Weighted, H: BuildHasher, X, G, P: FnMut(&Stats)> Query<'_, Dijkstra<S, H, X>, G, P> {
    /// The k shortest paths, lazily: every path from a start to a goal that repeats no state, with its
    /// cost, cheapest first. A path ends at its first goal, and parallel edges make different paths.
    ///
    /// This is Yen's algorithm ([Yen, 1971](https://doi.org/10.1287/mnsc.17.11.712)). Each path that it
    /// gives adds up to one search for each of its moves. The space may be infinite, as long as there
    /// is a next path. The limits cover all searches together, and the items end after an error.
    ///
    /// ```
    /// use statesearch::{Dijkstra, from_weighted_fn};
    ///
    /// let roads = from_weighted_fn(|&town: &char| match town {
    ///     'A' => vec![('B', 2), ('C', 5)],
    ///     'B' => vec![('C', 2)],
    ///     _ => vec![],
    /// });
    /// let mut dijkstra = Dijkstra::new(roads);
    /// let paths = dijkstra.start('A').target('C').paths_by_cost();
    /// let paths: Vec<_> = paths.collect::<Result<_, _>>()?;
    /// assert_eq!((paths[0].0.states(), paths[0].1), (&['A', 'B', 'C'][..], 4));
    /// assert_eq!((paths[1].0.states(), paths[1].1), (&['A', 'C'][..], 5));
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    #[doc(alias("yen", "k shortest paths"))]
    #[expect(clippy::type_complexity)]
    pub fn paths_by_cost(
        self,
    ) -> impl FusedIterator<Item = Result<(Path<S::State, S::Action>, S::Cost), Error>>
    where
        X: Host<S, H, G, P, Blind>,
    {
        paths_by_cost(self, Blind)
    }
}

macro_rules! questions {
    ($($heuristic:tt)+) => {
        /// Yen's k shortest paths, as on [`Dijkstra`]. The heuristic must be admissible.
        ///
        /// ```
        /// use statesearch::{AStar, from_weighted_fn};
        ///
        /// let mut a_star = AStar::new(from_weighted_fn(|&n: &u32| [(n + 1, 1), (n + 2, 3)]));
        /// let paths = a_star.start(0).target(3).within_cost(9).paths_by_cost(|n| n.abs_diff(3));
        /// let costs: Vec<_> = paths.map(|found| Ok(found?.1)).collect::<Result<_, statesearch::Error>>()?;
        /// assert_eq!(costs, [3, 4, 4]);
        /// # Ok::<(), statesearch::Error>(())
        /// ```
        #[doc(alias("yen", "k shortest paths"))]
        pub fn paths_by_cost(
            self,
            heuristic: impl $($heuristic)+,
        ) -> impl FusedIterator<Item = Result<(Path<S::State, S::Action>, S::Cost), Error>> {
            paths_by_cost(self, Informed(heuristic))
        }
    };
}
for_each_host!("Paths in order of cost", questions);

fn paths_by_cost<S, H, X, B, G, P, E>(
    mut query: Query<'_, B, G, P>,
    mut heuristic: E,
) -> impl FusedIterator<Item = Result<Priced<S>, Error>>
where
    S: Weighted,
    H: BuildHasher,
    X: Host<S, H, G, P, E>,
    E: Heuristic<S::State, S::Cost>,
    B: Searcher<Space = S, Core = Core<S, H, X>>,
    P: FnMut(&Stats),
{
    let mut ranking = None;
    let next = move || {
        query.ask(Question::IteratePaths, |core, job| {
            let space = job.space;
            check_start_costs(&core.start_costs)?;
            let ranking = ranking.get_or_insert_with(|| {
                let costs = core.start_costs.iter().copied();
                let costs = costs.chain(std::iter::repeat(S::Cost::no_cost()));
                let starts = job.starts.iter().cloned().zip(costs);
                let starts = starts.map(|(state, cost)| Hop::new(state, cost));
                // The last query may have been in a space with other ranks.
                core.search.restart(job.monitor.memory);
                Ranking::new(starts.collect(), core.setup.route_layout(space), core.bound)
            });
            core.run(&FORWARDS, &mut heuristic, job, |search, context| {
                let next = ranking.next(search, context)?;
                next.map(|(hops, cost)| Ok((path_of_hops(space, hops)?, cost)))
                    .transpose()
            })
        })
    };
    until_error_or_last(next, |_| false)
}
