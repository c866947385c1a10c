//! The default frontier: a list of states in memory, which is also the queue.
//!
//! `InMemory` is the engine. It owns a `Reached`, which is all that a search has found. For the
//! length of one call a `MemoryFrontier` joins that to a `BfsProblem`, and the loop drives it.

#[cfg(feature = "rayon")]
mod lending;
mod problem;
mod resuming;
mod storing;
mod upkeep;

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use rustc_hash::FxBuildHasher;

pub use problem::{BfsProblem, SpaceAndGoal};
pub use resuming::Located;

use problem::Facts;

use crate::bfs::engine::{Answer, Engine, Keep, KeepsPaths};
use crate::bfs::search::{End, Frontier, Layers, Status, search};
use crate::error::{Error, Postponed};
use crate::limits::Deadline;
use crate::search::goal::Goal;
use crate::search::job::Job;
use crate::search::monitor::Monitor;
use crate::search::rules::{Rules, spot_check};
use crate::search::threads::OneThread;
use crate::space::SearchSpace;
use crate::stats::Stats;
use crate::store::batch::{ENOUGH_CANDIDATES, MOST_EXPANDED};
use crate::store::buffer::SuccessorBuffer;
use crate::store::fused::{Run, SPARE, Tested};
use crate::store::{Batch, Budget, Demand, Hashing, Parents, VisitedSet};

/// In a layer of this size, one batch on trial costs next to nothing.
const WIDE_LAYER: usize = 4096;

/// States of type `T` are held in memory, dense or hashed by `H`. This is the default.
pub struct InMemory<T, H = FxBuildHasher> {
    pub(crate) reached: Reached<T>,
    pub(crate) layers: Layers,
    pub(crate) hashing: Hashing<H>,
    #[cfg(feature = "rayon")]
    pub(super) workers: super::workers::WorkerSet<T>,
}

impl<T, H> KeepsPaths for InMemory<T, H> {}

impl<S, H, G, P> Engine<S, OneThread, G, P> for InMemory<S::State, H>
where
    S: SearchSpace,
    H: BuildHasher,
    G: Goal<S>,
    P: FnMut(&Stats),
{
    fn search(
        &mut self,
        rules: &Rules<S>,
        _: &OneThread,
        keep: Keep,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Answer<S::State>, Error> {
        // A query that a limit has stopped is not fresh, and resumes.
        if job.fresh {
            self.restart(keep, job.monitor.memory);
        }
        rules.check_repeat(job.space, job.starts, job.monitor)?;
        let problem = SpaceAndGoal::of(rules, job);
        self.run(&problem, job.starts, job.within, job.monitor)
    }
}

impl<T: Clone + Eq + Hash, H: BuildHasher> InMemory<T, H> {
    #[inline(never)]
    fn run(
        &mut self,
        problem: &dyn BfsProblem<T, H>,
        starts: &[T],
        within: usize,
        monitor: &mut Monitor<'_>,
    ) -> Result<Answer<T>, Error> {
        let mut frontier = MemoryFrontier::new(&mut self.reached, problem, &self.hashing, starts);
        let end = search(&mut frontier, &mut self.layers, within, monitor)?;
        self.answer(end, problem, monitor.deadline)
    }

    pub(super) fn answer(
        &mut self,
        end: End,
        problem: &dyn BfsProblem<T, H>,
        deadline: &Deadline<'_>,
    ) -> Result<Answer<T>, Error> {
        let depth = self.layers.count();
        let keep = self.reached.keep;
        let answer = match end {
            End::Goal if keep.parents => Answer::goal(depth, self.states_to(self.goal())?),
            End::Goal => Answer::goal(depth, Vec::new()),
            // The sizes stay with the states, until the question takes both.
            _ if keep.table => Answer::no_goal(Vec::new()),
            _ => Answer::no_goal(self.layers.take_sizes()),
        };
        if !keep.table {
            self.reached.release(&|state| problem.rank(state), deadline);
        }
        Ok(answer)
    }
}

/// A search in memory, from one call of its question to the next.
///
/// The store's list holds the expanded states, then those in `todo`, then the layer being found.
#[derive(Debug)]
pub struct Reached<T> {
    store: VisitedSet<T>,
    parents: Parents,
    keep: Keep,
    /// How many of the starts have been stored. `None` until the store is ready for them.
    seeded: Option<usize>,
    /// Where the last layer that `close_layer` has seen begins.
    layer_start: usize,
    /// The part of the deepest finished layer that is yet to be expanded.
    todo: Range<usize>,
    tested: Tested,
    status: Status,
    /// Successors of the last expanded state that found no room in a fused run.
    overflow: SuccessorBuffer<T, ()>,
    /// Successors that wait to be stored, if there is a `batch_parent`: the first state that they are of.
    batch: Batch<T>,
    batch_parent: Option<usize>,
    /// A wide, dense layer goes by batches for as long as its states have few moves.
    tries_batches: bool,
    /// The error of the first state in `todo`. A goal among the states found so far comes first.
    failure: Postponed,
    /// How many states at the end of the list were pushed by the state that has failed.
    from_failed_state: usize,
    /// The positions of expanded states that have no move, in order, if the question keeps them.
    stuck: Vec<usize>,
}

/// A search in memory during one call.
pub struct MemoryFrontier<'a, T, H> {
    pub reached: &'a mut Reached<T>,
    problem: &'a dyn BfsProblem<T, H>,
    pub facts: Facts,
    pub hashing: &'a Hashing<H>,
    starts: &'a [T],
    /// The states that the same query has found from another end.
    pub found_elsewhere: u64,
}

impl<T: Clone + Eq + Hash, H: BuildHasher> Frontier for MemoryFrontier<'_, T, H> {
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

    // In a long corridor this and `close_layer` may run once for each state.
    #[inline(always)]
    fn advance(
        &mut self,
        extra_layers: &mut usize,
        monitor: &mut Monitor<'_>,
    ) -> Result<(), Error> {
        let reached = &mut *self.reached;
        let outcome = if reached.seeded != Some(self.starts.len()) {
            self.store_starts(monitor.budget())
        } else if reached.has_leftovers() {
            self.finish_leftovers(monitor.budget())
        } else if self.facts.is_plain && reached.prefers_fused() {
            // The usual way, until a search outgrows the cache.
            self.expand_fused(extra_layers, monitor)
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

    #[inline(always)]
    fn close_layer(&mut self, depth: usize, monitor: &mut Monitor<'_>) -> Result<u64, Error> {
        let reached = &mut *self.reached;
        let problem = self.problem;
        let heap_of = |state: &T| problem.heap(state);
        reached.forget_old_layers(self.facts.is_undirected, heap_of, monitor.budget())?;
        let layer = reached.todo.end..reached.store.len();
        if layer.is_empty() {
            return Ok(0);
        }
        reached.layer_start = layer.start;
        reached.todo = layer.clone();
        reached.status = Status::Growing;
        reached.tries_batches = reached.store.is_dense() && layer.len() >= WIDE_LAYER;
        if self.facts.is_undirected {
            let states = &reached.store.items()[reached.todo.clone()];
            spot_check(
                depth,
                states,
                T::clone,
                &mut reached.batch,
                &mut monitor.expansions_left,
                |states, batch| problem.expand_batch(states, batch, monitor.memory),
            )?;
        }
        Ok(layer.len() as u64)
    }
}

impl<'a, T: Clone + Eq + Hash, H: BuildHasher> MemoryFrontier<'a, T, H> {
    pub fn new(
        reached: &'a mut Reached<T>,
        problem: &'a dyn BfsProblem<T, H>,
        hashing: &'a Hashing<H>,
        starts: &'a [T],
    ) -> Self {
        Self {
            reached,
            problem,
            facts: problem.facts(),
            hashing,
            starts,
            found_elsewhere: 0,
        }
    }

    /// Expands the next states, and stores each successor as the space pushes it. The loop over
    /// those states is `expand` in `store/fused.rs`.
    #[inline(always)]
    fn expand_fused(
        &mut self,
        extra_layers: &mut usize,
        monitor: &mut Monitor<'_>,
    ) -> Result<(), Error> {
        let allowance = monitor.allowance()?;
        let is_eager = self.is_eager(monitor);
        let reached = &mut *self.reached;
        reached.make_room(SPARE, self.hashing, monitor.budget())?;
        // The store may have outgrown the fused loop just now.
        if !reached.prefers_fused() {
            return Ok(());
        }
        let len = reached.store.len();
        if reached.keep.parents {
            let longest = len + reached.store.room();
            reached.parents.reserve(longest, monitor.memory)?;
        }
        if reached.keep.stuck {
            monitor.memory.reserve(&mut reached.stuck, MOST_EXPANDED)?;
        }
        let first = reached.todo.start;
        // `close_layer` must see each layer of an undirected space, to spot-check it and to set
        // `layer_start`. A stuck state gets its depth from the count of layers.
        let needs_each_layer = self.facts.is_undirected || reached.keep.stuck;
        let mut run = Run {
            todo: reached.todo.clone(),
            stop: first + allowance,
            extra_layers: if needs_each_layer {
                &mut 0
            } else {
                extra_layers
            },
            // Long enough to pay for its set-up, and short enough for the limits.
            longest_list: len + monitor.states_left().min(ENOUGH_CANDIDATES as u64) as usize,
            testable: len,
            tested: reached.tested,
            is_eager,
            stuck: reached.keep.stuck.then_some(&mut reached.stuck),
            parents: reached.keep.parents.then_some(&mut reached.parents),
            overflow: &mut reached.overflow,
            memory: monitor.memory,
        };
        let store = &mut reached.store;
        let outcome = self.problem.expand_fused(store, self.hashing, &mut run);
        // A large search tests only now, and not the successors of a state that has failed.
        let testable = &store.items()[..run.testable.max(run.tested.count)];
        reached.tested = run.tested;
        if testable.len() > run.tested.count {
            let first_goal = |states: &[T]| self.problem.first_goal(states);
            reached.tested.catch_up(testable, first_goal);
        }
        reached.todo = run.todo;
        let from_failed_state = store.len() - run.testable;
        monitor.count_expanded((reached.todo.start - first) as u64);
        let outcome = reached.failure.hold_unless_limit(outcome);
        outcome.inspect_err(|error| monitor.memory.note_lost_successors(error))?;
        reached.from_failed_state = from_failed_state;
        Ok(())
    }

    /// Whether the goal is tested after each expansion.
    #[inline]
    fn is_eager(&self, monitor: &Monitor<'_>) -> bool {
        self.facts.has_goal && monitor.stats.expanded < self.facts.thresholds.eager_expansions
    }
}

impl<T: Clone + Eq + Hash> Reached<T> {
    #[inline]
    pub fn found(&self) -> u64 {
        self.store.forgotten() + self.tested.count as u64
    }

    pub fn store(&self) -> &VisitedSet<T> {
        &self.store
    }

    /// How many stored states are not expanded yet.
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

    fn test(&mut self, find_goal: impl Fn(&[T]) -> Option<usize>) {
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

    /// The goal that has ended the search.
    pub fn goal(&self) -> &T {
        debug_assert!(self.tested.last_is_goal);
        &self.store.items()[self.tested.count - 1]
    }

    pub fn goal_ancestors(&self, depth: usize) -> impl Iterator<Item = T> {
        debug_assert!(self.tested.last_is_goal);
        self.ancestors(self.tested.count - 1, depth)
    }

    /// The state at `position`, whose depth is `depth`, and its ancestors back to a start.
    pub fn ancestors(&self, position: usize, depth: usize) -> impl Iterator<Item = T> {
        let states = self.store.items();
        let ancestors = self.parents.ancestors(position, states.len());
        ancestors.take(depth + 1).map(|at| states[at].clone())
    }
}
