//! What `Dijkstra` and `AStar` both consist of.

use std::marker::PhantomData;

use rustc_hash::FxBuildHasher;

use super::best_first::BestFirst;
use super::heading::Forwards;
use super::host::Host;
use super::paths::Priced;
use super::tree::Tree;
use crate::error::{Error, ErrorKind};
use crate::search::engine::{EveryState, OnePerClass};
use crate::search::job::{Job, Origin};
use crate::search::threads::OneThread;
use crate::space::{Arithmetic, Symmetric, Weighted};

/// What a question needs of the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// One cheapest way to a goal, or to each state.
    OneWay,
    /// Every cheapest way to a goal.
    EveryWay,
    /// One way to a goal, or else to each state, however far from a goal its estimate puts it.
    AnyState,
}

#[expect(missing_debug_implementations)]
pub struct Hosted<S: Weighted, H, X, Y = EveryState> {
    pub search: BestFirst<S, H>,
    pub threads: X,
    classes: PhantomData<Y>,
}

impl<S: Weighted> Hosted<S, FxBuildHasher, OneThread> {
    #[inline]
    pub fn new() -> Self {
        Self::of(BestFirst::new(Tree::default()), OneThread)
    }
}

impl<S: Weighted, H, X, Y> Hosted<S, H, X, Y> {
    #[inline]
    fn of(search: BestFirst<S, H>, threads: X) -> Self {
        Self {
            search,
            threads,
            classes: PhantomData,
        }
    }

    pub fn with_hasher<K>(self, hasher: K) -> Hosted<S, K, X, Y> {
        let search = BestFirst::new(self.search.tree.with_hasher(hasher));
        Hosted::of(search, self.threads)
    }

    #[cfg(feature = "rayon")]
    pub fn with_threads<Z>(self, threads: Z) -> Hosted<S, H, Z, Y> {
        Hosted::of(self.search, threads)
    }

    pub fn with_classes(mut self) -> Hosted<S, H, X, OnePerClass>
    where
        S: Symmetric,
    {
        self.search.tree.graph.rules.use_classes();
        Hosted::of(self.search, self.threads)
    }

    /// What identifies a table that this job builds.
    pub(crate) fn origin<G, P>(&self, job: &Job<'_, '_, S, G, P>) -> Origin<S::State> {
        let most = self.search.tree.course.reach.most();
        Origin {
            within: most.map(|most| most.to_string()),
            ..job.origin(S::Cost::NAME)
        }
    }

    /// Starts the search over, unless the job carries it on.
    #[inline]
    pub fn begin<G, P>(
        &mut self,
        purpose: Purpose,
        job: &Job<'_, '_, S, G, P>,
    ) -> Result<(), Error> {
        if !job.fresh {
            return Ok(());
        }
        self.search.restart(job.monitor.memory);
        let tree = &mut self.search.tree;
        if purpose == Purpose::EveryWay {
            tree.keep_ties();
        }
        tree.course
            .reach
            .heed_estimates(purpose != Purpose::AnyState);
        tree.course.reach.check()
    }

    /// Searches on, and gives the node of the next goal.
    #[inline]
    pub fn find<G, P, E, D>(
        &mut self,
        heading: &D,
        heuristic: &mut E,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Option<u32>, Error>
    where
        X: Host<S, H, G, P, E, D>,
    {
        loop {
            let search = &mut self.search;
            let outcome = self.threads.search(search, heading, heuristic, job);
            // Moves that were listed ahead must not crowd out the search itself.
            let is_cramped =
                matches!(&outcome, Err(error) if error.kind() == ErrorKind::MemoryLimit);
            if !is_cramped || !search.shed(job.monitor.memory) {
                return outcome;
            }
        }
    }

    /// Like `find`, in the direction of the moves.
    #[inline]
    pub fn find_forwards<G, P, E>(
        &mut self,
        heuristic: &mut E,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Option<u32>, Error>
    where
        X: Host<S, H, G, P, E, Forwards<Y>>,
    {
        self.find(&Forwards::new(), heuristic, job)
    }

    /// Forgets an answered search. What finds no time now is left to the next query.
    #[inline]
    pub fn release<G, P>(&mut self, job: &Job<'_, '_, S, G, P>) {
        self.search.clear(Some(job.space));
        _ = self
            .search
            .tree
            .graph
            .nodes
            .finish_clearing(job.monitor.deadline);
    }

    /// Ends the search with the path to `node`.
    #[inline]
    pub fn answer<G, P>(
        &mut self,
        node: Option<u32>,
        job: &Job<'_, '_, S, G, P>,
    ) -> Result<Option<Priced<S>>, Error> {
        let graph = &self.search.tree.graph;
        let priced = |node| Ok((graph.path_to(job.space, node)?, graph.nodes.get(node).cost));
        let answer = node.map(priced).transpose();
        self.release(job);
        answer
    }

    #[inline]
    pub fn cheapest_path<G, P, E>(
        &mut self,
        mut heuristic: E,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Option<Priced<S>>, Error>
    where
        X: Host<S, H, G, P, E, Forwards<Y>>,
    {
        self.begin(Purpose::OneWay, job)?;
        let goal = self.find_forwards(&mut heuristic, job)?;
        self.answer(goal, job)
    }

    #[inline]
    pub fn cost<G, P, E>(
        &mut self,
        mut heuristic: E,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Option<S::Cost>, Error>
    where
        X: Host<S, H, G, P, E, Forwards<Y>>,
    {
        self.begin(Purpose::OneWay, job)?;
        let goal = self.find_forwards(&mut heuristic, job)?;
        let cost = goal.map(|goal| self.search.tree.graph.nodes.get(goal).cost);
        self.release(job);
        Ok(cost)
    }
}
