//! The types of closure spaces, as a user's struct names them.

use std::cell::RefCell;
use std::fmt::Debug;
use std::hash::Hash;

use statesearch::closures::*;
use statesearch::engines::ViaUndirected;
use statesearch::*;

use crate::any;

fn aliases<T, F>() {
    let _: ClosureSpace<Moves<T, RefCell<F>>> = any::<FnSpace<T, F>>();
    let _: ClosureSpace<WeightedMoves<T, RefCell<F>>> = any::<WeightedFnSpace<T, F>>();
    let _: ClosureSpace<Moves<T, Given<F>>> = any::<SyncFnSpace<T, F>>();
    let _: ClosureSpace<WeightedMoves<T, Given<F>>> = any::<WeightedSyncFnSpace<T, F>>();
}

fn sync_closure<T: Clone + Eq + Hash, I: IntoIterator<Item = T>, F: Fn(&T) -> I + Sync>(
    successors: F,
) -> impl SearchSpace<State = T, Action = ()> + Sync {
    let space: SyncFnSpace<T, F> = from_sync_fn::<T, I, F>(successors);
    space
}

fn weighted_sync_closure<T, C, I, F>(
    successors: F,
) -> impl Weighted<State = T, Action = C, Cost = C> + Sync
where
    T: Clone + Eq + Hash,
    C: Cost,
    I: IntoIterator<Item = (T, C)>,
    F: Fn(&T) -> I + Sync,
{
    let space: WeightedSyncFnSpace<T, F> = from_weighted_sync_fn::<T, C, I, F>(successors);
    space
}

fn undirected<M: ListsMoves, R, K, P, G, H>(
    space: ClosureSpace<M, Unstated, R, K, P, G, H>,
) -> ClosureSpace<M, ViaUndirected, R, K, P, G, H> {
    space.undirected()
}

fn reversible<
    M: ListsMoves,
    R,
    K,
    P,
    G,
    H,
    I: IntoIterator<Item = M::State>,
    F: Fn(&M::State) -> I,
>(
    space: ClosureSpace<M, Unstated, R, K, P, G, H>,
) -> ClosureSpace<M, Given<F>, R, K, P, G, H> {
    space.reversible::<I, F>(any())
}

fn ranked<M: ListsMoves, B, K, P, G, H, F: Fn(&M::State) -> u64, U: Fn(u64) -> M::State>(
    space: ClosureSpace<M, B, Unstated, K, P, G, H>,
) -> ClosureSpace<M, B, Ranks<F, U>, K, P, G, H> {
    space.ranked::<F, U>(1_u64, any(), any())
}

fn using_every_rank<M, B, F, U, K, P, G, H>(
    space: ClosureSpace<M, B, Ranks<F, U>, K, P, G, H>,
) -> ClosureSpace<M, B, Ranks<F, U>, K, P, G, H> {
    space.using_every_rank()
}

fn symmetric<M: ListsMoves, B, R, P, G, H, F: Fn(&M::State) -> M::State>(
    space: ClosureSpace<M, B, R, Unstated, P, G, H>,
) -> ClosureSpace<M, B, R, Given<F>, P, G, H> {
    space.symmetric::<F>(any())
}

fn packed<M: ListsMoves, B, R, K, G, H, C: Code, F: Fn(&M::State) -> C, U: Fn(C) -> M::State>(
    space: ClosureSpace<M, B, R, K, Unstated, G, H>,
    identity: impl Into<String>,
) -> ClosureSpace<M, B, R, K, Codes<F, U>, G, H> {
    space.packed::<C, F, U>(identity, any(), any())
}

fn with_goal<M: ListsMoves, B, R, K, P, H, F: Fn(&M::State) -> bool>(
    space: ClosureSpace<M, B, R, K, P, Unstated, H>,
) -> ClosureSpace<M, B, R, K, P, Given<F>, H> {
    space.with_goal::<F>(any())
}

fn with_heap_bytes<M: ListsMoves, B, R, K, P, G, F: Fn(&M::State) -> usize>(
    space: ClosureSpace<M, B, R, K, P, G, Unstated>,
) -> ClosureSpace<M, B, R, K, P, G, Given<F>> {
    space.with_heap_bytes::<F>(any())
}

// Each stated fact gives its trait, whatever the other facts are.
satisfies!([M: ListsMoves, B, R, K, P]
    ClosureSpace<M, B, R, K, P>: SearchSpace<State = M::State, Action = M::Action>);
implements!([M: ListsMoves, B, R, K, P, G: Fn(&M::State) -> bool, H: Fn(&M::State) -> usize]
    ClosureSpace<M, B, R, K, P, Given<G>, Given<H>>: SearchSpace);
implements!([M: ListsMoves, R, K, P] ClosureSpace<M, ViaUndirected, R, K, P>: Undirected);
implements!([M: ListsMoves, R, K, P, I: IntoIterator<Item = M::State>, F: Fn(&M::State) -> I]
    ClosureSpace<M, Given<F>, R, K, P>: Reversible);
implements!([M: ListsMoves, B, K, P, F: Fn(&M::State) -> u64, U: Fn(u64) -> M::State]
    ClosureSpace<M, B, Ranks<F, U>, K, P>: Ranked);
implements!([M: ListsMoves, B, R, P, F: Fn(&M::State) -> M::State]
    ClosureSpace<M, B, R, Given<F>, P>: Symmetric);
satisfies!([M: ListsMoves, B, R, K, C: Code, F: Fn(&M::State) -> C, U: Fn(C) -> M::State]
    ClosureSpace<M, B, R, K, Codes<F, U>>: Packed<Code = C>);
satisfies!([T: Clone + Eq + Hash, C: Cost, I: IntoIterator<Item = (T, C)>, F: Fn(&T) -> I, B, R, K, P]
    ClosureSpace<WeightedMoves<T, Given<F>>, B, R, K, P>: Weighted<Cost = C>);

implements!([M: ListsMoves] M::State: Clone + Eq + Hash);
implements!([M: Debug, B, R, K, P, G, H] ClosureSpace<M, B, R, K, P, G, H>: Debug);
implements!([M: Clone, B: Clone, R: Clone, K: Clone, P: Clone, G: Clone, H: Clone]
    ClosureSpace<M, B, R, K, P, G, H>: Clone);
implements!([T, F] (Moves<T, F>, WeightedMoves<T, F>): Debug);
implements!([T: Clone, F: Clone] (Moves<T, F>, WeightedMoves<T, F>): Clone);
implements!([] Unstated: Copy + Debug);
implements!([F: Clone, U: Clone] (Given<F>, Ranks<F, U>, Codes<F, U>): Clone);
implements!([F: Copy, U: Copy] (Given<F>, Ranks<F, U>): Copy);
implements!([F: Debug, U: Debug] (Given<F>, Ranks<F, U>, Codes<F, U>): Debug);
