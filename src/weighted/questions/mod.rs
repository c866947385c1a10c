//! The questions that `Dijkstra` and `AStar` answer beyond one cheapest path.

mod all_cheapest;
mod branching;
mod by_cost;
mod nearest;
mod settled;
mod tally;
