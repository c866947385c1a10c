//! A helpful compiler error for `explore` on an engine that keeps no table.

use std::convert::Infallible;

use crate::bfs::both_ends::BothEnds;
use crate::bfs::frontier::BitTable;

/// Nothing implements this. Without a method that asks for it, the compiler would only say that
/// there is no `explore`.
#[diagnostic::on_unimplemented(
    message = "this engine keeps no table of states, so it cannot `explore`",
    label = "only a search in memory from one end has this question",
    note = "use `dense()` in place of `bit_table()`, or ask the bit table for a `distance_table`",
    note = "on disk or on a cluster, `layers` counts the states"
)]
pub trait KeepsEveryState {
    const NEVER: Infallible;
}

macro_rules! refuse_explore {
    ($place:ty $(, $param:ident)*) => {
        #[doc(hidden)]
        impl<S: $crate::space::SearchSpace, $($param,)* X, Y, G, P>
            $crate::search::query::Query<'_, $crate::bfs::Bfs<S, $place, X, Y>, G, P>
        {
            pub fn explore(&mut self) -> Result<$crate::bfs::Table<S>, $crate::error::Error>
            where
                S: $crate::bfs::KeepsEveryState,
            {
                match S::NEVER {}
            }
        }
    };
}
#[cfg(feature = "disk")]
pub(crate) use refuse_explore;

refuse_explore!(BitTable);
refuse_explore!(BothEnds<S::State, H>, H);
