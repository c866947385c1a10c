//! The order of bidirectional A*: BAE* (Sadhukhan, 2013).
//!
//! A side's priority is f plus the error of the heuristic on the way so far, which is g less the
//! estimate between the node and the side's own end. The two priorities of a state add up to twice
//! the cost of the path through it. With a consistent heuristic they never fall along an edge.

use super::search::{FORWARD, Order};
use crate::error::Error;
use crate::space::{PrimitiveCost, add_estimate, by_cost};
use crate::store::MemoryBudget;
use crate::weighted::best_first::{Evaluator, NO_NODE, Nodes, ROUNDINGS_AN_EDGE, RelaxedEdge};

/// The estimates between a state and the two ends of a side.
#[derive(Clone, Copy, Debug)]
struct Estimates<C> {
    to_far_end: C,
    to_own_end: C,
}

/// What outlasts a call.
pub struct BaeNodes<C> {
    estimates: [Vec<Estimates<C>>; 2],
    side: usize,
    /// Those of the state whose priority was asked for last.
    latest: Estimates<C>,
    /// The cost of an edge over which an estimate has changed by more.
    inconsistency: Option<(C, C, C)>,
}

impl<C: PrimitiveCost> BaeNodes<C> {
    pub fn new() -> Self {
        Self {
            estimates: [Vec::new(), Vec::new()],
            side: FORWARD,
            latest: Estimates {
                to_far_end: C::no_cost(),
                to_own_end: C::no_cost(),
            },
            inconsistency: None,
        }
    }
}

pub struct Bae<'a, T, C> {
    pub heuristic: &'a mut dyn FnMut(&T, &T) -> C,
    pub starts: &'a [T],
    /// Starts past the end of these cost nothing.
    pub start_costs: &'a [C],
    pub targets: &'a [T],
    pub nodes: BaeNodes<C>,
}

impl<T, C: PrimitiveCost> Bae<'_, T, C> {
    /// The estimates from the nearest start, and to the nearest target.
    fn estimate(&mut self, state: &T) -> Result<(C, C), Error> {
        let lesser = |a, b| std::cmp::min_by(a, b, by_cost);
        let (mut from_start, mut to_target) = (C::LARGEST_COST, C::LARGEST_COST);
        for (at, start) in self.starts.iter().enumerate() {
            let cost = self.start_costs.get(at).copied().unwrap_or(C::no_cost());
            let h = (self.heuristic)(start, state);
            from_start = lesser(from_start, add_estimate(cost, h)?);
        }
        for target in self.targets {
            let h = (self.heuristic)(state, target);
            to_target = lesser(to_target, add_estimate(C::no_cost(), h)?);
        }
        Ok((from_start, to_target))
    }
}

impl<T, C: PrimitiveCost> Order<T, C> for Bae<'_, T, C> {
    fn set_side(&mut self, side: usize) {
        self.nodes.side = side;
    }

    fn lower_bound(&self, [forward, backward]: [C; 2]) -> Result<C, Error> {
        match self.nodes.inconsistency {
            None => Ok(forward.midpoint_rounded_up(backward)),
            Some((cost, high, low)) => Err(Error::contract(format!(
                "the heuristic is not consistent: it changes between {high} and {low} over a move that \
                 costs {cost}; `both_ends` needs a consistent one, and plain A* only an admissible one"
            ))),
        }
    }
}

impl<T, C: PrimitiveCost> Evaluator<T, C> for Bae<'_, T, C> {
    const SEES_EVERY_EDGE: bool = true;

    fn priority(&mut self, state: &T, g: C, _: C) -> Result<C, Error> {
        let (from_start, to_target) = self.estimate(state)?;
        let (to_own_end, to_far_end) = match self.nodes.side {
            FORWARD => (from_start, to_target),
            _ => (to_target, from_start),
        };
        self.nodes.latest = Estimates {
            to_far_end,
            to_own_end,
        };
        Ok(g.plus_at_most(to_far_end)
            .plus_at_most(g.minus_at_least_zero(to_own_end)))
    }

    fn reserve(&mut self, memory: &MemoryBudget) -> Result<(), Error> {
        memory.reserve(&mut self.nodes.estimates[self.nodes.side], 1)
    }

    fn on_edge(&mut self, edge: RelaxedEdge<C>, _: &Nodes<T, C>) {
        let estimates = &mut self.nodes.estimates[self.nodes.side];
        if edge.to as usize == estimates.len() {
            estimates.push(self.nodes.latest);
        }
        let to = estimates[edge.to as usize];
        let from = match edge.from {
            // The edge to a start comes from its own end.
            NO_NODE => Estimates {
                to_own_end: C::no_cost(),
                ..to
            },
            from => estimates[from as usize],
        };
        for (high, low) in [
            (from.to_far_end, to.to_far_end),
            (to.to_own_end, from.to_own_end),
        ] {
            if high.exceeds_by(low.plus_at_most(edge.cost), ROUNDINGS_AN_EDGE) {
                self.nodes.inconsistency = Some((edge.cost, high, low));
            }
        }
    }
}
