//! The direction in which a weighted search follows the edges.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{PoisonError, RwLock};

use smallvec::SmallVec;

use crate::error::Error;
use crate::search::engine::{EveryState, OnePerClass, Undominated};
use crate::search::repeat::moves_changed;
use crate::space::{
    Cost, Dominance, Predecessors, SearchSpace, Symmetric, Visitor, Weighted, add_cost,
    count_successors, visit,
};
use crate::store::heap::heap_of;
use crate::store::{Hashing, MemoryBudget};

/// The edge costs of a state with more moves than this are cached.
const MANY_MOVES: usize = 256;

pub trait Direction<S: Weighted> {
    /// The treatment of symmetry and dominance.
    type Classing: Classing<S>;

    /// Shows `each` the cost of every move from `state`, and where it leads.
    fn each_edge(
        &self,
        space: &S,
        state: &S::State,
        each: impl FnMut(S::Cost, Cow<'_, S::State>),
    ) -> Result<(), Error>;
}

/// Which states a search keeps, in a way that suits the space: [`EveryState`], [`OnePerClass`] or
/// [`Undominated`].
pub trait Classing<S: SearchSpace> {
    /// The state that a search keeps for `state`.
    #[doc(hidden)]
    #[inline]
    fn kept_for<'s>(_space: &S, state: Cow<'s, S::State>) -> Cow<'s, S::State> {
        state
    }

    /// These three are as in `Problem`.
    #[doc(hidden)]
    fn dominance_hash(_space: &S, _state: &S::State, _hashing: &Hashing<impl BuildHasher>) -> u64 {
        0
    }

    #[doc(hidden)]
    fn have_same_key(_space: &S, _a: &S::State, _b: &S::State) -> bool {
        false
    }

    #[doc(hidden)]
    fn dominates(_space: &S, _a: &S::State, _b: &S::State) -> bool {
        false
    }
}

impl<S: SearchSpace> Classing<S> for EveryState {}

impl<S: Dominance> Classing<S> for Undominated {
    fn dominance_hash(space: &S, state: &S::State, hashing: &Hashing<impl BuildHasher>) -> u64 {
        hashing.key(&space.key(state))
    }

    fn have_same_key(space: &S, a: &S::State, b: &S::State) -> bool {
        space.key(a) == space.key(b)
    }

    fn dominates(space: &S, a: &S::State, b: &S::State) -> bool {
        space.dominates(a, b)
    }
}

impl<S: Symmetric> Classing<S> for OnePerClass {
    #[inline(always)]
    fn kept_for<'s>(space: &S, state: Cow<'s, S::State>) -> Cow<'s, S::State> {
        Cow::Owned(space.canonical(&state))
    }
}

/// Follows moves in their own direction, to the states that `Y` keeps.
#[derive(Debug)]
pub struct Forwards<Y = EveryState>(PhantomData<fn(Y)>);

pub const FORWARDS: Forwards = Forwards::new();

impl<Y> Forwards<Y> {
    pub(super) const fn new() -> Self {
        Self(PhantomData)
    }
}

impl<S: Weighted, Y: Classing<S>> Direction<S> for Forwards<Y> {
    type Classing = Y;

    #[inline(always)]
    fn each_edge(
        &self,
        space: &S,
        from: &S::State,
        mut each: impl FnMut(S::Cost, Cow<'_, S::State>),
    ) -> Result<(), Error> {
        visit(
            space,
            from,
            #[inline(always)]
            move |action, to| each(space.cost(from, &action, &to), Y::kept_for(space, to)),
        )
    }
}

/// Follows reversed edges, each at the cost of its own direction. Unless the space has
/// `weighted_predecessors`, it expands each predecessor to find that cost.
#[expect(missing_debug_implementations)]
pub struct Backwards<'a, T, C, Via> {
    /// The cheapest move from each state of high degree to each of its successors. Expanding such a
    /// state for each of them would take quadratic time.
    cache: RwLock<HashMap<T, HashMap<T, C>>>,
    cache_bytes: AtomicU64,
    has_repeated: AtomicBool,
    memory: &'a MemoryBudget,
    via: PhantomData<fn(Via)>,
}

impl<'a, T, C, Via> Backwards<'a, T, C, Via> {
    pub(super) fn new(memory: &'a MemoryBudget) -> Self {
        Self {
            cache: RwLock::default(),
            cache_bytes: AtomicU64::new(0),
            has_repeated: AtomicBool::new(false),
            memory,
            via: PhantomData,
        }
    }

    /// Notes the `count` moves of `from`, if the memory limit allows.
    fn remember<S: Weighted<State = T, Cost = C>>(
        &self,
        space: &S,
        from: &T,
        count: usize,
    ) -> Result<(), Error>
    where
        T: Clone + Eq + Hash,
        C: Cost,
    {
        // A hash map has up to 2.3 slots for each entry.
        let each = 3 * (size_of::<(T, C)>() as u64 + 1) + heap_of(space, from, self.memory);
        let bytes = each * count as u64;
        let mut moves = HashMap::new();
        if bytes > self.memory.room() / 4 || moves.try_reserve(count).is_err() {
            return Ok(());
        }
        self.memory.charge(bytes)?;
        self.cache_bytes.fetch_add(bytes, Relaxed);
        let mut outcome = Ok(());
        FORWARDS.each_edge(space, from, |cost, to| {
            if let Err(error) = add_cost(C::no_cost(), cost) {
                outcome = Err(error);
            }
            let least = moves.entry(to.into_owned()).or_insert(cost);
            if cost < *least {
                *least = cost;
            }
        })?;
        // A bad cost is an error only once the search comes to its move.
        if outcome.is_ok() {
            let mut cache = self.cache.write().unwrap_or_else(PoisonError::into_inner);
            cache.insert(from.clone(), moves);
        }
        Ok(())
    }
}

impl<S: Weighted + Predecessors<Via>, Via> Direction<S> for Backwards<'_, S::State, S::Cost, Via> {
    type Classing = EveryState;

    fn each_edge(
        &self,
        space: &S,
        to: &S::State,
        mut each: impl FnMut(S::Cost, Cow<'_, S::State>),
    ) -> Result<(), Error> {
        let mut out = Visitor::new(&mut each);
        let has_costs = space.weighted_predecessors(to, &mut out);
        out.finish()?;
        if has_costs {
            return Ok(());
        }
        let mut predecessors = SmallVec::<[S::State; 16]>::new();
        let mut out =
            Visitor::new(|_, from: Cow<'_, S::State>| predecessors.push(from.into_owned()));
        space.list_predecessors(to, &mut out);
        out.finish()?;
        for from in &predecessors {
            if self.cache_bytes.load(Relaxed) > 0 {
                let cache = self.cache.read().unwrap_or_else(PoisonError::into_inner);
                if let Some(moves) = cache.get(from) {
                    if let Some(&cost) = moves.get(to) {
                        each(cost, Cow::Borrowed(from));
                    }
                    continue;
                }
            }
            let mut count = 0;
            FORWARDS.each_edge(space, from, |cost, next| {
                count += 1;
                if *next == *to {
                    each(cost, Cow::Borrowed(from));
                }
            })?;
            // A closure that remembers would lose edges here, so one expansion is repeated.
            if count > 0 && !self.has_repeated.load(Relaxed) {
                self.has_repeated.store(true, Relaxed);
                if count_successors(space, from)? != count {
                    return Err(moves_changed());
                }
            }
            if count > MANY_MOVES {
                self.remember(space, from, count)?;
            }
        }
        Ok(())
    }
}

impl<T, C, Via> Drop for Backwards<'_, T, C, Via> {
    fn drop(&mut self) {
        self.memory.release(*self.cache_bytes.get_mut());
    }
}
