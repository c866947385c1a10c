//! The one loop behind Dijkstra's algorithm and A*.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::graph::{CostBuffers, Forwards, Graph, Heading, parent_of};
use super::{LeadOf, Priced, cheapest_through, lead};
use crate::bfs::rules::Rules;
use crate::goal::Goal;
use crate::query::{Job, Question};
use crate::space::{Number, add_estimate};
use crate::store::nodes::Node;
use crate::store::queue::Entry;
use crate::watch::Watch;
use crate::{Error, Stats, Weighted};

/// With no heuristic, this many states of equal cost are expanded together.
const TIED_AT_ONCE: usize = 64;

#[expect(missing_debug_implementations)]
pub struct BestFirst<S: Weighted, H> {
    pub graph: Graph<S, H>,
    seeded: bool,
    /// The sources that the batch came from, and how many of its kept candidates are dealt with.
    gathered: Option<(usize, usize)>,
    lower_bound: S::Cost,
    /// The least estimate so far, and whose it is.
    most_promising: (S::Cost, usize),
}

impl<S: Weighted> BestFirst<S, FxBuildHasher> {
    pub fn new() -> Self {
        Self::on(Graph::new(Rules::new(), FxBuildHasher, CostBuffers::default()))
    }
}

impl<S: Weighted, H> BestFirst<S, H> {
    fn on(graph: Graph<S, H>) -> Self {
        let (lower_bound, most_promising) = (S::Cost::NOTHING, (S::Cost::LARGEST, 0));
        Self { graph, seeded: false, gathered: None, lower_bound, most_promising }
    }

    pub fn with_hasher<K>(self, hasher: K) -> BestFirst<S, K> {
        BestFirst::on(Graph::new(self.graph.rules, hasher, self.graph.held))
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
            (self.seeded, self.gathered) = (false, None);
            (self.lower_bound, self.most_promising) = (S::Cost::NOTHING, (S::Cost::LARGEST, 0));
        }
        let at_once = if heuristic.is_some() { 1 } else { TIED_AT_ONCE };
        let mut estimate = |state: &S::State| heuristic.as_mut().map_or(S::Cost::NOTHING, |h| h(state));
        let mut next_check = job.watch.stats.expanded;
        loop {
            self.relax(space, job.watch, &mut estimate)?;
            let CostBuffers { nodes, queue, sources, .. } = &mut self.graph.held;
            if self.seeded && sources.is_empty() {
                meter.reserve(sources, at_once)?;
                let mut most = S::Cost::LARGEST;
                while sources.len() < at_once
                    && let Some(Entry { priority, cost, node }) = queue.pop(most)
                {
                    let current = &nodes.list[node as usize];
                    if cost == current.cost {
                        if job.goal.is_reached(space, &current.state) {
                            return Ok(Some(node as usize));
                        }
                        sources.push(node);
                        most = priority;
                    }
                }
                if sources.is_empty() {
                    return Ok(None);
                }
                if most > self.lower_bound {
                    self.lower_bound = most;
                }
            }
            if job.watch.stats.expanded >= next_check {
                job.watch.check()?;
                next_check = job.watch.stats.expanded + 16;
            }
            let expanded = match self.seeded {
                true => self.graph.gather::<D>(space, meter)?,
                false => self.graph.gather_starts(space, job.starts, meter).map(|()| 0)?,
            };
            let CostBuffers { nodes, batch, costs, .. } = &mut self.graph.held;
            nodes.screen(batch, costs);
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
        let Some((expanded, done)) = &mut self.gathered else { return Ok(()) };
        let CostBuffers { nodes, queue, sources, batch, costs } = &mut self.graph.held;
        nodes.reserve(batch.kept.len(), watch.meter)?;
        queue.reserve(batch.kept.len(), watch.meter)?;
        for (count, &at) in batch.kept.iter().enumerate().skip(*done) {
            let (candidate, key, cost) =
                (&batch.candidates()[at as usize], batch.keys[at as usize], costs[at as usize]);
            let (state, parent) = (&candidate.state, parent_of(sources, candidate.parent));
            let position = match nodes.position(key, state) {
                Some(position) if cost < nodes.list[position].cost => {
                    (nodes.list[position].cost, nodes.list[position].parent) = (cost, parent);
                    position
                }
                Some(_) => continue,
                None => {
                    watch.admit(space.heap_bytes(state)).inspect_err(|_| *done = count)?;
                    nodes.push(key, Node { state: state.clone(), cost, parent })
                }
            };
            let estimate = estimate(state);
            if estimate <= self.most_promising.0 {
                self.most_promising = (estimate, position);
            }
            queue.push(Entry { priority: add_estimate(cost, estimate)?, cost, node: position as u32 });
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
    ) -> Result<Option<(Vec<S::State>, S::Cost)>, Error> {
        let goal = self.search::<Forwards, _, _>(job, heuristic)?;
        let nodes = &self.graph.held.nodes;
        let trail = |goal| if job.question == Question::Path { nodes.trail(goal) } else { Vec::new() };
        let answer = goal.map(|goal| (trail(goal), nodes.list[goal].cost));
        self.graph.clear(Some(job.space));
        Ok(answer)
    }

    pub fn path<G: Goal<S>, P: FnMut(&Stats)>(
        &mut self,
        mut job: Job<'_, '_, S, G, P>,
        heuristic: Option<impl FnMut(&S::State) -> S::Cost>,
    ) -> Result<Option<Priced<S>>, Error> {
        let found = self.cheapest(&mut job, heuristic)?;
        found.map(|(trail, cost)| Ok((cheapest_through(job.space, &trail)?, cost))).transpose()
    }

    pub fn cost<G: Goal<S>, P: FnMut(&Stats)>(
        &mut self,
        mut job: Job<'_, '_, S, G, P>,
        heuristic: Option<impl FnMut(&S::State) -> S::Cost>,
    ) -> Result<Option<S::Cost>, Error> {
        Ok(self.cheapest(&mut job, heuristic)?.map(|(_, cost)| cost))
    }

    pub fn lead(&self, space: &S) -> Result<Option<LeadOf<S>>, Error> {
        lead(space, self.lower_bound, &self.graph.held.nodes.trail(self.most_promising.1))
    }
}

/// No heuristic, for Dijkstra's algorithm.
pub fn blind<S: Weighted>() -> Option<impl FnMut(&S::State) -> S::Cost> {
    None::<fn(&S::State) -> S::Cost>
}
