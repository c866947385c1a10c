//! Costs of the user's own types.

use std::fmt::{self, Debug, Display};
use std::ops::Add;

use statesearch::*;

use crate::any;

/// Has only the required items, and no other trait.
struct Rule;

impl<T> Addition<T> for Rule {
    fn zero() -> T {
        any()
    }

    fn sum(_: T, _: T) -> T {
        any()
    }

    fn show(_: &T, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        any()
    }
}

fn new<T>(value: T) -> Custom<T>
where
    ByAdd: Addition<T>,
{
    Custom::new(value)
}

fn by_field<T>(value: T) -> Custom<T, ByField>
where
    ByField: Addition<T>,
{
    Custom::by_field(value)
}

fn by<T, A: Addition<T>>(value: T, rule: A) -> Custom<T, A> {
    Custom::by(value, rule)
}

fn get<T, A>(cost: Custom<T, A>) -> T {
    cost.get()
}

trait Field: Default + Add<Output = Self> + Debug {}

satisfies!([T: Field] ByAdd: Addition<T>);
satisfies!([T: Field + Copy, const N: usize] ByField: Addition<[T; N]>);
satisfies!([A: Field, B: Field] ByField: Addition<(A, B)>);
satisfies!([A: Field, B: Field, C: Field] ByField: Addition<(A, B, C)>);
satisfies!([A: Field, B: Field, C: Field, D: Field] ByField: Addition<(A, B, C, D)>);
satisfies!([A: Field, B: Field, C: Field, D: Field, E: Field] ByField: Addition<(A, B, C, D, E)>);
satisfies!([A: Field, B: Field, C: Field, D: Field, E: Field, F: Field]
    ByField: Addition<(A, B, C, D, E, F)>);
implements!([] ByAdd: Copy + Debug + Default);
implements!([] ByField: Copy + Debug + Default);
implements!([T: Copy + Ord + Send + Sync, A: Addition<T>] Custom<T, A>: Cost);
implements!([T, A: Addition<T>] Custom<T, A>: Debug + Default + Display);
implements!([T: Clone, A] Custom<T, A>: Clone);
implements!([T: Copy, A] Custom<T, A>: Copy);
implements!([T: Ord, A] Custom<T, A>: Ord);
satisfies!([T, A] Custom<T, A>: From<T>);
