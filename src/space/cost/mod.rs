//! The values that can be costs.

mod arithmetic;
mod bound;
mod queued;
mod stored;

pub(crate) use arithmetic::Arithmetic;
pub use bound::Cost;
pub(crate) use bound::{add_cost, add_estimate, by_cost, overflow};
pub(crate) use queued::{FAR_BUCKET, Width};
