//! The states that a depth-first search has visited.

use std::hash::{BuildHasher, Hash};

use crate::error::Error;
use crate::search::monitor::{Monitor, state_limit};
use crate::space::SearchSpace;
use crate::store::hashing::check_rank;
use crate::store::heap::heap_of;
use crate::store::{Demand, Hashing, VisitedSet};

/// A walk adds one state at a time, and has no queue.
pub const ONE_STATE: Demand = Demand { more: 1, width: 1 };

/// How states are looked up: by rank, or by hash.
#[derive(Debug)]
pub struct Keying<S: SearchSpace, H> {
    /// The space's `rank_count` and `rank`, if the search is dense.
    #[expect(clippy::type_complexity)]
    pub ranks: Option<(fn(&S) -> u64, fn(&S, &S::State) -> u64)>,
    pub hashing: Hashing<H>,
}

impl<S: SearchSpace, H> Keying<S, H> {
    pub fn rank_count(&self, space: &S) -> Option<u64> {
        self.ranks.map(|(count, _)| count(space))
    }

    pub fn rank(&self, space: &S, state: &S::State) -> Option<u64> {
        self.ranks.map(|(_, rank)| rank(space, state))
    }
}

/// Tells a question whether it has visited a state.
pub struct VisitedStates<'a, S: SearchSpace, H> {
    pub space: &'a S,
    pub keying: &'a Keying<S, H>,
    pub seen: &'a mut VisitedSet<S::State>,
    pub is_forgetful: bool,
}

impl<S: SearchSpace, H: BuildHasher> VisitedStates<'_, S, H> {
    /// Counts `state` as found, unless it is known. Says whether it was new.
    #[inline(always)]
    pub fn admit(&mut self, state: &S::State, monitor: &mut Monitor<'_>) -> Result<bool, Error> {
        if self.is_forgetful {
            monitor.admit(0)?;
            return Ok(true);
        }
        let Self { space, keying, .. } = *self;
        // A store stays empty until it has been begun, and beginning it again does no harm.
        if self.seen.len() == 0 {
            self.seen.begin(keying.rank_count(space), monitor.memory)?;
        }
        let rank = keying.rank(space, state);
        let memory = monitor.memory;
        let heap_of = |state: &S::State| heap_of(space, state, memory);
        remember(self.seen, state, rank, &keying.hashing, &heap_of, monitor)
    }
}

/// Stores `state` and counts it as found, unless it is known. Says whether it was new.
#[inline(never)]
fn remember<T: Clone + Eq + Hash>(
    seen: &mut VisitedSet<T>,
    state: &T,
    rank: Option<u64>,
    hashing: &Hashing<impl BuildHasher>,
    heap_of: &dyn Fn(&T) -> u64,
    monitor: &mut Monitor<'_>,
) -> Result<bool, Error> {
    seen.make_room(ONE_STATE, hashing, monitor.budget())?;
    let key = match rank {
        Some(rank) => check_rank(rank, seen.rank_count())?,
        None => seen.key(state, hashing),
    };
    if monitor.states_left() == 0 && !seen.contains(key, state) {
        return Err(state_limit(monitor.most_states));
    }
    let is_new = seen.insert(key, state, heap_of, monitor.memory)?;
    monitor.stats.found += u64::from(is_new);
    Ok(is_new)
}
