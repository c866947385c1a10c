//! The count of all paths, in a space with no cycles.

use std::hash::BuildHasher;

use super::counts::PathCounts;
use super::engine::Dfs;
use super::visited::{Keying, ONE_STATE};
use super::walk::{DfsVisitor, Visit};
use crate::error::Error;
use crate::search::goal::Goal;
use crate::search::monitor::Monitor;
use crate::search::query::{Query, Question};
use crate::space::SearchSpace;
use crate::stats::Stats;
use crate::store::heap::heap_of;
use crate::store::registry::{Keys, Slot};

/// All paths.
impl<S: SearchSpace, H: BuildHasher, G: Goal<S>, P: FnMut(&Stats)> Query<'_, Dfs<S, H>, G, P> {
    /// How many paths of any length lead from the starts to a goal. A path ends at its first goal, and
    /// parallel edges make different paths. Each state is expanded once, however many paths there are.
    ///
    /// ```
    /// use statesearch::{Dfs, from_fn};
    ///
    /// let streets = from_fn(|&(x, y): &(u8, u8)| {
    ///     [(x + 1, y), (x, y + 1)].into_iter().filter(|&(x, y)| x <= 20 && y <= 20)
    /// });
    /// assert_eq!(Dfs::new(streets).start((0, 0)).target((20, 20)).count_paths()?, 137_846_528_820);
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`ErrorKind::Cycle`](crate::ErrorKind::Cycle) if the search comes upon a cycle, even one that
    /// leads to no goal.
    /// [`ErrorKind::Overflow`](crate::ErrorKind::Overflow) if the count does not fit.
    /// Any other, if the search does not finish.
    pub fn count_paths(&mut self) -> Result<u128, Error> {
        self.ask(Question::AllPaths, |core, job| {
            core.ready(job)?;
            let mut counter = Counter {
                space: job.space,
                goal: job.goal,
                keying: &core.keying,
                counted: &mut core.work.counted,
                room: 0,
            };
            let walk = &mut core.work.walk;
            walk.run(job.space, job.starts, &mut counter, false, job.monitor)?;
            let total = core.work.counted.total;
            core.release(job);
            Ok(total)
        })
    }
}

struct Counter<'a, S: SearchSpace, H, G> {
    space: &'a S,
    goal: &'a G,
    keying: &'a Keying<S, H>,
    counted: &'a mut PathCounts<S::State>,
    /// How many more states the registry can take before it must make room.
    room: usize,
}

impl<S: SearchSpace, H: BuildHasher, G: Goal<S>> DfsVisitor<S::State> for Counter<'_, S, H, G> {
    #[inline]
    fn arrive(&mut self, state: &S::State, monitor: &mut Monitor<'_>) -> Result<Visit, Error> {
        let Self { space, keying, .. } = *self;
        let key_of = |state: &S::State| {
            let rank = keying.rank(space, state);
            rank.unwrap_or_else(|| keying.hashing.key(state))
        };
        let counts = &mut self.counted.counts;
        if self.room == 0 {
            // A registry stays empty until it has been begun, and beginning it again does no harm.
            if counts.records().is_empty() {
                counts.begin(keys(keying, space), monitor.budget())?;
            }
            self.room = counts.make_room(ONE_STATE, &key_of, monitor.budget())?;
        }
        let key = counts.key(state, key_of);
        match counts.lookup(key, state)?.0 {
            Slot::Occupied(number) => self.counted.revisit(number),
            Slot::Vacant(vacancy) => {
                monitor.admit(heap_of(space, state, monitor.memory))?;
                self.room -= 1;
                let is_goal = self.goal.is_reached(space, state);
                self.counted.visit(vacancy, state.clone(), is_goal)
            }
        }
    }

    fn leave(&mut self) -> Result<(), Error> {
        self.counted.leave()
    }
}

fn keys<S: SearchSpace, H>(keying: &Keying<S, H>, space: &S) -> Keys {
    match keying.rank_count(space) {
        Some(count) => Keys::Ranks(count),
        None if keying.hashing.is_default() => Keys::Own,
        None => Keys::Hashes,
    }
}
