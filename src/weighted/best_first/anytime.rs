//! Anytime repairing A*, or ARA* (Likhachev, Gordon and Thrun, 2003): weighted A* with a falling
//! factor, where each iteration goes on from the nodes of the last.

use std::hash::Hash;

use super::context::Context;
use super::incumbent::Incumbent;
use super::inflated::Inflated;
use super::route::Route;
use super::search::BestFirst;
use crate::error::Error;
use crate::space::PrimitiveCost;

/// The last is plain A*, which ends with a proof.
const FACTORS: [f64; 5] = [3.0, 2.0, 1.5, 1.25, 1.0];

#[derive(Debug)]
pub struct Anytime<C> {
    evaluator: Inflated<C>,
    iteration: usize,
    /// Whether an iteration has ended, and the open list is being rebuilt for the next.
    is_rebuilding: bool,
}

impl<C: PrimitiveCost> Anytime<C> {
    /// See [`Inflated::new`].
    pub fn new(reopens: bool) -> Self {
        Self {
            evaluator: Inflated::new(FACTORS[0], reopens),
            iteration: 0,
            is_rebuilding: false,
        }
    }

    pub fn is_rebuilding(&self) -> bool {
        self.is_rebuilding
    }

    /// Runs one iteration, and tells `incumbent` what that has found and proven.
    pub fn iterate<T: Clone + Eq + Hash>(
        &mut self,
        incumbent: &mut Incumbent<T, C>,
        search: &mut BestFirst<T, C>,
        context: &mut Context<'_, '_, T, C>,
    ) -> Result<(), Error> {
        if !self.is_rebuilding {
            if let Some(goal) = self.evaluator.find_goal(search, context)? {
                incumbent.update(Route::to(goal, search.nodes())?);
            }
            let Some(cost) = incumbent.cost() else {
                incumbent.raise_lower_bound(None);
                return Ok(());
            };
            self.iteration = (self.iteration + 1).min(FACTORS.len() - 1);
            self.evaluator.set_iteration(FACTORS[self.iteration], cost);
            self.is_rebuilding = true;
        }
        // Any cheaper path leads through a queued node that has its least g.
        incumbent.raise_lower_bound(self.evaluator.rebuild_open_list(search, context)?);
        self.is_rebuilding = false;
        Ok(())
    }
}
