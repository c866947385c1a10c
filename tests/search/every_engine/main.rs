//! Cases, limits and shapes of space that every engine must handle.

use test_support::{engines, graph, models, reference};

mod accounts;
mod any_search;
mod cases;
mod frames;
mod growth;
mod resuming;
mod store_growth;
mod structure;
