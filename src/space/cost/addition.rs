//! The zero and the sum of a user's own cost.

use std::any::type_name;
use std::fmt::{self, Debug};
use std::ops::Add;

/// A rule for adding up values of `T`, which makes them a [`Custom`](crate::Custom) cost.
/// [`ByAdd`] and [`ByField`] serve most types. Write your own for any other:
///
/// ```
/// use statesearch::{Addition, Custom, Dijkstra, from_weighted_fn};
///
/// /// A route is as hard as its highest pass.
/// struct Highest;
///
/// impl Addition<u32> for Highest {
///     fn zero() -> u32 { 0 }
///     fn sum(total: u32, step: u32) -> u32 { total.max(step) }
/// }
///
/// let passes = [('A', 'C', 900), ('A', 'B', 700), ('B', 'C', 800)];
/// let valleys = from_weighted_fn(|&at: &char| {
///     let from_here = passes.iter().filter(move |pass| pass.0 == at);
///     from_here.map(|&(_, to, height)| (to, Custom::by(height, Highest)))
/// });
/// let height = Dijkstra::new(valleys).start('A').target('C').cost()?.unwrap();
/// assert_eq!(height.get(), 800);
/// # Ok::<(), statesearch::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot add up costs of the type `{T}`",
    note = "`Custom::new` needs `Default + Add + Debug`, and `Custom::by_field` a tuple or an array of such types; for any other, implement `Addition` and use `Custom::by`"
)]
pub trait Addition<T> {
    /// The cost of a path with no moves. No move may cost less.
    fn zero() -> T;

    /// The cost of a path that costs `total`, and then makes a move that costs `step`. It must not
    /// be less than `total`, and must not fall as either rises. An estimate is added in the same way.
    ///
    /// The questions about all cheapest paths see only those that are cheapest to each of their
    /// states. So they need different totals to give different sums, and are refused with
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) once a move shows otherwise, as with `max`.
    fn sum(total: T, step: T) -> T;

    /// Writes `cost` for error messages, `Debug` and `Display`. The default names only its type.
    fn show(cost: &T, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let _ = cost;
        write!(f, "a value of `{}`", type_name::<T>())
    }

    /// Whether costs have fields that `has_wrapped_field` tests. No part of the API.
    #[doc(hidden)]
    const HAS_FIELDS: bool = false;

    /// Given a total, a step and their sum, whether a field from `first` on has wrapped round. No
    /// part of the API.
    #[doc(hidden)]
    fn has_wrapped_field(_first: usize, _: [T; 3], _is_less: impl Fn(&T, &T) -> bool) -> bool {
        false
    }
}

/// Whether `sum` has moved from `total` against the sign of `step`. A field need not be `Ord`, so each
/// of the three is a whole cost whose other fields are zero.
#[inline]
fn has_wrapped<T>([total, step, sum]: [T; 3], zero: T, is_less: impl Fn(&T, &T) -> bool) -> bool {
    if is_less(&step, &zero) {
        is_less(&total, &sum)
    } else {
        is_less(&sum, &total)
    }
}

/// Zero is the type's `Default`, and the sum is `+`. [`Custom::new`](crate::Custom::new) uses it.
#[derive(Clone, Copy, Debug, Default)]
pub struct ByAdd;

impl<T: Default + Add<Output = T> + Debug> Addition<T> for ByAdd {
    #[inline]
    fn zero() -> T {
        T::default()
    }

    #[inline]
    fn sum(total: T, step: T) -> T {
        total + step
    }

    fn show(cost: &T, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        cost.fmt(f)
    }
}

/// [`ByAdd`] for each field of an array, or of a tuple of up to six.
/// [`Custom::by_field`](crate::Custom::by_field) uses it.
#[derive(Clone, Copy, Debug, Default)]
pub struct ByField;

impl<T: Copy + Default + Add<Output = T> + Debug, const N: usize> Addition<[T; N]> for ByField {
    #[inline]
    fn zero() -> [T; N] {
        [T::default(); N]
    }

    #[inline]
    fn sum(total: [T; N], step: [T; N]) -> [T; N] {
        std::array::from_fn(|field| total[field] + step[field])
    }

    fn show(cost: &[T; N], f: &mut fmt::Formatter<'_>) -> fmt::Result {
        cost.fmt(f)
    }

    const HAS_FIELDS: bool = true;

    #[inline]
    fn has_wrapped_field(
        first: usize,
        costs: [[T; N]; 3],
        is_less: impl Fn(&[T; N], &[T; N]) -> bool,
    ) -> bool {
        let zero = [T::default(); N];
        (first..N).any(|field| {
            let alone = costs.map(|cost| {
                let mut alone = zero;
                alone[field] = cost[field];
                alone
            });
            has_wrapped(alone, zero, &is_less)
        })
    }
}

macro_rules! tuple {
    ($($part:ident $field:tt),+) => {
        impl<$($part: Default + Add<Output = $part> + Debug),+> Addition<($($part),+)> for ByField {
            #[inline]
            fn zero() -> ($($part),+) {
                Default::default()
            }

            #[inline]
            fn sum(total: ($($part),+), step: ($($part),+)) -> ($($part),+) {
                ($(total.$field + step.$field),+)
            }

            fn show(cost: &($($part),+), f: &mut fmt::Formatter<'_>) -> fmt::Result {
                cost.fmt(f)
            }

            const HAS_FIELDS: bool = true;

            #[inline]
            fn has_wrapped_field(
                first: usize,
                [total, step, sum]: [($($part),+); 3],
                is_less: impl Fn(&($($part),+), &($($part),+)) -> bool,
            ) -> bool {
                let zero = <($($part),+)>::default;
                let wrapped = [$({
                    let alone = [total.$field, step.$field, sum.$field].map(|value| {
                        let mut alone = zero();
                        alone.$field = value;
                        alone
                    });
                    has_wrapped(alone, zero(), &is_less)
                }),+];
                wrapped[first..].contains(&true)
            }
        }
    };
}

tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
tuple!(A 0, B 1, C 2, D 3);
tuple!(A 0, B 1, C 2, D 3, E 4);
tuple!(A 0, B 1, C 2, D 3, E 4, F 5);
