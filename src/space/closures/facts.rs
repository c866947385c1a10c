//! The trait that each stated fact gives a closure space.

use std::hash::Hash;

use super::calls::{Given, Unstated};
use super::moves::PricesMoves;
use super::space::ClosureSpace;
use crate::space::adapters::ViaUndirected;
use crate::space::code::Code;
use crate::space::facts::{
    Dominance, Packed, Ranked, Reversible, SearchSpace, Symmetric, Undirected, Weighted,
};
use crate::space::successors::Successors;

/// What [`ranked`](ClosureSpace::ranked) was given.
#[derive(Clone, Copy, Debug)]
pub struct Ranks<F, U> {
    count: u64,
    rank: F,
    unrank: U,
    are_all_used: bool,
}

impl<F, U> Ranks<F, U> {
    pub(super) fn new(count: u64, rank: F, unrank: U) -> Self {
        Self {
            count,
            rank,
            unrank,
            are_all_used: false,
        }
    }

    pub(super) fn use_all(&mut self) {
        self.are_all_used = true;
    }
}

/// What [`packed`](ClosureSpace::packed) was given.
#[derive(Clone, Debug)]
pub struct Codes<F, U> {
    identity: String,
    pack: F,
    unpack: U,
}

impl<F, U> Codes<F, U> {
    pub(super) fn new(identity: String, pack: F, unpack: U) -> Self {
        Self {
            identity,
            pack,
            unpack,
        }
    }
}

impl<M, R, K, P, G, H, D> Undirected for ClosureSpace<M, ViaUndirected, R, K, P, G, H, D> where
    Self: SearchSpace
{
}

impl<T, I, F, M, R, K, P, G, H, D> Reversible for ClosureSpace<M, Given<F>, R, K, P, G, H, D>
where
    Self: SearchSpace<State = T>,
    I: IntoIterator<Item = T>,
    F: Fn(&T) -> I,
{
    #[inline]
    fn predecessors(&self, state: &T, out: &mut impl Successors<(), T>) {
        for before in (self.back.0)(state) {
            out.push((), before);
        }
    }
}

/// What [`reversible_weighted`](ClosureSpace::reversible_weighted) was given.
#[derive(Clone, Copy, Debug)]
pub struct WeightedPredecessors<F>(pub(super) F);

impl<T, C, I, F, M, R, K, P, G, H, D> Reversible
    for ClosureSpace<M, WeightedPredecessors<F>, R, K, P, G, H, D>
where
    Self: SearchSpace<State = T>,
    I: IntoIterator<Item = (T, C)>,
    F: Fn(&T) -> I,
{
    fn predecessors(&self, state: &T, out: &mut impl Successors<(), T>) {
        for (before, _) in (self.back.0)(state) {
            out.push((), before);
        }
    }
}

/// What a space has stated of its predecessors, as [`Weighted::weighted_predecessors`] needs it.
pub trait BackwardCosts<T, C> {
    fn push_all(&self, _state: &T, _out: &mut impl Successors<C, T>) -> bool {
        false
    }
}

impl<T, C> BackwardCosts<T, C> for Unstated {}
impl<T, C> BackwardCosts<T, C> for ViaUndirected {}
impl<T, C, F> BackwardCosts<T, C> for Given<F> {}

impl<T, C, I: IntoIterator<Item = (T, C)>, F: Fn(&T) -> I> BackwardCosts<T, C>
    for WeightedPredecessors<F>
{
    #[inline]
    fn push_all(&self, state: &T, out: &mut impl Successors<C, T>) -> bool {
        (self.0)(state)
            .into_iter()
            .for_each(|(before, cost)| out.push(cost, before));
        true
    }
}

impl<M, B, R, K, P, G, H, D> Weighted for ClosureSpace<M, B, R, K, P, G, H, D>
where
    Self: SearchSpace<State = M::State, Action = M::Action>,
    M: PricesMoves,
    B: BackwardCosts<M::State, M::Cost>,
{
    type Cost = M::Cost;

    const ACTION_OF_COST: Option<fn(M::Cost) -> M::Action> = M::ACTION_OF_COST;

    #[inline]
    fn cost(&self, _: &M::State, action: &M::Action, _: &M::State) -> M::Cost {
        M::cost_of(action)
    }

    #[inline]
    fn weighted_predecessors(
        &self,
        state: &M::State,
        out: &mut impl Successors<M::Cost, M::State>,
    ) -> bool {
        self.back.push_all(state, out)
    }
}

impl<T, F, U, M, B, K, P, G, H, D> Ranked for ClosureSpace<M, B, Ranks<F, U>, K, P, G, H, D>
where
    Self: SearchSpace<State = T>,
    F: Fn(&T) -> u64,
    U: Fn(u64) -> T,
{
    fn rank_count(&self) -> u64 {
        self.ranks.count
    }

    #[inline(always)]
    fn rank(&self, state: &T) -> u64 {
        (self.ranks.rank)(state)
    }

    #[inline]
    fn unrank(&self, rank: u64) -> T {
        (self.ranks.unrank)(rank)
    }

    fn every_rank_is_a_state(&self) -> bool {
        self.ranks.are_all_used
    }
}

impl<T, F, M, B, R, P, G, H, D> Symmetric for ClosureSpace<M, B, R, Given<F>, P, G, H, D>
where
    Self: SearchSpace<State = T>,
    F: Fn(&T) -> T,
{
    #[inline]
    fn canonical(&self, state: &T) -> T {
        (self.canonical.0)(state)
    }
}

impl<T, C, F, U, M, B, R, K, G, H, D> Packed for ClosureSpace<M, B, R, K, Codes<F, U>, G, H, D>
where
    Self: SearchSpace<State = T>,
    C: Code,
    F: Fn(&T) -> C,
    U: Fn(C) -> T,
{
    type Code = C;

    fn identity(&self) -> String {
        self.codes.identity.clone()
    }

    #[inline(always)]
    fn pack(&self, state: &T) -> C {
        (self.codes.pack)(state)
    }

    #[inline]
    fn unpack(&self, code: C) -> T {
        (self.codes.unpack)(code)
    }
}

/// What [`dominance`](ClosureSpace::dominance) was given.
#[derive(Clone, Copy, Debug)]
pub struct DominanceRule<F, U> {
    pub(super) key: F,
    pub(super) dominates: U,
}

impl<T, Y, F, U, M, B, R, K, P, G, H> Dominance
    for ClosureSpace<M, B, R, K, P, G, H, DominanceRule<F, U>>
where
    Self: SearchSpace<State = T>,
    Y: Eq + Hash,
    F: Fn(&T) -> Y,
    U: Fn(&T, &T) -> bool,
{
    type Key = Y;

    #[inline]
    fn key(&self, state: &T) -> Y {
        (self.dominance.key)(state)
    }

    #[inline]
    fn dominates(&self, a: &T, b: &T) -> bool {
        (self.dominance.dominates)(a, b)
    }
}
