//! `Landmarks`, the question that prepares them, and their queries.

use std::fmt;
use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxBuildHasher;

use super::distances::Distances;
use super::graph::{Graph, GraphProblem};
use super::preparation::Preparation;
use crate::error::{Error, ErrorKind};
use crate::path::{Path, collect_path};
use crate::search::monitor::Monitor;
use crate::search::query::{Query, Question};
use crate::search::threads::OneThread;
use crate::space::{PrimitiveCost, Scaling, Weighted, overflow};
use crate::stats::Stats;
use crate::store::{Hashing, MemoryBudget};
use crate::weighted::best_first::{BestFirst, ByF, Context, Nodes, Route};
use crate::weighted::bound::Bound;
use crate::weighted::dijkstra::Dijkstra;
use crate::weighted::direction::FORWARDS;
use crate::weighted::host::{Blind, Host};

/// Preparing landmarks with [`Dijkstra`].
impl<S, H, G, P> Query<'_, Dijkstra<S, H, OneThread>, G, P>
where
    S: Weighted<Cost: PrimitiveCost>,
    H: BuildHasher + Clone,
    P: FnMut(&Stats),
{
    /// Prepares [`Landmarks`] for many queries on a space that does not change. It copies all that the
    /// starts reach, and finds the costs between each state and `count` landmarks; 16 suit most maps.
    /// It needs only successors, and ignores goals.
    ///
    /// It takes `count + 2` searches of the whole space, and stores every state and edge, and `count`
    /// costs a state. Both counts double unless every edge has a reverse of the same cost.
    ///
    /// ```
    /// use statesearch::{Dijkstra, from_weighted_fn};
    ///
    /// let clock = from_weighted_fn(|&hour: &u8| [((hour + 1) % 12, 2), ((hour + 11) % 12, 3)]);
    /// let landmarks = Dijkstra::new(clock).start(0).landmarks(4)?;
    ///
    /// let (path, cost) = landmarks.cheapest_path(&2, &11)?.unwrap();
    /// assert_eq!((path.states(), cost), (&[2, 1, 0, 11][..], 9));
    /// assert!(landmarks.estimate(&2, &11) <= 9);
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`InvalidInput`](ErrorKind::InvalidInput) after `within_cost`, since the copy must be whole.
    #[doc(alias = "ALT", alias = "differential heuristic")]
    pub fn landmarks(&mut self, count: usize) -> Result<Landmarks<S::State, S::Cost, H>, Error> {
        self.ask(Question::Landmarks(count), |core, job| {
            if !core.bound.is_none() {
                let message =
                    "`landmarks` copies all that the starts reach, so it takes no `within_cost`";
                return Err(Error::new(ErrorKind::InvalidInput, message));
            }
            // The copy holds no space that could give ranks, so it is hashed even in a dense engine.
            let setup = core.setup.clone().without_ranks();
            core.begin_with(setup.layout(job.space), core.bound, &mut Blind, job)?;
            let mut preparation = job.saved.take_or(|| Preparation::new(count));
            let job = &mut job.without_goal();
            let outcome = OneThread.with_context(&setup, &FORWARDS, &mut Blind, job, |context| {
                if preparation.is_recording() {
                    core.search.find_goal(&mut preparation.graph, context)?;
                }
                preparation.complete(context.monitor)
            });
            if let Err(error) = outcome {
                job.saved.keep(preparation);
                return Err(error);
            }
            let (states, hashing) = (core.search.take_nodes(), setup.hashing().clone());
            Ok(Landmarks::new(states, hashing, preparation))
        })
    }
}

/// A snapshot of a space that finds the cheapest path between any two of its states, with about a tenth
/// of the expansions of A\* on a game map. [`Dijkstra`]'s `landmarks` prepares it.
///
/// This is ALT ([Goldberg and Harrelson, 2005](https://dl.acm.org/doi/10.5555/1070432.1070455)): A\*
/// whose heuristic follows from the triangle inequality and the exact costs to a few far states. Later
/// changes to the space do not show. Threads can share it. It keeps the buffers of as many queries as
/// have run at once.
pub struct Landmarks<T, C: PrimitiveCost, H = FxBuildHasher> {
    states: Nodes<T, C>,
    hashing: Hashing<H>,
    graph: Graph<C>,
    distances: Distances<C::WideCost>,
    /// Makes a difference of rounded distances admissible.
    deflation: f64,
    /// Makes the larger g win where f differs only by rounding, which spares up to half of a search.
    inflation: f64,
    idle_searches: Mutex<Vec<BestFirst<u32, C::WideCost>>>,
}

impl<T: Clone + Eq + Hash, C: PrimitiveCost, H: BuildHasher> Landmarks<T, C, H> {
    fn new(states: Nodes<T, C>, hashing: Hashing<H>, prepared: Preparation<C>) -> Self {
        let (least, greatest) = (prepared.least_cost, prepared.greatest_distance);
        // Each edge of a path is added once in a landmark's search and once by the user, and no sum
        // there is over twice the greatest distance. So this share of its cost covers its roundings.
        let roundings = 2.0 * C::COST_EPSILON * (greatest / least + 1.0);
        // A path may cost more than the least by 2^-40 of it, and never by 2^-20 of a move or of 1.
        let tie_break = (least.min(1.0) / greatest).min(2f64.powi(-20)) * 2f64.powi(-20);
        Self {
            states,
            hashing,
            graph: prepared.graph.without_in_edges(),
            distances: prepared.distances,
            deflation: (1.0 - roundings).max(0.0),
            inflation: 1.0 + tie_break,
            idle_searches: Mutex::default(),
        }
    }

    fn node_of(&self, state: &T) -> Option<u32> {
        self.states.find(state, |state| self.hashing.key(state))
    }

    /// An admissible and consistent estimate of the cost from one state to another, as a heuristic for
    /// a larger space, such as that of places and times. It is 0 if either state is not in the snapshot,
    /// and the type's `MAX` if no chain of moves in either direction joins them.
    pub fn estimate(&self, from: &T, to: &T) -> C {
        let Some((from, to)) = self.node_of(from).zip(self.node_of(to)) else {
            return C::no_cost();
        };
        if self.graph.component(from) != self.graph.component(to) {
            return C::LARGEST_COST;
        }
        let bound = self
            .distances
            .lower_bound(self.distances.row(from), self.distances.row(to));
        C::from_wide_cost(bound.nudged_by(self.deflation))
    }

    /// The cheapest path between two states, and its cost. The path's actions are the costs of its moves.
    ///
    /// # Errors
    /// [`InvalidInput`](ErrorKind::InvalidInput) if `from` is not in the snapshot, since its moves are
    /// not known. [`Overflow`](ErrorKind::Overflow) if the cost does not fit its type.
    #[expect(clippy::type_complexity)]
    pub fn cheapest_path(&self, from: &T, to: &T) -> Result<Option<(Path<T, C>, C)>, Error> {
        let Some(from) = self.node_of(from) else {
            let message =
                "the landmarks have never seen this start: give it to the query that prepares them";
            return Err(Error::new(ErrorKind::InvalidInput, message));
        };
        let is_in_reach = |&to: &u32| self.graph.component(from) == self.graph.component(to);
        let Some(to) = self.node_of(to).filter(is_in_reach) else {
            return Ok(None);
        };
        let idle = || {
            self.idle_searches
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let mut search = idle().pop().unwrap_or_else(BestFirst::new);
        let route = self.find_route(&mut search, from, to)?;
        idle().push(search);
        route.map(|route| self.path_along(&route)).transpose()
    }

    fn find_route(
        &self,
        search: &mut BestFirst<u32, C::WideCost>,
        from: u32,
        to: u32,
    ) -> Result<Option<Route<u32, C::WideCost>>, Error> {
        let problem = GraphProblem {
            graph: &self.graph,
            is_backward: false,
            goal: Some(to),
        };
        let target = self.distances.row(to);
        let mut heuristic = |&node: &u32| {
            let bound = self.distances.lower_bound(self.distances.row(node), target);
            bound.nudged_by(self.inflation)
        };
        Monitor::unlimited(&MemoryBudget::default(), |monitor| {
            let (layout, budget) = (self.graph.layout(true), monitor.budget());
            search.seed_once(&[from], &[], layout, Bound::default(), budget)?;
            let mut context = Context::new(&problem, monitor);
            context.heuristic = Some(&mut heuristic);
            let goal = search.find_goal(&mut ByF, &mut context)?;
            let route = goal.map(|goal| Route::to(goal, search.nodes())).transpose();
            search.finish(&|&node| node.into(), budget.deadline);
            route
        })
    }

    fn path_along(&self, route: &Route<u32, C::WideCost>) -> Result<(Path<T, C>, C), Error> {
        let state_of = |&node: &u32| self.states.state(node).clone();
        let states = collect_path(route.states.iter().map(state_of))?;
        let actions = collect_path(route.costs[1..].iter().copied().map(C::from_wide_cost))?;
        let add = |sum: C, &cost: &C| sum.plus(cost).ok_or_else(|| overflow(sum, cost));
        let cost = actions.iter().try_fold(C::no_cost(), add)?;
        Ok((Path { states, actions }, cost))
    }
}

impl<T, C: PrimitiveCost, H> fmt::Debug for Landmarks<T, C, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Landmarks")
            .field("states", &self.graph.len())
            .finish_non_exhaustive()
    }
}
