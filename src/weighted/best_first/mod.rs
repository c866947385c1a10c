//! The one best-first search behind Dijkstra's algorithm, A* and their relatives.
//!
//! `search` has the loop and the rule for relaxing an edge. An [`Evaluator`] holds all that tells one
//! algorithm from another. The user's code is behind [`Problem`], so this module is compiled once for
//! each type of state and cost, and not at each call site.

mod buckets;
mod buffers;
mod chunk;
mod context;
mod dag;
mod dominance;
mod evaluator;
mod inflated;
mod lookahead;
mod nodes;
mod open_list;
#[cfg(feature = "rayon")]
mod pool;
mod problem;
mod route;
mod schedule;
mod search;

pub use buffers::CostBuffers;
pub use context::Context;
pub use dag::Dag;
pub use dominance::DominanceTable;
pub use evaluator::{ByF, ByG, Evaluator, RelaxedEdge};
pub use inflated::{Greedy, Inflated, ROUNDINGS_AN_EDGE};
pub use nodes::{Layout, NO_NODE, Nodes};
#[cfg(feature = "rayon")]
pub use pool::Pool;
pub use problem::{Edges, Problem};
pub use route::{Route, RouteOf};
pub use search::BestFirst;
