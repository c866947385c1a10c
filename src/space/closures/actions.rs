//! Spaces from closures that name their moves.

use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;

use super::moves::PricesMoves;
use super::space::{ClosureSpace, ListsMoves};
use crate::space::cost::Cost;
use crate::space::successors::Successors;

/// A space from a closure that returns `(action, successor)` pairs, so that a path names its moves.
///
/// Engines store no actions, and call the closure again along a path to find them. So it is `Fn`, and
/// must give the same moves on every call. It runs on threads if it is `Sync`.
///
/// ```
/// use statesearch::{Bfs, from_action_fn};
///
/// let space = from_action_fn(|&n: &u32| [("add one", n + 1), ("triple", n * 3)]);
/// let path = Bfs::new(space).start(1).target(10).shortest_path()?.unwrap();
/// assert_eq!(path.actions(), ["triple", "triple", "add one"]);
/// # Ok::<(), statesearch::Error>(())
/// ```
pub fn from_action_fn<T, A, I, F>(successors: F) -> ClosureSpace<ActionMoves<T, F>>
where
    T: Clone + Eq + Hash,
    I: IntoIterator<Item = (A, T)>,
    F: Fn(&T) -> I,
{
    ClosureSpace::new(ActionMoves(successors, PhantomData))
}

/// Like [`from_action_fn`], for a closure that returns `(action, successor, cost)`. A path's actions
/// are `(action, cost)` pairs.
///
/// ```
/// use statesearch::{Dijkstra, from_weighted_action_fn};
///
/// let space = from_weighted_action_fn(|&km: &u32| [("walk", km + 1, 12), ("bus", km + 5, 20)]);
/// let (path, minutes) = Dijkstra::new(space).start(0).target(10).cheapest_path()?.unwrap();
/// assert_eq!((path.actions(), minutes), (&[("bus", 20), ("bus", 20)][..], 40));
/// # Ok::<(), statesearch::Error>(())
/// ```
pub fn from_weighted_action_fn<T, A, C, I, F>(
    successors: F,
) -> ClosureSpace<WeightedActionMoves<T, F>>
where
    T: Clone + Eq + Hash,
    C: Cost,
    I: IntoIterator<Item = (A, T, C)>,
    F: Fn(&T) -> I,
{
    ClosureSpace::new(WeightedActionMoves(successors, PhantomData))
}

/// A closure that returns the successors of a `T`, each with its action.
#[derive(Clone)]
pub struct ActionMoves<T, F>(F, PhantomData<fn(&T)>);

/// A closure that returns the successors of a `T`, each with its action and its cost.
#[derive(Clone)]
pub struct WeightedActionMoves<T, F>(F, PhantomData<fn(&T)>);

impl<T, A, I, F> ListsMoves for ActionMoves<T, F>
where
    T: Clone + Eq + Hash,
    I: IntoIterator<Item = (A, T)>,
    F: Fn(&T) -> I,
{
    type State = T;
    type Action = A;

    #[inline]
    fn list(&self, state: &T, out: &mut impl Successors<A, T>) {
        for (action, next) in (self.0)(state) {
            out.push(action, next);
        }
    }
}

impl<T, A, C, I, F> ListsMoves for WeightedActionMoves<T, F>
where
    T: Clone + Eq + Hash,
    I: IntoIterator<Item = (A, T, C)>,
    F: Fn(&T) -> I,
{
    type State = T;
    type Action = (A, C);

    #[inline]
    fn list(&self, state: &T, out: &mut impl Successors<(A, C), T>) {
        for (action, next, cost) in (self.0)(state) {
            out.push((action, cost), next);
        }
    }
}

impl<T, A, C: Cost, F> PricesMoves for WeightedActionMoves<T, F>
where
    Self: ListsMoves<Action = (A, C)>,
{
    type Cost = C;

    fn cost_of(&(_, cost): &(A, C)) -> C {
        cost
    }
}

impl<T, F> fmt::Debug for ActionMoves<T, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ActionMoves").finish_non_exhaustive()
    }
}

impl<T, F> fmt::Debug for WeightedActionMoves<T, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WeightedActionMoves")
            .finish_non_exhaustive()
    }
}
