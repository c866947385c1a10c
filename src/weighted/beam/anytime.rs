//! Complete anytime beam search, or CABS (Zhang, 1998): passes of a beam whose width doubles, each
//! pruned by the best cost so far, until the width cuts off nothing that could be cheaper.

use std::hash::Hash;

use super::search::{BeamSearch, Pass};
use crate::error::Error;
use crate::space::Cost;
use crate::weighted::best_first::{Context, Route};
use crate::weighted::solution::Incumbent;

pub struct AnytimeBeam<T, C> {
    pub incumbent: Incumbent<T, C>,
    /// How many times as wide as the first the present pass is.
    widening: usize,
}

impl<T: Clone + Eq + Hash, C: Cost> AnytimeBeam<T, C> {
    pub fn new() -> Self {
        Self {
            incumbent: Incumbent::default(),
            widening: 1,
        }
    }

    /// Searches until the incumbent has improved or is proven.
    pub fn advance(
        &mut self,
        starts: &[T],
        mut pass: Pass<C>,
        search: &mut BeamSearch<T, C>,
        context: &mut Context<'_, '_, T, C>,
    ) -> Result<(), Error> {
        let first_width = pass.width.max(1);
        pass.is_exhaustive = true;
        pass.layout.keeps_edge_costs = true;
        while !self.incumbent.is_proven() && !self.incumbent.has_improved() {
            pass.width = first_width.saturating_mul(self.widening);
            search.seed(starts, pass, context)?;
            let goal = search.find_goal(self.incumbent.cost(), context)?;
            if let Some(goal) = goal {
                self.incumbent.update(Route::to(goal, search.nodes())?);
            }
            self.incumbent
                .raise_lower_bound(search.candidates.least_f());
            if self.incumbent.is_proven() && self.incumbent.cost().is_none() {
                search.check_overflow()?;
            }
            if goal.is_none() || self.incumbent.is_proven() {
                self.end_pass(search, context);
            }
        }
        Ok(())
    }

    fn end_pass(&mut self, search: &mut BeamSearch<T, C>, context: &mut Context<'_, '_, T, C>) {
        if search.nodes().has_edges() {
            context.monitor.repeat.request();
        }
        let (problem, budget) = (context.problem, context.monitor.budget());
        search.finish(&|state| problem.key(state), budget.deadline);
        budget.memory.release_all();
        search.restart(budget.memory);
        self.widening = self.widening.saturating_mul(2);
    }
}
