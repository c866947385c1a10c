//! Everyday searches by cost, one problem a file.

pub mod burrow;
pub mod crucible;
pub mod hexes;
pub mod octile;
pub mod pairs;
pub mod risk;
pub mod roads;
pub mod table;
pub mod turns;
