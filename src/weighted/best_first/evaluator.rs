//! What tells one best-first algorithm from another.

use super::nodes::Nodes;
use crate::error::Error;
use crate::space::Cost;
use crate::store::MemoryBudget;

/// An edge between two stored nodes, just after its relaxation.
#[derive(Clone, Copy, Debug)]
pub struct RelaxedEdge<C> {
    /// [`NO_NODE`](super::NO_NODE) if `to` is a start.
    pub from: u32,
    pub to: u32,
    pub cost: C,
    /// The h of `to`, if the edge has given it its first g or a lower one.
    pub h_if_improved: Option<C>,
}

/// The rules of a best-first algorithm. The defaults are those of A*, so a variant overrides only
/// what it changes.
pub trait Evaluator<T, C: Cost> {
    /// Whether `on_edge` needs the edges that improve nothing. If not, threads filter those out.
    const SEES_EVERY_EDGE: bool = false;
    /// Whether every g is zero, so that the search just visits each state once.
    const IGNORES_COSTS: bool = false;
    /// Whether it asks the heuristic. If not, h is zero.
    const USES_H: bool = true;

    /// Whether a state may be stored, or take a lower g.
    fn admits(&self, _state: &T) -> bool {
        true
    }

    /// A node's place in the open list. The least is expanded first.
    fn priority(&mut self, _state: &T, g: C, h: C) -> Result<C, Error> {
        Ok(g.plus_at_most(h))
    }

    /// Whether a node whose g is about to fall will be open. If not, it takes the lower g and stays closed.
    fn reopens(&mut self, _node: u32, _nodes: &Nodes<T, C>) -> bool {
        true
    }

    /// Whether the search ends once this is the least priority.
    fn stops_at(&self, _priority: C) -> bool {
        false
    }

    /// Whether an edge whose sum has overflowed is no error once the open list is empty.
    fn ignores_overflow(&self) -> bool {
        false
    }

    /// Makes room for one call of `on_edge`, which cannot fail.
    fn reserve(&mut self, _memory: &MemoryBudget) -> Result<(), Error> {
        Ok(())
    }

    fn on_edge(&mut self, _edge: RelaxedEdge<C>, _nodes: &Nodes<T, C>) {}
}

/// A* (Hart, Nilsson and Raphael, 1968): the priority is f = g + h, and a closed node reopens when
/// its g falls. With no heuristic it gives the same order as [`ByG`].
#[derive(Debug)]
pub struct ByF;

impl<T, C: Cost> Evaluator<T, C> for ByF {}

/// Dijkstra's algorithm (1959): the priority is g. It spares the loop all tests for a heuristic.
#[derive(Debug)]
pub struct ByG;

impl<T, C: Cost> Evaluator<T, C> for ByG {
    const USES_H: bool = false;
}
