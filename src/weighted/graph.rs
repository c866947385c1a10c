//! What the searches by cost that store states have in common.

use std::borrow::Cow;
use std::fmt;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::error::Error;
use crate::search::rules::Rules;
use crate::space::{Cost, Number, Ranked, SearchSpace, Successors, Weighted, add_cost, visit};
use crate::store::batch::Collector;
use crate::store::meter::bytes;
use crate::store::nodes::{NO_PARENT, Node, Nodes};
use crate::store::queue::Queue;
use crate::store::{Batch, Hashing, Meter};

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
        Self {
            nodes,
            queue,
            sources,
            batch,
            costs,
        }
    }
}

impl<T, C: Cost> fmt::Debug for CostBuffers<T, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CostBuffers").finish_non_exhaustive()
    }
}

/// Which way the moves are followed.
pub trait Heading<S: Weighted> {
    const IS_FORWARDS: bool = false;

    fn each_move(
        space: &S,
        state: &S::State,
        each: impl FnMut(S::Cost, Cow<'_, S::State>),
    ) -> Result<(), Error>;
}

pub struct Forwards;

impl<S: Weighted> Heading<S> for Forwards {
    const IS_FORWARDS: bool = true;

    #[inline(always)]
    fn each_move(
        space: &S,
        from: &S::State,
        mut each: impl FnMut(S::Cost, Cow<'_, S::State>),
    ) -> Result<(), Error> {
        visit(
            space,
            from,
            #[inline(always)]
            |action, to| each(space.cost(from, &action, &to), to),
        )
    }
}

type Gather<S> = fn(
    &S,
    &mut CostBuffers<<S as SearchSpace>::State, <S as Weighted>::Cost>,
    &Meter,
) -> Result<usize, Error>;

#[expect(missing_debug_implementations)]
pub struct Graph<S: Weighted, H> {
    pub rules: Rules<S>,
    pub hasher: Hashing<H>,
    pub held: CostBuffers<S::State, S::Cost>,
    pub rank_count: u64,
    /// Tests successors by rank as they come.
    gather_dense: Option<Gather<S>>,
}

impl<S: Weighted> Graph<S, FxBuildHasher> {
    pub fn new() -> Self {
        let (rules, held) = (Rules::new(), CostBuffers::default());
        Self {
            rules,
            hasher: Hashing::default(),
            held,
            rank_count: 0,
            gather_dense: None,
        }
    }
}

impl<S: Weighted, H> Graph<S, H> {
    pub fn with_hasher<K>(self, hasher: K) -> Graph<S, K> {
        Graph {
            rules: self.rules,
            hasher: Hashing::chosen(hasher),
            held: self.held,
            rank_count: 0,
            gather_dense: self.gather_dense,
        }
    }

    pub fn use_ranks(&mut self)
    where
        S: Ranked,
    {
        self.rules.use_ranks();
        self.gather_dense = Some(|space, held, meter| {
            gather::<S, Forwards, _>(space, held, meter, |nodes| {
                #[inline(always)]
                move |state, cost| {
                    nodes
                        .position(space.rank(state), state)
                        .is_some_and(|at| nodes.items()[at].cost <= cost)
                }
            })
        });
    }

    /// Forgets the search. `space` is that search's, if it is known to be unchanged.
    pub fn clear(&mut self, space: Option<&S>) {
        let rank = self
            .rules
            .ranks
            .zip(space)
            .map(|(ranks, space)| move |state: &_| (ranks.of_state)(space, state));
        self.held.nodes.clear(rank.as_ref().map(|rank| rank as _));
        self.held.queue.clear();
        self.held.sources.clear();
        self.held.batch.clear();
    }

    pub fn restart(&mut self, meter: &Meter) {
        self.clear(None);
        let CostBuffers {
            nodes,
            queue,
            sources,
            batch,
            costs,
        } = &self.held;
        let held = nodes.bytes() + queue.bytes() + bytes(sources) + batch.bytes() + bytes(costs);
        meter.inherit(&mut self.held, held);
    }
}

impl<S: Weighted, H: BuildHasher> Graph<S, H> {
    /// Fills the batch with the starts.
    pub fn gather_starts(
        &mut self,
        space: &S,
        starts: &[S::State],
        meter: &Meter,
    ) -> Result<(), Error> {
        let CostBuffers {
            nodes,
            batch,
            costs,
            ..
        } = &mut self.held;
        let rank_count = self.rules.ranks.map(|ranks| (ranks.count)(space));
        if !nodes.is_dense() {
            nodes.begin(rank_count, meter)?;
        }
        self.rank_count = rank_count.unwrap_or(0);
        meter.renew(costs, starts.len())?;
        costs.resize(starts.len(), S::Cost::NOTHING);
        batch.load(starts.iter().cloned(), meter)?;
        self.rules.rank_keys(space, batch, self.rank_count)
    }

    /// Fills the batch from the first few sources, and returns how many those were.
    #[inline]
    pub fn gather<D: Heading<S>>(&mut self, space: &S, meter: &Meter) -> Result<usize, Error> {
        let expanded = match self.gather_dense.filter(|_| D::IS_FORWARDS) {
            Some(gather) => gather(space, &mut self.held, meter)?,
            None => gather::<S, D, _>(space, &mut self.held, meter, |_| |_, _| false)?,
        };
        self.rules
            .rank_keys(space, &mut self.held.batch, self.rank_count)?;
        Ok(expanded)
    }
}

/// Leaves out the successors for which `is_useless(nodes)(state, cost)` holds.
#[inline(always)]
fn gather<'h, S: Weighted, D: Heading<S>, F: Fn(&S::State, S::Cost) -> bool>(
    space: &S,
    held: &'h mut CostBuffers<S::State, S::Cost>,
    meter: &Meter,
    is_useless: impl FnOnce(&'h Nodes<S::State, S::Cost>) -> F,
) -> Result<usize, Error> {
    let CostBuffers {
        nodes,
        sources,
        batch,
        costs,
        ..
    } = held;
    let nodes = &*nodes;
    let is_useless = is_useless(nodes);
    costs.clear();
    batch.fill(
        sources,
        meter,
        #[inline(always)]
        |&source, out| {
            let Node {
                ref state, cost, ..
            } = nodes.items()[source as usize];
            let outcome = D::each_move(
                space,
                state,
                #[inline(always)]
                |step, next| match add_cost(cost, step) {
                    Ok(total) if is_useless(&next, total) => {}
                    total => offer(out, costs, next, total, meter),
                },
            );
            out.require(outcome);
        },
    )
}

#[inline(always)]
fn offer<T: Clone, C>(
    out: &mut Collector<'_, '_, T>,
    costs: &mut Vec<C>,
    next: Cow<'_, T>,
    cost: Result<C, Error>,
    meter: &Meter,
) {
    match (cost.and_then(|cost| meter.push(costs, cost)), next) {
        (Ok(()), Cow::Owned(next)) => out.push((), next),
        (Ok(()), Cow::Borrowed(next)) => out.push_ref((), next),
        (refused, _) => out.require(refused),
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
        impl<S: Weighted, H> $crate::search::engine::TakesAnyGoal for $engine<S, H> {}

        impl<S: Weighted, H> $engine<S, H> {
            /// Finds stored states by rank, in place of hashing them. Answers stay the same. It is
            /// faster unless most ranks are never reached; the memory limit counts 4 bytes a rank.
            pub fn dense(mut self) -> Self
            where
                S: $crate::Ranked,
            {
                self.core.graph.use_ranks();
                self
            }

            /// Replaces the fast default hasher, for states that come from an untrusted source.
            pub fn hasher<K: BuildHasher>(self, hasher: K) -> $engine<S, K> {
                $engine {
                    base: self.base,
                    core: self.core.with_hasher(hasher),
                }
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
