//! The default frontier: a list of states in memory, which is also the queue.
//!
//! `InMemory` is the engine. It owns a `Reached`, which is all that a search has found. For the
//! length of one call a `MemoryFrontier` joins that to the space and the goal, and the loop drives it.

#[cfg(feature = "rayon")]
mod lending;
mod resuming;
mod storing;
mod upkeep;

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use rustc_hash::FxBuildHasher;

pub use resuming::Place;

use crate::bfs::engine::{Answer, Engine, Keep, KeepsPaths};
use crate::bfs::search::{End, Frontier, Layers, Status, search};
use crate::error::{Error, Postponed};
use crate::path::room_for_path;
use crate::search::goal::Goal;
use crate::search::job::Job;
use crate::search::monitor::MonitorWith;
use crate::search::rules::Rules;
use crate::search::threads::OneThread;
use crate::space::SearchSpace;
use crate::stats::Stats;
use crate::store::batch::{ENOUGH_CANDIDATES, MOST_EXPANDED};
use crate::store::fused::{Run, SPARE};
use crate::store::{Batch, Budget, Demand, Hashing, Parents, Store};

/// Until it has expanded this many states, a search tests for the goal after each, since a
/// needless call of `successors` could be much of its cost. Later it tests many at once.
const SMALL_SEARCH: u64 = 4096;
/// In a layer of this size, one batch on trial costs next to nothing.
const WIDE_LAYER: usize = 4096;

/// States of type `T` are held in memory, dense or hashed by `H`. This is the default.
pub struct InMemory<T, H = FxBuildHasher> {
    pub(crate) reached: Reached<T>,
    pub(crate) layers: Layers,
    pub(crate) hashing: Hashing<H>,
    #[cfg(feature = "rayon")]
    pub(super) crew: super::crew::Crew<T>,
}

impl<T, H> KeepsPaths for InMemory<T, H> {}

impl<S, H, G, P> Engine<S, OneThread, G, P> for InMemory<S::State, H>
where
    S: SearchSpace,
    H: BuildHasher,
    G: Goal<S>,
    P: FnMut(&Stats),
{
    #[inline]
    fn search(
        &mut self,
        rules: &Rules<S>,
        _: &OneThread,
        keep: Keep,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Answer<S::State>, Error> {
        // A query that a limit has stopped is not fresh, and carries on.
        if job.fresh {
            self.restart(keep, job.monitor.memory);
        }
        let mut frontier = self.reached.frontier(rules, &self.hashing, job);
        let end = search(&mut frontier, &mut self.layers, job.within, job.monitor)?;
        // Its goal test is of an opaque type, so it would keep `self` borrowed.
        drop(frontier);
        self.answer(end, rules, job)
    }
}

impl<T: Clone + Eq + Hash, H> InMemory<T, H> {
    #[inline]
    pub(super) fn answer<S: SearchSpace<State = T>, G, P>(
        &mut self,
        end: End,
        rules: &Rules<S>,
        job: &Job<'_, '_, S, G, P>,
    ) -> Result<Answer<T>, Error> {
        let depth = self.layers.count();
        let keep = self.reached.keep;
        let answer = match end {
            End::Goal if keep.parents => Answer::goal(depth, self.reached.trail_to_goal(depth)?),
            End::Goal => Answer::goal(depth, Vec::new()),
            // The sizes stay with the states, until the question takes both.
            _ if keep.table => Answer::no_goal(Vec::new()),
            _ => Answer::no_goal(self.layers.take_sizes()),
        };
        if !keep.table {
            self.reached.release(rules, job);
        }
        Ok(answer)
    }
}

/// A search in memory, from one call of its question to the next.
///
/// The store's list holds the expanded states, then those in `todo`, then the layer being found.
#[derive(Debug)]
pub struct Reached<T> {
    store: Store<T>,
    parents: Parents,
    keep: Keep,
    /// How many of the starts have been stored. `None` until the store is ready for them.
    seeded: Option<usize>,
    /// Where the deepest finished layer begins, and the part of it that is yet to be expanded.
    layer_start: usize,
    todo: Range<usize>,
    tested: Tested,
    status: Status,
    /// Successors of the last expanded state that found no room in a fused run, last first.
    overflow: Vec<T>,
    /// Successors that wait to be stored, if there is a `batch_parent`: the first state that they are of.
    batch: Batch<T>,
    batch_parent: Option<usize>,
    /// A wide, dense layer goes by batches for as long as its states have few moves.
    tries_batches: bool,
    /// The error of the first state in `todo`. A goal among the states found so far comes first.
    failure: Postponed,
    /// How many states at the end of the list were pushed by the state that has failed.
    doubtful: usize,
    /// The positions of expanded states that have no move, in order, if the question keeps them.
    stuck: Vec<usize>,
}

/// How far the list has been tested for the goal.
#[derive(Clone, Copy, Debug, Default)]
struct Tested {
    count: usize,
    last_is_goal: bool,
}

impl Tested {
    /// Tests the new states of `list`, up to the first goal, and says whether there is one.
    #[inline(always)]
    fn catch_up<T>(&mut self, list: &[T], find_goal: &impl Fn(&[T]) -> Option<usize>) -> bool {
        if !self.last_is_goal {
            let goal = (*find_goal)(&list[self.count..]);
            self.count = goal.map_or(list.len(), |at| self.count + at + 1);
            self.last_is_goal = goal.is_some();
        }
        self.last_is_goal
    }
}

/// A search in memory during one call. `find_goal` gives the first goal among some new states.
#[derive(Debug)]
pub struct MemoryFrontier<'a, S: SearchSpace, H, F> {
    pub reached: &'a mut Reached<S::State>,
    pub rules: &'a Rules<S>,
    pub hashing: &'a Hashing<H>,
    pub space: &'a S,
    pub starts: &'a [S::State],
    pub find_goal: F,
    pub has_goal: bool,
    /// The states that the same query has found from another end.
    pub found_elsewhere: u64,
}

impl<S, H, F, P> Frontier<P> for MemoryFrontier<'_, S, H, F>
where
    S: SearchSpace,
    H: BuildHasher,
    F: Fn(&[S::State]) -> Option<usize>,
{
    #[inline]
    fn found(&self) -> u64 {
        // A goal that was found from the other end has been counted there.
        let is_counted = self.found_elsewhere > 0 && self.reached.tested.last_is_goal;
        self.found_elsewhere + self.reached.found() - u64::from(is_counted)
    }

    #[inline]
    fn status(&self) -> Status {
        self.reached.status
    }

    #[inline]
    fn advance(&mut self, monitor: &mut MonitorWith<'_, P>) -> Result<(), Error> {
        let reached = &mut *self.reached;
        let outcome = if reached.seeded != Some(self.starts.len()) {
            self.store_starts(monitor.budget())
        } else if reached.has_leftovers() {
            self.finish_leftovers(monitor.budget())
        } else if self.rules.is_plain && reached.prefers_fused() {
            // The usual way, until a search outgrows the cache.
            self.expand_fused(monitor)
        } else {
            self.expand_batch(monitor)
        };
        let is_seeded = self.reached.seeded == Some(self.starts.len());
        self.reached.update_status(is_seeded);
        // A goal that came before a limit stands.
        if self.reached.status == Status::HasGoal {
            Ok(())
        } else {
            outcome
        }
    }

    #[inline]
    fn close_layer(
        &mut self,
        depth: usize,
        monitor: &mut MonitorWith<'_, P>,
    ) -> Result<u64, Error> {
        let reached = &mut *self.reached;
        reached.forget_old_layers(self.rules, self.space, monitor.budget())?;
        let layer = reached.todo.end..reached.store.len();
        if layer.is_empty() {
            return Ok(0);
        }
        reached.layer_start = layer.start;
        reached.todo = layer.clone();
        reached.status = Status::Growing;
        reached.tries_batches = reached.store.is_dense() && layer.len() >= WIDE_LAYER;
        let states = &reached.store.items()[reached.todo.clone()];
        let batch = &mut reached.batch;
        self.rules.spot_check(
            self.space,
            depth,
            states,
            Clone::clone,
            batch,
            monitor.memory,
        )?;
        Ok(layer.len() as u64)
    }
}

impl<S, H, F> MemoryFrontier<'_, S, H, F>
where
    S: SearchSpace,
    H: BuildHasher,
    F: Fn(&[S::State]) -> Option<usize>,
{
    /// Expands the next states, and stores each successor as the space pushes it. The loop over
    /// those states is `expand` in `store/fused.rs`.
    #[inline]
    fn expand_fused<P>(&mut self, monitor: &mut MonitorWith<'_, P>) -> Result<(), Error> {
        let is_eager = self.is_eager(monitor);
        let reached = &mut *self.reached;
        reached.make_room(SPARE, self.hashing, monitor.budget())?;
        // The store may have outgrown this gear just now.
        if !reached.prefers_fused() {
            return Ok(());
        }
        let len = reached.store.len();
        if reached.keep.parents {
            let longest = len + reached.store.room();
            reached.parents.reserve(longest, monitor.memory)?;
        }
        let keeps_stuck = reached.keep.stuck;
        if keeps_stuck {
            monitor.memory.reserve(&mut reached.stuck, MOST_EXPANDED)?;
        }
        let first = reached.todo.start;
        let mut run = Run {
            todo: first..reached.todo.end.min(first + MOST_EXPANDED),
            // Long enough to pay for its set-up, and short enough for the limits.
            most_listed: len + monitor.states_left().min(ENOUGH_CANDIDATES as u64) as usize,
            testable: len,
            is_eager,
            parents: reached.keep.parents.then_some(&mut reached.parents),
            overflow: &mut reached.overflow,
            memory: monitor.memory,
        };
        // A copy, so that it can stay in registers.
        let mut tested = reached.tested;
        let find_goal = &self.find_goal;
        let all_stuck = &mut reached.stuck;
        // Asked after each expansion. Only an eager search ends its run for what it has found.
        let mut stops = |list: &[S::State], stuck: Option<usize>| match stuck {
            Some(position) if keeps_stuck => {
                all_stuck.push(position);
                is_eager
            }
            _ => is_eager && tested.catch_up(list, find_goal),
        };
        let store = &mut reached.store;
        let outcome = match self.rules.ranks {
            None => store.expand_hashed(self.space, self.hashing, &mut run, stops),
            Some(ranks) => {
                // Here `stops` costs a dynamic call, so it is left out where it has nothing to do.
                let stops = (is_eager || keeps_stuck).then_some(&mut stops as _);
                (ranks.expand_fused)(self.space, store, &mut run, stops)
            }
        };
        // A large search tests only now, and not the successors of a state that has failed.
        let testable = run.testable.max(tested.count);
        tested.catch_up(&store.items()[..testable], &self.find_goal);
        reached.tested = tested;
        reached.todo.start = run.todo.start;
        let doubtful = store.len() - run.testable;
        monitor.stats.expanded += (reached.todo.start - first) as u64;
        // They are taken from the back.
        reached.overflow.reverse();
        reached.failure.hold_unless_limit(outcome)?;
        reached.doubtful = doubtful;
        Ok(())
    }

    /// Whether the goal is tested after each expansion.
    #[inline]
    fn is_eager<P>(&self, monitor: &MonitorWith<'_, P>) -> bool {
        self.has_goal && monitor.stats.expanded < SMALL_SEARCH
    }
}

impl<T: Clone + Eq + Hash> Reached<T> {
    /// The frontier that looks for a job's goal from its starts.
    #[inline]
    pub fn frontier<'a, 'j: 'a, S: SearchSpace<State = T>, H, G: Goal<S>, P>(
        &'a mut self,
        rules: &'a Rules<S>,
        hashing: &'a Hashing<H>,
        job: &Job<'j, '_, S, G, P>,
    ) -> MemoryFrontier<'a, S, H, impl Fn(&[T]) -> Option<usize> + use<'a, 'j, T, S, H, G, P>> {
        let Job { space, goal, .. } = *job;
        MemoryFrontier {
            reached: self,
            rules,
            hashing,
            space,
            starts: job.starts,
            find_goal: move |states: &[T]| goal.first_among(space, states),
            has_goal: !G::NEVER,
            found_elsewhere: 0,
        }
    }

    #[inline]
    pub fn found(&self) -> u64 {
        self.store.forgotten() + self.tested.count as u64
    }

    #[inline]
    pub fn store(&self) -> &Store<T> {
        &self.store
    }

    /// How many listed states are not expanded yet.
    #[inline]
    fn width(&self) -> usize {
        self.store.len() - self.todo.start
    }

    #[inline]
    fn prefers_fused(&self) -> bool {
        !self.tries_batches && self.store.prefers_fused(self.width())
    }

    #[inline]
    fn has_leftovers(&self) -> bool {
        self.batch_parent.is_some() || !self.overflow.is_empty() || self.failure.is_held()
    }

    #[inline]
    fn make_room(
        &mut self,
        more: usize,
        hashing: &Hashing<impl BuildHasher>,
        budget: Budget<'_>,
    ) -> Result<(), Error> {
        let width = self.width();
        self.store
            .make_room(Demand { more, width }, hashing, budget)?;
        Ok(())
    }

    #[inline]
    fn test(&mut self, find_goal: &impl Fn(&[T]) -> Option<usize>) {
        self.tested.catch_up(self.store.items(), find_goal);
    }

    /// `is_stored` is false if any state of the layer being found waits elsewhere.
    #[inline]
    fn update_status(&mut self, is_stored: bool) {
        self.status = if self.tested.last_is_goal {
            Status::HasGoal
        } else if !self.stuck.is_empty() {
            Status::Paused
        } else if is_stored && self.todo.is_empty() && !self.has_leftovers() {
            Status::Complete
        } else {
            Status::Growing
        };
    }

    #[inline]
    fn trail_to_goal(&self, depth: usize) -> Result<Vec<T>, Error> {
        let mut trail = room_for_path(depth + 1)?;
        trail.extend(self.trail_back_from_goal(depth));
        trail.reverse();
        Ok(trail)
    }

    /// The goal that has ended the search.
    #[inline]
    pub fn goal(&self) -> &T {
        debug_assert!(self.tested.last_is_goal);
        &self.store.items()[self.tested.count - 1]
    }

    #[inline]
    pub fn trail_back_from_goal(&self, depth: usize) -> impl Iterator<Item = T> {
        debug_assert!(self.tested.last_is_goal);
        self.trail_back(self.tested.count - 1, depth)
    }

    /// The state at `position`, whose depth is `depth`, and its ancestors back to a start.
    #[inline]
    pub fn trail_back(&self, position: usize, depth: usize) -> impl Iterator<Item = T> {
        let states = self.store.items();
        let ancestors = self.parents.ancestors(position, states.len());
        ancestors.take(depth + 1).map(|at| states[at].clone())
    }
}
