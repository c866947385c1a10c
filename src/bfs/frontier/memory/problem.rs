//! The user's space and goal behind a trait object. Only this file and the loops that it calls are
//! compiled for each space. The rest of a search in memory is compiled once for each type of state.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::mem::needs_drop;

use crate::error::Error;
use crate::search::goal::Goal;
use crate::search::job::Job;
use crate::search::rules::Rules;
use crate::space::{SearchSpace, Successors};
use crate::store::fused::Run;
use crate::store::heap::heap_of;
use crate::store::{Batch, Hashing, MemoryBudget, Thresholds, VisitedSet};

/// What a search knows of its problem without a call.
#[derive(Clone, Copy, Debug)]
pub struct Facts {
    /// Whether `expand_fused` may be used.
    pub is_plain: bool,
    pub is_undirected: bool,
    pub has_goal: bool,
    pub thresholds: &'static Thresholds,
}

/// A space and a goal, for states of the type `T` that are hashed by `H`.
pub trait BfsProblem<T: Clone, H> {
    fn facts(&self) -> Facts;

    /// Expands a run of states, and stores each new successor as the space pushes it.
    fn expand_fused(
        &self,
        store: &mut VisitedSet<T>,
        hashing: &Hashing<H>,
        run: &mut Run<'_, T>,
    ) -> Result<(), Error>;

    /// Fills `batch` from the first few of `states`, and returns how many those were.
    fn expand_batch(
        &self,
        states: &[T],
        batch: &mut Batch<T>,
        memory: &MemoryBudget,
    ) -> Result<usize, Error>;

    /// The position of the first goal among `states`.
    fn first_goal(&self, states: &[T]) -> Option<usize>;

    /// The number of ranks, if the search is dense.
    fn rank_count(&self) -> Option<u64>;

    /// The rank of `state`, if the search is dense.
    fn rank(&self, state: &T) -> Option<u64>;

    /// Gives each candidate its rank, if the search is dense.
    fn rank_keys(&self, batch: &mut Batch<T>, rank_count: u64) -> Result<(), Error>;

    /// The state that the search keeps for `state`.
    fn kept_for<'s>(&self, state: &'s T) -> Cow<'s, T>;

    /// The heap that a stored state owns.
    fn heap_of(&self, state: &T) -> u64;
}

#[derive(Debug)]
pub struct SpaceAndGoal<'a, S: SearchSpace, G> {
    pub rules: &'a Rules<S>,
    pub space: &'a S,
    pub goal: &'a G,
    pub memory: &'a MemoryBudget,
}

impl<'a, S: SearchSpace, G> SpaceAndGoal<'a, S, G> {
    pub fn of<P>(rules: &'a Rules<S>, job: &Job<'a, '_, S, G, P>) -> Self {
        let Job { space, goal, .. } = *job;
        let memory = job.monitor.memory;
        Self {
            rules,
            space,
            goal,
            memory,
        }
    }
}

impl<S: SearchSpace, G: Goal<S>, H: BuildHasher> BfsProblem<S::State, H>
    for SpaceAndGoal<'_, S, G>
{
    fn facts(&self) -> Facts {
        Facts {
            is_plain: self.rules.is_plain,
            is_undirected: self.rules.undirected,
            has_goal: !G::NEVER,
            thresholds: self.rules.thresholds,
        }
    }

    fn expand_fused(
        &self,
        store: &mut VisitedSet<S::State>,
        hashing: &Hashing<H>,
        run: &mut Run<'_, S::State>,
    ) -> Result<(), Error> {
        let Self { space, goal, .. } = *self;
        let first_goal = move |states: &[S::State]| goal.first_among(space, states);
        match self.rules.ranks {
            None => store.expand_hashed(space, hashing, run, first_goal),
            Some(ranks) => (ranks.expand_fused)(space, store, run, &first_goal),
        }
    }

    fn expand_batch(
        &self,
        states: &[S::State],
        batch: &mut Batch<S::State>,
        memory: &MemoryBudget,
    ) -> Result<usize, Error> {
        let Self { space, goal, .. } = *self;
        // As a constant, this spares other goals a second copy of the space's code.
        if const { G::CHECKS_CLASSES }
            && let Some(canonical) = self.rules.canonical
        {
            let heap_of = |state: &S::State| heap_of(space, state, memory);
            return batch.fill_weighing(states, memory, heap_of, |state, out| {
                let mut outcome = Ok(());
                let to_class = |_, next| {
                    let class = canonical(space, &next);
                    if outcome.is_ok() {
                        outcome = goal.check_class(&next, &class);
                    }
                    ((), class)
                };
                space.successors(state, &mut out.map(to_class));
                out.require(outcome);
            });
        }
        (self.rules.expand)(space, states, batch, memory)
    }

    fn first_goal(&self, states: &[S::State]) -> Option<usize> {
        self.goal.first_among(self.space, states)
    }

    fn rank_count(&self) -> Option<u64> {
        self.rules.rank_count(self.space)
    }

    fn rank(&self, state: &S::State) -> Option<u64> {
        self.rules.rank(self.space, state)
    }

    fn rank_keys(&self, batch: &mut Batch<S::State>, rank_count: u64) -> Result<(), Error> {
        self.rules.rank_keys(self.space, batch, rank_count)
    }

    fn kept_for<'s>(&self, state: &'s S::State) -> Cow<'s, S::State> {
        self.rules.kept_for(self.space, state)
    }

    fn heap_of(&self, state: &S::State) -> u64 {
        heap_of(self.space, state, self.memory)
    }
}

impl<T: Clone, H> dyn BfsProblem<T, H> + '_ {
    /// Like `heap_of`, with no call for a state that needs no drop.
    pub fn heap(&self, state: &T) -> u64 {
        if needs_drop::<T>() {
            self.heap_of(state)
        } else {
            0
        }
    }
}
