//! Beam search.

mod anytime;
mod candidates;
mod engine;
mod search;

pub use engine::{Beam, BeamOutcome};
