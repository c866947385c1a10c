//! The best-first loop, and the rule for relaxing an edge.

mod lifecycle;

use std::hash::Hash;

use super::context::Context;
use super::dominance::DominanceTable;
use super::evaluator::{ByG, Evaluator, RelaxedEdge};
use super::lookahead::Lookahead;
use super::nodes::{NO_NODE, Nodes};
use super::open_list::{Entry, OpenList};
use super::problem::Edges;
use crate::error::Error;
use crate::space::{Cost, Sum, add_cost, add_estimate, overflow};
use crate::store::buffer::Successor;
use crate::store::registry::Slot;
use crate::weighted::bound::Bound;

/// A search, from one call of its question to the next.
///
/// A limit can stop it between any two steps. All that it needs to resume is `is_expanded` and the
/// edges that are left in the buffer. The starts are the first edges, from no node.
pub struct BestFirst<T, C: Cost> {
    nodes: Nodes<T, C>,
    open: OpenList<C>,
    lookahead: Lookahead<T, C>,
    bound: Bound<C>,
    dominance: Option<Box<DominanceTable>>,
    is_seeded: bool,

    /// The node that was closed last, and its g.
    current: u32,
    current_g: Sum<C>,
    /// Whether `next` must not expand it: that is done, it was a goal, or there is no node yet.
    is_expanded: bool,
    /// Its edges that are yet to be relaxed. Each one's label is its cost.
    edges: Edges<T, C>,

    /// How many more nodes can be stored and queued without an allocation.
    room: usize,
    /// The edges to unknown states whose sum has overflowed, each with the g before it.
    overflowed: Vec<(Successor<T, C>, C)>,
    /// The highest priority that has been closed.
    highest_priority: C,
    /// The least h so far, and its node.
    least_h: Option<(C, u32)>,
}

impl<T: Clone + Eq + Hash, C: Cost> BestFirst<T, C> {
    /// Searches on until it closes a goal. A later call goes on without expanding that goal.
    #[inline(never)]
    pub fn find_goal(
        &mut self,
        evaluator: &mut impl Evaluator<T, C>,
        context: &mut Context<'_, '_, T, C>,
    ) -> Result<Option<u32>, Error> {
        loop {
            match self.next(evaluator, context) {
                // No goal, so go on. A node that the lookahead has expanded has been tested there.
                Ok(Some(node))
                    if self.is_expanded || !context.problem.is_goal(self.nodes.state(node)) => {}
                Ok(goal) => {
                    self.is_expanded = true;
                    return Ok(goal);
                }
                Err(error) => self
                    .lookahead
                    .free_at_memory_limit(error, context.monitor)?,
            }
        }
    }

    /// Dijkstra's algorithm, which shows `is_last` each node as it is closed, until it says `true`.
    /// Says whether it did.
    #[inline(never)]
    pub fn close_until(
        &mut self,
        is_last: &mut dyn FnMut(u32, &T) -> bool,
        context: &mut Context<'_, '_, T, C>,
    ) -> Result<bool, Error> {
        while let Some(node) = self.next(&mut ByG, context)? {
            if is_last(node, self.nodes.state(node)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Expands the node that the last call returned. Then closes the best open node, and returns it.
    #[inline(always)]
    pub fn next(
        &mut self,
        evaluator: &mut impl Evaluator<T, C>,
        context: &mut Context<'_, '_, T, C>,
    ) -> Result<Option<u32>, Error> {
        context.monitor.poll()?;
        // The check needs the starts, which are stored before the first node is closed.
        if context.monitor.repeat.is_due() && self.current != NO_NODE {
            context.check_repeat(&self.nodes)?;
        }
        if !self.is_expanded {
            context.monitor.spend_expansion()?;
            let state = self.nodes.state(self.current);
            let memory = context.monitor.memory;
            context.problem.expand(state, &mut self.edges, memory)?;
            context.monitor.stats.expanded += 1;
            self.is_expanded = true;
        }
        self.relax_edges(evaluator, context)?;
        self.close_best(evaluator, context)
    }

    /// Relaxes the edges of the current node. Each stays in the buffer until nothing more can fail,
    /// so that a limit loses none.
    #[inline(always)]
    fn relax_edges<V: Evaluator<T, C>>(
        &mut self,
        evaluator: &mut V,
        context: &mut Context<'_, '_, T, C>,
    ) -> Result<(), Error> {
        let (from, from_g) = (self.current, self.current_g);
        while let Some(edge) = self.edges.first() {
            let cost = edge.label;
            evaluator.reserve(context.monitor.memory)?;
            let Some(g) = add_cost(from_g.value, cost)? else {
                self.set_overflow_aside(context)?;
                continue;
            };
            let g = if V::IGNORES_COSTS { C::no_cost() } else { g };
            match self.nodes.lookup(&edge.state, context.problem)? {
                (Slot::Occupied(to), old_g) if g >= old_g || self.is_rounding_only(to, cost) => {
                    self.edges.discard_first();
                    let edge = RelaxedEdge {
                        from,
                        to,
                        cost,
                        h_if_improved: None,
                    };
                    evaluator.on_edge(edge, &self.nodes);
                }
                // A copy of `improve` for each kind of slot saves up to a tenth of the time.
                (slot @ Slot::Occupied(_), _) => self.improve(slot, g, evaluator, context)?,
                (slot @ Slot::Vacant(_), _) => self.improve(slot, g, evaluator, context)?,
            }
        }
        Ok(())
    }

    /// Whether an edge of this cost lowers the g of a closed node only through rounding.
    #[inline]
    fn is_rounding_only(&self, to: u32, cost: C) -> bool {
        self.bound.is_none() && self.nodes.is_settled_at(to, || self.current_g.plus(cost))
    }

    /// Stores and queues the state of the front edge, which gives it its first `g` or a lower one.
    #[inline(always)]
    fn improve<V: Evaluator<T, C>>(
        &mut self,
        slot: Slot,
        g: C,
        evaluator: &mut V,
        context: &mut Context<'_, '_, T, C>,
    ) -> Result<(), Error> {
        // Growth moves the slots, so the edge stays in front and is looked up again.
        if self.room == 0 {
            return self.reserve(context);
        }
        let edges_left = self.edges.len();
        let edge = self.edges.first().expect("an edge is being relaxed");
        let (from, state, cost) = (self.current, &edge.state, edge.label);
        let rounding = self.current_g.plus(cost).rounding;
        let sum = Sum { value: g, rounding };
        if self.bound.excludes_g(sum) || !evaluator.admits(state) {
            self.edges.discard_first();
            return Ok(());
        }

        if let Some(dominance) = &mut self.dominance
            && !dominance.admits(state, g, &self.nodes, context.problem)?
        {
            self.edges.discard_first();
            // A key may have very many states to compare.
            return context.monitor.poll();
        }

        let h = match &mut context.heuristic {
            Some(heuristic) if V::USES_H => self
                .lookahead
                .h(edges_left)
                .unwrap_or_else(|| heuristic(state)),
            _ => C::no_cost(),
        };
        let f = add_estimate(g, h)?;
        let priority = evaluator.priority(state, g, h)?;
        self.open
            .reserve_if_infinite(priority, context.monitor.memory)?;
        let mut is_open = true;
        match slot {
            Slot::Vacant(_) => context.monitor.admit(context.problem.heap_of(state))?,
            Slot::Occupied(to) if !evaluator.reopens(to, &self.nodes) => is_open = false,
            Slot::Occupied(to) if self.nodes.is_closed(to) => context.monitor.repeat.request(),
            Slot::Occupied(_) => {}
        }

        let edge = self.edges.take_first();
        let to = self.nodes.store(slot, edge, from, sum);
        self.room -= 1;
        if let Some(dominance) = &mut self.dominance {
            dominance.insert(to, &mut self.nodes, context.problem);
        }
        let edge = RelaxedEdge {
            from,
            to,
            cost,
            h_if_improved: Some(h),
        };
        evaluator.on_edge(edge, &self.nodes);
        if !is_open {
            self.nodes.close(to);
        } else if !(V::USES_H && self.bound.excludes_f(f, h)) {
            self.open.push(Entry { priority, node: to }, g);
        }
        let has_h = V::USES_H && context.heuristic.is_some();
        if has_h && self.least_h.is_none_or(|(least, _)| h <= least) {
            self.least_h = Some((h, to));
        }
        Ok(())
    }

    /// Makes the open node of the least priority the current one.
    #[inline(always)]
    fn close_best<V: Evaluator<T, C>>(
        &mut self,
        evaluator: &mut V,
        context: &mut Context<'_, '_, T, C>,
    ) -> Result<Option<u32>, Error> {
        loop {
            self.open.refit_if_due(context.monitor.memory)?;
            let best = if self.lookahead.is_idle(self.open.len()) {
                self.open.pop()
            } else {
                let (open, edges) = (&mut self.open, &mut self.edges);
                let filters = !V::SEES_EVERY_EDGE;
                self.lookahead
                    .pop(open, &self.nodes, edges, filters, context)?
            };
            let Some(Entry { priority, node }) = best else {
                return self.check_overflows(evaluator, context).map(|()| None);
            };
            if evaluator.stops_at(priority) {
                self.edges.clear();
                return Ok(None);
            }
            if self.nodes.close(node) {
                self.current = node;
                self.current_g = self.nodes.sum(node);
                self.is_expanded = self.lookahead.has_given_edges();
                if priority > self.highest_priority {
                    self.highest_priority = priority;
                }
                return Ok(Some(node));
            }
            // The entry was stale: a cheaper one for the same node came first.
            context.monitor.poll()?;
        }
    }

    /// The one place where the nodes and the open list grow.
    #[inline(never)]
    fn reserve(&mut self, context: &mut Context<'_, '_, T, C>) -> Result<(), Error> {
        let budget = context.monitor.budget();
        let key_of = |state: &T| context.problem.key(state);
        let room = self.nodes.make_room(self.open.len(), &key_of, budget)?;
        self.open.reserve(room, budget.memory)?;
        if let Some(dominance) = &mut self.dominance {
            dominance.make_room(room, budget)?;
        }
        self.room = room;
        // A state with very many successors must not outlast the deadline.
        if self.edges.len() > room {
            context.monitor.check()?;
        }
        Ok(())
    }

    /// Takes the front edge, whose sum overflows. That matters only if its state is never reached.
    #[cold]
    fn set_overflow_aside(&mut self, context: &mut Context<'_, '_, T, C>) -> Result<(), Error> {
        if self.room == 0 {
            self.reserve(context)?;
        }
        let (problem, memory) = (context.problem, context.monitor.memory);
        if let Some(Successor { state, .. }) = self.edges.first()
            && self.bound.is_none()
            && self.nodes.find(state, |state| problem.key(state)).is_none()
        {
            memory.reserve(&mut self.overflowed, 1)?;
            memory.charge(problem.heap_of(state))?;
            self.overflowed
                .push((self.edges.take_first(), self.current_g.value));
        } else {
            self.edges.discard_first();
        }
        Ok(())
    }

    /// For a search that has run out of open nodes.
    fn check_overflows(
        &self,
        evaluator: &impl Evaluator<T, C>,
        context: &Context<'_, '_, T, C>,
    ) -> Result<(), Error> {
        let is_hidden = |state| {
            self.nodes
                .find(state, |state| context.problem.key(state))
                .is_none()
        };
        match self
            .overflowed
            .iter()
            .find(|(edge, _)| is_hidden(&edge.state))
        {
            Some((edge, g)) if !evaluator.ignores_overflow() => Err(overflow(*g, edge.label)),
            _ => Ok(()),
        }
    }
}
