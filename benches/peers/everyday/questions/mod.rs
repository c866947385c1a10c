//! Questions by cost that ask for more than one path, one question a file.

pub mod all_cheapest;
pub mod detours;
pub mod parents;
pub mod range;
