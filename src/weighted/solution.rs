//! What an anytime search has found and proven, and its items.

use std::iter::FusedIterator;

use super::best_first::Route;
use super::paths::until_error_or_last;
use super::setup::Setup;
use crate::error::Error;
use crate::path::Path;
use crate::search::job::Job;
use crate::search::query::{Query, Question, Searcher};
use crate::space::{Cost, SearchSpace, Weighted};
use crate::stats::Stats;

pub type SolutionOf<S> =
    Solution<<S as SearchSpace>::State, <S as SearchSpace>::Action, <S as Weighted>::Cost>;

/// The best path that an anytime search has found so far, and how far it can be from the cheapest.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution<S, A, C> {
    /// A path from a start to a goal.
    pub path: Path<S, A>,
    /// The cost of `path`.
    pub cost: C,
    /// No path costs less, provided that the heuristic is admissible. It equals `cost` once `path` is
    /// proven to be the cheapest.
    pub lower_bound: C,
}

/// The best route so far, and the lower bound.
#[derive(Debug)]
pub struct Incumbent<T, C> {
    best: Option<(Route<T, C>, C)>,
    lower_bound: C,
    /// Whether there is no cheaper path than `best`, or no path at all.
    is_proven: bool,
    /// Whether anything has changed since `take_solution`.
    has_improved: bool,
}

impl<T, C: Cost> Default for Incumbent<T, C> {
    fn default() -> Self {
        Self {
            best: None,
            lower_bound: C::no_cost(),
            is_proven: false,
            has_improved: false,
        }
    }
}

impl<T: Clone, C: Cost> Incumbent<T, C> {
    pub fn cost(&self) -> Option<C> {
        self.best.as_ref().map(|&(_, cost)| cost)
    }

    pub fn lower_bound(&self) -> C {
        self.lower_bound
    }

    pub fn is_proven(&self) -> bool {
        self.is_proven
    }

    pub fn has_improved(&self) -> bool {
        self.has_improved && self.best.is_some()
    }

    /// Keeps `route` if it is the cheapest so far.
    pub fn update(&mut self, route: Route<T, C>) {
        let cost = route.cost().value;
        if self.cost().is_none_or(|best| cost < best) {
            self.best = Some((route, cost));
            self.has_improved = true;
        }
    }

    /// `least_f` is that of the nodes through which a cheaper path would have to lead, if there are any.
    pub fn raise_lower_bound(&mut self, least_f: Option<C>) {
        let least_f = least_f.filter(|&f| self.cost().is_none_or(|cost| f < cost));
        if let Some(bound) = least_f.or(self.cost())
            && bound > self.lower_bound
        {
            self.lower_bound = bound;
            self.has_improved = true;
        }
        self.is_proven =
            least_f.is_none() || self.cost().is_some_and(|cost| cost <= self.lower_bound);
    }

    /// The best path so far, which then no longer counts as an improvement.
    pub fn take_solution<S: Weighted<State = T, Cost = C>, H, G, P>(
        &mut self,
        setup: &Setup<S, H>,
        job: &Job<'_, '_, S, G, P>,
    ) -> Result<Option<SolutionOf<S>>, Error> {
        self.has_improved = false;
        let Some((route, _)) = self.best.clone() else {
            return Ok(None);
        };
        let (path, cost) = setup.path_along(job.space, job.starts, route)?;
        // Rounding, or a heuristic that is not admissible, can have put the bound above the cost.
        let lower_bound = if self.is_proven {
            cost
        } else {
            self.lower_bound
        };
        Ok(Some(Solution {
            path,
            cost,
            lower_bound,
        }))
    }
}

/// Asks `next` for solutions, until one is proven or there is an error.
pub(super) fn solutions<E: Searcher<Space: Weighted>, G, P: FnMut(&Stats)>(
    query: &mut Query<'_, E, G, P>,
    mut next: impl FnMut(
        &mut E::Core,
        &mut Job<'_, '_, E::Space, G, P>,
    ) -> Result<Option<SolutionOf<E::Space>>, Error>,
) -> impl FusedIterator<Item = Result<SolutionOf<E::Space>, Error>> {
    query.renew_limits();
    let is_last = |solution: &SolutionOf<E::Space>| solution.lower_bound >= solution.cost;
    until_error_or_last(move || query.ask(Question::Anytime, &mut next), is_last)
}
