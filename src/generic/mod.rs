//! Traits for code that is generic over the engine. Only the library implements them.
//!
//! A [`Query`](crate::Query) has the trait of each question that it can answer. The methods are those
//! of `Query` itself, so code for one engine needs none of this.
//!
//! | trait | queries |
//! |---|---|
//! | [`AnyQuery`] | all |
//! | [`FindsDistance`] | those of any [`Bfs`](crate::Bfs) |
//! | [`FindsShortestPath`] | those of any `Bfs` that is not a bit table |
//! | [`CountsLayers`] | those of any `Bfs` that is not bidirectional |
//! | [`FindsCheapestPath`] | those of [`Dijkstra`](crate::Dijkstra), [`AStar`](crate::AStar) and [`IdaStar`](crate::IdaStar) |
//!
//! ```
//! use statesearch::generic::CountsLayers;
//! use statesearch::spaces::Hanoi;
//! use statesearch::{Bfs, Error};
//!
//! fn count_states(mut query: impl CountsLayers) -> Result<u64, Error> {
//!     Ok(query.layers()?.iter().sum())
//! }
//!
//! let hanoi = Hanoi::new(1)?;
//! assert_eq!(count_states(Bfs::new(&hanoi).start(hanoi.all_on(0)))?, 4);
//! assert_eq!(count_states(Bfs::new(&hanoi).bit_table().start(hanoi.all_on(0)))?, 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To make the queries too, take a [`Searcher`]. The other items here stand in the signatures of
//! options and questions. Copy such a bound to call that method in generic code.

mod by_cost;
mod by_moves;
mod query;

pub use by_cost::FindsCheapestPath;
pub use by_moves::{CountsLayers, FindsDistance, FindsShortestPath};
pub use query::AnyQuery;

pub use crate::bfs::engine::{Engine, KeepsPaths};
pub use crate::search::engine::TakesAnyGoal;
pub use crate::search::goal::{Goal, NoGoal};
pub use crate::search::query::Searcher;
#[cfg(feature = "rayon")]
pub use crate::search::threads::Shareable;
pub use crate::weighted::{Backwards, Blind, Classing, Forwards, Host, MoveRule};
