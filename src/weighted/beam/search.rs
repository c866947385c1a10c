//! The loop of beam search. It shares its nodes and its view of the problem with best-first search.

use std::borrow::Cow;
use std::hash::Hash;
use std::ops::Range;

use super::candidates::{Candidate, Candidates};
use crate::error::Error;
use crate::limits::Deadline;
use crate::space::{Cost, Sum, add_cost, add_estimate, overflow};
use crate::store::MemoryBudget;
use crate::store::buffer::Successor;
use crate::store::registry::Slot;
use crate::weighted::best_first::{Context, CostBuffers, Layout, NO_NODE, Nodes};
use crate::weighted::bound::Bound;

pub struct BeamSearch<T, C: Cost> {
    pub buffers: CostBuffers<T, C>,
    width: usize,
    bound: Bound<C>,
    /// The nodes of the last layer that are yet to be expanded. `None` before the starts.
    layer: Option<Range<u32>>,
    /// The node whose edges are in the buffer, and its g.
    current: u32,
    current_g: Sum<C>,
    /// The new successors of the last layer, and the cheapest of them that is a goal.
    candidates: Candidates<T, C>,
    goal: Option<Candidate<T, C>>,
    least_h: Option<(C, u32)>,
    /// A g and an edge cost whose sum has overflowed.
    overflow: Option<(C, C)>,
}

impl<T: Clone + Eq + Hash, C: Cost> BeamSearch<T, C> {
    pub fn new(width: usize, buffers: CostBuffers<T, C>) -> Self {
        Self {
            buffers,
            width,
            bound: Bound::default(),
            layer: None,
            current: NO_NODE,
            current_g: Sum::zero(),
            candidates: Candidates::new(width),
            goal: None,
            least_h: None,
            overflow: None,
        }
    }

    /// Forgets the last search, however it ended, and has `memory` count the buffers that it left.
    pub fn restart(&mut self, memory: &MemoryBudget) {
        self.clear(None);
        let bytes = self.buffers.bytes();
        memory.inherit(&mut self.buffers, bytes);
    }

    /// As [`BestFirst::finish`](crate::weighted::best_first::BestFirst::finish).
    pub fn finish(&mut self, rank_of: &dyn Fn(&T) -> u64, deadline: &Deadline<'_>) {
        self.clear(Some(rank_of));
        _ = self.buffers.nodes.finish_clearing(deadline);
    }

    fn clear(&mut self, rank_of: Option<&dyn Fn(&T) -> u64>) {
        self.buffers.nodes.clear(rank_of);
        self.buffers.edges.clear();
        *self = Self::new(self.width, std::mem::take(&mut self.buffers));
    }

    pub fn nodes(&self) -> &Nodes<T, C> {
        &self.buffers.nodes
    }

    /// The states on which a stopped search samples its heuristic.
    pub fn sampled(&self) -> impl Iterator<Item = &T> + Clone {
        let best = self.candidates.best().map(|best| &best.edge.state);
        self.nodes().sampled().chain(best)
    }

    pub fn most_promising(&self) -> Option<u32> {
        self.least_h.map(|(_, node)| node)
    }

    /// Gives a restarted search its starts, unless it has them.
    pub fn seed(
        &mut self,
        starts: &[T],
        layout: Layout,
        bound: Bound<C>,
        context: &Context<'_, '_, T, C>,
    ) -> Result<(), Error> {
        if self.layer.is_some() {
            return Ok(());
        }
        bound.check()?;
        self.bound = bound;
        self.buffers.nodes.begin(layout, context.monitor.budget())?;
        let mut edges = self.buffers.edges.writer(context.monitor.memory);
        for start in starts {
            edges.push(Cow::Owned(start.clone()), C::no_cost(), 0);
        }
        edges.finish(Ok(()))?;
        self.layer = Some(0..0);
        Ok(())
    }

    /// The cheapest goal of the first layer that has one. Each round of the loop is one short step.
    pub fn find_goal(&mut self, context: &mut Context<'_, '_, T, C>) -> Result<Option<u32>, Error> {
        while let Some(layer) = &mut self.layer {
            context.monitor.poll()?;
            let CostBuffers { nodes, edges, .. } = &mut self.buffers;
            let has_candidates = self.candidates.best().is_some();
            let next_layer = layer.end..nodes.len();
            if self.candidates.need_pruning() {
                self.candidates
                    .prune(context.problem, context.monitor.memory)?;
            } else if !edges.is_empty() {
                self.consider_first_edge(context)?;
            } else if layer.start < layer.end {
                if context.monitor.repeat.is_due() {
                    context.check_repeat(nodes)?;
                }
                context.monitor.spend_expansion()?;
                context
                    .problem
                    .expand(nodes.state(layer.start), edges, context.monitor.memory)?;
                context.monitor.stats.expanded += 1;
                self.current = layer.start;
                self.current_g = nodes.sum(layer.start);
                layer.start += 1;
            } else if self.goal.is_some() && has_candidates {
                self.candidates.discard_all();
            } else if self.goal.is_some() {
                return self.store_goal(context);
            } else if next_layer.len() < self.width && has_candidates {
                self.admit_best(context)?;
            } else if !next_layer.is_empty() {
                *layer = next_layer;
                self.candidates.discard_all();
            } else {
                break;
            }
        }
        self.overflow
            .map_or(Ok(None), |(g, cost)| Err(overflow(g, cost)))
    }

    /// Makes the state of the first edge a candidate, if it is new.
    fn consider_first_edge(&mut self, context: &mut Context<'_, '_, T, C>) -> Result<(), Error> {
        let (problem, memory) = (context.problem, context.monitor.memory);
        let CostBuffers { nodes, edges, .. } = &mut self.buffers;
        let Some(Successor { state, label: cost }) = edges.first() else {
            return Ok(());
        };
        let fits = add_cost(self.current_g.value, *cost)?.is_some();
        let is_new = nodes.len() == 0 || nodes.find(state, |state| problem.key(state)).is_none();
        if is_new && !fits && self.bound.is_none() {
            self.overflow.get_or_insert((self.current_g.value, *cost));
        }
        let g = self.current_g.plus(*cost);
        let h = match &mut context.heuristic {
            Some(heuristic) if is_new && fits && !self.bound.excludes(g) => Some(heuristic(state)),
            _ => None,
        };
        // The heuristic may overestimate, so only an infinite h rules a state out.
        let Some(h) = h.filter(|&h| !self.bound.rules_out(g.value, h)) else {
            edges.discard_first();
            return Ok(());
        };
        let f = add_estimate(g.value, h)?;
        self.candidates.reserve(memory)?;
        memory.charge(problem.heap_of(state))?;
        let is_goal = problem.is_goal(state);
        let candidate = Candidate {
            f,
            h,
            g,
            parent: self.current,
            edge: edges.take_first(),
        };
        if !is_goal {
            self.candidates.push(candidate);
            return Ok(());
        }
        let is_best = self.goal.as_ref().is_none_or(|best| g.value < best.g.value);
        let beaten = if is_best {
            self.goal.replace(candidate)
        } else {
            Some(candidate)
        };
        memory.release(beaten.map_or(0, |beaten| problem.heap_of(&beaten.edge.state)));
        Ok(())
    }

    /// Lets the best candidate into the next layer, unless its state is there already.
    fn admit_best(&mut self, context: &mut Context<'_, '_, T, C>) -> Result<(), Error> {
        self.make_room(context)?;
        let Some(best) = self.candidates.best() else {
            return Ok(());
        };
        let (slot, _) = self
            .buffers
            .nodes
            .lookup(&best.edge.state, context.problem)?;
        if let Slot::Occupied(_) = slot {
            context
                .monitor
                .memory
                .release(context.problem.heap_of(&best.edge.state));
            self.candidates.take_best();
            return Ok(());
        }
        // Its heap was charged when it became a candidate.
        context.monitor.admit(0)?;
        if let Some(Candidate {
            h, g, parent, edge, ..
        }) = self.candidates.take_best()
        {
            let node = self.buffers.nodes.store(slot, edge, parent, g);
            if self.least_h.is_none_or(|(least, _)| h <= least) {
                self.least_h = Some((h, node));
            }
        }
        Ok(())
    }

    fn store_goal(&mut self, context: &Context<'_, '_, T, C>) -> Result<Option<u32>, Error> {
        self.make_room(context)?;
        let Some(Candidate {
            g, parent, edge, ..
        }) = self.goal.take()
        else {
            return Ok(None);
        };
        let (slot, _) = self.buffers.nodes.lookup(&edge.state, context.problem)?;
        Ok(Some(self.buffers.nodes.store(slot, edge, parent, g)))
    }

    fn make_room(&mut self, context: &Context<'_, '_, T, C>) -> Result<usize, Error> {
        let key_of = |state: &T| context.problem.key(state);
        self.buffers
            .nodes
            .make_room(self.width, &key_of, context.monitor.budget())
    }
}
