//! ALT: A* with landmarks and the triangle inequality (Goldberg and Harrelson, 2005).

mod distances;
mod graph;
mod preparation;
mod table;

pub use table::Landmarks;
