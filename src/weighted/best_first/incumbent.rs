//! What an anytime search has found and proven so far.

use super::route::Route;
use crate::space::Cost;

#[derive(Debug)]
pub struct Incumbent<T, C> {
    best: Option<(Route<T, C>, C)>,
    lower_bound: C,
    /// Whether there is no cheaper path than `best`, or no path at all.
    is_proven: bool,
    /// Whether anything has changed since `take_improvement`.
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

    /// The best route, and the lower bound.
    pub fn take_improvement(&mut self) -> Option<(Route<T, C>, C)> {
        self.has_improved = false;
        let (route, cost) = self.best.clone()?;
        // Rounding, or a heuristic that is not admissible, can have put the bound above the cost.
        if self.is_proven {
            return Some((route, cost));
        }
        Some((route, self.lower_bound))
    }
}
