//! The trait that each stated fact gives a closure space.

use std::hash::Hash;

use super::calls::Given;
use super::moves::PricesMoves;
use super::space::{ClosureSpace, ListsMoves};
use crate::space::adapters::ViaUndirected;
use crate::space::code::Code;
use crate::space::facts::{
    Dominance, Packed, Ranked, Reversible, SearchSpace, Symmetric, Undirected, Weighted,
};
use crate::space::successors::Successors;

/// What [`ranked`](ClosureSpace::ranked) was given.
#[derive(Clone, Copy, Debug)]
pub struct Ranks<F, U> {
    pub(super) count: u64,
    pub(super) rank: F,
    pub(super) unrank: U,
    pub(super) are_all_used: bool,
}

/// What [`packed`](ClosureSpace::packed) was given.
#[derive(Clone, Debug)]
pub struct Codes<F, U> {
    pub(super) identity: String,
    pub(super) pack: F,
    pub(super) unpack: U,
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

/// Moves, and what [`reversible_weighted`](ClosureSpace::reversible_weighted) was given.
#[derive(Clone, Copy, Debug)]
pub struct WeightedPredecessors<M, F>(pub(super) M, pub(super) F);

/// Says that a space's predecessors are kept with its moves.
#[derive(Clone, Copy, Debug)]
pub struct WithMoves;

impl<M: ListsMoves, F> ListsMoves for WeightedPredecessors<M, F> {
    type State = M::State;
    type Action = M::Action;

    #[inline]
    fn list(&self, state: &M::State, out: &mut impl Successors<M::Action, M::State>) {
        self.0.list(state, out);
    }
}

impl<M, I, F> PricesMoves for WeightedPredecessors<M, F>
where
    M: PricesMoves,
    I: IntoIterator<Item = (M::State, M::Cost)>,
    F: Fn(&M::State) -> I,
{
    type Cost = M::Cost;

    const ACTION_OF_COST: Option<fn(M::Cost) -> M::Action> = M::ACTION_OF_COST;

    #[inline]
    fn cost_of(action: &M::Action) -> M::Cost {
        M::cost_of(action)
    }

    #[inline]
    fn list_back(&self, state: &M::State, out: &mut impl Successors<M::Cost, M::State>) -> bool {
        let predecessors = (self.1)(state).into_iter();
        predecessors.for_each(|(before, cost)| out.push(cost, before));
        true
    }
}

impl<T, C, I, F, M, R, K, P, G, H, D> Reversible
    for ClosureSpace<WeightedPredecessors<M, F>, WithMoves, R, K, P, G, H, D>
where
    Self: SearchSpace<State = T>,
    I: IntoIterator<Item = (T, C)>,
    F: Fn(&T) -> I,
{
    fn predecessors(&self, state: &T, out: &mut impl Successors<(), T>) {
        for (before, _) in (self.moves.1)(state) {
            out.push((), before);
        }
    }
}

// Users then get the advice on `Weighted`, and not the name of a private trait.
#[diagnostic::do_not_recommend]
impl<M, B, R, K, P, G, H, D> Weighted for ClosureSpace<M, B, R, K, P, G, H, D>
where
    Self: SearchSpace<State = M::State, Action = M::Action>,
    M: PricesMoves,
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
        self.moves.list_back(state, out)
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
