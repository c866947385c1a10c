//! How costs are added and compared.

use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};

use super::sum::Rounding;

#[doc(hidden)]
pub trait Arithmetic: Sized + PartialOrd {
    /// See `Sum`. The bounds leave an engine's auto traits as they are.
    type RoundingOfSum: Copy + Default + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe;

    const NAME: &str;
    /// Whether sums are rounded.
    const IS_ROUNDED: bool = false;
    /// Whether a sum that overflows always costs more than one that does not. With fields it is not:
    /// (1, 300) does not fit a `(u8, u8)`, and is less than (2, 0).
    const OVERFLOW_COSTS_MOST: bool = true;

    fn no_cost() -> Self;
    /// Whether a move may cost this.
    fn is_valid_cost(&self) -> bool;
    /// Whether this is the largest value or more, which as an estimate says "no way".
    fn is_infinite_cost(&self) -> bool;
    /// The sum, unless it overflows.
    fn plus(self, other: Self) -> Option<Self>;
    /// Whether the sum overflows in a field after the first.
    fn overflows_a_field(self, _: Self) -> bool {
        false
    }
    /// The sum, or else the largest value.
    fn plus_at_most(self, other: Self) -> Self;
    /// The difference, if it is not negative and needs no rounding.
    fn exactly_minus(self, _: Self) -> Option<Self> {
        None
    }
    /// Whether it is greater than `other` by more than so many roundings explain. This is for
    /// numbers whose history is not known. `Sum` compares the costs of paths.
    #[inline]
    fn exceeds_by(self, other: Self, _roundings: u16) -> bool {
        self > other
    }
    /// The same, for more roundings than any path has. It serves where a false "no" costs only time.
    fn far_exceeds(self, other: Self) -> bool {
        self.exceeds_by(other, u16::MAX)
    }
    /// What `rounding`, which is that of this sum, becomes once `term` is added.
    fn rounding_after(self, rounding: Self::RoundingOfSum, _term: Self) -> Self::RoundingOfSum {
        rounding
    }
    /// Whether this sum, which is the greater, would also be so without the roundings of both.
    fn stays_above(
        self,
        _own: Self::RoundingOfSum,
        _other: Self,
        _others: Self::RoundingOfSum,
    ) -> bool {
        true
    }
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Arithmetic for $integer {
            type RoundingOfSum = ();

            const NAME: &str = stringify!($integer);

            #[inline]
            fn no_cost() -> Self {
                0
            }

            #[inline]
            fn is_valid_cost(&self) -> bool {
                (0..=Self::MAX).contains(self)
            }

            #[inline]
            fn is_infinite_cost(&self) -> bool {
                *self == Self::MAX
            }

            #[inline]
            fn plus(self, other: Self) -> Option<Self> {
                self.checked_add(other)
            }

            #[inline]
            fn plus_at_most(self, other: Self) -> Self {
                self.saturating_add(other)
            }

            #[inline]
            fn exactly_minus(self, other: Self) -> Option<Self> {
                (self >= other).then(|| self - other)
            }
        }
    )*};
}

macro_rules! floats {
    ($($float:ty)*) => {$(
        impl Arithmetic for $float {
            type RoundingOfSum = Rounding<Self>;

            const NAME: &str = stringify!($float);
            const IS_ROUNDED: bool = true;

            #[inline]
            fn no_cost() -> Self {
                0.0
            }

            #[inline]
            fn is_valid_cost(&self) -> bool {
                (0.0..=Self::MAX).contains(self)
            }

            #[inline]
            fn is_infinite_cost(&self) -> bool {
                *self >= Self::MAX
            }

            #[inline]
            fn plus(self, other: Self) -> Option<Self> {
                Some(self + other).filter(|&sum| sum <= Self::MAX)
            }

            #[inline]
            fn plus_at_most(self, other: Self) -> Self {
                self.plus(other).unwrap_or(Self::MAX)
            }

            #[inline]
            fn exceeds_by(self, other: Self, roundings: u16) -> bool {
                self > other * (1.0 + Self::from(roundings) * Self::EPSILON)
            }

            #[inline]
            fn rounding_after(self, rounding: Rounding<Self>, term: Self) -> Rounding<Self> {
                // With the larger taken off first, neither difference is rounded (Dekker's Fast2Sum).
                let (large, small) = if self > term { (self, term) } else { (term, self) };
                let loss = small - ((self + term) - large);
                // From this size on a float has no fraction, so adding it rounds to a whole number.
                // That is much quicker than `fract` on processors without SSE4.
                const WHOLE: $float = 1.0 / <$float>::EPSILON;
                let has_fraction = term < WHOLE && (term + WHOLE) - WHOLE != term;
                Rounding {
                    loss: rounding.loss + loss,
                    fractional: rounding.fractional + if has_fraction { term } else { 0.0 },
                }
            }

            #[inline]
            fn stays_above(self, own: Rounding<Self>, other: Self, others: Rounding<Self>) -> bool {
                let excess = (self - other) + (own.loss - others.loss);
                let doubt = own.fractional * Self::EPSILON + others.fractional * Self::EPSILON;
                // The loss of a sum that has overflowed is NaN, and forgives nothing.
                excess > doubt || excess.is_nan()
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
floats!(f32 f64);
