//! The traits that users implement and call, and the names that the library must leave to them.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Arc;

use statesearch::engines::*;
use statesearch::*;

use crate::any;

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Has only the required items, and the space, its actions and its states have no other trait.
struct Least<T, A, C>(PhantomData<(T, A, C)>);

impl<T: Clone + Eq + Hash, A, C> SearchSpace for Least<T, A, C> {
    type State = T;
    type Action = A;

    fn successors(&self, _: &T, _: &mut impl Successors<A, T>) {}

    fn is_goal(&self, _: &T) -> bool {
        any()
    }
}

impl<T: Clone + Eq + Hash, A, C> Ranked for Least<T, A, C> {
    fn rank_count(&self) -> u64 {
        any()
    }

    fn rank(&self, _: &T) -> u64 {
        any()
    }

    fn unrank(&self, _: u64) -> T {
        any()
    }
}

impl<T: Clone + Eq + Hash, A, C> Undirected for Least<T, A, C> {}

impl<T: Clone + Eq + Hash, A, C> Reversible for Least<T, A, C> {
    fn predecessors(&self, _: &T, _: &mut impl Successors<(), T>) {}
}

impl<T: Clone + Eq + Hash, A, C> Symmetric for Least<T, A, C> {
    fn canonical(&self, _: &T) -> T {
        any()
    }
}

impl<T: Clone + Eq + Hash, A, C> Pruned for Least<T, A, C> {
    fn move_number(&self, _: &A) -> u32 {
        any()
    }

    fn may_follow(&self, _: u32, _: u32) -> bool {
        any()
    }
}

impl<T: Clone + Eq + Hash, A, C: Cost> Weighted for Least<T, A, C> {
    type Cost = C;

    fn cost(&self, _: &T, _: &A, _: &T) -> C {
        any()
    }
}

impl<T: Clone + Eq + Hash, A, C: Code> Packed for Least<T, A, C> {
    type Code = C;

    fn identity(&self) -> String {
        any()
    }

    fn pack(&self, _: &T) -> C {
        any()
    }

    fn unpack(&self, _: C) -> T {
        any()
    }
}

impl<T, A, C> Successors<A, T> for Least<T, A, C> {
    fn push(&mut self, _: A, _: T) {}

    fn push_ref(&mut self, _: A, _: &T) {}

    fn fail(&mut self, _: impl Into<Failure>) {}
}

/// Users may implement the traits for these two wrappers, so the library cannot.
macro_rules! own_wrapper {
    ($wrapper:ty) => {
        impl SearchSpace for $wrapper {
            type State = u8;
            type Action = ();

            fn successors(&self, _: &u8, _: &mut impl Successors<(), u8>) {}

            fn is_goal(&self, _: &u8) -> bool {
                any()
            }
        }

        impl Successors<(), u8> for $wrapper {
            fn push(&mut self, (): (), _: u8) {}

            fn push_ref(&mut self, (): (), _: &u8) {}

            fn fail(&mut self, _: impl Into<Failure>) {}
        }
    };
}

own_wrapper!(Box<Least<u8, (), u8>>);
own_wrapper!(&mut Least<u8, (), u8>);

fn provided_methods<S: Ranked + ?Sized>(space: &S, state: &S::State) {
    let _: bool = space.has_goal();
    let _: usize = space.heap_bytes(state);
    let _: bool = space.every_rank_is_a_state();
}

fn provided_methods_of_successors<A, S, B, T: Clone, E: Into<Failure>>(
    out: &mut (impl Successors<A, S> + ?Sized),
    result: Result<B, E>,
    convert: impl FnMut(B, T) -> (A, S),
    keep: impl FnMut(&A, &S) -> bool,
) {
    fn receives<A, S>(_: impl Successors<A, S>) {}
    let _: Option<B> = out.ok::<B, E>(result);
    receives::<B, T>(out.map::<B, T>(convert));
    receives::<A, S>(out.filter(keep));
}

fn moves<S: SearchSpace>(space: &S, state: &S::State) -> Result<Vec<(S::Action, S::State)>, Error> {
    list_moves::<S>(space, state)
}

implements!([S: SearchSpace] S::State: Clone + Eq + Hash);
implements!([S: Weighted] S::Cost: Cost);
implements!([S: Packed] S::Code: Code);
implements!([S: Undirected] S: Predecessors<ViaUndirected>);
implements!([S: Reversible] S: Predecessors<ViaReversible>);
implements!([C: Cost] C: Copy + PartialOrd + Debug + Display + Send + Sync);
implements!([C: Code] C: Copy + Ord + Hash + Debug + Send + Sync + 'static);
implements!([const N: usize] [u8; N]: Code);

macro_rules! are {
    ($trait:ident: $($type:ty),+) => {
        $(implements!([] $type: $trait);)+
    };
}

are!(Cost: u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f32, f64);
are!(Code: u8, u16, u32, u64, u128);

fn wrappers_keep_the_types<S: Weighted + Packed>(space: &S) {
    fn same<S: Packed, W: Packed<State = S::State, Action = S::Action, Code = S::Code>>(_: W) {}
    fn pays<C>(_: impl Weighted<Cost = C>) {}
    same::<S, _>(space);
    same::<S, _>(UnitCost(space));
    pays::<S::Cost>(space);
    let _: &S = UnitCost(space).0;
}

macro_rules! wrappers_keep {
    ($($fact:ident),+) => {$(
        implements!([S: $fact] &S: $fact);
        implements!([S: $fact] UnitCost<S>: $fact);
    )+};
}

wrappers_keep!(
    SearchSpace,
    Ranked,
    Undirected,
    Reversible,
    Symmetric,
    Pruned,
    Packed
);
implements!([S: Weighted] &S: Weighted);
implements!([S: SearchSpace] UnitCost<S>: Weighted<Cost = u32>);
implements!([S: Clone] UnitCost<S>: Clone);
implements!([S: Copy] UnitCost<S>: Copy);
implements!([S: Debug] UnitCost<S>: Debug);
implements!([S: Default] UnitCost<S>: Default);

fn closure<T: Clone + Eq + Hash, I: IntoIterator<Item = T>, F: FnMut(&T) -> I>(
    successors: F,
) -> impl SearchSpace<State = T, Action = ()> {
    let space: FnSpace<T, F> = from_fn::<T, I, F>(successors);
    space
}

fn weighted_closure<T, C, I, F>(successors: F) -> impl Weighted<State = T, Action = C, Cost = C>
where
    T: Clone + Eq + Hash,
    C: Cost,
    I: IntoIterator<Item = (T, C)>,
    F: FnMut(&T) -> I,
{
    let space: WeightedFnSpace<T, F> = from_weighted_fn::<T, C, I, F>(successors);
    space
}

fn any_label_makes_a_space<T, L, I, F>(space: WeightedFnSpace<T, F>) -> impl SearchSpace<Action = L>
where
    T: Clone + Eq + Hash,
    I: IntoIterator<Item = (T, L)>,
    F: FnMut(&T) -> I,
{
    space
}

implements!([T, F] FnSpace<T, F>: Debug);
implements!([T, F] WeightedFnSpace<T, F>: Debug);
implements!([T: Clone, F: Clone] FnSpace<T, F>: Clone);
implements!([T: Clone, F: Clone] WeightedFnSpace<T, F>: Clone);

/// What only the user's own methods return.
struct Own;

/// If `Arc` or `Rc` had the library's traits, these calls would find the traits' methods first.
macro_rules! own_methods {
    ($($method:ident),+) => {
        impl Least<u8, (), u8> {
            $(fn $method(&self) -> Own {
                Own
            })+
        }

        fn own_methods_are_not_hidden(arc: Arc<Least<u8, (), u8>>, rc: Rc<Least<u8, (), u8>>) {
            $(
                let Own = arc.$method();
                let Own = rc.$method();
            )+
        }
    };
}

own_methods! {
    successors, is_goal, has_goal, heap_bytes, rank_count, rank, unrank, every_rank_is_a_state,
    predecessors, canonical, cost, identity, pack, unpack, move_number, may_follow
}

/// Generic code sees the items of the hidden supertraits of `Cost` and `Code`. One with a common
/// name would make a call to the user's own trait ambiguous.
macro_rules! own_items {
    ($($constant:ident),+; $($function:ident),+) => {
        trait Numeric {
            $(const $constant: Own;)+
            $(fn $function(&self) -> Own;)+
        }

        fn own_items_are_not_ambiguous<C: Cost + Code + Numeric>(number: C) {
            $(let Own = C::$constant;)+
            $(let Own = C::$function(&number);)+
        }
    };
}

own_items! {
    ZERO, ONE, MIN, MAX, BITS, BYTES, INFINITY, EPSILON;
    zero, one, is_zero, min_value, max_value, default, add, sub, checked_add, saturating_add,
    to_f64, as_f64, to_u64, as_u64, to_usize, to_bits, from_bits, to_bytes, from_bytes, as_bytes
}
