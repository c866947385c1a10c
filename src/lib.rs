//! Fast, exact search of state spaces too large to write down.
//!
//! Describe a space once, as a closure or a [`SearchSpace`]. Then a search is an engine, a
//! [`Query`] and a question:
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
//! `Ok(Some(_))` is a best answer, `Ok(None)` proves that there is none, and an [`Error`] says why
//! the search did not finish. Each further fact that a space states unlocks a faster engine:
//!
//! | the space is | it unlocks |
//! |---|---|
//! | [`SearchSpace`] | [`Bfs`] and [`Dfs`], and `threads` with the feature `rayon` |
//! | [`Ranked`] | [`dense`](Bfs::dense), [`bit_table`](Bfs::bit_table) |
//! | [`Undirected`] | [`undirected`](Bfs::undirected), and all that `Reversible` does |
//! | [`Reversible`] | [`both_ends`](Bfs::both_ends), [`GoalTable`], [`PatternDatabase`] |
//! | [`Symmetric`] | [`symmetric`](Bfs::symmetric) |
//! | [`Weighted`] | [`Dijkstra`], [`AStar`], [`IdaStar`], [`Beam`] |
//! | [`Dominance`] | [`dominance`](AStar::dominance), for `Dijkstra`, `AStar` and `Beam` |
//! | [`Pruned`] | [`pruned`](IdaStar::pruned), for IDA\* |
//! | [`Packed`] | `on_disk` and `on_cluster`, with the features `disk` and `cluster` |
//!
//! A [`Checker`] tests that those facts are true. The feature `progress` adds `progress_display`.
//!
//! To prove something about a whole space, see [`Properties`] and [`StateGraph`].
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
        WeightedActionMoves, WeightedMoves, WeightedPredecessors, WeightedSyncFnSpace,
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
