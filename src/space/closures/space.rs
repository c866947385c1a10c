//! A successor closure, with a place for each fact.

use std::fmt;
use std::hash::Hash;

use super::calls::{Optional, Unstated};
use crate::space::facts::SearchSpace;
use crate::space::successors::Successors;

/// A space from [`from_fn`](crate::from_fn) or its like, and the facts that it has stated.
///
/// Each call states one fact, once, and they come in any order. As for any space, a fact only
/// unlocks an engine's option, and a [`Checker`](crate::Checker) tests that it is true.
///
/// | call | stands for |
/// |---|---|
/// | [`undirected`](Self::undirected), or else [`reversible`](Self::reversible) or [`reversible_weighted`](Self::reversible_weighted) | [`Undirected`](crate::Undirected), [`Reversible`](crate::Reversible) |
/// | [`ranked`](Self::ranked), and then [`using_every_rank`](Self::using_every_rank) | [`Ranked`](crate::Ranked) |
/// | [`symmetric`](Self::symmetric) | [`Symmetric`](crate::Symmetric) |
/// | [`dominance`](Self::dominance) | [`Dominance`](crate::Dominance) |
/// | [`packed`](Self::packed) | [`Packed`](crate::Packed) |
/// | [`with_goal`](Self::with_goal) | [`SearchSpace::is_goal`] |
/// | [`with_heap_bytes`](Self::with_heap_bytes) | [`SearchSpace::heap_bytes`] |
///
/// ```
/// use statesearch::{Bfs, Checker, from_fn};
///
/// let clock = from_fn(|&hour: &u8| [(hour + 1) % 12, (hour + 11) % 12])
///     .undirected()
///     .ranked(12, |&hour| hour.into(), |rank| rank as u8);
/// Checker::new(&clock, [0]).undirected().ranked().run()?;
///
/// let layers = Bfs::new(&clock).undirected().bit_table().start(0).layers()?;
/// assert_eq!(layers, [1, 2, 2, 2, 2, 2, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// To return such a space from a function, write, say, `impl Ranked<State = u8> + Undirected`.
#[derive(Clone)]
pub struct ClosureSpace<
    M,
    Back = Unstated,
    Rank = Unstated,
    Class = Unstated,
    Pack = Unstated,
    Goal = Unstated,
    Heap = Unstated,
    Dominate = Unstated,
> {
    pub(super) moves: M,
    pub(super) back: Back,
    pub(super) ranks: Rank,
    pub(super) canonical: Class,
    pub(super) codes: Pack,
    pub(super) goal: Goal,
    pub(super) heap: Heap,
    pub(super) dominance: Dominate,
}

/// A successor closure, weighted or not. Only the library implements this.
pub trait ListsMoves {
    /// What the closure takes.
    type State: Clone + Eq + Hash;
    /// What a path says of each move.
    type Action;

    /// The action of every move, if they all have the same.
    #[doc(hidden)]
    const ONLY_ACTION: Option<fn() -> Self::Action> = None;

    #[doc(hidden)]
    fn list(&self, state: &Self::State, out: &mut impl Successors<Self::Action, Self::State>);
}

impl<M> ClosureSpace<M> {
    #[inline]
    pub(super) fn new(moves: M) -> Self {
        Self {
            moves,
            back: Unstated,
            ranks: Unstated,
            canonical: Unstated,
            codes: Unstated,
            goal: Unstated,
            heap: Unstated,
            dominance: Unstated,
        }
    }
}

impl<M, B, R, K, P, G, H, D> SearchSpace for ClosureSpace<M, B, R, K, P, G, H, D>
where
    M: ListsMoves,
    G: Optional<M::State, bool>,
    H: Optional<M::State, usize>,
{
    type State = M::State;
    type Action = M::Action;

    const ACTION_OF_EVERY_MOVE: Option<fn() -> M::Action> = M::ONLY_ACTION;

    #[inline(always)]
    fn successors(&self, state: &M::State, out: &mut impl Successors<M::Action, M::State>) {
        self.moves.list(state, out);
    }

    #[inline]
    fn is_goal(&self, state: &M::State) -> bool {
        self.goal.call_or_default(state)
    }

    fn has_goal(&self) -> bool {
        G::IS_GIVEN
    }

    #[inline]
    fn heap_bytes(&self, state: &M::State) -> usize {
        self.heap.call_or_default(state)
    }
}

impl<M: fmt::Debug, B, R, K, P, G, H, D> fmt::Debug for ClosureSpace<M, B, R, K, P, G, H, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.moves.fmt(f)
    }
}
