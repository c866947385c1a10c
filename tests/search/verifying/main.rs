//! Properties, dead ends and cycles of a whole space.

use test_support::{graph, models, reference};

mod protocols;
mod state_graph;
mod verify;
