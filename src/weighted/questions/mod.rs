//! The questions that `Dijkstra` and `AStar` answer beyond one cheapest path.

mod all_cheapest;
mod anytime;
mod nearest;
mod path_counts;
mod ranking;
mod settled;
mod spur;
mod suboptimal;
mod yen;
