//! What `Dijkstra` and `AStar` both consist of, and the steps that their questions share.

use std::marker::PhantomData;

use rustc_hash::FxBuildHasher;

use super::best_first::{BestFirst, ByF, ByG, CostBuffers, Dag, Layout};
use super::bound::Bound;
use super::direction::Forwards;
use super::host::{Blind, ContextOf, Heuristic, Host};
use super::paths::{Lead, LeadOf, Priced};
use super::setup::{NodesOf, Setup};
use super::solution::Incumbent;
use crate::error::Error;
use crate::search::engine::EveryState;
use crate::search::job::{Job, Origin};
use crate::search::samples::Samples;
use crate::search::threads::OneThread;
use crate::space::{Arithmetic, Weighted};

#[expect(missing_debug_implementations)]
pub struct Core<S: Weighted, H, X, Y = EveryState> {
    pub(super) search: BestFirst<S::State, S::Cost>,
    pub(super) setup: Setup<S, H>,
    /// These two belong to the query. Starts past the end of the costs cost nothing.
    pub(super) bound: Bound<S::Cost>,
    pub(super) start_costs: Vec<S::Cost>,
    /// Only the questions about all cheapest paths have one.
    pub(super) dag: Option<Box<Dag<S::Cost>>>,
    /// Only an anytime search has one.
    pub(super) incumbent: Option<Box<Incumbent<S::State, S::Cost>>>,
    /// The heuristic's values when the search last stopped.
    samples: Samples<S::Cost>,
    threads: X,
    classes: PhantomData<Y>,
}

impl<S: Weighted, H, X, Y> Core<S, H, X, Y> {
    /// The cheapest path to a goal, and its cost.
    pub fn cheapest_path<G, P, E: Heuristic<S::State, S::Cost>>(
        &mut self,
        mut heuristic: E,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Option<Priced<S>>, Error>
    where
        X: Host<S, H, G, P, E, Forwards<Y>>,
    {
        self.begin(self.bound, &mut heuristic, job)?;
        let goal = self.find_goal(&Forwards::new(), &mut heuristic, job)?;
        self.finish_with_path(goal, job)
    }

    /// The least cost of a goal.
    pub fn cost<G, P, E: Heuristic<S::State, S::Cost>>(
        &mut self,
        mut heuristic: E,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Option<S::Cost>, Error>
    where
        X: Host<S, H, G, P, E, Forwards<Y>>,
    {
        self.begin(self.bound, &mut heuristic, job)?;
        let goal = self.find_goal(&Forwards::new(), &mut heuristic, job)?;
        let cost = goal.map(|goal| self.nodes().g(goal));
        self.finish(job);
        Ok(cost)
    }

    /// Runs A*, or with no heuristic Dijkstra's algorithm, and returns the node of the cheapest goal.
    pub(super) fn find_goal<G, P, E: Heuristic<S::State, S::Cost>, D>(
        &mut self,
        direction: &D,
        heuristic: &mut E,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Option<u32>, Error>
    where
        X: Host<S, H, G, P, E, D>,
    {
        self.run(direction, heuristic, job, |search, context| {
            if E::IS_GIVEN {
                search.find_goal(&mut ByF, context)
            } else {
                search.find_goal(&mut ByG, context)
            }
        })
    }

    /// Starts the search over, unless the job resumes it with the same heuristic.
    pub(super) fn begin<G, P, E: Heuristic<S::State, S::Cost>>(
        &mut self,
        bound: Bound<S::Cost>,
        heuristic: &mut E,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<(), Error> {
        let layout = self.setup.path_layout(job.space, E::IS_GIVEN);
        self.begin_with(layout, bound, heuristic, job)
    }

    /// Like `begin`, for a table of all states. Dominance is a promise about goals, so it has no say.
    pub(super) fn begin_table<G, P>(
        &mut self,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<(), Error> {
        let layout = Layout {
            prunes_dominated: false,
            ..self.setup.path_layout(job.space, false)
        };
        self.begin_with(layout, self.bound, &mut Blind, job)
    }

    pub(super) fn begin_with<G, P>(
        &mut self,
        layout: Layout,
        bound: Bound<S::Cost>,
        heuristic: &mut impl Heuristic<S::State, S::Cost>,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<(), Error> {
        // The samples are valid only until the search resumes.
        let samples = std::mem::take(&mut self.samples);
        if !job.fresh
            && let Some(heuristic) = heuristic.get()
            && samples.differ(self.nodes().sampled(), heuristic)
        {
            job.start_over(self.nodes().has_edges());
        }
        if job.fresh {
            self.search.restart(job.monitor.memory);
            self.dag = None;
            self.incumbent = None;
        }
        if self.search.is_seeded() {
            return Ok(());
        }
        let starts = self.setup.canonical_states(job.space, job.starts);
        let budget = job.monitor.budget();
        self.search
            .seed_once(&starts, &self.start_costs, layout, bound, budget)
    }

    /// Whether a search with an inflated h must expand a node again whenever its g falls. A path within
    /// a cost bound may lead through a node that was closed at too high a g, and an edge that
    /// dominance prunes is never tested for consistency.
    pub(super) fn must_reopen(&self) -> bool {
        !self.bound.is_none() || self.setup.prunes_dominated
    }

    /// Has `steps` work on the search, in the engine's threads.
    pub(super) fn run<G, P, E: Heuristic<S::State, S::Cost>, D, R>(
        &mut self,
        direction: &D,
        heuristic: &mut E,
        job: &mut Job<'_, '_, S, G, P>,
        steps: impl FnOnce(
            &mut BestFirst<S::State, S::Cost>,
            &mut ContextOf<'_, '_, S>,
        ) -> Result<R, Error>,
    ) -> Result<R, Error>
    where
        X: Host<S, H, G, P, E, D>,
    {
        let search = &mut self.search;
        let outcome =
            self.threads
                .with_context(&self.setup, direction, heuristic, job, |context| {
                    steps(search, context)
                });
        if outcome.as_ref().is_err_and(Error::is_limit) {
            self.note_stop(heuristic);
        }
        outcome
    }

    /// Samples the heuristic for the next `begin`. `run` does so after a limit; a question that can
    /// resume from any other place must call this there.
    pub(super) fn note_stop(&mut self, heuristic: &mut impl Heuristic<S::State, S::Cost>) {
        if let Some(heuristic) = heuristic.get() {
            self.samples = Samples::of(self.nodes().sampled(), heuristic);
        }
    }

    /// Ends the search with the path to `node`.
    pub(super) fn finish_with_path<G, P>(
        &mut self,
        node: Option<u32>,
        job: &Job<'_, '_, S, G, P>,
    ) -> Result<Option<Priced<S>>, Error> {
        let mut answer = Ok(None);
        if let Some(node) = node {
            let path = self.setup.path(job.space, job.starts, self.nodes(), node);
            answer = path.map(|path| Some((path, self.nodes().g(node))));
        }
        self.finish(job);
        answer
    }

    /// Forgets a search that is over.
    pub(super) fn finish<G, P>(&mut self, job: &Job<'_, '_, S, G, P>) {
        let rank_of = |state: &S::State| self.setup.rank(job.space, state);
        self.search.finish(&rank_of, job.monitor.deadline);
        self.dag = None;
    }

    pub(super) fn nodes(&self) -> &NodesOf<S> {
        self.search.nodes()
    }

    /// The lower bound of a stopped search, and the path to its most promising node.
    pub(super) fn lead(&self, space: &S, starts: &[S::State]) -> Result<Option<LeadOf<S>>, Error> {
        let Some(node) = self.search.most_promising() else {
            return Ok(None);
        };
        Ok(Some(Lead {
            lower_bound: self.search.highest_priority(),
            path: self.setup.path(space, starts, self.nodes(), node)?,
        }))
    }

    /// What identifies a table that this job builds.
    pub(crate) fn origin<G, P>(&self, job: &Job<'_, '_, S, G, P>) -> Origin<S::State> {
        let mut within = self.bound.most().map(|most| most.to_string());
        if !self.start_costs.is_empty() {
            let most = within.unwrap_or_else(|| "any cost".into());
            let costs = &self.start_costs;
            within = Some(format!("{most}, from starts that cost {costs:?}"));
        }
        Origin {
            within,
            ..job.origin(S::Cost::NAME)
        }
    }
}

impl<S: Weighted> Core<S, FxBuildHasher, OneThread> {
    pub fn new() -> Self {
        Self {
            search: BestFirst::new(),
            setup: Setup::default(),
            bound: Bound::default(),
            start_costs: Vec::new(),
            dag: None,
            incumbent: None,
            samples: Samples::default(),
            threads: OneThread,
            classes: PhantomData,
        }
    }
}

/// Options.
impl<S: Weighted, H, X, Y> Core<S, H, X, Y> {
    /// The same engine with other type parameters.
    fn map<K, Z, V>(
        self,
        change: impl FnOnce(Setup<S, H>, X) -> (Setup<S, K>, Z),
    ) -> Core<S, K, Z, V> {
        let (setup, threads) = change(self.setup, self.threads);
        Core {
            search: self.search,
            setup,
            bound: self.bound,
            start_costs: Vec::new(),
            dag: None,
            incumbent: None,
            samples: Samples::default(),
            threads,
            classes: PhantomData,
        }
    }

    pub(super) fn with_hasher<K>(self, hasher: K) -> Core<S, K, X, Y> {
        self.map(|setup, threads| (setup.with_hasher(hasher), threads))
    }

    #[cfg(feature = "rayon")]
    pub(super) fn with_threads<Z>(self, threads: Z) -> Core<S, H, Z, Y> {
        self.map(|setup, _| (setup, threads))
    }

    /// For an option that has changed the setup, and must show in the type.
    pub(super) fn with_marker<V>(self) -> Core<S, H, X, V> {
        self.map(|setup, threads| (setup, threads))
    }

    pub(super) fn swap_buffers(&mut self, buffers: &mut CostBuffers<S::State, S::Cost>) {
        self.search.swap_buffers(buffers);
    }
}
