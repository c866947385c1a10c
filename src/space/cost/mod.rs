//! The values that can be costs.

mod addition;
mod arithmetic;
mod bound;
mod custom;
mod primitive;
mod queued;
mod sum;

pub use addition::{Addition, ByAdd, ByField};
pub(crate) use arithmetic::Arithmetic;
pub use bound::Cost;
#[cfg(feature = "disk")]
pub(crate) use bound::FileForm;
pub(crate) use bound::{add_cost, add_estimate, by_cost, overflow};
pub use custom::Custom;
pub use primitive::PrimitiveCost;
pub(crate) use primitive::Scaling;
pub(crate) use queued::{FAR_BUCKET, Width};
pub(crate) use sum::Sum;
