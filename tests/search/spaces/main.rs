//! Ways to describe a space, the shipped spaces, and the checker.

use test_support::{engines, graph, models};

mod checker;
mod closures;
mod from_pathfinding;
mod rank;
mod spaces;
mod successors;
