//! Spaces that stand for other spaces.

use std::ops::Deref;

use super::facts::{
    Dominance, Packed, Pruned, Ranked, Reversible, SearchSpace, Symmetric, Undirected, Weighted,
};
use super::successors::Successors;

/// Any space as a [`Weighted`] one, in which every move costs 1.
///
/// ```
/// use statesearch::{AStar, UnitCost, from_fn};
///
/// let line = from_fn(|&n: &i32| [n - 1, n + 1]);
/// let cost = AStar::new(UnitCost(line)).start(0).target(9).cost(|n| n.abs_diff(9))?;
/// assert_eq!(cost, Some(9));
/// # Ok::<(), statesearch::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct UnitCost<S>(pub S);

impl<S: SearchSpace> Weighted for UnitCost<S> {
    type Cost = u32;

    fn cost(&self, _: &S::State, _: &S::Action, _: &S::State) -> u32 {
        1
    }
}

/// A space behind any pointer, such as an `Arc`, with all its facts. An engine or a table can then
/// own a share of a large map.
///
/// ```
/// use statesearch::spaces::Hanoi;
/// use statesearch::{Bfs, Shared};
/// use std::sync::Arc;
///
/// let hanoi = Arc::new(Hanoi::new(3)?);
/// let mut query = Bfs::new(Shared(Arc::clone(&hanoi))).dense().into_query([hanoi.all_on(0)]);
/// let moves = std::thread::spawn(move || query.distance()).join().unwrap()?;
/// assert_eq!(moves, Some(5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
// The traits are not implemented for `Arc<S>` itself, where they would hide the methods of `S`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shared<P>(pub P);

/// Gives a wrapper the costs of the space inside.
macro_rules! forward_costs {
    ([$($pointer:tt)*] $wrapper:ty $(, $field:tt)?) => {
        impl<S: Weighted, $($pointer)*> Weighted for $wrapper {
            type Cost = S::Cost;

            const ACTION_OF_COST: Option<fn(S::Cost) -> S::Action> = S::ACTION_OF_COST;

            #[inline]
            fn cost(&self, from: &S::State, action: &S::Action, to: &S::State) -> S::Cost {
                S::cost(&self$(.$field)?, from, action, to)
            }
            #[inline]
            fn weighted_predecessors(&self, state: &S::State, out: &mut impl Successors<S::Cost, S::State>) -> bool {
                S::weighted_predecessors(&self$(.$field)?, state, out)
            }
        }
    };
}

forward_costs!([] & S);
forward_costs!([P: Deref<Target = S>] Shared<P>, 0);

/// Gives a wrapper every trait of the space inside, except `Weighted`.
macro_rules! forward {
    ([$($pointer:tt)*] $wrapper:ty, $suffix:literal $(, $field:tt)?) => {
        impl<S: SearchSpace, $($pointer)*> SearchSpace for $wrapper {
            type State = S::State;
            type Action = S::Action;

            const ACTION_OF_EVERY_MOVE: Option<fn() -> S::Action> = S::ACTION_OF_EVERY_MOVE;

            #[inline(always)]
            fn successors(&self, state: &S::State, out: &mut impl Successors<S::Action, S::State>) {
                S::successors(&self$(.$field)?, state, out);
            }
            #[inline]
            fn is_goal(&self, state: &S::State) -> bool {
                S::is_goal(&self$(.$field)?, state)
            }
            fn has_goal(&self) -> bool {
                S::has_goal(&self$(.$field)?)
            }
            #[inline]
            fn heap_bytes(&self, state: &S::State) -> usize {
                S::heap_bytes(&self$(.$field)?, state)
            }
        }

        impl<S: Ranked, $($pointer)*> Ranked for $wrapper {
            fn rank_count(&self) -> u64 {
                S::rank_count(&self$(.$field)?)
            }
            #[inline(always)]
            fn rank(&self, state: &S::State) -> u64 {
                S::rank(&self$(.$field)?, state)
            }
            #[inline]
            fn unrank(&self, rank: u64) -> S::State {
                S::unrank(&self$(.$field)?, rank)
            }
            fn every_rank_is_a_state(&self) -> bool {
                S::every_rank_is_a_state(&self$(.$field)?)
            }
        }

        impl<S: Undirected, $($pointer)*> Undirected for $wrapper {}

        impl<S: Reversible, $($pointer)*> Reversible for $wrapper {
            #[inline]
            fn predecessors(&self, state: &S::State, out: &mut impl Successors<(), S::State>) {
                S::predecessors(&self$(.$field)?, state, out);
            }
        }

        impl<S: Symmetric, $($pointer)*> Symmetric for $wrapper {
            #[inline]
            fn canonical(&self, state: &S::State) -> S::State {
                S::canonical(&self$(.$field)?, state)
            }
        }

        impl<S: Dominance, $($pointer)*> Dominance for $wrapper {
            type Key = S::Key;

            #[inline]
            fn key(&self, state: &S::State) -> S::Key {
                S::key(&self$(.$field)?, state)
            }
            #[inline]
            fn dominates(&self, a: &S::State, b: &S::State) -> bool {
                S::dominates(&self$(.$field)?, a, b)
            }
        }

        impl<S: Pruned, $($pointer)*> Pruned for $wrapper {
            #[inline]
            fn move_number(&self, action: &S::Action) -> u32 {
                S::move_number(&self$(.$field)?, action)
            }
            #[inline]
            fn may_follow(&self, last: u32, next: u32) -> bool {
                S::may_follow(&self$(.$field)?, last, next)
            }
        }

        impl<S: Packed, $($pointer)*> Packed for $wrapper {
            type Code = S::Code;

            fn identity(&self) -> String {
                S::identity(&self$(.$field)?) + $suffix
            }
            #[inline(always)]
            fn pack(&self, state: &S::State) -> S::Code {
                S::pack(&self$(.$field)?, state)
            }
            #[inline]
            fn unpack(&self, code: S::Code) -> S::State {
                S::unpack(&self$(.$field)?, code)
            }
        }
    };
}

forward!([] & S, "");
forward!([] UnitCost<S>, " at unit cost", 0);
forward!([P: Deref<Target = S>] Shared<P>, "", 0);

/// A space that is [`Undirected`] or [`Reversible`]. Implement one of those, never this. The compiler
/// infers `Via`, unless a space is both: then write, say, `both_ends::<ViaUndirected>()`.
// "Every `Undirected` space is `Reversible`" would be simpler, but overlaps with the impls for `&S`.
#[diagnostic::on_unimplemented(
    message = "the predecessors of a state of `{Self}` are not known",
    note = "implement `Undirected` if every move can be undone, and `Reversible` otherwise; a closure space has calls of those names, and `reversible_weighted` for moves with costs"
)]
pub trait Predecessors<Via>: SearchSpace {
    /// The action of what `list_predecessors` pushes. It means nothing.
    #[doc(hidden)]
    type Label;
    #[doc(hidden)]
    const UNDIRECTED: bool;

    #[doc(hidden)]
    fn list_predecessors(
        &self,
        state: &Self::State,
        out: &mut impl Successors<Self::Label, Self::State>,
    );
}

/// A state's predecessors are its successors.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ViaUndirected;

/// A state's predecessors come from [`Reversible`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ViaReversible;

impl<S: Undirected> Predecessors<ViaUndirected> for S {
    type Label = S::Action;
    const UNDIRECTED: bool = true;

    #[inline]
    fn list_predecessors(&self, state: &S::State, out: &mut impl Successors<S::Action, S::State>) {
        self.successors(state, out);
    }
}

impl<S: Reversible> Predecessors<ViaReversible> for S {
    type Label = ();
    const UNDIRECTED: bool = false;

    #[inline]
    fn list_predecessors(&self, state: &S::State, out: &mut impl Successors<(), S::State>) {
        self.predecessors(state, out);
    }
}
