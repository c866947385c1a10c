//! The questions about a cheapest path, as a trait.

use std::hash::BuildHasher;

use super::query::AnyQuery;
use crate::error::Error;
use crate::path::Path;
use crate::search::goal::Goal;
use crate::search::query::Query;
use crate::search::threads::OneThread;
#[cfg(feature = "rayon")]
use crate::search::threads::Threads;
use crate::space::{Cost, Weighted};
use crate::stats::Stats;
use crate::weighted::{AStar, Blind, Classing, Dijkstra, Forwards, Host, IdaStar, MoveRule};

/// A query that finds a cheapest path, given an admissible heuristic.
///
/// [`Dijkstra`] never calls the heuristic. Since the engine may have threads, the heuristic is `Fn +
/// Sync`.
///
/// ```
/// use statesearch::generic::FindsCheapestPath;
/// use statesearch::{AStar, Dijkstra, Error, IdaStar, from_weighted_fn};
///
/// fn to_nine(mut query: impl FindsCheapestPath<State = i32, Cost = u32>) -> Result<Option<u32>, Error> {
///     query.cost(|n| 2 * n.abs_diff(9))
/// }
///
/// let line = from_weighted_fn(|&n: &i32| [(n - 1, 2), (n + 1, 3)]);
/// assert_eq!(to_nine(Dijkstra::new(&line).start(0).target(9))?, Some(27));
/// assert_eq!(to_nine(AStar::new(&line).start(0).target(9))?, Some(27));
/// assert_eq!(to_nine(IdaStar::new(&line).start(0).target(9))?, Some(27));
/// # Ok::<(), Error>(())
/// ```
pub trait FindsCheapestPath: AnyQuery {
    /// The costs of the engine's space.
    type Cost: Cost;

    /// The least cost from a start to a goal.
    fn cost(
        &mut self,
        heuristic: impl Fn(&Self::State) -> Self::Cost + Sync,
    ) -> Result<Option<Self::Cost>, Error>;

    /// The cheapest path from a start to a goal, and its cost.
    #[expect(clippy::type_complexity)]
    fn cheapest_path(
        &mut self,
        heuristic: impl Fn(&Self::State) -> Self::Cost + Sync,
    ) -> Result<Option<(Path<Self::State, Self::Action>, Self::Cost)>, Error>;
}

impl<S, H, X, Y, G, P> FindsCheapestPath for Query<'_, Dijkstra<S, H, X, Y>, G, P>
where
    S: Weighted,
    X: Host<S, H, G, P, Blind, Forwards<Y>>,
    P: FnMut(&Stats),
{
    type Cost = S::Cost;

    fn cost(&mut self, _: impl Fn(&S::State) -> S::Cost) -> Result<Option<S::Cost>, Error> {
        self.cost()
    }

    fn cheapest_path(
        &mut self,
        _: impl Fn(&S::State) -> S::Cost,
    ) -> Result<Option<(Path<S::State, S::Action>, S::Cost)>, Error> {
        self.cheapest_path()
    }
}

/// The items of the trait, for an engine whose own questions take the heuristic.
macro_rules! pass_heuristic_on {
    () => {
        type Cost = S::Cost;

        fn cost(
            &mut self,
            heuristic: impl Fn(&S::State) -> S::Cost + Sync,
        ) -> Result<Option<S::Cost>, Error> {
            self.cost(heuristic)
        }

        fn cheapest_path(
            &mut self,
            heuristic: impl Fn(&S::State) -> S::Cost + Sync,
        ) -> Result<Option<(Path<S::State, S::Action>, S::Cost)>, Error> {
            self.cheapest_path(heuristic)
        }
    };
}

impl<S, H, Y, G, P> FindsCheapestPath for Query<'_, AStar<S, H, OneThread, Y>, G, P>
where
    S: Weighted,
    Y: Classing<S>,
    H: BuildHasher,
    G: Goal<S>,
    P: FnMut(&Stats),
{
    pass_heuristic_on!();
}

#[cfg(feature = "rayon")]
impl<S, H, Y, G, P> FindsCheapestPath for Query<'_, AStar<S, H, Threads, Y>, G, P>
where
    S: Weighted<State: Send + Sync> + Sync,
    Y: Classing<S>,
    H: BuildHasher + Send + Sync,
    G: Goal<S> + Sync,
    P: FnMut(&Stats) + Send,
{
    pass_heuristic_on!();
}

impl<S, R, G, P> FindsCheapestPath for Query<'_, IdaStar<S, OneThread, R>, G, P>
where
    S: Weighted,
    R: MoveRule<S>,
    G: Goal<S>,
    P: FnMut(&Stats),
{
    pass_heuristic_on!();
}

#[cfg(feature = "rayon")]
impl<S, R, G, P> FindsCheapestPath for Query<'_, IdaStar<S, Threads, R>, G, P>
where
    S: Weighted<State: Send + Sync> + Sync,
    R: MoveRule<S>,
    G: Goal<S> + Sync,
    P: FnMut(&Stats) + Send,
{
    pass_heuristic_on!();
}
