//! A round of work on a pool. Workers expand ranges of the queue in parallel and filter the
//! successors against the store, which then takes them in the order of one thread.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use rayon::prelude::*;

use super::memory::BfsProblem;
use crate::error::{Error, Postponed};
use crate::search::monitor::Monitor;
use crate::store::shared::ShardBuffer;
use crate::store::{Batch, Budget, Demand, Hashing, Parents, VisitedSet};

const WORKERS_A_THREAD: usize = 2;
pub const LONGEST_STRETCH: usize = 4096;

/// What a round on the pool may change of a search in memory.
pub struct RoundState<'a, T> {
    pub store: &'a mut VisitedSet<T>,
    pub parents: Option<&'a mut Parents>,
    pub stuck: Option<&'a mut Vec<usize>>,
    pub todo: &'a mut Range<usize>,
    pub failure: &'a mut Postponed,
}

/// The workers, in the order of their stretches. Those that have one come first.
#[derive(Debug)]
pub struct WorkerSet<T> {
    workers: Vec<Worker<T>>,
    busy: usize,
    /// How many states a worker can expand before its shard is full, as far as is known.
    stretch: usize,
}

/// Aligned so that workers share no cache line.
#[derive(Debug)]
#[repr(align(128))]
struct Worker<T> {
    shard: ShardBuffer<T>,
    /// Where its stretch ends.
    end: usize,
    /// How many more states it may expand in this round.
    allowance: usize,
    batch: Batch<T>,
    /// The positions of the states that it has found to have no move, if those are kept.
    stuck: Option<Vec<usize>>,
    /// Why it cannot expand its next state.
    failure: Postponed,
}

impl<T> Default for WorkerSet<T> {
    fn default() -> Self {
        Self {
            workers: Vec::new(),
            busy: 0,
            // A stretch that overfills its shard keeps the other workers waiting, so the first are short.
            stretch: 16,
        }
    }
}

impl<T> WorkerSet<T> {
    pub fn is_busy(&self) -> bool {
        self.busy > 0
    }
}

impl<T: Clone + Eq + Hash + Send + Sync> WorkerSet<T> {
    /// Says whether all successors of the states that it has taken are stored.
    pub fn round<H: BuildHasher + Sync>(
        &mut self,
        search: RoundState<'_, T>,
        problem: &(dyn BfsProblem<T, H> + Sync),
        hashing: &Hashing<H>,
        monitor: &mut Monitor<'_>,
    ) -> Result<bool, Error> {
        let check_interval = monitor.allowance()?;
        let budget = monitor.budget();
        let store = search.store;
        store.allow_sharing(budget.memory);
        let width = usize::MAX;
        store.make_room(Demand { more: 0, width }, hashing, budget)?;
        self.deal(search.todo, search.stuck.is_some());

        let workers = &mut self.workers[..self.busy];
        // The first workers come first, since the others' successors wait for theirs.
        let mut left = monitor.expansions_left;
        for worker in &mut *workers {
            worker.allowance = left.min(worker.waiting() as u64) as usize;
            left -= worker.allowance as u64;
        }
        let waiting = |workers: &[Worker<T>]| workers.iter().map(Worker::waiting).sum::<usize>();
        let before = waiting(workers);
        let work =
            |worker: &mut Worker<T>| worker.expand(store, problem, hashing, check_interval, budget);
        let outcomes = workers.par_iter_mut().with_max_len(1).map(work);
        let outcome = outcomes.reduce(|| Ok(()), Result::and);
        monitor.count_expanded((before - waiting(workers)) as u64);
        outcome?;

        // The workers after one that has not finished must wait for it.
        let finished = workers
            .iter()
            .take_while(|worker| worker.waiting() == 0)
            .count();
        let mut stuck = search.stuck;
        if let Some(stuck) = &mut stuck {
            let noted = workers
                .iter()
                .flat_map(|worker| &worker.stuck)
                .map(Vec::len);
            budget.memory.reserve(stuck, noted.sum())?;
        }
        let ready = workers.iter_mut().take(finished + 1);
        let mut shards: Vec<_> = ready.map(|worker| &mut worker.shard).collect();
        let fitting = shards
            .iter()
            .filter_map(|shard| shard.fitting_length())
            .min();
        let heap_of = |state: &T| <dyn BfsProblem<T, H>>::heap(problem, state);
        store.add_shards(&mut shards, search.parents, hashing, heap_of, budget)?;
        if let Some(stuck) = stuck {
            let ready = workers.iter_mut().take(finished + 1);
            for noted in ready.flat_map(|worker| &mut worker.stuck) {
                stuck.append(noted);
            }
        }
        if let Some(fitting) = fitting {
            let longest = LONGEST_STRETCH.min(4 * self.stretch);
            self.stretch = fitting.clamp(1, longest as u64) as usize;
        }
        if let Some(worker) = workers.get_mut(finished) {
            worker.shard.begin(worker.shard.next_parent());
            search.failure.hold_unless_limit(worker.failure.raise())?;
        }
        self.workers.rotate_left(finished);
        self.busy -= finished;
        if search.failure.is_held() {
            // As on one thread, `todo` begins with the state that has failed.
            search.todo.start = self.workers[0].shard.next_parent();
            self.busy = 0;
        }
        Ok(!self.is_busy())
    }

    /// Gives the idle workers the next stretches of `todo`.
    fn deal(&mut self, todo: &mut Range<usize>, keeps_stuck: bool) {
        if self.workers.is_empty() {
            let threads = rayon::current_num_threads();
            let new_worker = || Worker::new(threads, keeps_stuck);
            self.workers
                .resize_with(threads * WORKERS_A_THREAD, new_worker);
        }
        let length = todo.len().div_ceil(self.workers.len()).min(self.stretch);
        while let Some(worker) = self.workers.get_mut(self.busy)
            && todo.start < todo.end
        {
            worker.shard.begin(todo.start);
            todo.start = todo.end.min(todo.start + length);
            worker.end = todo.start;
            self.busy += 1;
        }
    }
}

impl<T: Clone + Eq + Hash + Send + Sync> Worker<T> {
    fn new(owners: usize, keeps_stuck: bool) -> Self {
        Self {
            shard: ShardBuffer::new(owners),
            end: 0,
            allowance: 0,
            batch: Batch::default(),
            stuck: keeps_stuck.then(Vec::new),
            failure: Postponed::default(),
        }
    }

    fn waiting(&self) -> usize {
        self.end - self.shard.next_parent()
    }

    /// Goes on until its stretch is done, its shard is full or a state fails. Only memory is an
    /// error here: out of time, it just stops, so that the round still adds what it has.
    fn expand<H: BuildHasher>(
        &mut self,
        store: &VisitedSet<T>,
        problem: &dyn BfsProblem<T, H>,
        hashing: &Hashing<H>,
        check_interval: usize,
        budget: Budget<'_>,
    ) -> Result<(), Error> {
        while self.allowance > 0 && !self.shard.is_full() && !self.failure.is_held() {
            let outcome = self.expand_batch(store, problem, hashing, check_interval, budget);
            self.failure.hold_unless_limit(outcome)?;
            if budget.deadline.has_passed() {
                break;
            }
        }
        store.route(&mut self.shard, budget.memory)
    }

    fn expand_batch<H: BuildHasher>(
        &mut self,
        store: &VisitedSet<T>,
        problem: &dyn BfsProblem<T, H>,
        hashing: &Hashing<H>,
        check_interval: usize,
        budget: Budget<'_>,
    ) -> Result<(), Error> {
        let first = self.shard.next_parent();
        let states = &store.items()[first..self.end];
        let batch = &mut self.batch;
        let allowed = &states[..self.allowance.min(check_interval)];
        let expanded = problem.expand_batch(allowed, batch, budget.memory)?;
        self.allowance -= expanded;
        let next = batch.check_next();
        let has_successors = batch.states().len() > 0;
        let note_loss = |error: &Error| {
            if has_successors {
                budget.memory.note_lost_successors(error);
            }
        };
        problem.rank_keys(batch, store.rank_count())?;
        store.hash_keys(batch, hashing);
        // If a limit has this batch done again, its states are noted twice, which does no harm.
        if let Some(stuck) = &mut self.stuck {
            budget
                .memory
                .reserve(stuck, expanded)
                .inspect_err(note_loss)?;
            batch.note_stuck(first..first + expanded, stuck);
        }
        let heap_of = |state: &T| problem.heap(state);
        store
            .collect_survivors(
                batch,
                expanded,
                states.len(),
                &mut self.shard,
                heap_of,
                budget.memory,
            )
            .inspect_err(note_loss)?;
        next
    }
}
