//! The states that a depth-first search has been to.

use std::borrow::Borrow;
use std::hash::BuildHasher;

use crate::error::Error;
use crate::search::monitor::{MonitorWith, state_limit};
use crate::search::rules::Rules;
use crate::space::SearchSpace;
use crate::store::fused::heap_of;
use crate::store::hashing::check_rank;
use crate::store::{Budget, Demand, Hashing, Store};

/// A walk adds one state at a time, and has no queue.
const ONE_STATE: Demand = Demand { more: 1, width: 1 };

/// How states are looked up: by rank, or by hash.
#[derive(Debug)]
pub struct Keying<S: SearchSpace, H> {
    pub rules: Rules<S>,
    pub hashing: Hashing<H>,
}

impl<S: SearchSpace, H> Keying<S, H> {
    /// Forgets the states of `store`. `space` is that of their search, if it is known to be unchanged.
    #[inline]
    pub fn clear<N: Borrow<S::State>>(&self, store: &mut Store<S::State, N>, space: Option<&S>) {
        match self.rules.ranks.zip(space) {
            Some((ranks, space)) => store.clear(Some(&|state| (ranks.of_state)(space, state))),
            None => store.clear(None),
        }
    }
}

impl<S: SearchSpace, H: BuildHasher> Keying<S, H> {
    /// Makes room in `store` for `state`, and gives its key.
    #[inline(always)]
    pub fn prepare<N: Borrow<S::State>>(
        &self,
        store: &mut Store<S::State, N>,
        space: &S,
        state: &S::State,
        budget: Budget<'_>,
    ) -> Result<u64, Error> {
        // A store stays empty until it has been begun, and beginning it again does no harm.
        if store.len() == 0 {
            store.begin(self.rules.rank_count(space), budget.memory)?;
        }
        store.make_room(ONE_STATE, &self.hashing, budget)?;
        match self.rules.rank(space, state) {
            Some(rank) => check_rank(rank, store.rank_count()),
            None => Ok(store.key(state, &self.hashing)),
        }
    }
}

/// Tells a question whether it has been to a state.
pub struct Visited<'a, S: SearchSpace, H> {
    pub space: &'a S,
    pub keying: &'a Keying<S, H>,
    pub seen: &'a mut Store<S::State>,
    pub is_forgetful: bool,
}

impl<S: SearchSpace, H: BuildHasher> Visited<'_, S, H> {
    /// Counts `state` as found, unless it is known. Says whether it was new.
    #[inline(always)]
    pub fn admit<P>(
        &mut self,
        state: &S::State,
        monitor: &mut MonitorWith<'_, P>,
    ) -> Result<bool, Error> {
        if self.is_forgetful {
            monitor.admit(0)?;
            return Ok(true);
        }
        self.remember(state, monitor)
    }

    #[inline(never)]
    fn remember<P>(
        &mut self,
        state: &S::State,
        monitor: &mut MonitorWith<'_, P>,
    ) -> Result<bool, Error> {
        let space = self.space;
        let key = self
            .keying
            .prepare(self.seen, space, state, monitor.budget())?;
        if monitor.states_left() == 0 && !self.seen.contains(key, state) {
            return Err(state_limit(monitor.most_states));
        }
        let heap_of = |state: &S::State| heap_of(space, state);
        let is_new = self.seen.insert(key, state, heap_of, monitor.memory)?;
        monitor.stats.found += u64::from(is_new);
        Ok(is_new)
    }
}
