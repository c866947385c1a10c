//! Costs that can be scaled and subtracted.

use super::bound::Cost;

/// A primitive integer or float. Weighted, anytime and bidirectional A\* and landmarks scale or
/// subtract costs, which a [`Custom`](crate::Custom) cost cannot do. This trait is sealed.
#[diagnostic::on_unimplemented(
    message = "this search scales or subtracts costs, and `{Self}` is no primitive number",
    note = "`cheapest_path`, `greedy_path` and `Dijkstra::both_ends` take any cost"
)]
pub trait PrimitiveCost: Cost + Scaling + 'static {}

/// Users' generic code sees these items too, so each has a name that their own traits will not have.
#[doc(hidden)]
pub trait Scaling: Sized {
    /// The same type, or `f64` for `f32`.
    type WideCost: PrimitiveCost;

    const LARGEST_COST: Self;
    /// The distance from 1 to the next float, or 0 for an integer.
    const COST_EPSILON: f64;

    /// A numerator and a denominator whose ratio is close to `factor`, and no more. `factor` is at
    /// least 1.
    fn ratio_of(factor: f64) -> (Self, Self);
    /// The product, or else the largest value.
    fn times_at_most(self, other: Self) -> Self;
    /// The difference, or else zero.
    fn minus_at_least_zero(self, other: Self) -> Self;
    /// The greater less the lesser.
    fn distance_to_cost(self, other: Self) -> Self;
    /// The mean, which cannot overflow.
    fn midpoint_rounded_up(self, other: Self) -> Self;
    /// A float times `factor`, which is there to make up for rounding. An integer stays as it is.
    fn nudged_by(self, factor: f64) -> Self;
    fn cost_as_f64(self) -> f64;
    fn to_wide_cost(self) -> Self::WideCost;
    fn from_wide_cost(wide: Self::WideCost) -> Self;
}

macro_rules! conversions {
    ($number:ty, $wide:ty) => {
        type WideCost = $wide;

        const LARGEST_COST: Self = Self::MAX;

        fn cost_as_f64(self) -> f64 {
            self as f64
        }

        #[inline]
        fn to_wide_cost(self) -> $wide {
            self as $wide
        }

        #[inline]
        fn from_wide_cost(wide: $wide) -> Self {
            wide as Self
        }
    };
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl PrimitiveCost for $integer {}

        impl Scaling for $integer {
            conversions!($integer, $integer);

            const COST_EPSILON: f64 = 0.0;

            fn ratio_of(factor: f64) -> (Self, Self) {
                // Costs are multiplied by the denominator, so it takes at most an eighth of their bits.
                let largest = f64::from(1u32 << (Self::BITS / 8));
                let mut denominator = 1.0;
                while denominator < largest && (factor * denominator).fract() != 0.0 {
                    denominator *= 2.0;
                }
                ((factor * denominator) as Self, denominator as Self)
            }

            #[inline]
            fn times_at_most(self, other: Self) -> Self {
                self.saturating_mul(other)
            }

            #[inline]
            fn minus_at_least_zero(self, other: Self) -> Self {
                self.saturating_sub(other).max(0)
            }

            #[inline]
            fn distance_to_cost(self, other: Self) -> Self {
                self.abs_diff(other) as Self
            }

            #[inline]
            fn midpoint_rounded_up(self, other: Self) -> Self {
                self.midpoint(other) + (self ^ other) % 2
            }

            #[inline]
            fn nudged_by(self, _: f64) -> Self {
                self
            }
        }
    )*};
}

macro_rules! floats {
    ($($float:ty)*) => {$(
        impl PrimitiveCost for $float {}

        impl Scaling for $float {
            conversions!($float, f64);

            const COST_EPSILON: f64 = Self::EPSILON as f64;

            fn ratio_of(factor: f64) -> (Self, Self) {
                ((factor as Self).min(Self::MAX), 1.0)
            }

            #[inline]
            fn times_at_most(self, other: Self) -> Self {
                (self * other).min(Self::MAX)
            }

            #[inline]
            fn minus_at_least_zero(self, other: Self) -> Self {
                let difference = self - other;
                if difference > 0.0 { difference } else { 0.0 }
            }

            #[inline]
            fn distance_to_cost(self, other: Self) -> Self {
                (self - other).abs()
            }

            #[inline]
            fn midpoint_rounded_up(self, other: Self) -> Self {
                self.midpoint(other)
            }

            #[inline]
            fn nudged_by(self, factor: f64) -> Self {
                self * factor as Self
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
floats!(f32 f64);
