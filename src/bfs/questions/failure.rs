//! The way to a state whose successors could not be generated.

use crate::bfs::frontier::InMemory;
use crate::bfs::options::Bfs;
use crate::error::Error;
use crate::path::Path;
use crate::search::query::{Query, Question};
use crate::space::SearchSpace;
use crate::stats::Stats;

/// After a failure.
impl<S, H, X, Y, G, P> Query<'_, Bfs<S, InMemory<S::State, H>, X, Y>, G, P>
where
    S: SearchSpace,
    P: FnMut(&Stats),
{
    /// A shortest path to the state in which the space called [`fail`](crate::Successors::fail),
    /// if that ended this query's latest question. Only `verify`, `shortest_path`, `explore` and
    /// `explore_graph` keep what it takes, so after any other question this is `None`. So it is if
    /// the state failed only when it was asked a second time, for a path's actions or a graph's moves.
    ///
    /// ```
    /// use statesearch::{Bfs, ErrorKind, Properties, SearchSpace, Successors};
    ///
    /// struct Doubling;
    ///
    /// impl SearchSpace for Doubling {
    ///     type State = u8;
    ///     type Action = ();
    ///
    ///     fn successors(&self, n: &u8, out: &mut impl Successors<(), u8>) {
    ///         match n.checked_mul(2) {
    ///             Some(next) => out.push((), next),
    ///             None => out.fail("the counter overflows"),
    ///         }
    ///     }
    ///
    ///     fn is_goal(&self, _: &u8) -> bool { false }
    /// }
    ///
    /// let mut bfs = Bfs::new(Doubling);
    /// let mut query = bfs.start(50);
    /// let error = query.verify(&Properties::new().always("even", |n| n % 2 == 0)).unwrap_err();
    /// assert_eq!(error.kind(), ErrorKind::Failed);
    /// assert_eq!(query.path_to_failure()?.unwrap().states(), [50, 100, 200]);
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the space no longer generates a move of the path.
    #[expect(clippy::type_complexity)]
    pub fn path_to_failure(&self) -> Result<Option<Path<S::State, S::Action>>, Error> {
        use Question::{Graph, Path, Table, Verify};
        let Some(Verify(_) | Path | Table | Graph) = self.failed() else {
            return Ok(None);
        };
        let bfs = self.engine();
        // There is none if the search had ended, and a state failed only when it was asked again.
        let Some(place) = bfs.core.engine.next_to_expand() else {
            return Ok(None);
        };
        let states = bfs.core.engine.states_to(place)?;
        let starts = self.real_starts();
        bfs.core.rules.path(bfs.space(), starts, states).map(Some)
    }
}
