//! Beam search.

mod candidates;
mod engine;
mod search;

pub use engine::{Beam, BeamOutcome};
