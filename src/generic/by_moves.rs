//! The breadth-first questions, as traits.

use super::query::AnyQuery;
use crate::bfs::Bfs;
use crate::bfs::engine::{Engine, KeepsPaths};
use crate::error::Error;
use crate::path::Path;
use crate::search::goal::NoGoal;
use crate::search::query::Query;
use crate::space::SearchSpace;
use crate::stats::Stats;

/// A query that finds the fewest moves to its goal. [`AnyQuery`] has an example.
pub trait FindsDistance: AnyQuery {
    /// As [`Query::within`].
    #[must_use]
    fn within(self, depth: usize) -> Self;

    /// As [`Query::distance`].
    fn distance(&mut self) -> Result<Option<usize>, Error>;
}

/// A query that finds a path with the fewest moves. [`Searcher`](super::Searcher) has an example.
pub trait FindsShortestPath: FindsDistance {
    /// As [`Query::shortest_path`].
    #[expect(clippy::type_complexity)]
    fn shortest_path(&mut self) -> Result<Option<Path<Self::State, Self::Action>>, Error>;
}

/// A query that counts the states at each distance. The [module](super) has an example.
pub trait CountsLayers: FindsDistance {
    /// As [`Query::layers`].
    fn layers(&mut self) -> Result<Vec<u64>, Error>;
}

impl<S, E, X, Y, G, P> FindsDistance for Query<'_, Bfs<S, E, X, Y>, G, P>
where
    S: SearchSpace,
    E: Engine<S, X, G, P>,
    P: FnMut(&Stats),
{
    fn within(self, depth: usize) -> Self {
        self.within(depth)
    }

    fn distance(&mut self) -> Result<Option<usize>, Error> {
        self.distance()
    }
}

impl<S, E, X, Y, G, P> FindsShortestPath for Query<'_, Bfs<S, E, X, Y>, G, P>
where
    S: SearchSpace,
    E: Engine<S, X, G, P> + KeepsPaths,
    P: FnMut(&Stats),
{
    fn shortest_path(&mut self) -> Result<Option<Path<S::State, S::Action>>, Error> {
        self.shortest_path()
    }
}

impl<S, E, X, Y, G, P> CountsLayers for Query<'_, Bfs<S, E, X, Y>, G, P>
where
    S: SearchSpace,
    E: Engine<S, X, G, P> + Engine<S, X, NoGoal, P>,
    P: FnMut(&Stats),
{
    fn layers(&mut self) -> Result<Vec<u64>, Error> {
        self.layers()
    }
}
