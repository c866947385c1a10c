//! What every query can do.

use std::hash::Hash;

use crate::limits::Limits;
use crate::search::query::{Query, Searcher};
use crate::space::SearchSpace;
use crate::stats::Stats;

pub trait Sealed {}

impl<E: Searcher, G, P> Sealed for Query<'_, E, G, P> {}

/// A [`Query`] of any engine. This trait is sealed.
///
/// ```
/// use statesearch::generic::FindsDistance;
/// use statesearch::{Bfs, Limits, from_fn};
///
/// fn gives_up_after(mut query: impl FindsDistance, states: u64) -> u64 {
///     query.set_limits(Limits::new().states(states));
///     assert!(query.distance().is_err());
///     query.stats().found
/// }
///
/// let mut bfs = Bfs::new(from_fn(|&n: &u32| [n + 1]));
/// assert_eq!(gives_up_after(bfs.start(0).target(99), 10), 10);
/// ```
pub trait AnyQuery: Sealed + Sized {
    /// The states of the engine's space.
    type State: Clone + Eq + Hash;
    /// The actions of the engine's space.
    type Action;

    /// As [`Query::set_limits`].
    fn set_limits(&mut self, limits: Limits);

    /// As [`Query::stats`].
    fn stats(&self) -> Stats;
}

impl<E: Searcher, G, P: FnMut(&Stats)> AnyQuery for Query<'_, E, G, P> {
    type State = <E::Space as SearchSpace>::State;
    type Action = <E::Space as SearchSpace>::Action;

    fn set_limits(&mut self, limits: Limits) {
        self.set_limits(limits);
    }

    fn stats(&self) -> Stats {
        self.stats()
    }
}
