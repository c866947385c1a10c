//! Steps a forward and a backward search until no cheaper path can join them (Nicholson, 1966).

use std::hash::Hash;

use crate::error::Error;
use crate::search::monitor::Monitor;
use crate::space::{Cost, overflow};
use crate::store::MemoryBudget;
use crate::weighted::best_first::{
    BestFirst, ByF, Context, Evaluator, Nodes, Problem, RelaxedEdge, Route,
};
use crate::weighted::bound::Bound;

pub const FORWARD: usize = 0;
const BACKWARD: usize = 1;

/// An evaluator for both sides, and what its priorities prove. The defaults are those of Dijkstra.
pub trait Order<T, C: Cost>: Evaluator<T, C> {
    /// Says which side the next calls are for.
    fn set_side(&mut self, _side: usize) {}

    /// What any path costs at least that the sides have not found, given their least priorities.
    fn lower_bound(&self, [forward, backward]: [C; 2]) -> Result<C, Error> {
        Ok(forward.plus_at_most(backward))
    }
}

impl<T, C: Cost> Order<T, C> for ByF {}

/// The cheapest path so far: its cost, and the node of each side at which they meet.
type Meeting<C> = Option<(C, [u32; 2])>;

pub struct BothSides<T, C: Cost> {
    pub sides: [BestFirst<T, C>; 2],
    /// The side whose step is next. It changes only after a step, so that a stopped side resumes
    /// before the other looks into its nodes.
    side: usize,
    steps: u64,
    best: Meeting<C>,
    /// The two halves of a path whose sum has overflowed.
    overflow: Option<(C, C)>,
    has_ended: bool,
}

impl<T: Clone + Eq + Hash, C: Cost> BothSides<T, C> {
    pub fn new(forward: BestFirst<T, C>) -> Self {
        Self {
            sides: [forward, BestFirst::new()],
            side: FORWARD,
            steps: 0,
            best: None,
            overflow: None,
            has_ended: false,
        }
    }

    pub fn restart(&mut self, memory: &MemoryBudget) {
        for side in &mut self.sides {
            side.restart(memory);
        }
        (self.side, self.steps, self.has_ended) = (FORWARD, 0, false);
        (self.best, self.overflow) = (None, None);
    }

    /// The cheapest route within `bound`. Both sides must be seeded, and keep their edge costs.
    #[inline(never)]
    pub fn find_route(
        &mut self,
        order: &mut impl Order<T, C>,
        problems: [&dyn Problem<T, C>; 2],
        bound: Bound<C>,
        monitor: &mut Monitor<'_>,
    ) -> Result<Option<Route<T, C>>, Error> {
        while !self.has_ended {
            let has_node = self.step(order, problems, monitor)?.is_some();
            self.steps += 1;
            let least =
                order.lower_bound(self.sides.each_ref().map(BestFirst::highest_priority))?;
            let is_proven = self.best.is_some_and(|(best, _)| least >= best);
            // Each side's first step only stores its starts.
            self.has_ended = !has_node
                || self.steps >= 2 && (is_proven || bound.excludes_f(least, C::no_cost()));
            // The side with fewer open nodes is the cheaper to advance (Pohl's cardinality criterion).
            let [forward, backward] = self.sides.each_ref().map(BestFirst::open_len);
            self.side = usize::from(!self.has_ended && (self.steps == 1 || backward < forward));
        }
        let Some((_, [forward, backward])) = self.best else {
            let hidden = self.overflow.filter(|_| bound.is_none());
            return hidden.map_or(Ok(None), |(a, b)| Err(overflow(a, b)));
        };
        let mut route = Route::to(forward, self.sides[FORWARD].nodes())?;
        route.extend_back_from(backward, self.sides[BACKWARD].nodes())?;
        if !bound.excludes_g(route.cost()) {
            return Ok(Some(route));
        }
        if bound.excludes_f(route.cost().value, C::no_cost()) {
            return Ok(None);
        }
        // Floats only: another path of about this cost may round to within the bound. The forward
        // side adds costs in path order, and stores no node past the bound, so it decides alone.
        while self.step(order, problems, monitor)?.is_some() {}
        let [forward, backward] = self.sides.each_ref().map(BestFirst::nodes);
        let targets = (0..backward.len()).take_while(|&node| backward.parent(node).is_none());
        let mut reached = targets.filter_map(|node| {
            forward.find(backward.state(node), |state| problems[FORWARD].key(state))
        });
        reached
            .next()
            .map(|node| Route::to(node, forward))
            .transpose()
    }

    fn step(
        &mut self,
        order: &mut impl Order<T, C>,
        problems: [&dyn Problem<T, C>; 2],
        monitor: &mut Monitor<'_>,
    ) -> Result<Option<u32>, Error> {
        let side = self.side;
        let [forward, backward] = &mut self.sides;
        let (own, other) = if side == FORWARD {
            (forward, backward)
        } else {
            (backward, forward)
        };
        let problem = problems[side];
        order.set_side(side);
        let mut evaluator = Side {
            side,
            order,
            problem,
            other: other.nodes(),
            best: &mut self.best,
            overflow: &mut self.overflow,
        };
        // The check for a closure that remembers expands the starts, so it waits for a forward step.
        let postponed = (side == BACKWARD).then(|| std::mem::take(&mut monitor.repeat));
        let node = own.next(&mut evaluator, &mut Context::new(problem, monitor));
        monitor.repeat = postponed.unwrap_or(monitor.repeat);
        node
    }
}

/// The evaluator of one side, which looks each node that it improves up in the other.
struct Side<'a, T, C: Cost, O> {
    side: usize,
    order: &'a mut O,
    problem: &'a dyn Problem<T, C>,
    other: &'a Nodes<T, C>,
    best: &'a mut Meeting<C>,
    overflow: &'a mut Option<(C, C)>,
}

impl<T: Eq + Hash, C: Cost, O: Order<T, C>> Evaluator<T, C> for Side<'_, T, C, O> {
    const SEES_EVERY_EDGE: bool = O::SEES_EVERY_EDGE;

    fn priority(&mut self, state: &T, g: C, h: C) -> Result<C, Error> {
        self.order.priority(state, g, h)
    }

    fn ignores_overflow(&self) -> bool {
        self.best.is_some()
    }

    fn reserve(&mut self, memory: &MemoryBudget) -> Result<(), Error> {
        self.order.reserve(memory)
    }

    #[inline]
    fn on_edge(&mut self, edge: RelaxedEdge<C>, nodes: &Nodes<T, C>) {
        self.order.on_edge(edge, nodes);
        if edge.h_if_improved.is_none() {
            return;
        }
        let key_of = |state: &T| self.problem.key(state);
        let Some(opposite) = self.other.find(nodes.state(edge.to), key_of) else {
            return;
        };
        let mut halves = [
            (nodes.g(edge.to), edge.to),
            (self.other.g(opposite), opposite),
        ];
        halves.rotate_left(self.side);
        let [(before, forward), (after, backward)] = halves;
        match before.plus(after) {
            Some(cost) if self.best.is_none_or(|(best, _)| cost < best) => {
                *self.best = Some((cost, [forward, backward]));
            }
            Some(_) => {}
            None => *self.overflow = Some((before, after)),
        }
    }
}
