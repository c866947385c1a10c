//! The trait of a cost, and the sums that every weighted search makes.

use std::cmp::Ordering;
use std::fmt::{Debug, Display};

use super::arithmetic::Arithmetic;
use super::queued::Queued;
use crate::error::{Error, ErrorKind};

/// The cost of a move or a path: any primitive integer or float, or another type inside a
/// [`Custom`](crate::Custom). This trait is sealed, and the items of its hidden supertraits are no part
/// of the API.
///
/// A negative, infinite or NaN cost is an error. A move whose sum overflows is left out, which is an
/// error only if the answer could depend on it: if no path is found, or if a table reaches a state in
/// no other way.
///
/// Floats are added in path order. A\* does not expand a state again for a gain that is mere
/// rounding, so its cost may exceed the least by a few roundings for each move of the path.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a cost",
    note = "wrap it: `Custom::new(cost)` if it has `Default` and `Add`, `Custom::by_field(cost)` for a tuple, or else `Custom::by`"
)]
pub trait Cost: Copy + PartialOrd + Debug + Display + Send + Sync + Arithmetic + Queued {
    /// `None` for a cost that files cannot hold. No part of the API.
    #[doc(hidden)]
    const FILE_FORM: Option<FileForm<Self>> = None;
}

#[derive(Debug)]
pub struct FileForm<C> {
    pub to_bits: fn(C) -> u128,
    pub from_bits: fn(u128) -> C,
}

macro_rules! costs {
    ($($number:ty)*: $to_bits:expr, $from_bits:expr) => {$(
        impl Cost for $number {
            const FILE_FORM: Option<FileForm<Self>> = Some(FileForm {
                to_bits: $to_bits,
                from_bits: $from_bits,
            });
        }
    )*};
}

costs!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize: |cost| cost as _, |bits| bits as Self);
costs!(f32 f64: |cost| cost.to_bits().into(), |bits| Self::from_bits(bits as _));

/// The cost of a path that costs `total` and then makes a move that costs `step`, unless it overflows.
#[inline(always)]
pub fn add_cost<C: Cost>(total: C, step: C) -> Result<Option<C>, Error> {
    #[cold]
    fn refusal<C: Cost>(total: C, step: C) -> Result<Option<C>, Error> {
        // Such a path may still be the cheapest, so it cannot be left out.
        if step.is_valid_cost() && total.overflows_a_field(step) {
            return Err(overflow(total, step));
        }
        if step.is_valid_cost() {
            return Ok(None);
        }
        let message = format!("a move costs {step}; costs must be finite and not negative");
        Err(Error::contract(message))
    }
    match total.plus(step) {
        Some(sum) if step >= C::no_cost() => Ok(Some(sum)),
        _ => refusal(total, step),
    }
}

#[cold]
pub fn overflow<C: Cost>(total: C, step: C) -> Error {
    let message = format!("the cost {total} + {step} overflows {}", C::NAME);
    Error::new(ErrorKind::Overflow, message)
}

/// `total` plus a heuristic's `estimate`. A sum that is too large just comes last.
#[inline(always)]
pub fn add_estimate<C: Cost>(total: C, estimate: C) -> Result<C, Error> {
    #[cold]
    fn refusal<C: Cost>(estimate: C) -> Error {
        Error::contract(format!(
            "the heuristic gave {estimate}; it must be zero or more"
        ))
    }
    if estimate >= C::no_cost() {
        Ok(total.plus_at_most(estimate))
    } else {
        Err(refusal(estimate))
    }
}

/// The order of costs that have passed these sums, and so are never NaN.
#[inline]
pub fn by_cost<C: Cost>(a: &C, b: &C) -> Ordering {
    a.partial_cmp(b).unwrap_or(Ordering::Equal)
}
