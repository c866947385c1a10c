//! Best-first search with an inflated h: weighted A* (Pohl, 1970), greedy best-first search (Doran and
//! Michie, 1966), and each iteration of anytime A*.
//!
//! An inflated h closes many nodes before their g is least, and reopening those can cost far more
//! than the inflation saves. So a closed node takes its lower g, but its expansion is deferred. With a
//! consistent heuristic the bound on the cost holds all the same (Likhachev, Gordon and Thrun, 2003).
//! Every generated edge is tested for that. At the first that fails, the deferred nodes are queued and
//! nodes reopen from then on, which keeps the bound for any admissible heuristic.

use std::hash::Hash;

use super::context::Context;
use super::evaluator::{Evaluator, RelaxedEdge};
use super::nodes::{NO_NODE, Nodes};
use super::search::BestFirst;
use crate::error::{Error, ErrorKind};
use crate::space::{Cost, PrimitiveCost};
use crate::store::MemoryBudget;

/// What an edge's cost and the h at its two ends can be off by, as floats.
pub const ROUNDINGS_AN_EDGE: u16 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mark {
    None,
    /// It is closed, and its g has fallen since.
    Deferred,
    /// It was closed in an earlier iteration, so it may reopen once.
    ClosedEarlier,
}

/// How far the open list has been rebuilt.
#[derive(Clone, Copy, Debug)]
struct Rebuild<C> {
    next: u32,
    least_f: Option<C>,
}

/// The evaluator of weighted A*.
#[derive(Debug)]
pub struct Inflated<C> {
    /// The weight of h in the priority, and then that of g. Integers need both for a factor like 1.5.
    weights: (C, C),
    /// The h and the mark of each node.
    nodes: Vec<(C, Mark)>,
    reopens: bool,
    has_deferred: bool,
    /// The cost of the best path so far. Only cheaper ones are sought.
    incumbent: Option<C>,
    rebuild: Option<Rebuild<C>>,
}

impl<T, C: PrimitiveCost> Evaluator<T, C> for Inflated<C> {
    const SEES_EVERY_EDGE: bool = true;

    fn priority(&mut self, _: &T, g: C, h: C) -> Result<C, Error> {
        Ok(weighted_sum(self.weights, g, h))
    }

    fn reopens(&mut self, node: u32, nodes: &Nodes<T, C>) -> bool {
        let mark = &mut self.nodes[node as usize].1;
        let reopens = self.reopens || !nodes.is_closed(node) || *mark == Mark::ClosedEarlier;
        *mark = if reopens { Mark::None } else { Mark::Deferred };
        self.has_deferred |= !reopens;
        reopens
    }

    fn stops_at(&self, priority: C) -> bool {
        let is_beaten = |incumbent| priority >= weighted_sum(self.weights, incumbent, C::no_cost());
        self.owes_expansions() || self.incumbent.is_some_and(is_beaten)
    }

    fn ignores_overflow(&self) -> bool {
        self.owes_expansions() || self.incumbent.is_some()
    }

    fn reserve(&mut self, memory: &MemoryBudget) -> Result<(), Error> {
        memory.reserve(&mut self.nodes, 1)
    }

    fn on_edge(&mut self, edge: RelaxedEdge<C>, _: &Nodes<T, C>) {
        if let Some(h) = edge.h_if_improved
            && edge.to as usize == self.nodes.len()
        {
            self.nodes.push((h, Mark::None));
        }
        if edge.from != NO_NODE {
            let (from, _) = self.nodes[edge.from as usize];
            let (to, _) = self.nodes[edge.to as usize];
            self.reopens |= from.exceeds_by(edge.cost.plus_at_most(to), ROUNDINGS_AN_EDGE);
        }
    }
}

impl<C: PrimitiveCost> Inflated<C> {
    /// With `reopens`, no expansion is deferred.
    pub fn new(factor: f64, reopens: bool) -> Self {
        Self {
            weights: C::ratio_of(factor),
            nodes: Vec::new(),
            reopens: reopens || factor == 1.0,
            has_deferred: false,
            incumbent: None,
            rebuild: None,
        }
    }

    /// Whether nodes were deferred before the heuristic proved inconsistent.
    fn owes_expansions(&self) -> bool {
        self.reopens && self.has_deferred
    }

    /// A goal that costs at most the factor times the least cost, if that beats the incumbent.
    pub fn find_goal<T: Clone + Eq + Hash>(
        &mut self,
        search: &mut BestFirst<T, C>,
        context: &mut Context<'_, '_, T, C>,
    ) -> Result<Option<u32>, Error> {
        loop {
            if self.owes_expansions() {
                self.rebuild_open_list(search, context)?;
            }
            let goal = search.find_goal(self, context);
            // A sum that overflowed may fit by way of a deferred node.
            if matches!(&goal, Err(error) if error.kind() == ErrorKind::Overflow)
                && self.has_deferred
            {
                self.reopens = true;
            } else if goal.is_err() || !self.owes_expansions() {
                return goal;
            }
        }
    }

    /// Changes the factor and the incumbent. The open list must be rebuilt next.
    pub fn set_iteration(&mut self, factor: f64, incumbent: C) {
        self.weights = C::ratio_of(factor);
        self.reopens |= factor == 1.0;
        self.incumbent = Some(incumbent);
    }

    /// Queues the open and the deferred nodes that may beat the incumbent, and returns their least f.
    /// After a limit this can be called again.
    pub fn rebuild_open_list<T: Clone + Eq + Hash>(
        &mut self,
        search: &mut BestFirst<T, C>,
        context: &mut Context<'_, '_, T, C>,
    ) -> Result<Option<C>, Error> {
        let memory = context.monitor.memory;
        if self.rebuild.is_none() {
            search.clear_open_list(memory)?;
        }
        let rebuild = self.rebuild.get_or_insert(Rebuild {
            next: 0,
            least_f: None,
        });
        while let Some((h, mark)) = self.nodes.get_mut(rebuild.next as usize) {
            context.monitor.poll()?;
            let node = rebuild.next;
            let g = search.nodes().g(node);
            let f = g.plus_at_most(*h);
            let is_pending = *mark == Mark::Deferred || !search.nodes().is_closed(node);
            if is_pending && self.incumbent.is_none_or(|incumbent| f < incumbent) {
                if *mark == Mark::Deferred {
                    context.monitor.repeat.request();
                }
                search.requeue(node, weighted_sum(self.weights, g, *h), f, *h, memory)?;
                *mark = Mark::None;
                rebuild.least_f = rebuild.least_f.filter(|&least| least < f).or(Some(f));
            } else {
                *mark = Mark::ClosedEarlier;
            }
            rebuild.next += 1;
        }
        self.has_deferred = false;
        Ok(self.rebuild.take().and_then(|rebuild| rebuild.least_f))
    }
}

/// A priority that overflows is infinite. Such nodes are ordered by g, which keeps the bound.
fn weighted_sum<C: PrimitiveCost>((h_weight, g_weight): (C, C), g: C, h: C) -> C {
    let inflated = h.times_at_most(h_weight);
    g.times_at_most(g_weight).plus_at_most(inflated)
}

/// The evaluator of greedy best-first search: the priority is h.
#[derive(Debug)]
pub struct Greedy {
    /// Only a cost bound needs that: a path within it may lead through a node that was closed at too high a g.
    pub reopens: bool,
}

impl<T, C: Cost> Evaluator<T, C> for Greedy {
    fn priority(&mut self, _: &T, _: C, h: C) -> Result<C, Error> {
        // Adding zero turns the float -0.0, whose bits would sort last, into 0.0.
        Ok(C::no_cost().plus_at_most(h))
    }

    fn reopens(&mut self, node: u32, nodes: &Nodes<T, C>) -> bool {
        self.reopens || !nodes.is_closed(node)
    }
}
