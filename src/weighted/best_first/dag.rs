//! The shortest-path DAG: every edge that lies on a cheapest path, for the questions about all of those.

use std::hash::Hash;

use super::context::Context;
use super::evaluator::{Evaluator, RelaxedEdge};
use super::nodes::{NO_NODE, Nodes};
use super::search::BestFirst;
use crate::error::{Error, ErrorKind};
use crate::space::{Cost, by_cost};
use crate::store::MemoryBudget;

/// Ends a list of in-edges.
const NO_EDGE: u32 = u32::MAX;

/// An evaluator that searches as A* does, and records the in-edges that tie.
#[derive(Debug)]
pub struct Dag<C> {
    edges: Vec<InEdge<C>>,
    /// For each node, the in-edge that was recorded last.
    latest: Vec<u32>,
    goals: Vec<u32>,
    /// The highest priority before the first goal. No node above it is on a cheapest path.
    ceiling: Option<C>,
    is_complete: bool,
}

/// An edge into a node that was about as cheap as any when it was relaxed.
#[derive(Clone, Copy, Debug)]
pub struct InEdge<C> {
    pub from: u32,
    pub cost: C,
    /// The g of `from` at that time. If that has fallen since, the edge was relaxed again.
    g_before: C,
    /// The in-edge of the same node that was recorded before this one.
    earlier: u32,
}

impl<C> Default for Dag<C> {
    fn default() -> Self {
        Self {
            edges: Vec::new(),
            latest: Vec::new(),
            goals: Vec::new(),
            ceiling: None,
            is_complete: false,
        }
    }
}

impl<T, C: Cost> Evaluator<T, C> for Dag<C> {
    const SEES_EVERY_EDGE: bool = true;

    fn stops_at(&self, priority: C) -> bool {
        self.ceiling
            .is_some_and(|ceiling| priority.far_exceeds(ceiling))
    }

    fn ignores_overflow(&self) -> bool {
        self.ceiling.is_some()
    }

    #[inline]
    fn reserve(&mut self, memory: &MemoryBudget) -> Result<(), Error> {
        if self.edges.len() >= NO_EDGE as usize {
            let message = "more than 2^32 - 1 moves may lie on cheapest paths";
            return Err(Error::new(ErrorKind::Exhausted, message));
        }
        memory.reserve(&mut self.edges, 1)?;
        memory.reserve(&mut self.latest, 1)
    }

    #[inline]
    fn on_edge(&mut self, RelaxedEdge { from, to, cost, .. }: RelaxedEdge<C>, nodes: &Nodes<T, C>) {
        if to as usize == self.latest.len() {
            self.latest.push(NO_EDGE);
        }
        // A start that is given twice counts once, and no path stays where it is.
        if from == NO_NODE || from == to {
            return;
        }
        let g_before = nodes.g(from);
        if !g_before.plus_at_most(cost).far_exceeds(nodes.g(to)) {
            let earlier = std::mem::replace(&mut self.latest[to as usize], self.edges.len() as u32);
            self.edges.push(InEdge {
                from,
                cost,
                g_before,
                earlier,
            });
        }
    }
}

impl<C: Cost> Dag<C> {
    /// Searches until every cheapest goal is closed. After a limit this can be called again.
    pub fn complete<T: Clone + Eq + Hash>(
        &mut self,
        search: &mut BestFirst<T, C>,
        context: &mut Context<'_, '_, T, C>,
    ) -> Result<(), Error> {
        if self.is_complete {
            return Ok(());
        }
        loop {
            context.monitor.memory.reserve(&mut self.goals, 1)?;
            let Some(goal) = search.find_goal(self, context)? else {
                break;
            };
            self.goals.push(goal);
            self.ceiling.get_or_insert(search.highest_priority());
        }
        self.is_complete = true;
        self.goals.sort_unstable();
        self.goals.dedup();
        let nodes = search.nodes();
        let sums = self.goals.iter().map(|&goal| nodes.sum(goal));
        if let Some(least) = sums.min_by(|a, b| by_cost(&a.value, &b.value)) {
            self.goals.retain(|&goal| !nodes.sum(goal).exceeds(least));
        }
        Ok(())
    }

    pub fn goals(&self) -> &[u32] {
        &self.goals
    }

    pub fn edge(&self, edge: u32) -> InEdge<C> {
        self.edges[edge as usize]
    }

    /// The cheapest in-edge of `node` that comes `after` another, or else the first.
    pub fn next_in_edge<T>(
        &self,
        nodes: &Nodes<T, C>,
        node: u32,
        after: Option<u32>,
    ) -> Option<u32> {
        let least = nodes.sum(node);
        let mut at = after.map_or(self.latest[node as usize], |after| self.edge(after).earlier);
        while at != NO_EDGE {
            let edge = self.edge(at);
            let before = nodes.sum(edge.from);
            if edge.g_before == before.value && !before.plus(edge.cost).exceeds(least) {
                return Some(at);
            }
            at = edge.earlier;
        }
        None
    }

    /// How many parallel edges of the same cost were generated before `edge`.
    pub fn ordinal(&self, edge: u32) -> usize {
        let own = self.edge(edge);
        // The edges of one expansion follow each other in a node's list.
        let is_same_expansion =
            |other: &InEdge<C>| other.from == own.from && other.g_before == own.g_before;
        let before = |edge: &InEdge<C>| (edge.earlier != NO_EDGE).then(|| self.edge(edge.earlier));
        let parallel = std::iter::successors(before(&own), before).take_while(is_same_expansion);
        parallel.filter(|other| other.cost == own.cost).count()
    }
}
