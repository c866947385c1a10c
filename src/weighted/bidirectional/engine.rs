//! `Bidirectional`, and how `Dijkstra` and `AStar` become one.

use std::hash::BuildHasher;
use std::marker::PhantomData;

use super::bae::{Bae, BaeNodes};
use super::search::{BothSides, FORWARD, Order};
use crate::error::Error;
use crate::path::Path;
use crate::search::engine::{Base, TakesAnyGoal};
use crate::search::goal::{Goal, NoGoal, Targets};
use crate::search::job::Job;
use crate::search::methods::engine_methods;
use crate::search::query::{Query, Question};
use crate::search::samples::Samples;
use crate::search::threads::OneThread;
use crate::space::{Predecessors, PrimitiveCost, SearchSpace, Weighted};
use crate::stats::Stats;
use crate::weighted::a_star::AStar;
use crate::weighted::best_first::{ByF, CostBuffers, RouteOf};
use crate::weighted::bound::Bound;
use crate::weighted::dijkstra::Dijkstra;
use crate::weighted::direction::{Backwards, FORWARDS};
use crate::weighted::engine::Core;
use crate::weighted::host::{Blind, UserProblem};
use crate::weighted::options::{bound_methods, start_cost_methods, store_methods};
use crate::weighted::paths::Priced;
use crate::weighted::setup::Setup;

/// Bidirectional Dijkstra or A\*, after [`Dijkstra::both_ends`] or [`AStar::both_ends`]. Its queries
/// need a `target` or `targets`. It runs on one thread. `E` is [`Blind`] for Dijkstra, and [`Guided`]
/// for A\*.
#[must_use]
pub struct Bidirectional<S: Weighted, H, Via, E> {
    base: Base<S>,
    core: BidirectionalCore<S, H, Via, E>,
}

/// The questions of a [`Bidirectional`] engine take a heuristic.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Guided;

#[expect(missing_debug_implementations)]
pub struct BidirectionalCore<S: Weighted, H, Via, E> {
    search: BothSides<S::State, S::Cost>,
    setup: Setup<S, H>,
    /// These two belong to the query.
    bound: Bound<S::Cost>,
    start_costs: Vec<S::Cost>,
    kind: PhantomData<fn(Via, E)>,
}

engine_methods!(Bidirectional<S: Weighted, H, Via, E>, BidirectionalCore<S, H, Via, E>, bound, start_costs);
store_methods!(Bidirectional<S, H, Via, E>);
bound_methods!(Bidirectional<S, H, Via, E>, bound);
start_cost_methods!(Bidirectional<S, H, Via, E>);

impl<S: Weighted, H, Via, E> TakesAnyGoal for Bidirectional<S, H, Via, E> {}

impl<S: Weighted, H> Dijkstra<S, H> {
    /// Bidirectional Dijkstra ([Nicholson, 1966](https://doi.org/10.1093/comjnl/9.3.275)): searches
    /// from the starts and from the targets until no cheaper path can join the two. The answer is
    /// exact. It expands and stores about half as many states on a road network, and far fewer where
    /// the space branches widely.
    ///
    /// The space must be [`Reversible`](crate::Reversible) or [`Undirected`](crate::Undirected). It is
    /// fastest with [`weighted_predecessors`](Weighted::weighted_predecessors). The backward half of a
    /// path is added up from its end, so the sum of a [`Custom`](crate::Custom) cost must not depend on
    /// the order of its terms.
    ///
    /// ```
    /// use statesearch::{Dijkstra, from_weighted_fn};
    ///
    /// let space = from_weighted_fn(|&n: &i32| [(n + 1, 2), (n + 5, 7)])
    ///     .reversible_weighted(|&n| [(n - 1, 2), (n - 5, 7)]);
    /// let (path, cost) = Dijkstra::new(space).both_ends().start(0).target(11).cheapest_path()?.unwrap();
    /// assert_eq!((path.moves(), cost), (3, 16));
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    #[doc(alias = "bidirectional", alias = "dijkstra_bidirectional")]
    pub fn both_ends<Via>(self) -> Bidirectional<S, H, Via, Blind>
    where
        S: Predecessors<Via>,
    {
        Bidirectional::new(self.base, self.core)
    }
}

impl<S: Weighted, H> AStar<S, H> {
    /// Bidirectional A\*, whose heuristic must be consistent in both of its arguments: moving either
    /// state along an edge changes `heuristic(from, to)` by at most the edge's cost, and it is zero
    /// from a state to itself. Distances on a grid qualify. The search reports an inconsistent edge,
    /// but cannot see them all.
    ///
    /// This is BAE\* (Sadhukhan, 2013), and its answer is exact. It expands about half as many states
    /// as A\* on sliding puzzles, and gains nothing in a maze. For every state it calls the heuristic
    /// once for each start and each target. The space must have predecessors, as for
    /// [`Dijkstra::both_ends`].
    ///
    /// ```
    /// use statesearch::{AStar, from_weighted_fn};
    ///
    /// let line = from_weighted_fn(|&n: &i32| [(n - 1, 1), (n + 1, 1)]).undirected();
    /// let mut engine = AStar::new(line).both_ends();
    /// assert_eq!(engine.start(0).target(9).cost(|from, to| from.abs_diff(*to))?, Some(9));
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    #[doc(alias = "bidirectional", alias = "BAE*")]
    pub fn both_ends<Via>(self) -> Bidirectional<S, H, Via, Guided>
    where
        S: Predecessors<Via> + Weighted<Cost: PrimitiveCost>,
    {
        Bidirectional::new(self.base, self.core)
    }
}

/// Questions for bidirectional Dijkstra.
impl<S, H, Via, P> Query<'_, Bidirectional<S, H, Via, Blind>, Targets<S::State>, P>
where
    S: Weighted + Predecessors<Via>,
    H: BuildHasher,
    P: FnMut(&Stats),
{
    /// The cheapest path from a start to a target, and its cost.
    #[expect(clippy::type_complexity)]
    pub fn cheapest_path(&mut self) -> Result<Option<(Path<S::State, S::Action>, S::Cost)>, Error> {
        self.ask(Question::Path, |core, job| {
            let route = core.find_route(&mut ByF, job)?;
            core.path_along(route, job)
        })
    }

    /// The least cost from a start to a target.
    pub fn cost(&mut self) -> Result<Option<S::Cost>, Error> {
        let route = self.ask(Question::Distance, |core, job| {
            core.find_route(&mut ByF, job)
        })?;
        Ok(route.map(|route| route.cost().value))
    }
}

/// Questions for bidirectional A\*.
impl<S, H, Via, P> Query<'_, Bidirectional<S, H, Via, Guided>, Targets<S::State>, P>
where
    S: Weighted<Cost: PrimitiveCost> + Predecessors<Via>,
    H: BuildHasher,
    P: FnMut(&Stats),
{
    /// The cheapest path from a start to a target, and its cost. `heuristic(from, to)` estimates the
    /// cost between two states, and must be consistent.
    ///
    /// # Errors
    /// [`BrokenContract`](crate::ErrorKind::BrokenContract) if a move shows that it is not.
    #[expect(clippy::type_complexity)]
    pub fn cheapest_path(
        &mut self,
        mut heuristic: impl FnMut(&S::State, &S::State) -> S::Cost,
    ) -> Result<Option<(Path<S::State, S::Action>, S::Cost)>, Error> {
        self.ask(Question::Path, |core, job| {
            let route = core.find_guided_route(&mut heuristic, job)?;
            core.path_along(route, job)
        })
    }

    /// The least cost from a start to a target.
    pub fn cost(
        &mut self,
        mut heuristic: impl FnMut(&S::State, &S::State) -> S::Cost,
    ) -> Result<Option<S::Cost>, Error> {
        let route = self.ask(Question::Distance, |core, job| {
            core.find_guided_route(&mut heuristic, job)
        })?;
        Ok(route.map(|route| route.cost().value))
    }
}

impl<S: Weighted, H, Via, E> Bidirectional<S, H, Via, E> {
    fn new(base: Base<S>, core: Core<S, H, OneThread>) -> Self {
        let core = BidirectionalCore::new(BothSides::new(core.search), core.setup);
        Self { base, core }
    }
}

type TargetJob<'j, 'm, S, P> = Job<'j, 'm, S, Targets<<S as SearchSpace>::State>, P>;
type Between<'h, T, C> = &'h mut dyn FnMut(&T, &T) -> C;

impl<S: Weighted, H, Via, E> BidirectionalCore<S, H, Via, E> {
    fn new(search: BothSides<S::State, S::Cost>, setup: Setup<S, H>) -> Self {
        Self {
            search,
            setup,
            bound: Bound::default(),
            start_costs: Vec::new(),
            kind: PhantomData,
        }
    }

    fn with_hasher<K>(self, hasher: K) -> BidirectionalCore<S, K, Via, E> {
        BidirectionalCore::new(self.search, self.setup.with_hasher(hasher))
    }

    fn swap_buffers(&mut self, buffers: &mut CostBuffers<S::State, S::Cost>) {
        self.search.sides[FORWARD].swap_buffers(buffers);
    }

    fn path_along<P>(
        &self,
        route: Option<RouteOf<S>>,
        job: &TargetJob<'_, '_, S, P>,
    ) -> Result<Option<Priced<S>>, Error> {
        route
            .map(|route| self.setup.path_along(job.space, job.starts, route))
            .transpose()
    }
}

impl<S: Weighted + Predecessors<Via>, H: BuildHasher, Via, E> BidirectionalCore<S, H, Via, E> {
    fn find_guided_route<P: FnMut(&Stats)>(
        &mut self,
        heuristic: Between<'_, S::State, S::Cost>,
        job: &mut TargetJob<'_, '_, S, P>,
    ) -> Result<Option<RouteOf<S>>, Error>
    where
        S::Cost: PrimitiveCost,
    {
        let (starts, targets) = (job.starts, Goal::<S>::listed(job.goal).unwrap_or_default());
        let values = |heuristic: Between<'_, S::State, S::Cost>, state: &S::State| {
            [
                starts.first().map(|start| heuristic(start, state)),
                targets.first().map(|target| heuristic(state, target)),
            ]
        };
        let (mut nodes, samples) = job.saved.take_or(|| (BaeNodes::new(), Samples::default()));
        let forward = self.search.sides[FORWARD].nodes();
        if samples.differ(forward.sampled(), &mut |state| values(heuristic, state)) {
            job.start_over(forward.has_edges());
            nodes = BaeNodes::new();
        }
        let mut order = Bae {
            heuristic,
            starts,
            start_costs: &self.start_costs.clone(),
            targets,
            nodes,
        };
        let route = self.find_route(&mut order, job);
        let nodes = order.nodes;
        if route.as_ref().is_err_and(Error::is_limit) {
            let sampled = self.search.sides[FORWARD].nodes().sampled();
            let samples = Samples::of(sampled, &mut |state| values(heuristic, state));
            job.saved.keep((nodes, samples));
        }
        route
    }

    fn find_route<P: FnMut(&Stats)>(
        &mut self,
        order: &mut impl Order<S::State, S::Cost>,
        job: &mut TargetJob<'_, '_, S, P>,
    ) -> Result<Option<RouteOf<S>>, Error> {
        let (space, setup, budget) = (job.space, &self.setup, job.monitor.budget());
        if job.fresh {
            self.search.restart(budget.memory);
        }
        let layout = setup.route_layout(space);
        // The priorities are not f, so the two sides together prune by the bound.
        let bound = self.bound.ignoring_h();
        let targets = Goal::<S>::listed(job.goal).unwrap_or_default();
        let [forward, backward] = &mut self.search.sides;
        forward.seed_once(job.starts, &self.start_costs, layout, bound, budget)?;
        backward.seed_once(targets, &[], layout, bound, budget)?;

        let (goal, memory) = (&NoGoal, budget.memory);
        let forward = UserProblem {
            memory,
            space,
            goal,
            setup,
            direction: &FORWARDS,
        };
        let direction = &Backwards::<_, _, Via>::new(budget.memory);
        let backward = UserProblem {
            memory,
            space,
            goal,
            setup,
            direction,
        };
        let route =
            self.search
                .find_route(order, [&forward, &backward], self.bound, job.monitor)?;
        for side in &mut self.search.sides {
            side.finish(&|state| setup.rank(space, state), budget.deadline);
        }
        Ok(route)
    }
}
