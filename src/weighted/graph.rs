//! What the searches by cost that store states have in common.

use std::borrow::Cow;
use std::fmt;
use std::hash::BuildHasher;

use crate::bfs::rules::Rules;
use crate::space::{Number, add_cost, visit};
use crate::store::meter::bytes;
use crate::store::nodes::{NO_PARENT, Node, Nodes};
use crate::store::queue::Queue;
use crate::store::{Batch, Meter};
use crate::{Cost, Error, Successors, Weighted};

/// The allocations of a [`Dijkstra`](crate::Dijkstra), [`AStar`](crate::AStar) or
/// [`Beam`](crate::Beam), on their way to the next engine's `buffers`.
pub struct CostBuffers<T, C: Cost> {
    pub(super) nodes: Nodes<T, C>,
    pub(super) queue: Queue<C>,
    /// The nodes to expand next, and then those that the batch came from.
    pub(super) sources: Vec<u32>,
    pub(super) batch: Batch<T>,
    /// The cost of the path to each candidate.
    pub(super) costs: Vec<C>,
}

impl<T, C: Cost> Default for CostBuffers<T, C> {
    fn default() -> Self {
        let (nodes, queue, sources, batch, costs) = Default::default();
        Self { nodes, queue, sources, batch, costs }
    }
}

impl<T, C: Cost> fmt::Debug for CostBuffers<T, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CostBuffers").finish_non_exhaustive()
    }
}

/// Which way the moves are followed.
pub trait Heading<S: Weighted> {
    fn each_move(space: &S, state: &S::State, each: impl FnMut(S::Cost, Cow<'_, S::State>)) -> Result<(), Error>;
}

pub struct Forwards;

impl<S: Weighted> Heading<S> for Forwards {
    #[inline]
    fn each_move(space: &S, from: &S::State, mut each: impl FnMut(S::Cost, Cow<'_, S::State>)) -> Result<(), Error> {
        visit(
            space,
            from,
            #[inline(always)]
            |action, to| each(space.cost(from, &action, &to), to),
        )
    }
}

#[expect(missing_debug_implementations)]
pub struct Graph<S: Weighted, H> {
    pub rules: Rules<S>,
    pub hasher: H,
    pub held: CostBuffers<S::State, S::Cost>,
    pub rank_count: u64,
}

impl<S: Weighted, H> Graph<S, H> {
    pub fn new(rules: Rules<S>, hasher: H, held: CostBuffers<S::State, S::Cost>) -> Self {
        Self { rules, hasher, held, rank_count: 0 }
    }

    /// Forgets the search. `space` is that search's, if it is known to be unchanged.
    pub fn clear(&mut self, space: Option<&S>) {
        let rank = self.rules.ranks.zip(space).map(|(ranks, space)| move |state: &_| (ranks.of_state)(space, state));
        self.held.nodes.clear(rank);
        self.held.queue.clear();
        self.held.sources.clear();
        self.held.batch.clear();
    }

    pub fn restart(&mut self, meter: &Meter) {
        self.clear(None);
        let CostBuffers { nodes, queue, sources, batch, costs } = &self.held;
        let held = nodes.bytes() + queue.bytes() + bytes(sources) + batch.bytes() + bytes(costs);
        meter.inherit(&mut self.held, held);
    }
}

impl<S: Weighted, H: BuildHasher> Graph<S, H> {
    /// Fills the batch with the starts.
    pub fn gather_starts(&mut self, space: &S, starts: &[S::State], meter: &Meter) -> Result<(), Error> {
        let CostBuffers { nodes, batch, costs, .. } = &mut self.held;
        let rank_count = self.rules.ranks.map(|ranks| (ranks.count)(space));
        nodes.begin(rank_count, meter)?;
        self.rank_count = rank_count.unwrap_or(0);
        meter.renew(costs, starts.len())?;
        costs.resize(starts.len(), S::Cost::NOTHING);
        batch.load(starts.iter().cloned(), meter)?;
        self.rules.set_keys(space, batch, self.rank_count, &self.hasher)
    }

    /// Fills the batch from the first few sources, and returns how many those were.
    #[inline]
    pub fn gather<D: Heading<S>>(&mut self, space: &S, meter: &Meter) -> Result<usize, Error> {
        let CostBuffers { nodes, sources, batch, costs, .. } = &mut self.held;
        costs.clear();
        let expanded = batch.fill(sources, meter, |&source, out| {
            let Node { state, cost, .. } = &nodes.list[source as usize];
            let outcome = D::each_move(
                space,
                state,
                #[inline(always)]
                |step, next| match add_cost(*cost, step).and_then(|total| meter.push(costs, total)) {
                    Ok(()) => match next {
                        Cow::Owned(next) => out.push((), next),
                        Cow::Borrowed(next) => out.push_ref((), next),
                    },
                    refused => out.require(refused),
                },
            );
            out.require(outcome);
        })?;
        self.rules.set_keys(space, batch, self.rank_count, &self.hasher)?;
        Ok(expanded)
    }
}

/// The node that a candidate came from. The starts have no sources.
#[inline]
pub fn parent_of(sources: &[u32], parent: u32) -> u32 {
    sources.get(parent as usize).copied().unwrap_or(NO_PARENT)
}

/// Gives an engine whose core has a `graph` the options that `Bfs` has for its store.
macro_rules! store_words {
    ($engine:ident) => {
        impl<S: Weighted, H> $crate::query::TakesAnyGoal for $engine<S, H> {}

        impl<S: Weighted, H> $engine<S, H> {
            /// Finds stored states by rank, in place of hashing them. Answers stay the same. It is
            /// faster unless most ranks are never reached; the memory limit counts 4 bytes a rank.
            pub fn dense(mut self) -> Self
            where
                S: $crate::Ranked,
            {
                self.core.graph.rules.use_ranks();
                self
            }

            /// Replaces the fast default hasher, for states that come from an untrusted source.
            pub fn hasher<K: BuildHasher>(self, hasher: K) -> $engine<S, K> {
                $engine { base: self.base, core: self.core.with_hasher(hasher) }
            }

            /// Gives up the buffers, for the next engine's `buffers`.
            pub fn into_buffers(self) -> $crate::CostBuffers<S::State, S::Cost> {
                self.core.graph.held
            }

            /// Reuses another engine's buffers, as [`Bfs::buffers`](crate::Bfs::buffers) does.
            pub fn buffers(mut self, buffers: $crate::CostBuffers<S::State, S::Cost>) -> Self {
                self.core.graph.held = buffers;
                self
            }
        }
    };
}
pub(super) use store_words;
