//! Fast, exact search of state spaces too large to write down: A\*, Dijkstra's algorithm, IDA\*, beam
//! search, and breadth-first and depth-first search.
//!
//! Describe a space once, as a closure or a [`SearchSpace`]. A search is then an engine, a [`Query`]
//! with the starts and the goal, and a question:
//!
//! ```
//! use statesearch::{Bfs, from_fn};
//!
//! let space = from_fn(|&n: &u32| [n + 1, n * 3]);
//! let path = Bfs::new(space).start(1).target(28).shortest_path()?;
//! assert_eq!(path.unwrap().states(), [1, 3, 9, 27, 28]);
//! # Ok::<(), statesearch::Error>(())
//! ```
//!
//! `Ok(Some(_))` is an answer, `Ok(None)` proves that there is none, and an [`Error`] says why the
//! search did not finish. A search that one of its [`Limits`] has stopped can resume.
//!
//! | you want | engine | question |
//! |---|---|---|
//! | the fewest moves | [`Bfs`] | `shortest_path` |
//! | the least cost | [`Dijkstra`], or [`AStar`] with a heuristic | `cheapest_path` |
//! | the same in little memory | [`IdaStar`] | `cheapest_path` |
//! | a good path sooner | [`AStar`] | `suboptimal_path`, `greedy_path`, `anytime_paths` |
//! | a schedule or a tour, with a proven gap | [`Beam`] | `anytime_paths` |
//! | the k shortest paths | [`Dijkstra`], [`AStar`] | `paths_by_cost` |
//! | the way to one goal from everywhere | [`Dijkstra`] | `explore_backwards`, for a [`FlowField`] |
//! | many routes on one map | [`Dijkstra`] | `landmarks`, for [`Landmarks`] |
//! | any path, or the best score | [`Dfs`] | `some_path`, `maximise` |
//! | a proof about every state | [`Bfs`] | `verify` with [`Properties`]; `explore_graph`, for a [`StateGraph`] |
//!
//! Each further trait that a space implements unlocks engines or options. A [`Checker`] tests that the
//! space keeps the traits' contracts.
//!
//! | the space is | it unlocks |
//! |---|---|
//! | [`SearchSpace`] | [`Bfs`] and [`Dfs`], and `threads` with the feature `rayon` |
//! | [`Weighted`] | [`Dijkstra`], [`AStar`], [`IdaStar`], [`Beam`] |
//! | [`Ranked`] | [`dense`](Bfs::dense), [`bit_table`](Bfs::bit_table) |
//! | [`Reversible`] | bidirectional search ([`both_ends`](Bfs::both_ends)), [`GoalTable`], [`FlowField`], [`PatternDatabase`] |
//! | [`Undirected`] | [`undirected`](Bfs::undirected), and all that `Reversible` does |
//! | [`Symmetric`] | [`symmetric`](Bfs::symmetric) |
//! | [`Dominance`] | [`dominance`](AStar::dominance), for `Dijkstra`, `AStar` and `Beam` |
//! | [`Pruned`] | [`pruned`](IdaStar::pruned), for IDA\* |
//! | [`Packed`] | `on_disk` and `on_cluster`, with the features `disk` and `cluster` |
//!
//! These pages call an edge a *move*, and its label an *action*. To *expand* a state is to generate its
//! successors. g is the cost from a start, h the heuristic's value, and f = g + h. V and E count the
//! states and edges that a search reaches. In the package, `docs/guide.md` is a tutorial, and
//! `docs/engines.md` leads from a problem to its call.
#![cfg_attr(docsrs, feature(doc_cfg))]

pub mod generic;
pub mod rank;
pub mod spaces;

// The reference lists the methods of `Query` in the order of their modules, so these go from the
// starts and goals through the common questions to the rare ones.
mod search;

mod bfs;
mod weighted;

mod bits;
mod check;
mod clock;
#[cfg(feature = "cluster")]
mod cluster;
mod dfs;
#[cfg(feature = "disk")]
mod disk;
mod error;
mod limits;
mod path;
#[cfg(feature = "progress")]
mod progress;
mod space;
mod stats;
mod store;

pub use bfs::{Bfs, Buffers, DistanceTable, GoalTable, Table};
pub use bfs::{DeadEnds, Eventually, Finding, Properties, Report, StateGraph, Verdict};
pub use check::{Checked, Checker, Contract, Violation, Violations};
#[cfg(feature = "cluster")]
pub use cluster::Cluster;
pub use dfs::Dfs;
pub use error::{Error, ErrorKind};
pub use limits::{Cancel, Limits};
pub use path::Path;
#[cfg(feature = "progress")]
pub use progress::progress_display;
pub use search::query::Query;
pub use space::{
    Addition, ByAdd, ByField, ClosureSpace, Code, Cost, Custom, Dominance, FnSpace, Packed,
    PrimitiveCost, Pruned, Ranked, Reversible, SearchSpace, Shared, Successors, Symmetric,
    Undirected, UnitCost, Weighted, WeightedFnSpace, from_action_fn, from_fn, from_sync_fn,
    from_weighted_action_fn, from_weighted_fn, from_weighted_sync_fn, list_moves,
};
pub use stats::Stats;
pub use weighted::{
    AStar, Beam, BeamOutcome, Bidirectional, CostBuffers, CostTable, Dijkstra, FlowField, IdaStar,
    Landmarks, Lead, PatternDatabase, Solution,
};

pub mod closures {
    //! The type parameters of a [`ClosureSpace`](crate::ClosureSpace). Its calls set them, so they
    //! need naming only in a struct.

    pub use crate::space::closures::{
        ActionMoves, Codes, DominanceRule, Given, ListsMoves, Moves, Ranks, SyncFnSpace, Unstated,
        WeightedActionMoves, WeightedMoves, WeightedPredecessors, WeightedSyncFnSpace, WithMoves,
    };
}

pub mod engines {
    //! The type parameters of [`Bfs`](crate::Bfs) and [`Query`](crate::Query). Options set them, so
    //! they need naming only in a struct or a signature.
    //!
    //! `Bfs<S, E, X, Y>` has a space `S`, a place `E` for its states, threads `X`, and a treatment
    //! `Y` of symmetry. `Query<'_, B, G, P>` has an engine `B`, a goal `G` and a progress callback `P`.
    //!
    //! [`generic`](crate::generic) has the traits for code that takes any engine.

    pub use crate::bfs::{BitTable, BothEnds, InMemory};
    #[cfg(feature = "cluster")]
    pub use crate::cluster::OnCluster;
    #[cfg(feature = "disk")]
    pub use crate::disk::OnDisk;
    pub use crate::search::engine::{EveryState, OnePerClass, Undominated};
    pub use crate::search::goal::{GoalFn, SpaceGoal, Targets};
    pub use crate::search::threads::OneThread;
    #[cfg(feature = "rayon")]
    pub use crate::search::threads::Threads;
    pub use crate::space::{Predecessors, ViaReversible, ViaUndirected};
    pub use crate::weighted::{EveryMove, Guided, PrunedMoves};
}

/// Makes the tests compile and run the code in the manual.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/guide.md")]
#[doc = include_str!("../docs/games.md")]
#[doc = include_str!("../docs/optimisation.md")]
#[doc = include_str!("../docs/from-pathfinding.md")]
struct Manual;

/// The same for the pages that use threads, the disk and a cluster.
#[cfg(all(doctest, feature = "rayon", feature = "cluster"))]
#[doc = include_str!("../docs/puzzles.md")]
#[doc = include_str!("../docs/spaces.md")]
#[doc = include_str!("../docs/past-memory.md")]
struct ManualOfFeatures;

/// The same for the page that uses `petgraph`.
#[cfg(all(doctest, feature = "petgraph"))]
#[doc = include_str!("../docs/verifying.md")]
struct ManualOfGraphs;
