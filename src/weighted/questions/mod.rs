//! The questions that `Dijkstra` and `AStar` answer beyond one cheapest path.

mod all_cheapest;
mod nearest;
mod path_counts;
mod ranking;
mod settled;
mod spur;
mod yen;
