//! Moves between states that are held as codes. The cluster uses these too.

use crate::error::Error;
use crate::limits::Deadline;
use crate::path::room_for_path;
use crate::search::job::Job;
use crate::search::replay::vanished;
use crate::search::rules::{Rules, spot_check};
use crate::space::Packed;
use crate::store::{Batch, MemoryBudget};

/// Gives the least of some codes that has a move to one state.
type FindParent<'a, C> = &'a dyn Fn(&[C]) -> Result<Option<C>, Error>;

/// What one thread needs to expand codes.
pub struct Expander<'a, S: Packed> {
    pub rules: &'a Rules<S>,
    pub space: &'a S,
    pub memory: &'a MemoryBudget,
    pub deadline: Deadline<'a>,
}

impl<'a, S: Packed> Expander<'a, S> {
    pub fn new<'j: 'a, 'w: 'a, G, P>(rules: &'a Rules<S>, job: &Job<'j, 'w, S, G, P>) -> Self {
        Self {
            rules,
            space: job.space,
            memory: job.monitor.memory,
            deadline: *job.monitor.deadline,
        }
    }

    /// The code that the search keeps for `state`.
    pub fn code_for(&self, state: &S::State) -> S::Code {
        self.space.pack(&self.rules.kept_for(self.space, state))
    }

    fn with_batch<R>(&self, work: impl FnOnce(&mut Batch<S::State>) -> R) -> R {
        let mut batch = Batch::default();
        let result = work(&mut batch);
        self.memory.release(batch.bytes());
        result
    }

    /// Shows `each` a few of `codes` and their successors at a time, while it returns `true`.
    #[inline]
    pub fn expand(
        &self,
        codes: &[S::Code],
        mut each: impl FnMut(&[S::Code], &Batch<S::State>) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        let mut states = Vec::new();
        self.with_batch(|batch| {
            for codes in codes.chunks(64) {
                self.deadline.check()?;
                states.clear();
                states.extend(codes.iter().map(|&code| self.space.unpack(code)));
                let mut done = 0;
                while done < codes.len() {
                    let count =
                        (self.rules.expand)(self.space, &states[done..], batch, self.memory)?;
                    if !each(&codes[done..done + count], batch)? {
                        return Ok(());
                    }
                    done += count;
                }
            }
            Ok(())
        })
    }

    pub fn spot_check(&self, depth: usize, codes: &[S::Code]) -> Result<(), Error> {
        if !self.rules.undirected {
            return Ok(());
        }
        let unpack = |&code: &S::Code| self.space.unpack(code);
        let expand = |states: &[_], batch: &mut _| {
            (self.rules.expand)(self.space, states, batch, self.memory)
        };
        let mut unlimited = u64::MAX;
        self.with_batch(|batch| spot_check(depth, codes, unpack, batch, &mut unlimited, expand))
    }

    /// The states of a path to `goal`, whose depth is `depth`. `parent_in(depth, find)` must give the
    /// least code that `find` gives for any part of that layer.
    pub fn path_states(
        &self,
        goal: S::Code,
        depth: usize,
        mut parent_in: impl FnMut(usize, FindParent<'_, S::Code>) -> Result<Option<S::Code>, Error>,
    ) -> Result<Vec<S::State>, Error> {
        let mut states = room_for_path(depth + 1)?;
        let mut code = goal;
        for depth in (0..depth).rev() {
            let child = self.space.unpack(code);
            let parent = if self.rules.undirected {
                let neighbours = self.sorted_successors(code)?;
                let is_neighbour = |code: &S::Code| neighbours.binary_search(code).is_ok();
                parent_in(depth, &|codes| {
                    Ok(codes.iter().copied().filter(is_neighbour).min())
                })?
            } else {
                parent_in(depth, &|codes| self.least_with_move_to(&child, codes))?
            };
            code = parent.ok_or_else(|| vanished(depth))?;
            states.push(child);
        }
        states.push(self.space.unpack(code));
        states.reverse();
        Ok(states)
    }

    fn sorted_successors(&self, code: S::Code) -> Result<Vec<S::Code>, Error> {
        let mut successors = Vec::new();
        self.expand(&[code], |_, batch| {
            successors.extend(batch.states().map(|state| self.space.pack(state)));
            Ok(true)
        })?;
        successors.sort_unstable();
        Ok(successors)
    }

    fn least_with_move_to(
        &self,
        child: &S::State,
        codes: &[S::Code],
    ) -> Result<Option<S::Code>, Error> {
        let mut least = None;
        self.expand(codes, |sources, batch| {
            let candidates = batch.candidates().iter();
            least = candidates
                .filter(|candidate| candidate.state == *child)
                .map(|candidate| sources[candidate.parent as usize])
                .chain(least)
                .min();
            Ok(true)
        })?;
        Ok(least)
    }
}
