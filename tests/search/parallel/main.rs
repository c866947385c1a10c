//! Searches that are large enough for threads to share, and how they break ties.

use test_support::{engines, graph, models, reference};

mod tables_on_threads;
mod threads;
mod threads_by_cost;
mod ties;
