//! Spaces made from closures.

mod actions;
mod calls;
mod facts;
mod moves;
mod space;
mod stating;

pub use actions::{ActionMoves, WeightedActionMoves, from_action_fn, from_weighted_action_fn};
pub use calls::{Given, Unstated};
pub use facts::{Codes, DominanceRule, Ranks, WeightedPredecessors, WithMoves};
pub use moves::{
    FnSpace, Moves, SyncFnSpace, WeightedFnSpace, WeightedMoves, WeightedSyncFnSpace, from_fn,
    from_sync_fn, from_weighted_fn, from_weighted_sync_fn,
};
pub use space::{ClosureSpace, ListsMoves};
