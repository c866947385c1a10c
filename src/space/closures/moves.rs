//! Spaces from closures that do not name their moves.

use std::cell::RefCell;
use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;

use super::calls::{Call, Given};
use super::space::{ClosureSpace, ListsMoves};
use crate::space::cost::Cost;
use crate::space::successors::Successors;

/// A space from a closure that returns a state's successors.
///
/// It has no goal of its own: give the query a [`goal`](crate::Query::goal) or a
/// [`target`](crate::Query::target). [`ClosureSpace`] lists the facts that it can state. To search on
/// several threads, use [`from_sync_fn`].
///
/// The closure is not called again to build a path, except under symmetry. So it may keep a budget, run
/// a search of its own, or leave out states that it has generated before, though
/// [`Dominance`](crate::Dominance) is the safer way to prune. One that leaves states out serves just
/// one question, and gives [`BrokenContract`](crate::ErrorKind::BrokenContract) before a state is
/// expanded twice:
///
/// - for all shortest paths, `explore_graph`, `to_dot` and `paths_by_cost`, and in
///   [`IdaStar`](crate::IdaStar);
/// - in A\* with an inconsistent heuristic, and in Dijkstra and A\* on threads;
/// - in a search that starts over, or has dropped successors at its memory limit.
///
/// The test is that a start still has its successors, so it cannot see every change. On disk and on a
/// cluster the closure must return the same successors on every call.
///
/// ```
/// use statesearch::{Bfs, from_fn};
///
/// let knight = from_fn(|&(x, y): &(i32, i32)| {
///     [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)]
///         .map(|(dx, dy)| (x + dx, y + dy))
/// });
/// assert_eq!(Bfs::new(knight).start((0, 0)).target((7, 7)).distance()?, Some(6));
/// # Ok::<(), statesearch::Error>(())
/// ```
pub fn from_fn<T, I, F>(successors: F) -> FnSpace<T, F>
where
    T: Clone + Eq + Hash,
    I: IntoIterator<Item = T>,
    F: FnMut(&T) -> I,
{
    ClosureSpace::new(Moves(RefCell::new(successors), PhantomData))
}

/// Like [`from_fn`], for a closure that returns `(successor, cost)` pairs. A move's action is its
/// cost. An engine that ignores costs keeps none, and so calls the closure again along a path.
///
/// ```
/// use statesearch::{Dijkstra, from_weighted_fn};
///
/// let space = from_weighted_fn(|&n: &u32| [(n + 1, 1.0), (n * 2, 2.5)]);
/// assert_eq!(Dijkstra::new(space).start(1).target(8).cost()?, Some(5.5));
/// # Ok::<(), statesearch::Error>(())
/// ```
pub fn from_weighted_fn<T, C, I, F>(successors: F) -> WeightedFnSpace<T, F>
where
    T: Clone + Eq + Hash,
    C: Cost,
    I: IntoIterator<Item = (T, C)>,
    F: FnMut(&T) -> I,
{
    ClosureSpace::new(WeightedMoves(RefCell::new(successors), PhantomData))
}

/// Like [`from_fn`], for a closure that threads can share.
///
/// ```
/// use statesearch::{Bfs, from_sync_fn};
///
/// let switches = from_sync_fn(|&on: &u32| (0..4).map(move |switch| on ^ 1 << switch));
/// # #[cfg(feature = "rayon")]
/// assert_eq!(Bfs::new(switches).threads(2).start(0).layers()?, [1, 4, 6, 4, 1]);
/// # Ok::<(), statesearch::Error>(())
/// ```
pub fn from_sync_fn<T, I, F>(successors: F) -> SyncFnSpace<T, F>
where
    T: Clone + Eq + Hash,
    I: IntoIterator<Item = T>,
    F: Fn(&T) -> I + Sync,
{
    ClosureSpace::new(Moves(Given(successors), PhantomData))
}

/// Like [`from_weighted_fn`], for a closure that threads can share.
///
/// ```
/// use statesearch::{Dijkstra, from_weighted_sync_fn};
///
/// let space = from_weighted_sync_fn(|&n: &u32| [(n + 1, 2), (n * 2, 5)]);
/// # #[cfg(feature = "rayon")]
/// assert_eq!(Dijkstra::new(space).threads(2).start(1).target(8).cost()?, Some(11));
/// # Ok::<(), statesearch::Error>(())
/// ```
pub fn from_weighted_sync_fn<T, C, I, F>(successors: F) -> WeightedSyncFnSpace<T, F>
where
    T: Clone + Eq + Hash,
    C: Cost,
    I: IntoIterator<Item = (T, C)>,
    F: Fn(&T) -> I + Sync,
{
    ClosureSpace::new(WeightedMoves(Given(successors), PhantomData))
}

/// The space that [`from_fn`] returns.
pub type FnSpace<T, F> = ClosureSpace<Moves<T, RefCell<F>>>;

/// The space that [`from_weighted_fn`] returns.
pub type WeightedFnSpace<T, F> = ClosureSpace<WeightedMoves<T, RefCell<F>>>;

/// The space that [`from_sync_fn`] returns.
pub type SyncFnSpace<T, F> = ClosureSpace<Moves<T, Given<F>>>;

/// The space that [`from_weighted_sync_fn`] returns.
pub type WeightedSyncFnSpace<T, F> = ClosureSpace<WeightedMoves<T, Given<F>>>;

/// A closure that returns the successors of a `T`.
#[derive(Clone)]
pub struct Moves<T, F>(F, PhantomData<fn(&T)>);

/// A closure that returns the successors of a `T`, each with its cost.
#[derive(Clone)]
pub struct WeightedMoves<T, F>(F, PhantomData<fn(&T)>);

impl<T, F> ListsMoves for Moves<T, F>
where
    T: Clone + Eq + Hash,
    F: Call<T, Output: IntoIterator<Item = T>>,
{
    type State = T;
    type Action = ();

    const ONLY_ACTION: Option<fn()> = Some(|| ());

    #[inline(always)]
    fn list(&self, state: &T, out: &mut impl Successors<(), T>) {
        // `for_each` would be a call that the compiler may not inline, with `out` left in memory.
        for next in self.0.call_on(state) {
            out.push((), next);
        }
    }
}

impl<T, C, F> ListsMoves for WeightedMoves<T, F>
where
    T: Clone + Eq + Hash,
    F: Call<T, Output: IntoIterator<Item = (T, C)>>,
{
    type State = T;
    type Action = C;

    #[inline(always)]
    fn list(&self, state: &T, out: &mut impl Successors<C, T>) {
        // A chain of filters folds into one loop, where `next` would often stay a call for each move.
        let moves = self.0.call_on(state).into_iter();
        moves.for_each(|(next, cost)| out.push(cost, next));
    }
}

/// A successor closure whose moves have costs.
pub trait PricesMoves: ListsMoves {
    type Cost: Cost;

    const ACTION_OF_COST: Option<fn(Self::Cost) -> Self::Action> = None;

    fn cost_of(action: &Self::Action) -> Self::Cost;

    /// As [`Weighted::weighted_predecessors`](crate::Weighted::weighted_predecessors).
    fn list_back(&self, _: &Self::State, _: &mut impl Successors<Self::Cost, Self::State>) -> bool {
        false
    }
}

impl<T, C: Cost, F> PricesMoves for WeightedMoves<T, F>
where
    Self: ListsMoves<Action = C>,
{
    type Cost = C;

    const ACTION_OF_COST: Option<fn(C) -> C> = Some(|cost| cost);

    fn cost_of(&cost: &C) -> C {
        cost
    }
}

impl<T, F> fmt::Debug for Moves<T, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FnSpace").finish_non_exhaustive()
    }
}

impl<T, F> fmt::Debug for WeightedMoves<T, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WeightedFnSpace").finish_non_exhaustive()
    }
}
