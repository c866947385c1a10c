//! Spaces made from closures.

use std::cell::RefCell;
use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;

use super::cost::Cost;
use super::facts::{SearchSpace, Weighted};
use super::successors::Successors;

/// A space from a closure that returns a state's successors.
///
/// It has no goal of its own: give the query a [`goal`](crate::Query::goal) or a
/// [`target`](crate::Query::target). To search on several threads, implement [`SearchSpace`].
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
    FnSpace(RefCell::new(successors), PhantomData)
}

/// Like [`from_fn`], for a closure that returns `(successor, cost)` pairs. A move's action is its
/// cost.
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
    WeightedFnSpace(RefCell::new(successors), PhantomData)
}

/// The space that [`from_fn`] returns.
#[derive(Clone)]
pub struct FnSpace<T, F>(RefCell<F>, PhantomData<fn(&T)>);

/// The space that [`from_weighted_fn`] returns.
#[derive(Clone)]
pub struct WeightedFnSpace<T, F>(RefCell<F>, PhantomData<fn(&T)>);

impl<T, I, F> SearchSpace for FnSpace<T, F>
where
    T: Clone + Eq + Hash,
    I: IntoIterator<Item = T>,
    F: FnMut(&T) -> I,
{
    type State = T;
    type Action = ();

    const ACTION_OF_EVERY_MOVE: Option<fn()> = Some(|| ());

    #[inline(always)]
    fn successors(&self, state: &T, out: &mut impl Successors<(), T>) {
        let successors = self.0.borrow_mut()(state);
        // `for_each` would be a call that the compiler may not inline, with `out` left in memory.
        for next in successors {
            out.push((), next);
        }
    }

    fn is_goal(&self, _: &T) -> bool {
        false
    }

    fn has_goal(&self) -> bool {
        false
    }
}

impl<T, C, I, F> SearchSpace for WeightedFnSpace<T, F>
where
    T: Clone + Eq + Hash,
    I: IntoIterator<Item = (T, C)>,
    F: FnMut(&T) -> I,
{
    type State = T;
    type Action = C;

    #[inline(always)]
    fn successors(&self, state: &T, out: &mut impl Successors<C, T>) {
        let successors = self.0.borrow_mut()(state);
        for (next, cost) in successors {
            out.push(cost, next);
        }
    }

    fn is_goal(&self, _: &T) -> bool {
        false
    }

    fn has_goal(&self) -> bool {
        false
    }
}

impl<T, C, I, F> Weighted for WeightedFnSpace<T, F>
where
    T: Clone + Eq + Hash,
    C: Cost,
    I: IntoIterator<Item = (T, C)>,
    F: FnMut(&T) -> I,
{
    type Cost = C;

    const ACTION_OF_COST: Option<fn(C) -> C> = Some(|cost| cost);

    fn cost(&self, _: &T, &cost: &C, _: &T) -> C {
        cost
    }
}

impl<T, F> fmt::Debug for FnSpace<T, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FnSpace").finish_non_exhaustive()
    }
}

impl<T, F> fmt::Debug for WeightedFnSpace<T, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WeightedFnSpace").finish_non_exhaustive()
    }
}
