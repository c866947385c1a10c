//! The API of release 0.1.0, as its users may have written it. The test is that this compiles.
//!
//! Each function is generic, with the weakest bounds that the release accepts, and is never called.
//! If one stops compiling, so does somebody's program: change the library and not the function.
#![allow(
    dead_code,
    clippy::extra_unused_type_parameters,
    clippy::multiple_bound_locations,
    clippy::type_complexity,
    clippy::wrong_self_convention
)]

/// Requires a type to have these traits, whatever its parameters are.
macro_rules! implements {
    ([$($parameters:tt)*] $type:ty: $($traits:tt)+) => {
        const _: () = {
            fn require<Subject: $($traits)+>(_: Subject) {}
            fn pin<$($parameters)*>(subject: $type) {
                require(subject);
            }
        };
    };
}

/// The same for traits whose arguments use the parameters.
macro_rules! satisfies {
    ([$($parameters:tt)*] $type:ty: $($traits:tt)+) => {
        const _: () = {
            fn pin<$($parameters)*>(subject: $type) -> impl $($traits)+ {
                subject
            }
        };
    };
}

mod auto_traits;
mod borrows;
mod bounds;
mod breadth_first;
mod by_cost;
mod checker;
mod closure_spaces;
mod custom_costs;
mod depth_first;
mod generic_queries;
mod names;
mod queries;
mod ready_made;
mod tables;
mod user_traits;
mod values;
mod verifying;

use std::hash::BuildHasher;

use statesearch::{Error, Lead, Path, SearchSpace, Weighted};

type PathOf<S> = Path<<S as SearchSpace>::State, <S as SearchSpace>::Action>;
type Priced<S> = (PathOf<S>, <S as Weighted>::Cost);
type LeadOf<S> = Lead<<S as SearchSpace>::State, <S as SearchSpace>::Action, <S as Weighted>::Cost>;
type Answer<T> = Result<Option<T>, Error>;

/// What the engines that hand their hasher on to a table ask of it.
trait TableHasher: BuildHasher + Clone {}

/// Stands in for an argument of exactly this type.
fn any<T>() -> T {
    unreachable!("nothing here runs")
}
