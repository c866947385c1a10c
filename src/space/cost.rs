//! The numbers that can be costs.

use std::fmt::{Debug, Display};

use crate::error::{Error, ErrorKind};

/// The cost of a move or a path: any primitive integer or float. This trait is sealed, and the items
/// of its hidden supertrait are no part of the API.
///
/// A negative, infinite or NaN cost is an error, and so is a sum that overflows. Floats are added
/// in path order and compared exactly.
pub trait Cost: Copy + PartialOrd + Debug + Display + Send + Sync + Number {}

#[doc(hidden)]
pub trait Number: Sized {
    const NAME: &str;
    const NOTHING: Self;
    const LARGEST: Self;
    /// Sorts as valid costs do.
    type Key: Copy + Ord + Send + Sync;
    type Detail: Copy + Debug + Send + Sync;

    fn sort_key(self) -> Self::Key;
    /// The sum, unless it overflows.
    fn plus(self, other: Self) -> Option<Self>;
    /// A number that rises with the cost, and what it leaves out. Huge integers and `LARGEST` get `u64::MAX`.
    fn bucket(self) -> (u64, Self::Detail);
    fn in_bucket(bucket: u64, detail: Self::Detail) -> Self;
    /// Whether it is greater than `other` by more than rounding explains.
    fn exceeds(self, other: Self) -> bool;
    fn to_stored(self) -> u128;
    fn from_stored(bits: u128) -> Self;
}

#[inline]
pub(crate) fn valid_cost<C: Cost>(cost: C) -> bool {
    cost >= C::NOTHING && cost <= C::LARGEST
}

/// The cost of a path that costs `total` and then makes a move that costs `step`.
#[inline]
pub(crate) fn add_cost<C: Cost>(total: C, step: C) -> Result<C, Error> {
    #[cold]
    fn refusal<C: Cost>(total: C, step: C) -> Error {
        if valid_cost(step) {
            Error::new(
                ErrorKind::Overflow,
                format!("the cost {total} + {step} overflows {}", C::NAME),
            )
        } else {
            Error::contract(format!(
                "a move costs {step}; costs must be finite and not negative"
            ))
        }
    }
    total
        .plus(step)
        .filter(|_| step >= C::NOTHING)
        .ok_or_else(|| refusal(total, step))
}

/// `total` plus a heuristic's `estimate`. A sum that is too large just comes last.
#[inline]
pub(crate) fn add_estimate<C: Cost>(total: C, estimate: C) -> Result<C, Error> {
    #[cold]
    fn refusal<C: Cost>(estimate: C) -> Error {
        Error::contract(format!(
            "the heuristic gave {estimate}; it must be zero or more"
        ))
    }
    if estimate >= C::NOTHING {
        Ok(total.plus(estimate).unwrap_or(C::LARGEST))
    } else {
        Err(refusal(estimate))
    }
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Cost for $integer {}

        impl Number for $integer {
            const NAME: &str = stringify!($integer);
            const NOTHING: Self = 0;
            const LARGEST: Self = Self::MAX;
            type Key = Self;
            type Detail = ();

            #[inline]
            fn sort_key(self) -> Self { self }
            #[inline]
            fn plus(self, other: Self) -> Option<Self> { self.checked_add(other) }
            #[inline]
            fn bucket(self) -> (u64, ()) { (u64::try_from(self).ok().filter(|_| self < Self::MAX).unwrap_or(u64::MAX), ()) }
            #[inline]
            fn in_bucket(bucket: u64, (): ()) -> Self { bucket as Self }
            fn exceeds(self, other: Self) -> bool { self > other }
            fn to_stored(self) -> u128 { self as u128 }
            #[inline]
            fn from_stored(bits: u128) -> Self { bits as Self }
        }
    )*};
}

macro_rules! floats {
    ($($float:ty => $bits:ty),*) => {$(
        impl Cost for $float {}

        impl Number for $float {
            const NAME: &str = stringify!($float);
            const NOTHING: Self = 0.0;
            const LARGEST: Self = Self::MAX;
            type Key = $bits;
            type Detail = Self;

            #[inline]
            fn sort_key(self) -> $bits { self.to_bits() }
            #[inline]
            fn plus(self, other: Self) -> Option<Self> {
                Some(self + other).filter(|&sum| sum <= Self::MAX)
            }
            // The exponent and 12 bits more, so that a bucket is narrow whatever the scale.
            #[inline]
            fn bucket(self) -> (u64, Self) { (u64::from(self.to_bits() >> (Self::MANTISSA_DIGITS - 13)), self) }
            #[inline]
            fn in_bucket(_: u64, detail: Self) -> Self { detail }
            fn exceeds(self, other: Self) -> bool { self > other * (1.0 + 256.0 * Self::EPSILON) }
            fn to_stored(self) -> u128 { self.to_bits().into() }
            #[inline]
            fn from_stored(bits: u128) -> Self { Self::from_bits(bits as $bits) }
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
floats!(f32 => u32, f64 => u64);
