//! One thread's pass over some blocks of a bit table.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::planes::{Planes, ranks_in};
use crate::clock::Instant;
use crate::error::Error;
use crate::search::goal::Goal;
use crate::search::monitor::expansion_limit;
use crate::search::rules::Rules;
use crate::space::Ranked;
use crate::store::budget::bytes;
use crate::store::hashing::checked_rank;
use crate::store::{Batch, Budget};

/// Whole words of states are taken until there are this many.
const GROUP: usize = 32;
/// A group is cut short only this far past the state limit. Otherwise it is finished, so that a
/// search that resumes does just the work of one that was never stopped.
const GRACE: u64 = 4096;
const SLOW_GROUP: Duration = Duration::from_micros(500);

/// One thread's stretch of blocks, and what came of it.
#[derive(Default)]
pub struct Portion<'b> {
    pub blocks: &'b [u64],
    pub found: u64,
    pub expanded: u64,
    pub has_goal: bool,
    pub is_finished: bool,
    pub error: Option<Error>,
}

impl<'b> Portion<'b> {
    pub fn split(blocks: &'b [u64], count: usize) -> Vec<Self> {
        let portion = |blocks| Self {
            blocks,
            ..Self::default()
        };
        let length = blocks.len().div_ceil(count).max(1);
        blocks.chunks(length).map(portion).collect()
    }
}

/// What the threads of one round share.
pub struct Round<'a, S: Ranked> {
    pub planes: &'a Planes,
    pub rules: Rules<S>,
    /// Whether `todo` holds the unseen states, and `rules` lead to their predecessors.
    pub is_backwards: bool,
    pub is_alone: bool,
    pub budget: Budget<'a>,
    /// The states that the round may find, and those that it has found. They are counted here only
    /// under a limit.
    pub allowance: Option<u64>,
    pub found: AtomicU64,
    /// As in the [`Monitor`](crate::search::monitor::Monitor). Only a portion that is alone can run out.
    pub check_interval: u64,
    pub expansions_left: u64,
    pub most_expansions: u64,
}

/// One thread's buffers.
struct Group<T> {
    ranks: Vec<u64>,
    states: Vec<T>,
    batch: Batch<T>,
}

impl<S: Ranked> Round<'_, S> {
    /// Clears `todo` as it goes, so that a stopped portion can simply be swept again.
    pub fn sweep(&self, space: &S, goal: &impl Goal<S>, portion: &mut Portion<'_>) {
        let mut group = Group {
            ranks: Vec::new(),
            states: Vec::new(),
            batch: Batch::default(),
        };
        portion.error = self.sweep_groups(space, goal, portion, &mut group).err();
        let held = bytes(&group.ranks) + bytes(&group.states) + group.batch.bytes();
        self.budget.memory.release(held);
    }

    fn sweep_groups(
        &self,
        space: &S,
        goal: &impl Goal<S>,
        portion: &mut Portion<'_>,
        group: &mut Group<S::State>,
    ) -> Result<(), Error> {
        let todo = &self.planes.todo;
        let words = portion.blocks.iter();
        let words = words.flat_map(|&block| self.planes.words(block));
        let mut words = words.filter(|&at| todo.word(at) != 0).peekable();
        let mut is_first = true;
        while words.peek().is_some() {
            if self.is_past_limit_by(0) {
                return Ok(());
            }
            if !std::mem::take(&mut is_first) {
                self.budget.deadline.check()?;
            }
            if portion.expanded == self.expansions_left {
                return Err(expansion_limit(self.most_expansions));
            }
            group.ranks.clear();
            group.states.clear();
            while let Some(at) = words.next_if(|_| group.ranks.len() < GROUP) {
                self.budget.memory.reserve(&mut group.ranks, 64)?;
                group.ranks.extend(ranks_in(at, todo.word(at)));
            }
            let memory = self.budget.memory;
            memory.reserve(&mut group.states, group.ranks.len())?;
            let states = group.ranks.iter().map(|&rank| space.unrank(rank));
            group.states.extend(states);

            let done = self.expand(space, goal, portion, group)?;
            portion.expanded += done as u64;
            // The group stays in `todo`, as its goal must wait if an earlier portion has stopped.
            if portion.has_goal {
                return Ok(());
            }
            if done < group.ranks.len() {
                for &rank in &group.ranks[..done] {
                    todo.remove(rank);
                }
                return Ok(());
            }
            for &rank in &group.ranks {
                todo.set_word((rank / 64) as usize, 0);
            }
        }
        portion.is_finished = true;
        Ok(())
    }

    /// Returns how many of the group's states it has expanded.
    fn expand(
        &self,
        space: &S,
        goal: &impl Goal<S>,
        portion: &mut Portion<'_>,
        group: &mut Group<S::State>,
    ) -> Result<usize, Error> {
        let left = self.expansions_left - portion.expanded;
        let end = left.min(group.states.len() as u64) as usize;
        // A call has its set-up to pay for, so the deadline cuts only a slow group short.
        let deadline = self.budget.deadline;
        let began = deadline.time().map(|_| Instant::now());
        let is_slow = || began.is_some_and(|began| began.elapsed() > SLOW_GROUP);
        let must_stop = || self.is_past_limit_by(GRACE) || is_slow() && deadline.has_passed();
        let mut done = 0;
        while done < end && (done == 0 || portion.has_goal || !must_stop()) {
            let states = &group.states[done..end.min(done + self.check_interval as usize)];
            let batch = &mut group.batch;
            done += (self.rules.expand)(space, states, batch, self.budget.memory)?;
            let before = portion.found;
            if self.is_backwards {
                self.look_back(space, goal, states, batch, portion)?;
            } else {
                self.look_ahead(space, goal, batch, portion)?;
            }
            if self.allowance.is_some() {
                self.found.fetch_add(portion.found - before, Relaxed);
            }
        }
        Ok(done)
    }

    fn is_past_limit_by(&self, margin: u64) -> bool {
        let is_past = |allowance: u64| self.found.load(Relaxed) > allowance.saturating_add(margin);
        self.allowance.is_some_and(is_past)
    }

    fn look_ahead<G: Goal<S>>(
        &self,
        space: &S,
        goal: &G,
        batch: &mut Batch<S::State>,
        portion: &mut Portion<'_>,
    ) -> Result<(), Error> {
        let planes = self.planes;
        batch.rank_keys(space, planes.rank_count)?;
        planes.reached.filter(batch);
        portion.has_goal |= !G::NEVER
            && batch
                .kept_states()
                .any(|state| goal.is_reached(space, state));
        // A claim would hide the goal from an earlier portion, which might go on to a failure.
        if portion.has_goal && !self.is_alone {
            return Ok(());
        }
        batch.narrow(|rank, _| planes.reach(rank, self.is_alone));
        portion.found += batch.kept_count() as u64;
        Ok(())
    }

    /// The batch holds the predecessors of `unseen`. One that is closed is enough.
    fn look_back(
        &self,
        space: &S,
        goal: &impl Goal<S>,
        unseen: &[S::State],
        batch: &Batch<S::State>,
        portion: &mut Portion<'_>,
    ) -> Result<(), Error> {
        let planes = self.planes;
        let rank_of = |state| checked_rank(space, state, planes.rank_count);
        for predecessors in batch.candidates().chunk_by(|a, b| a.parent == b.parent) {
            for predecessor in predecessors {
                if planes.closed.contains(rank_of(&predecessor.state)?) {
                    let state = &unseen[predecessor.parent as usize];
                    // Its word is in this portion's own blocks.
                    portion.found += u64::from(planes.reach(rank_of(state)?, true));
                    portion.has_goal |= goal.is_reached(space, state);
                    break;
                }
            }
        }
        Ok(())
    }
}
