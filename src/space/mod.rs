//! What a user can state about a space.

mod adapters;
pub mod closures;
mod code;
mod cost;
mod facts;
mod moves;
mod successors;

pub use adapters::{Predecessors, Shared, UnitCost, ViaReversible, ViaUndirected};
pub use closures::{
    ClosureSpace, FnSpace, WeightedFnSpace, from_action_fn, from_fn, from_sync_fn,
    from_weighted_action_fn, from_weighted_fn, from_weighted_sync_fn,
};
pub use code::Code;
#[cfg(feature = "disk")]
pub(crate) use code::Encode;
#[cfg(feature = "disk")]
pub(crate) use cost::FileForm;
pub use cost::{Addition, ByAdd, ByField, Cost, Custom, PrimitiveCost};
pub(crate) use cost::{
    Arithmetic, FAR_BUCKET, Scaling, Sum, Width, add_cost, add_estimate, by_cost, overflow,
};
pub use facts::{
    Dominance, Packed, Pruned, Ranked, Reversible, SearchSpace, Symmetric, Undirected, Weighted,
};
pub use moves::list_moves;
pub(crate) use moves::{count_successors, visit};
pub use successors::Successors;
pub(crate) use successors::Visitor;
