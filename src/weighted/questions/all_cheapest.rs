//! All cheapest paths: how many there are, each in turn, and the states on them.

use std::iter::FusedIterator;

use super::path_counts::PathCounts;
use crate::error::Error;
use crate::path::{Path, collect_path, push_on_path};
use crate::search::job::Job;
use crate::search::query::{Query, Question};
use crate::search::replay::PathOf;
use crate::space::{Arithmetic, Weighted};
use crate::stats::Stats;
use crate::weighted::a_star::{AStar, for_each_host};
use crate::weighted::best_first::{Dag, Nodes};
use crate::weighted::dijkstra::Dijkstra;
use crate::weighted::direction::FORWARDS;
use crate::weighted::engine::Core;
use crate::weighted::host::{Blind, Heuristic, Host, Informed};
use crate::weighted::paths::{Hop, path_of_hops, until_error_or_last};

/// All cheapest paths with [`Dijkstra`].
impl<S: Weighted, H, X, G, P: FnMut(&Stats)> Query<'_, Dijkstra<S, H, X>, G, P>
where
    X: Host<S, H, G, P, Blind>,
{
    /// How many cheapest paths lead from the starts to the cheapest goals; 0 if there is none. It takes
    /// one search, and a pass over the shortest-path DAG.
    ///
    /// A path ends at its first goal. Parallel edges of equal cost make different paths, and self-loops
    /// are left out. Sums of floats count as equal if their own roundings explain the difference.
    ///
    /// ```
    /// use statesearch::{Dijkstra, from_weighted_fn};
    ///
    /// let stairs = from_weighted_fn(|&n: &u32| [(n + 1, 1), (n + 2, 2), (n + 3, 4)]);
    /// let mut dijkstra = Dijkstra::new(stairs);
    /// let mut query = dijkstra.start(0).target(3);
    /// assert_eq!(query.count_cheapest_paths()?, 3);
    /// assert_eq!(query.states_on_cheapest_paths()?, [0, 1, 2, 3]);
    /// for path in query.cheapest_paths()? {
    ///     assert_eq!(path?.actions().iter().sum::<i32>(), 3);
    /// }
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Overflow`](crate::ErrorKind::Overflow) if the count does not fit.
    /// [`Cycle`](crate::ErrorKind::Cycle) if a zero-cost cycle lies on a cheapest path; that goes for
    /// the two questions below too.
    pub fn count_cheapest_paths(&mut self) -> Result<u128, Error> {
        self.ask(Question::AllPaths, |core, job| {
            core.count_cheapest(Blind, job)
        })
    }

    /// Each path that [`count_cheapest_paths`](Self::count_cheapest_paths) counts, however many there
    /// are. The search runs at once, and the paths are built lazily.
    #[doc(alias = "all shortest paths")]
    #[expect(clippy::type_complexity)]
    pub fn cheapest_paths(
        &mut self,
    ) -> Result<impl FusedIterator<Item = Result<Path<S::State, S::Action>, Error>>, Error> {
        self.ask(Question::AllPaths, |core, job| core.count_paths(Blind, job))?;
        let engine = self.engine();
        Ok(engine.core.each_cheapest(engine.space()))
    }

    /// The states on any of those paths, in topological order. The number of paths does not affect the
    /// time.
    pub fn states_on_cheapest_paths(&mut self) -> Result<Vec<S::State>, Error> {
        self.ask(Question::AllPaths, |core, job| {
            core.states_on_cheapest(Blind, job)
        })
    }
}

macro_rules! questions {
    ($($heuristic:tt)+) => {
        /// How many cheapest paths there are. See the same question on [`Dijkstra`].
        ///
        /// ```
        /// use statesearch::{AStar, from_weighted_fn};
        ///
        /// let streets = from_weighted_fn(|&(x, y): &(u32, u32)| [((x + 1, y), 1), ((x, y + 1), 1)]);
        /// let blocks = |&(x, y): &(u32, u32)| x.abs_diff(2) + y.abs_diff(2);
        /// let mut a_star = AStar::new(streets);
        /// let mut query = a_star.start((0, 0)).target((2, 2));
        /// assert_eq!(query.count_cheapest_paths(blocks)?, 6);
        /// assert_eq!(query.cheapest_paths(blocks)?.count(), 6);
        /// assert_eq!(query.states_on_cheapest_paths(blocks)?.len(), 9);
        /// # Ok::<(), statesearch::Error>(())
        /// ```
        pub fn count_cheapest_paths(&mut self, heuristic: impl $($heuristic)+) -> Result<u128, Error> {
            self.ask(Question::AllPaths, |core, job| core.count_cheapest(Informed(heuristic), job))
        }

        /// Each cheapest path. The search runs at once, and the paths are built lazily.
        #[doc(alias = "astar_bag")]
        pub fn cheapest_paths(
            &mut self,
            heuristic: impl $($heuristic)+,
        ) -> Result<impl FusedIterator<Item = Result<Path<S::State, S::Action>, Error>>, Error> {
            self.ask(Question::AllPaths, |core, job| core.count_paths(Informed(heuristic), job))?;
            let engine = self.engine();
            Ok(engine.core.each_cheapest(engine.space()))
        }

        /// The states on any cheapest path, in topological order.
        pub fn states_on_cheapest_paths(
            &mut self,
            heuristic: impl $($heuristic)+,
        ) -> Result<Vec<S::State>, Error> {
            self.ask(Question::AllPaths, |core, job| core.states_on_cheapest(Informed(heuristic), job))
        }
    };
}
for_each_host!("All cheapest paths", questions);

impl<S: Weighted, H, X> Core<S, H, X> {
    fn count_cheapest<G, P: FnMut(&Stats), E: Heuristic<S::State, S::Cost>>(
        &mut self,
        heuristic: E,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<u128, Error>
    where
        X: Host<S, H, G, P, E>,
    {
        let count = self.count_paths(heuristic, job)?.total(self.dag().goals());
        self.finish(job);
        count
    }

    fn states_on_cheapest<G, P: FnMut(&Stats), E: Heuristic<S::State, S::Cost>>(
        &mut self,
        heuristic: E,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Vec<S::State>, Error>
    where
        X: Host<S, H, G, P, E>,
    {
        let counts = self.count_paths(heuristic, job)?;
        let nodes = self.nodes();
        let states = collect_path(counts.nodes().map(|node| nodes.state(node).clone()))?;
        self.finish(job);
        Ok(states)
    }

    /// Searches until every cheapest goal is closed, and then counts backwards from those.
    fn count_paths<G, P: FnMut(&Stats), E: Heuristic<S::State, S::Cost>>(
        &mut self,
        mut heuristic: E,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<PathCounts, Error>
    where
        X: Host<S, H, G, P, E>,
    {
        self.begin(self.bound, &mut heuristic, job)?;
        job.resume(|counts: &mut PathCounts, job| {
            let mut dag = self.dag.take().unwrap_or_default();
            let outcome = self.run(&FORWARDS, &mut heuristic, job, |search, context| {
                dag.complete(search, context)?;
                counts.complete(&dag, search.nodes(), context.monitor)
            });
            self.dag = Some(dag);
            outcome.map(|()| std::mem::take(counts))
        })
    }

    fn dag(&self) -> &Dag<S::Cost> {
        self.dag.as_ref().expect("the search has built its DAG")
    }

    /// The search must have its paths counted, which shows that its cheapest in-edges have no cycle.
    fn each_cheapest(&self, space: &S) -> impl FusedIterator<Item = Result<PathOf<S>, Error>> {
        let mut lister = PathLister {
            dag: self.dag(),
            nodes: self.nodes(),
            goals: self.dag().goals().iter(),
            choices: Vec::new(),
        };
        until_error_or_last(move || lister.next_path(space), |_| false)
    }
}

/// Goes through the paths as an odometer does, and changes those choices first that are nearest to
/// the start.
struct PathLister<'a, S: Weighted> {
    dag: &'a Dag<S::Cost>,
    nodes: &'a Nodes<S::State, S::Cost>,
    goals: std::slice::Iter<'a, u32>,
    /// The nodes of the last path, goal first, each with the edge into it. The start has none.
    choices: Vec<(u32, Option<u32>)>,
}

impl<S: Weighted> PathLister<'_, S> {
    fn next_path(&mut self, space: &S) -> Result<Option<PathOf<S>>, Error> {
        if !self.change_a_choice() {
            let Some(&goal) = self.goals.next() else {
                return Ok(None);
            };
            self.choose_first_edge(goal)?;
        }
        while let Some(&(_, Some(edge))) = self.choices.last() {
            self.choose_first_edge(self.dag.edge(edge).from)?;
        }
        let hops = collect_path(self.choices.iter().rev().map(|&(node, edge)| Hop {
            state: self.nodes.state(node).clone(),
            cost: edge.map_or(S::Cost::no_cost(), |edge| self.dag.edge(edge).cost),
            ordinal: edge.map_or(0, |edge| self.dag.ordinal(edge)),
        }))?;
        path_of_hops(space, &hops).map(Some)
    }

    fn choose_first_edge(&mut self, node: u32) -> Result<(), Error> {
        let edge = self.dag.next_in_edge(self.nodes, node, None);
        push_on_path(&mut self.choices, (node, edge))
    }

    /// Says whether the current goal has another path.
    fn change_a_choice(&mut self) -> bool {
        while let Some((node, edge)) = self.choices.pop() {
            if edge.is_none() {
                continue;
            }
            let next = self.dag.next_in_edge(self.nodes, node, edge);
            // Free moves can lead from one start to another. Beginning there is then its last choice.
            if next.is_some() || self.nodes.parent(node).is_none() {
                self.choices.push((node, next));
                return true;
            }
        }
        false
    }
}
