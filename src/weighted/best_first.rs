//! The one loop behind Dijkstra's algorithm and A*.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::graph::{CostBuffers, Forwards, Graph, Heading, parent_of};
use super::lead::{LeadOf, Priced, cheapest_through, lead};
use crate::error::Error;
use crate::search::goal::Goal;
use crate::search::job::Job;
use crate::search::watch::Watch;
use crate::space::{Number, Weighted, add_estimate};
use crate::stats::Stats;
use crate::store::Demand;
use crate::store::nodes::Node;
use crate::store::queue::Entry;

/// Up to this many states of equal priority are expanded together, so that their cache misses overlap.
const TIED_AT_ONCE: usize = 64;
/// A heuristic dives best one state at a time. It gets one more at once for each so many that were tied.
const TIES_FOR_ONE_MORE: u64 = 1024;

#[expect(missing_debug_implementations)]
pub struct BestFirst<S: Weighted, H> {
    pub graph: Graph<S, H>,
    seeded: bool,
    /// The sources that the batch came from, and how many of its candidates are dealt with.
    gathered: Option<(usize, usize)>,
    lower_bound: S::Cost,
    /// How many states had been expanded when `lower_bound` last rose.
    bound_rose_at: u64,
    /// The least estimate so far, and whose it is.
    most_promising: (S::Cost, usize),
}

impl<S: Weighted> BestFirst<S, FxBuildHasher> {
    pub fn new() -> Self {
        Self::on(Graph::new())
    }
}

impl<S: Weighted, H> BestFirst<S, H> {
    fn on(graph: Graph<S, H>) -> Self {
        let (lower_bound, most_promising) = (S::Cost::NOTHING, (S::Cost::LARGEST, 0));
        Self {
            graph,
            seeded: false,
            gathered: None,
            lower_bound,
            bound_rose_at: 0,
            most_promising,
        }
    }

    pub fn with_hasher<K>(self, hasher: K) -> BestFirst<S, K> {
        BestFirst::on(self.graph.with_hasher(hasher))
    }
}

impl<S: Weighted, H: BuildHasher> BestFirst<S, H> {
    /// The position of the cheapest goal. With no goal, every node ends at its least cost.
    pub fn search<D: Heading<S>, G: Goal<S>, P: FnMut(&Stats)>(
        &mut self,
        job: &mut Job<'_, '_, S, G, P>,
        mut heuristic: Option<impl FnMut(&S::State) -> S::Cost>,
    ) -> Result<Option<usize>, Error> {
        let (space, meter) = (job.space, job.watch.meter);
        if job.fresh {
            self.graph.restart(meter);
            (self.seeded, self.gathered, self.bound_rose_at) = (false, None, 0);
            (self.lower_bound, self.most_promising) = (S::Cost::NOTHING, (S::Cost::LARGEST, 0));
        }
        let is_blind = heuristic.is_none();
        let mut estimate =
            |state: &S::State| heuristic.as_mut().map_or(S::Cost::NOTHING, |h| h(state));
        let mut next_check = job.watch.stats.expanded;
        loop {
            self.relax(space, job.watch, &mut estimate)?;
            let CostBuffers {
                nodes,
                queue,
                sources,
                ..
            } = &mut self.graph.held;
            if self.seeded && sources.is_empty() {
                let earned =
                    1 + (job.watch.stats.expanded - self.bound_rose_at) / TIES_FOR_ONE_MORE;
                let at_once = if is_blind {
                    TIED_AT_ONCE
                } else {
                    TIED_AT_ONCE.min(earned as usize)
                };
                meter.reserve(sources, at_once)?;
                let mut most = S::Cost::LARGEST;
                let current =
                    |entry: &Entry<_>| entry.cost == nodes.items()[entry.node as usize].cost;
                while sources.len() < at_once
                    && let Some(Entry { priority, node, .. }) = queue.pop(most, current)
                {
                    if job
                        .goal
                        .is_reached(space, &nodes.items()[node as usize].state)
                    {
                        return Ok(Some(node as usize));
                    }
                    sources.push(node);
                    most = priority;
                }
                if sources.is_empty() {
                    return Ok(None);
                }
                if most > self.lower_bound {
                    (self.lower_bound, self.bound_rose_at) = (most, job.watch.stats.expanded);
                }
            }
            if job.watch.stats.expanded >= next_check {
                job.watch.check()?;
                next_check = job.watch.stats.expanded + 16;
            }
            let expanded = match self.seeded {
                true => self.graph.gather::<D>(space, meter)?,
                false => self
                    .graph
                    .gather_starts(space, job.starts, meter)
                    .map(|()| 0)?,
            };
            job.watch.stats.expanded += expanded as u64;
            (self.seeded, self.gathered) = (true, Some((expanded, 0)));
        }
    }

    /// Queues each candidate that is new or cheaper than before, even if it was expanded already.
    #[inline]
    fn relax<P: FnMut(&Stats)>(
        &mut self,
        space: &S,
        watch: &mut Watch<'_, P>,
        mut estimate: impl FnMut(&S::State) -> S::Cost,
    ) -> Result<(), Error> {
        let Some((expanded, done)) = &mut self.gathered else {
            return Ok(());
        };
        let CostBuffers {
            nodes,
            queue,
            sources,
            batch,
            costs,
        } = &mut self.graph.held;
        let demand = Demand {
            more: batch.states().len(),
            width: 0,
        };
        nodes.make_room(demand, &self.graph.hasher, watch.budget())?;
        nodes.hash_keys(batch, &self.graph.hasher);
        queue.reserve(costs.len(), watch.meter)?;
        nodes.prefetch(batch.keys());
        for (count, ((candidate, &key), &cost)) in batch
            .candidates()
            .iter()
            .zip(batch.keys())
            .zip(&*costs)
            .enumerate()
            .skip(*done)
        {
            let (state, parent) = (&candidate.state, parent_of(sources, candidate.parent));
            let position = match nodes.probe(key, state) {
                Ok(position) if cost < nodes.items()[position].cost => {
                    let node = &mut nodes.items_mut()[position];
                    node.cost = cost;
                    node.parent = parent;
                    position
                }
                Ok(_) => continue,
                Err(slot) => {
                    watch
                        .admit(space.heap_bytes(state))
                        .inspect_err(|_| *done = count)?;
                    nodes.push(
                        slot,
                        Node {
                            state: state.clone(),
                            cost,
                            parent,
                        },
                    )
                }
            };
            let estimate = estimate(state);
            if estimate <= self.most_promising.0 {
                self.most_promising = (estimate, position);
            }
            queue.push(Entry {
                priority: add_estimate(cost, estimate)?,
                cost,
                node: position as u32,
            });
        }
        if *expanded == sources.len() {
            sources.clear()
        } else {
            drop(sources.drain(..*expanded))
        }
        self.gathered = None;
        Ok(())
    }

    /// Answers `cheapest_path`, or `cost` with a trail of no states.
    #[expect(clippy::type_complexity)]
    fn cheapest<G: Goal<S>, P: FnMut(&Stats)>(
        &mut self,
        job: &mut Job<'_, '_, S, G, P>,
        heuristic: Option<impl FnMut(&S::State) -> S::Cost>,
        wants_trail: bool,
    ) -> Result<Option<(Vec<S::State>, S::Cost)>, Error> {
        let goal = self.search::<Forwards, _, _>(job, heuristic)?;
        let nodes = &self.graph.held.nodes;
        let trail = match goal {
            Some(goal) if wants_trail => nodes.trail(goal)?,
            _ => Vec::new(),
        };
        let answer = goal.map(|goal| (trail, nodes.items()[goal].cost));
        self.graph.clear(Some(job.space));
        Ok(answer)
    }

    pub fn path<G: Goal<S>, P: FnMut(&Stats)>(
        &mut self,
        job: &mut Job<'_, '_, S, G, P>,
        heuristic: Option<impl FnMut(&S::State) -> S::Cost>,
    ) -> Result<Option<Priced<S>>, Error> {
        let found = self.cheapest(job, heuristic, true)?;
        found
            .map(|(trail, cost)| Ok((cheapest_through(job.space, trail)?, cost)))
            .transpose()
    }

    pub fn cost<G: Goal<S>, P: FnMut(&Stats)>(
        &mut self,
        job: &mut Job<'_, '_, S, G, P>,
        heuristic: Option<impl FnMut(&S::State) -> S::Cost>,
    ) -> Result<Option<S::Cost>, Error> {
        Ok(self.cheapest(job, heuristic, false)?.map(|(_, cost)| cost))
    }

    pub fn lead(&self, space: &S) -> Result<Option<LeadOf<S>>, Error> {
        lead(
            space,
            self.lower_bound,
            self.graph.held.nodes.trail(self.most_promising.1)?,
        )
    }
}

/// No heuristic, for Dijkstra's algorithm.
pub fn blind<S: Weighted>() -> Option<impl FnMut(&S::State) -> S::Cost> {
    None::<fn(&S::State) -> S::Cost>
}
