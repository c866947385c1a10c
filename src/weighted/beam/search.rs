//! The loop of beam search. It shares its nodes and its view of the problem with best-first search.

use std::borrow::Cow;
use std::hash::Hash;

use super::candidates::{BeamCandidate, Candidates};
use crate::error::Error;
use crate::limits::Deadline;
use crate::space::{Cost, Sum, add_cost, add_estimate, overflow};
use crate::store::MemoryBudget;
use crate::store::buffer::Successor;
use crate::store::registry::Slot;
use crate::weighted::best_first::{Context, CostBuffers, DominanceTable, Layout, NO_NODE, Nodes};
use crate::weighted::bound::Bound;

/// The terms of one pass of the beam.
#[derive(Clone, Copy, Debug)]
pub struct Pass<C> {
    pub width: usize,
    pub layout: Layout,
    pub bound: Bound<C>,
    /// Whether it must lose no cheap path but by its width. It then admits a cheaper duplicate, and goes
    /// on past a goal.
    pub is_exhaustive: bool,
}

pub struct BeamSearch<T, C: Cost> {
    pub buffers: CostBuffers<T, C>,
    /// `None` before the starts.
    pass: Option<Pass<C>>,
    /// The nodes of the last layer that are yet to be expanded, last first, and those of the next.
    layer: Vec<u32>,
    next_layer: Vec<u32>,
    /// The node whose edges are in the buffer, and its g.
    current: u32,
    current_g: Sum<C>,
    /// The useful successors of the last layer, and the cheapest of them that is a goal.
    pub candidates: Candidates<T, C>,
    goal: Option<BeamCandidate<T, C>>,
    dominance: Option<DominanceTable>,
    least_h: Option<(C, u32)>,
    /// A g and an edge cost whose sum has overflowed.
    overflow: Option<(C, C)>,
}

impl<T: Clone + Eq + Hash, C: Cost> BeamSearch<T, C> {
    pub fn new(buffers: CostBuffers<T, C>) -> Self {
        Self {
            buffers,
            pass: None,
            layer: Vec::new(),
            next_layer: Vec::new(),
            current: NO_NODE,
            current_g: Sum::zero(),
            candidates: Candidates::new(0),
            goal: None,
            dominance: None,
            least_h: None,
            overflow: None,
        }
    }

    /// Forgets the last pass, however it ended, and has `memory` count the buffers that it left.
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
        *self = Self::new(std::mem::take(&mut self.buffers));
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

    /// The error for a sum that has overflowed, if it may have hidden a state.
    pub fn check_overflow(&self) -> Result<(), Error> {
        self.overflow
            .map_or(Ok(()), |(g, cost)| Err(overflow(g, cost)))
    }

    /// Gives a restarted search its starts, unless it has them.
    pub fn seed(
        &mut self,
        starts: &[T],
        pass: Pass<C>,
        context: &Context<'_, '_, T, C>,
    ) -> Result<(), Error> {
        if self.pass.is_some() {
            return Ok(());
        }
        pass.bound.check()?;
        self.buffers
            .nodes
            .begin(pass.layout, context.monitor.budget())?;
        let mut edges = self.buffers.edges.writer(context.monitor.memory);
        for start in starts {
            edges.push(Cow::Owned(start.clone()), C::no_cost(), 0);
        }
        edges.finish(Ok(()))?;
        self.candidates = Candidates::new(pass.width);
        self.dominance = pass.layout.prunes_dominated.then(DominanceTable::default);
        self.pass = Some(pass);
        Ok(())
    }

    /// The cheapest goal of the next layer that has one. No state counts whose f is `cutoff` or more.
    /// Each round of the loop is one short step.
    pub fn find_goal(
        &mut self,
        cutoff: Option<C>,
        context: &mut Context<'_, '_, T, C>,
    ) -> Result<Option<u32>, Error> {
        while let Some(pass) = self.pass {
            context.monitor.poll()?;
            let best_f = self.candidates.best().map(|best| best.f);
            let has_use = |f| cutoff.is_none_or(|cutoff| f < cutoff);
            if self.candidates.need_pruning() {
                self.candidates
                    .prune(context.problem, context.monitor.memory)?;
            } else if !self.buffers.edges.is_empty() {
                self.consider_first_edge(&pass, &has_use, context)?;
            } else if let Some(&node) = self.layer.last() {
                self.expand(node, context)?;
                self.layer.pop();
            } else if self.goal.is_some() && best_f.is_some() && !pass.is_exhaustive {
                self.candidates.discard_all();
            } else if self.goal.is_some() {
                return self.store_goal(context).map(Some);
            } else if best_f.is_some() {
                if !best_f.is_some_and(has_use) || !self.admit_best(&pass, context)? {
                    self.candidates.discard_all();
                }
            } else if !self.next_layer.is_empty() {
                std::mem::swap(&mut self.layer, &mut self.next_layer);
                self.layer.reverse();
            } else {
                break;
            }
        }
        Ok(None)
    }

    /// Generates the edges of `node`, unless it is closed: dominated, or in the layer twice.
    fn expand(&mut self, node: u32, context: &mut Context<'_, '_, T, C>) -> Result<(), Error> {
        let CostBuffers { nodes, edges, .. } = &mut self.buffers;
        if nodes.is_closed(node) {
            return Ok(());
        }
        if context.monitor.repeat.is_due() {
            context.check_repeat(nodes)?;
        }
        context.monitor.spend_expansion()?;
        context
            .problem
            .expand(nodes.state(node), edges, context.monitor.memory)?;
        context.monitor.stats.expanded += 1;
        nodes.close(node);
        self.current = node;
        self.current_g = nodes.sum(node);
        Ok(())
    }

    /// Makes the state of the first edge a candidate, if it is of any use.
    fn consider_first_edge(
        &mut self,
        pass: &Pass<C>,
        has_use: &impl Fn(C) -> bool,
        context: &mut Context<'_, '_, T, C>,
    ) -> Result<(), Error> {
        let (problem, memory) = (context.problem, context.monitor.memory);
        let CostBuffers { nodes, edges, .. } = &mut self.buffers;
        let Some(Successor { state, label: cost }) = edges.first() else {
            return Ok(());
        };
        let fits = add_cost(self.current_g.value, *cost)?.is_some();
        let g = self.current_g.plus(*cost);
        let known = nodes.find(state, |state| problem.key(state));
        if known.is_none() && !fits && pass.bound.is_none() {
            self.overflow.get_or_insert((self.current_g.value, *cost));
        }
        let is_wanted = fits
            && !pass.bound.excludes_g(g)
            && known.is_none_or(|node| pass.improves(g, node, nodes));
        let (true, Some(heuristic)) = (is_wanted, &mut context.heuristic) else {
            edges.discard_first();
            return Ok(());
        };
        let h = heuristic(state);
        let f = add_estimate(g.value, h)?;
        // A single pass allows an inadmissible heuristic, so only an infinite h rules a state out.
        let least_cost = if pass.is_exhaustive { f } else { g.value };
        if !has_use(f) || pass.bound.excludes_f(least_cost, h) {
            edges.discard_first();
            return Ok(());
        }
        self.candidates.reserve(memory)?;
        memory.charge(problem.heap_of(state))?;
        let is_goal = problem.is_goal(state);
        let candidate = BeamCandidate {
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

    /// Lets the best candidate into the next layer, or drops it as a duplicate or as dominated. Says
    /// `false`, and leaves it, if only the width keeps it out.
    fn admit_best(
        &mut self,
        pass: &Pass<C>,
        context: &mut Context<'_, '_, T, C>,
    ) -> Result<bool, Error> {
        let is_full = self.next_layer.len() >= pass.width;
        if is_full && !pass.is_exhaustive {
            return Ok(false);
        }
        self.make_room(context)?;
        let (problem, nodes) = (context.problem, &mut self.buffers.nodes);
        let Some(BeamCandidate { g, edge, .. }) = self.candidates.best() else {
            return Ok(true);
        };
        let (slot, _) = nodes.lookup(&edge.state, problem)?;
        let mut is_wanted =
            !matches!(slot, Slot::Occupied(node) if !pass.improves(*g, node, nodes));
        if is_wanted && let Some(dominance) = &mut self.dominance {
            is_wanted = dominance.admits(&edge.state, g.value, nodes, problem)?;
        }
        match slot {
            _ if is_wanted && is_full => return Ok(false),
            // Its heap was charged when it became a candidate.
            Slot::Vacant(_) if is_wanted => context.monitor.admit(0)?,
            _ => context.monitor.memory.release(problem.heap_of(&edge.state)),
        }
        if let Some(best) = self.candidates.take_best().filter(|_| is_wanted) {
            if let Slot::Occupied(_) = slot {
                context.monitor.repeat.request();
            }
            let node = nodes.store(slot, best.edge, best.parent, best.g);
            self.next_layer.push(node);
            if let Some(dominance) = &mut self.dominance {
                dominance.insert(node, nodes, problem);
            }
            if self.least_h.is_none_or(|(least, _)| best.h <= least) {
                self.least_h = Some((best.h, node));
            }
        }
        Ok(true)
    }

    fn store_goal(&mut self, context: &Context<'_, '_, T, C>) -> Result<u32, Error> {
        self.make_room(context)?;
        let goal = self.goal.take().expect("a goal is waiting");
        let nodes = &mut self.buffers.nodes;
        let (slot, _) = nodes.lookup(&goal.edge.state, context.problem)?;
        Ok(nodes.store(slot, goal.edge, goal.parent, goal.g))
    }

    fn make_room(&mut self, context: &Context<'_, '_, T, C>) -> Result<(), Error> {
        let budget = context.monitor.budget();
        let key_of = |state: &T| context.problem.key(state);
        let width = self.pass.map_or(0, |pass| pass.width);
        self.buffers.nodes.make_room(width, &key_of, budget)?;
        if let Some(dominance) = &mut self.dominance {
            // A goal is a node too, though it has no front.
            dominance.make_room(2, budget)?;
        }
        budget.memory.reserve(&mut self.next_layer, 1)
    }
}

impl<C: Cost> Pass<C> {
    /// Whether a duplicate of `node` with this `g` is to replace it.
    fn improves<T>(&self, g: Sum<C>, node: u32, nodes: &Nodes<T, C>) -> bool {
        // Under a bound, a gain that is mere rounding may bring a goal within it.
        let is_cheaper =
            || nodes.sum(node).exceeds(g) || !self.bound.is_none() && g.value < nodes.g(node);
        self.is_exhaustive && is_cheaper()
    }
}
