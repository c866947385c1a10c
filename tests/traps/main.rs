//! Ordinary uses that could give a wrong answer with no error, or outgrow a limit.

mod allocator;
mod changed_closures;
mod costs;
mod expansions;
mod floats;
mod helpers;
mod limits;
mod paths_by_cost;
mod remembering;
mod verifying;
