//! The one rule for float rounding: forgive what rounding can really have done, and nothing more.

use super::bound::Cost;

/// The cost of a path, with what rounding has done to it. For exact costs that is nothing, and a
/// `Sum` is just its value.
#[derive(Clone, Copy, Debug)]
pub struct Sum<C: Cost> {
    pub value: C,
    pub rounding: C::RoundingOfSum,
}

/// How far a sum of floats may be from what its author meant.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rounding<F> {
    /// The exact sum less the rounded one. It is 0 if every addition was exact.
    pub(super) loss: F,
    /// The total of the terms that are not whole numbers. Each may itself be rounded, as 0.1 is.
    pub(super) fractional: F,
}

impl<C: Cost> Sum<C> {
    pub fn zero() -> Self {
        Self {
            value: C::no_cost(),
            rounding: Default::default(),
        }
    }

    /// A single term.
    pub fn of(cost: C) -> Self {
        Self::zero().plus(cost)
    }

    /// A sum that would overflow is the largest value.
    #[inline]
    pub fn plus(self, cost: C) -> Self {
        Self {
            value: self.value.plus_at_most(cost),
            rounding: self.value.rounding_after(self.rounding, cost),
        }
    }

    /// Whether this is greater than `other`, by more than their roundings explain.
    #[inline]
    pub fn exceeds(self, other: Self) -> bool {
        self.value > other.value
            && self
                .value
                .stays_above(self.rounding, other.value, other.rounding)
    }
}
